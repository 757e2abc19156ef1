"""What the stages of the reader hand on, and the one rule that chooses among their proposals.

These are the objections to a proposal:

- it leaves out something that could be tiles (each such thing is an objection of its own);
- it takes for tiles what looks like a title or labels;
- it has a fault: its rows are uneven, or a field is no tile;
- it is not square, though nothing says that it should not be.

A proposal loses to one that has only some of its objections. No objection outweighs another. So a proposal
that drops a row cannot win by being square or free of faults: its rival stays, and the user is told.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from gridproof.io.errors import ReadError
from gridproof.io.reader.marks import NO_MARKS, Marks
from gridproof.io.reader.words import as_fraction, as_integer
from gridproof.models.errors import InputError, clipped
from gridproof.models.shape import MAX_SIDE, Shape

MOST_FIELDS = 3 * MAX_SIDE**2 + 10_000  # a board as triples, and some words around it
TOO_LARGE = f"it is past the limit of {MAX_SIDE}x{MAX_SIDE}"

_ODD, _FAULTY, _OBLONG = "odd", "faulty", "oblong"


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


def _two_readings(line: int, one: str, other: str, flag: str) -> InputError:
    """The error that names both readings of a text, and the flag that decides."""
    return ReadError(f"this may be {one} or {other}; say which with {flag}", line)


class Line(NamedTuple):
    """A line of the text, split into fields. Rows of single characters have an empty separator."""

    number: int
    fields: list[str]
    separator: str = " "
    text: str = ""
    is_ruler: bool = False  # it is drawn with dashes or the like, though it may still be a row
    is_set_off: bool = False  # a ruler follows this line alone, as after the head of a table

    def holding(self, fields: list[str]) -> "Line":
        """This line with other fields."""
        return self._replace(fields=fields)

    def error(self, problem: str) -> InputError:
        """An error that has this line as its place."""
        return ReadError(problem, self.number)

    def doubt(self, one: str, other: str) -> InputError:
        """The error for a text that can be read in two ways from this line on."""
        return _two_readings(self.number, one, other, "--size")


class Proposal(NamedTuple):
    """A reading of the whole text, as far as the stages have taken it."""

    lines: list[Line]
    notes: tuple[Note, ...] = ()
    is_odd: bool = False  # it takes for tiles what looks like a title or labels
    is_sized: bool = False  # the text states its shape, by a size line or by rows in brackets
    format: str = "grid"
    fault: InputError | None = None  # why the lines make no rectangle

    def keeping(self, lines: list[Line], *notes: Note) -> "Proposal":
        """This reading with only these lines. The notes say what became of the rest."""
        return self._replace(lines=lines, notes=self.notes + notes)

    def unmasked(self, marks: Marks) -> "Proposal":
        """With the marks back in their places."""
        if marks.hole is None and not marks.values:
            return self
        lines = [line.holding(list(map(marks.unmasked, line.fields))) for line in self.lines]
        return self._replace(lines=lines, notes=tuple(note.unmasked(marks) for note in self.notes))


class Expected(NamedTuple):
    """What the puzzle says of its board. Its two tests go through all its rules, so they wait for a doubt."""

    size: Shape | None = None
    is_blank: Callable[[str], bool] = lambda field: False
    takes_text: Callable[[], bool] = lambda: True
    takes_shape: Callable[[Shape], bool] = lambda shape: True
    marks: Marks = NO_MARKS
    is_rational: bool = False

    @property
    def has_blanks(self) -> bool:
        """Whether an empty field may be a cell."""
        return self.is_blank("")

    def is_number_or_blank(self, field: str) -> bool:
        """Whether the field could stand on a board of numbers, or is a mark of the puzzle's own."""
        number = as_fraction(field) if self.is_rational else as_integer(field)
        return number is not None or self.is_blank(field) or self.marks.has(field)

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


def _objections(proposal: Proposal, expected: Expected) -> frozenset[Hashable]:
    objections: set[Hashable] = {note for note in proposal.notes if note.doubt is Doubt.REAL}
    if proposal.is_odd:
        objections.add(_ODD)
    if proposal.fault:
        return frozenset({*objections, _FAULTY})
    fields = {field for line in proposal.lines for field in line.fields}
    if not all(map(expected.is_tile, fields)):
        objections.add(_FAULTY)
    height, width = extent(proposal.lines)
    if height != width and not proposal.is_sized and not expected.size:
        objections.add(_OBLONG)
    return frozenset(objections)


def _distinct(proposals: Iterable[Proposal]) -> list[Proposal]:
    """The first of those that give the same board."""
    distinct: list[Proposal] = []
    boards = []
    for proposal in proposals:
        board = [line.fields for line in proposal.lines]
        if proposal.fault or board not in boards:
            distinct.append(proposal)
        if not proposal.fault:
            boards.append(board)
    return distinct


def _may_fit(proposal: Proposal, expected: Expected) -> bool:
    """Whether the puzzle may take a board of this shape. Uneven rows have none, unless a size says so."""
    if proposal.fault:
        return expected.size is None and max(extent(proposal.lines)) <= MAX_SIDE
    return expected.size is not None or expected.takes_shape(Shape(*extent(proposal.lines)))


def _description(proposal: Proposal, rival: Proposal) -> str:
    if proposal.format != "grid":
        return f"{a_board(proposal.lines)} in the {proposal.format} format"
    subjects = dict.fromkeys(
        note.subject for note in proposal.notes if note.subject and note not in rival.notes
    )
    if proposal.is_sized:
        subjects["a size line"] = None
    return f"{a_board(proposal.lines)} with {' and '.join(subjects)}" if subjects else a_board(proposal.lines)


def _doubt(proposals: Sequence[Proposal]) -> InputError:
    one, other, *_ = sorted(proposals, key=lambda proposal: len(proposal.notes))
    differing = [note.line for note in set(one.notes) ^ set(other.notes)]
    line = min(differing, default=min(one.lines[0].number, other.lines[0].number))
    if one.format != other.format:
        flag = f"--format {one.format}|{other.format}"
    elif extent(one.lines) == extent(other.lines):
        flag = "a '.' for each blank"
    else:
        flag = "--size"
    return _two_readings(line, _description(one, other), _description(other, one), flag)


def _winner(proposals: list[Proposal], expected: Expected) -> Proposal:
    judged = [(proposal, _objections(proposal, expected)) for proposal in proposals]
    if all(objections for _, objections in judged):
        judged = [pair for pair in judged if _may_fit(pair[0], expected)] or judged
    best = [(proposal, own) for proposal, own in judged if not any(other < own for _, other in judged)]

    faulty = [proposal for proposal, objections in best if _FAULTY in objections]
    if faulty:  # the fault of the tidiest tells the most
        return min(faulty, key=lambda proposal: (proposal.fault is not None, len(proposal.lines)))
    if len(best) > 1:
        raise _doubt([proposal for proposal, _ in best])
    [(winner, _)] = best
    return winner


def choose(proposals: Iterable[Proposal], expected: Expected) -> Proposal:
    """The one rectangle that the text can be. Its fields are still to be checked, and may be no tiles."""
    rivals = _distinct(proposals)
    winner = rivals[0] if len(rivals) == 1 else _winner(rivals, expected)
    if winner.fault:
        raise winner.fault
    return winner
