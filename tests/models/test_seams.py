"""seams@1 against brute force."""

import pytest

from gridproof.models.cnf.encoding import StepRefused
from gridproof.models.cnf.recipe import encode, plan_recipe
from tests import oracle
from tests.models.draws import check_optimum, draws, encoded_boards, needing_moves
from tests.models.structured import line_sum_puzzle

RECIPE = ["seams@1", "rules@1"]
FORMS = {
    "one ring": {"shapes": ((1, 5), (1, 6), (2, 3), (3, 2))},
    "two rings": {"shapes": ((3, 3),), "total": "sum({line}) % 3"},
    "a free last line": {"shapes": ((1, 5), (4, 1)), "free": 3},
    "a guard": {"shapes": ((1, 5), (2, 3)), "guard": "(a + b) % 3 != 0"},
}
NEAR_MISSES = {
    "no swap wraps round": {"moves": "swap"},
    "a swap that skips a line": {"moves": "swap-any", "shapes": ((1, 5),)},
    "a swap that wraps round askew": {"moves": "swap-any", "shapes": ((2, 3),)},
    "shifts": {"moves": "shift", "shapes": ((2, 3),)},
    "exact sums": {"moves": "swap-torus", "shapes": ((1, 5),), "total": "sum({line})"},
}


@pytest.mark.parametrize("form", FORMS)
def test_seams_keep_the_optimum(form):
    reached = needing_moves(draws(line_sum_puzzle, 16, moves="swap-torus", **FORMS[form]))
    for draw in reached:
        check_optimum(draw, RECIPE)
        assert "seams@1" in plan_recipe(draw.problem, 3, ()), draw
    assert len(reached) >= 9


def test_the_last_wave_holds_the_goals_within_the_horizon():
    reached = 0
    for draw in draws(line_sum_puzzle, 16, moves="swap-torus", **FORMS["one ring"]):
        near = oracle.boards_within(draw.keys, draw.board, 3)
        goals = {cells for cells in near if oracle.is_goal(draw.keys, cells, draw.board)}
        assert encoded_boards(draw.problem, 3, RECIPE) == goals, draw
        reached += bool(goals)
    assert reached >= 8


def test_cuts_of_several_moduli_are_refused_or_keep_the_optimum():
    refused = 0
    mixed = draws(line_sum_puzzle, 24, moves="swap-torus", shapes=((1, 5),), total="sum({line}) % {own}")
    for draw in needing_moves(mixed):
        try:
            check_optimum(draw, RECIPE)
        except StepRefused:
            refused += 1
    assert 4 <= refused < len(needing_moves(mixed))


@pytest.mark.parametrize("miss", NEAR_MISSES)
def test_a_near_miss_is_refused(miss):
    for draw in draws(line_sum_puzzle, 6, **NEAR_MISSES[miss]):
        with pytest.raises(StepRefused):
            encode(draw.problem, 3, RECIPE)
