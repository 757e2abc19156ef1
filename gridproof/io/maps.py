"""Parameters that are written as boards, such as the cages of a killer sudoku.

A map is read more plainly than a board. Its rows may be ragged and its entries any words, so nothing tells a
title from a row, and no line with an entry is ever left out. An entry may also be `|`, `1,2` or `>`, so a map
needs more evidence than a board before it takes such a mark for syntax.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from textwrap import dedent
from typing import Any

from gridproof.io.files import read_text
from gridproof.io.reader.table import split_line, without_quoted
from gridproof.io.reader.words import MOST_DIGITS, SPACES, as_integer, with_line_feeds
from gridproof.models.errors import InputError, clipped
from gridproof.models.keys import MAX_ITEMS
from gridproof.models.shape import Tile

_BLANKS = ("", ".", "?")
_FENCE = re.compile(r"\A\s*```\w*[ \t]*(?=\n)|(?<=\n)[ \t]*```\s*\Z|\A\"?sep=.\"?(?=\n)")  # only at the ends
_INTEGER = re.compile(r"-?\d+")
_WHOLE_FLOAT = re.compile(r"^(-?\d+)[.,]0{1,2}$")  # as a spreadsheet writes an integer
_MARKDOWN_RULER = re.compile(r"\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?")


def is_map_text(value: object) -> bool:
    """Whether a parameter's value is a text of several lines."""
    return isinstance(value, str) and ("\n" in value or "\r" in value)


def _markdown_rows(lines: Sequence[str]) -> list[list[str]] | None:
    """The cells of a table. Its head is a row like the others, unless it is empty."""
    rows = [line.strip() for line in lines]
    has_ruler = len(rows) > 1 and "--" in rows[1] and _MARKDOWN_RULER.fullmatch(rows[1])
    is_framed = all(row.startswith("| ") and row.endswith(" |") for row in rows)
    if not has_ruler and not (is_framed and min(row.count("|") for row in rows) > 2):
        return None
    cells = [split_line(row, "|", is_framed=True) for row in rows]
    if not has_ruler:
        is_table = len(set(map(len, cells))) == 1 and not any(" " in cell for row in cells for cell in row)
        return cells if is_table else None
    head, _, *body = cells
    return [head, *body] if any(head) else body


def _separator(lines: Sequence[str]) -> str | None:
    """The mark between the entries. Where spaces set them apart in most lines, it is part of an entry."""
    bare = [without_quoted(line).strip() for line in lines if line.strip()]
    for mark in ";,\t":
        if any(mark in line for line in bare):
            spaced = sum(any(len(cell.split()) > 1 for cell in line.split(mark)) for line in bare)
            if 2 * spaced < len(bare):
                return mark
    return None


def _separated_rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    """An empty field is a blank. But where only the edges have any, they are just indents and row ends."""
    rows = [split_line(line, separator) if line else [] for line in lines]
    used = [row for row in rows if row]
    inner = used
    is_square = all(len(row) == len(used) for row in used)
    if not is_square and all(not row[-1] for row in inner):
        inner = [row[:-1] for row in inner]
    while separator == "\t" and not is_square and all(len(row) > 1 and not row[0] for row in inner):
        inner = [row[1:] for row in inner]
    if all(map(all, inner)):
        trimmed = iter(inner)
        return [next(trimmed) if row else [] for row in rows]
    width = max(map(len, rows)) if separator == "\t" else 0  # editors strip the tabs that end a line
    return [row + [""] * (width - len(row)) for row in rows]


def _plain_rows(lines: Sequence[str]) -> list[list[str]]:
    """Spaces separate the entries, and a line with none has an entry in each character."""
    if all(len(line.split()) < 2 for line in lines):
        return [list(line.strip()) for line in lines]
    return [line.split() if re.search(r"\s", line) else list(line) for line in lines]


def _lines(text: str) -> list[str]:
    """Without the empty lines around the map. A line of tabs among tabbed rows is a row of blanks."""
    text = _FENCE.sub("", with_line_feeds(text).translate(SPACES))
    lines = text.split("\n")
    has_tabs = any("\t" in line.strip() for line in lines)
    most_tabs = max(line.count("\t") for line in lines)
    used = [at for at, line in enumerate(lines) if line.strip() or (has_tabs and line == "\t" * most_tabs)]
    if not used:
        raise InputError("there is no board in it")
    lines = lines[used[0] : used[-1] + 1]
    return lines if has_tabs else dedent("\n".join(lines)).split("\n")


def _fields(lines: Sequence[str]) -> list[list[str]]:
    rows = _markdown_rows(lines)
    if rows is None:
        separator = _separator(lines)
        if separator is None:
            return _plain_rows(lines)
        rows = _separated_rows(lines, separator)
    numbers = {cell: as_integer(cell) for row in rows for cell in row if cell not in _BLANKS}
    if None not in numbers.values():
        return [[str(numbers.get(cell, "")) for cell in row] for row in rows]
    return [[_WHOLE_FLOAT.sub(r"\1", cell) for cell in row] for row in rows]


def read_map(text: str) -> list[list[Tile | None]]:
    """Rows of numbers if every entry is an integer, and else of texts. A blank is None."""
    if re.match(r"\s*\[\s*\[", text):
        with suppress(ValueError, RecursionError):
            return list(json.loads(text))
    if max(map(text.count, "\n,;|\t")) > MAX_ITEMS or len(text) - text.count(" ") > 4 * MAX_ITEMS:
        raise InputError(f"it is past the limit of {MAX_ITEMS:,} items")
    rows = _fields(_lines(text))
    if sum(map(len, rows)) > MAX_ITEMS:
        raise InputError(f"it is past the limit of {MAX_ITEMS:,} items")
    entries = {field for row in rows for field in row}.difference(_BLANKS)
    tiles: dict[str, Tile] = {entry: entry for entry in entries}
    if all(map(_INTEGER.fullmatch, entries)):
        longest = max(entries, key=len, default="")
        if len(longest) > MOST_DIGITS:
            raise InputError(f"{clipped(longest, 20)} is past the limit of {MOST_DIGITS} digits")
        tiles = {entry: int(entry) for entry in entries}
    return [list(map(tiles.get, row)) for row in rows]


def with_files_read(params: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters, with the text of the file for each path. That is a board, even if it has one line."""
    return {
        name: read_text(Path(value)) + "\n" if isinstance(value, os.PathLike) else value
        for name, value in params.items()
    }


def with_maps_read(params: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters, with rows for each text of several lines."""
    read = dict(params)
    for name, value in params.items():
        if is_map_text(value):
            try:
                read[name] = read_map(value)
            except InputError as error:
                raise InputError(f"parameter {name!r}: {error}") from None
    return read


def doubts_about_maps(params: Mapping[str, Any]) -> Iterator[str]:
    """Among spaced rows, `12` alone in its line is two entries, though it may be meant as one."""
    for name, value in params.items():
        lines = _lines(value) if is_map_text(value) else []
        if any(len(line.split()) > 1 for line in lines) and _separator(lines) is None:
            for number, line in enumerate(lines, 1):
                if len(line) > 1 and line.isdigit():
                    advice = "for one number, give the parameter as a list of lists"
                    yield f"parameter {name!r}, row {number}: read {clipped(line)} digit by digit; {advice}"
                    break
