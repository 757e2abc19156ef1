"""The functions that give reasons to believe an answer."""

from typing import Unpack

from gridproof.api.pictures import drawing, for_notebook, instance_of
from gridproof.api.shared import begin, drawn, pictures_at
from gridproof.io.keywords import (
    AnswerKeywords,
    BoardLike,
    Keywords,
    PathLike,
    as_path,
)
from gridproof.io.puzzles import PuzzleLike
from gridproof.proving import certify as _prove
from gridproof.proving import crosscheck as _crosscheck
from gridproof.proving import export as _export
from gridproof.proving import judge as _check
from gridproof.proving import verify as _verify
from gridproof.results import Judgement
from gridproof.verify.results import Crosscheck, Result, Verification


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
    file = as_path("output", output)
    pictures, (instance, search) = (
        pictures_at(html, svg, [puzzle, board], file),
        begin(puzzle, board, options),
    )
    pictures.require_room(instance)
    return drawn(instance, _prove.prove(instance, search, file, evidence), pictures)


def verify(
    certificate: PathLike, *, html: PathLike | None = None, svg: PathLike | None = None
) -> Verification:
    """Check a certificate file. One that cannot be read raises InputError."""
    file = as_path("the certificate", certificate)
    pictures, result = pictures_at(html, svg, [file]), _verify.verify(file)
    if result.verified and (html or svg):
        pictures.write(instance_of(result), result)
    return drawing(result, lambda: for_notebook(instance_of(result), result) if result.verified else None)


def check(
    puzzle: PuzzleLike,
    board: BoardLike | None,
    answer: BoardLike,
    *,
    require_optimal: bool = False,
    **options: Unpack[AnswerKeywords],
) -> Judgement:
    """Judge an answer in the contest format, given as text or as a file's path; a fill may be rows."""
    instance, search = begin(puzzle, board, options, known=AnswerKeywords)
    return _check.check(instance, search, answer, require_optimal, options.get("notation"))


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
        *begin(puzzle, board, options, of_tiles=all or random is not None), random, all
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
    instance, search = begin(puzzle, board, options)
    return _export.export(instance.problem, search, to, max_cost)
