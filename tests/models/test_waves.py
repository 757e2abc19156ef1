"""waves@1 against brute force."""

import pytest

from gridproof.models.cnf.encoding import StepRefused
from gridproof.models.cnf.recipe import encode
from gridproof.models.reductions.waves import find_waves
from tests import oracle
from tests.drawing import swap_puzzle
from tests.models.draws import check_optimum, draws, encoded_boards, is_satisfiable, needing_moves
from tests.models.structured import line_sum_puzzle
from tests.support import MODELS_AND_DIRECT, solve_here

RECIPE = ["waves@1", "rules@1"]
GUARD = "(a + b) % 3 != 0"
FORMS = {
    "one modulus": {},
    "mixed moduli": {"total": "sum({line}) % {own}"},
    "swaps that cross no cut": {"axes": ("rows",), "shapes": ((3, 2),)},
    "named swaps": {"moves": "named swaps"},
    "two long rows": {"shapes": ((2, 4),), "total": "sum({line}) % 3"},
    "a guard": {"guard": GUARD},
}
NEAR_MISSES = {
    "a move that is no swap": {"moves": "swaps and a turn", "axes": ("rows",), "shapes": ((2, 3),)},
    "exact sums": {"total": "sum({line})"},
    "a large modulus": {"total": "sum({line}) % 17"},
    "no cuts": {"moves": "swap-king", "shapes": ((2, 3),)},
}


@pytest.mark.parametrize("form", FORMS)
def test_waves_keep_the_optimum(form):
    reached = needing_moves(draws(line_sum_puzzle, 24, **FORMS[form]))
    for draw in reached:
        check_optimum(draw, RECIPE)
    assert len(reached) >= 15


@pytest.mark.parametrize("form", ["one modulus", "swaps that cross no cut", "a guard"])
def test_the_last_wave_holds_the_goals_within_the_horizon(form):
    horizon = 4
    reached = 0
    for draw in draws(line_sum_puzzle, 24, **FORMS[form])[::2]:
        near = oracle.boards_within(draw.keys, draw.board, horizon)
        goals = {cells for cells in near if oracle.is_goal(draw.keys, cells, draw.board)}
        assert encoded_boards(draw.problem, horizon, RECIPE) == goals, draw
        if goals:
            reached += 1
    assert reached >= 6


def test_waves_find_no_plan_where_the_guard_leaves_none():
    stuck = [draw for draw in draws(line_sum_puzzle, 24, guard=GUARD) if draw.optimum is None]
    for draw in stuck:
        assert not is_satisfiable(draw.problem, 5, RECIPE), draw
    assert len(stuck) >= 5


@pytest.mark.parametrize("miss", NEAR_MISSES)
def test_a_near_miss_is_refused(miss):
    for draw in draws(line_sum_puzzle, 8, **NEAR_MISSES[miss]):
        assert find_waves(draw.problem) is None, draw
        with pytest.raises(StepRefused):
            encode(draw.problem, 3, RECIPE)


def test_every_back_end_finds_the_optimum_of_a_puzzle_with_waves():
    reached = [draw for draw in needing_moves(draws(swap_puzzle, 30)) if find_waves(draw.problem)]
    for number, draw in enumerate(reached):
        is_plain = number % 5 == 0 and draw.optimum < 6
        for backend in MODELS_AND_DIRECT:
            result = solve_here(backend, draw.problem, plain=is_plain)
            assert (result.status, result.cost) == ("optimal", draw.optimum), (draw, backend)
            assert oracle.solves(draw.keys, draw.board, result.moves), (draw, backend)
    assert len(reached) >= 12
