"""The board of a fill puzzle: a grid with blanks, CSPLib's triples, or the magic contest's layout."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from math import sqrt
from typing import Any

from gridproof.io.boards import Reading, as_number, as_text_value, converted
from gridproof.io.reader.layouts import grids
from gridproof.io.reader.marks import NO_MARKS, Marks
from gridproof.io.reader.proposals import Doubt, Expected, Line, Note, Proposal
from gridproof.io.reader.stages import chosen_grid
from gridproof.io.reader.words import as_fraction, as_integer, is_blank
from gridproof.models import values
from gridproof.models.errors import InputError, clipped, listed, suggest
from gridproof.models.shape import Shape, Tile, flatten

FORMATS = ("grid", "triples", "contest")

_USUAL_BLANK = -1  # in published Latin squares
_CONTEST = Shape(3, 3)
_CONTEST_CELLS: dict[tuple[int, ...], tuple[int, ...]] = {(1, 2, 2): (1, 3, 5, 6, 7), (1, 2, 1): (1, 3, 5, 7)}
"""The cells that the contest gives, by how many numbers its lines have."""


def _unpadded(lines: list[Line]) -> list[Line]:
    """A spreadsheet fills a short line up with empty fields."""
    return [line.holding(" ".join(line.fields).rstrip().split(" ")) for line in lines if any(line.fields)]


def _as_grid(givens: Mapping[int, int], shape: Shape, first: Line) -> list[Line]:
    fields = [str(givens.get(cell, "")) for cell in range(shape.size)]
    return [first.holding(row) for row in shape.fold(fields)]


def _contest(lines: list[Line]) -> list[Line]:
    cells = _CONTEST_CELLS.get(tuple(len(line.fields) for line in lines))
    if cells is None:
        raise InputError("the contest layout is three lines: r1c2, then r2c1 r2c3, then r3c1 r3c2")
    numbers = flatten(converted(lines, as_number))
    return _as_grid(dict(zip(cells, numbers)), _CONTEST, lines[0])


def _triples(lines: list[Line]) -> list[Line]:
    if not lines or len(lines[0].fields) != 2:
        raise InputError("triples begin with a line that holds the order and their number")
    head, *triples = lines
    [[order, count]] = converted([head], as_number)
    if count != len(triples):
        raise head.error(f"it announces {count} triples, or rows of {count}, but {len(triples)} lines follow")
    shape = Shape(order, order)
    givens: dict[int, int] = {}
    for line in triples:
        if len(line.fields) != 3:
            raise line.error("a triple is a row, a column and a value")
        [[row, column, value]] = converted([line], as_number)
        if not (1 <= row <= order and 1 <= column <= order):
            raise line.error(f"r{row}c{column} is off the {shape} board")
        earlier = givens.setdefault((row - 1) * order + column - 1, value)
        if earlier != value:
            raise line.error(f"r{row}c{column} is given as {value}, and before as {earlier}")
    return _as_grid(givens, shape, head)


def _in_format(table: Proposal, format: str) -> Proposal:
    read = _contest if format == "contest" else _triples
    try:
        return table._replace(lines=read(_unpadded(table.lines)), format=format)
    except InputError as fault:
        return table._replace(fault=fault, format=format)


def _numbers(lines: list[Line]) -> list[int]:
    """All the fields, if all are integers, and else none."""
    numbers = [as_integer(field) for line in lines for field in line.fields]
    return [] if None in numbers else [number or 0 for number in numbers]


def _looks_like_triples(lines: list[Line]) -> bool:
    """'3,4,' above four triples came from a spreadsheet; above two rows it is a row with a blank."""
    if lines and lines[0].fields[1:] == [str(len(lines) - 1), ""] and len(lines) != 3:
        lines = _unpadded(lines)
    if not lines or len(lines[0].fields) != 2 or any(len(line.fields) != 3 for line in lines[1:]):
        return False
    numbers = _numbers(lines)
    return bool(numbers) and (len(lines) > 1 or numbers[1] == 0)


@dataclass(frozen=True)
class FillReader:
    """`allowed` gives the values for a shape, on which it depends whether 0 is a blank.

    Where the values are texts, `marks` has all that a board of any shape may hold.
    """

    allowed: Callable[[Shape], values.Values]
    size: Shape | None = None
    format: str | None = None
    blank: str | None = None
    takes_shape: Callable[[Shape], bool] = lambda shape: shape.is_square
    marks: Marks = NO_MARKS

    def read(self, board: Any) -> Reading:
        """The givens, with None for each blank."""
        if self.format not in (None, *FORMATS):
            raise InputError(f"unknown format {self.format!r}; {suggest(str(self.format), FORMATS)}")
        expected = Expected(self.size, self._is_blank, lambda: False, self.takes_shape, self.marks)
        grid = chosen_grid(board, expected, self._grids)
        if grid.format != "grid" and not self.marks.values:
            rows: list[list[Tile | None]] = converted(grid.lines, as_integer)
            return Reading(rows, is_contest=grid.format == "contest", notes=grid.notes, marks=self.marks)

        rows = converted(grid.lines, self._tile)
        self._require_no_broken_square(Shape.of(rows), grid.lines[0])
        notes = grid.notes
        if any(_USUAL_BLANK in row for row in rows):
            notes += self._about_usual_blank(grid.lines, rows)
        has_zeros = any(0 in row for row in rows)
        with_zeros = None
        if has_zeros and not values.contains(self.allowed(Shape.of(rows)), 0):
            notes += self._about_zeros(grid.lines, rows)
            with_zeros = rows
            rows = [[None if tile == 0 else tile for tile in row] for row in rows]
        is_packed = grid.lines[0].separator == ""
        return Reading(rows, is_packed=is_packed, with_zeros=with_zeros, notes=notes, marks=self.marks)

    def _is_blank(self, field: str) -> bool:
        """A blank that is a number may be written in any way, as -1.0 for -1."""
        if self.marks.has(field):
            return False
        if field == self.blank or is_blank(field):
            return True
        number = as_integer(self.blank) if self.blank else None
        return number is not None and as_integer(field) == number

    def _tile(self, field: str) -> Tile | None:
        marks = self.marks
        text = as_text_value(field, marks.values) if marks.values else field
        if text in marks.values:
            return text
        if marks.is_hole(field) or self._is_widened_hole(field):
            return marks.hole
        if self._is_blank(field):
            return None
        if not marks.values:
            advice = "; if the values are texts, say so with --values" if field[:1].isalpha() else ""
            if (len(field) == 1 and field.isalpha()) or as_fraction(field) is not None:
                advice += "; for fractions and unknowns, use the preset anymagic or --values rationals"
            return as_number(field, f" or a blank{advice}")
        if as_integer(field) == 0:  # a blank, as among numbers
            return 0
        known = listed(sorted(marks.values))
        raise InputError(f"{clipped(field)!r} is not a blank or one of the values, which are {known}")

    def _is_widened_hole(self, field: str) -> bool:
        """People write ## to keep in line with numbers of two digits."""
        hole = self.marks.hole
        return hole is not None and not hole.isdigit() and field in (hole * 2, hole * 3)

    def _require_no_broken_square(self, shape: Shape, first: Line) -> None:
        """A square in one line, less a cell, is a long row. The rules would refuse that less plainly."""
        side = round(sqrt(shape.size))
        square = Shape(side, side)
        is_flat = min(shape.height, shape.width) == 1 and shape.size != square.size
        if is_flat and not self.takes_shape(shape) and self.takes_shape(square):
            raise first.error(f"it has {shape.size} cells in a line, but a {square} board has {square.size}")

    def _about_usual_blank(self, lines: list[Line], rows: list[list[Tile | None]]) -> tuple[Note, ...]:
        if values.contains(self.allowed(Shape.of(rows)), _USUAL_BLANK):
            return ()
        line = next(line for line, row in zip(lines, rows) if _USUAL_BLANK in row)
        message = f"read {_USUAL_BLANK} as a given; if it is a blank, say so with --blank {_USUAL_BLANK}"
        return (Note(line.number, message, Doubt.SLIGHT),)

    def _about_zeros(self, lines: list[Line], rows: list[list[Tile | None]]) -> tuple[Note, ...]:
        """Zero is a blank where it is no value. But beside other blanks, it may be meant as a given."""
        line = next(line for line, row in zip(lines, rows) if 0 in row)
        advice = "if 0 is a value, say so with --values"
        is_blank_used = any(self.blank in line.fields for line in lines)
        if self.blank is not None and (is_blank_used or as_integer(self.blank) is not None):
            raise line.error(f"0 is neither an allowed value nor the blank {self.blank!r}; {advice}")
        if any(None in row for row in rows):
            message = f"read 0 as a blank, beside blanks of another kind; {advice}"
            return (Note(line.number, message, Doubt.SLIGHT),)
        return ()

    def _grids(self, table: Proposal, expected: Expected) -> Iterator[Proposal]:
        """Another format excludes the grid, unless the text would also do as a size line and its rows."""
        lines = table.lines
        if self.format in ("contest", "triples"):
            yield _in_format(table, self.format)
        elif self.format is None and self._looks_like_contest(lines):
            numbers = _numbers(lines)
            if self.size is None and numbers[0] == 2 and len(numbers) == 5 and set(numbers) <= {1, 2, 3, 4}:
                yield from grids(table, expected)
            yield _in_format(table, "contest")
        elif self.format is None and not table.is_sized and _looks_like_triples(lines):
            triples = _in_format(table, "triples")
            is_size_line = _numbers(lines)[:2] == [len(lines) - 1, 3]
            if is_size_line:
                yield from grids(table, expected)
            if not (is_size_line and triples.fault):
                yield triples
        else:
            yield from grids(table, expected)

    def _looks_like_contest(self, lines: list[Line]) -> bool:
        if tuple(len(line.fields) for line in lines[:4]) not in _CONTEST_CELLS:
            return False
        numbers = _numbers(lines)
        if not numbers or 0 in numbers or self.size not in (None, _CONTEST):
            return False
        return list(self.allowed(_CONTEST)[:10]) == list(range(1, 10))
