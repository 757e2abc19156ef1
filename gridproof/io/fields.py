"""Split lines of text into fields, leaving out what only decorates them."""

import csv
import re
from bisect import bisect
from collections.abc import Iterable, Sequence

from gridproof.io.lines import Line
from gridproof.io.wrapping import has_word, is_aside

_RULER = re.compile(r"[-=+|:_~*#\s\u2500-\u257f¯‾]+")
_SURE_RULER = re.compile(r"---|===|___|~~~|\*\*\*|###|[\u2500-\u257f¯‾]|-\+|\+-|-:|:-")
_EMPHASIS = re.compile(r"(\*\*?|__?|`)([^*_`]*\w[^*_`]*|\.)\1|`(.)`|\\([*_])")


def _without_marks(field: str, has_emphasis: bool) -> str:
    if len(field) >= 2 and field[0] == field[-1] and field[0] in "\"'":
        return field[1:-1].strip()
    found = _EMPHASIS.fullmatch(field) if has_emphasis else None
    return found[2] or found[3] or found[4] if found else field


def _has_emphasis(rows: Iterable[list[str]]) -> bool:
    """Among rows or boxes of single characters, '_5_' is a five between two blanks."""
    rows = [row for row in rows if not has_word("".join(row))]
    fields = [field for row in rows for field in row]
    are_all_marked = all(_EMPHASIS.fullmatch(field) or not field.strip("_") for field in fields)
    return not rows or (max(map(len, rows)) > 1 and (len(set(map(len, fields))) > 1 or are_all_marked))


def _separator(lines: Sequence[str]) -> str | None:
    """The mark that most lines hold; a title or a size line need not."""
    lines = [re.sub(r'"[^"]*"', "0", line) for line in lines]
    rows = [line for line in lines if not is_aside(line)]
    rows = rows if len(rows) > 1 or any(len(row) > 16 for row in rows) else list(lines)
    sample = "\n".join(rows)
    is_spaced = re.search(r"\d +[-+]?\d", sample)
    for mark in "|;\t,":
        if mark == "\t" and (re.search(r"\d,\t", sample) or re.search(r"(?m)^\s*\S+ +\S", _untabbed(rows))):
            continue  # it only indents, or lines the columns up
        if mark == "," and is_spaced and not re.search(r",[^\d]|(?m:^,)|\d,\d+,\d", sample) and len(rows) > 1:
            continue  # it stands within numbers
        if 2 * sum(mark in row for row in rows) > len(rows) - (len(rows) == 2):
            return mark
    return None


def _untabbed(rows: Sequence[str]) -> str:
    """Those rows that have no tab between two tiles."""
    return "\n".join(row for row in rows if "\t" not in row.strip() and not has_word(row))


def _cells(line: str, separator: str, is_framed: bool) -> list[str]:
    if is_framed:
        line = line.strip().removeprefix("|").removesuffix("|")
    if '"' in line and line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    return [cell.strip() for cell in line.split(separator)]


def _words(text: str) -> list[str]:
    return re.findall(r'"[^"]+"(?!\S)|\S+', text) if '"' in text else text.split()


def _own_separator(line: str) -> str | None:
    """Among lines that are spaced, one of numbers may have been typed with commas."""
    found = re.fullmatch(r"\s*[-\d.]+([,;]) ?(?:[-\d.]+\1 ?)*[-\d.]*\s*", line) if len(line) < 5000 else None
    return found[1] if found else None


def _split(lines: dict[int, str], separator: str | None) -> dict[int, list[str]]:
    """A cell with spaces is several tiles, as in a Sudoku's boxes, unless the cells alone are square."""
    barred = [line.strip() for line in lines.values() if separator == "|" and "|" in line]
    is_framed = bool(barred) and all(line[0] == line[-1] == "|" for line in barred)
    cells = {}
    for number, line in lines.items():
        mark = separator or (_own_separator(line) if len(lines) > 1 else None)
        cells[number] = _cells(line, mark, is_framed) if mark and mark in line else _words(line)
    if separator and len(cells) > 1 and all(len(row) == len(cells) for row in cells.values()):
        is_boxed = separator == "|" and any(" " in cell for row in cells.values() for cell in row)
        if not is_boxed or any(has_word(cell) for row in cells.values() for cell in row):
            return cells
    return {number: _spread(row, lines[number]) if separator else row for number, row in cells.items()}


def _spread(cells: list[str], line: str) -> list[str]:
    quoted = set(re.findall(r'"([^"]*)"', line))
    return [word for cell in cells for word in ([cell] if cell in quoted else cell.split() or [""])]


def _rows_in_one_line(line: str) -> list[str] | None:
    """'8 1 6; 3 5 7; 4 9 2', or '816/357/492'."""
    for mark in "/;|,":
        rows = line.strip().removesuffix(mark).split(mark)
        widths = {len(row.replace(",", " ").split()) for row in rows}
        is_packed = mark == "/" and len({len(row.strip()) for row in rows}) == 1
        if len(rows) > 1 and len(widths) == 1 and (min(widths) > 1 or is_packed) and '"' not in line:
            return rows
    return None


def _rulers(texts: Sequence[str]) -> list[int]:
    """Their numbers. A line such as '---' is a row if other rows are made like it."""
    maybe = {at for at, text in enumerate(texts) if _RULER.fullmatch(text) and _SURE_RULER.search(text)}
    rows = [text.strip() for at, text in enumerate(texts) if maybe and at not in maybe and text.strip()]
    tiles = "\n".join(rows)
    packed = {len(row) for row in rows if not re.search(r"[\s|,;]", row)}

    def is_row(text: str) -> bool:
        marks, count = set(text) - set(" |\t"), len(text.replace("|", " ").split())
        if len(text) in packed and not re.search(r"[\s|\u2500-\u257f]", text):
            return True
        mark = re.escape(min(marks))
        is_blank = (
            len(marks) == 1
            and marks < set("_*-")
            and re.search(rf"(?<![\w*]){mark}{{2,3}}(?![\w*])|\d{mark}(?!\*)", tiles)
        )
        return bool(is_blank) and any(len(row.replace("|", " ").split()) == count for row in rows)

    return [at + 1 for at in sorted(maybe) if not is_row(texts[at].strip())]


def split_fields(texts: Sequence[str]) -> list[Line]:
    """The texts are the lines of the file, unwrapped."""
    rulers = _rulers(texts)
    lines = {number: text for number, text in enumerate(texts, 1) if text.strip(" ")}
    for number in rulers:
        del lines[number]
    used = {number: text for number, text in lines.items() if text.strip()}
    alone, *others = [number for number, text in used.items() if not is_aside(text)] or [*used] or [0]
    if alone and not others and (rows := _rows_in_one_line(used[alone])):
        around = [Line(number, text.split()) for number, text in used.items() if number != alone]
        return sorted([*around, *(Line(alone, n.fields) for n in split_fields(rows))], key=lambda n: n.number)
    separator = _separator(list(used.values()))
    if separator == "\t":  # then a line of tabs is a spreadsheet's row of blanks
        used = {number: text for number, text in lines.items() if text.strip() or "\t" in text}
    numbers = list(used)
    ruled = [numbers[at - 1] for ruler in rulers if 0 < (at := bisect(numbers, ruler)) < len(numbers)]
    split = _split(used, separator)
    has_emphasis = any(re.search(r"[*_`]", text) for text in used.values()) and _has_emphasis(split.values())
    return [
        Line(
            number,
            [_without_marks(field, has_emphasis) for field in row]
            if re.search(r"[\"'*_`]", used[number])
            else row,
            separator or " ",
            is_set_off=ruled == [number],
            has_stub=bool(re.fullmatch(r"\s*[^\s|]+\s*\|[^|]*\|?\s*", used[number])),
        )
        for number, row in split.items()
    ]
