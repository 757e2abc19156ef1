"""Sort a board by shifts: grow a solved block from the top left corner, then sort the last row.

Rows below the block and columns to its right shift freely. The column next to the block is used as a ring:
each tile that belongs in it is brought to a free row and slid into its slot, the nearest tile first. Rows
are added in the same way, on the transposed board.
"""

from collections.abc import Iterator, Sequence

from gridproof.models.findings import Finding
from gridproof.models.orderings import is_odd
from gridproof.models.problem import MoveProblem
from gridproof.models.structure.shifts import Shifts, find_shifts
from gridproof.solvers.options import Options
from gridproof.solvers.special.construction import assign_homes, constructed
from gridproof.solvers.special.shifts.torus import COLUMN, ROW, Torus


def rotate_line(problem: MoveProblem, shifts: Shifts) -> list[str]:
    """A board of one line: the cheapest rotation that meets the target, of which there must be one."""
    line, start = 0 if problem.shape.height == 1 else problem.shape.height, problem.start
    fitting = (
        way for by, way in shifts.spellings[line].items() if problem.is_goal(start[-by:] + start[:-by])
    )
    return [shifts.names[line, step] for step in min(fitting, key=len)]


def plan(shifts: Shifts, homes: Sequence[int]) -> list[str]:
    """If both sides are odd, `homes` must be an even permutation."""
    torus = Torus(shifts, homes)
    for view in torus, torus.transposed():
        unsorted = [row for row, tiles in enumerate(view.lines[ROW]) if tiles != view.home[ROW][row]]
        if len(unsorted) == 1 and (len(view.lines[COLUMN]) % 2 == 0 or not is_odd(homes)):
            _sort_row(view, unsorted[0])
            return torus.plan
    if shifts.shape.width % 2:  # only a last row of even length can mend parity
        torus = torus.transposed()
    height, width = len(torus.lines[ROW]), len(torus.lines[COLUMN])
    rows, columns = 1, 0
    while (rows, columns) != (height - 1, width):
        if rows < height - 1 and (rows < columns or columns == width - 1):
            _add_column(torus.transposed(), columns, rows)
            rows += 1
        else:
            _add_column(torus, rows, columns)
            columns += 1
    _sort_row(torus, height - 1)
    return torus.plan


def _add_column(torus: Torus, rows: int, ring: int) -> None:
    """Extend a solved block, `rows` high, by the column `ring`."""
    height, row_of, column_of = len(torus.lines[ROW]), torus.place[ROW], torus.place[COLUMN]
    wanted = torus.home[COLUMN][ring][:rows]
    turned = 0  # how far down the ring stands from where it will end

    def route(slot: int) -> tuple[int, int, int]:
        """The cost of bringing the slot's tile in, the free row to use, and the slot."""
        row, column = row_of[wanted[slot]], column_of[wanted[slot]]
        return min(
            (
                torus.cost(COLUMN, column, free - row)
                + torus.cost(ROW, free, ring - column)
                + torus.cost(COLUMN, ring, free - slot - turned)
                + 2 * (column == ring),
                free,
                slot,
            )
            for free in ((row,) if row >= rows else (rows, height - 1))
        )

    waiting = set(range(rows))
    while waiting := {
        slot for slot in waiting if torus.lines[COLUMN][ring][(slot + turned) % height] != wanted[slot]
    }:
        _, free, slot = min(map(route, waiting))
        tile = wanted[slot]
        turned += (free - row_of[tile]) * (column_of[tile] == ring)
        torus.shift(COLUMN, column_of[tile], free - row_of[tile])
        if column_of[tile] == ring:  # in the wrong slot, so it steps out first
            torus.shift(ROW, free, 1)
        torus.shift(COLUMN, ring, free - slot - turned)
        torus.shift(ROW, free, ring - column_of[tile])
        turned = free - slot
    torus.shift(COLUMN, ring, -turned)


def _exchanges(row: list[int], wanted: Sequence[int], length: int) -> list[int]:
    """Sort the row through one spare place: the slots with which that place trades, in order."""
    row, slot_of = row.copy(), {tile: slot for slot, tile in enumerate(wanted)}
    spare, slots = -1, [0]
    while row != wanted:
        if spare in slot_of:
            slots.append(slot_of[spare])
        else:
            wrong = (slot for slot in range(length) if row[slot] != wanted[slot])
            slots.append(
                min(wrong, key=lambda slot: min((slot - slots[-1]) % length, (slots[-1] - slot) % length))
            )
        spare, row[slots[-1]] = row[slots[-1]], spare
    return slots[1:]


def _sort_row(torus: Torus, last: int) -> None:
    """Shifting one column down and up by turns trades a tile of the last unsorted row with a spare place.

    After an even number of trades the column is whole again. The row may be sorted into any rotation, and
    on a row of even length neighbouring rotations differ in parity.
    """
    row, home, width = torus.lines[ROW][last], torus.home[ROW][last], len(torus.lines[COLUMN])

    def turns(slots: list[int]) -> list[int]:
        return [before - slot for before, slot in zip([slots[0] if slots else 0, *slots], slots)]

    choices = (_exchanges(row, home[turn:] + home[:turn], width) for turn in range(width))
    slots = min(
        (slots for slots in choices if len(slots) % 2 == 0),
        key=lambda slots: sum(1 + torus.cost(ROW, last, turn) for turn in turns(slots)),
    )
    for number, turn in enumerate(turns(slots)):
        torus.shift(ROW, last, turn)
        torus.shift(COLUMN, slots[0], -1 if number % 2 else 1)
    torus.shift(ROW, last, -torus.place[COLUMN][home[0]])


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """A plan for a board against which no argument speaks."""
    shifts = find_shifts(problem)
    assert shifts is not None
    if problem.is_goal(problem.start):
        return constructed([], options)
    if 1 in (problem.shape.height, problem.shape.width):
        return constructed(rotate_line(problem, shifts), options)
    homes = assign_homes(problem, must_be_even=problem.shape.size % 2 == 1)
    return constructed(plan(shifts, homes), options)
