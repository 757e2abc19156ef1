"""Guards, costs and `always` in a kernel: whether a move may be played on a board, and what it costs."""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints, not_inlined
from gridproof.solvers.search.beam_kernel import Moves
from gridproof.solvers.search.program_kernel import Program, run

NONE = -1
_FIRST_MOVED = 2  # as in `gridproof.models.moves`


class Lists(NamedTuple):
    """A list for each of some things, laid end to end."""

    first: Ints  # with one more entry to close the last
    items: Ints


class Terms(NamedTuple):
    """Guards and costs read the tiles of one move. Routines from 0 up to `always_count` read the board."""

    program: Program
    always_count: int
    guards: Ints  # by move: a routine, or NONE
    costs: Ints  # by move: a routine, or NONE
    cells: Lists  # by move: where the tiles stand that its guard and its cost read
    watchers: Lists  # by move: the routines of `always` that read its cells
    slots: Ints  # these three are one thread's room to work in
    items: Ints
    tiles: Ints


@not_inlined
def _value(terms: Terms, routine: int) -> int:
    """On the tiles that are laid out in its room."""
    return run(terms.program, routine, terms.tiles, terms.slots, terms.items)


def of_moved(terms: Terms, routine: int, tiles: Ints, move: int, is_reversed: bool) -> int:
    """The value of a guard or a cost. `a` and `b` are the first two tiles, one way round or the other."""
    first = terms.cells.first[move]
    for at in range(terms.cells.first[move + 1] - first):
        terms.tiles[_FIRST_MOVED + at] = tiles[terms.cells.items[first + at]]
    terms.tiles[0] = terms.tiles[_FIRST_MOVED + is_reversed]
    terms.tiles[1] = terms.tiles[_FIRST_MOVED + 1 - is_reversed]
    return _value(terms, routine)


def _passes_guard(terms: Terms, tiles: Ints, move: int) -> bool:
    ways = 2 if terms.cells.first[move + 1] - terms.cells.first[move] == 2 else 1
    for way in range(ways):  # noqa: SIM110 (a kernel has no generators)
        if of_moved(terms, terms.guards[move], tiles, move, way == 1):
            return True
    return False


def _keeps_always(terms: Terms, moves: Moves, tiles: Ints, move: int, is_start: bool) -> bool:
    """The start may break any of them. After a move, only those that read the next one's cells can break."""
    first = terms.watchers.first[move]
    count = terms.always_count if is_start else terms.watchers.first[move + 1] - first
    if count == 0:
        return True
    for cell in range(len(terms.tiles) - _FIRST_MOVED):
        terms.tiles[cell] = tiles[cell]
    for trip in range(moves.first_trip[move], moves.first_trip[move + 1]):
        terms.tiles[moves.ends[trip]] = tiles[moves.sources[trip]]
    for at in range(count):
        routine = at if is_start else terms.watchers.items[first + at]
        if not _value(terms, routine):
            return False
    return True


def allows(terms: Terms, moves: Moves, tiles: Ints, move: int, is_start: bool) -> bool:
    """Whether the move passes its guard, and leaves a board that meets `always`."""
    if terms.guards[move] != NONE and not _passes_guard(terms, tiles, move):
        return False
    return _keeps_always(terms, moves, tiles, move, is_start)
