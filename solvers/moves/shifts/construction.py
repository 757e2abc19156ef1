"""Sort a board by shifts: grow a solved block from the top left corner, then sort the last row.

Rows below the block and columns to its right shift freely. The column next to the block is used as a ring:
each tile that belongs in it is brought to a free row and slid into its slot, the nearest tile first. Rows
are added in the same way, on the transposed board.
"""

from array import array
from collections.abc import Sequence
from itertools import pairwise

from gridproof.models.permutations import is_odd
from gridproof.models.problem import MoveProblem
from gridproof.models.structure.goal import relaxed
from gridproof.models.structure.shifts import Shifts, find_shifts
from gridproof.runtime.kernels import Compiled
from gridproof.solvers.moves.construction import assign_homes, construction_engine
from gridproof.solvers.moves.shifts.construction_kernel import fill_ring
from gridproof.solvers.moves.shifts.homes import steps_round, within_reach
from gridproof.solvers.moves.shifts.torus import (
    Torus,
    cell_at,
    cost,
    laid_out,
    moves_made,
    shift,
    transposed,
)
from gridproof.solvers.schedule.engine import Need

_MOST_CELLS_UNCOMPILED = 2500  # such a board is done in about the time that a kernel takes to load
_OUTSIDER = -1  # the tile that the spare place begins with, which is none of the row's

_compiled_fill_ring = Compiled(fill_ring, "the construction for shifts")


def rotate_line(problem: MoveProblem, shifts: Shifts) -> list[str]:
    """A board of one line: the cheapest rotation that meets the target, of which there must be one."""
    line = 0 if problem.shape.height == 1 else problem.shape.height
    start = problem.start
    fitting = (
        way for by, way in shifts.spellings[line].items() if problem.is_goal(start[-by:] + start[:-by])
    )
    return [shifts.names[line, step] for step in min(fitting, key=len)]


def plan(shifts: Shifts, homes: Sequence[int]) -> list[str]:
    """The moves that take each cell's tile to its home. If both sides are odd, `homes` must be even."""
    torus = laid_out(shifts, homes)
    for view in torus, transposed(torus):
        unsorted = [row for row in range(view.columns.length) if _tiles_in(view, row) != _home_of(view, row)]
        if len(unsorted) == 1 and (view.rows.length % 2 == 0 or not is_odd(homes)):
            _sort_row(view, unsorted[0])
            return moves_made(torus, shifts)
    if torus.rows.length % 2:  # only a last row of even length can change the parity
        torus = transposed(torus)
    _grow_block(torus)
    _sort_row(torus, torus.columns.length - 1)
    return moves_made(torus, shifts)


def _home_of(torus: Torus, row: int) -> list[int]:
    """The tiles that belong in the row, which are also its cells."""
    return [cell_at(torus.rows, row, place) for place in range(torus.rows.length)]


def _tiles_in(torus: Torus, row: int) -> list[int]:
    return [torus.tiles[cell] for cell in _home_of(torus, row)]


def _grow_block(torus: Torus) -> None:
    """Solve all but the last row, keeping the block about square. A row needs a free column to be added."""
    fill = fill_ring if len(torus.tiles) <= _MOST_CELLS_UNCOMPILED else _compiled_fill_ring
    width = torus.rows.length
    last_row = torus.columns.length - 1
    rows = 1
    columns = 0
    while rows < last_row or columns < width:
        if rows < last_row and (rows < columns or columns == width - 1):
            fill(transposed(torus), columns, rows, array("i", range(columns)))
            rows += 1
        else:
            fill(torus, rows, columns, array("i", range(rows)))
            columns += 1


def _exchanges(row: list[int], wanted: list[int]) -> list[int]:
    """Sort the row through one spare place: the slots with which that place trades, in order."""
    row = row.copy()
    slot_of = {tile: slot for slot, tile in enumerate(wanted)}

    def nearest_wrong_slot(near: int) -> int:
        wrong = (slot for slot in range(len(row)) if row[slot] != wanted[slot])
        return min(wrong, key=lambda slot: steps_round(slot - near, len(row)))

    spare = _OUTSIDER
    slot = 0
    slots = []
    while row != wanted:
        slot = nearest_wrong_slot(slot) if spare == _OUTSIDER else slot_of[spare]
        spare, row[slot] = row[slot], spare
        slots.append(slot)
    return slots


def _turns(slots: list[int]) -> list[int]:
    """The shifts of the row that bring each slot in turn to the column where the first one is."""
    return [before - slot for before, slot in pairwise(slots[:1] + slots)]


def _sort_row(torus: Torus, last: int) -> None:
    """Shifting one column down and up by turns trades a tile of the last unsorted row with a spare place.

    After an even number of trades the column is whole again. The row may be sorted into any rotation, and
    on a row of even length neighbouring rotations differ in parity.
    """
    home = _home_of(torus, last)
    tiles = _tiles_in(torus, last)

    def total_cost(slots: list[int]) -> int:
        return sum(1 + cost(torus, torus.rows, last, turn) for turn in _turns(slots))

    rotations = (home[turn:] + home[:turn] for turn in range(len(home)))
    choices = (_exchanges(tiles, rotation) for rotation in rotations)
    slots = min((slots for slots in choices if len(slots) % 2 == 0), key=total_cost)
    for number, turn in enumerate(_turns(slots)):
        shift(torus, torus.rows, last, turn)
        shift(torus, torus.columns, slots[0], -1 if number % 2 else 1)
    shift(torus, torus.rows, last, -torus.rows.place[home[0]])


def _plan_for(problem: MoveProblem) -> list[str]:
    shifts = find_shifts(problem)
    assert shifts is not None
    if 1 in (problem.shape.height, problem.shape.width):
        return rotate_line(problem, shifts)
    return plan(shifts, within_reach(problem, assign_homes(problem)))


def _shifts_freely(problem: MoveProblem) -> bool:
    shifts = find_shifts(relaxed(problem))
    return shifts is not None and shifts.is_free


ENGINE = construction_engine(_plan_for, Need(_shifts_freely, "it needs shifts of every row and column"))
