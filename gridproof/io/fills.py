"""The board of a fill puzzle: a grid with blanks, CSPLib's triples, or the magic contest's layout."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gridproof.io.boards import Reading, as_number
from gridproof.io.lines import Expected, Line, as_integer
from gridproof.io.tables import as_table
from gridproof.models import values
from gridproof.models.errors import InputError, suggest
from gridproof.models.shape import MAX_SIDE, Shape

FORMATS = ("grid", "triples", "contest")

_BLANK = re.compile(r"|([._?*xX·□-])\1{0,2}|None|null|nan|NaN")
_CONTEST = Shape(3, 3)
_CONTEST_CELLS: dict[tuple[int, ...], tuple[int, ...]] = {(1, 2, 2): (1, 3, 5, 6, 7), (1, 2, 1): (1, 3, 5, 7)}


def _unpadded(lines: list[Line]) -> list[Line]:
    """A spreadsheet fills a short line up with empty fields."""
    filled = (line.holding(" ".join(line.fields).rstrip().split(" ")) for line in lines if any(line.fields))
    return list(filled)


def _contest(lines: list[Line]) -> Reading:
    if (cells := _CONTEST_CELLS.get(tuple(len(line.fields) for line in lines))) is None:
        raise InputError("the contest layout is three lines: r1c2, then r2c1 r2c3, then r3c1 r3c2")
    givens = dict(zip(cells, (as_number(line, field) for line in lines for field in line.fields)))
    return Reading(_CONTEST.fold([givens.get(cell) for cell in range(9)]), is_contest=True)


def _looks_like_triples(lines: list[Line]) -> bool:
    if not lines or len(lines[0].fields) != 2 or any(len(line.fields) != 3 for line in lines[1:]):
        return False
    rows = [[as_integer(field) for field in line.fields] for line in lines]
    if any(None in row for row in rows):
        return False
    order, count = rows[0]
    if count != 3 or order != len(rows) - 1:  # it is no size line
        return len(rows) > 1 or count == 0
    if order == 3 and all(set(row[:2]) <= {1, 2, 3} for row in rows[1:]):
        raise lines[0].doubt("a size line", "the head of three triples", "--format grid|triples")
    return False


def _triples(lines: list[Line]) -> Reading:
    if not lines or len(lines[0].fields) != 2:
        raise InputError("triples begin with a line that holds the order and their number")
    order, count = (as_number(lines[0], field) for field in lines[0].fields)
    if count != len(lines) - 1:
        raise lines[0].error(
            f"it announces {count} triples, or rows of {count}, but {len(lines) - 1} lines follow"
        )
    shape = Shape(order, order)
    givens: dict[int, int] = {}
    for line in lines[1:]:
        if len(line.fields) != 3:
            raise line.error("a triple is a row, a column and a value")
        row, column, value = (as_number(line, field) for field in line.fields)
        if not (1 <= row <= order and 1 <= column <= order):
            raise line.error(f"r{row}c{column} is off the {shape} board")
        if (first := givens.setdefault((row - 1) * order + column - 1, value)) != value:
            raise line.error(f"r{row}c{column} is given as {value}, and before as {first}")
    return Reading(shape.fold([givens.get(cell) for cell in range(shape.size)]))


@dataclass(frozen=True)
class FillReader:
    """`allowed` gives the values for a shape, on which it depends whether 0 is a blank."""

    allowed: Callable[[Shape], values.Values]
    size: Shape | None = None
    format: str | None = None
    blank: str | None = None
    takes_shape: Callable[[Shape], bool] = lambda shape: shape.is_square

    def read(self, board: Any) -> Reading:
        if self.format not in (None, *FORMATS):
            raise InputError(f"unknown format {self.format!r}; {suggest(str(self.format), FORMATS)}")
        expected = Expected(self.size, True, lambda: False, self._takes)
        table = as_table(board, expected)
        if self.format == "contest" or (self.format is None and self._looks_like_contest(table.lines)):
            return _contest(_unpadded(table.lines))
        if self.format == "triples" or (
            self.format is None and not table.are_rows and self._is_triples(table.lines)
        ):
            return _triples(_unpadded(table.lines))
        grid = table.grid(expected)
        has_zero = values.contains(self.allowed(Shape(len(grid), len(grid[0].fields))), 0)
        rows = [[self._tile(line, field) for field in line.fields] for line in grid]
        rows = [[None if tile == 0 and not has_zero else tile for tile in row] for row in rows]
        return Reading([list(row) for row in rows], is_packed=grid[0].separator == "")

    def _takes(self, height: int, width: int) -> bool:
        return max(height, width) <= MAX_SIDE and self.takes_shape(Shape(height, width))

    def _tile(self, line: Line, field: str) -> int | None:
        is_blank = field == self.blank or _BLANK.fullmatch(field)
        return None if is_blank else as_number(line, field, " or a blank")

    def _is_triples(self, lines: list[Line]) -> bool:
        """'3,4,' above four triples came from a spreadsheet; above two rows it is a row with a blank."""
        if (
            lines
            and lines[0].fields[2:] == [""]
            and lines[0].fields[1] == str(len(lines) - 1)
            and len(lines) != 3
        ):
            lines = _unpadded(lines)
        return _looks_like_triples(lines)

    def _looks_like_contest(self, lines: list[Line]) -> bool:
        if tuple(len(line.fields) for line in lines[:4]) not in _CONTEST_CELLS:
            return False
        numbers = [as_integer(field) for line in lines for field in line.fields]
        if not all(numbers) or self.size not in (None, _CONTEST):
            return False
        if list(self.allowed(_CONTEST)[:10]) != list(range(1, 10)):
            return False
        if self.size is None and len(numbers) == 5 and numbers[0] == 2 and set(numbers) <= {1, 2, 3, 4}:
            raise lines[0].doubt("a size line", "the contest layout", "--format grid|contest")
        return True
