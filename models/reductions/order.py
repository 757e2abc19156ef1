"""order@1: of the plans that differ only in ways that cannot matter, keep one.

Argument. Moves on disjoint cells commute, and keep their guards and costs, which see only their own cells.
Among the cheapest plans take the shortest, and of those the first. Take a move m in it, and slide m back over
the moves disjoint from it. It never passes a move that comes later in `problem.moves`, or an earlier plan as
good would exist. It never meets a move that it undoes, or a shorter plan would exist that costs no more. Nor
does it swap two equal tiles, which changes nothing. The order is not strict, so a move may follow itself.
Idle steps are exempt.

With no guards and no costs, m also never joins the move that it meets into one allowed move.

With `always`, no move can slide, since that changes the boards between. What is said of the move just before
m still holds, as the shorter plan passes through no new board.

Side condition: none, since all of this is derived from the problem.
"""

from dataclasses import dataclass

from gridproof.models.moves import Move
from gridproof.models.problem import MoveProblem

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


def move_order(problem: MoveProblem) -> Order:
    """Which of the problem's moves may not follow which."""
    moves = problem.moves
    may_join = not problem.guards and not problem.costs
    single_moves = {(move.cycles, move.turns) for move in moves} if may_join else set()
    blocks, keeps = [], []
    for index, played in enumerate(moves):
        cells = set(played.cells)
        blocked = kept = 0
        for other, move in enumerate(moves):
            if cells.isdisjoint(move.cells) and not problem.always:
                kept |= 1 << other
                if other < index:
                    blocked |= 1 << other
            elif move.cycles == played.cycles:
                joint_turns = Move("", move.cycles, played.step + move.step).turns
                if not any(joint_turns) or (move.cycles, joint_turns) in single_moves:
                    blocked |= 1 << other
        blocks.append(blocked)
        keeps.append(kept)
    return Order(blocks, keeps)


def members(mask: int) -> list[int]:
    """The indices of the bits that are set, in rising order."""
    return [index for index in range(mask.bit_length()) if mask >> index & 1]
