"""detours@1 against brute force."""

import pytest

from gridproof.models.cnf.encoding import StepRefused
from gridproof.models.cnf.recipe import Attempt, encode
from tests import oracle
from tests.models.draws import Draw, check_optimum, draws, find_model, is_satisfiable, needing_moves
from tests.models.structured import target_puzzle

RECIPE = ["detours@1", "target@1"]
FORMS = {
    "distinct tiles": {},
    "repeated tiles": {"tiles": "repeated"},
    "blanks in the target": {"blanks": 2},
    "repeated tiles and a blank": {"tiles": "two zeros", "blanks": 1},
    "swaps that leave a tile as far": {"moves": "swap-king"},
    "a torus": {"moves": "swap-torus"},
    "a guard": {"guard": "(a + b) % 3 != 0"},
}
NEAR_MISSES = {
    "a move that is no swap": {"moves": {"turn": ["r1c1", "r1c2", "r1c3"], "swap": ["r1c1", "r1c2"]}},
    "a cost": {"move_cost": "a + b"},
    "a rule for every board": {"always": ["r1c1 != 2"]},
    "a guard that sees the move": {"guard": "move != 'r1c1-r1c2' or a == 3"},
    "no target": {"target": None, "rules": ["r1c1 < r1c2 < r1c3"]},
}


@pytest.mark.parametrize("form", FORMS)
def test_detours_keep_the_optimum(form):
    reached = needing_moves(draws(target_puzzle, 20, **FORMS[form]))
    for draw in reached:
        check_optimum(draw, RECIPE)
    assert len(reached) >= 8


def test_a_board_that_the_swaps_cannot_sort_has_no_model():
    stuck = [draw for draw in draws(target_puzzle, 20, moves="few swaps") if draw.optimum is None]
    assert len(stuck) >= 8 and not any(is_satisfiable(draw.problem, 8, RECIPE) for draw in stuck)


def test_few_waves_give_only_true_plans():
    outcomes = []
    for draw in needing_moves(draws(target_puzzle, 20)):
        encoding = Attempt(RECIPE, None, draw.optimum, most_waves=2).encode(draw.problem)
        true = find_model(encoding)
        assert true is None or oracle.cost_of(draw.keys, draw.board, encoding.plan(true)) == draw.optimum
        outcomes.append(true is None)
    assert 3 <= sum(outcomes) <= len(outcomes) - 3


@pytest.mark.parametrize("miss", NEAR_MISSES)
def test_a_near_miss_is_refused(miss):
    draw = Draw({"moves": "swap", "target": [[1, 2, 3]], **NEAR_MISSES[miss]}, [[3, 1, 2]])
    with pytest.raises(StepRefused):
        encode(draw.problem, 9, ["detours@1"])
