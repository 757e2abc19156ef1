"""What the stages of the reader hand on: lines of fields, and notes of what was left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from gridproof.io.errors import ReadError
from gridproof.io.reader.marks import NO_MARKS, Marks
from gridproof.io.reader.words import as_integer
from gridproof.models.errors import InputError, clipped
from gridproof.models.shape import MAX_SIDE, Shape

MOST_FIELDS = 3 * MAX_SIDE**2 + 10_000  # a board as triples, and some words around it
TOO_LARGE = f"it is past the limit of {MAX_SIDE}x{MAX_SIDE}"


class Doubt(IntEnum):
    """How likely it is that something which was left out belongs to the board."""

    NONE = 0
    SLIGHT = 1  # enough for a warning
    REAL = 2  # it could be tiles, which is an objection to the reading


class Note(NamedTuple):
    """Something that the user is told about a reading."""

    line: int
    message: str
    doubt: Doubt = Doubt.NONE
    subject: str = "a title"  # for a message that sets two readings side by side
    text: str = ""  # that was left out

    @classmethod
    def left_out(cls, line: int, text: str, doubt: Doubt = Doubt.NONE, subject: str = "a title") -> "Note":
        """The note that quotes what was left out."""
        return cls(line, f"left out {clipped(' '.join(text.split()))!r}", doubt, subject, text)

    def unmasked(self, marks: Marks) -> "Note":
        """With the marks back in their places."""
        return self._replace(message=marks.unmasked(self.message), text=marks.unmasked(self.text))


def two_readings(line: int, one: str, other: str, flag: str) -> InputError:
    """The error that names both readings of a text, and the flag that decides."""
    return ReadError(f"this may be {one} or {other}; say which with {flag}", line)


@dataclass(frozen=True)
class Line:
    """A line of the text, split into fields. Rows of single characters have an empty separator."""

    number: int
    fields: list[str]
    separator: str = " "
    text: str = ""
    is_ruler: bool = False  # it is drawn with dashes or the like, though it may still be a row
    is_set_off: bool = False  # a ruler follows this line alone, as after the head of a table

    def holding(self, fields: list[str]) -> "Line":
        """This line with other fields."""
        return replace(self, fields=fields)

    def error(self, problem: str) -> InputError:
        """An error that has this line as its place."""
        return ReadError(problem, self.number)

    def doubt(self, one: str, other: str) -> InputError:
        """The error for a text that can be read in two ways from this line on."""
        return two_readings(self.number, one, other, "--size")


@dataclass(frozen=True)
class Proposal:
    """A reading of the whole text, as far as the stages have taken it."""

    lines: list[Line]
    notes: tuple[Note, ...] = ()
    is_odd: bool = False  # it takes for tiles what looks like a title or labels
    is_sized: bool = False  # the text states its shape, by a size line or by rows in brackets
    format: str = "grid"
    fault: InputError | None = None  # why the lines make no rectangle

    def keeping(self, lines: list[Line], *notes: Note) -> "Proposal":
        """This reading with only these lines. The notes say what became of the rest."""
        return replace(self, lines=lines, notes=self.notes + notes)

    def unmasked(self, marks: Marks) -> "Proposal":
        """With the marks back in their places."""
        if marks.hole is None and not marks.values:
            return self
        lines = [line.holding(list(map(marks.unmasked, line.fields))) for line in self.lines]
        return replace(self, lines=lines, notes=tuple(note.unmasked(marks) for note in self.notes))


@dataclass(frozen=True)
class Expected:
    """What the puzzle says of its board. The two tests of the puzzle are slow, and made only in doubt."""

    size: Shape | None = None
    is_blank: Callable[[str], bool] = lambda field: False
    takes_text: Callable[[], bool] = lambda: True
    takes_shape: Callable[[Shape], bool] = lambda shape: True
    marks: Marks = NO_MARKS

    @property
    def has_blanks(self) -> bool:
        """Whether an empty field may be a cell."""
        return self.is_blank("")

    def is_number_or_blank(self, field: str) -> bool:
        """Whether the field could stand on a board of numbers, or is a mark of the puzzle's own."""
        return as_integer(field) is not None or self.is_blank(field) or self.marks.has(field)

    def is_tile(self, field: str) -> bool:
        """Whether the field could stand on the board."""
        return self.is_number_or_blank(field) or (field != "" and self.takes_text())


def extent(lines: Sequence[Line]) -> tuple[int, int]:
    """The number of lines, and of fields in the longest."""
    return len(lines), max((len(line.fields) for line in lines), default=0)


def a_board(lines: Sequence[Line]) -> str:
    """What a message calls the lines, such as 'a 3x2 board'."""
    height, width = extent(lines)
    return f"a {height}x{width} board"
