"""Split lines of text into fields. Only separators, quotes and emphasis are dropped here.

`split_line` cuts the rows of boards, maps and answers alike. `split_table` first finds a board's separator.
"""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import accumulate

from gridproof.io.reader.proposals import Doubt, Expected, Line, Note, Proposal
from gridproof.io.reader.words import as_integer, has_word, is_marked, looks_like_title, may_be_aside

QUOTED = re.compile(r'"(?:[^"\n]|"")*+"')
_WORD = re.compile(rf"({QUOTED.pattern})(?!\S)|(\S+)")
_CORNER = r"[.'](?=---)|(?<=---)[.']"
_RULER = re.compile(rf"(?:[-=+|:_~*#\s\u2500-\u257f¯‾]|{_CORNER})++")
_STROKE = re.compile(r"---|===|___|~~~|\*\*\*|###|[\u2500-\u257f¯‾]|-\+|\+-|-:|:-")
_EMPHASIS = re.compile(r"(\*\*?|__?|`)([^*_`]*\w[^*_`]*|\.)\1|`(.)`|\\([*_])")
_NUMBERS_WITH_COMMAS = re.compile(r"\s*[-\d.]++([,;]) ?(?:[-\d.]++\1 ?)*+[-\d.]*\s*")
_ROW_ENDS = [" / ", "/", ";", "|", ","]
_LONG_LINE = 16  # characters, beyond which a lone line without words is surely the board


def is_ruler(text: str) -> bool:
    """Whether the line is drawn with dashes, boxes or the like."""
    return bool(_RULER.fullmatch(text) and _STROKE.search(text))


def without_quoted(text: str) -> str:
    """With a 0 for whatever stands in quotes, since a mark there separates nothing."""
    return QUOTED.sub("0", text)


def unquoted(field: str) -> str:
    """What a field holds, if it is in double quotes. A quote inside it is doubled, as in CSV."""
    is_quoted = len(field) > 1 and field[0] == field[-1] == '"'
    return field[1:-1].replace('""', '"') if is_quoted else field


def _are_tabs_layout(rows: Sequence[str]) -> bool:
    """Whether tabs only indent the rows, or line up columns that something else separates."""
    untabbed = [row for row in rows if "\t" not in row.strip() and not has_word(row)]
    are_spaced = all(" " in row.strip() and "\t" not in row.strip() for row in rows)
    if len(rows) > 1 and are_spaced:
        return True
    return any(re.search(r"\d,\t", row) for row in rows) or any(len(row.split()) > 1 for row in untabbed)


def _are_commas_in_numbers(rows: Sequence[str]) -> bool:
    """As in '1,234 5'."""
    sample = "\n".join(rows)
    is_spaced = re.search(r"\d +[-+]?\d", sample)
    return len(rows) > 1 and bool(is_spaced) and not re.search(r",[^\d]|(?m:^,)|\d,\d+,\d", sample)


def _is_spaced_title(line: str) -> bool:
    words = line.split(" ")
    return looks_like_title(words) and words[0].strip("[]():").isalpha()


def separator_of(texts: Iterable[str]) -> str | None:
    """The mark that most rows hold; a title or a size line need not. None stands for spaces."""
    lines = list(map(without_quoted, texts))
    rows = [line for line in lines if not may_be_aside(line)]
    if len(rows) < 2 and all(len(row) <= _LONG_LINE for row in rows):
        rows = [line for line in lines if not is_marked(line) and not _is_spaced_title(line)] or lines
    needed = 1 if len(rows) == 2 else len(rows) // 2 + 1
    for mark in "|;\t,":
        if sum(mark in row for row in rows) < needed:
            continue
        if (mark == "\t" and _are_tabs_layout(rows)) or (mark == "," and _are_commas_in_numbers(rows)):
            continue
        return mark
    return None


def _words(text: str) -> list[str]:
    if '"' not in text:
        return text.split()
    return [bare or unquoted(quoted).strip() for quoted, bare in _WORD.findall(text)]


def split_line(text: str, separator: str | None, is_framed: bool = False) -> list[str]:
    """The fields of one row. With no separator, spaces separate them. A frame is a bar at each end."""
    if separator is None:
        return _words(text)
    if is_framed:
        text = text.strip().removeprefix("|").removesuffix("|")
    if '"' in text and text.count('"') % 2 == 0 and len(text) < csv.field_size_limit():
        [cells] = csv.reader([text], delimiter=separator, skipinitialspace=True)
    else:
        cells = text.split(separator)
    return [cell.strip() for cell in cells]


def _quoted(line: Line) -> set[str]:
    return {unquoted(text).strip() for text in QUOTED.findall(line.text)}


def _are_cells_tiles(lines: Sequence[Line]) -> bool:
    """A cell with spaces is several tiles, as in a Sudoku's boxes, unless the cells alone make a square."""
    rows = [line.fields for line in lines if line.separator in line.text and not line.is_ruler]
    if len(rows) < 2 or any(len(row) != len(rows) for row in rows):
        return False
    cells = [cell for row in rows for cell in row]
    are_boxes = lines[0].separator == "|" and any(" " in cell for cell in cells)
    return not are_boxes or any(map(has_word, cells))


def _spread(line: Line) -> Line:
    """With each word of a cell as a field. A title that stands alone in its row stays whole."""
    if " " not in "".join(line.fields) or (has_word(line.fields[0]) and not any(line.fields[1:])):
        return line
    quoted = _quoted(line)
    fields = []
    for cell in line.fields:
        fields += [cell] if cell in quoted or not cell else cell.split()
    return line.holding(fields)


def _split(texts: dict[int, str]) -> list[Line]:
    """A line for each text that is not empty."""
    rulers = {number for number, text in texts.items() if is_ruler(text)}
    rows = [text for number, text in texts.items() if text.strip() and number not in rulers]
    separator = separator_of(rows)
    barred = [row.strip() for row in rows if "|" in row]
    is_framed = separator == "|" and all(row[0] == row[-1] == "|" for row in barred)

    lines = []
    for number, text in texts.items():
        is_row_of_blanks = separator == "\t" and "\t" in text
        if not text.strip() and not is_row_of_blanks:
            continue
        mark = separator if separator and separator in text else None
        if separator is None and len(rows) > 1:  # one of the spaced rows may have been typed with commas
            with_commas = _NUMBERS_WITH_COMMAS.fullmatch(text)
            mark = with_commas[1] if with_commas else None
        lines.append(
            Line(number, split_line(text, mark, is_framed), separator or " ", text, number in rulers)
        )
    if separator is None or _are_cells_tiles(lines):
        return lines
    return list(map(_spread, lines))


def _rows_in_one_line(text: str, marks: Sequence[str]) -> list[str] | None:
    """The rows of '8 1 6; 3 5 7; 4 9 2', or of '816/357/492'."""
    text = text.strip()
    bare = QUOTED.sub(lambda quoted: "0" * len(quoted[0]), text)  # a mark in quotes ends no row
    for mark in marks:
        rows = bare.removesuffix(mark).split(mark)
        widths = {len(row.replace(",", " ").split()) for row in rows}
        is_packed = mark == "/" and len({len(row.strip()) for row in rows}) == 1
        if len(rows) > 1 and len(widths) == 1 and (min(widths) > 1 or is_packed):
            starts = accumulate((len(row) + len(mark) for row in rows), initial=0)
            return [text[start : start + len(row)] for start, row in zip(starts, rows)]
    return None


def _whole_board_line(texts: dict[int, str]) -> tuple[int, list[str]] | None:
    """The number and the rows of a line that holds the whole board, if every other line may be an aside."""
    plain = [number for number, text in texts.items() if not may_be_aside(text)]
    if len(plain) > 1 or not texts:
        return None
    number = plain[0] if plain else max(texts, key=lambda number: len(texts[number].split()))
    marks = _ROW_ENDS
    if not plain and len(texts) > 1:  # then it may itself be a sentence, or one row of several
        others = "".join(text for other, text in texts.items() if other != number)
        is_packed = not re.search(r"[\s,;|]", texts[number].strip())
        marks = [mark for mark in (["/"] if is_packed else [" / ", ";", "|"]) if mark not in others]
    rows = _rows_in_one_line(texts[number], marks)
    return (number, rows) if rows else None


def _lines(texts: Sequence[str]) -> list[Line]:
    numbered = dict(enumerate(texts, 1))
    used = {number: text for number, text in numbered.items() if text.strip() and not is_ruler(text)}
    found = _whole_board_line(used)
    if found is None:
        return _split(numbered)
    board_line, rows = found
    lines = [line._replace(number=board_line) for line in _split(dict(enumerate(rows)))]
    lines += [Line(number, text.split(), text=text) for number, text in used.items() if number != board_line]
    return sorted(lines, key=lambda line: line.number)


def _with_head_marked(lines: list[Line]) -> list[Line]:
    """If just one ruler runs between two lines, the line above it is set off."""
    inner = [at for at in range(1, len(lines) - 1) if lines[at].is_ruler]
    if len(inner) != 1:
        return lines
    return [line._replace(is_set_off=True) if at == inner[0] - 1 else line for at, line in enumerate(lines)]


def _are_boxes(lines: Sequence[Line]) -> bool:
    """Among boxes of single characters, '_5_' is a five between two blanks, and no emphasis."""
    fields = [
        field for line in lines if not line.is_ruler and not has_word(line.text) for field in line.fields
    ]
    are_all_marked = all(_EMPHASIS.fullmatch(field) or not field.strip("_") for field in fields)
    return len(set(map(len, fields))) == 1 and not are_all_marked


def _without_marks(line: Line, has_emphasis: bool, expected: Expected) -> tuple[Line, list[Note]]:
    """Without single quotes and emphasis. On a tile of text, the emphasis might be part of the tile."""
    quoted = _quoted(line)
    fields = []
    notes = []
    for field in line.fields:
        emphasis = _EMPHASIS.fullmatch(field) if has_emphasis and len(line.fields) > 1 else None
        if field in quoted:
            fields.append(field)
        elif len(field) >= 2 and field[0] == field[-1] == "'":
            fields.append(field[1:-1].strip())
        elif emphasis:
            bare = emphasis[2] or emphasis[3] or emphasis[4]
            fields.append(bare)
            if not expected.is_number_or_blank(bare) and expected.takes_text():
                notes.append(Note(line.number, f"read {field!r} as {bare!r}", Doubt.SLIGHT))
        else:
            fields.append(field)
    return line.holding(fields), notes


def split_table(texts: Sequence[str], expected: Expected) -> Proposal:
    """Every line of the text, with its fields."""
    lines = _with_head_marked(_lines(texts))
    marked = [at for at, line in enumerate(lines) if any(mark in line.text for mark in "'*_`")]
    has_emphasis = bool(marked) and not (expected.has_blanks and _are_boxes(lines))
    notes: list[Note] = []
    for at in marked:
        lines[at], own_notes = _without_marks(lines[at], has_emphasis, expected)
        notes += own_notes
    return Proposal(lines, tuple(notes))


def are_lines(items: Sequence[object]) -> bool:
    """Whether a flat list holds rows of text, like ['RG', 'GR'], and not tiles, like ['10', '20', '30']."""
    texts = [item for item in items if isinstance(item, str)]
    if not texts or len(texts) < len(items):
        return False
    if any(re.search(r"\S[\s,;|]+\S", text) for text in texts):
        return True
    is_even = len(set(map(len, texts))) == 1 and len(texts[0]) > 1
    return is_even and (len(texts[0]) == len(texts) or None in map(as_integer, texts))
