"""Any form of a board, be it text, lists or an array, as proposed lines of fields."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from gridproof.io.errors import ReadError
from gridproof.io.reader.asides import without_asides
from gridproof.io.reader.brackets import are_lines, bracketed
from gridproof.io.reader.fields import split_fields
from gridproof.io.reader.game_ids import without_game_ids
from gridproof.io.reader.markup import Draft, drafts, straightened, unfenced
from gridproof.io.reader.minizinc import without_minizinc
from gridproof.io.reader.proposals import MOST_FIELDS, TOO_LARGE, Expected, Line, Note, Proposal
from gridproof.io.reader.words import may_be_aside
from gridproof.models.errors import InputError, clipped
from gridproof.models.keys import is_missing, without_arrays
from gridproof.models.shape import MAX_SIDE, Shape

_TILE = re.compile(r"[^\s,;|\[\]+=-]+")
_UNBROKEN = re.compile(r"(?m)^\w+\r?$")  # a row of single characters, or a lone tile
_JSON_OBJECT = re.compile(r"""(?m)^[ \t]*\{\s*["']\w+["']\s*:""")
_LONGEST_TILE = 20  # characters, in a column of numbers
_MOST_ASIDES = 100
_LONGEST_NUMBER = 1000  # bits, past which even writing it down is slow


def _is_too_large(text: str) -> bool:
    """By counts alone, so that the refusal comes at once."""
    most_cells = MAX_SIDE**2
    if len(text) <= most_cells:
        return False
    if max(map(text.count, ",;|\t\n")) > MOST_FIELDS:
        return True
    if next(islice(_TILE.finditer(text), MOST_FIELDS, None), None):
        return True
    lengths = list(map(len, _UNBROKEN.findall(text)))
    long_rows = sum(length > MAX_SIDE for length in lengths)
    rows = sum(length > _LONGEST_TILE for length in lengths)
    is_too_long = len(lengths) > most_cells + _MOST_ASIDES or rows > MAX_SIDE + _MOST_ASIDES
    return is_too_long or max(lengths, default=0) > most_cells or long_rows > 1


def _of_json_object(text: str, expected: Expected) -> Iterator[Proposal]:
    try:
        board = json.loads(text)["board"]
    except json.JSONDecodeError as error:
        is_followed = error.msg == "Extra data"
        cause = "more follows the JSON object; a batch has one a line" if is_followed else error.msg
        raise ReadError(cause, error.lineno) from None
    except (ValueError, KeyError, RecursionError):
        raise ReadError('a JSON object must have a "board"', 1) from None
    return tables(board, expected)


def pasted_object(text: str) -> Draft | None:
    """The text of a JSON object, if nothing but markup and words stands around one."""
    bare = unfenced(straightened(text))
    opening = _JSON_OBJECT.search(bare)
    if opening is None:
        return None
    first = bare.count("\n", 0, opening.start())
    last = bare.count("\n", 0, bare.rfind("}")) if "}" in bare else len(bare)
    lines = bare.split("\n")
    around = [(at, line) for at, line in enumerate(lines) if line.strip() and not first <= at <= last]
    if not all(may_be_aside(line) for _, line in around):
        return Draft(bare)
    notes = tuple(Note.left_out(at + 1, line) for at, line in around)
    return Draft("\n" * first + "\n".join(lines[first : last + 1]), notes)


def _noting(draft: Draft, table: Proposal) -> Proposal:
    return replace(table, notes=draft.notes + table.notes)


def _of_text(text: str, expected: Expected) -> Iterator[Proposal]:
    if _is_too_large(text) or expected.marks.count_in(text) > MOST_FIELDS:
        raise InputError(TOO_LARGE)
    pasted = pasted_object(text) if "{" in text else None
    if pasted:
        yield from (_noting(pasted, table) for table in _of_json_object(pasted.text, expected))
        return
    for draft in drafts(expected.marks.masked(without_game_ids(text)), expected):
        draft = without_minizinc(draft, expected)
        lines = draft.text.split("\n")
        in_brackets = bracketed(lines, expected) if any(mark in draft.text for mark in "[({") else None
        proposals = [in_brackets] if in_brackets else without_asides(split_fields(lines, expected), expected)
        yield from (_noting(draft, table) for table in proposals)


def _as_field(tile: Any) -> str:
    if is_missing(tile):
        return ""
    if isinstance(tile, int) and tile.bit_length() > _LONGEST_NUMBER:
        raise InputError("a tile is past the limit of ±2**61")
    if not isinstance(tile, int | str) and isinstance(tile, Iterable):
        raise InputError("a board is rows of tiles, and this nests deeper")
    return str(tile)


def _of_lists(rows: list[Any]) -> Proposal:
    if not all(isinstance(row, Iterable) and not isinstance(row, str) for row in rows):
        return Proposal([Line(1, list(map(_as_field, rows)))])
    if rows and isinstance(rows[0], list | tuple):
        Shape(len(rows), len(rows[0]))  # which refuses one past the limit
    lines = [Line(number, list(map(_as_field, row))) for number, row in enumerate(rows, 1)]
    return Proposal(lines, is_sized=True)


def tables(board: Any, expected: Expected) -> Iterator[Proposal]:
    """The lines that may be the board. They can still hold a size line, labels, or all rows in one."""
    if isinstance(board, str):
        is_json = board.lstrip().startswith('{"') and board.rstrip().endswith("}")
        return _of_json_object(board, expected) if is_json else _of_text(board, expected)
    if not isinstance(board, Iterable) or isinstance(board, bytes | Mapping):
        raise InputError(f"a board is text or rows of tiles, not {clipped(repr(board))}")
    rows = list(islice(without_arrays(board), MOST_FIELDS))
    if are_lines(rows):
        return _of_text("\n".join(rows), expected)
    return iter([_of_lists(rows)])
