"""Find the boards in a text that holds several: one to a line, under titles, or between gaps or rulers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from gridproof.io.reader.fields import is_ruler
from gridproof.io.reader.words import has_word, is_capitalised, is_marked
from gridproof.models.shape import Shape

_TITLE = "title"
_GAP = "gap"
_HEAD = 1 << 15  # characters, from which it is told how the boards are set apart
_SAMPLE = 9  # boards
_LEAST_IN_A_LINE = 9  # tiles, unless a size is given

ShapeOf = Callable[[str], Shape | None]
"""The shape of the board that a text is, or None if the puzzle cannot take it."""


class Piece(NamedTuple):
    """The text of one board, with any titles above it, and the line at which that begins."""

    line: int
    text: str


def _divider(line: str) -> str | None:
    """What kind of divider the line could be. Each ruler is its own kind, as a board may have some inside."""
    words = line.replace(",", " ").split()
    if not line.strip() or line.startswith("```"):
        return _GAP
    if is_ruler(line):
        return line.strip()
    if words and (
        is_marked(line) or (has_word(line) and (is_capitalised(words[0]) or words[-1].endswith(":")))
    ):
        return _TITLE
    is_numbered = len(words) == 2 and words[0].isalpha() and len(words[0]) > 2 and words[1].isdigit()
    return _TITLE if is_numbered else None


def _pieces(lines: Iterable[str], dividers: set[str] | None) -> Iterator[Piece]:
    """The runs of lines between these kinds of divider. With None, each other line is a board."""
    titles: list[str] = []
    rows: list[str] = []
    first = 0
    for number, line in enumerate(lines, 1):
        kind = _divider(line)
        divides = kind is not None and (dividers is None or kind in dividers)
        if rows and (divides or dividers is None):
            yield Piece(first, "\n".join(titles + rows))
            titles, rows = [], []
        if not titles and not rows:
            first = number
        if not divides and (rows or kind != _GAP):
            rows.append(line)
        elif kind == _TITLE or titles:
            titles.append(line if kind == _TITLE else "")
    if titles or rows:  # a title with no board is kept, so that it is reported
        yield Piece(first, "\n".join(titles + rows))


def _ways_to_divide(lines: Sequence[str]) -> Iterator[set[str] | None]:
    kinds = [kind for kind in dict.fromkeys(map(_divider, lines)) if kind is not None][:_SAMPLE]
    yield set(kinds) | {_TITLE, _GAP}
    yield from ({_TITLE, kind} for kind in kinds)
    yield None


def _are_boards(pieces: Sequence[Piece], count: int, shape_of: ShapeOf, size: Shape | None) -> bool:
    """Whether most of these first pieces are boards, rather than rows or bands of one with a slip."""
    shapes = []
    for piece in pieces:
        shape = shape_of(piece.text)
        if shape is None or shape.size < 4:
            continue
        is_one_line = "\n" not in piece.text.strip()
        is_spaced = any(mark in piece.text.strip() for mark in " \t,;")
        makes_a_square = abs(count - shape.size) <= 1 and (is_spaced or shape.size == _LEAST_IN_A_LINE)
        may_be_a_row = is_one_line and (shape.size < _LEAST_IN_A_LINE or makes_a_square)
        is_titled = _divider(piece.text.partition("\n")[0]) == _TITLE
        if size or (not may_be_a_row and (shape.is_square or is_titled)):
            shapes.append(shape)
    return len(shapes) > 1 and 2 * len(shapes) > len(pieces)


def split_boards(text: str, shape_of: ShapeOf, size: Shape | None) -> Iterator[Piece] | None:
    """The boards of a text that is not one board, or None if it holds no two."""
    head = text[:_HEAD].split("\n")
    for dividers in _ways_to_divide(head):
        pieces = list(_pieces(head, dividers))
        if len(pieces) > 1 and _are_boards(pieces[:_SAMPLE], len(pieces), shape_of, size):
            return _pieces(text.split("\n"), dividers)
    return None
