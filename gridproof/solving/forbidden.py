"""`forbid` goes by name, so a forbidden move may still be made under another. This finds such moves."""

from collections.abc import Iterator

from gridproof.io.notation import in_notation
from gridproof.models.errors import clipped, listed
from gridproof.models.kinds import allowed_moves
from gridproof.models.moves import Move
from gridproof.models.puzzle import Puzzle
from gridproof.models.shape import Shape
from gridproof.verify.results import Result

_MOST_NAMED = 4


def _stand_ins(puzzle: Puzzle, shape: Shape) -> Iterator[tuple[Move, Move]]:
    """Each allowed move that has the effect of a forbidden one, and that one."""
    if puzzle.moves is None or not puzzle.forbid:
        return
    allowed = allowed_moves(shape, puzzle.moves, puzzle.forbid)
    forbidden = [move for name, move in allowed_moves(shape, puzzle.moves).items() if name not in allowed]
    by_effect = {frozenset(move.trips): move for move in forbidden}
    trips = {trip for effect in by_effect for trip in effect}
    for move in allowed.values():
        # One trip rules out nearly every move, and a large board has too many to list the trips of all.
        first_trip = move.cells[0], move.cells[move.step % len(move.cells)]
        if first_trip in trips and frozenset(move.trips) in by_effect:
            yield move, by_effect[frozenset(move.trips)]


def stand_in_warning(puzzle: Puzzle, shape: Shape, notation: str | None = None) -> str | None:
    """The warning, if some allowed move does just what a forbidden one does."""

    def named(move: Move) -> str:
        (name,) = in_notation(Result(status="solved", moves=[move.name]), notation).moves or [move.name]
        return clipped(name)

    cases = [f"{named(move)} does what {named(other)} does" for move, other in _stand_ins(puzzle, shape)]
    if not cases:
        return None
    return (
        f"a forbidden move is still allowed under another name: {listed(cases, _MOST_NAMED)}; "
        "to rule it out, forbid both names"
    )
