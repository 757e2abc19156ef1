"""order@1: of the plans that differ only in ways that cannot matter, keep one.

Argument. Moves on disjoint cells commute, guards included. Take the first shortest plan, and a move m in
it. Slide m back over the moves disjoint from it. It never passes a move that comes later in
`problem.moves`, or an earlier plan of the same length would exist. It never meets a move that it undoes,
or joins into one allowed move, or a shorter plan would exist. Nor does it swap two equal tiles, which
changes nothing. The order is not strict, so a move may follow itself. Idle steps are exempt.

Side condition: none, since all of this is derived from the allowed moves.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from gridproof.models.moves import Move

NAME = "order@1"
MOST_MOVES = 200  # the tables grow as the square of this; past it, models do better without them


@dataclass(frozen=True)
class Order:
    """Sets of moves as bit masks, indexed by the move just played."""

    blocks: list[int]  # these may not come next
    keeps: list[int]  # if these were blocked, they still are

    def after(self, blocked: int, move: int) -> int:
        """The moves that are blocked after this one, given those that were blocked before it."""
        return self.blocks[move] | (blocked & self.keeps[move])


def move_order(moves: Sequence[Move]) -> Order:
    """Which of these moves may not follow which."""
    allowed_turns = {(move.cycle, move.step % len(move.cycle)) for move in moves}
    blocks, keeps = [], []
    for index, played in enumerate(moves):
        cells = set(played.cycle)
        blocked = kept = 0
        for other, move in enumerate(moves):
            if cells.isdisjoint(move.cycle):
                kept |= 1 << other
                if other < index:
                    blocked |= 1 << other
            elif move.cycle == played.cycle:
                joint_turn = (played.step + move.step) % len(cells)
                if joint_turn == 0 or (move.cycle, joint_turn) in allowed_turns:
                    blocked |= 1 << other
        blocks.append(blocked)
        keeps.append(kept)
    return Order(blocks, keeps)


def members(mask: int) -> list[int]:
    """The indices of the bits that are set, in rising order."""
    return [index for index in range(mask.bit_length()) if mask >> index & 1]
