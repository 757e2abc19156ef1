"""The tree that IDA* searches for a shift puzzle, under the bound of `gridproof.models.reductions.arcs`.

A *tally* is two words with a byte for each arc: the tiles astray. A move adds a tabled change for each tile
that it carries, and one mask then tests all arcs at once.

With distinct tiles the plan grows from both ends. Its last move is the first of the inverse board's plan, and
the inverse has the same tallies, so each node branches at the end that leaves fewer children.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.solvers.search.depth_first import NO_CHILD, Tree

# Each depth has a frame, with these places.
TALLIES = 0  # the two words of the rows' tally, and then those of the columns'
BOUNDS = 4  # how many shifts of rows, and how many of columns, are still needed
LAST = 6  # the last move at each end, or -1
END = 8  # the end at which this node branches
NEXT = 9  # where its next child stands in `Path.children`
STOP = 10  # and where its children stop
FRAME = 11

CHILD = 3  # the words of a child: a move, and its axis's tally after it
MOST_ASTRAY = 125  # so that a byte has room for the bias

_ONES = 0x0101010101010101
_TOPS = ~0x7F7F7F7F7F7F7F7F


class Tables(NamedTuple):
    """The moves are numbered by end, then axis: `firsts[2 * end + axis]` is where such a group begins."""

    height: int
    width: int
    ends: int
    firsts: Ints
    lines: Ints  # by move: the first cell of its line
    amounts: Ints
    first_change: Ints  # by move: where its changes begin
    changes: Ints  # by place in the line, then by tile: two words
    follows: Ints  # by the last move at an end, plus 1, times the moves, plus a move: whether it may follow
    target: Ints  # -1 for any tile


class Path(NamedTuple):
    """Where one thread stands."""

    boards: Ints  # the board, then its inverse
    frames: Ints
    children: Ints
    line: Ints  # scratch: the tiles of a line, twice over


def _exceeds(low: int, high: int, shifts: int) -> bool:
    """Whether some arc has more tiles astray than so many shifts can mend: the bias then sets its top bit."""
    bias = (127 - 2 * shifts) * _ONES
    return ((low + bias) | (high + bias)) & _TOPS != 0


def _axis_of(tables: Tables, move: int, end: int) -> int:
    return 0 if move < tables.firsts[2 * end + 1] else 1


def _length_and_stride(tables: Tables, axis: int) -> tuple[int, int]:
    """How many cells a line of this axis has, and how far apart they lie."""
    return (tables.width, 1) if axis == 0 else (tables.height, tables.width)


def _play(tables: Tables, path: Path, move: int, end: int, is_undone: bool) -> None:
    size = len(tables.target)
    length, stride = _length_and_stride(tables, _axis_of(tables, move, end))
    board = path.boards[end * size :]
    inverse = path.boards[(1 - end) * size :]
    first = tables.lines[move]
    source = tables.amounts[move] if is_undone else length - tables.amounts[move]
    for place in range(length):
        path.line[place] = path.line[place + length] = board[first + place * stride]
    for place in range(length):
        tile = path.line[source + place]
        cell = first + place * stride
        board[cell] = tile
        inverse[tile] = cell


def _tally_after(tables: Tables, path: Path, frame: Ints, move: int, end: int, axis: int) -> tuple[int, int]:
    size = len(tables.target)
    length, stride = _length_and_stride(tables, axis)
    low = frame[TALLIES + 2 * axis]
    high = frame[TALLIES + 2 * axis + 1]
    table = tables.first_change[move]
    cell = end * size + tables.lines[move]
    for _ in range(length):
        change = tables.changes[table + 2 * path.boards[cell] :]
        low += change[0]
        high += change[1]
        table += 2 * size
        cell += stride
    return low, high


def _list_children(tables: Tables, path: Path, frame: Ints, end: int, left: int, at: int, most: int) -> int:
    """Write from `at` on the children at this end that may reach the goal. Says where it stopped."""
    follows = tables.follows[(frame[LAST + end] + 1) * len(tables.lines) :]
    for axis in range(2):
        shifts_after = left - 1 - frame[BOUNDS + 1 - axis]  # what the other axis leaves to this one
        if shifts_after < 0:
            continue
        for move in range(tables.firsts[2 * end + axis], tables.firsts[2 * end + axis + 1]):
            if not follows[move]:
                continue
            low, high = _tally_after(tables, path, frame, move, end, axis)
            path.children[at] = move
            path.children[at + 1] = low
            path.children[at + 2] = high
            at += CHILD * (not _exceeds(low, high, shifts_after))  # a branch here would be mispredicted
            if at >= most:
                return at
    return at


def _expand(tables: Tables, path: Path, depth: int, left: int) -> None:
    frame = path.frames[depth * FRAME :]
    first = path.frames[(depth - 1) * FRAME + STOP] if depth > 0 else 0
    stop = _list_children(tables, path, frame, 0, left, first, len(path.children))
    frame[END] = 0
    frame[NEXT] = first
    frame[STOP] = stop
    slack = left - frame[BOUNDS] - frame[BOUNDS + 1]
    if tables.ends == 2 and stop - first > CHILD and slack < 2:  # with more slack, neither end prunes
        as_many = stop + (stop - first)
        other_stop = _list_children(tables, path, frame, 1, left, stop, as_many)
        if other_stop < as_many:
            frame[END] = 1
            frame[NEXT] = stop
            frame[STOP] = other_stop


def _next_child(tables: Tables, path: Path, depth: int) -> int:
    """A child is its place in `path.children`."""
    frame = path.frames[depth * FRAME :]
    child = frame[NEXT]
    if child == frame[STOP]:
        return NO_CHILD
    frame[NEXT] = child + CHILD
    return child


def _bound_after(bound: int, low: int, high: int) -> int:
    """An axis's bound for this tally. One shift changes a bound by at most 1."""
    bound = max(1, bound)
    return bound - 1 + _exceeds(low, high, bound - 1) + _exceeds(low, high, bound)


def _enter(tables: Tables, path: Path, depth: int, child: int) -> None:
    frame = path.frames[depth * FRAME :]
    below = frame[FRAME:]
    move = path.children[child]
    low = path.children[child + 1]
    high = path.children[child + 2]
    _play(tables, path, move, frame[END], False)
    for at in range(END):
        below[at] = frame[at]
    axis = _axis_of(tables, move, frame[END])
    below[TALLIES + 2 * axis] = low
    below[TALLIES + 2 * axis + 1] = high
    below[BOUNDS + axis] = _bound_after(frame[BOUNDS + axis], low, high)
    below[LAST + frame[END]] = move


def move_played(path: Path, depth: int) -> tuple[int, int]:
    """The move by which the path goes down from this depth, and the end of the plan at which it stands."""
    frame = path.frames[depth * FRAME :]
    return path.children[frame[NEXT] - CHILD], frame[END]


def _leave(tables: Tables, path: Path, depth: int) -> None:
    move, end = move_played(path, depth)
    _play(tables, path, move, end, True)


def _is_found(tables: Tables, path: Path) -> bool:
    for cell in range(len(tables.target)):
        if tables.target[cell] >= 0 and tables.target[cell] != path.boards[cell]:
            return False
    return True


TREE = Tree(_expand, _next_child, _enter, _leave, _is_found)
