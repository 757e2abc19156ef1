"""The functions that make or solve many boards."""

import json
import os
from collections.abc import Iterable
from functools import partial
from math import isqrt
from typing import Unpack, overload

from gridproof.api.pictures import drawing
from gridproof.api.shared import optional_path, pictures_at
from gridproof.batching import run as _batch
from gridproof.batching.entries import Question
from gridproof.batching.inputs import Inputs
from gridproof.generating.generator import Generator, Order, prepare_model
from gridproof.io.keywords import (
    AnswerKeywords,
    BoardLike,
    GenerateKeywords,
    PathLike,
    require_known,
)
from gridproof.io.overrides import overridden
from gridproof.io.puzzles import PuzzleLike
from gridproof.models.errors import InputError
from gridproof.proving import certify as _prove
from gridproof.render import svg as _svg
from gridproof.results import Entry, Generated
from gridproof.solving.search import Search


@overload
def generate(
    puzzle: PuzzleLike, board: BoardLike | None = None, *, count: int, **options: Unpack[GenerateKeywords]
) -> list[Generated]: ...
@overload
def generate(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    tests: PathLike,
    count: int | None = None,
    **options: Unpack[GenerateKeywords],
) -> list[Generated]: ...
@overload
def generate(
    puzzle: PuzzleLike, board: BoardLike | None = None, **options: Unpack[GenerateKeywords]
) -> Generated: ...
def generate(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    count: int | None = None,
    tests: PathLike | None = None,
    **options: Unpack[GenerateKeywords],
) -> Generated | list[Generated]:
    """One seeded board, or with `count` or `tests` a list. If one cannot be made, the last says why."""
    require_known(options, GenerateKeywords)
    folder, pictures = optional_path("tests", tests), pictures_at(None, options.get("svg"), [puzzle, board])
    order = Order(count, options.get("scramble"), options.get("distance"), folder, options.get("notation"))
    model = prepare_model(overridden(puzzle, options), board, options, search := Search.of(options))
    made = [
        drawing(result, partial(_svg.boards, [result.board] if result.board else []))
        for result in Generator(model, order, search)
    ]
    pictures.write_boards([result.board for result in made if result.board], model.puzzle.description)
    return made[0] if count is None and tests is None else made


def batch(
    puzzle: PuzzleLike,
    boards: os.PathLike[str] | Iterable[BoardLike],
    *,
    output: PathLike | None = None,
    resume: bool = False,
    prove: PathLike | None = None,
    evidence: str | None = None,
    unique: bool = False,
    least: bool = False,
    scheduler: str | None = None,
    **options: Unpack[AnswerKeywords],
) -> list[Entry]:
    """A result for each board, in order. A pathlib.Path is a board file, a folder or JSON Lines."""
    require_known(options, AnswerKeywords)
    if isinstance(boards, str) or not isinstance(boards, os.PathLike | Iterable):
        raise InputError("a batch takes a list of boards, or a pathlib.Path")
    given = [boards] if isinstance(boards, os.PathLike) else list(boards)
    is_one_board = all(
        isinstance(row, list) and len(row) == len(given) and isinstance(row[0], int) for row in given
    )
    if given and is_one_board and isqrt(len(given)) ** 2 != len(given):
        raise InputError("a batch takes a list of boards, and this is one board")
    _prove.require_evidence(evidence)
    file, folder = optional_path("output", output), optional_path("prove", prove)
    question = Question.of(overridden(puzzle, options), options, unique, least, folder, evidence)
    inputs = Inputs(given, filter(None, [file, folder]))
    lines: list[str] = []
    _batch.batch(question, inputs, Search.of(options), lines.append, file, resume, scheduler)
    entries = (
        {k: v for k, v in json.loads(line).items() if k in Entry.__dataclass_fields__} for line in lines
    )
    results = sorted((Entry(**keys) for keys in entries), key=lambda entry: entry.index)
    return [drawing(entry, partial(_svg.boards, [entry.board] if entry.board else [])) for entry in results]
