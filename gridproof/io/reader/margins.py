"""Propose a table without its margins: labels of rows and columns, and rows or columns that hold nothing."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from gridproof.io.reader.proposals import Doubt, Expected, Line, Note, Proposal, a_board, extent
from gridproof.io.reader.words import has_word, is_blank
from gridproof.models.errors import counted

_FIRST_LABEL = re.compile(r"(?P<name>[^\W\d]*?)(?P<first>[01Aa])(?P<end>:?)")
_STUB = re.compile(r"\s*[^\s|]+\s*\|[^|]*\|?\s*")  # a bar follows the first field, and no other
_BULLETS = ("-", "*", "+")


def is_run(labels: Sequence[str]) -> bool:
    """Whether the labels count up: A B C, or 0 1 2, or r1 r2 r3."""
    found = _FIRST_LABEL.fullmatch(labels[0]) if len(labels) > 1 else None
    if not found:
        return False
    first = found["first"]
    for at, label in enumerate(labels):
        mark = int(first) + at if first.isdigit() else chr(ord(first) + at)
        if label != f"{found['name']}{mark}{found['end']}":
            return False
    return True


def _note(line: Line, labels: Sequence[str], doubt: Doubt, subject: str = "labels") -> Note:
    return Note.left_out(line.number, " ".join(labels), doubt, subject)


def _is_pandas_head(labels: Sequence[str], below: Sequence[Line]) -> bool:
    """pandas counts columns from 0. In a column with a blank it writes every tile as 8.0, but no label."""
    return labels[0] == "0" and any(field.endswith(".0") for line in below for field in line.fields)


def _without_first_fields(lines: Sequence[Line]) -> list[Line]:
    return [line.holding(line.fields[1:]) for line in lines]


def _without_one_run(
    table: Proposal, labels: list[str], rest: list[Line], is_set_off: bool, expected: Expected
) -> Iterator[Proposal]:
    """The first row or column counts up. It is labels if it is unlike the tiles, or is set off from them."""
    tiles = {field for line in rest for field in line.fields}
    are_numbers = labels[0].isdigit()
    lettered = sum(field[:1].isalpha() and not is_blank(field) for line in rest for field in line.fields)
    are_unlike = not are_numbers and lettered == 0
    are_unlike_but_for_a_slip = not are_numbers and lettered == 1 and (is_set_off or len(labels[0]) > 1)
    name = labels[0].rstrip("01:")  # as in col1
    are_named = has_word(name) and not any(tile.startswith(name) for tile in tiles)
    has_numbered_tile = any(tile[-1:].isdigit() for tile in tiles)
    are_alone_numbered = not are_numbers and len(labels[0]) > 1 and not has_numbered_tile
    if are_named or (are_unlike and (is_set_off or len(labels[0]) > 1)):
        yield table.keeping(rest, _note(table.lines[0], labels, Doubt.NONE))
        return
    yield table._replace(is_odd=True) if are_unlike_but_for_a_slip else table
    is_csv_from_zero = labels[0] == "0" and table.lines[0].separator != " "  # as pandas writes
    do_recur = 2 * len(tiles.intersection(labels)) > len(labels)
    is_index = is_csv_from_zero and (do_recur or expected.has_blanks or expected.size)
    if are_unlike or are_unlike_but_for_a_slip or are_alone_numbered or is_set_off or is_index:
        doubt = Doubt.REAL if all(map(expected.is_tile, labels)) else Doubt.NONE
        yield table.keeping(rest, _note(table.lines[0], labels, doubt))


def _without_both_runs(table: Proposal, inside: list[Line], expected: Expected) -> Iterator[Proposal]:
    """The rows and the columns both count up, and the corner is empty or missing."""
    head, *rest = table.lines
    labels = [field for field in head.fields if field] + [line.fields[0] for line in rest]
    doubt = Doubt.NONE
    if all(label.isdigit() for label in labels):
        doubt = Doubt.SLIGHT
        if head.fields[0] == "" and expected.has_blanks and not _is_pandas_head(labels, inside):
            doubt = Doubt.REAL
            yield table._replace(is_odd=True)
    yield table.keeping(inside, _note(head, labels, doubt))


def without_labels(table: Proposal, expected: Expected) -> Iterator[Proposal]:
    """The table as it stands, or without its labels, or both."""
    head, *rest = table.lines
    widths = {len(line.fields) for line in rest}
    if len(widths) != 1 or min(widths) < 2:
        yield table
        return
    inner_width = min(widths) - 1
    has_corner = head.fields[:-inner_width] in ([], [""])
    stub = [line.fields[0] for line in table.lines]
    if has_corner and is_run(head.fields[-inner_width:]) and is_run(stub[1:]):
        yield from _without_both_runs(table, _without_first_fields(rest), expected)
    elif len(head.fields) not in widths:
        yield table
    elif is_run(head.fields) and head.separator != " " and _is_pandas_head(head.fields, rest):
        yield table.keeping(rest, _note(head, head.fields, Doubt.SLIGHT))
    elif is_run(head.fields):
        yield from _without_one_run(table, head.fields, rest, head.is_set_off, expected)
    elif is_run(stub):
        is_set_off = all(_STUB.fullmatch(line.text) for line in table.lines)
        yield from _without_one_run(table, stub, _without_first_fields(table.lines), is_set_off, expected)
    elif stub[0] in _BULLETS and len(set(stub)) == 1 and head.separator != "|":
        yield table
        doubt = Doubt.REAL if expected.is_tile(stub[0]) else Doubt.NONE
        yield table.keeping(_without_first_fields(table.lines), _note(head, stub, doubt, "bullets"))
    else:
        yield table


def without_short_ruler(table: Proposal, expected: Expected) -> Iterator[Proposal]:
    """The second line of a Markdown table is a ruler, though '|-|-|' may be a row of tiles or blanks."""
    lines = table.lines
    if len(lines) < 2 or lines[1].separator != "|" or set(lines[1].fields) not in ({"-"}, {"--"}, {"---"}):
        yield table
        return
    head, ruler, *body = lines
    ruled = [head._replace(is_set_off=True), *body]
    if expected.has_blanks or any(ruler.fields[0] in line.fields for line in ruled):
        yield table
        yield table.keeping(ruled, Note.left_out(ruler.number, ruler.text, Doubt.SLIGHT, "a ruler"))
    else:
        yield table.keeping(ruled)


def _evened(lines: list[Line], expected: Expected) -> list[Line]:
    """Editors strip the tabs at the end of a line, and people end only some lines with a comma."""
    _, width = extent(lines)
    is_stripped = expected.has_blanks and lines[0].separator == "\t"
    is_last_empty = all(line.fields[width - 1 :] in ([], [""]) for line in lines)
    evened = []
    for line in lines:
        missing = width - len(line.fields)
        may_pad = is_stripped or not any(line.fields) or (is_last_empty and missing == 1)
        evened.append(line.holding(line.fields + [""] * missing) if may_pad else line)
    return evened


def _dropped(table: Proposal, rows: Sequence[int], columns: Sequence[int], doubt: Doubt) -> Proposal:
    """Without these empty rows and columns. Where none could be a cell, that needs no note."""
    no_rows = set(rows)
    no_columns = set(columns)
    lines = [
        line.holding([field for at, field in enumerate(line.fields) if at not in no_columns])
        for at, line in enumerate(table.lines)
        if at not in no_rows
    ]
    notes = []
    if rows and doubt:
        message = f"left out {counted(len(rows), 'empty row')}"
        notes.append(Note(table.lines[rows[0]].number, message, doubt, "empty rows"))
    if columns and doubt:
        message = f"left out {counted(len(columns), 'empty column')}"
        notes.append(Note(table.lines[0].number, message, doubt, "empty columns"))
    return table.keeping(lines, *notes)


def _some_of(empty: list[int], count: int) -> list[int] | None:
    """So many of the empty rows or columns, if it makes no difference which."""
    runs = len(list(groupby(at - rank for rank, at in enumerate(empty))))
    return empty[len(empty) - count :] if count in (0, len(empty)) or runs == 1 else None


def _trailing(empty: list[int], total: int) -> list[int]:
    """Those of the empty rows or columns that come after all the others."""
    return list(takewhile(set(empty).__contains__, reversed(range(total))))[::-1]


def _without_spare_blanks(
    table: Proposal, rows: list[int], columns: list[int], expected: Expected
) -> Proposal | None:
    """Where cells may be blank, empty rows and columns go only as far as gives the board its shape."""
    lines = table.lines
    height, width = extent(lines)
    side = min(height, width)
    spare_rows = height - (expected.size.height if expected.size else side)
    spare_columns = width - (expected.size.width if expected.size else side)
    are_empty = 0 <= spare_rows <= len(rows) and 0 <= spare_columns <= len(columns)
    if not are_empty or spare_rows + spare_columns == 0:
        return None

    last_columns = _trailing(columns, width)  # separators that end every line
    gone_columns = _some_of(last_columns if len(last_columns) >= spare_columns else columns, spare_columns)
    gone_rows = _some_of(rows, spare_rows)
    if gone_rows is None or gone_columns is None:
        which = "rows" if gone_rows is None else "columns"
        fault = lines[0].error(f"some empty {which} must be blanks, and some not; write the blanks as '.'")
        return table._replace(fault=fault)
    kept = _dropped(table, gone_rows, gone_columns, Doubt.REAL)
    if expected.size:
        return kept
    if not any("" in line.fields for line in kept.lines):  # blanks are written in another way
        return _dropped(table, gone_rows, gone_columns, Doubt.NONE)

    # A spreadsheet leaves out an empty last row or column, so a gap within may be blanks of a larger board.
    gone = gone_rows or gone_columns
    if gone[0] > 0 and gone[-1] < max(height, width) - 1:
        return table._replace(fault=lines[0].doubt(a_board(lines), f"{a_board(kept.lines)} with a gap"))
    is_padded_both_ways = height - 1 in rows and width - 1 in columns
    if is_padded_both_ways and spare_columns != 1:
        fault = lines[0].doubt(a_board(kept.lines), "a smaller one with empty rows and columns")
        return table._replace(fault=fault)
    return kept


def without_empty(table: Proposal, expected: Expected) -> Iterator[Proposal]:
    """The table as it stands, and without rows or columns that hold nothing."""
    if not any("" in line.fields for line in table.lines):
        yield table
        return
    lines = _evened(table.lines, expected)
    height, width = extent(lines)
    if any(len(line.fields) != width for line in lines):
        yield table
        return
    table = table.keeping(lines)
    rows = [at for at, line in enumerate(lines) if not any(line.fields)]
    columns = [at for at, column in enumerate(zip(*(line.fields for line in lines))) if not any(column)]

    if height == 1:
        yield table
        if width > 1 and width - 1 in columns:
            yield _dropped(table, [], [width - 1], Doubt.REAL if expected.has_blanks else Doubt.NONE)
    elif expected.has_blanks:
        trimmed = _without_spare_blanks(table, rows, columns, expected)
        yield table
        if trimmed:
            yield trimmed
    else:
        bare = _dropped(table, rows, columns, Doubt.NONE)
        if height == width and len(set(extent(bare.lines))) > 1 and not expected.size:
            fault = lines[0].doubt(f"{a_board(lines)} that lacks tiles", a_board(bare.lines))
            bare = table._replace(fault=fault)
        yield bare
