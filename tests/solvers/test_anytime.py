"""What `auto` does beside a rule, a guard or a cost that the special methods do not know."""

from itertools import product

import pytest

import gridproof
from gridproof.models.errors import Unsupported
from gridproof.models.rules.evaluate import evaluate
from gridproof.solvers.search.shortfall import shortfall, small_tests
from tests import oracle
from tests.drawing import fill_puzzle, seeds
from tests.support import RANDOM_SHIFT, ground, solve_here

SHIFT = {"moves": "shift", "target": "sorted"}
SCRAMBLED = [[1, 2, 3, 4], [9, 7, 12, 16], [5, 15, 6, 10], [13, 8, 14, 11]]  # 13 moves from sorted


def test_a_rule_that_the_target_implies_changes_nothing():
    bare, ruled = (gridproof.solve("shiftit", SCRAMBLED, rules=rules) for rules in ([], ["grid[0][0] == 1"]))
    assert (bare.status, bare.cost) == (ruled.status, ruled.cost) == ("optimal", 13)


@pytest.mark.parametrize("more", [{"always": ["r1c1 != r1c2"]}, {"move_cost": "2 if '1' in moved else 1"}])
def test_the_shift_planners_stay_in_use(more):
    board = [list(row) for row in RANDOM_SHIFT.split()]
    result = solve_here("searches", ground(SHIFT | more, board), effort=1_000_000)
    assert oracle.cost_of(SHIFT | more, board, result.moves) == result.cost < 90  # the construction takes 135


def test_a_construction_is_put_to_the_rules_that_it_does_not_see():
    assert solve_here("constructive", ground(SHIFT | {"always": ["r1c1 > 0"]}, SCRAMBLED)).status == "solved"
    with pytest.raises(Unsupported, match="breaks a rule"):
        solve_here("constructive", ground(SHIFT | {"always": ["r4c4 == 11"]}, SCRAMBLED))


def test_a_goal_of_rules_is_reached_through_a_layout():
    keys = {"moves": "shift", "rules": ["equal(sum(line) for line in lines)"]}
    board = [
        [14, 3, 22, 9, 17],
        [1, 25, 8, 12, 6],
        [19, 10, 4, 23, 15],
        [7, 21, 13, 2, 18],
        [24, 5, 16, 20, 11],
    ]
    result = solve_here("searches", ground(keys, board), effort=4_000_000)
    assert oracle.solves(keys, board, result.moves) and result.cost < 40


def test_the_shortfall_is_zero_just_on_the_fills():
    zeros = 0
    for seed in seeds(80):
        keys, board = fill_puzzle(seed)
        problem = ground(keys | {"keep_givens": False}, board)
        fills = oracle.fills(keys | {"keep_givens": False}, board)
        total = list(map(shortfall, small_tests(problem)))
        for cells in list(product(problem.values, repeat=problem.shape.size))[::3]:
            missed = [evaluate(node, cells) for node in total]
            assert min(missed, default=0) >= 0 and (not any(missed)) == (cells in fills), (seed, cells)
            zeros += cells in fills
    assert zeros >= 100
