"""The rectangle of a board. Cells are numbered from 0, row by row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from gridproof.models.errors import InputError, clipped

MAX_SIDE = 500

T = TypeVar("T")
Tile = int | str
Rows = Sequence[Sequence[Tile | None]]
"""A board as people see it. None is a blank, or in a target any tile."""


@dataclass(frozen=True)
class Shape:
    """The numbers of rows and columns of a board."""

    height: int
    width: int

    def __post_init__(self) -> None:
        if min(self.height, self.width) < 1:
            raise InputError(f"a {self} board has no cells")
        if max(self.height, self.width) > MAX_SIDE:
            raise InputError(f"a {self} board is past the limit of {MAX_SIDE}x{MAX_SIDE}")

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
    def of(cls, rows: Sequence[Sequence[object]]) -> "Shape":
        """The shape of a board, whose rows must all be of one length."""
        shape = cls(len(rows), len(rows[0]) if rows else 0)
        for number, row in enumerate(rows, 1):
            if len(row) != shape.width:
                raise InputError(f"row {number} has {len(row)} tiles, but row 1 has {shape.width}")
        return shape

    @property
    def size(self) -> int:
        """The number of cells."""
        return self.height * self.width

    @property
    def is_square(self) -> bool:
        return self.height == self.width

    def name(self, cell: int) -> str:
        """A cell's name, such as r1c2. Rows and columns count from 1."""
        row, column = divmod(cell, self.width)
        return f"r{row + 1}c{column + 1}"

    def cell(self, name: str) -> int:
        """The inverse of `name`."""
        found = re.fullmatch(r"r([0-9]{1,9})c([0-9]{1,9})", name.strip().lower())
        if not found:
            raise InputError(f"{clipped(name)!r} is not a cell; cells are named like r1c2")
        row = int(found[1]) - 1
        column = int(found[2]) - 1
        if not (0 <= row < self.height and 0 <= column < self.width):
            raise InputError(f"{name} is off the {self} board; rows and columns count from 1")
        return row * self.width + column

    def fold(self, cells: Sequence[T]) -> list[list[T]]:
        """One item for each cell, as rows."""
        return [list(cells[first : first + self.width]) for first in range(0, self.size, self.width)]


def flatten(rows: Sequence[Sequence[T]]) -> list[T]:
    """The items row by row: the inverse of `Shape.fold`."""
    return [item for row in rows for item in row]
