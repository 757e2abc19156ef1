"""The tree of a square's rows as sets, and at each leaf a count of the columns and diagonals that fit them.

No line has a place yet. The rows are any sets that share out the values, and the columns likewise, of the
sets that meet each row once. A diagonal meets each row and each column once. Only then are the orders of the
rows and columns counted that put two such sets on the diagonals, and the givens in their cells.

A set is a mask of values, and above those it says what it may be, and has a rank.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.solvers.search.depth_first import NO_CHILD, Tree

MOST_VALUES = 36
VALUES = (1 << MOST_VALUES) - 1
ROW, COLUMN, DIAGONAL, ANTIDIAGONAL = (1 << MOST_VALUES + place for place in range(4))
RANK = MOST_VALUES + 4  # the place of its lowest bit
FILLS, HAS_EXAMPLE = 0, 1  # the places in `Path.totals`
NEXT, PIVOTS, ALONG, ACROSS, LEFT, WEIGHT, CHOSEN, FRAME = range(8)  # the places in a level's frame
_NOWHERE = -1


class Square(NamedTuple):
    """Each level has two lists of sets: those that run *along* its lines, and those *across* them."""

    side: int
    room: int  # for one list
    has_diagonals: int
    orders: int  # of the rows and columns, if there are no diagonals
    givens: Ints  # a value as a mask, its row and its column
    first_weights: Ints  # by place in the first list: for how many fills one with this first row stands
    is_transposable: int  # then a fill whose first column outranks its first row stands for two


class Path(NamedTuple):
    """Where one thread stands, and what it has found. The levels are the rows, and then the columns."""

    frames: Ints
    lists: Ints
    places: Ints  # by row: where it goes
    example: Ints  # the rows, the columns and the two diagonals of a fill
    totals: Ints


def _open(square: Square, path: Path, level: int) -> None:
    """Bring to the front the sets that hold the first value that is left, as one must be chosen."""
    frame, along = path.frames[level * FRAME :], path.lists[2 * level * square.room :]
    pivot = frame[LEFT] & -frame[LEFT]
    pivots = 0
    for at in range(frame[ALONG]):
        mask = along[at]
        along[at] = along[pivots]
        along[pivots] = mask
        pivots += (mask & pivot) != 0
    frame[NEXT] = 0
    frame[PIVOTS] = pivots


def _choose(square: Square, path: Path, level: int, mask: int) -> None:
    """Give the next level the sets that run along this one and miss it, and those that meet it once."""
    frame, child = path.frames[level * FRAME :], path.frames[(level + 1) * FRAME :]
    along, across = path.lists[2 * level * square.room :], path.lists[(2 * level + 1) * square.room :]
    next_along, next_across = along[2 * square.room :], across[2 * square.room :]
    values = mask & VALUES
    frame[CHOSEN] = mask
    child[LEFT] = frame[LEFT] & ~values
    kept = 0
    for at in range(frame[ACROSS]):
        next_across[kept] = across[at]
        kept += (across[at] & values).bit_count() == 1
    child[ACROSS] = kept
    stop = 0 if kept < 2 * square.has_diagonals else frame[ALONG]
    kept = 0
    for at in range(frame[PIVOTS], stop):
        next_along[kept] = along[at]
        kept += (along[at] & values) == 0
    child[ALONG] = kept


def _holding(square: Square, path: Path, first: int, values: int) -> int:
    """Which of the lines from the level `first` on holds one of these values."""
    found = 0
    for line in range(square.side):
        found += line * ((path.frames[(first + line) * FRAME + CHOSEN] & values & VALUES) != 0)
    return found


def _row_beside(square: Square, path: Path, value: int, diagonal: int) -> int:
    """The row in which the diagonal meets the column of this value."""
    column = path.frames[(square.side + _holding(square, path, square.side, value)) * FRAME + CHOSEN]
    return _holding(square, path, 0, column & diagonal)


def _opposite(square: Square, path: Path, row: int, diagonal: int, antidiagonal: int) -> int:
    """The row that must lie as far from the bottom as this one does from the top."""
    return _row_beside(square, path, path.frames[row * FRAME + CHOSEN] & diagonal, antidiagonal)


def _place(square: Square, path: Path, row: int, place: int) -> bool:
    """Put the row there, unless it is elsewhere or another is there."""
    for other in range(square.side):
        if (path.places[other] == place) != (other == row) and path.places[other] != _NOWHERE:
            return False
    path.places[row] = place
    return True


def _orders(square: Square, path: Path, diagonal: int, antidiagonal: int) -> int:
    """The rows must pair off as opposites. Then the pairs that no given has placed go in any order."""
    for row in range(square.side):
        opposite = _opposite(square, path, row, diagonal, antidiagonal)
        if opposite > row and _opposite(square, path, opposite, diagonal, antidiagonal) != row:
            return 0
        path.places[row] = _NOWHERE
    for at in range(0, len(square.givens), 3):
        value = square.givens[at]
        for axis in range(2):  # the diagonal puts a column where it puts the row that it meets there
            row = _row_beside(square, path, value, diagonal) if axis else _holding(square, path, 0, value)
            place = square.givens[at + 1 + axis]
            opposite = _opposite(square, path, row, diagonal, antidiagonal)
            if not _place(square, path, row, place) or not _place(
                square, path, opposite, square.side - 1 - place
            ):
                return 0
    unplaced = 0
    for row in range(square.side):
        unplaced += path.places[row] == _NOWHERE
    orders = 1
    for pair in range(1, unplaced // 2 + 1):
        orders *= 2 * pair
    return orders


def _record(square: Square, path: Path, fills: int, diagonal: int, antidiagonal: int) -> None:
    path.totals[FILLS] += fills
    if fills and not path.totals[HAS_EXAMPLE]:
        path.totals[HAS_EXAMPLE] = 1
        for level in range(2 * square.side):
            path.example[level] = path.frames[level * FRAME + CHOSEN] & VALUES
        path.example[2 * square.side] = diagonal & VALUES
        path.example[2 * square.side + 1] = antidiagonal & VALUES


def _count_diagonals(square: Square, path: Path, weight: int) -> None:
    level = 2 * square.side
    count, across = path.frames[level * FRAME + ACROSS], path.lists[(2 * level + 1) * square.room :]
    if not square.has_diagonals:
        _record(square, path, weight * square.orders, 0, 0)
    for at in range(count):
        for other in range(count):
            diagonal, antidiagonal = across[at], across[other]
            share_the_centre = (diagonal & antidiagonal & VALUES).bit_count() == square.side % 2
            if share_the_centre and diagonal & DIAGONAL and antidiagonal & ANTIDIAGONAL:
                orders = _orders(square, path, diagonal, antidiagonal)
                _record(square, path, weight * orders, diagonal, antidiagonal)


def _turn_to_columns(square: Square, path: Path) -> None:
    """The sets that meet each row once may now run along, as columns, or across, as diagonals."""
    level = square.side
    frame = path.frames[level * FRAME :]
    along, across = path.lists[2 * level * square.room :], path.lists[(2 * level + 1) * square.room :]
    least_rank = square.is_transposable * (path.frames[CHOSEN] >> RANK)
    columns = diagonals = 0
    for at in range(frame[ACROSS]):
        mask = across[at]
        is_outranked = (mask & 1) & (mask >> RANK < least_rank)
        along[columns] = mask
        columns += ((mask & COLUMN) != 0) & (is_outranked == 0)
        across[diagonals] = mask
        diagonals += (mask & (DIAGONAL | ANTIDIAGONAL)) != 0
    frame[ALONG], frame[ACROSS], frame[LEFT] = columns, diagonals, path.frames[LEFT]


def _count_columns(square: Square, path: Path) -> bool:
    """At a leaf of the tree of rows. It never asks for a pause."""
    first = level = square.side
    _turn_to_columns(square, path)
    _open(square, path, level)
    while level >= first:
        frame = path.frames[level * FRAME :]
        if frame[NEXT] == frame[PIVOTS]:
            level -= 1
            continue
        _choose(square, path, level, path.lists[2 * level * square.room + frame[NEXT]])
        frame[NEXT] += 1
        if level + 1 == 2 * square.side:
            outranks = path.frames[first * FRAME + CHOSEN] >> RANK > path.frames[CHOSEN] >> RANK
            _count_diagonals(square, path, path.frames[WEIGHT] * (1 + square.is_transposable * outranks))
        elif path.frames[(level + 1) * FRAME + ALONG] >= 2 * square.side - level - 1:
            level += 1
            _open(square, path, level)
    return False


def _expand(square: Square, path: Path, level: int, left: int) -> None:
    _open(square, path, level)


def _next_child(square: Square, path: Path, level: int) -> int:
    """A child is a set."""
    frame = path.frames[level * FRAME :]
    while frame[NEXT] < frame[PIVOTS]:
        frame[NEXT] += 1
        if level == 0:
            frame[WEIGHT] = square.first_weights[frame[NEXT] - 1]
        if path.frames[WEIGHT]:
            return path.lists[2 * level * square.room + frame[NEXT] - 1]
    return NO_CHILD


def _leave(square: Square, path: Path, level: int) -> None:
    """Each level has lists of its own, so nothing is to be undone."""


TREE = Tree(_expand, _next_child, _choose, _leave, _count_columns)
