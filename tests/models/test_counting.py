"""counting@1, and the equations in integers beneath it, against brute force."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from gridproof.models.reductions.arguments import by_counting
from gridproof.models.reductions.lattice import find_clash
from tests import oracle
from tests.drawing import seeds
from tests.models.draws import Draw, draws
from tests.models.structured import equal_sums_puzzle, equation_puzzle, layout_puzzle, stock_puzzle
from tests.support import empty, ground

SANSU = {"moves": "swap", "rules": ["all(sum(line) % 3 == 0 for line in lines)"]}
MAGIC = {"values": "range(1, n*n + 1)", "rules": ["distinct(cells)", "equal(sum(line) for line in lines)"]}
ROWS = "equal(sum(row) for row in rows)"
FORMS = {
    "equations": (equation_puzzle, {}),
    "congruences": (equation_puzzle, {"ending": " % 4"}),
    "too few values": (stock_puzzle, {}),
    "too few tiles": (layout_puzzle, {"tiles": "distinct"}),
    "too few copies of a tile": (layout_puzzle, {"tiles": "two zeros"}),
    "a total to share": (equal_sums_puzzle, {"rule": ROWS, "is_planted": False}),
}


@pytest.mark.parametrize("form", FORMS)
def test_an_obstacle_is_real(form):
    generator, options = FORMS[form]
    obstructed = [draw for draw in draws(generator, 40, **options) if by_counting(draw.problem)]
    for draw in obstructed:
        assert not draw.finished_boards, draw
    assert len(obstructed) >= 4


def test_a_stated_share_of_the_total_is_an_obstacle_unless_it_is_right():
    for draw in draws(equal_sums_puzzle, 6, rule=ROWS, kind="fill"):
        share = sum(min(draw.finished_boards)) // len(draw.board)
        for stated in share - 1, share, share + 1:
            keys = draw.keys | {"rules": [*draw.keys["rules"], f"sum(rows[0]) == {stated}"]}
            assert (by_counting(ground(keys, draw.board)) is None) == (stated == share), draw


@pytest.mark.parametrize(
    "side",
    [
        "3 * ((cells[0] + 2 * cells[1] + 1) % 4)",
        "cells[2] - (cells[0] + cells[1] + 1) % 4",
        "(2 * ((cells[0] + 1) % 3) + cells[1]) % 6",
    ],
)
def test_a_weighted_remainder_of_givens_is_an_obstacle_unless_it_is_right(side):
    for seed in seeds(10):
        givens = Random(seed).choices(range(9), k=3)
        right = oracle.value_of(side, givens, 3)
        for stated in right, right + 1:
            problem = ground({"values": "range(9)", "rules": [f"{side} == {stated}"]}, [givens])
            assert (by_counting(problem) is None) == (stated == right), (givens, stated)


@pytest.mark.parametrize("board", [[[None, None, None]], [[1, 1, None]]])
def test_cells_may_repeat_where_only_expressions_of_them_must_differ(board):
    draw = Draw({"values": "range(2)", "rules": ["distinct([cells[0], cells[1] + 2, cells[2] + 4])"]}, board)
    assert draw.finished_boards
    assert by_counting(draw.problem) is None


def left_sides(rows, point):
    return [sum(weight * point[x] for x, weight in row.items()) for row in rows]


def planted_equations(random):
    """Rows of weights on three unknowns, and constants for which they have a solution."""
    rows = [{x: random.randint(-4, 4) for x in range(3)} for _ in range(random.randint(1, 4))]
    return rows, left_sides(rows, [random.randint(-3, 3) for _ in range(3)])


def test_a_planted_solution_has_no_clash_and_a_planted_clash_is_found():
    for seed in seeds(200):
        random = Random(seed)
        rows, constants = planted_equations(random)
        equations = list(zip(rows, constants))
        assert find_clash(equations) is None, equations
        # The sum of the equations, changed by multiples of the modulus, cannot then be off by one.
        modulus = random.choice([0, 2, 3])
        summed = {x: sum(row[x] for row in rows) + modulus * random.randint(-1, 1) for x in range(3)}
        equations.append((summed, sum(constants) + 1))
        assert find_clash(equations).culprit == len(rows), equations


def test_a_clash_says_what_the_other_equations_force():
    witnessed = 0
    for seed in seeds(100):
        random = Random(seed)
        rows, constants = planted_equations(random)
        constants[-1] += random.randint(1, 3)
        clash = find_clash(list(zip(rows, constants)))
        if clash is None:
            continue
        boxed = [left_sides(rows, point) for point in product(range(-3, 4), repeat=3)]
        forced = {s[clash.culprit] for s in boxed if all(s[row] == constants[row] for row in clash.others)}
        assert forced and constants[clash.culprit] not in forced, seed
        for value in forced:
            error = value - clash.value
            assert (error % clash.modulus if clash.modulus else error) == 0, seed
        witnessed += 1
    assert witnessed >= 40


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
