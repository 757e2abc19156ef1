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
    return (amount + (side - 1) // 2) % side - (side - 1) // 2


@dataclass(frozen=True)
class Score:
    shape: Shape
    weights: Weights
    counts: tuple[bool, bool] = True, True  # whether a tile's row matters, and its column

    def _displacement(self, y: int, x: int) -> Offset:
        return signed(y, self.shape.height) * self.counts[0], signed(x, self.shape.width) * self.counts[1]

    def _read(self, name: str, y: int, x: int) -> int:
        """Past the edge of a table that was fitted on a smaller board, a tile's term goes on rising."""
        table = self.weights[name]
        half = len(table) // 2
        inner_y, inner_x = max(-half, min(y, half)), max(-half, min(x, half))
        beyond = abs(y - inner_y) + abs(x - inner_x)
        return int(table[inner_y][inner_x] + (name == "tile") * beyond * table[half][half] // (2 * half))

    def tile(self, y: int, x: int) -> int:
        return self._read("tile", *self._displacement(y, x))

    def pairs(self, offset: Offset, homes: Iterable[Offset]) -> list[int]:
        """The term for two cells at this offset, for each offset at which their tiles' homes may lie."""
        down, across = offset
        name = _PAIR_NAMES.get((min(map(abs, offset)), max(map(abs, offset))), "")
        if name not in self.weights:
            return [0 for _ in homes]
        terms = []
        for y, x in homes:
            y, x = self._displacement(
                down - y if down >= 0 else y - down, across - x if across >= 0 else x - across
            )
            terms.append(self._read(name, x, y) if abs(down) > abs(across) else self._read(name, y, x))
        return terms

    def twist(self, y: int, x: int) -> int:
        """The price of sending a tile with this displacement the long way, on a side of even length."""
        sides = (y, self.shape.height), (x, self.shape.width)
        detours = [side // 2 - abs(signed(amount, side)) for amount, side in sides if side % 2 == 0]
        return int(self.weights.get("twist", 0) * min(detours, default=0) * all(self.counts))


@cache
def _fitted() -> Mapping[str, Mapping[str, Weights]]:
    return dict(json.loads(FITTED.read_text()))


def score_for(shifts: Shifts, target: Sequence[int | None]) -> Score:
    """With the weights of the least side that holds the board, or else of the greatest.

    Where the target is striped, a tile's place along its stripe does not count.
    """
    by_side = _fitted()["shift" if shifts.is_by_one else "shift-any"]
    sides, needed = sorted(map(int, by_side)), max(shifts.shape.height, shifts.shape.width)
    is_plain = [len({target[cell] for cell in line}) == 1 for line in shifts.lines]
    rows, columns = is_plain[: shifts.shape.height], is_plain[shifts.shape.height :]
    weights = by_side[str(next((side for side in sides if side >= needed), sides[-1]))]
    return Score(shifts.shape, weights, (not all(columns), not all(rows)))
