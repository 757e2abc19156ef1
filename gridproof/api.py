"""The Python API: the commands as functions. Each takes a puzzle, a board, and the options as keywords."""

import builtins
import os
import warnings
from collections.abc import Callable
from typing import Unpack

from gridproof.io.notation import in_notation
from gridproof.io.puzzles import PuzzleLike
from gridproof.models.puzzle import presets
from gridproof.models.result import Census, Count, Crosscheck, Grid, Judgement, Listing, Result, Verification
from gridproof.tasks import census as _census
from gridproof.tasks import check as _check
from gridproof.tasks import crosscheck as _crosscheck
from gridproof.tasks import export as _export
from gridproof.tasks import listing as _listing
from gridproof.tasks import prove as _prove
from gridproof.tasks import solve as _solve
from gridproof.tasks import verify as _verify
from gridproof.tasks.keywords import AnswerKeywords, BoardLike, Keywords, as_path, require_known
from gridproof.tasks.overrides import overridden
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


def solve(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    unique: bool = False,
    least: bool = False,
    **options: Unpack[AnswerKeywords],
) -> Result:
    """One checked answer. `unique` asks whether it is the only one, and `least` for the least fill."""
    result = _solve.solve(*_begin(puzzle, board, options, known=AnswerKeywords), unique, least)
    return in_notation(result, options.get("notation"))


def count(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    up_to_symmetry: bool = False,
    limit: int | None = None,
    each: Callable[[Grid], object] | None = None,
    **options: Unpack[Keywords],
) -> Count:
    """How many fills there are, or final boards of optimal plans. `each` is given them as they are found."""
    setting, search = _begin(puzzle, board, options)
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
    return Listing(**counted.to_dict(), boards=boards)


def census(puzzle: PuzzleLike, board: BoardLike | None = None, **options: Unpack[Keywords]) -> Census:
    """How many boards of a move puzzle lie at each distance. The tiles are the board's, or else 1 to N."""
    setting, search = _begin(puzzle, board, options, of_tiles=True)
    return _census.census(setting.problem, search)


def prove(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    output: str | os.PathLike[str],
    evidence: str | None = None,
    **options: Unpack[Keywords],
) -> Result:
    """Solve, and write a checked certificate to `output`. If the status is `unknown`, nothing is written."""
    return _prove.prove(*_begin(puzzle, board, options), as_path("output", output), evidence)


def verify(certificate: str | os.PathLike[str]) -> Verification:
    """Check a certificate file. One that cannot be read raises InputError."""
    return _verify.verify(as_path("the certificate", certificate))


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


def puzzles() -> dict[str, str]:
    """The TOML text of each preset, by name."""
    return presets()
