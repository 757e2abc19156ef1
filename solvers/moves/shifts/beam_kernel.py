"""How the beam search scores the children of a shift puzzle's board, without building them.

A tile is held as the code of its home, `row * 2 * width + column`, so that the difference of two codes says
how their homes lie to each other. A shift changes only the terms of the score that involve its line, and
tables by difference of codes give the change in each (see `score` for the terms, and `tables`).

A *change* is two 16-bit numbers in one: the low one for a shift forth by one place, and the high one for a
shift back. So one sum serves both directions.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.solvers.search.beam_kernel import NEVER, Board, advancing

CENTRE = 8192  # where a difference of 0 stands in a table
TABLE = 2 * CENTRE + 48  # a table's size: uneven, so that the tables do not crowd into the same cache lines

# An axis has a table for a tile's pair with each of the five nearest tiles of the next line, then for each
# of the three nearest of the line after that, and then one for the tile alone. These are where they begin.
NEAR_TABLES = 5
FAR_TABLES = 3
NEAR = 0
FAR = NEAR + NEAR_TABLES * TABLE
OWN = FAR + FAR_TABLES * TABLE

MARGIN = 2  # how many lines and places away a tile's pairs may lie

# The places in a board's notes.
LAST_MOVE = 0  # or NO_MOVE
IS_ODD = 1  # as a permutation
HANDICAP = 2  # what was added to its children's scores to rank them
NO_MOVE = -1

_MOST_PENALTY = 8192


class Axis(NamedTuple):
    """The rows, or the columns. Each line has `turns` moves forth, by 1 and up, and then a move back by 1."""

    lines: int
    length: int
    turns: int
    stride: int  # from one line to the next in `cells`
    cells: Ints  # line by line, with margins that wrap round, so that no index needs a remainder
    places: Ints  # the code of each of `cells`
    changes: Ints  # the tables


class MoveFacts(NamedTuple):
    is_odd: Ints  # by move, as a permutation
    first_idle: Ints  # by move: the range of next moves that lead only to the parent or a sibling
    last_idle: Ints
    forbidden: Ints  # a list of moves


class Twist(NamedTuple):
    """A board whose parity sends some tile the long way round is farther from home than it looks."""

    winding: Ints  # by difference of codes; over a board, it sums to a multiple of its size
    penalty: Ints  # by difference of codes; the least over a twisted board counts
    places: Ints  # the code of each cell, or empty if there is never a penalty


class Scratch(NamedTuple):
    """For one axis of one board. The sums of changes are by turn, and then by line."""

    padded: Ints  # the tile in each of the axis's `cells`
    along: Ints  # from the line's own tiles and their pairs with later lines, as it shifts
    against: Ints  # from its pairs with earlier lines, as those shift


class Tables(NamedTuple):
    rows: Axis
    cols: Axis
    facts: MoveFacts
    twist: Twist
    scratch: Scratch


def first_notes(is_odd: bool) -> list[int]:
    """The notes of the board that a beam starts from."""
    return [NO_MOVE, is_odd, 0]


def as_change(forth: int, back: int) -> int:
    """Two changes of score in one number."""
    return forth + (back << 16)


def _forth(change: int) -> int:
    return ((change + 0x8000) & 0xFFFF) - 0x8000


def _back(change: int) -> int:
    return (change + 0x8000) >> 16


def _sum_changes(axis: Axis, scratch: Scratch, turn: int) -> None:
    """Fill `along` and `against` for a line that already stands `turn` places forth of the later lines."""
    padded = scratch.padded
    along = scratch.along[turn * axis.lines :]
    against = scratch.against[turn * axis.lines :]
    from_earlier = 0  # what the lines so far add to `against` for the next line
    last_far = 0  # and for the line after that
    for line in range(axis.lines):
        own = near = far = 0
        for here in range(line * axis.stride, line * axis.stride + axis.length):
            changes = axis.changes[CENTRE - padded[here + MARGIN] :]
            below = padded[here + turn + axis.stride :]
            own += changes[OWN + axis.places[here + turn + MARGIN]]
            for step in range(NEAR_TABLES):
                near += changes[NEAR + step * TABLE + below[step]]
            for step in range(FAR_TABLES):
                far += changes[FAR + step * TABLE + below[axis.stride + step + 1]]
        along[line] = own + near + far
        against[line] = from_earlier
        from_earlier = near + last_far
        last_far = far
    # The first two lines come after the last, round the torus.
    against[0] += from_earlier
    against[1] += last_far


def _rank_axis(axis: Axis, scratch: Scratch, tiles: Ints, level: int, ranks: Ints) -> None:
    """Rank the moves of one axis, given the rank of a move that changes nothing.

    To a pair of lines, the later one's going forth is the same as the earlier one's going back. So the
    changes in `against` are read in the other direction, and their turns are counted from the other end.
    """
    for at in range(len(axis.cells)):
        scratch.padded[at] = tiles[axis.cells[at]]
    turns_needed = axis.length if axis.turns > 1 else 1
    for turn in range(turns_needed):
        _sum_changes(axis, scratch, turn)
    for line in range(axis.lines):
        first_move = line * (axis.turns + 1)
        rank = level
        opposite_turn = 0
        for turn in range(axis.turns):
            rank += _forth(scratch.along[turn * axis.lines + line])
            rank += _back(scratch.against[opposite_turn * axis.lines + line])
            ranks[first_move + turn] = rank
            opposite_turn = axis.length - 1 - turn
        ranks[first_move + axis.turns] = level + _back(scratch.along[line]) + _forth(scratch.against[line])


def _twist_penalty(twist: Twist, board: Board) -> int:
    size = len(twist.places)
    if size == 0:
        return 0
    winding = 0
    penalty = _MOST_PENALTY
    for cell in range(size):
        difference = CENTRE + twist.places[cell] - board.tiles[cell]
        winding += twist.winding[difference]
        penalty = min(penalty, twist.penalty[difference])
    is_twisted = (winding // size + board.notes[IS_ODD]) & 1
    return penalty * is_twisted  # a branch here would often be mispredicted


def _rank_children(tables: Tables, parent: Board, ranks: Ints) -> None:
    noise = (parent.hash >> 60) & 3  # so that each seed's beam differs
    handicap = _twist_penalty(tables.twist, parent) + noise  # the parent's twist stands in for the child's
    parent.notes[HANDICAP] = handicap
    level = parent.score + handicap
    row_moves = tables.rows.lines * (tables.rows.turns + 1)
    _rank_axis(tables.rows, tables.scratch, parent.tiles, level, ranks)
    _rank_axis(tables.cols, tables.scratch, parent.tiles, level, ranks[row_moves:])

    facts = tables.facts
    for at in range(len(facts.forbidden)):
        ranks[facts.forbidden[at]] = NEVER
    last_move = parent.notes[LAST_MOVE]
    if last_move != NO_MOVE:
        for move in range(facts.first_idle[last_move], facts.last_idle[last_move] + 1):
            ranks[move] = NEVER


def _score_child(tables: Tables, parent: Board, move: int, rank: int, child: Board) -> int:
    child.notes[LAST_MOVE] = move
    child.notes[IS_ODD] = parent.notes[IS_ODD] ^ tables.facts.is_odd[move]
    return rank - parent.notes[HANDICAP]


advance = advancing(_rank_children, _score_child)
