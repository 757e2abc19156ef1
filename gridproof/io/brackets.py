"""Rows in brackets, as JSON, Python, numpy, MATLAB and C write them."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from math import isqrt

from gridproof.io.errors import ReadError
from gridproof.io.lines import MOST_FIELDS, TOO_LARGE, Line
from gridproof.io.wrapping import has_word
from gridproof.models.errors import InputError, clipped

_OPENING = re.compile(
    r"\s*+(?:[^\W\d][^=\n]{0,80}=\s*+(?:new \w+(?:\[\])*)?|[^\W\d][^=:,\n]{0,80}:)?\s*+"  # a name for it
    r"(?=(?:[\w.]{1,40}\()*(?:\[|[({].*,|[({]\s*$|\([-\w ]+\)\s*$))"
)
_NOISE = re.compile(r"\b(?:np|numpy)\.\w+\(([^()\[\]]*)\)|\bdtype=[\w.<'\"]+|\bshape=\([\d, ]*\)")
_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w.]{1,40}\(|[][(){};\n]|[^][(){};,\s]+|,(?=\s*,)""")
_NOTHING = ("null", "None", "nan", "NaN", ",")


@dataclass
class _Group:
    number: int
    is_call: bool
    items: list[str] = field(default_factory=list)
    groups: list["_Group"] = field(default_factory=list)
    breaks: dict[str, list[int]] = field(default_factory=lambda: {";": [], "\n": []})  # places in `items`
    is_quoted: bool = False

    def pieces(self, mark: str) -> list[list[str]]:
        return [self.items[a:b] for a, b in pairwise(sorted({0, *self.breaks[mark], len(self.items)}))]


@dataclass(frozen=True)
class Bracketed:
    """`rows`, or else the `items` of a flat list. `outside` is the lines of the text around it."""

    outside: list[str]
    number: int
    rows: list[Line] | None = None
    items: list[str] = field(default_factory=list)
    is_quoted: bool = False


def _item(token: str) -> str:
    if len(token) < 2 or token[0] != token[-1] or token[0] not in "\"'":
        return "" if token in _NOTHING else token
    with suppress(ValueError):
        return str(json.loads(token))
    return token[1:-1]


def _parse(text: str, number: int) -> _Group:
    stack = [_Group(number, is_call=True)]
    for count, found in enumerate(_TOKEN.finditer(text)):
        token, group = found[0], stack[-1]
        if count > 4 * MOST_FIELDS or len(group.items) > MOST_FIELDS or len(stack) > 9:
            raise InputError(TOO_LARGE)
        if token in group.breaks:
            group.breaks[token].append(len(group.items))
            number += token == "\n"
        elif token[-1] in "[({" and not group.items:
            group.groups.append(inner := _Group(number, is_call=len(token) > 1))
            stack.append(inner)
        elif token in ("]", ")", "}"):
            if len(stack := stack[:-1]) == 0:
                break
        elif token == "...":
            raise ReadError("'...' stands for tiles that were left out of the print", number)
        elif len(stack) > 1 and not group.groups and token[-1] not in "[({":
            group.items.append(_item(token))
            group.is_quoted |= token[0] in "\"'"
        elif token != ",":
            raise ReadError(f"{clipped(token)!r} stands outside the rows", number)
    if len(stack) != 1:
        raise ReadError("the brackets do not match", number)
    return stack[0]


def _rows_of_flat(group: _Group) -> list[list[str]] | None:
    """A long list is wrapped anywhere, so its lines are rows only if it is no square."""
    if group.breaks[";"]:
        return group.pieces(";")
    rows, count = group.pieces("\n"), len(group.items)
    is_grid = len(rows) > 1 and len(set(map(len, rows))) == 1 and len(rows[0]) > 1
    return rows if is_grid and isqrt(count) ** 2 != count else None


def _interpret(top: _Group, outside: list[str]) -> Bracketed:
    while len(top.groups) == 1 and top.groups[0].groups:
        top = top.groups[0]
    for group in top.groups:
        if group.groups:
            raise ReadError("a board is rows of tiles, and this nests deeper", group.number)
    if top.is_call and len(top.groups) == 1:
        (flat,) = top.groups
        rows = [Line(flat.number, row) for row in _rows_of_flat(flat) or ()]
        return Bracketed(outside, flat.number, rows or None, flat.items, flat.is_quoted)
    if top.is_call and all(len(group.items) < 2 for group in top.groups):  # a drawing: [8][ ][6]
        lines = groupby(top.groups, lambda group: group.number)
        return Bracketed(outside, top.number, [Line(n, ["".join(g.items) for g in row]) for n, row in lines])
    for group in top.groups:
        if not group.items:
            raise ReadError("this row is empty", group.number)
    return Bracketed(outside, top.number, [Line(group.number, group.items) for group in top.groups])


def find_bracketed(lines: list[str]) -> Bracketed | None:
    used = [line.strip() for line in lines if line.strip()]
    if len(used) > 1 and len(set(map(len, used))) == 1 and not re.search(r"[\s,;]|\]\[", "".join(used)):
        return None  # rows of single characters
    has_bare_rows = not all(map(_is_aside, used))
    own = [at for at, line in enumerate(lines) if not (has_bare_rows and _is_aside(line))]
    if not (openings := [(at, found) for at in own if (found := _OPENING.match(lines[at]))]):
        return None
    first, opening = openings[0]
    closers = (at for at in reversed(own) if at >= first and re.search(r"[])}][\s,;]{0,9}$", lines[at]))
    last = next(closers, len(lines) - 1)
    text = "\n".join(lines[first : last + 1])[opening.end() :].rstrip()
    top = _parse(
        _NOISE.sub(lambda found: found[1] or "", re.sub(r"\[\s*,(?![\"'])", "[null,", text)), first + 1
    )
    return _interpret(top, [line if not first <= at <= last else "" for at, line in enumerate(lines)])


def _is_aside(line: str) -> bool:
    """'[Puzzle 3]', '(from a book, page 4)' or 'solve(b)'."""
    is_closed = sum(map(line.count, "[({")) == sum(map(line.count, "])}"))
    bare = re.sub(r"array|np\.\w+|dtype.*|^.*=|^[^][(){}]*:(?=\s*\[)", "", line[:200])
    return is_closed and has_word(bare) and not re.search(r"[\"']|\[\[|\(\[", line)
