"""Decide how lines of fields make a rectangle. Where two readings fit, ask rather than guess."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby
from math import isqrt

from gridproof.io.lines import Expected, Line, extent
from gridproof.io.margins import without_empty, without_labels
from gridproof.models.errors import InputError, counted
from gridproof.models.shape import MAX_SIDE, Shape

_SIZE = re.compile(r"(?i)(?:n ?= ?)?([1-9][0-9]{0,8})(?: ?[ x×] ?([1-9][0-9]{0,8}))?")
_CHARACTER = re.compile(".(?:[\u0300-\u036f\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d.)*")  # with its accents


def _folded(line: Line, size: Shape | None) -> list[Line]:
    count = len(line.fields)
    if size and size.size != count:
        raise line.error(f"it has {counted(count, 'tile')}, but a {size} board has {size.size}")
    side = isqrt(count)
    shape = size or (Shape(side, side) if side * side == count else Shape(1, count))
    return [line.holding(row) for row in shape.fold(line.fields)]


def _unpacked(lines: list[Line]) -> list[Line]:
    """Single characters. In '1-2-3' the dashes are none, if that leaves a square."""
    rows = [_CHARACTER.findall(line.fields[0]) for line in lines]
    between = {mark for row in rows for mark in row[1::2]}
    if len(between) == 1 and between < set("-:/、") and all(len(row) == 2 * len(rows) - 1 for row in rows):
        rows = [row[::2] for row in rows]
    return [replace(line, fields=row, separator="") for line, row in zip(lines, rows)]


def _is_in_boxes(lines: list[Line], expected: Expected) -> bool:
    """'53. .7. ...' is nine cells of a Sudoku."""
    fields = [field for line in lines for field in line.fields]
    height, width = len(lines), len("".join(lines[0].fields))
    if not expected.has_blanks or len(fields[0]) < 2 or len(set(map(len, fields))) > 1:
        return False
    if size := expected.size:
        return (height, width) == (size.height, size.width)
    return height == width and any(re.fullmatch(r"0\d+|.*\d.*[._?*x-].*|[._?*x].*\d.*", f) for f in fields)


def _require_one_board(lines: list[Line]) -> None:
    height, width = extent(lines)
    blocks = [len(list(run)) for _, run in groupby(line.number - at for at, line in enumerate(lines))]
    if len(blocks) > 1 and width > 1 and set(blocks) == {width}:
        raise lines[width].doubt(f"a second {width}x{width} board", f"the rest of one of {height}x{width}")


def _grid(lines: list[Line], expected: Expected) -> list[Line]:
    size = expected.size
    lines = without_empty(without_labels(lines, expected), expected) if lines else []
    if not lines or not lines[0].fields:
        raise InputError("there is no board in it")
    lines = without_labels(lines, expected)
    if all(len(line.fields) == 1 for line in lines):
        is_packed = len({len(line.fields[0]) for line in lines}) == 1 and not lines[0].fields[0].isdigit()
        if (
            size
            and size.size == len(lines)
            and not (is_packed and len(lines[0].fields[0]) == len(lines) > 1 and size.width > 1)
        ):
            return [row[0].holding([line.fields[0] for line in row]) for row in size.fold(lines)]
        lines = _unpacked(lines)
    elif _is_in_boxes(lines, expected):
        lines = [line.holding(list("".join(line.fields))) for line in lines]
    if len(lines) == 1 or (size and lines[0].number == lines[-1].number):
        return _folded(lines[0].holding([field for line in lines for field in line.fields]), size)
    width = size.width if size else Counter(len(line.fields) for line in lines).most_common(1)[0][0]
    for line in lines:
        if len(line.fields) != width:
            others = f"a {size} board has" if size else "other rows have"
            raise line.error(f"it has {counted(len(line.fields), 'tile')}, but {others} {width}")
    if size and size.height != len(lines):
        raise lines[-1].error(
            f"the board ends after {counted(len(lines), 'row')}, but a {size} board has {size.height}"
        )
    if not size:
        _require_one_board(lines)
    return lines


def stated_size(line: Line) -> tuple[int, int] | None:
    found = _SIZE.fullmatch(" ".join(line.fields).rstrip())
    return (int(found[1]), int(found[2] or found[1])) if found else None


def _attempt(lines: list[Line], expected: Expected) -> list[Line] | InputError:
    try:
        return _grid(lines, expected)
    except InputError as error:
        return error


def _under_padded_line(
    lines: list[Line], sized: list[Line] | InputError, whole: list[Line] | InputError, expected: Expected
) -> list[Line]:
    """'3,,' is a size line out of a spreadsheet, or a row with two blanks."""
    is_size = not isinstance(sized, InputError) and len(sized) == len(lines) - 1 and lines[0].separator != "|"
    if isinstance(sized, InputError) or not is_size:
        if isinstance(whole, InputError):
            raise whole
        return whole
    if expected.size if isinstance(whole, InputError) else not expected.takes_shape(*extent(whole)):
        return sized
    raise lines[0].doubt("a size line", "a row of the board", "a '.' for each blank")


def as_grid(lines: list[Line], expected: Expected) -> list[Line]:
    """Rows of equal length, after an optional size line. Of two readings, the size or else a square wins."""
    sides = stated_size(lines[0]) if len(lines) > 1 else None
    if sides is None or max(sides) > MAX_SIDE:
        return _grid(lines, expected)
    stated = Shape(*sides)
    sized, whole = _attempt(lines[1:], replace(expected, size=stated)), _attempt(lines, expected)
    if expected.size not in (None, stated):
        sized = lines[0].error(f"it gives the size {stated}, but the board must be {expected.size}")
    if expected.has_blanks and lines[0].fields[-1] == "":
        return _under_padded_line(lines, sized, whole, expected)
    if isinstance(sized, InputError):
        if isinstance(whole, InputError):
            raise sized if len(lines[0].fields) < len(lines[1].fields) else whole
        return whole
    if isinstance(whole, InputError) or whole == sized:
        return sized
    if len(whole) == len(whole[0].fields) and (not stated.is_square or len(whole) == len(lines)):
        return whole
    if stated.is_square:
        return sized
    raise lines[0].doubt(
        f"the size of a {stated} board", "the first row of a {}x{} board".format(*extent(whole))
    )
