"""`forbid` goes by name, so a forbidden move may still be made under another. This finds such moves."""

from collections.abc import Iterator

from gridproof.io.notation import names_in_notation
from gridproof.models.errors import clipped, listed
from gridproof.models.grounding import Grounder
from gridproof.models.kinds import allowed_moves, usual_name
from gridproof.models.moves import Move
from gridproof.models.puzzle import Puzzle
from gridproof.models.shape import Shape

_MOST_NAMED = 4


def _stand_ins(puzzle: Puzzle, shape: Shape) -> Iterator[tuple[Move, Move]]:
    """Each allowed move that has the effect of one that is forbidden by name, and that one."""
    if puzzle.moves is None or not puzzle.forbid:
        return
    moves = Grounder(puzzle).described_moves(shape)
    allowed = allowed_moves(shape, moves, puzzle.forbid, puzzle.inverses)
    every = allowed_moves(shape, moves, inverses=puzzle.inverses)
    names = {word if word in every else usual_name(word) for word in puzzle.forbid}
    forbidden = [move for name, move in every.items() if name in names]
    by_effect = {frozenset(move.trips): move for move in forbidden}
    trips = {trip for effect in by_effect for trip in effect}
    for move in allowed.values():
        # One trip rules out nearly every move, and a large board has too many to list the trips of all.
        first_trips = ((cycle[0], cycle[turn]) for cycle, turn in zip(move.cycles, move.turns) if turn)
        if next(first_trips, None) in trips and frozenset(move.trips) in by_effect:
            yield move, by_effect[frozenset(move.trips)]


def stand_in_warning(puzzle: Puzzle, shape: Shape, notation: str | None = None) -> str | None:
    """The warning, if some allowed move does just what a forbidden one does."""

    def named(move: Move) -> str:
        (name,) = names_in_notation([move.name], notation)
        return clipped(name)

    cases = [f"{named(move)} does what {named(other)} does" for move, other in _stand_ins(puzzle, shape)]
    if not cases:
        return None
    return (
        f"a forbidden move is still allowed under another name: {listed(cases, _MOST_NAMED)}; "
        "to rule it out, forbid both names"
    )
