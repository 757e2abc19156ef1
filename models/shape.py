"""The shape of a board: a rectangle, less its holes.

Cells are numbered from 0, row by row, and a hole gets no number. So whatever needs no geometry sees a board
with holes as a shorter list of cells, and nothing more.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, TypeVar

from gridproof.models.errors import InputError, clipped

MAX_SIDE = 500

T = TypeVar("T")
Tile = int | str
Rows = Sequence[Sequence[Tile | None]]
"""A board as people see it. None is a blank, or in a target any tile."""
Place = tuple[int, int]
"""A row and a column, from 0."""


@dataclass(frozen=True)
class Shape:
    """The numbers of rows and columns of a board. Where people see it, `mark` stands in each hole."""

    height: int
    width: int
    holes: frozenset[Place] = frozenset()
    mark: str | None = None

    def __post_init__(self) -> None:
        if min(self.height, self.width) < 1:
            raise InputError(f"a {self} board has no cells")
        if max(self.height, self.width) > MAX_SIDE:
            raise InputError(f"a {self} board is past the limit of {MAX_SIDE}x{MAX_SIDE}")
        if self.size == 0:
            raise InputError("the board is all holes, and has no cells")

    def __str__(self) -> str:
        return f"{self.height}x{self.width}"

    @classmethod
    def parse(cls, text: str) -> "Shape":
        """The shape that '3x4' names, or '3' for a square."""
        found = re.fullmatch(r"\s*([0-9]{1,18})(?:\s*[xX×]\s*([0-9]{1,18}))?\s*", text)
        if not found:
            raise InputError(f"the size {clipped(text)!r} is not of the form 3x4 (rows by columns) or 3")
        return cls(int(found[1]), int(found[2] or found[1]))

    @classmethod
    def of(cls, rows: Sequence[Sequence[object]], mark: str | None = None) -> "Shape":
        """The shape of a board, whose rows must all be of one length. It has a hole wherever `mark` is."""
        shape = cls(len(rows), len(rows[0]) if rows else 0)
        for number, row in enumerate(rows, 1):
            if len(row) != shape.width:
                raise InputError(f"row {number} has {len(row)} tiles, but row 1 has {shape.width}")
        if mark is None:
            return shape
        holes = frozenset((row, column) for row, column in shape.places if rows[row][column] == mark)
        return cls(shape.height, shape.width, holes, mark) if holes else shape

    @property
    def size(self) -> int:
        """The number of cells."""
        return self.height * self.width - len(self.holes)

    @property
    def is_square(self) -> bool:
        return self.height == self.width

    @property
    def rectangle(self) -> "Shape":
        """The shape with a cell in each hole."""
        return Shape(self.height, self.width)

    @cached_property
    def places(self) -> list[Place]:
        """Where each cell is."""
        every = product(range(self.height), range(self.width))
        return [place for place in every if place not in self.holes]

    @cached_property
    def _cells_by_place(self) -> dict[Place, int]:
        return {place: cell for cell, place in enumerate(self.places)}

    def place(self, cell: int) -> Place:
        """Where one cell is."""
        return self.places[cell] if self.holes else divmod(cell, self.width)

    def at(self, row: int, column: int) -> int | None:
        """The cell in this place. None in a hole, or off the board."""
        if self.holes:
            return self._cells_by_place.get((row, column))
        is_inside = 0 <= row < self.height and 0 <= column < self.width
        return row * self.width + column if is_inside else None

    def name(self, cell: int) -> str:
        """A cell's name, such as r1c2. Rows and columns count from 1."""
        row, column = self.place(cell)
        return f"r{row + 1}c{column + 1}"

    def place_named(self, name: str) -> Place:
        """The place of a cell or a hole, from a name such as r1c2."""
        found = re.fullmatch(r"r([0-9]{1,9})c([0-9]{1,9})", name.strip().lower())
        if not found:
            raise InputError(f"{clipped(name)!r} is not a cell; cells are named like r1c2")
        row = int(found[1]) - 1
        column = int(found[2]) - 1
        if not (0 <= row < self.height and 0 <= column < self.width):
            raise InputError(f"{name} is off the {self} board; rows and columns count from 1")
        return row, column

    def cell(self, name: str) -> int:
        """The inverse of `name`."""
        cell = self.at(*self.place_named(name))
        if cell is None:
            raise InputError(f"{name} is a hole")
        return cell

    def fold(self, cells: Sequence[T]) -> list[list[T]]:
        """One item for each cell, as rows. Each hole gets the mark, whatever the type of the items."""
        return self.fold_with(cells, self.mark)

    def fold_with(self, cells: Sequence[Any], in_holes: Any) -> list[list[Any]]:
        """Like `fold`, with something else in the holes."""
        if not self.holes:
            return [list(cells[first : first + self.width]) for first in range(0, self.size, self.width)]
        rows = [[in_holes] * self.width for _ in range(self.height)]
        for (row, column), item in zip(self.places, cells):
            rows[row][column] = item
        return rows

    def unfold(self, rows: Sequence[Sequence[T]]) -> list[T]:
        """The item of each cell: the inverse of `fold`. What stands in the holes is not looked at."""
        if not self.holes:
            return flatten(rows)
        return [rows[row][column] for row, column in self.places]


def flatten(rows: Sequence[Sequence[T]]) -> list[T]:
    """The items row by row, those in holes included."""
    return [item for row in rows for item in row]
