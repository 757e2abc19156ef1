"""The board of a move puzzle, and any board that must be like another, as rows of tiles."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from gridproof.io.errors import naming
from gridproof.io.reader.marks import NO_MARKS, Marks
from gridproof.io.reader.proposals import Doubt, Expected, Line, Note
from gridproof.io.reader.stages import chosen_grid
from gridproof.io.reader.words import as_fraction, as_integer, is_blank
from gridproof.models import rationals
from gridproof.models.errors import InputError, clipped
from gridproof.models.shape import Place, Rows, Shape, Tile, flatten

T = TypeVar("T")

_MOST_NOTES_SHOWN = 12
_WILDCARD = "?"


@dataclass(frozen=True)
class Reading:
    """A board that has been read, and what its text showed besides."""

    rows: list[list[Tile | None]]
    is_contest: bool = False
    is_packed: bool = False  # its rows were single characters with no separator
    first_text: tuple[int, str] | None = None  # the first tile that is not an integer, after its line
    gap: int | None = None  # the empty tile of a sliding puzzle, if it was written as a blank
    with_zeros: Rows | None = None  # the rows as written, if zeros were read as blanks though nothing said so
    notes: tuple[Note, ...] = ()
    marks: Marks = NO_MARKS
    is_rational: bool = False
    letters: Mapping[str, Sequence[Place]] = field(default_factory=dict)  # the blanks that have names

    @cached_property
    def shape(self) -> Shape:
        return Shape.of(self.rows, self.marks.hole)

    @property
    def texts(self) -> set[str]:
        """The tiles of a move board, if they are texts."""
        return {tile for tile in flatten(self.rows) if isinstance(tile, str)} if self.first_text else set()


def described(source: str, notes: Sequence[Note]) -> str:
    """The notes on one text, as one line."""
    shown = [f"line {note.line}: {note.message}" for note in sorted(notes)[:_MOST_NOTES_SHOWN]]
    if len(notes) > len(shown):
        shown.append(f"and {len(notes) - len(shown):,} more")
    return f"{source}, {'; '.join(shown)}"


def is_in_doubt(notes: Sequence[Note]) -> bool:
    """Whether any of the notes is about something that the user may have meant otherwise."""
    return any(note.doubt is not Doubt.NONE for note in notes)


def _is_past_limit(field: str) -> bool:
    """Whether it is a run of digits, which `as_integer` passes over only for its length."""
    return field.isascii() and field.lstrip("+-").isdigit() and field[1:2] not in "+-"


def as_number(field: str, alternative: str = "") -> int:
    """The field's integer. `alternative` ends the message if it has none."""
    number = as_integer(field)
    if number is not None:
        return number
    if _is_past_limit(field):
        raise InputError(f"the tile {clipped(field, 20)} is past the limit of ±2**61")
    raise InputError(f"{clipped(field)!r} is not an integer{alternative}")


def as_rational(field: str, alternative: str = "") -> Tile:
    """The tile for an integer, a fraction or a decimal. `alternative` ends the message if it is none."""
    number = as_fraction(field)
    if number is None:
        raise InputError(f"{clipped(field)!r} is not an integer, a fraction or a decimal{alternative}")
    return rationals.written(number, as_decimal=any(mark in field for mark in ".,"))


def as_text_value(field: str, values: Collection[str]) -> str:
    """A spreadsheet writes the value '8' as 8.0, though it is text."""
    number = None if field in values else as_integer(field)
    return str(number) if number is not None and str(number) in values else field


def converted(lines: Iterable[Line], convert: Callable[[str], T]) -> list[list[T]]:
    """A row for each line. If `convert` refuses a field, the error gets its line."""
    rows = []
    for line in lines:
        try:
            rows.append(list(map(convert, line.fields)))
        except InputError as error:
            raise line.error(str(error)) from None
    return rows


def _as_text(field: str) -> str:
    if not field:
        raise InputError("a tile is missing")
    if not field.strip() or not field.replace("\u200d", "").isprintable():  # that one joins emoji
        raise InputError(f"{clipped(field)!r} is not a tile")
    return field


def read_tiles(
    board: Any,
    size: Shape | None,
    takes_text: Callable[[], bool] = lambda: True,
    find_gap: Callable[[Rows], int | None] = lambda rows: None,
    hole: str | None = None,
) -> Reading:
    """The board of a move puzzle: numbers if every tile is an integer, and else text. `hole` is neither.

    Where one cell among numbers is blank, `find_gap` is asked which tile that stands for.
    """
    marks = NO_MARKS if hole is None else Marks(hole, has_any_text=True)
    grid = chosen_grid(board, Expected(size, takes_text=takes_text, marks=marks))

    def tiles(convert: Callable[[str], Tile | None]) -> list[list[Tile | None]]:
        if hole is None:
            return converted(grid.lines, convert)
        return converted(grid.lines, lambda field: hole if marks.is_hole(field) else convert(field))

    numbers = tiles(as_integer)
    reading = Reading(numbers, is_packed=grid.lines[0].separator == "", notes=grid.notes, marks=marks)
    if not any(None in row for row in numbers):
        return reading
    texts = [
        (line, field)
        for line, row in zip(grid.lines, numbers)
        for field, number in zip(line.fields, row)
        if number is None
    ]
    line, field = texts[0]
    gap = find_gap(numbers) if len(texts) == 1 and is_blank(field) else None
    if gap is not None:
        numbers = [[gap if number is None else number for number in row] for row in numbers]
        return replace(reading, rows=numbers, gap=gap)
    if all(_is_past_limit(field) for _, field in texts):
        tiles(as_number)  # which refuses the first of them
    return replace(reading, rows=tiles(_as_text), first_text=(line.number, field))


def read_like(board: Any, model: Reading, wildcard: str | None = None) -> Reading:
    """A target or a final board: of the model's size, and with tiles of its kind."""
    marks = model.marks
    texts = model.texts
    has_text = model.first_text is not None
    spellings = {as_integer(text): text for text in sorted(texts) if as_integer(text) is not None}

    def is_open(field: str) -> bool:
        return wildcard is not None and field in (wildcard, "")

    def tile(field: str) -> Tile | None:
        if marks.is_hole(field):
            return marks.hole
        if is_open(field):
            return None
        if model.gap is not None and is_blank(field):
            return model.gap
        if model.is_rational:
            return as_rational(field)
        if texts and field not in texts:  # an array of floats has 1.0 for the 1 among decimals
            return spellings.get(as_integer(field), field)
        return as_text_value(field, marks.values) if has_text or marks.values else as_number(field)

    size = Shape.of(model.rows)
    expected = Expected(size, is_open, lambda: has_text, marks=marks, is_rational=model.is_rational)
    grid = chosen_grid(board, expected)
    return Reading(converted(grid.lines, tile), notes=grid.notes, marks=marks)


def require_same_holes(rows: Rows, start: Reading) -> None:
    """The board of an answer must have its holes where the start has them."""
    hole = start.marks.hole
    if hole is None:
        return
    for row, column in start.shape.rectangle.places:
        is_hole = start.rows[row][column] == hole
        if is_hole != (rows[row][column] == hole):
            fault = f"is a hole, and must keep the mark {hole!r}" if is_hole else "is no hole"
            raise InputError(f"r{row + 1}c{column + 1} {fault}")


def read_final_board(board: Any, start: Reading) -> Reading:
    """The board of an answer."""
    final = read_like(board, start)
    require_same_holes(final.rows, start)
    return final


def _with_wildcards(target: Any) -> Any:
    """With `?` for each None."""
    if isinstance(target, tuple | list):
        return list(map(_with_wildcards, target))
    return _WILDCARD if target is None else target


def read_target(target: Any, start: Reading) -> Reading:
    """The target for this start, with None where any tile will do."""
    try:
        with naming("the target"):
            return read_like(target, start, _WILDCARD)
    except InputError as error:
        fault = error
    with suppress(InputError):  # the likeliest cause is a target of another size
        own = Shape.of(read_tiles(_with_wildcards(target), None, hole=start.marks.hole).rows)
        needed = Shape.of(start.rows)
        if own != needed:
            fault = InputError(f"the target is {own}, but the board is {needed}; --target gives another")
    raise fault


def read_lone_target(target: Any, size: Shape | None, marks: Marks) -> Rows:
    """The target where there is no board to go by. A `?` stays as a tile of text."""
    if size:
        any_tiles = Reading(size.fold([_WILDCARD] * size.size), first_text=(1, _WILDCARD), marks=marks)
        target = read_target(target, any_tiles).rows
    with naming("the target"):
        return read_tiles(_with_wildcards(target), size, hole=marks.hole).rows
