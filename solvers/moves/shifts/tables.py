"""A score of a shift puzzle, laid out as the tables that `beam_kernel` reads."""

from array import array
from collections.abc import Sequence
from itertools import product

from gridproof.models.structure.shifts import Shift, Shifts
from gridproof.runtime.kernels import Ints, zeros
from gridproof.solvers.moves.shifts import beam_kernel as kernel
from gridproof.solvers.moves.shifts.beam_kernel import CENTRE, FAR, MARGIN, NEAR, OWN, TABLE
from gridproof.solvers.moves.shifts.score import Offset, Score, signed
from gridproof.solvers.search.beam import Trips, as_moves

_RIGHT = (0, 1)
_DOWN = (1, 0)


def is_odd_shift(shifts: Shifts, shift: Shift) -> bool:
    """Whether the shift is an odd permutation of the cells."""
    line, amount = shift
    return (len(shifts.lines[line]) - 1) * amount % 2 == 1


class ScoreTables:
    """What the beams of one puzzle share."""

    def __init__(self, shifts: Shifts, score: Score) -> None:
        self._shifts = shifts
        self._score = score
        height, width = shifts.shape.height, shifts.shape.width
        cells = list(product(range(height), range(width)))
        self.places = [self._code(y, x) for y, x in cells]
        self.codes = [self._code(*score.counted(y, x)) for y, x in cells]  # of a tile, by its home
        self._differences = list(product(range(1 - height, height), range(1 - width, width)))
        self._entries = [CENTRE + self._code(y, x) for y, x in self._differences]  # their places in a table

        self.rows = self._axis(shifts.lines[:height], along=_RIGHT, across=_DOWN)
        self.cols = self._axis(shifts.lines[height:], along=_DOWN, across=_RIGHT)
        self.shift_of_move: list[Shift] = [
            (line, amount)
            for line, axis in enumerate([self.rows] * height + [self.cols] * width)
            for amount in [*range(1, axis.turns + 1), axis.length - 1]
        ]
        self.moves = as_moves(map(self._permutation, self.shift_of_move))
        self._facts = self._move_facts()
        self._twist = self._twist_tables()

    def for_kernel(self) -> kernel.Tables:
        """The tables with scratch space of their own, so that each thread can have a beam."""
        size = max(len(self.rows.cells), len(self.cols.cells))
        scratch = kernel.Scratch(padded=zeros("q", size), along=zeros("i", size), against=zeros("i", size))
        return kernel.Tables(self.rows, self.cols, self._facts, self._twist, scratch)

    def _code(self, y: int, x: int) -> int:
        return y * 2 * self._shifts.shape.width + x

    def _axis(self, lines: Sequence[Sequence[int]], along: Offset, across: Offset) -> kernel.Axis:
        length = len(lines[0])
        turns = 1 if self._shifts.is_by_one else max(1, length - 1)
        stride = length + 2 * MARGIN
        if turns > 1:
            stride += turns
        cells = [line[(at - MARGIN) % length] for line in [*lines, *lines[:MARGIN]] for at in range(stride)]
        places = [self.places[cell] for cell in cells]
        changes = self._changes(len(lines), along, across)
        return kernel.Axis(len(lines), length, turns, stride, array("q", cells), array("q", places), changes)

    def _changes(self, line_count: int, along: Offset, across: Offset) -> Ints:
        """The tables of one axis. Each is made from a term after a shift forth, now, and after one back."""
        changes = zeros("i", OWN + TABLE)

        def fill(table: int, *terms: list[int]) -> None:
            for entry, forth, now, back in zip(self._entries, *terms):
                changes[table + entry] = kernel.as_change(forth - now, back - now)

        def tile_terms(step: int) -> list[int]:
            return [self._score.tile(y + step * along[0], x + step * along[1]) for y, x in self._differences]

        def pair_terms(lines_apart: int, step: int) -> list[int]:
            down = lines_apart * across[0] + step * along[0]
            right = lines_apart * across[1] + step * along[1]
            return self._score.pairs((down, right), self._differences)

        def fill_pairs(first_table: int, tables: int, lines_apart: int) -> None:
            # A line that goes forth leaves the other tile of a pair one step farther behind.
            reach = tables // 2 + 1
            terms = [pair_terms(lines_apart, step) for step in range(-reach, reach + 1)]
            for table in range(tables):
                fill(first_table + table * TABLE, terms[table], terms[table + 1], terms[table + 2])

        fill(OWN, tile_terms(1), tile_terms(0), tile_terms(-1))
        if line_count > 1:
            fill_pairs(NEAR, kernel.NEAR_TABLES, lines_apart=1)
        if line_count > 2:
            fill_pairs(FAR, kernel.FAR_TABLES, lines_apart=2)
        return changes

    def _permutation(self, shift: Shift) -> Trips:
        line, amount = shift
        cells = self._shifts.lines[line]
        return list(zip(cells, cells[amount:] + cells[:amount]))

    def _move_facts(self) -> kernel.MoveFacts:
        # A shift back by one may be listed twice. Then its later move stands, and the earlier is forbidden.
        move_of = {shift: move for move, shift in enumerate(self.shift_of_move)}
        forbidden = [
            move
            for move, shift in enumerate(self.shift_of_move)
            if shift not in self._shifts.names or move_of[shift] != move
        ]
        idle = [[move_of[idle] for idle in self._idle_after(shift)] for shift in self.shift_of_move]
        return kernel.MoveFacts(
            is_odd=array("b", [is_odd_shift(self._shifts, shift) for shift in self.shift_of_move]),
            first_idle=array("i", map(min, idle)),
            last_idle=array("i", map(max, idle)),
            forbidden=array("i", forbidden),
        )

    def _idle_after(self, shift: Shift) -> list[Shift]:
        """The first and last of the shifts that are of no use next, or the only one."""
        line, _ = shift
        shifts = self._shifts
        is_one_move_enough = max(map(len, shifts.spellings[line].values())) == 1
        if is_one_move_enough and not shifts.is_by_one:
            return [(line, 1), (line, len(shifts.lines[line]) - 1)]
        return [shifts.undoing(shift)]

    def _twist_tables(self) -> kernel.Twist:
        """Only a line of even length changes the parity as it shifts, so only its steps count as winding."""
        height, width = self._shifts.shape.height, self._shifts.shape.width
        winding = zeros("i", TABLE)
        penalty = zeros("h", TABLE)
        for entry, (y, x) in zip(self._entries, self._differences):
            if height % 2 == 0:
                winding[entry] += signed(y, height) * width
            if width % 2 == 0:
                winding[entry] += signed(x, width) * height
            penalty[entry] = self._score.twist(y, x)
        return kernel.Twist(winding, penalty, array("q", self.places if any(penalty) else []))
