"""order@1 against brute force: it drops plans, but no board comes later for that."""

import pytest

from gridproof.models.reductions.order import move_order
from tests import oracle
from tests.models.draws import check_optimum, draws, encoded_boards, encoded_plans, needing_moves
from tests.models.structured import target_puzzle
from tests.support import ground

LENGTH = 4
FORMS = {
    "swaps": {"shapes": ((1, 5), (2, 2))},
    "swaps of equal tiles": {"tiles": "repeated"},
    "a guard": {"guard": "a <= 1", "shapes": ((2, 3), (1, 5))},
    "shifts": {"moves": "shift", "shapes": ((1, 5), (2, 2), (1, 6))},
    "shifts by any amount": {"moves": "shift-any", "shapes": ((1, 5), (2, 2))},
    "one-way shifts": {"moves": "one-way shifts", "shapes": ((2, 3), (3, 2))},
    "shifts of equal tiles": {"moves": "shift", "tiles": "repeated", "shapes": ((2, 3), (1, 5))},
    "cycles": {"moves": "cycles"},
}


def drawn(form):
    return draws(target_puzzle, 4, scramble=LENGTH, **FORMS[form])


@pytest.mark.parametrize("form", FORMS)
def test_plans_in_order_reach_every_board_as_soon(form):
    for draw in drawn(form):
        order = move_order(draw.problem)
        allowed = oracle.moves(draw.keys, len(draw.board), len(draw.board[0]))
        front = {(oracle.flat(draw.board), 0)}
        seen = {oracle.flat(draw.board)}
        for length in range(1, LENGTH + 1):
            front = {
                (after, order.after(blocked, index))
                for cells, blocked in front
                for index, move in enumerate(draw.problem.moves)
                if not blocked >> index & 1
                for after in oracle.neighbours(draw.keys, cells, {move.name: allowed[move.name]})
            }
            seen |= {cells for cells, _ in front}
            assert seen == oracle.boards_within(draw.keys, draw.board, length), draw


@pytest.mark.parametrize("form", FORMS)
def test_the_step_keeps_every_board_with_fewer_plans(form):
    plain, ordered = ["layers@1"], ["layers@1", "order@1"]
    fewer = 0
    for draw in drawn(form):
        boards = oracle.boards_within(draw.keys, draw.board, LENGTH)
        assert encoded_boards(draw.problem, LENGTH, ordered) == boards, draw
        if encoded_plans(draw.problem, 3, ordered) < encoded_plans(draw.problem, 3, plain):
            fewer += 1
    assert fewer >= 3


def test_a_swap_blocks_itself_but_not_the_same_swap_from_its_other_end():
    """To block both would be sound, but it would change the clauses of a released step."""
    moves = {"there": ["r1c1", "r1c2"], "back": ["r1c2", "r1c1"]}
    problem = ground({"moves": moves, "target": "sorted"}, [[2, 1]])
    assert move_order(problem).blocks == [0b01, 0b10]


def test_the_step_keeps_the_optimum():
    reached = needing_moves(draw for form in FORMS for draw in drawn(form))
    for draw in reached:
        check_optimum(draw, ["layers@1", "target@1", "order@1"])
    assert len(reached) >= 20
