"""histories@1 against brute force: it keeps every plan, and lets little else through."""

from contextlib import suppress
from graphlib import CycleError

import pytest

from gridproof.models.cnf.encoding import StepRefused
from gridproof.models.cnf.recipe import encode
from tests import oracle
from tests.models.draws import draws, encoded_boards, find_model, is_satisfiable, needing_moves
from tests.models.structured import line_sum_puzzle
from tests.models.test_waves import FORMS, NEAR_MISSES

RECIPE = ["histories@1", "rules@1"]


@pytest.mark.parametrize("form", FORMS)
def test_histories_keep_the_optimum_and_mostly_refute_less(form):
    reached = needing_moves(draws(line_sum_puzzle, 24, **FORMS[form]))
    refuted = 0
    for draw in reached:
        for recipe in RECIPE, ["classes@1", *RECIPE]:
            assert is_satisfiable(draw.problem, draw.optimum, recipe), draw
        refuted += not is_satisfiable(draw.problem, draw.optimum - 1, RECIPE)
    assert refuted >= 0.8 * len(reached) >= 12


@pytest.mark.parametrize("form", ["one modulus", "swaps that cross no cut", "a guard"])
def test_every_goal_within_the_horizon_ends_some_history(form):
    horizon = 4
    reached = 0
    for draw in draws(line_sum_puzzle, 24, **FORMS[form])[::2]:
        near = oracle.boards_within(draw.keys, draw.board, horizon)
        goals = {cells for cells in near if oracle.is_goal(draw.keys, cells, draw.board)}
        assert encoded_boards(draw.problem, horizon, RECIPE) >= goals, draw
        reached += bool(goals)
    assert reached >= 6


@pytest.mark.parametrize("miss", NEAR_MISSES)
def test_a_near_miss_is_refused(miss):
    for draw in draws(line_sum_puzzle, 8, **NEAR_MISSES[miss]):
        with pytest.raises(StepRefused):
            encode(draw.problem, 3, RECIPE)


@pytest.mark.parametrize("form", FORMS)
def test_histories_that_fit_one_order_are_a_plan(form):
    plans = 0
    for draw in needing_moves(draws(line_sum_puzzle, 24, **FORMS[form])):
        for horizon in range(draw.optimum - 1, draw.optimum + 3):
            encoding = encode(draw.problem, horizon, RECIPE)
            true = find_model(encoding)
            with suppress(CycleError):
                plan = encoding.plan(true) if true else None
                assert plan is None or (len(plan) <= horizon and oracle.solves(draw.keys, draw.board, plan))
                plans += plan is not None
    assert plans >= 30
