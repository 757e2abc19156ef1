"""Any form of a board, be it text, lists or an array, as lines of fields."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from gridproof.io.brackets import Bracketed, find_bracketed
from gridproof.io.errors import ReadError
from gridproof.io.fields import split_fields
from gridproof.io.layout import as_grid, stated_size
from gridproof.io.lines import MOST_FIELDS, TOO_LARGE, Expected, Line, as_integer, extent
from gridproof.io.prose import without_prose
from gridproof.io.wrapping import is_aside, unwrapped
from gridproof.models.errors import InputError, clipped
from gridproof.models.shape import MAX_SIDE, Shape

_TILE = re.compile(r"[^\s,;|\[\]+=-]+")
_UNBROKEN = re.compile(r"(?m)^\w+\r?$")  # a row of single characters, or a lone tile
_DOUBTFUL_THOUSAND = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,]000")


@dataclass(frozen=True)
class Table:
    """Unless the lines `are_rows`, they may still hold a size line, labels, or all rows in one."""

    lines: list[Line]
    are_rows: bool = False

    def grid(self, expected: Expected) -> list[Line]:
        grid = self.lines if self.are_rows else as_grid(self.lines, expected)
        shape = Shape.of([line.fields for line in grid])
        if expected.size not in (None, shape):
            raise InputError(f"it is {shape}, but must be {expected.size}")
        _require_plain_numbers(grid)
        return grid


def _require_plain_numbers(grid: list[Line]) -> None:
    """1.000 is one beside 2.000 and 3.000, but a thousand beside 999."""
    suspects = [
        (n, f) for n in grid for f in n.fields if f.endswith("000") and _DOUBTFUL_THOUSAND.fullmatch(f)
    ]
    if suspects:
        line, field = suspects[0]
        numbers = [f for n in grid for f in n.fields if as_integer(f) is not None]
        if all(number.endswith(".000") for number in numbers) or (
            "," in field and len(suspects) < len(numbers)
        ):
            return
        raise line.error(f"{field} may be {field[:-4]} or {field[:-4]}000; write the one that is meant")


def _as_field(tile: Any) -> str:
    if tile is None or tile != tile:  # NaN is how arrays mark a blank
        return ""
    if isinstance(tile, int) and tile.bit_length() > 1000:
        raise InputError("a tile is past the limit of ±2**61")
    if not isinstance(tile, int | str) and isinstance(tile, Iterable):
        raise InputError("a board is rows of tiles, and this nests deeper")
    return str(tile)


def _are_lines(items: list[Any]) -> bool:
    """Whether a flat list holds rows of text, like ['RG', 'GR'], and not tiles, like ['10', '20', '30']."""
    if not items or not all(isinstance(item, str) for item in items):
        return False
    if any(re.search(r"\S[\s,;|]+\S", item) for item in items):
        return True
    is_even = len(set(map(len, items))) == 1 and len(items[0]) > 1
    return is_even and (len(items[0]) == len(items) or None in map(as_integer, items))


def _of_brackets(found: Bracketed) -> Table:
    around = split_fields(["" if is_aside(line) else line for line in found.outside])
    head = around[:1] if around and around[0].number < found.number and stated_size(around[0]) else []
    for line in around[len(head) :]:
        raise line.error("this stands outside the rows")
    if found.rows is None:
        is_text = found.is_quoted and _are_lines(found.items)
        rows = [Line(found.number, line.fields) for line in split_fields(found.items)] if is_text else []
        return Table(head + (rows or [Line(found.number, found.items)]))
    for line in found.rows:
        if len(line.fields) != (width := len(found.rows[0].fields)):
            raise line.error(f"a row has {len(line.fields)} tiles, but the first has {width}")
    if head and stated_size(head[0]) != extent(found.rows):
        raise head[0].error("it gives a size, but the rows are {}x{}".format(*extent(found.rows)))
    return Table(found.rows, are_rows=True)


def _is_too_large(text: str) -> bool:
    """By counts alone, so that the refusal comes at once."""
    if len(text) <= MAX_SIDE**2:
        return False
    if max(map(text.count, ",;|\t\n")) > MOST_FIELDS or next(
        islice(_TILE.finditer(text), MOST_FIELDS, None), None
    ):
        return True
    unbroken = _UNBROKEN.findall(text)
    return (
        len(unbroken) > MAX_SIDE**2 + 100
        or max(map(len, unbroken), default=0) > MAX_SIDE**2
        or (sum(len(row) > MAX_SIDE for row in unbroken) > 1)
    )


def _of_text(text: str, expected: Expected) -> Table:
    if _is_too_large(text):
        raise InputError(TOO_LARGE)
    lines = unwrapped(text)
    if re.match(r"""\s*\{\s*["']\w+["']\s*:""", bare := "\n".join(lines)):
        return _of_json_object(bare, expected)
    if found := find_bracketed(lines):
        return _of_brackets(found)
    return Table(without_prose(split_fields(lines), expected))


def _of_json_object(text: str, expected: Expected) -> Table:
    try:
        board = json.loads(text)["board"]
    except json.JSONDecodeError as error:
        cause = (
            "more follows the JSON object; a batch has one a line" if error.msg == "Extra data" else error.msg
        )
        raise ReadError(cause, error.lineno) from None
    except (ValueError, KeyError, RecursionError):
        raise ReadError('a JSON object must have a "board"', 1) from None
    return as_table(board, expected)


def as_table(board: Any, expected: Expected) -> Table:
    if isinstance(board, str):
        is_json = board.lstrip().startswith('{"') and board.rstrip().endswith("}")
        return _of_json_object(board, expected) if is_json else _of_text(board, expected)
    if not isinstance(board, Iterable) or isinstance(board, bytes | Mapping):
        raise InputError(f"a board is text or rows of tiles, not {clipped(repr(board))}")
    board = board.to_numpy() if hasattr(board, "to_numpy") else board
    rows = list(islice(board.tolist() if hasattr(board, "tolist") else board, MOST_FIELDS))
    if _are_lines(rows):
        return _of_text("\n".join(rows), expected)
    if not all(isinstance(row, Iterable) and not isinstance(row, str) for row in rows):
        return Table([Line(1, list(map(_as_field, rows)))])
    if rows and isinstance(rows[0], list | tuple):
        Shape(len(rows), len(rows[0]))  # which refuses one past the limit
    return Table([Line(number, list(map(_as_field, row))) for number, row in enumerate(rows, 1)], True)
