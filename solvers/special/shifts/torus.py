"""A board of cyclic rows and columns that records the shifts made on it."""

from collections.abc import Sequence
from copy import copy

from gridproof.models import regions
from gridproof.models.structure.shifts import Shifts

ROW, COLUMN = 0, 1


class Torus:
    """Tiles are named by their home cells. `place[COLUMN][tile]` is the column that the tile is in."""

    def __init__(self, shifts: Shifts, homes: Sequence[int]) -> None:
        shape = shifts.shape
        names = [
            {amount: [shifts.names[line, step] for step in way] for amount, way in ways.items()}
            for line, ways in enumerate(shifts.spellings)
        ]
        self._spelling = [names[: shape.height], names[shape.height :]]
        self.lines = [shape.fold(homes), [list(column) for column in zip(*shape.fold(homes))]]
        self.home = [shape.fold(range(shape.size)), [list(column) for column in regions.cols(shape)]]
        self.place = [[0] * shape.size, [0] * shape.size]
        for cell, tile in enumerate(homes):
            self.place[ROW][tile], self.place[COLUMN][tile] = divmod(cell, shape.width)
        self.plan: list[str] = []

    def transposed(self) -> "Torus":
        """A view of the same board and plan, with rows and columns exchanged."""
        view = copy(self)
        view._spelling, view.lines = self._spelling[::-1], self.lines[::-1]
        view.home, view.place = self.home[::-1], self.place[::-1]
        return view

    def cost(self, axis: int, line: int, amount: int) -> int:
        ways = self._spelling[axis][line]
        return len(ways[amount % len(ways)])

    def shift(self, axis: int, line: int, amount: int) -> None:
        """To the right or down."""
        tiles, across, place = self.lines[axis][line], self.lines[1 - axis], self.place[1 - axis]
        if amount := amount % len(tiles):
            tiles[:] = tiles[-amount:] + tiles[:-amount]
            for at, tile in enumerate(tiles):
                across[at][line], place[tile] = tile, at
            self.plan += self._spelling[axis][line][amount]
