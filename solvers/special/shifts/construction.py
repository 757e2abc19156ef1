"""Sort a board by shifts: grow a solved block from the top left corner, then sort the last row.

Rows below the block and columns to its right shift freely. The column next to the block is used as a ring:
each tile that belongs in it is brought to a free row and slid into its slot, the nearest tile first. Rows
are added in the same way, on the transposed board.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from gridproof.models.findings import Finding
from gridproof.models.orderings import is_odd
from gridproof.models.problem import MoveProblem
from gridproof.models.structure.shifts import Shifts, find_shifts
from gridproof.solvers.options import Options
from gridproof.solvers.special.construction import assign_homes, constructed
from gridproof.solvers.special.shifts.homes import steps_round
from gridproof.solvers.special.shifts.torus import COLUMN, ROW, Torus

_STEPPING_OUT = 2  # a guess at the further moves for a tile that is in the ring, but in the wrong slot
_OUTSIDER = -1  # the tile that the spare place begins with, which is none of the row's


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
    torus = Torus(shifts, homes)
    for view in torus, torus.transposed():
        unsorted = [row for row, tiles in enumerate(view.lines[ROW]) if tiles != view.home[ROW][row]]
        if len(unsorted) == 1 and (view.width % 2 == 0 or not is_odd(homes)):
            _sort_row(view, unsorted[0])
            return torus.plan
    if torus.width % 2:  # only a last row of even length can change the parity
        torus = torus.transposed()
    _grow_block(torus)
    _sort_row(torus, torus.height - 1)
    return torus.plan


def _grow_block(torus: Torus) -> None:
    """Solve all but the last row, keeping the block about square. A row needs a free column to be added."""
    last_row = torus.height - 1
    rows = 1
    columns = 0
    while rows < last_row or columns < torus.width:
        if rows < last_row and (rows < columns or columns == torus.width - 1):
            _Ring(torus.transposed(), rows=columns, column=rows).fill()
            rows += 1
        else:
            _Ring(torus, rows, columns).fill()
            columns += 1


class _Ring:
    """The column next to a solved block that is `rows` high. It has a slot for each of those rows."""

    def __init__(self, torus: Torus, rows: int, column: int) -> None:
        self._torus = torus
        self._rows = rows
        self._column = column
        self._wanted = torus.home[COLUMN][column][:rows]  # by slot
        self._turned = 0  # how far down the ring stands from where it will end

    def fill(self) -> None:
        """Extend the block by this column."""
        waiting = self._unfilled(range(self._rows))
        while waiting:
            _, free_row, slot = min(map(self._cheapest_route, waiting))
            self._bring_in(slot, free_row)
            waiting = self._unfilled(waiting)
        self._torus.shift(COLUMN, self._column, -self._turned)

    def _unfilled(self, slots: Sequence[int]) -> list[int]:
        tiles = self._torus.lines[COLUMN][self._column]
        return [slot for slot in slots if tiles[(slot + self._turned) % len(tiles)] != self._wanted[slot]]

    def _place(self, slot: int) -> tuple[int, int]:
        """The row and the column in which the slot's tile now is."""
        tile = self._wanted[slot]
        return self._torus.place[ROW][tile], self._torus.place[COLUMN][tile]

    def _cheapest_route(self, slot: int) -> tuple[int, int, int]:
        """The cost of bringing the slot's tile in, the free row to use, and the slot."""
        torus = self._torus
        row, column = self._place(slot)
        free_rows = [row] if row >= self._rows else [self._rows, torus.height - 1]
        routes = []
        for free_row in free_rows:
            cost = torus.cost(COLUMN, column, free_row - row)
            cost += torus.cost(COLUMN, self._column, free_row - slot - self._turned)
            cost += torus.cost(ROW, free_row, self._column - column)
            if column == self._column:
                cost += _STEPPING_OUT
            routes.append((cost, free_row, slot))
        return min(routes)

    def _bring_in(self, slot: int, free_row: int) -> None:
        """Take the slot's tile to the free row, turn the slot to that row, and slide the tile in."""
        torus = self._torus
        row, column = self._place(slot)
        torus.shift(COLUMN, column, free_row - row)
        if column == self._column:  # that turned the ring, and the tile has to step out of it
            self._turned += free_row - row
            torus.shift(ROW, free_row, 1)
            column += 1
        torus.shift(COLUMN, self._column, free_row - slot - self._turned)
        self._turned = free_row - slot
        torus.shift(ROW, free_row, self._column - column)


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
    home = torus.home[ROW][last]

    def cost(slots: list[int]) -> int:
        return sum(1 + torus.cost(ROW, last, turn) for turn in _turns(slots))

    rotations = (home[turn:] + home[:turn] for turn in range(torus.width))
    choices = (_exchanges(torus.lines[ROW][last], rotation) for rotation in rotations)
    slots = min((slots for slots in choices if len(slots) % 2 == 0), key=cost)
    for number, turn in enumerate(_turns(slots)):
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
