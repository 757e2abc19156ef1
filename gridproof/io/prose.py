"""Leave out a title, closing words and comments, but never a row that only looks like one."""

import re
from itertools import takewhile

from gridproof.io.lines import Expected, Line, as_integer
from gridproof.io.wrapping import has_word


def _filled(line: Line) -> list[str]:
    return [field for field in line.fields if field]


def _is_word(field: str) -> bool:
    return has_word(field) and field.lower() not in ("xx", "nan", "none", "null")


def _has_words(line: Line) -> bool:
    return has_word("".join(line.fields)) and any(map(_is_word, line.fields))


def _is_prose(line: Line, is_spaced: bool) -> bool:
    """'8 one' is a row with slips in it. Where rows are single characters, most lone words are rows."""
    if not _has_words(line):
        return False
    first, *others = fields = _filled(line)
    if not others:
        return is_spaced or first.endswith(":") or first.istitle()
    opens_as_a_row = as_integer(first) is not None or first in "._?*-"
    return not opens_as_a_row or 2 * sum(map(_is_word, fields)) > len(fields)


def _width(line: Line, is_spaced: bool) -> int:
    """0 for a line that cannot be a row of such a board."""
    return len(line.fields) if is_spaced else len(line.fields[0]) * (len(line.fields) == 1)


def _is_apart(line: Line, board: list[Line], others: int, is_spaced: bool, expected: Expected) -> bool:
    """Whether a line of words next to the board is no row of it. `others` more such lines may be rows."""
    width, text = _width(board[-1], is_spaced), " ".join(_filled(line))
    is_wordy = 2 * sum(map(_is_word, line.fields)) > len(_filled(line))
    is_padded = is_wordy and (line.fields[-1] == "" or text.endswith(("?", "!", ":")))
    if _width(line, is_spaced) != width or is_padded:
        return True
    if expected.size:
        return len(board) >= expected.size.height
    if width - 1 - others <= len(board) < width and (len(board) > 1 or width == 2):
        return False  # it makes the board square
    if not expected.takes_text():
        return _is_word(line.fields[0]) or is_wordy
    is_lower_case = any(re.search("[a-df-wyz]", "".join(row.fields)) for row in board)  # not 3x3 or 1e3
    if is_wordy and text[0].isupper() and not text.isupper() and not is_lower_case:
        return True
    raise line.doubt("a title", "a row of tiles")


def _above_words(lines: list[Line], expected: Expected) -> list[Line]:
    """Where the tiles are words too, a title shows only by standing above a square."""
    first, *board = lines
    height, width = (expected.size.height, expected.size.width) if expected.size else (len(board),) * 2
    if len(board) != height or height < 2 or any(len(line.fields) != width for line in board):
        return lines
    if expected.size or len(first.fields) != width or first.fields[-1].endswith(":"):
        return board
    if first.fields[0].istitle() and not any(line.fields[0].istitle() for line in board):
        raise first.doubt("a title", "a row of tiles")
    return lines


def _without_comments(lines: list[Line]) -> list[Line]:
    """A line that opens with # is a row only if it is as wide as the rows."""
    is_marked = [bool(line.fields) and line.fields[0].startswith(("#", "//")) for line in lines]
    if not any(is_marked) or all(is_marked):
        return lines
    rows = [line for line, marked in zip(lines, is_marked) if not marked and not _is_prose(line, False)]
    is_spaced = any(len(line.fields) > 1 for line in rows)
    width = max((_width(line, is_spaced) for line in rows), default=0)
    is_square_without = width == len(rows) and not any("#" in "".join(n.fields) for n in rows)
    return [
        line
        for line, marked in zip(lines, is_marked)
        if not marked or (_width(line, is_spaced) == width and not (is_square_without and _has_words(line)))
    ]


def without_prose(lines: list[Line], expected: Expected) -> list[Line]:
    lines = _without_comments(lines)
    is_spaced = any(len(line.fields) > 1 and not _has_words(line) for line in lines)

    def is_around(line: Line) -> bool:
        return _is_prose(line, is_spaced) or not _filled(line)

    above, below = (list(takewhile(is_around, side)) for side in (lines, reversed(lines)))
    for side in above, below:  # an empty row next to the board may be one of its rows
        while side and not _filled(side[-1]):
            side.pop()
    board = lines[len(above) : len(lines) - len(below)]
    if not board or (is_spaced and any(map(_has_words, board)) and expected.takes_text()):
        return _above_words(lines, expected) if len(lines) > 2 else lines
    while above and not _is_apart(above[-1], board, len(above) + len(below) - 1, is_spaced, expected):
        board.insert(0, above.pop())
    while below and not _is_apart(below[-1], board, len(below) - 1, is_spaced, expected):
        board.append(below.pop())
    return board
