"""waves@1: swaps that commute are played at once, and each cut's error is followed from wave to wave.

Argument. Take a shortest plan, and play it in waves. Call a swap ready once the earlier swaps that share a
cell with it are played. Each wave plays, for each cut, the ready swap across it that comes first in
`problem.moves`, and every ready swap that crosses no cut. That takes no more waves than swaps. A swap in a
later wave either shares a cell with a different one of the wave before, or lost to one across its cut. None
swaps equal tiles. So a plan has one form in place of all the orders of its independent swaps.

A cut that is wrong must be crossed again. So the plan's length is the number of cuts wrong at the start,
plus one for each swap that leaves its cut wrong, plus one for each that finds it right or crosses none.

Side condition: every move is a swap that costs 1, there is no `always`, any guard looks only at the two
tiles, and `cuts@1` applies, with moduli of at most MOST_MODULUS.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from gridproof.models.moves import Move
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.cuts import Cut, find_cuts
from gridproof.models.reductions.seams import Seam, cuts_and_seams
from gridproof.models.structure import fact

NAME = "waves@1"
MOST_MODULUS = 16
_MOST_SWAPS = 400


@dataclass(frozen=True)
class Waves:
    """What an encoding in waves needs to know. Swaps are indices into `problem.moves`."""

    cuts: list[Cut]  # with those of the seams
    seams: list[Seam]
    free: list[int]  # the swaps that cross no cut
    enablers: list[list[int]]  # by swap: one of these is in the wave before it


def _enablers(moves: Sequence[Move], swap: int, rivals: Sequence[int]) -> list[int]:
    """The swaps that can make this one wait: they share a cell with it, or come first across its cut."""
    cells = set(moves[swap].cells)
    sharing_a_cell = {other for other, move in enumerate(moves) if not cells.isdisjoint(move.cells)}
    coming_first = {other for other in rivals if other < swap}
    return sorted((sharing_a_cell | coming_first) - {swap})


def has_plain_swaps(problem: MoveProblem) -> bool:
    """Whether the moves can be played in waves, and are not too many for that."""
    moves = problem.moves
    return len(moves) <= _MOST_SWAPS and problem.has_plain_moves and all(move.is_swap for move in moves)


def _waves(problem: MoveProblem, cuts: Sequence[Cut], seams: Sequence[Seam]) -> Waves:
    small = [cut for cut in (*cuts, *(seam.cut for seam in seams)) if 1 < cut.modulus <= MOST_MODULUS]
    rivals = {swap: cut.crossing for cut in small for swap in cut.crossing}
    swaps = range(len(problem.moves))
    free = [swap for swap in swaps if swap not in rivals]
    enablers = [_enablers(problem.moves, swap, rivals.get(swap, ())) for swap in swaps]
    return Waves(small, [seam for seam in seams if seam.cut in small], free, enablers)


@fact
def find_waves(problem: MoveProblem) -> Waves | None:
    """None if the side condition fails."""
    if not has_plain_swaps(problem):
        return None
    waves = _waves(problem, find_cuts(problem), [])
    return waves if waves.cuts else None


@fact
def find_seamed_waves(problem: MoveProblem) -> Waves | None:
    """None if the side condition of `seams@1` fails."""
    if not has_plain_swaps(problem):
        return None
    waves = _waves(problem, *cuts_and_seams(problem))
    return waves if waves.seams else None


def find_free_waves(problem: MoveProblem) -> Waves | None:
    """Waves with no cuts. None if the side condition of `detours@1` fails."""
    return _waves(problem, [], []) if problem.target and has_plain_swaps(problem) else None
