"""Leave out the margins of a table: labels of rows and columns, and rows or columns that hold nothing."""

import re
from collections.abc import Sequence
from itertools import groupby

from gridproof.io.lines import Expected, Line, extent
from gridproof.io.wrapping import has_word

_BULLETS = ("-", "*", "+")
_FILLERS = ("", "-", "--", "---")  # '|-|-|' rules off the head of a Markdown table


def is_run(labels: Sequence[str]) -> bool:
    """A B C, or 0 1 2, or r1 r2 r3."""
    if len(labels) < 2 or not (found := re.fullmatch(r"([^\W\d]*?)([01Aa])(:?)", labels[0])):
        return False
    before, first, after = found.groups()
    marks = (int(first) + at if first.isdigit() else chr(ord(first) + at) for at in range(len(labels)))
    return all(label == f"{before}{mark}{after}" for label, mark in zip(labels, marks))


def _are_numbers(fields: Sequence[str]) -> bool:
    return all(field.isdigit() for field in fields)


def _is_wanted(height: int, width: int, expected: Expected) -> bool:
    return (
        (height, width) == (expected.size.height, expected.size.width) if expected.size else height == width
    )


def _are_labels(
    labels: list[str], body: list[Line], whole: list[Line], is_set_off: bool, expected: Expected
) -> bool:
    """Whether the first row or column, which counts up, labels the rest."""
    is_plain = _are_numbers(labels) and whole[0].separator == " " and not is_set_off
    if is_plain:
        return False
    tiles = {field for line in body for field in line.fields}
    is_other_kind = not _are_numbers(labels) and not any(t[:1].isalpha() for t in tiles - {"x", "X"})
    name = labels[0].rstrip("01:")  # as in col1
    if has_word(name) and not any(tile.startswith(name) for tile in tiles):
        return True
    if is_other_kind and len(labels[0]) > 1:
        return True
    if _is_wanted(*extent(whole), expected):
        return False
    if is_other_kind and not expected.takes_text():
        return True
    if not _is_wanted(*extent(body), expected):
        return False
    is_marked = is_set_off or labels[0] == "0"  # as pandas counts
    if (is_other_kind and is_set_off) or (is_marked and not expected.takes_shape(*extent(whole))):
        return True
    is_likely = is_other_kind or (is_marked and len(tiles.intersection(labels)) > len(labels) / 2)
    if is_likely and not expected.size:
        raise _doubt(whole, body, "labels")
    return is_likely or (is_marked and expected.size is not None)


def _doubt(whole: list[Line], body: list[Line], what: str) -> Exception:
    return whole[0].doubt(
        "a {}x{} board".format(*extent(whole)), "a {}x{} board with ".format(*extent(body)) + what
    )


def without_labels(lines: list[Line], expected: Expected) -> list[Line]:
    if len(lines) < 2 or len({len(line.fields) for line in lines[1:]}) > 1 or len(lines[1].fields) < 2:
        return lines
    head, rest = lines[0].fields, lines[1:]
    inside = [line.holding(line.fields[1:]) for line in rest]
    width, stub = len(inside[0].fields), [line.fields[0] for line in rest]
    if is_run(head[-width:]) and is_run(stub) and head[:-width] in ([], [""]):
        if len(head) == width or not expected.has_blanks or not _are_numbers(head[1:] + stub):
            return inside
        if expected.size:
            return inside if _is_wanted(*extent(inside), expected) else lines
        raise _doubt(lines, inside, "labels")
    if len(head) != width + 1:
        return lines
    if is_run(head) and _are_labels(head, rest, lines, lines[0].is_set_off, expected):
        return rest
    stub, inside = [head[0], *stub], [lines[0].holding(head[1:]), *inside]
    is_list = stub[0] in _BULLETS and len(set(stub)) == 1 and lines[0].separator != "|"
    is_no_tile = not expected.has_blanks and not any(stub[0] in line.fields for line in inside)
    if is_list and (_is_wanted(*extent(inside), expected) or (is_no_tile and not expected.size)):
        if (
            expected.size
            or not expected.takes_shape(*extent(lines))
            or not (expected.has_blanks or expected.takes_text())
        ):
            return inside
        raise _doubt(lines, inside, "bullets")
    has_stub = all(line.has_stub for line in lines)
    return inside if is_run(stub) and _are_labels(stub, inside, lines, has_stub, expected) else lines


def _dropping(is_empty: list[bool], count: int) -> list[int] | None:
    """Which `count` of the empty rows or columns go, if it makes no difference which."""
    empty = [at for at, flag in enumerate(is_empty) if flag]
    runs = sum(flag for flag, _ in groupby(is_empty))
    return (
        empty[len(empty) - count :]
        if count in (0, len(empty)) or (runs == 1 and 0 < count < len(empty))
        else None
    )


def _dropped(lines: list[Line], rows: Sequence[int], columns: Sequence[int]) -> list[Line]:
    no_rows, no_columns = set(rows), set(columns)
    return [
        line.holding([field for at, field in enumerate(line.fields) if at not in no_columns])
        for at, line in enumerate(lines)
        if at not in no_rows
    ]


def _evened(lines: list[Line], expected: Expected) -> list[Line]:
    """Editors strip the tabs at the end of a line, and people end only some lines with a comma."""
    width = extent(lines)[1]
    is_stripped = (
        lines[0].separator == "\t" and any("" in line.fields for line in lines) and expected.has_blanks
    )
    only_in_last = all(line.fields[width - 1 :] in ([], [""]) for line in lines)
    return [
        line.holding(line.fields + [""] * (width - len(line.fields)))
        if is_stripped or not any(line.fields) or (only_in_last and len(line.fields) == width - 1)
        else line
        for line in lines
    ]


def without_empty(lines: list[Line], expected: Expected) -> list[Line]:
    """Where a cell may be blank, an empty row or column goes only if that gives the board its shape."""
    if not any(filler in line.fields for line in lines for filler in _FILLERS):
        return lines
    height, width = extent(evened := _evened(lines, expected))
    if height < 2 or any(len(line.fields) != width for line in evened):
        return lines
    fillers = _FILLERS if lines[0].separator == "|" else ("",)
    rows = [line.fields[0] in fillers and len(set(line.fields)) == 1 for line in evened]
    columns = [not any(column) for column in zip(*(line.fields for line in evened))]
    bare = _dropped(evened, _dropping(rows, sum(rows)) or (), _dropping(columns, sum(columns)) or ())
    if not expected.has_blanks:
        if bare and height == width and len(set(extent(bare))) > 1 and not expected.size:
            raise lines[0].doubt(
                f"a {height}x{width} board that lacks tiles", "one of {}x{}".format(*extent(bare))
            )
        return bare
    size, side = expected.size, min(height, width)
    excess = (height - size.height, width - size.width) if size else (height - side, width - side)
    if excess == (0, 0) or excess[0] > sum(rows) or excess[1] > sum(columns) or min(excess) < 0:
        return evened
    gone_rows, gone_columns = _dropping(rows, excess[0]), _dropping(columns, excess[1])
    if gone_rows is None or gone_columns is None:
        if not size and expected.takes_shape(height, width):
            return evened
        which = "rows" if gone_rows is None else "columns"
        raise lines[0].error(f"some empty {which} must be blanks, and some not; write the blanks as '.'")
    kept = _dropped(evened, gone_rows, gone_columns)
    if size or not any("" in line.fields for line in kept):
        return kept
    # A spreadsheet leaves out an empty last row or column, so a gap within may be blanks of a larger board.
    gaps = [at for at in gone_rows if not any(evened[at].fields)] or gone_columns
    is_within = bool(gaps) and gaps[0] > 0 and gaps[-1] < max(height, width) - 1
    if not expected.takes_shape(height, width) and not is_within:
        if (excess[1] == 1 and not columns[-2]) or not (rows[-1] and columns[-1]):
            return kept
        raise lines[0].doubt(f"a {side}x{side} board", "a smaller one with empty rows and columns")
    raise _doubt(evened, kept, f"empty {'rows' if excess[0] else 'columns'}")
