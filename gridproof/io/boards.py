"""The board of a move puzzle, and any board that must be like another, as rows of tiles."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gridproof.io.reader.marks import NO_MARKS, Marks
from gridproof.io.reader.proposals import Doubt, Expected, Line, Note
from gridproof.io.reader.stages import chosen_grid
from gridproof.io.reader.words import as_integer, is_blank
from gridproof.models.errors import InputError, clipped
from gridproof.models.shape import Rows, Shape, Tile

_MOST_NOTES_SHOWN = 12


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

    @property
    def shape(self) -> Shape:
        return Shape.of(self.rows, self.marks.hole)

    @property
    def has_text(self) -> bool:
        """Whether the tiles or the values are texts."""
        return self.first_text is not None or bool(self.marks.values)


def described(source: str, notes: Sequence[Note]) -> str:
    """The notes on one text, as one line."""
    shown = [f"line {note.line}: {note.message}" for note in sorted(notes)[:_MOST_NOTES_SHOWN]]
    if len(notes) > len(shown):
        shown.append(f"and {len(notes) - len(shown):,} more")
    return f"{source}, {'; '.join(shown)}"


def is_in_doubt(notes: Sequence[Note]) -> bool:
    """Whether any of the notes is about something that the user may have meant otherwise."""
    return any(note.doubt is not Doubt.NONE for note in notes)


def _require_within_limit(line: Line, field: str) -> None:
    """Refuse a run of digits that `as_integer` passes over for its length."""
    if field.isascii() and field.lstrip("+-").isdigit() and field[1:2] not in "+-":
        raise line.error(f"the tile {clipped(field, 20)} is past the limit of ±2**61")


def as_number(line: Line, field: str, alternative: str = "") -> int:
    """The field's integer. `alternative` ends the message if it has none."""
    number = as_integer(field)
    if number is None:
        _require_within_limit(line, field)
        raise line.error(f"{clipped(field)!r} is not an integer{alternative}")
    return number


def as_text_value(field: str, values: Collection[str]) -> str:
    """A spreadsheet writes the value '8' as 8.0, though it is text."""
    number = None if field in values else as_integer(field)
    return str(number) if number is not None and str(number) in values else field


def _require_text_tiles(texts: Sequence[tuple[Line, str]]) -> None:
    for line, field in texts:
        if not field:
            raise line.error("a tile is missing")
        if not field.strip() or not field.replace("\u200d", "").isprintable():  # that one joins emoji
            raise line.error(f"{clipped(field)!r} is not a tile")
    if all(field.lstrip("+-").isdigit() for _, field in texts):
        _require_within_limit(*texts[0])


def read_tiles(
    board: Any,
    size: Shape | None,
    takes_text: Callable[[], bool] = lambda: True,
    find_gap: Callable[[list[list[Tile | None]]], int | None] = lambda rows: None,
    hole: str | None = None,
) -> Reading:
    """The board of a move puzzle: numbers if every tile is an integer, and else text. `hole` is neither.

    Where one cell among numbers is blank, `find_gap` is asked which tile that stands for.
    """
    marks = Marks(hole, has_any_text=True)
    grid = chosen_grid(board, Expected(size, takes_text=takes_text, marks=marks))

    def tiles(read: Callable[[str], Tile | None]) -> list[list[Tile | None]]:
        return [
            [hole if marks.is_hole(field) else read(field) for field in line.fields] for line in grid.lines
        ]

    numbers = tiles(as_integer)
    reading = Reading(numbers, is_packed=grid.lines[0].separator == "", notes=grid.notes, marks=marks)
    texts = [
        (line, field)
        for line, row in zip(grid.lines, numbers)
        for field, number in zip(line.fields, row)
        if number is None
    ]
    if not texts:
        return reading
    gap = find_gap(numbers) if len(texts) == 1 and is_blank(texts[0][1]) else None
    if gap is not None:
        numbers = [[gap if number is None else number for number in row] for row in numbers]
        return replace(reading, rows=numbers, gap=gap)
    _require_text_tiles(texts)
    line, field = texts[0]
    return replace(reading, rows=tiles(str), first_text=(line.number, field))


def read_like(board: Any, model: Reading, wildcard: str | None = None) -> Reading:
    """A target or a final board: of the model's size, and with tiles of its kind."""
    marks = model.marks
    texts = (
        {tile for row in model.rows for tile in row if isinstance(tile, str)} if model.first_text else set()
    )
    spellings = {as_integer(text): text for text in sorted(texts) if as_integer(text) is not None}

    def is_open(field: str) -> bool:
        return wildcard is not None and field in (wildcard, "")

    def tile(line: Line, field: str) -> Tile | None:
        if marks.is_hole(field):
            return marks.hole
        if is_open(field):
            return None
        if model.gap is not None and is_blank(field):
            return model.gap
        if texts and field not in texts:  # an array of floats has 1.0 for the 1 among decimals
            return spellings.get(as_integer(field), field)
        return as_text_value(field, marks.values) if model.has_text else as_number(line, field)

    expected = Expected(Shape.of(model.rows), is_open, lambda: model.first_text is not None, marks=marks)
    grid = chosen_grid(board, expected)
    rows = [[tile(line, field) for field in line.fields] for line in grid.lines]
    return Reading(rows, notes=grid.notes, marks=marks)


def read_final_board(board: Any, start: Reading) -> Reading:
    """The board of an answer, which must have its holes where the start has them."""
    final = read_like(board, start)
    hole = start.marks.hole
    for number, (row, start_row) in enumerate(zip(final.rows, start.rows), 1):
        for column, (tile, first) in enumerate(zip(row, start_row), 1):
            if hole is not None and (tile == hole) != (first == hole):
                fault = "is no hole" if tile == hole else f"is a hole, and must keep the mark {hole!r}"
                raise InputError(f"r{number}c{column} {fault}")
    return final
