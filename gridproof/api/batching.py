"""The verb that solves many boards."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import isqrt
from typing import Any, Unpack

from gridproof.api.keywords import AnswerKeywords, BatchKeywords, as_evidence, optional_path, require_known
from gridproof.api.observer import observer
from gridproof.api.overrides import flagged, overridden
from gridproof.api.pictures import drawable
from gridproof.api.request import inputs_of, start_search
from gridproof.batching.entries import Assignment, entry_on
from gridproof.batching.inputs import Inputs
from gridproof.batching.run import Totals, solve_all
from gridproof.io.clues import KEYS, REMARKS
from gridproof.io.instances import BoardLike
from gridproof.io.outputs import require_apart
from gridproof.io.puzzles import PuzzleLike
from gridproof.models.errors import InputError, listed
from gridproof.models.keys import is_missing, without_arrays
from gridproof.render import svg as drawings
from gridproof.results import Entry

_LONGEST_TILE = 8  # characters; a longer entry of a data frame is likelier to be a whole board


def assignment_of(puzzle: PuzzleLike, options: AnswerKeywords) -> Assignment:
    """To solve each board, under these options."""
    return Assignment(
        puzzle=overridden(puzzle, options),
        format=options.get("format"),
        blank=options.get("blank"),
        flagged=flagged(options),
        notation=options.get("notation"),
    )


def stream_batch(
    puzzle: PuzzleLike,
    boards: Sequence[BoardLike],
    each: Callable[[str], object] | None,
    options: BatchKeywords,
) -> Totals:
    """`batch`, but it keeps no result: `each` is given every line of JSON as it comes."""
    require_known(options, BatchKeywords)
    file = optional_path("output", options.get("output"))
    folder = optional_path("prove", options.get("prove"))
    require_apart([file], inputs_of(puzzle, None, options))
    assignment = replace(
        assignment_of(puzzle, options),
        unique=bool(options.get("unique")),
        least=bool(options.get("least")),
        stats=bool(options.get("stats")),
        certificates=folder,
        evidence=as_evidence(options.get("evidence")),
    )
    search = start_search(options)
    with observer().reading(*boards):
        inputs = Inputs(boards, assignment.reader(), spared=[path for path in (file, folder) if path])
    return solve_all(
        assignment, inputs, search, each, file, bool(options.get("resume")), options.get("scheduler")
    )


def _rows_of(frame: Any) -> list[BoardLike]:
    """Each row of a data frame is an instance, or has a board in its one column, or is its tiles."""
    if "board" in frame.columns:
        records = frame.to_dict("records")
        return [
            {key: own for key, own in row.items() if key in KEYS and not is_missing(own)} for row in records
        ]
    frame = frame.drop(columns=[column for column in frame.columns if column in REMARKS])
    rows = without_arrays(frame)
    if len(frame.columns) == 1:
        return [board for (board,) in rows]
    if any(
        isinstance(tile, list | tuple) or len(str(tile)) > _LONGEST_TILE for row in rows[:1] for tile in row
    ):
        columns = listed([repr(column) for column in frame.columns])
        raise InputError(f'of the columns {columns}, none is "board"; pass the one that holds the boards')
    return list(rows)


def as_boards(boards: os.PathLike[str] | Iterable[BoardLike]) -> Sequence[BoardLike]:
    """The inputs of a batch, from whatever a program has them in."""
    if isinstance(boards, os.PathLike):
        return [boards]
    if isinstance(boards, str | Mapping) or not isinstance(boards, Iterable):
        raise InputError("a batch takes a list of boards, or a pathlib.Path")
    given = _rows_of(boards) if hasattr(boards, "columns") else list(without_arrays(boards))
    size = len(given)
    is_square_of_numbers = all(
        isinstance(row, list) and len(row) == size and isinstance(row[0], int) for row in given
    )
    # Nine lists of nine numbers may well be nine flat 3×3 boards, but three lists of three are one board.
    if is_square_of_numbers and isqrt(size) ** 2 != size:
        raise InputError("a batch takes a list of boards, and this is one board")
    return given


def _entry(line: str) -> Entry:
    entry = entry_on(line)
    return drawable(entry, partial(drawings.boards, [entry.board] if entry.board else []))


def batch(
    puzzle: PuzzleLike, boards: os.PathLike[str] | Iterable[BoardLike], **options: Unpack[BatchKeywords]
) -> list[Entry]:
    """A result for each board, in order. A pathlib.Path is a board file, a folder or JSON Lines."""
    lines: list[str] = []
    stream_batch(puzzle, as_boards(boards), lines.append, options)
    return sorted(map(_entry, lines), key=lambda entry: entry.index)
