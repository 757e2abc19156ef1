"""Decide how lines of fields make a rectangle. Where two readings fit, ask rather than guess."""

import re
from collections import Counter
from itertools import takewhile
from math import isqrt

from gridproof.io.fields import Line
from gridproof.models.errors import InputError, counted
from gridproof.models.shape import Shape


def _is_word(field: str) -> bool:
    return re.search(r"[^\W\d_]{2}", field) is not None


def _is_prose(line: Line) -> bool:
    is_heading = line.fields[0].endswith(":") or line.fields[0].istitle()
    return (len(line.fields) > 1 or is_heading) and any(map(_is_word, line.fields))


def without_title(lines: list[Line], size: Shape | None, takes_words: bool) -> list[Line]:
    """Drop opening lines of words, if the board below has no such words for them to be a row of."""
    title = list(takewhile(_is_prose, lines))
    if not title or not (board := lines[len(title) :]):
        return lines
    is_spaced = any(len(line.fields) > 1 for line in board)
    if is_spaced and any(_is_word(field) for line in board for field in line.fields):
        return lines
    last, row = title[-1], board[-1].fields
    is_as_wide = len(last.fields) == len(row) and (is_spaced or len(last.fields[0]) == len(row[0]))
    if not is_as_wide or last.fields[-1].endswith(":"):
        return board
    if not takes_words:  # '8 one 6' is a row with a slip in it
        return board if 2 * sum(map(_is_word, last.fields)) > len(row) else lines
    if size is None:
        raise last.error("this may be a title or a row of tiles; say which with --size")
    return board if size.height == len(board) else lines


def _folded(line: Line, shape: Shape) -> list[Line]:
    return [Line(line.number, row) for row in shape.fold(line.fields)]


def _grid(lines: list[Line], size: Shape | None) -> list[Line]:
    if not lines:
        raise InputError("there is no board in it")
    if all(len(line.fields) == 1 for line in lines):
        if size and size.size == len(lines):
            return [Line(row[0].number, [line.fields[0] for line in row]) for row in size.fold(lines)]
        lines = [Line(line.number, list(line.fields[0])) for line in lines]
    if len(lines) == 1:
        count = len(lines[0].fields)
        if size and size.size != count:
            raise lines[0].error(f"it has {counted(count, 'tile')}, but a {size} board has {size.size}")
        side = isqrt(count)
        return _folded(lines[0], size or (Shape(side, side) if side * side == count else Shape(1, count)))
    width = size.width if size else Counter(len(line.fields) for line in lines).most_common(1)[0][0]
    for line in lines:
        if len(line.fields) != width:
            others = f"a {size} board has" if size else "other rows have"
            raise line.error(f"it has {counted(len(line.fields), 'tile')}, but {others} {width}")
    if size and size.height != len(lines):
        raise lines[-1].error(
            f"the board ends after {counted(len(lines), 'row')}, but a {size} board has {size.height}"
        )
    return lines


def _stated_size(line: Line) -> Shape | None:
    text = " ".join(line.fields).strip()
    found = re.fullmatch(r"([1-9][0-9]{0,2})(?:\s*[ x×]\s*([1-9][0-9]{0,2}))?", text)
    try:
        return Shape(int(found[1]), int(found[2] or found[1])) if found else None
    except InputError:
        return None


def _without_trailing_marks(lines: list[Line], size: Shape | None) -> list[Line]:
    """'8,1,6,' ends in a separator, not in a blank, if that is what makes the board fit."""
    width = size.width if size else len(lines)
    trimmed = [Line(n.number, n.fields[:-1]) if n.fields[width:] == [""] else n for n in lines]
    return trimmed if all(len(line.fields) == width for line in trimmed) else lines


def as_grid(lines: list[Line], size: Shape | None) -> list[Line]:
    """Rows of equal length, after an optional size line. Of two readings, `size` or else a square wins."""
    stated = _stated_size(lines[0]) if len(lines) > 1 else None
    if stated is None:
        return _grid(_without_trailing_marks(lines, size), size)
    readings: list[list[Line] | InputError] = []
    for body, shape in (lines[1:], stated), (lines, size):
        try:
            readings.append(_grid(_without_trailing_marks(body, shape), shape))
        except InputError as error:
            readings.append(error)
    sized, whole = readings
    if size not in (None, stated):
        sized = lines[0].error(f"it gives the size {stated}, but the board must be {size}")
    if isinstance(sized, InputError):
        if isinstance(whole, InputError):
            raise sized if len(lines[0].fields) < len(lines[1].fields) else whole
        return whole
    if isinstance(whole, InputError) or stated.is_square:
        return sized
    if len(whole) == len(whole[0].fields):
        return whole
    raise lines[0].error(
        f"this may be the size of a {stated} board or the first row of a {len(whole)}x{len(whole[0].fields)} "
        "board; say which with --size"
    )
