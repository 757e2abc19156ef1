"""Each reduction alone, against brute force, and each side condition where it must fail."""

from dataclasses import replace
from itertools import permutations, product
from random import Random

import pytest
from pysat.solvers import Solver

from gridproof.models.cnf.encoding import StepRefused
from gridproof.models.cnf.formula import Formula
from gridproof.models.cnf.recipe import choose_recipe, encode
from gridproof.models.reductions.arguments import by_counting, by_parity, lower_bound
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.cuts import find_cuts
from gridproof.models.reductions.lattice import find_clash
from gridproof.models.reductions.parity import length_parity
from gridproof.models.reductions.totals import implied_conditions
from gridproof.models.rules.evaluate import evaluate
from tests import oracle
from tests.drawing import fill_puzzle, move_puzzle, seeds
from tests.support import HARDEST_SANSU, empty, ground

SANSU = {"moves": "swap", "rules": ["all(sum(line) % 3 == 0 for line in lines)"]}
MAGIC = {"values": "range(1, n*n + 1)", "rules": ["distinct(cells)", "equal(sum(line) for line in lines)"]}


def is_satisfiable(problem, limit, recipe):
    with Solver(bootstrap_with=encode(problem, limit, recipe).formula.clauses) as solver:
        return solver.solve()


@pytest.mark.parametrize("seed", seeds(400))
def test_arguments_about_moves_are_true(seed):
    keys, board = move_puzzle(seed)
    (optimum, _), problem = oracle.nearest_goals(keys, board), ground(keys, board)
    if by_counting(problem):
        assert not any(oracle.is_goal(keys, cells, board) for cells in permutations(oracle.flat(board)))
    if optimum is not None:
        assert by_parity(problem) is None
        assert lower_bound(problem).cost <= optimum
        assert length_parity(problem) in (None, optimum % 2)
    classes = [list(row) for row in problem.rows(merge_classes(problem).start)]
    assert oracle.nearest_goals(keys, classes)[0] == optimum


@pytest.mark.parametrize("seed", seeds(400))
def test_arguments_about_fills_are_true(seed):
    keys, board = fill_puzzle(seed)
    fills, problem = oracle.fills(keys, board), ground(keys, board)
    assert not (fills and by_counting(problem))
    assert all(evaluate(implied.test, cells) for implied in implied_conditions(problem) for cells in fills)


@pytest.mark.parametrize("seed", seeds(120))
def test_each_step_alone_keeps_the_optimum(seed):
    keys, board = move_puzzle(seed)
    (optimum, _), problem = oracle.nearest_goals(keys, board), ground(keys, board)
    if optimum is None:
        is_possible = any(oracle.is_goal(keys, cells, board) for cells in permutations(oracle.flat(board)))
        assert is_satisfiable(problem, None, choose_recipe(problem, None)) == is_possible
        return
    plain = choose_recipe(problem, optimum, plain=True)
    for step in {*choose_recipe(problem, optimum), *choose_recipe(problem, optimum, listing=True)} - {*plain}:
        before = {
            "classes@1": [step, *plain],
            "tracks@1": [step],
            "arcs@1": ["tracks@1", step],
            "waves@1": [step, "rules@1"],
        }
        recipe = before.get(step, [*plain, step])
        outcomes = [is_satisfiable(problem, optimum + slack, recipe) for slack in (-1, 0, 1, 2)]
        assert outcomes == [False, True, True, True], step


def test_sansu_sees_only_residues():
    assert merge_classes(ground(SANSU, HARDEST_SANSU)).start == (1, 2, 2, 3, 1, 2, 3, 3, 1)


@pytest.mark.parametrize(
    "change, classes",
    [
        ({"rules": [*SANSU["rules"], "grid[0][0] == 9"]}, 4),
        ({"rules": [*SANSU["rules"], "cells[0] < cells[1]"]}, 9),
        ({"rules": [*SANSU["rules"], "distinct(cells)"]}, 9),
        ({"rules": [*SANSU["rules"], "cells[0] == start[8]"]}, 4),
        ({"guard": "(a + b) % 2 == 1"}, 6),
        ({"target": [[5, None, None], [None] * 3, [None] * 3]}, 4),
    ],
)
def test_what_tells_tiles_apart_splits_their_classes(change, classes):
    assert len(merge_classes(ground(SANSU | change, HARDEST_SANSU)).tiles) == classes


@pytest.mark.parametrize(
    "change, cuts",
    [
        ({}, 4),
        ({"rules": [*SANSU["rules"], "grid[0][0] == 9"]}, 4),
        ({"rules": ["all(sum(row) % 3 == 0 for row in rows)"]}, 2),
        ({"rules": ["all(number(line) % 3 == 0 for line in lines)"]}, 4),
        ({"rules": ["all(number(line) % 7 == 0 for line in lines)"]}, 0),
        ({"rules": [f"{SANSU['rules'][0]} or cells[0] == 9"]}, 0),
        *(({"moves": kind}, 0) for kind in ("swap-king", "swap-torus", "swap-any", "shift")),
    ],
)
def test_cuts_hold_just_where_their_side_condition_does(change, cuts):
    assert len(find_cuts(ground(SANSU | change, HARDEST_SANSU))) == cuts


@pytest.mark.parametrize(
    "recipe",
    [
        ["layers@1", "parity@1"],
        ["layers@1", "distance@1"],
        ["order@1"],
        ["tracks@1"],
        ["waves@1", "order@1"],
        ["layers@1", "waves@1"],
        ["layers@1", "arcs@1"],
        ["layers@1", "classes@1"],
        ["fill@1"],
        ["x@1"],
    ],
)
def test_a_step_that_does_not_apply_is_refused(recipe):
    with pytest.raises(StepRefused):
        encode(ground(SANSU, HARDEST_SANSU), 3, recipe)


def test_a_horizon_cannot_stand_for_impossibility():
    with pytest.raises(StepRefused, match="cannot show"):
        encode(ground(SANSU, HARDEST_SANSU), None, ["layers@1", "rules@1"])


@pytest.mark.parametrize("seed", seeds(200))
def test_clashes_are_real_and_planted_solutions_have_none(seed):
    random = Random(seed)
    rows = [{x: random.randint(-4, 4) for x in range(3)} for _ in range(random.randint(1, 4))]
    planted = [random.randint(-3, 3) for _ in range(3)]

    def sides(point):
        return [sum(weight * point[x] for x, weight in row.items()) for row in rows]

    assert find_clash(list(zip(rows, sides(planted)))) is None
    constants = [random.randint(-4, 4) for _ in rows]
    if clash := find_clash(list(zip(rows, constants))):
        for point in map(sides, product(range(-6, 7), repeat=3)):
            if all(point[row] == constants[row] for row in clash.others):
                error = point[clash.culprit] - clash.value
                assert (error % clash.modulus if clash.modulus else error) == 0
                assert point[clash.culprit] != constants[clash.culprit]


@pytest.mark.parametrize(
    "sums, implied",
    [
        ("[sum(row) for row in rows]", 2),
        ("[sum(x**2 for x in row) for row in rows]", 2),
        ("[row[0] + 2 * row[1] for row in rows]", 0),
        ("[sum(rows[0]), sum(rows[1]) + 2]", 0),
        ("[sum(rows[0]), sum(x**2 for x in rows[1])]", 0),
        ("[sum(rows[0]), sum(cols[0])]", 0),
    ],
)
def test_a_total_is_shared_only_by_plain_sums_that_cover_the_board(sums, implied):
    keys = {"values": "range(1, 5)", "rules": ["distinct(cells)", f"equal({sums})"]}
    assert len(implied_conditions(ground(keys, empty(2)))) == implied


def test_the_arithmetic_is_put_in_words():
    wrong_sum = ground(MAGIC | {"rules": [*MAGIC["rules"], "sum(rows[0]) == 42"]}, empty(4))
    assert by_counting(wrong_sum).reason == "the rows total 136, so each is 34, not 42"
    wrong_centre = replace(ground(MAGIC, empty(3)), givens=(*[None] * 4, 4, *[None] * 4))
    assert by_counting(wrong_centre).reason.endswith("r2c2 must be 5, not 4")
    sixteen = ground(SANSU, [[4 * row + column + 1 for column in range(4)] for row in range(4)])
    assert by_counting(sixteen).reason.endswith("sum(row 4) % 3 must be 1, not 0")


@pytest.mark.parametrize("order, exists", [(4, True), (5, True), (6, False), (8, True), (10, False)])
def test_no_pandiagonal_square_has_a_singly_even_order(order, exists):
    assert (by_counting(ground("pandiagonal", empty(order))) is None) == exists


@pytest.mark.parametrize(
    "size, limit, models", [(5, 2, 16), (4, 0, 1), (3, 5, 8), (3, -1, 0), (30, None, 31)]
)
def test_counters_have_the_right_number_of_models(size, limit, models):
    formula = Formula()
    literals = [formula.new("x") for _ in range(size)]
    formula.at_most_one(literals) if limit is None else formula.at_most(limit, literals)
    with Solver(bootstrap_with=[*formula.clauses, *([x, -x] for x in literals)]) as solver:
        assert sum(1 for _ in solver.enum_models()) == models
