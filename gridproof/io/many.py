"""Find the boards in a text of several: one to a line, under titles, between gaps or rulers, or stacked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from gridproof.io.reader.game_ids import game_of
from gridproof.io.reader.markup import NAME_OF_SUDOKU
from gridproof.io.reader.table import is_ruler, separator_of, split_line
from gridproof.io.reader.words import as_integer, has_word, is_capitalised, is_marked, with_line_feeds
from gridproof.models.shape import Shape

_TITLE = "title"
_GAP = "gap"
_HEAD = 1 << 15  # characters, from which it is told how the boards are set apart
_SAMPLE = 9  # boards
_LEAST_CELLS = 4
_SLIP_SHARE = 1 / 8  # of a board's text, that a slip may add or take away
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
    if NAME_OF_SUDOKU.match(line) or game_of(line):
        return None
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
    if titles or rows:
        yield Piece(first, "\n".join(titles + rows))


def _with_closing_words(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Words after the last board go with it. A title such as 'Grid 50' lacks its board, and is a fault."""
    last = None
    for piece in pieces:
        lines = piece.text.strip().split("\n")
        are_words = all(_divider(line) in (_TITLE, _GAP) for line in lines)
        if last and are_words and not lines[-1].rstrip(": ")[-1:].isdigit():
            gap = "\n" * (piece.line - last.line - last.text.count("\n"))
            last = Piece(last.line, last.text + gap + piece.text)
            continue
        if last:
            yield last
        last = piece
    if last:
        yield last


def _ways_to_divide(lines: Sequence[str]) -> Iterator[set[str] | None]:
    kinds = [kind for kind in dict.fromkeys(map(_divider, lines)) if kind is not None][:_SAMPLE]
    yield set(kinds) | {_TITLE, _GAP}
    yield from ({_TITLE, kind} for kind in kinds)
    yield None


def _stacked(lines: Sequence[str]) -> list[Piece]:
    """The lines cut into squares, each perhaps under a size line, if that leaves none over."""
    used = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if len(used) < 2:
        return []
    top, row = (split_line(line, separator_of([line])) for _, line in used[:2])
    width = len(row[0]) if len(row) == 1 else len(row)
    height = width + 1 if top in ([str(width)], [str(width)] * 2) else width
    if width < 2 or len(used) % height:
        return []
    blocks = [used[at : at + height] for at in range(0, len(used), height)]
    return [Piece(block[0][0], "\n".join(line for _, line in block)) for block in blocks]


def _is_board(piece: Piece, shape: Shape, count: int) -> bool:
    """Whether it is one of so many boards, rather than a row or a band of one with a slip."""
    text = piece.text.strip()
    is_spaced = any(mark in text for mark in " \t,;")
    makes_a_square = abs(count - shape.size) <= 1 and (is_spaced or shape.size == _LEAST_IN_A_LINE)
    may_be_a_row = "\n" not in text and (shape.size < _LEAST_IN_A_LINE or makes_a_square)
    is_titled = _divider(text.partition("\n")[0]) == _TITLE
    return game_of(text) is not None or (not may_be_a_row and (shape.is_square or is_titled))


def _is_as_long(text: str, other: str) -> bool:
    """Whether it has as many lines, and but for a slip as many characters."""
    return text.count("\n") == other.count("\n") and abs(len(text) - len(other)) <= len(other) * _SLIP_SHARE


def _are_boards(pieces: Sequence[Piece], shape_of: ShapeOf, size: Shape | None) -> bool:
    """Whether most of the first pieces are boards. A faulty one counts if it is as long as a sound one."""
    sample = pieces[:_SAMPLE]
    sound = []
    faulty = []
    for piece in sample:
        shape = shape_of(piece.text)
        if shape is None:
            faulty.append(piece.text)
        elif shape.size >= _LEAST_CELLS and (size or _is_board(piece, shape, len(pieces))):
            sound.append(piece.text)
    slipped = [text for text in faulty if any(_is_as_long(text, other) for other in sound)]
    count = len(sound) + len(slipped)
    return count > 1 and 2 * count > len(sample)


def _split(
    lines: Sequence[str], shape_of: ShapeOf, size: Shape | None, is_counted: bool
) -> Iterator[Piece] | None:
    head = "\n".join(lines)[:_HEAD].split("\n")
    for dividers in _ways_to_divide(head):
        pieces = list(_pieces(head, dividers))
        if len(pieces) > 1 and _are_boards(pieces, shape_of, size):
            return _with_closing_words(_pieces(lines, dividers))

    # With nothing between the boards and no count, a fault may as well be in one tall board.
    pieces = _stacked(lines)
    if len(pieces) < 2 or not _are_boards(pieces, shape_of, size):
        return None
    return iter(pieces) if is_counted or all(shape_of(piece.text) for piece in pieces[:_SAMPLE]) else None


def split_boards(text: str, shape_of: ShapeOf, size: Shape | None) -> Iterator[Piece] | None:
    """The boards of a text that is not one board, or None if it holds no two. Their number may come first."""
    lines = with_line_feeds(text).split("\n")
    count = as_integer(lines[0].strip())
    if count is not None and 1 < count < len(lines):
        pieces = list(_split(["", *lines[1:]], shape_of, size, is_counted=True) or ())
        if len(pieces) == count:
            return iter(pieces)
    return _split(lines, shape_of, size, is_counted=False)
