"""Take a board in any form, be it text, lists or an array, through the stages to a rectangle of fields."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from gridproof.io.errors import ReadError
from gridproof.io.reader.game_ids import without_game_ids
from gridproof.io.reader.layouts import grids
from gridproof.io.reader.markup import Draft, drafts, pasted_object
from gridproof.io.reader.proposals import MOST_FIELDS, TOO_LARGE, Expected, Line, Proposal, choose
from gridproof.io.reader.table import are_lines, split_table
from gridproof.io.reader.words import as_integer
from gridproof.models.errors import InputError, clipped
from gridproof.models.keys import is_missing, without_arrays
from gridproof.models.shape import MAX_SIDE, Shape

_TILE = re.compile(r"[^\s,;|\[\]+=-]+")
_UNBROKEN = re.compile(r"(?m)^\w+\r?$")  # a row of single characters, or a lone tile
_DOUBTFUL_THOUSAND = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,]000")
_PLAIN = re.compile(r"[0-9. \n]*")
_LABEL = re.compile(r"[0-9]\. | [0-9.]{81}|(?m:^)[0-9.]{81} ")  # the number of a row, or a Sudoku's name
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


def _noting(draft: Draft, table: Proposal) -> Proposal:
    return table._replace(notes=draft.notes + table.notes)


def _of_draft(draft: Draft, expected: Expected) -> Iterator[Proposal]:
    """These stages are imported late, as most boards are plain and need none."""
    from gridproof.io.reader.asides import without_asides

    in_brackets = None
    if any(bracket in draft.text for bracket in "[({"):
        from gridproof.io.reader.brackets import bracketed, without_minizinc

        draft = without_minizinc(draft, expected)
        in_brackets = bracketed(draft.text.split("\n"), expected)
    if in_brackets:
        yield _noting(draft, in_brackets)
        return
    for table in without_asides(split_table(draft.text.split("\n"), expected), expected):
        yield _noting(draft, table)


def _of_text(text: str, expected: Expected) -> Iterator[Proposal]:
    if _is_too_large(text) or expected.marks.count_in(text) > MOST_FIELDS:
        raise InputError(TOO_LARGE)
    pasted = pasted_object(text) if "{" in text else None
    if pasted:
        yield from (_noting(pasted, table) for table in _of_json_object(pasted.text, expected))
        return
    text = expected.marks.masked(without_game_ids(text))
    if _PLAIN.fullmatch(text) and not _LABEL.search(text):  # then no stage finds anything to leave out
        lines = enumerate(text.split("\n"), 1)
        yield Proposal([Line(number, line.split(), " ", line) for number, line in lines if line.strip()])
        return
    for draft in drafts(text, expected):
        yield from _of_draft(draft, expected)


def _as_field(tile: Any) -> str:
    if isinstance(tile, int):
        if tile.bit_length() > _LONGEST_NUMBER:
            raise InputError("a tile is past the limit of ±2**61")
    elif is_missing(tile):
        return ""
    elif isinstance(tile, Iterable) and not isinstance(tile, str):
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


def _require_plain_numbers(grid: list[Line]) -> None:
    """Refuse a number such as 1.000, which is one beside 2.000 and 3.000, but a thousand beside 999."""
    round_fields = [(line, field) for line in grid for field in line.fields if field.endswith("000")]
    suspects = [(line, field) for line, field in round_fields if _DOUBTFUL_THOUSAND.fullmatch(field)]
    if not suspects:
        return
    line, field = suspects[0]
    numbers = [field for line in grid for field in line.fields if as_integer(field) is not None]
    are_all_decimal = all(number.endswith(".000") for number in numbers)
    is_grouped = "," in field and len(suspects) < len(numbers)
    if not are_all_decimal and not is_grouped:
        raise line.error(f"{field} may be {field[:-4]} or {field[:-4]}000; write the one that is meant")


def chosen_grid(
    board: Any, expected: Expected, layouts: Callable[[Proposal, Expected], Iterator[Proposal]] = grids
) -> Proposal:
    """The one rectangle of fields that the board can be, among those that `layouts` proposes."""
    with expected.marks.unmasking_errors():
        proposals = [grid for table in tables(board, expected) for grid in layouts(table, expected)]
        grid = choose(proposals, expected)
    _require_plain_numbers(grid.lines)
    return grid.unmasked(expected.marks)
