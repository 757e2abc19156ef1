"""Rows in brackets, as JSON, Python, numpy, MATLAB, C and MiniZinc write them."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from math import isqrt

from gridproof.io.errors import ReadError
from gridproof.io.reader.layouts import is_square_number, stated_size
from gridproof.io.reader.markup import Draft, numbered_matches
from gridproof.io.reader.proposals import (
    MOST_FIELDS,
    TOO_LARGE,
    Doubt,
    Expected,
    Line,
    Note,
    Proposal,
    extent,
)
from gridproof.io.reader.table import are_lines, split_table
from gridproof.io.reader.words import has_word, is_capitalised, may_be_aside
from gridproof.models.errors import InputError, clipped, counted
from gridproof.models.shape import MAX_SIDE, Shape

_NAME = r"[^\W\d][^=\n]{0,80}=\s*+(?:new \w+(?:\[\])*)?|[^\W\d][^=:,\n]{0,80}:"
_OPENING = re.compile(
    rf"\s*+(?:{_NAME})?\s*+(?=(?:[\w.]{{1,40}}\()*(?:\[|[({{].*,|[({{]\s*$|\([-\w ]+\)\s*$))"
)
_IN_BRACKETS = re.compile(r"\s*[\[({](?P<items>[^][(){}]*)[])}][\s,;]*")
_CLOSING = re.compile(r"[])}][\s,;]{0,9}$")
_COMMENT = re.compile(r"\s*(?:#+|//|%+)(?P<text>(?:\s.*)?)")
_ASSIGNMENT = re.compile(r"\s*(?:\w+\s*=\s*[-\w.]+\s*;\s*)+")
_NUMPY_NOISE = re.compile(r"\b(?:np|numpy)\.\w+\(([^()\[\]]*)\)|\bdtype=[\w.<'\"]+|\bshape=\([\d, ]*\)")
_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w.]{1,40}\(|[][(){};\n]|[^][(){};,\s]+|,(?=\s*,)""")
_CODE = re.compile(r"[\"']|[\[(]\[|= ?\[")
_NOTHING = ("null", "None", "nan", "NaN", "<>", ",")
_DEEPEST = 9

# MiniZinc data
_ARRAY = re.compile(r"=\s*+\[\s*+\||\barray2d\s*+\(")
_STRING = r'"[^"\n]*"'
_DATA_COMMENT = r"%(?! *[,|])[^\n]*|/\*[^*]*+\*/"  # a lone % among the tiles is a slip
_PARAMETER = r"\b(?:int ?: ?)?(?P<name>\w++) *= *(?P<value>[-\w.]++) *;"
_TYPE = r"\barray ?\[[^][\n]{1,80}\] of [\w. ]{1,40}:"
_ASIDE = re.compile(f"(?P<string>{_STRING})|{_DATA_COMMENT}|{_PARAMETER}|{_TYPE}")
_RESHAPED = re.compile(
    rf"\barray2d\s*+\((?P<rows>[^,()\[]{{1,40}}),(?P<columns>[^,()\[]{{1,40}}),\s*+"
    rf'\[(?P<items>(?:{_STRING}|[^]["])*+)\]\s*+\)'
)
_TERM = re.compile(r"[-+]?[0-9]{1,9}(?![0-9])")
_ITEM = re.compile(rf'(?:{_STRING}|[^\s,"])++')


@dataclass
class _Group:
    """What stands in one pair of brackets: items, or further groups."""

    line: int
    is_call: bool
    items: list[str] = field(default_factory=list)
    groups: list["_Group"] = field(default_factory=list)
    breaks: dict[str, list[int]] = field(default_factory=lambda: {";": [], "\n": []})  # places in `items`
    is_quoted: bool = False

    def pieces(self, mark: str) -> list[list[str]]:
        """The items, cut at each of these marks."""
        cuts = sorted({0, *self.breaks[mark], len(self.items)})
        return [self.items[start:stop] for start, stop in pairwise(cuts)]


def _item(token: str) -> str:
    if len(token) < 2 or token[0] != token[-1] or token[0] not in "\"'":
        return "" if token in _NOTHING else token
    with suppress(ValueError):
        return str(json.loads(token))
    return token[1:-1]


def _parse(text: str, line: int) -> _Group:
    stack = [_Group(line, is_call=True)]
    for count, found in enumerate(_TOKEN.finditer(text)):
        token = found[0]
        group = stack[-1]
        is_opening = token[-1] in "[({"
        if count > 4 * MOST_FIELDS or len(group.items) > MOST_FIELDS or len(stack) > _DEEPEST:
            raise InputError(TOO_LARGE)
        if token in group.breaks:
            group.breaks[token].append(len(group.items))
            line += token.count("\n")
        elif is_opening and not group.items:
            stack.append(_Group(line, is_call=len(token) > 1))
            group.groups.append(stack[-1])
        elif token in ("]", ")", "}"):
            stack.pop()
            if not stack:
                break
        elif token == "...":
            raise ReadError("'...' stands for tiles that were left out of the print", line)
        elif len(stack) > 1 and not group.groups and not is_opening:
            group.items.append(_item(token))
            group.is_quoted |= token[0] in "\"'"
        elif token != ",":
            raise ReadError(f"{clipped(token)!r} stands outside the rows", line)
    if len(stack) != 1:
        raise ReadError("the brackets do not match", line)
    return stack[0]


def _of_rows(lines: list[Line]) -> Proposal:
    width = len(lines[0].fields)
    for line in lines:
        if not line.fields:
            raise line.error("this row is empty")
        if len(line.fields) != width:
            raise line.error(f"a row has {len(line.fields)} tiles, but the first has {width}")
    return Proposal(lines, is_sized=True)


def _of_flat_list(flat: _Group, expected: Expected) -> Proposal:
    """A long list is wrapped anywhere, so its lines are rows only if it is no square."""
    if flat.breaks[";"] and flat.items:
        return _of_rows([Line(flat.line, row) for row in flat.pieces(";")])
    rows = flat.pieces("\n")
    is_grid = len(rows) > 1 and len(set(map(len, rows))) == 1 and len(rows[0]) > 1
    if is_grid and not is_square_number(len(flat.items)):
        return _of_rows([Line(flat.line, row) for row in rows])
    if flat.is_quoted and are_lines(flat.items):
        split = split_table(flat.items, expected)
        return split.keeping([Line(flat.line, line.fields) for line in split.lines])
    return Proposal([Line(flat.line, flat.items)])


def _table(top: _Group, expected: Expected) -> Proposal:
    while len(top.groups) == 1 and top.groups[0].groups:
        top = top.groups[0]
    for group in top.groups:
        if group.groups:
            raise ReadError("a board is rows of tiles, and this nests deeper", group.line)
    if not top.groups:
        return Proposal([])
    if top.is_call and len(top.groups) == 1:
        return _of_flat_list(top.groups[0], expected)
    if top.is_call and all(len(group.items) < 2 for group in top.groups):  # a drawing: [8][ ][6]
        by_line = groupby(top.groups, lambda group: group.line)
        return _of_rows([Line(line, ["".join(cell.items) for cell in cells]) for line, cells in by_line])
    return _of_rows([Line(group.line, group.items) for group in top.groups])


def _is_aside(line: str) -> bool:
    """Words, even with brackets: '[Puzzle 3]', '(from a book, page 4)' or 'solve(b)'."""
    is_closed = sum(map(line.count, "[({")) == sum(map(line.count, "])}"))
    bare = re.sub(r"array|np\.\w+|dtype.*|^.*=|^[^][(){}]*:(?=\s*\[)", "", line[:200])
    return is_closed and has_word(bare) and not _CODE.search(line) and not _is_row(line)


def _is_row(line: str) -> bool:
    """A list of words, or a row in brackets with a slip in it."""
    found = _IN_BRACKETS.fullmatch(line)
    if not found:
        return False
    items = found["items"].replace(",", " ").split()
    if len(items) == found["items"].count(",") + 1 > 1:
        return True
    is_title = len(items) < 2 or (len(items) == 2 and is_capitalised(items[0]))
    return sum(has_word(item) and not item.isupper() for item in items) <= 1 and not is_title


def _span(lines: Sequence[str]) -> tuple[range, str] | None:
    """The lines that the brackets take up, and their text after any name."""
    used = [line.strip() for line in lines if line.strip()]
    if len(used) > 1 and len(set(map(len, used))) == 1 and not re.search(r"[\s,;]|\]\[", "".join(used)):
        return None  # rows of single characters
    own = [at for at, line in enumerate(lines) if line.strip() and not _is_comment(line)]
    own = [at for at in own if not _is_aside(lines[at])] or own
    for first in own:
        opening = _OPENING.match(lines[first])
        if opening:
            break
    else:
        return None
    last = max((at for at in own if at >= first and _CLOSING.search(lines[at])), default=len(lines) - 1)
    inner = ["" if _is_comment(line) else line for line in lines[first : last + 1]]
    return range(first, last + 1), "\n".join(inner)[opening.end() :].rstrip()


def _is_comment(line: str) -> bool:
    """Words or a row behind a comment's mark, or a number's assignment. '#, 2, 3' is a row with a slip."""
    found = _COMMENT.fullmatch(line)
    if found:
        return has_word(found["text"]) or "[" in found["text"] or not found["text"].strip()
    return _ASSIGNMENT.fullmatch(line) is not None


def _as_code(text: str) -> str:
    """The text in one dialect: a first item that is empty has a name, and rows are ended by semicolons."""
    if re.match(r"\[\s*\|", text):
        text = text.replace("|", ";")
    text = re.sub(r"\[\s*,(?![\"'])", "[null,", text)
    return _NUMPY_NOISE.sub(lambda found: found[1] or "", text)


def bracketed(lines: Sequence[str], expected: Expected) -> Proposal | None:
    """The table in brackets, if the text has one. Around it there may be only words and a size line."""
    found = _span(lines)
    if found is None:
        return None
    span, text = found
    table = _table(_parse(_as_code(text), span.start + 1), expected)

    notes = []
    head = None
    _, width = extent(table.lines)
    for at, text in enumerate(lines):
        if not text.strip() or (at in span and not _is_comment(text)):
            continue
        line = Line(at + 1, text.replace(",", " ").replace(";", " ").split(), text=text)
        is_as_wide = _IN_BRACKETS.fullmatch(text) and len(line.fields) == width and "," not in text
        if _is_comment(text) or (may_be_aside(text) and not _is_row(text) and not is_as_wide):
            notes.append(Note.left_out(line.number, text, Doubt.NONE))
        elif head is None and at < span.start and stated_size(line):
            head = line
        elif line.fields:
            raise line.error("this stands outside the rows")
    if head and table.is_sized and stated_size(head) != extent(table.lines):
        raise head.error("it gives a size, but the rows are {}x{}".format(*extent(table.lines)))
    return table.keeping([head, *table.lines] if head and not table.is_sized else table.lines, *notes)


# MiniZinc data is reduced to its array, with a semicolon after each row. Lines keep their numbers.


def _line_ends(text: str) -> str:
    return "\n" * text.count("\n")


def _bound(text: str, parameters: dict[str, str]) -> int | None:
    """The number that `-1`, `n` or `n-1` is, if the data says."""
    named = re.sub(r"[A-Za-z]\w*", lambda name: parameters.get(name[0], "?"), text).replace(" ", "")
    named = named.replace("--", "+").replace("+-", "-")
    terms = _TERM.findall(named)
    return sum(map(int, terms)) if terms and "".join(terms) == named else None


def _length(index_set: str, parameters: dict[str, str]) -> int | None:
    """How many indices a range such as `1..n` has, or a set that the data defines as one."""
    first, _, last = parameters.get(index_set.strip(), index_set).partition("..")
    low, high = _bound(first, parameters), _bound(last, parameters)
    return None if low is None or high is None or high < low else high - low + 1


def _may_be_oblong(count: int, expected: Expected) -> bool:
    heights = (height for height in range(2, isqrt(count) + 1) if count % height == 0)
    shapes = ((height, count // height) for height in heights)
    return any(
        height < width <= MAX_SIDE and expected.takes_shape(Shape(height, width)) for height, width in shapes
    )


def _in_rows(call: re.Match[str], parameters: dict[str, str], expected: Expected) -> str:
    """The list in a call of array2d, cut into the rows that its index sets give."""
    items = call["items"]
    ends = [] if "|" in items else [item.end() for item in _ITEM.finditer(items)]
    line = call.string.count("\n", 0, call.start()) + 1
    height = _length(call["rows"], parameters)
    width = _length(call["columns"], parameters)
    if height is None and width is None:
        differ = call["rows"].strip() != call["columns"].strip()
        if differ and expected.size is None and _may_be_oblong(len(ends), expected):
            raise ReadError(
                "the data does not say how many rows the array has; give its shape with --size", line
            )
    elif ends:
        height = len(ends) // (width or 1) if height is None else height
        width = len(ends) // (height or 1) if width is None else width
        if len(ends) != height * width:
            raise ReadError(f"the array is {height}x{width}, but has {counted(len(ends), 'tile')}", line)
        cuts = ends[width - 1 :: width]
        rows = [items[start:stop].lstrip(",") for start, stop in zip([0, *cuts], cuts)]
        items = ";".join(rows) + ";" + _line_ends(items[cuts[-1] :])
    before = call.string[call.start() : call.start("items")]
    after = call.string[call.end("items") : call.end()]
    return f"[{_line_ends(before)}{items}{_line_ends(after)}]"


def without_minizinc(draft: Draft, expected: Expected) -> Draft:
    """Without comments, types and other parameters, if the text has a MiniZinc array."""
    if not _ARRAY.search(draft.text):
        return draft
    asides = [(line, found) for line, found in numbered_matches(_ASIDE, draft.text) if not found["string"]]
    notes = [Note.left_out(line, found[0]) for line, found in asides]
    parameters = {found["name"]: found["value"] for _, found in asides if found["name"]}
    text = _ASIDE.sub(lambda found: found["string"] or _line_ends(found[0]), draft.text)
    text = _RESHAPED.sub(lambda call: _in_rows(call, parameters, expected), text)
    return Draft(text, (*draft.notes, *notes))
