"""The Python API: the commands as functions. Each takes a puzzle, a board, and the options as keywords."""

import builtins
import json
import os
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Unpack, overload

from gridproof.io.batches import Inputs
from gridproof.io.notation import in_notation
from gridproof.io.puzzles import PuzzleLike
from gridproof.models.errors import InputError
from gridproof.models.puzzle import presets
from gridproof.models.result import (
    Census,
    Count,
    Crosscheck,
    Entry,
    Generated,
    Grid,
    Judgement,
    Listing,
    Result,
    Verification,
)
from gridproof.render import svg as _svg
from gridproof.tasks import batch as _batch
from gridproof.tasks import census as _census
from gridproof.tasks import check as _check
from gridproof.tasks import crosscheck as _crosscheck
from gridproof.tasks import export as _export
from gridproof.tasks import listing as _listing
from gridproof.tasks import parts as _parts
from gridproof.tasks import prove as _prove
from gridproof.tasks import solve as _solve
from gridproof.tasks import verify as _verify
from gridproof.tasks.entries import Question
from gridproof.tasks.generate import Generator, Order, prepare_model
from gridproof.tasks.keywords import (
    AnswerKeywords,
    BoardLike,
    GenerateKeywords,
    Keywords,
    PathLike,
    as_path,
    require_known,
)
from gridproof.tasks.overrides import overridden
from gridproof.tasks.pictures import Pictures, drawing, for_notebook, setting_of
from gridproof.tasks.search import Search
from gridproof.tasks.setting import Setting, prepare, prepare_tiles


def _begin(
    puzzle: PuzzleLike,
    board: BoardLike | None,
    options: Keywords,
    of_tiles: bool = False,
    known: type = Keywords,
) -> tuple[Setting, Search]:
    require_known(options, known)
    setting = (prepare_tiles if of_tiles else prepare)(overridden(puzzle, options), board, options)
    if setting.warning:
        warnings.warn(setting.warning, stacklevel=3)
    return setting, Search.of(options)


def _optional_path(name: str, value: PathLike | None) -> Path | None:
    return None if value is None else as_path(name, value)


def _pictures(html: PathLike | None, svg: PathLike | None) -> Pictures:
    return Pictures(_optional_path("html", html), _optional_path("svg", svg))


def _drawn(setting: Setting, result: Result, pictures: Pictures, notation: str | None = None) -> Result:
    pictures.write(setting, result, notation)
    return drawing(in_notation(result, notation), partial(for_notebook, setting, result, notation))


def solve(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    unique: bool = False,
    least: bool = False,
    html: PathLike | None = None,
    svg: PathLike | None = None,
    **options: Unpack[AnswerKeywords],
) -> Result:
    """One checked answer. `unique` asks whether it is the only one, and `least` for the least fill."""
    pictures, (setting, search) = _pictures(html, svg), _begin(puzzle, board, options, known=AnswerKeywords)
    pictures.require_room(setting)
    return _drawn(setting, _solve.solve(setting, search, unique, least), pictures, options.get("notation"))


def count(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    up_to_symmetry: bool = False,
    limit: int | None = None,
    each: Callable[[Grid], object] | None = None,
    scheduler: str | None = None,
    **options: Unpack[Keywords],
) -> Count:
    """How many fills there are, or final boards of optimal plans. `each` is given them as they are found."""
    setting, search = _begin(puzzle, board, options)
    if scheduler is not None and each:
        raise InputError("a cluster only counts, so `each` cannot go with a scheduler")
    if scheduler is not None:
        return _parts.count(setting.problem, search, up_to_symmetry, limit, scheduler)
    return _listing.count(setting.problem, search, up_to_symmetry, limit, each)


def list(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    up_to_symmetry: bool = False,
    limit: int | None = None,
    **options: Unpack[Keywords],
) -> Listing:
    """The boards that `count` counts."""
    boards: builtins.list[Grid] = []
    counted = count(puzzle, board, up_to_symmetry=up_to_symmetry, limit=limit, each=boards.append, **options)
    return drawing(Listing(**counted.to_dict(), boards=boards), partial(_svg.first_boards, boards))


def census(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    svg: PathLike | None = None,
    **options: Unpack[Keywords],
) -> Census:
    """How many boards of a move puzzle lie at each distance. The tiles are the board's, or else 1 to N."""
    pictures, (setting, search) = _pictures(None, svg), _begin(puzzle, board, options, of_tiles=True)
    pictures.write_census(result := _census.census(setting.problem, search))
    return drawing(result, partial(_svg.census, result))


def prove(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    output: PathLike,
    evidence: str | None = None,
    html: PathLike | None = None,
    svg: PathLike | None = None,
    **options: Unpack[Keywords],
) -> Result:
    """Solve, and write a checked certificate to `output`. If the status is `unknown`, nothing is written."""
    pictures, (setting, search) = _pictures(html, svg), _begin(puzzle, board, options)
    pictures.require_room(setting)
    return _drawn(setting, _prove.prove(setting, search, as_path("output", output), evidence), pictures)


def verify(
    certificate: PathLike, *, html: PathLike | None = None, svg: PathLike | None = None
) -> Verification:
    """Check a certificate file. One that cannot be read raises InputError."""
    pictures, result = _pictures(html, svg), _verify.verify(as_path("the certificate", certificate))
    if result.verified and (html or svg):
        pictures.write(setting_of(result), result)
    return drawing(result, lambda: for_notebook(setting_of(result), result) if result.verified else None)


def check(
    puzzle: PuzzleLike,
    board: BoardLike | None,
    answer: BoardLike,
    *,
    require_optimal: bool = False,
    **options: Unpack[AnswerKeywords],
) -> Judgement:
    """Judge an answer in the contest format, given as text or as a file's path; a fill may be rows."""
    setting, search = _begin(puzzle, board, options, known=AnswerKeywords)
    return _check.check(setting, search, answer, require_optimal, options.get("notation"))


def crosscheck(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    random: int | None = None,
    all: bool = False,
    **options: Unpack[Keywords],
) -> Crosscheck:
    """Compare every able back end on the board, on `random` seeded boards like it, or on `all` of them."""
    return _crosscheck.crosscheck(
        *_begin(puzzle, board, options, of_tiles=all or random is not None), random, all
    )


def export(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    to: str | None = None,
    max_cost: int | None = None,
    **options: Unpack[Keywords],
) -> str:
    """The text of the model, `to` "dimacs" or "cpsat"."""
    setting, search = _begin(puzzle, board, options)
    return _export.export(setting.problem, search, to, max_cost)


@overload
def generate(
    puzzle: PuzzleLike, board: BoardLike | None = None, *, count: int, **options: Unpack[GenerateKeywords]
) -> builtins.list[Generated]: ...
@overload
def generate(
    puzzle: PuzzleLike, board: BoardLike | None = None, **options: Unpack[GenerateKeywords]
) -> Generated: ...
def generate(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    count: int | None = None,
    **options: Unpack[GenerateKeywords],
) -> Generated | builtins.list[Generated]:
    """One seeded board, or a list of `count`. Where one cannot be made, the last result says why."""
    require_known(options, GenerateKeywords)
    tests, pictures = _optional_path("tests", options.get("tests")), _pictures(None, options.get("svg"))
    order = Order(count, options.get("scramble"), options.get("distance"), tests, options.get("notation"))
    model = prepare_model(overridden(puzzle, options), board, options, search := Search.of(options))
    made = [
        drawing(result, partial(_svg.boards, [result.board] if result.board else []))
        for result in Generator(model, order, search)
    ]
    pictures.write_boards([result.board for result in made if result.board], model.puzzle.description)
    return made[-1] if count is None else made


def batch(
    puzzle: PuzzleLike,
    boards: os.PathLike[str] | Iterable[BoardLike | Generated],
    *,
    output: PathLike | None = None,
    resume: bool = False,
    prove: PathLike | None = None,
    evidence: str | None = None,
    unique: bool = False,
    least: bool = False,
    scheduler: str | None = None,
    **options: Unpack[AnswerKeywords],
) -> builtins.list[Entry]:
    """A result for each board, in order. A path is a board file, a folder or JSON Lines."""
    require_known(options, AnswerKeywords)
    if isinstance(boards, str) or not isinstance(boards, os.PathLike | Iterable):
        raise InputError("a batch takes a list of boards, or a pathlib.Path")
    _prove.require_evidence(evidence)
    file, folder = _optional_path("output", output), _optional_path("prove", prove)
    question = Question.of(overridden(puzzle, options), options, unique, least, folder, evidence)
    inputs = Inputs([boards] if isinstance(boards, os.PathLike) else boards, filter(None, [file, folder]))
    lines: builtins.list[str] = []
    _batch.batch(question, inputs, Search.of(options), lines.append, file, resume, scheduler)
    entries = (
        {k: v for k, v in json.loads(line).items() if k in Entry.__dataclass_fields__} for line in lines
    )
    return sorted((Entry(**keys) for keys in entries), key=lambda entry: entry.index)


def puzzles() -> dict[str, str]:
    """The TOML text of each preset, by name."""
    return presets()
