"""parity@1 against brute force."""

import pytest

from gridproof.models.cnf.encoding import StepRefused
from gridproof.models.cnf.recipe import encode
from gridproof.models.reductions.arguments import by_parity, lower_bound
from gridproof.models.reductions.parity import length_parity
from tests.models.draws import Draw, check_optimum, draws, encoded_plans, needing_moves, solvable
from tests.models.structured import target_puzzle
from tests.support import ground

TINY = ((2, 2), (1, 4), (1, 5))
HOLE = {"guard": "a == 0", "shapes": ((2, 3), (3, 2))}
# In these, parity is all that can stand between a start and its target.
DECIDED = {
    "a hole": HOLE,
    "a hole and one blank": HOLE | {"blanks": 1},
    "one ring": {"moves": "shift", "shapes": ((1, 3), (4, 1)), "blanks": 1},
    "several orbits": {"moves": "few swaps", "shapes": TINY, "tiles": "repeated"},
}
NEAR_MISSES = {
    "a hole that may keep its colour": HOLE | {"moves": "swap-king"},
    "a hole and two blanks": HOLE | {"blanks": 2},
    "two holes": HOLE | {"tiles": "two zeros"},
    "odd moves and even ones": {"moves": "shift", "shapes": ((2, 3),)},
}
ODD_MOVES = {"shapes": TINY}


@pytest.mark.parametrize("form", DECIDED)
def test_an_obstacle_is_found_just_where_there_is_no_plan(form):
    some = draws(target_puzzle, 20, **DECIDED[form])
    for draw in some:
        assert (by_parity(draw.problem) is not None) == (draw.optimum is None), draw
    assert len(solvable(some)) >= 6
    assert len(some) - len(solvable(some)) >= 6


@pytest.mark.parametrize("tiles", ["distinct", "two zeros"])
@pytest.mark.parametrize("moves", ["threes", "cycles"])
def test_an_obstacle_among_any_cycles_is_real(moves, tiles):
    some = draws(target_puzzle, 40, moves=moves, tiles=tiles, shapes=TINY)
    obstructed = [draw for draw in some if by_parity(draw.problem)]
    assert not solvable(obstructed)
    for draw in solvable(some):
        assert length_parity(draw.problem) in (None, draw.optimum % 2), draw
    assert len(obstructed) >= 3
    assert len(solvable(some)) >= 12


def test_even_moves_never_make_an_odd_permutation():
    keys = {"moves": "shift", "shapes": ((3, 3),), "scramble": 2}
    for draw in draws(target_puzzle, 6, **keys):
        assert by_parity(draw.problem) is None, draw
        first, *others = draw.board
        exchanged = Draw(draw.keys, [first[::-1], *others])
        assert by_parity(exchanged.problem) is not None, exchanged


@pytest.mark.parametrize("miss", NEAR_MISSES)
def test_a_near_miss_has_a_plan_and_no_obstacle(miss):
    reached = solvable(draws(target_puzzle, 10, **NEAR_MISSES[miss]))
    for draw in reached:
        assert by_parity(draw.problem) is None, draw
        assert length_parity(draw.problem) in (None, draw.optimum % 2), draw
    assert len(reached) >= 8


def test_odd_moves_fix_the_parity_of_a_plan_and_so_raise_bounds():
    raised = 0
    for draw in draws(target_puzzle, 30, **ODD_MOVES):
        assert length_parity(draw.problem) == draw.optimum % 2, draw
        bound = lower_bound(draw.problem)
        assert bound.cost <= draw.optimum and bound.cost % 2 == draw.optimum % 2, draw
        if "parity@1" in bound.reductions:
            raised += 1
    assert raised >= 6


def test_the_step_keeps_the_optimum_and_alone_forbids_the_other_lengths():
    reached = needing_moves(draws(target_puzzle, 10, **ODD_MOVES))
    for draw in reached:
        check_optimum(draw, ["layers@1", "target@1", "parity@1"])
        lengths = {len(plan) for plan in encoded_plans(draw.problem, 3, ["layers@1", "parity@1"])}
        assert lengths == ({1, 3} if draw.optimum % 2 else {0, 2}), draw
    assert len(reached) >= 6


@pytest.mark.parametrize("miss", ["a hole and two blanks", "two holes", "odd moves and even ones"])
def test_the_step_is_refused_where_plans_have_either_parity(miss):
    for draw in draws(target_puzzle, 10, **NEAR_MISSES[miss]):
        with pytest.raises(StepRefused):
            encode(draw.problem, 3, ["layers@1", "target@1", "parity@1"])


def test_the_words_for_two_exchanged_tiles_of_a_sliding_puzzle():
    problem = ground({"moves": "swap", "guard": "a == 0", "target": "sorted"}, [[0, 2], [1, 3]])
    assert by_parity(problem).reason == (
        "parity: the tile 0 needs an even number of swaps to reach its place, "
        "and the board as a whole an odd number"
    )
