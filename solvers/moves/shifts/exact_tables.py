"""Lay a shift puzzle out as the arrays that `exact_kernel` searches."""

from array import array
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from gridproof.models.reductions.arcs import MOST_ARCS, Ring
from gridproof.models.structure.shifts import Shift, Shifts
from gridproof.runtime.kernels import zeros
from gridproof.solvers.moves.shifts.exact_kernel import BOUNDS, FRAME, LAST, MOST_ASTRAY, TALLIES, Tables

MOST_MOVES = MOST_ASTRAY // 2  # in a plan


@cache
def _tally(arcs: int) -> tuple[int, int]:
    """A mask of arcs as two words, with a byte for each arc."""
    spread = sum((arcs >> arc & 1) << 8 * arc for arc in range(MOST_ARCS))
    high, low = divmod(spread, 2**64)
    return low, high


def root_frame(rings: Sequence[Ring], board: Sequence[int]) -> "array[int]":
    """The frame of the start. Its tallies are left out if they might not fit, as no search then begins."""
    frame = zeros("q", FRAME)
    frame[LAST] = frame[LAST + 1] = -1
    for axis, ring in enumerate(rings):
        frame[BOUNDS + axis] = ring.bound(board)
    if frame[BOUNDS] + frame[BOUNDS + 1] > MOST_MOVES:
        return frame
    for axis, ring in enumerate(rings):
        for tile, line in zip(board, ring.line):
            low, high = _tally(ring.astray(tile, line))
            frame[TALLIES + 2 * axis] += low
            frame[TALLIES + 2 * axis + 1] += high
    return frame


def _may_follow(shifts: Shifts, first: Shift, second: Shift) -> bool:
    """Parallel shifts go in order of line and amount, and two of a line stand only if no better two do."""
    line, amount = first
    next_line, next_amount = second
    if line != next_line:
        is_row_after_column = next_line < shifts.shape.height <= line
        return line < next_line or is_row_after_column
    length = len(shifts.lines[line])
    together = (amount + next_amount) % length
    if together == 0 or (line, together) in shifts.names:
        return False
    rivals = ({(line, less), (line, (together - less) % length)} for less in range(1, amount))
    return not any(pair <= shifts.names.keys() for pair in rivals)


def _follows(shifts: Shifts, allowed: Sequence[Shift], ends: int) -> "array[int]":
    """At the far end, where the plan grows backwards, the table is transposed."""
    at_first = [True] * len(allowed)
    forwards = [[_may_follow(shifts, first, second) for second in allowed] for first in allowed]
    rows = [at_first, *forwards, *zip(*forwards)]
    return array("b", b"".join(bytes(row) * ends for row in rows))


def _changes(ring: Ring, amount: int, tiles: Sequence[int], size: int) -> "array[int]":
    """What each tile adds to the tally by going so far from each place. A place has `size` entries."""
    changes = array("q")
    length = len(ring.holding)
    for here in range(length):
        for tile in tiles:
            old_low, old_high = _tally(ring.astray(tile, here))
            new_low, new_high = _tally(ring.astray(tile, (here + amount) % length))
            changes.extend((new_low - old_low, new_high - old_high))
        changes += zeros("q", 2 * (size - len(tiles)))
    return changes


def make_tables(
    shifts: Shifts, rings: Sequence[Ring], tiles: Sequence[int], target: Sequence[int], ends: int
) -> Tables:
    """Each end has the allowed shifts in sorted order. At the far end they are played undone."""
    height = shifts.shape.height
    allowed = sorted(shifts.names)
    played = allowed if ends == 1 else allowed + [shifts.undoing(shift) for shift in allowed]
    kinds = [(0 if line < height else 1, amount) for line, amount in played]

    changes = array("q")
    first_change = {}
    for axis, amount in set(kinds):
        first_change[axis, amount] = len(changes)
        changes += _changes(rings[axis], amount, tiles, len(target))

    of_rows = sum(line < height for line, _ in allowed)
    return Tables(
        height,
        shifts.shape.width,
        ends,
        firsts=array("q", accumulate([of_rows, len(allowed) - of_rows] * 2, initial=0)),
        lines=array("q", [shifts.lines[line][0] for line, _ in played]),
        amounts=array("q", [amount for _, amount in played]),
        first_change=array("q", [first_change[kind] for kind in kinds]),
        changes=changes,
        follows=_follows(shifts, allowed, ends),
        target=array("h", target),
    )
