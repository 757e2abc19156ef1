"""Boards as people give them, as rows of tiles.

text → wrapping → brackets, or fields and prose → margins and layout → tiles
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gridproof.io.lines import Expected, Line, as_integer
from gridproof.io.tables import as_table
from gridproof.models.errors import clipped
from gridproof.models.shape import Shape, Tile


@dataclass(frozen=True)
class Reading:
    rows: list[list[Tile | None]]
    is_contest: bool = False
    is_packed: bool = False  # its rows were single characters with no separator
    first_text: tuple[int, str] | None = None  # the first tile that is not an integer, after its line


def as_number(line: Line, field: str, alternative: str = "") -> int:
    if (number := as_integer(field)) is None:
        raise line.error(f"{clipped(field)!r} is not an integer{alternative}")
    return number


def read_tiles(board: Any, size: Shape | None, takes_text: Callable[[], bool] = lambda: True) -> Reading:
    """The board of a move puzzle: numbers if every tile is an integer, and else text."""
    expected = Expected(size, takes_text=takes_text)
    grid = as_table(board, expected).grid(expected)
    is_packed = grid[0].separator == ""
    numbers: list[list[Tile | None]] = [list(map(as_integer, line.fields)) for line in grid]
    if not any(None in row for row in numbers):
        return Reading(numbers, is_packed=is_packed)
    for line in grid:
        for field in line.fields:
            if not field.strip() or not field.replace("\u200d", "").isprintable():  # it joins emoji
                raise line.error(f"{clipped(field)!r} is not a tile" if field else "a tile is missing")
    texts = ((line.number, field) for line in grid for field in line.fields if as_integer(field) is None)
    return Reading([list(line.fields) for line in grid], is_packed=is_packed, first_text=next(texts))


def read_like(board: Any, model: Reading, wildcard: str | None = None) -> list[list[Tile | None]]:
    """A target or a final board: of the model's shape, and with tiles of its kind."""

    def tile(line: Line, field: str) -> Tile | None:
        if wildcard and field in (wildcard, ""):
            return None
        return field if model.first_text else as_number(line, field)

    expected = Expected(Shape.of(model.rows), bool(wildcard), lambda: model.first_text is not None)
    return [[tile(line, field) for field in line.fields] for line in as_table(board, expected).grid(expected)]
