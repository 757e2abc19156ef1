"""Boards as people give them, as rows of tiles."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from gridproof.io.fields import Line, split_lines
from gridproof.io.layout import as_grid, without_title
from gridproof.models import values
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.shape import Shape, Tile

FORMATS = ("grid", "triples", "contest")
BLANKS = frozenset([".", "_", "?", "*", "-", "x", "X", ""])
_CONTEST = Shape(3, 3)
_CONTEST_CELLS: dict[tuple[int, ...], tuple[int, ...]] = {(1, 2, 2): (1, 3, 5, 6, 7), (1, 2, 1): (1, 3, 5, 7)}


@dataclass(frozen=True)
class Reading:
    rows: list[list[Tile | None]]
    is_contest: bool = False
    first_text: str | None = None  # where the first tile that is not an integer stands


def as_integer(field: str) -> int | None:
    """Spreadsheets write 8 as 8.0."""
    found = re.fullmatch(r"([-+]?[0-9]{1,400})(?:\.0*)?", field)
    return int(found[1]) if found else None


def _as_field(tile: Any) -> str:
    if tile is None or tile != tile:  # NaN is how arrays mark a blank
        return ""
    if isinstance(tile, int) and tile.bit_length() > 1000:
        raise InputError("a tile is past the limit of ±2**61")
    if isinstance(tile, Iterable) and not isinstance(tile, str):
        raise InputError("a board is rows of tiles, and this nests deeper")
    return str(tile)


def _are_lines(items: list[Any]) -> bool:
    """Whether a flat list holds rows of text, like ['RG', 'GR'], and not tiles, like ['10', '20', '30']."""
    if not items or not all(isinstance(item, str) for item in items):
        return False
    if any(re.search(r"\S[\s,;|]+\S", item) for item in items):
        return True
    is_even = len(set(map(len, items))) == 1 and len(items[0]) > 1
    return is_even and (len(items[0]) == len(items) or None in map(as_integer, items))


def _from_json_object(text: str) -> Any:
    try:
        return json.loads(text)["board"]
    except (ValueError, KeyError, RecursionError):
        raise InputError('line 1: a JSON object must be alone in its file, and have a "board"') from None


def _lines(board: Any) -> tuple[list[Line], bool]:
    """The lines, and whether they are known to be the rows."""
    if isinstance(board, str) and re.match(r"""\s*\{\s*["']""", board):
        board = _from_json_object(board)
    if isinstance(board, str):
        return split_lines(board), False
    if not isinstance(board, Iterable) or isinstance(board, bytes | Mapping):
        raise InputError(f"a board is text or rows of tiles, not {clipped(repr(board))}")
    rows = list(board.tolist() if hasattr(board, "tolist") else board)
    if _are_lines(rows):
        return split_lines("\n".join(rows)), False
    if not all(isinstance(row, Iterable) and not isinstance(row, str) for row in rows):
        return [Line(1, list(map(_as_field, rows)))], False
    return [Line(number, list(map(_as_field, row))) for number, row in enumerate(rows, 1)], True


def _rectangle(lines: list[Line], are_rows: bool, size: Shape | None) -> list[Line]:
    grid = lines if are_rows else as_grid(lines, size)
    shape = Shape.of([line.fields for line in grid])
    if size not in (None, shape):
        raise InputError(f"it is {shape}, but must be {size}")
    return grid


def _number(line: Line, field: str, alternative: str = "") -> int:
    if (number := as_integer(field)) is None:
        raise line.error(f"{clipped(field)!r} is not an integer{alternative}")
    return number


def read_tiles(board: Any, size: Shape | None) -> Reading:
    """The board of a move puzzle: numbers if every tile is an integer, and else text."""
    lines, are_rows = _lines(board)
    grid = _rectangle(lines if are_rows else without_title(lines, size, takes_words=True), are_rows, size)
    for line in grid:
        for field in line.fields:
            if not field or not field.isprintable():
                raise line.error(f"{field!r} is not a tile" if field else "a tile is missing")
    texts = (f"line {n.number}: {clipped(f)!r}" for n in grid for f in n.fields if as_integer(f) is None)
    if first_text := next(texts, None):
        return Reading([list(line.fields) for line in grid], first_text=first_text)
    return Reading([[as_integer(field) for field in line.fields] for line in grid])


def read_like(board: Any, model: Reading, wildcard: str | None = None) -> list[list[Tile | None]]:
    """A target or a final board: of the model's shape, and with tiles of its kind."""
    return [
        [
            None
            if wildcard and field in (wildcard, "")
            else field
            if model.first_text
            else _number(line, field)
            for field in line.fields
        ]
        for line in _rectangle(*_lines(board), Shape.of(model.rows))
    ]


@dataclass(frozen=True)
class FillReader:
    """`allowed` gives the values for a shape, on which it depends whether 0 is a blank."""

    allowed: Callable[[Shape], values.Values]
    size: Shape | None = None
    format: str | None = None
    blank: str | None = None

    def read(self, board: Any) -> Reading:
        if self.format not in (None, *FORMATS):
            raise InputError(f"unknown format {self.format!r}; {suggest(str(self.format), FORMATS)}")
        lines, are_rows = _lines(board)
        lines = lines if are_rows else without_title(lines, self.size, takes_words=False)
        if self.format == "contest" or (self.format is None and self._looks_like_contest(lines)):
            return self._contest(lines)
        if self.format == "triples" or (
            self.format is None and not are_rows and self._looks_like_triples(lines)
        ):
            return self._triples(lines)
        grid = _rectangle(lines, are_rows, self.size)
        has_zero = values.contains(self.allowed(Shape(len(grid), len(grid[0].fields))), 0)
        blanks = {*BLANKS, self.blank}
        rows = [[None if f in blanks else _number(n, f, " or a blank") for f in n.fields] for n in grid]
        return Reading([[None if tile == 0 and not has_zero else tile for tile in row] for row in rows])

    def _looks_like_contest(self, lines: list[Line]) -> bool:
        numbers = [as_integer(field) for line in lines[:3] for field in line.fields]
        if tuple(len(line.fields) for line in lines) not in _CONTEST_CELLS or not all(numbers):
            return False
        if self.size not in (None, _CONTEST) or list(self.allowed(_CONTEST)[:10]) != list(range(1, 10)):
            return False
        if self.size is None and len(numbers) == 5 and numbers[0] == 2 and set(numbers) <= {1, 2, 3, 4}:
            raise lines[0].error(
                "this may be a size line or the contest layout; say which with --format grid|contest"
            )
        return True

    def _contest(self, lines: list[Line]) -> Reading:
        if (cells := _CONTEST_CELLS.get(tuple(len(line.fields) for line in lines))) is None:
            raise InputError("the contest layout is three lines: r1c2, then r2c1 r2c3, then r3c1 r3c2")
        givens = dict(zip(cells, (_number(line, field) for line in lines for field in line.fields)))
        return Reading(_CONTEST.fold([givens.get(cell) for cell in range(9)]), is_contest=True)

    def _looks_like_triples(self, lines: list[Line]) -> bool:
        rows = [[as_integer(field) for field in line.fields] for line in lines]
        if (
            not rows
            or len(rows[0]) != 2
            or any(len(row) != 3 for row in rows[1:])
            or any(None in r for r in rows)
        ):
            return False
        order, count = rows[0]
        if count != 3 or order != len(rows) - 1:  # it is no size line
            return len(rows) > 1 or count == 0
        if order == 3 and all(set(row[:2]) <= {1, 2, 3} for row in rows[1:]):
            raise lines[0].error(
                "this may be a size line or head three triples; say which with --format grid|triples"
            )
        return False

    def _triples(self, lines: list[Line]) -> Reading:
        if not lines or len(lines[0].fields) != 2:
            raise InputError("triples begin with a line that holds the order and their number")
        order, count = (_number(lines[0], field) for field in lines[0].fields)
        if count != len(lines) - 1:
            raise lines[0].error(
                f"it announces {count} triples, or rows of {count}, but {len(lines) - 1} lines follow"
            )
        shape = Shape(order, order)
        givens: dict[int, int] = {}
        for line in lines[1:]:
            if len(line.fields) != 3:
                raise line.error("a triple is a row, a column and a value")
            row, column, value = (_number(line, field) for field in line.fields)
            if not (1 <= row <= order and 1 <= column <= order):
                raise line.error(f"r{row}c{column} is off the {shape} board")
            if (first := givens.setdefault((row - 1) * order + column - 1, value)) != value:
                raise line.error(f"r{row}c{column} is given as {value}, and before as {first}")
        return Reading(shape.fold([givens.get(cell) for cell in range(shape.size)]))
