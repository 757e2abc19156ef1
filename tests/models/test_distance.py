"""distance@1 against brute force, with a gap and without."""

import pytest

from gridproof.models.reductions.distance import find_distance
from gridproof.models.structure.moves import find_gap
from tests import oracle
from tests.models.draws import check_optimum, draws, is_satisfiable, needing_moves, solvable
from tests.models.structured import target_puzzle

SLIDING = {"guard": "a == 0", "shapes": ((2, 3), (3, 2), (3, 3)), "scramble": 6}
FORMS = {
    "swaps": {"scramble": 3},
    "moves along both axes at once": {"moves": "swap-king", "scramble": 2},
    "a torus": {"moves": "swap-torus", "scramble": 3},
    "shifts": {"moves": "shift", "scramble": 3},
    "one-way shifts": {"moves": "one-way shifts", "scramble": 3},
    "cycles": {"moves": "cycles", "scramble": 3},
    "a long move among short ones": {"moves": "swaps and a turn", "shapes": ((1, 5),), "scramble": 3},
    "repeated tiles and blanks": {"tiles": "repeated", "blanks": 2},
    "a gap": SLIDING,
    "a gap that moves as a king": {"guard": "a == 0", "moves": "swap-king", "scramble": 3},
    "two gaps that are alike": {"guard": "a == 0", "tiles": "two zeros", "scramble": 4},
    "two gaps that differ": {"guard": "a <= 1", "shapes": ((2, 3), (2, 2)), "scramble": 4},
}


@pytest.mark.parametrize("form", FORMS)
def test_the_bound_is_true_and_often_tight(form):
    tight = 0
    for draw in solvable(draws(target_puzzle, 24, **FORMS[form])):
        distance = find_distance(draw.problem)
        bound = distance.bound(draw.problem.start)
        assert bound <= draw.optimum, draw
        assert all(distance.bound(goal) == 0 for goal in draw.nearest_goals), draw
        if bound == draw.optimum >= 2:
            tight += 1
    assert tight >= 5


def test_a_sliding_puzzle_gets_the_manhattan_distance():
    for draw in draws(target_puzzle, 24, **SLIDING):
        width = len(draw.board[0])
        start, goal = oracle.flat(draw.board), oracle.flat(draw.keys["target"])
        manhattan = 0
        for tile in range(1, len(start)):
            here, home = divmod(start.index(tile), width), divmod(goal.index(tile), width)
            manhattan += abs(here[0] - home[0]) + abs(here[1] - home[1])
        assert find_gap(draw.problem) == 0, draw
        assert find_distance(draw.problem).bound(start) == manhattan, draw


@pytest.mark.parametrize("form", ["swaps", "two gaps that are alike", "two gaps that differ"])
def test_no_tile_is_a_gap_unless_every_swap_needs_it(form):
    for draw in draws(target_puzzle, 24, **FORMS[form]):
        assert find_gap(draw.problem) is None, draw


@pytest.mark.parametrize("form", ["swaps", "one-way shifts", "repeated tiles and blanks", "a gap"])
def test_the_step_keeps_the_optimum_and_alone_refutes_a_short_horizon(form):
    refuted = 0
    for draw in needing_moves(draws(target_puzzle, 24, **FORMS[form])[::2]):
        check_optimum(draw, ["layers@1", "target@1", "distance@1"])
        if not is_satisfiable(draw.problem, draw.optimum - 1, ["layers@1", "distance@1"]):
            refuted += 1
    assert refuted >= 6
