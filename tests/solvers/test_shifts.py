"""The searches for shift puzzles, against breadth-first search and against each other."""

import os
from itertools import pairwise, product
from random import Random

import pytest
from pysat.solvers import Solver

import gridproof
from gridproof.models.cnf.recipe import choose_recipe, encode
from gridproof.models.findings import Bound, Plan
from gridproof.models.permutations import is_odd
from gridproof.models.reductions.arcs import find_rings
from gridproof.models.reductions.arguments import lower_bound
from gridproof.models.structure.shifts import find_shifts
from gridproof.solvers.moves.shifts.beam import ShiftBeam
from gridproof.solvers.moves.shifts.exact import ShiftSearch
from gridproof.solvers.moves.shifts.homes import nearest_homes
from gridproof.solvers.moves.shifts.mend import mend
from gridproof.solvers.moves.shifts.score import score_for
from gridproof.solvers.moves.shifts.tables import ScoreTables
from gridproof.solvers.schedule.meter import Meter
from gridproof.solvers.search.beam import Room
from tests import oracle
from tests.drawing import seeds, shift_puzzle
from tests.support import RANDOM_SHIFT, asked, command, findings_here, ground, solve_here

SHIFT = {"moves": "shift", "target": "sorted"}


def near_puzzle(seed):
    """With its optimum, by brute force."""
    sides = range(2, 4) if seed % 2 else range(2, 7)
    keys, board = shift_puzzle(seed, sides)
    size = len(board) * len(board[0])
    scramble = 20 if size <= 6 else 5 if size <= 9 else 3 if keys["moves"] == "shift" else 2
    keys, board = shift_puzzle(seed, sides, scramble)
    return keys, board, oracle.nearest_goals(keys, board)[0]


def solves(keys, board, plan):
    return oracle.is_goal(keys, oracle.replay(keys, board, plan), board)


def shortest(problem, cores):
    search, length = ShiftSearch(problem, cores), 1
    while (plan := next(search.plans(length, Meter()), None)) is None:
        length += 1
    return plan


@pytest.mark.parametrize("seed", seeds(120))
def test_bounds_and_searches_agree_with_brute_force(seed):
    keys, board, optimum = near_puzzle(seed)
    problem = ground(keys, board)
    assert lower_bound(problem).cost <= optimum
    if optimum:
        plan = shortest(problem, cores=1 + seed % 3)
        assert len(plan) == optimum and solves(keys, board, plan)
    findings = list(findings_here("searches", problem, asked(workers=1, effort=10**7)))
    assert max(found.cost for found in findings if isinstance(found, Bound)) == optimum
    assert min(len(found.moves) for found in findings if isinstance(found, Plan)) == optimum


@pytest.mark.parametrize("seed", seeds(150))
def test_a_move_lowers_the_arcs_bound_by_at_most_one(seed):
    """With a bound of 0 at the goal, this is why it never exceeds the distance, however long."""
    keys, board = shift_puzzle(seed, range(2, 10), scramble=0)
    problem, random = ground(keys, board), Random(seed)
    rings, cells, bounds = find_rings(problem), list(problem.start), [0]
    assert sum(ring.bound(cells) for ring in rings) == 0
    for move in random.choices(problem.moves, k=40):
        move.inverse().play(cells)
        bounds.append(sum(ring.bound(cells) for ring in rings))
    assert all(after <= before + 1 for before, after in pairwise(bounds))


@pytest.mark.parametrize("seed", seeds(24))
def test_the_models_agree_with_the_search_on_deeper_boards(seed):
    keys, board = shift_puzzle(seed, range(3, 6), scramble=6 if seed % 4 else 4)
    problem = ground(keys, board)
    optimum = 0 if problem.is_goal(problem.start) else len(shortest(problem, cores=2))
    for horizon in range(max(0, optimum - 1), optimum + 2):
        formula = encode(problem, horizon, choose_recipe(problem, horizon)).formula
        with Solver(name="cadical195", bootstrap_with=formula.clauses) as solver:
            assert solver.solve() == (horizon >= optimum)
    if seed % 4 == 0:
        assert solve_here("cpsat", problem).cost == optimum


def test_the_search_finds_the_published_diameter_of_the_3x3_board():
    hardest = gridproof.census("shiftit", size=3).board
    assert len(shortest(ground(SHIFT, hardest), cores=2)) == 8


@pytest.mark.parametrize("seed", seeds(40))
def test_the_beam_keeps_the_score_that_the_weights_define(seed):
    problem = ground(*shift_puzzle(seed, range(2, 9), scramble=60))
    shifts, shape = find_shifts(problem), problem.shape
    score, homes = score_for(shifts, problem.target), nearest_homes(shape, problem.start, problem.target)

    def from_scratch(board):
        total = 0
        for y, x in product(range(shape.height), range(shape.width)):
            row, column = divmod(board[y * shape.width + x], shape.width)
            total += score.tile(y - row, x - column)
            for down, across in (0, 1), (1, 0), (1, 1), (1, -1), (0, 2), (2, 0):
                other = board[(y + down) % shape.height * shape.width + (x + across) % shape.width]
                total += score.pairs(
                    (down, across), [(other // shape.width - row, other % shape.width - column)]
                )[0]
        return total

    tables = ScoreTables(shifts, score)
    beam = ShiftBeam(tables, homes, Room(30), seed)
    while beam.depth < 6 and not beam.is_home:
        beam.advance(30)
        if not beam.count:
            break
        way = [tables.shift_of_move[move] for move in beam.way_to(beam.depth, beam.count - 1)]
        assert set(way) <= shifts.names.keys()
        assert beam.layer.scores[beam.count - 1] == from_scratch(shifts.play(homes, way)) - from_scratch(
            homes
        )


@pytest.mark.parametrize("seed", seeds(40))
def test_mending_alone_sorts_any_even_board(seed):
    random = Random(seed)
    height, width = random.randint(2, 7), random.randint(2, 7)
    homes = list(range(height * width))
    for _ in range(2 * random.choice([1, 30])):
        a, b = random.sample(range(width if seed % 2 else len(homes)), 2)
        homes[a], homes[b] = homes[b], homes[a]
    board = [homes[at : at + width] for at in range(0, len(homes), width)]
    shifts = find_shifts(ground(SHIFT, board))
    assert solves(SHIFT, board, [shifts.names[shift] for shift in shifts.spelled(mend(shifts, [], homes))])


@pytest.mark.parametrize("seed", seeds(20))
def test_plans_only_get_shorter_and_beat_the_construction(seed):
    keys, board = shift_puzzle(seed, [2, 3, 5, 8, 9, 12, 15], scramble=2000)
    problem = ground(keys, board)
    findings = list(findings_here("searches", problem, asked(workers=1 + seed % 2, effort=60_000, seed=seed)))
    plans = [found.moves for found in findings if isinstance(found, Plan)]
    assert all(solves(keys, board, plan) for plan in plans)
    assert all(len(later) < len(earlier) for earlier, later in pairwise(plans))
    if find_shifts(problem).is_free:
        assert len(plans[-1]) <= solve_here("constructive", problem).cost


@pytest.mark.parametrize("side, most", [(6, 50), (10, 300), (20, 2500)])
def test_with_an_effort_the_answer_repeats(side, most):
    cells = Random(side).sample(range(side * side), side * side)
    board = [cells[at : at + side] for at in range(0, len(cells), side)]
    first, again = (gridproof.solve("shiftit", board, workers=1, seed=1, effort=200_000) for _ in range(2))
    other = gridproof.solve("shiftit", board, workers=1, seed=2, effort=200_000)
    assert (first.moves, first.lower_bound) == (again.moves, again.lower_bound)
    assert other.moves != first.moves or side == 6  # where only the weaver draws at random
    assert first.cost <= most and first.cost % 2 == is_odd(cells) and "effort" in first.reason


def test_auto_stops_when_plan_and_bound_meet():
    """The sample of a Codewars kata; `sat` finds the same optimum."""
    board = "ACDBE\nFGHIJ\nKLMNO\nPQRST"
    results = [gridproof.solve("shiftit", board, backend=name, time_limit=600) for name in ("auto", "sat")]
    assert [(result.status, result.cost) for result in results] == [("optimal", 8)] * 2


def test_forbidden_moves_can_make_a_board_impossible():
    """Rows that go only by two keep each tile in columns of one parity, which it takes a search to see."""
    board = [[2, 1, 3, 4], [5, 6, 7, 8]]
    odd_amounts = [f"{way}{row}{amount}" for way in "LR" for row in (1, 2) for amount in ("", "x3")]
    keys = {"moves": "shift-any", "target": "sorted", "forbid": odd_amounts}
    assert oracle.nearest_goals(keys, board)[0] is None
    assert gridproof.solve(gridproof.Puzzle(**keys), board).status == "impossible"


def test_a_rule_turns_the_shortcuts_off():
    assert find_shifts(ground(SHIFT | {"rules": ["cells[0] == 2"]}, [[2, 1], [3, 4]])) is None


def test_a_contests_run_fills_the_cache(tmp_path):
    environment = {**os.environ, "GRIDPROOF_CACHE": str(tmp_path)}
    for _ in range(20):  # on a loaded machine, the time may pass before the worker starts
        done = command("solve", "shiftit", stdin=RANDOM_SHIFT, env=environment)
        if "compiling" in done.stderr:
            break
    assert "happens once" in done.stderr and any(tmp_path.iterdir())


@pytest.mark.parametrize("seed", seeds(4))
@pytest.mark.parametrize("moves", ["shift", "shift-any"])
def test_a_short_scramble_of_few_colours_gets_a_short_plan(moves, seed):
    random = Random(seed)
    cells = random.choices(range(3), k=144)
    target = [None if random.random() < seed % 2 / 5 else tile for tile in cells]
    keys = {"moves": moves, "target": [target[at : at + 12] for at in range(0, 144, 12)]}
    for trips in random.choices(list(oracle.moves(keys, 12, 12).values()), k=6):
        cells = oracle.played(cells, trips)
    board = [cells[at : at + 12] for at in range(0, 144, 12)]
    result = gridproof.solve(gridproof.Puzzle(**keys), board, workers=1, effort=200_000)
    assert result.cost <= 6 and solves(keys, board, result.moves)


def test_the_shortest_time_limit_still_has_a_plan():
    result = gridproof.solve("shiftit", RANDOM_SHIFT, time_limit=0.001)
    assert result.status == "solved" and result.lower_bound <= result.cost
