"""Beam search on a shift puzzle: keep the boards of each depth that the fitted score likes best."""

from array import array
from collections.abc import Sequence
from itertools import accumulate, product
from random import Random

from gridproof.models.orderings import is_odd
from gridproof.models.structure.shifts import Shift, Shifts
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.special.shifts import beam_kernel as kernel
from gridproof.solvers.special.shifts.beam_kernel import CENTRE, FAR, NEAR, OWN, TABLE
from gridproof.solvers.special.shifts.score import Offset, Score, signed

MOST_CELLS = CENTRE // 2
_SEEN = 2**17  # twins are mostly born close together, so a set that fits the processor's cache will do

_advance = kernels.Compiled(kernel.advance, "the beam search")


class Tables:
    """What the beams of one puzzle share."""

    def __init__(self, shifts: Shifts, score: Score) -> None:
        self.shifts, self._score = shifts, score
        height, width = self._sides = shifts.shape.height, shifts.shape.width
        cells = list(product(range(height), range(width)))
        self.places = list(map(self._code, cells))
        self.codes = [self._code((y * score.counts[0], x * score.counts[1])) for y, x in cells]  # by home
        self._differences = list(product(range(1 - height, height), range(1 - width, width)))
        self.rows = self._axis(shifts.lines[:height], along=(0, 1), across=(1, 0))
        self.cols = self._axis(shifts.lines[height:], along=(1, 0), across=(0, 1))
        self.slots: list[Shift] = [
            (line, amount)
            for line, axis in enumerate([self.rows] * height + [self.cols] * width)
            for amount in [*range(1, axis.turns + 1), axis.length - 1]
        ]
        self.moves, self.twist = self._moves(), self._twist()

    @property
    def bytes_per_board(self) -> int:
        """Leaving out the four that each layer keeps."""
        return 4 * len(self.places) + 2 * len(self.slots) + 36

    def _code(self, offset: Offset) -> int:
        return offset[0] * 2 * self._sides[1] + offset[1]

    def _axis(self, lines: Sequence[Sequence[int]], along: Offset, across: Offset) -> kernel.Axis:
        length = len(lines[0])
        turns = 1 if self.shifts.is_by_one else max(1, length - 1)
        stride = length + 4 + turns * (turns > 1)
        cells = [line[(at - 2) % length] for line in [*lines, *lines[:2]] for at in range(stride)]
        changes = zeros("i", 9 * TABLE)

        def fill(table: int, forth: list[int], now: list[int], back: list[int]) -> None:
            for difference, *values in zip(self._differences, forth, now, back):
                changes[table + CENTRE + self._code(difference)] = (
                    values[0] - values[1] + (values[2] - values[1] << 16)
                )

        def alone(step: int) -> list[int]:
            return [self._score.tile(y + step * along[0], x + step * along[1]) for y, x in self._differences]

        def paired(apart: int, step: int) -> list[int]:
            offset = apart * across[0] + step * along[0], apart * across[1] + step * along[1]
            return self._score.pairs(offset, self._differences)

        fill(OWN, alone(1), alone(0), alone(-1))
        for first, apart in [(NEAR, 1), (FAR, 2)][: len(lines) - 1]:
            energies = [paired(apart, step) for step in range(apart - 4, 5 - apart)]
            for table in range(len(energies) - 2):  # a line that goes forth leaves the next one behind
                fill(first + table * TABLE, *energies[table : table + 3])
        places = array("q", [self.places[cell] for cell in cells])
        return kernel.Axis(len(lines), length, turns, stride, array("q", cells), places, changes)

    def _moves(self) -> kernel.Moves:
        lines, slot_of = self.shifts.lines, {shift: at for at, shift in enumerate(self.slots)}
        sources = [lines[line] for line, _ in self.slots]
        ends = [lines[line][amount:] + lines[line][:amount] for line, amount in self.slots]
        forbidden = [
            at
            for at, shift in enumerate(self.slots)
            if shift not in self.shifts.names or slot_of[shift] != at
        ]
        idle = [[slot_of[self.shifts.undoing(shift)]] for shift in self.slots]
        for slots, (line, _) in zip(idle, self.slots):
            if not self.shifts.is_by_one and max(map(len, self.shifts.spellings[line].values())) == 1:
                slots += slot_of[line, 1], slot_of[line, len(lines[line]) - 1]
        return kernel.Moves(
            first_cell=array("i", accumulate(map(len, sources), initial=0)),
            sources=array("h", [cell for cells in sources for cell in cells]),
            ends=array("h", [cell for cells in ends for cell in cells]),
            is_odd=array("b", [(len(lines[line]) - 1) * amount % 2 for line, amount in self.slots]),
            first_idle=array("i", map(min, idle)),
            last_idle=array("i", map(max, idle)),
            forbidden=array("i", forbidden),
        )

    def _twist(self) -> kernel.Twist:
        height, width = self._sides
        winding, penalty = zeros("i", TABLE), zeros("h", TABLE)
        for y, x in self._differences:
            at = CENTRE + self._code((y, x))
            winding[at] = signed(y, height) * width * (1 - height % 2) + signed(x, width) * height * (
                1 - width % 2
            )
            penalty[at] = self._score.twist(y, x)
        return kernel.Twist(winding, penalty, array("q", self.places * any(penalty)))


class Beam:
    """`homes` says in which cell each cell's tile is to end. No layer is wider than `capacity`.

    Where many boards are goals, `homes` only indexes the tables' codes, and a goal is known by its score.
    """

    def __init__(
        self, tables: Tables, homes: Sequence[int], capacity: int, seed: int, goal_score: int | None = None
    ) -> None:
        self._tables, self.capacity, size, random = tables, capacity, len(homes), Random(seed)
        self.layer, self._spare = (
            kernel.Layer(zeros("h", capacity * size), *map(zeros, "iqi", [capacity] * 3)) for _ in range(2)
        )
        longest = max(len(tables.rows.cells), len(tables.cols.cells))
        sizes = [longest, longest, longest, capacity * len(tables.slots), capacity, kernel.BINS]
        scratch = kernel.Scratch(*map(zeros, "qiihii", sizes))
        cell_keys, tile_keys = (
            array("q", random.randbytes(8 * count)) for count in (size, 1 + max(tables.codes))
        )

        def digest(codes: Sequence[int]) -> int:
            return (sum(key * tile_keys[code] for key, code in zip(cell_keys, codes)) + 2**63) % 2**64 - 2**63

        seen = zeros("i", _SEEN)
        self._keys = kernel.Keys(cell_keys, tile_keys, digest(tables.codes), seen)
        self._advance = _advance.given(
            tables.rows, tables.cols, tables.moves, tables.twist, self._keys, scratch
        )
        start = array("h", [tables.codes[home] for home in homes])
        self.layer.tiles[:size] = start
        self.layer.hashes[0], self.layer.history[0] = digest(start), is_odd(homes) - 2
        self._goal_score = goal_score
        self.count, self._best = 1, zeros("q", 1)
        self._links: list[array[int]] = []

    @property
    def depth(self) -> int:
        return len(self._links)

    @property
    def best(self) -> int:
        """The index of the layer's best board."""
        return self._best[0]

    @property
    def best_score(self) -> int:
        """Less that of the start."""
        return self.layer.scores[self.best]

    @property
    def is_home(self) -> bool:
        if self._goal_score is not None:
            return self.count > 0 and self.best_score == self._goal_score
        return self.count > 0 and self.layer.hashes[self.best] == self._keys.goal

    def advance(self, width: int) -> None:
        links = zeros("i", max(1, min(width, self.capacity)))
        self.count = self._advance(self.layer, self.count, self._spare, links, self._best)
        self.layer, self._spare = self._spare, self.layer
        self._links.append(links)

    def way_to(self, depth: int, index: int) -> list[Shift]:
        return [shift for _, shift in self.lineage(depth, index)]

    def lineage(self, depth: int, index: int) -> list[tuple[int, Shift]]:
        """The way to a board of a layer: for each move, the index of the board that it makes."""
        slots, steps = self._tables.slots, []
        for links in reversed(self._links[:depth]):
            parent, slot = divmod(links[index], len(slots))
            steps.append((index, slots[slot]))
            index = parent
        return steps[::-1]
