"""Leave out a title, closing words and comments, but never a row with a slip in it.

A line of words goes if the board is whole without it. Beside any other board it must be plainly a sentence.
"""

import re
from collections import Counter
from itertools import pairwise, takewhile
from math import isqrt

from gridproof.io.layout import stated_size
from gridproof.io.lines import Expected, Line, as_integer
from gridproof.io.margins import is_run
from gridproof.io.wrapping import has_word


def _filled(line: Line) -> list[str]:
    return [field for field in line.fields if field]


def _has_words(line: Line) -> bool:
    return has_word(" ".join(line.fields))


def _is_number(field: str) -> bool:
    return as_integer(field) is not None or field in "._?*-"


def _may_be_prose(line: Line, is_spaced: bool) -> bool:
    """Where rows are single characters, most lone words are rows."""
    fields = _filled(line)
    if len(fields) == 1 and not is_spaced:
        return _has_words(line) and (fields[0].endswith(":") or fields[0].istitle())
    return _has_words(line) or fields[-1:] == ["="]


def _width(line: Line, is_spaced: bool) -> int:
    """0 for a line that cannot be a row of such a board."""
    return len(line.fields) if is_spaced else len(line.fields[0]) * (len(line.fields) == 1)


def _is_sentence(line: Line, board: list[Line]) -> bool:
    """It has words of a kind that no tile is, and no two numbers in a row."""
    fields = _filled(line)
    has_numbers = any(_is_number(a) and _is_number(b) for a, b in pairwise(fields))
    has_tiles_alike = any(
        re.search("[a-z]{2}", field) for row in board for field in row.fields if has_word(field)
    )
    is_wordy = 2 * sum(map(has_word, fields)) > len(fields) or (fields[0].istitle() and has_word(fields[0]))
    is_language = re.search(r"[^\W\d_A-Z]{2}", " ".join(fields)) and (len(fields) > 1 or not has_tiles_alike)
    return bool(is_language) and is_wordy and not has_numbers


def _has_one_slip(line: Line, board: list[Line]) -> bool:
    """'G IH' or 'lO 2 5': as many tiles as a row has, give or take one, and only one of them is odd."""
    longest, fields = max(len(field) for row in board for field in row.fields), _filled(line)
    odd = [field for field in fields if len(field) > longest or has_word(field)]
    is_near = len(fields) > 1 and abs(len(fields) - len(_filled(board[-1]))) <= 1
    return is_near and len(odd) == 1 and len(odd[0]) <= max(3, 2 * longest) and odd[0].isalnum()


def _is_apart(line: Line, board: list[Line], others: int, is_spaced: bool, expected: Expected) -> bool:
    """Whether a line of words next to the board is no row of it. `others` more such lines may be rows."""
    if not _filled(line):
        return True
    if _has_one_slip(line, board) or is_run(line.fields):  # the margins are not judged here
        return False
    width = _width(board[-1], is_spaced)
    height = len(board) - (
        len(board) > 1 and stated_size(board[0]) is not None and _width(board[0], is_spaced) != width
    )
    is_sentence, is_as_wide = _is_sentence(line, board), _width(line, is_spaced) == width
    if is_sentence and (line.fields[-1] == "" or line.fields[-1].endswith(("?", "!", ":"))):
        return True
    is_whole = height == width or (height == 1 and width > 4 and isqrt(width) ** 2 == width)
    if size := expected.size:
        is_whole = height >= size.height or height * width == size.size
    if not is_as_wide:
        return is_whole or is_sentence
    if size:
        return is_whole
    makes_square = width - 1 - others <= height < width and (height > 1 or width == 2)
    if not expected.takes_text():
        return is_sentence and not makes_square
    is_title = is_sentence and line.fields[0][:1].isupper()
    if makes_square == is_title:
        raise line.doubt("a title", "a row of tiles")
    return is_title


def _above_words(lines: list[Line], expected: Expected) -> list[Line]:
    """Where the tiles are words too, a title shows only by standing, capitalised, above a square."""
    first, *board = lines
    height, width = (expected.size.height, expected.size.width) if expected.size else (len(board),) * 2
    tiles = {field for line in board for field in line.fields}
    if len(board) != height or height < 2 or any(len(line.fields) != width for line in board):
        return lines
    if not _has_words(first) or not first.fields[0][:1].isupper() or tiles.intersection(first.fields):
        return lines
    if expected.size or len(first.fields) != width or first.fields[-1].endswith(":"):
        return board
    if any(tile[:1].isupper() for tile in tiles):
        return lines
    raise first.doubt("a title", "a row of tiles")


def _without_comments(lines: list[Line]) -> list[Line]:
    """A line that opens with # is a row if it is as wide as the rows, or opens as they do."""
    is_marked = [bool(line.fields) and line.fields[0].startswith(("#", "//")) for line in lines]
    if not any(is_marked) or all(is_marked):
        return lines
    rows = [line for line, marked in zip(lines, is_marked) if not marked and not _may_be_prose(line, False)]
    rows = rows or [line for line, marked in zip(lines, is_marked) if not marked]
    if any("#" in "".join(line.fields) for line in rows):
        return lines
    is_spaced = any(len(line.fields) > 1 for line in rows)
    width = max(_width(line, is_spaced) for line in rows)
    return [
        line
        for line, marked in zip(lines, is_marked)
        if not marked or (_width(line, is_spaced) == width and not (width == len(rows) and _has_words(line)))
    ]


def _are_words_the_tiles(above: list[Line], board: list[Line], below: list[Line]) -> bool:
    """As under a size line or a lone word: the lines of words hold more than the rest."""
    if (
        len(board) == len(board[0].fields) == 1
        and _has_words(board[0])
        and any(len(n.fields) > 3 for n in below)
    ):
        return True
    around = above + below
    widths = Counter(len(line.fields) for line in around if len(line.fields) > 1 and all(line.fields))
    return any(
        count > 1 and len(board) < 2 and len(board[0].fields) <= width for width, count in widths.items()
    )


def _after_its_name(line: Line, board: list[Line]) -> Line:
    """'Board: 1 2 5' is the first row, if the board lacks one."""
    width = len(board[0].fields)
    name, row = line.fields[:-width], line.fields[-width:]
    is_row = (
        len(board) + 1 == width and name and name[-1].endswith((":", "=")) and not any(map(has_word, row))
    )
    return line.holding(row) if is_row else line


def without_prose(lines: list[Line], expected: Expected) -> list[Line]:
    lines = _without_comments(lines)
    is_spaced = any(len(line.fields) > 1 and not _may_be_prose(line, True) for line in lines)

    usual = len("".join(lines[len(lines) // 2].fields)) if lines else 0

    def is_around(line: Line) -> bool:
        is_odd_word = len(lines) > 2 and abs(len("".join(line.fields)) - usual) > 2
        return _may_be_prose(line, is_spaced or is_odd_word) or not _filled(line)

    above, below = (list(takewhile(is_around, side)) for side in (lines, reversed(lines)))
    for side in above, below:  # an empty row next to the board may be one of its rows
        while side and not _filled(side[-1]):
            side.pop()
    board = lines[len(above) : len(lines) - len(below)]
    is_mixed = is_spaced and any(map(_has_words, board))
    if not board or ((is_mixed or _are_words_the_tiles(above, board, below)) and expected.takes_text()):
        return _above_words(lines, expected) if len(lines) > 2 else lines
    if above and (first := _after_its_name(above[-1], board)) is not above[-1]:
        above, board = above[:-1], [first, *board]
    while above and not _is_apart(above[-1], board, len(above) + len(below) - 1, is_spaced, expected):
        board.insert(0, above.pop())
    while below and not _is_apart(below[-1], board, len(below) - 1, is_spaced, expected):
        board.append(below.pop())
    return board
