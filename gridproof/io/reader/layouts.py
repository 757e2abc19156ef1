"""Propose how lines of fields make a rectangle: as they stand, under a size line, packed, or all in a row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import isqrt
from statistics import mode

from gridproof.io.reader.margins import without_empty, without_labels, without_short_ruler
from gridproof.io.reader.proposals import Doubt, Expected, Line, Note, Proposal, a_board, extent
from gridproof.io.reader.words import CHARACTER
from gridproof.models.errors import InputError, counted
from gridproof.models.shape import MAX_SIDE, Shape

_SIZE = re.compile(r"(?i)(?:n ?= ?)?([1-9][0-9]{0,8})(?: ?[ x×] ?([1-9][0-9]{0,8}))?")
_BOX = re.compile(r"0\d+|.*\d.*[._?*xX-].*|[._?*xX].*\d.*")  # digits and blanks that are not one number
_LEAST_FLAT_BOARD = 9  # tiles, in a line that is more likely a board than a row


def is_square_number(count: int) -> bool:
    """Whether so many tiles make a square board."""
    return isqrt(count) ** 2 == count


def stated_size(line: Line) -> tuple[int, int] | None:
    """The height and width, if the line could be a size line."""
    found = _SIZE.fullmatch(" ".join(line.fields).rstrip()) if len(line.text) < 1000 else None
    return (int(found[1]), int(found[2] or found[1])) if found else None


def is_column(fields: Sequence[str], expected: Expected) -> bool:
    """Whether lines of one field each hold a number a line, rather than rows of single characters.

    Such rows are equally long, but for a slip.
    """
    if not fields or sum(not expected.is_number_or_blank(field) for field in fields) > 1:
        return False
    [(length, as_long)] = Counter(map(len, fields)).most_common(1)
    is_nearly_square = length > 2 and abs(length - len(fields)) <= 1
    return length == 1 or (len(fields) - as_long > 1 and not is_nearly_square)


def _folded(line: Line, size: Shape | None) -> list[Line]:
    count = len(line.fields)
    if size and size.size != count:
        raise line.error(f"it has {counted(count, 'tile')}, but a {size} board has {size.size}")
    side = isqrt(count)
    shape = size or (Shape(side, side) if is_square_number(count) else Shape(1, count))
    return [line.holding(row) for row in shape.fold(line.fields)]


def _column_shape(fields: list[str], expected: Expected) -> Shape | None:
    """The shape of the board, if these lone fields are its tiles, one to a line."""
    count = len(fields)
    if expected.size:
        is_packed_square = count > 1 and all(len(field) == count and not field.isdigit() for field in fields)
        fits = expected.size.size == count and not (is_packed_square and expected.size.width > 1)
        return expected.size if fits else None
    if count == 1 or not is_square_number(count):
        return None
    if not is_column(fields, expected):
        are_numbers = all(map(expected.is_number_or_blank, fields))
        length = len(fields[0])
        if not are_numbers or length > 2 or count > MAX_SIDE or expected.takes_shape(Shape(count, length)):
            return None
    return Shape(isqrt(count), isqrt(count))


def _with_column_noted(table: Proposal) -> Proposal:
    """Sixteen lines such as '12' are rows of digits, but the user may have meant a number a line."""
    fields = [line.fields[0] for line in table.lines]
    count = len(fields)
    is_tall = count > 1 and len(fields[0]) <= count // 2
    if not (is_tall and is_square_number(count) and all(map(str.isdigit, fields))):
        return table
    side = isqrt(count)
    message = f"read each digit as a tile; for a number a line, pass --size {side}x{side}"
    return table.keeping(table.lines, Note(table.lines[0].number, message, Doubt.SLIGHT, ""))


def _unpacked(table: Proposal) -> Proposal:
    """Each character as a tile. In '1-2-3' the dashes are none, if that leaves a square."""
    rows = [CHARACTER.findall(line.fields[0]) for line in table.lines]
    between = {mark for row in rows for mark in row[1::2]}
    notes = []
    if len(between) == 1 and between < set("-:/、") and all(len(row) == 2 * len(rows) - 1 for row in rows):
        rows = [row[::2] for row in rows]
        notes.append(Note(table.lines[0].number, f"read {min(between)!r} as a separator"))
    lines = [line._replace(fields=row, separator="") for line, row in zip(table.lines, rows)]
    return table.keeping(lines, *notes)


def _is_in_boxes(lines: list[Line], expected: Expected) -> bool:
    """'53. .7. ...' is nine cells of a Sudoku."""
    if not expected.has_blanks or mode(len(line.fields[0]) for line in lines) < 2:
        return False
    fields = [field for line in lines for field in line.fields]
    [(_, as_long)] = Counter(map(len, fields)).most_common(1)
    if as_long < len(fields) - 1:  # one box may have a slip
        return False
    width = mode(len("".join(line.fields)) for line in lines)
    if expected.size:
        return (len(lines), width) == (expected.size.height, expected.size.width)
    has_marks = any(not expected.is_tile(field) and any(map(expected.marks.has, field)) for field in fields)
    return len(lines) == width and (has_marks or any(map(_BOX.fullmatch, fields)))


def _require_rectangle(lines: list[Line], size: Shape | None) -> None:
    width = size.width if size else mode(len(line.fields) for line in lines)
    for line in lines:
        if len(line.fields) != width:
            others = f"a {size} board has" if size else "other rows have"
            raise line.error(f"it has {counted(len(line.fields), 'tile')}, but {others} {width}")
    if size and size.height != len(lines):
        rows = counted(len(lines), "row")
        raise lines[-1].error(f"the board ends after {rows}, but a {size} board has {size.height}")
    Shape(len(lines), width)  # which refuses one past the limit


def _require_one_board(lines: list[Line], expected: Expected) -> None:
    """Refuse a rectangle that is more likely several boards: squares with gaps between, or one to a line."""
    height, width = extent(lines)
    blocks = [len(list(run)) for _, run in groupby(line.number - at for at, line in enumerate(lines))]
    if len(blocks) > 1 and width > 1 and set(blocks) == {width}:
        raise lines[width].doubt(f"a second {width}x{width} board", f"the rest of one of {height}x{width}")
    if width < _LEAST_FLAT_BOARD or not is_square_number(width):
        return
    if expected.has_blanks:  # one character can hold no value above 9
        marks = {field for line in lines for field in line.fields if expected.marks.has(field)}
        has_holes = any(expected.marks.is_hole(expected.marks.unmasked(mark)) for mark in marks)
        is_one = height == width and (has_holes or len(marks) > isqrt(width))
        are_boards = lines[0].separator == "" and width > 9 and not is_one
    else:
        tiles = set(lines[0].fields)
        are_boards = height != width == len(tiles) and all(set(line.fields) == tiles for line in lines)
    if are_boards:
        raise lines[1].doubt(f"a second {isqrt(width)}x{isqrt(width)} board", f"a row of {a_board(lines)}")


def _laid_out(table: Proposal, expected: Expected) -> Proposal:
    """The table as rows of equal length. Raises InputError if it makes none."""
    size = expected.size
    if not table.lines or not table.lines[0].fields:
        raise InputError("there is no board in it")
    if all(len(line.fields) == 1 for line in table.lines):
        shape = _column_shape([line.fields[0] for line in table.lines], expected)
        if shape:
            rows = [row[0].holding([line.fields[0] for line in row]) for row in shape.fold(table.lines)]
            note = Note(rows[0].number, f"read the column of tiles as a {shape} board", Doubt.SLIGHT)
            return table.keeping(rows) if size else table.keeping(rows, note)
        table = _unpacked(table if size else _with_column_noted(table))
    elif _is_in_boxes(table.lines, expected):
        table = table.keeping([line.holding(list("".join(line.fields))) for line in table.lines])

    lines = table.lines
    if len(lines) == 1 or (size and lines[0].number == lines[-1].number):
        tiles = [field for line in lines for field in line.fields]
        return table.keeping(_folded(lines[0].holding(tiles), size))
    _require_rectangle(lines, size)
    if not size:
        _require_one_board(lines, expected)
    return table


def _attempt(table: Proposal, expected: Expected) -> Proposal:
    try:
        return table if table.fault else _laid_out(table, expected)
    except InputError as fault:
        return table._replace(fault=fault)


def _without_margins(table: Proposal, expected: Expected) -> Iterator[Proposal]:
    for ruled in without_short_ruler(table, expected):
        for unlabelled in without_labels(ruled, expected):
            for trimmed in without_empty(unlabelled, expected):
                has_shrunk = extent(trimmed.lines) != extent(unlabelled.lines)
                if has_shrunk and trimmed.lines and not trimmed.fault:  # which may have laid labels bare
                    yield from without_labels(trimmed, expected)
                else:
                    yield trimmed


def _under_size_line(table: Proposal, expected: Expected) -> Iterator[Proposal]:
    head, *rest = table.lines
    sides = stated_size(head) if rest else None
    if sides is None or max(sides) > MAX_SIDE:
        return
    stated = Shape(*sides)
    is_narrower = len(head.fields) < len(rest[0].fields)
    if expected.size not in (None, stated):
        if is_narrower:
            cause = f"it gives the size {stated}, but the board must be {expected.size}"
            yield table._replace(fault=head.error(cause))
        return

    sized = expected._replace(size=stated)
    if expected.has_blanks and head.fields[-1] == "":  # '3,,' is out of a spreadsheet, or a row with blanks
        note = Note.left_out(head.number, head.text, Doubt.REAL, "a size line")
        tables = [table.keeping(rest, note)] if head.separator != "|" else []
    elif len(head.fields) == len(rest[0].fields) == 2 and head.fields[0].isdigit():
        note = Note(head.number, f"read {' '.join(head.fields)!r} as the size", Doubt.SLIGHT, "a size line")
        tables = list(_without_margins(table.keeping(rest, note), sized))
    else:
        tables = list(_without_margins(table.keeping(rest)._replace(is_sized=True), sized))
    for each in tables:
        grid = _attempt(each, sized)
        if is_narrower or not grid.fault:
            yield grid


def _as_they_stand(table: Proposal, expected: Expected) -> Proposal:
    """Rows in brackets or in lists, which state their own shape."""
    try:
        shape = Shape.of([line.fields for line in table.lines])
        if expected.size not in (None, shape):
            raise InputError(f"it is {shape}, but must be {expected.size}")
    except InputError as fault:
        return table._replace(fault=fault)
    return table


def grids(table: Proposal, expected: Expected) -> Iterator[Proposal]:
    """Each rectangle that the lines may make, or its fault."""
    if table.is_sized:
        yield _as_they_stand(table, expected)
    elif not table.lines:
        yield _attempt(table, expected)
    else:
        for each in _without_margins(table, expected):
            yield _attempt(each, expected)
        yield from _under_size_line(table, expected)
