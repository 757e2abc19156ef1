"""A board of cyclic rows and columns that records the shifts made on it."""

from collections.abc import Sequence
from copy import copy

from gridproof.models import regions
from gridproof.models.structure.shifts import Shifts

# The two axes.
ROW = 0
COLUMN = 1


class Torus:
    """Tiles are named by their home cells, and the tables are by axis.

    `lines[ROW][row]` is the tiles that a row has, and `home[ROW][row]` those that it is to have.
    `place[ROW][tile]` is the row that a tile is in.
    """

    def __init__(self, shifts: Shifts, homes: Sequence[int]) -> None:
        shape = shifts.shape
        names = [
            {amount: [shifts.names[line, step] for step in way] for amount, way in ways.items()}
            for line, ways in enumerate(shifts.spellings)
        ]
        self._spelling = [names[: shape.height], names[shape.height :]]
        rows = shape.fold(homes)
        self.lines = [rows, [list(column) for column in zip(*rows)]]
        self.home = [shape.fold(range(shape.size)), [list(column) for column in regions.cols(shape)]]
        self.place = [[0] * shape.size, [0] * shape.size]
        for cell, tile in enumerate(homes):
            self.place[ROW][tile], self.place[COLUMN][tile] = divmod(cell, shape.width)
        self.plan: list[str] = []

    @property
    def height(self) -> int:
        return len(self.lines[ROW])

    @property
    def width(self) -> int:
        return len(self.lines[COLUMN])

    def transposed(self) -> "Torus":
        """A view of the same board and plan, with rows and columns exchanged."""
        view = copy(self)
        view._spelling = self._spelling[::-1]
        view.lines = self.lines[::-1]
        view.home = self.home[::-1]
        view.place = self.place[::-1]
        return view

    def cost(self, axis: int, line: int, amount: int) -> int:
        """How many moves the shift takes."""
        ways = self._spelling[axis][line]
        return len(ways[amount % len(ways)])

    def shift(self, axis: int, line: int, amount: int) -> None:
        """Shift a line to the right or down, and add its moves to the plan."""
        tiles = self.lines[axis][line]
        amount %= len(tiles)
        if amount == 0:
            return
        tiles[:] = tiles[-amount:] + tiles[:-amount]
        crossing_lines = self.lines[1 - axis]
        crossing_line_of = self.place[1 - axis]
        for at, tile in enumerate(tiles):
            crossing_lines[at][line] = tile
            crossing_line_of[tile] = at
        self.plan += self._spelling[axis][line][amount]
