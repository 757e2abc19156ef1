"""The score that guides the beam: an estimate of how far a board is from home. Lower is better.

A tile's displacement is its place less its home, round the torus. The score adds a term for each tile's
displacement, and a term for the difference of displacements in each pair of nearby cells, which rewards
tiles that travel together. `scripts/fit` finds the weights, for some square sides; other shapes borrow them.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from gridproof.models.shape import Shape
from gridproof.models.structure.shifts import Shifts

Offset = tuple[int, int]
Weights = Mapping[str, Any]
"""'twist', and a square table by displacement for 'tile' and for each of PAIRS. Only 'tile' must be there."""

PAIRS = {"beside": (0, 1), "diagonal": (1, 1), "two apart": (0, 2)}  # the other directions by symmetry
FITTED = Path(__file__).with_name("scores.json")

_PAIR_NAMES = {offset: name for name, offset in PAIRS.items()}


def signed(amount: int, side: int) -> int:
    """The shorter way round; half way counts as forth."""
    most_back = (side - 1) // 2
    return (amount + most_back) % side - most_back


@dataclass(frozen=True)
class Score:
    """The weights, as they apply to one shape of board."""

    shape: Shape
    weights: Weights
    row_counts: bool = True  # whether it matters in which row a tile ends
    column_counts: bool = True

    @property
    def is_striped(self) -> bool:
        """Whether a tile may end anywhere along some line."""
        return not (self.row_counts and self.column_counts)

    def counted(self, y: int, x: int) -> Offset:
        """A place or an offset, with 0 for a part that does not count."""
        return (y if self.row_counts else 0), (x if self.column_counts else 0)

    def _displacement(self, y: int, x: int) -> Offset:
        return self.counted(signed(y, self.shape.height), signed(x, self.shape.width))

    def _read(self, name: str, y: int, x: int) -> int:
        """Past the edge of a table that was fitted on a smaller board, a tile's term goes on rising."""
        table = self.weights[name]
        half = len(table) // 2
        inner_y = max(-half, min(y, half))
        inner_x = max(-half, min(x, half))
        term = table[inner_y][inner_x]
        if name == "tile":
            steps_beyond = abs(y - inner_y) + abs(x - inner_x)
            term += steps_beyond * table[half][half] // (2 * half)  # at the mean slope to the table's corner
        return int(term)

    def tile(self, y: int, x: int) -> int:
        """The term for a tile that lies so far down and across from its home."""
        return self._read("tile", *self._displacement(y, x))

    def pairs(self, offset: Offset, homes: Iterable[Offset]) -> list[int]:
        """The term for two cells at this offset, for each offset at which their tiles' homes may lie."""
        down, across = offset
        shorter, longer = sorted((abs(down), abs(across)))
        name = _PAIR_NAMES.get((shorter, longer))
        if name is None or name not in self.weights:
            return [0 for _ in homes]
        # Reflect and transpose, so that the offset becomes the one that has a table.
        y_sign = 1 if down >= 0 else -1
        x_sign = 1 if across >= 0 else -1
        is_transposed = abs(down) > abs(across)
        terms = []
        for home_y, home_x in homes:
            y, x = self._displacement(y_sign * (down - home_y), x_sign * (across - home_x))
            terms.append(self._read(name, x, y) if is_transposed else self._read(name, y, x))
        return terms

    def twist(self, y: int, x: int) -> int:
        """The price of sending a tile with this displacement the long way, on a side of even length."""
        if self.is_striped:
            return 0
        sides = (y, self.shape.height), (x, self.shape.width)
        detours = [side // 2 - abs(signed(amount, side)) for amount, side in sides if side % 2 == 0]
        return int(self.weights.get("twist", 0) * min(detours, default=0))


@cache
def _fitted() -> Mapping[str, Mapping[str, Weights]]:
    """By the kind of move, and then by side."""
    return dict(json.loads(FITTED.read_text()))


def _weights_for(shifts: Shifts) -> Weights:
    """Those of the least side that holds the board, or else of the greatest."""
    by_side = _fitted()["shift" if shifts.is_by_one else "shift-any"]
    sides = [int(side) for side in by_side]
    needed = max(shifts.shape.height, shifts.shape.width)
    side = min((side for side in sides if side >= needed), default=max(sides))
    return by_side[str(side)]


def score_for(shifts: Shifts, target: Sequence[int | None]) -> Score:
    """The fitted score. Where the target is striped, a tile's place along its stripe does not count."""
    is_uniform = [len({target[cell] for cell in line}) == 1 for line in shifts.lines]
    rows_are_stripes = all(is_uniform[: shifts.shape.height])
    columns_are_stripes = all(is_uniform[shifts.shape.height :])
    weights = _weights_for(shifts)
    return Score(
        shifts.shape, weights, row_counts=not columns_are_stripes, column_counts=not rows_are_stripes
    )
