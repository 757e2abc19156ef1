"""The beam for any moves, against the brute force's reading of each plan."""

import tracemalloc
from collections import Counter
from itertools import product
from math import comb
from random import Random

import pytest

from gridproof.models.errors import InputError
from gridproof.solvers.moves.factor import gap
from gridproof.solvers.moves.route import planner as route
from gridproof.solvers.moves.route.tables import MoveGraph
from gridproof.solvers.schedule.engine import first_unmet
from gridproof.solvers.schedule.meter import Pace
from tests import oracle
from tests.drawing import fold, seeds
from tests.mixed import features_of, mixed_puzzle
from tests.support import ground

SORTED = {"target": "sorted"}
SLIDING = SORTED | {"moves": "swap", "guard": "a == 0 or b == 0"}


def tried(problem, steps, seed=0, to_beat=None):
    """The plan of one counted try, if it has one."""
    if first_unmet(route.ENGINE.needs, problem):
        return None
    planner = route.RoutePlanner(problem)
    return next(planner.plans(Pace(steps, True, planner.speed), seed, to_beat), None)


def scrambled(keys, side):
    """A board after a long walk of allowed moves from the sorted one."""
    random = Random(side)
    cells = list(range(side * side))
    problem = ground(keys, [cells[at : at + side] for at in range(0, len(cells), side)])
    for move in random.choices(problem.moves, k=20_000):
        if "guard" not in keys or 0 in [cells[cell] for cell in move.cells]:
            move.play(cells)
    return [cells[at : at + side] for at in range(0, len(cells), side)]


def test_its_plans_keep_guards_costs_and_always():
    solved = Counter()
    for seed in seeds(120):
        keys, board, optimum = mixed_puzzle(seed)
        if "target" not in keys:
            continue
        try:
            plan = tried(ground(keys, board), 20_000)
        except InputError:
            continue
        assert plan is None or oracle.solves(keys, board, plan), seed
        solved["could"] += optimum is not None
        if plan:
            solved.update(["did", *features_of(keys, board)])
    assert solved["did"] >= 0.9 * solved["could"]
    assert min(solved[feature] for feature in ("guard", "move_cost", "always")) >= 3


@pytest.mark.parametrize(
    ("keys", "side"),
    [
        (SLIDING, 5),
        (SLIDING, 7),  # the beam on all the tiles stalls, and stages finish
        (SORTED | {"moves": "turn"}, 6),
        (SORTED | {"moves": "swap-king", "move_cost": "1 + max(a, b) // 10"}, 6),
    ],
)
def test_a_large_board_gets_a_plan_that_repeats(keys, side):
    board = scrambled(keys, side)
    plan = tried(ground(keys, board), 300_000)
    assert oracle.solves(keys, board, plan)
    assert tried(ground(keys, board), 300_000) == plan


def test_swaps_come_near_half_the_distance_of_the_tiles():
    """A swap brings two tiles one step nearer at best."""
    keys = SORTED | {"moves": "swap"}
    board = scrambled(keys, 6)
    steps = [
        abs(r - tile // 6) + abs(c - tile % 6) for r, row in enumerate(board) for c, tile in enumerate(row)
    ]
    assert len(tried(ground(keys, board), 300_000)) <= 1.2 * sum(steps) / 2


def test_a_try_gives_no_plan_that_is_not_shorter():
    problem = ground(SORTED | {"moves": "swap"}, [[3, 2, 1], [4, 5, 6]])  # three inversions in one row
    assert len(tried(problem, 10_000, to_beat=4)) == 3
    assert tried(problem, 10_000, to_beat=3) is None


@pytest.mark.parametrize(("moves", "side"), [("shift", 4), ("turn", 4)])
def test_moves_that_need_a_gap_are_factorised_into_its_round_trips(moves, side):
    keys = SORTED | {"moves": moves, "guard": "0 in moved"}
    board = scrambled(keys, side)
    planner = gap.ENGINE.solve.make(ground(keys, board))
    plan = next(planner.plans(Pace(300_000, True, planner.speed), 0, None))
    assert oracle.solves(keys, board, plan)


def test_the_move_graph_counts_the_shortest_ways_across_a_grid():
    problem = ground(SORTED | {"moves": "swap"}, fold(range(20), 5))
    graph = MoveGraph(20, tuple(tuple(move.trips) for move in problem.moves), (1.0,) * len(problem.moves))
    for source, end in product(range(20), repeat=2):
        down, across = abs(source // 5 - end // 5), abs(source % 5 - end % 5)
        assert graph.distances[source, end] == down + across
        assert graph.ways[source, end] == comb(down + across, down)


def test_a_beam_keeps_within_its_bytes():
    keys = SORTED | {"moves": "turn"}
    planner = route.RoutePlanner(ground(keys, fold(Random(0).sample(range(25), 25), 5)))

    def peak(**limit):
        tracemalloc.start()
        list(planner.plans(Pace(600_000, True, planner.speed, **limit), 0, None))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    list(planner.plans(Pace(1000, True, planner.speed), 0, None))  # which loads the kernel
    assert peak(most_bytes=1e6) < 3e6 < peak() / 4
