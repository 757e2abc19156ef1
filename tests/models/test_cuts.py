"""cuts@1 against brute force: the sums of cuts, the bound, the step, and where all three must refuse."""

import pytest

from gridproof.models.reductions.arguments import lower_bound
from gridproof.models.reductions.cuts import find_cuts
from tests.models.draws import check_optimum, draws, is_satisfiable, needing_moves
from tests.models.structured import equal_sums_puzzle, line_sum_puzzle
from tests.support import HARDEST_SANSU, ground

SANSU = {"moves": "swap", "rules": ["all(sum(line) % 3 == 0 for line in lines)"]}
FORMS = {
    "one modulus": {},
    "exact sums": {"total": "sum({line})"},
    "mixed moduli": {"total": "sum({line}) % {own}"},
    "a constant": {"total": "(sum({line}) + 1) % {modulus}"},
    "weights of residue one": {"total": "(sum({line}) + {modulus} * {line}[0]) % {modulus}"},
    "rows alone": {"axes": ("rows",), "shapes": ((3, 2),)},
    "named swaps": {"moves": "named swaps"},
}
NEAR_MISSES = {
    "a move crosses a row cut and a column cut": {"moves": "swap-king", "shapes": ((2, 3),)},
    "a move crosses two row cuts": {"moves": "swap-torus", "axes": ("rows",), "shapes": ((3, 2),)},
    "a shift crosses two column cuts": {"moves": "shift", "shapes": ((2, 3),)},
    "a weight of two": {"total": "(sum({line}) + {line}[0]) % {modulus}"},
    "a weight of two in an exact sum": {"total": "sum({line}) + {line}[0]"},
    "a product beside the sum": {"total": "(sum({line}) + cells[0] * cells[-1]) % {modulus}"},
    "the first lines have no rule": {"free": 0},
    "squares": {"total": "sum(x * x for x in {line}) % {modulus}"},
    "a choice of sums": {"total": "(sum({line}) % {modulus} < 2)"},
}


def bound_by_cuts(draw):
    return lower_bound(draw.problem, ["cuts@1"]).cost


@pytest.mark.parametrize("form", FORMS)
def test_a_goal_has_every_cut_right_and_each_wrong_cut_takes_a_move(form):
    tight = 0
    for draw in draws(line_sum_puzzle, 24, **FORMS[form]):
        cuts = find_cuts(draw.problem)
        assert cuts, draw
        assert not any(cut.error(goal) for cut in cuts for goal in draw.nearest_goals), draw
        assert bound_by_cuts(draw) <= draw.optimum, draw
        if bound_by_cuts(draw) == draw.optimum >= 2:
            tight += 1
    assert tight >= 4


def test_equal_sums_make_cuts_by_way_of_the_total():
    for draw in draws(equal_sums_puzzle, 10, rule="equal(sum(row) for row in rows)", kind="swap"):
        cuts = find_cuts(draw.problem)
        assert len(cuts) == len(draw.board) - 1, draw
        assert not any(cut.error(goal) for cut in cuts for goal in draw.nearest_goals), draw


@pytest.mark.parametrize("miss", NEAR_MISSES)
def test_a_near_miss_has_no_cuts(miss):
    for draw in draws(line_sum_puzzle, 8, **NEAR_MISSES[miss]):
        assert not find_cuts(draw.problem), draw


@pytest.mark.parametrize("form", ["one modulus", "exact sums", "rows alone"])
def test_the_step_keeps_the_optimum_and_alone_refutes_less_than_the_bound(form):
    reached = 0
    for draw in needing_moves(draws(line_sum_puzzle, 24, **FORMS[form])):
        wrong = [cut for cut in find_cuts(draw.problem) if cut.error(draw.problem.start)]
        if wrong:
            check_optimum(draw, ["layers@1", "rules@1", "cuts@1"])
            assert not is_satisfiable(draw.problem, len(wrong) - 1, ["layers@1", "cuts@1"]), draw
            reached += 1
    assert reached >= 20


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
def test_the_cuts_of_sansu_and_its_variants(change, cuts):
    assert len(find_cuts(ground(SANSU | change, HARDEST_SANSU))) == cuts
