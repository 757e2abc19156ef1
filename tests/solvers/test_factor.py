"""The factoriser's plans, replayed by the oracle, and the census of few boards among many orderings."""

from collections import Counter
from math import factorial

import pytest

import gridproof
from gridproof.runtime.clock import Clock
from gridproof.runtime.memory import MemoryLimit
from gridproof.solvers.census import layers as census
from gridproof.solvers.moves.factor import planner as factor
from gridproof.solvers.schedule.meter import Pace
from tests import oracle
from tests.groups import M11, M12, RINGS, RUBIK, RUBIK_COLOURS, TOPSPIN, drawn, row_puzzle, scrambled
from tests.support import asked, census_sizes, ground, solve_here


def test_every_small_board_that_has_a_plan_gets_one():
    solved = 0
    for seed in range(80):
        keys, board = drawn(seed)
        problem = ground(keys, board)
        plan = factor.factorise(problem, problem.start)
        optimum, _ = oracle.nearest_goals(keys, board)
        assert plan is None if optimum is None else oracle.solves(keys, board, plan), keys
        solved += bool(plan)
    assert solved > 20


@pytest.mark.parametrize(
    "keys",
    [
        row_puzzle(RUBIK, RUBIK_COLOURS, inverses=True),
        row_puzzle(M12, range(1, 13)),
        row_puzzle(TOPSPIN, range(1, 21)),
        row_puzzle(RINGS, [1 + ball // 10 for ball in range(38)], inverses=True),
        {"moves": "flip", "target": [[4 * row + column for column in range(4)] for row in range(5)]},
    ],
    ids=["cube", "M12", "TopSpin", "rings", "flips"],
)
def test_any_table_of_moves_is_constructed(keys):
    cells = oracle.flat(scrambled(keys, 2))
    width = len(keys["target"][0])
    board = [list(cells[at : at + width]) for at in range(0, len(cells), width)]
    assert oracle.solves(keys, board, solve_here("constructive", ground(keys, board)).moves)


def test_a_longer_try_shortens_the_plan_of_a_cube_and_repeats():
    keys = row_puzzle(RUBIK, range(1, 49), inverses=True)
    board = scrambled(keys, 3)

    def plans():
        planner = factor.FactorPlanner(ground(keys, board))
        return list(planner.plans(Pace(1_500_000, True, planner.speed), 0, None))

    found = plans()
    assert all(oracle.solves(keys, board, plan) for plan in found)
    assert len(found[-1]) < min(60, len(found[0]))
    assert plans() == found


def test_the_census_of_few_boards_among_many_orderings():
    """The 26 cells need several words of a key, and the table grows several times."""
    tiles = list(range(1, 27))
    keys = row_puzzle(M11, tiles, inverses=True)
    costs = {cells: cost for cost, cells in oracle.cheapest(keys, [tiles])}
    sizes = Counter(costs.values())
    found = gridproof.census(gridproof.Puzzle(**keys), [tiles])
    assert found.distances == [sizes[cost] for cost in range(len(sizes))]
    assert found.unreachable == factorial(26) - 7920
    assert costs[oracle.flat(found.board)] == max(sizes)
    layer = census.layer_at(ground(keys, [tiles]), 5, asked())
    assert list(map(layer.board_numbered, layer.numbers)) == sorted(b for b in costs if costs[b] == 5)


@pytest.mark.parametrize("puzzle", ["15puzzle", gridproof.Puzzle(**row_puzzle(RUBIK, range(1, 49)))])
def test_a_large_group_is_refused_a_census_with_no_search(puzzle):
    with pytest.raises(gridproof.InputError, match="a census takes up to"):
        gridproof.census(puzzle, time_limit=5)


def test_a_census_that_outgrows_its_table_is_refused(monkeypatch):
    problem = ground({"moves": "swap", "target": "sorted", "guard": "moved[0] > 0"}, [[1, 2, 3], [4, 5, 6]])
    with pytest.raises(gridproof.InputError, match="a census takes up to 166 boards"):
        census_sizes(problem, clock=Clock(memory=MemoryLimit(8e-6)))  # half of it, at 24 bytes
