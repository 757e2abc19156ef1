"""The verbs that give reasons to believe an answer."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

from gridproof.api.keywords import AnswerKeywords, Keywords, as_evidence, as_path, whole_number
from gridproof.api.observer import observer
from gridproof.api.pictures import Pictures, drawable, for_notebook, scene_of
from gridproof.api.request import begin, require_inputs_spared, unknown_if_late, warn_of_stand_ins
from gridproof.io.boards import Reading
from gridproof.io.files import require_apart, require_writable, write_whole
from gridproof.io.instances import BoardLike, Instance, PathLike
from gridproof.io.puzzles import PuzzleLike
from gridproof.models.deadline import OutOfTime
from gridproof.models.errors import InputError
from gridproof.models.grounding import ground_puzzle
from gridproof.models.puzzle import Puzzle
from gridproof.results import Judgement
from gridproof.runtime import kernels
from gridproof.runtime.clock import Clock
from gridproof.solving.metric import with_metric
from gridproof.verify.results import Crosscheck, Result, Verification

_MOST_COST = 2**200


@unknown_if_late(Result)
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
    from gridproof.proving.certify import certified

    file = as_path("output", output)
    pictures = Pictures(html, svg)
    require_inputs_spared([file, *pictures.paths], puzzle, board, options)
    instance, search = begin(puzzle, board, options)
    pictures.require_room(instance)
    require_writable(file)
    result, certificate = certified(instance, search, as_evidence(evidence))
    if certificate:
        write_whole(file, certificate)
    return pictures.present(instance, result)


def _verify_file(path: Path) -> Verification:
    from gridproof.verify.certificate import unpack
    from gridproof.verify.checker import verify_certificate

    clock = Clock()
    compiled_before = kernels.seconds_preparing()
    try:
        with path.open("rb") as file:
            verification = verify_certificate(unpack(file))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"cannot check {path}: {error}") from None
    clock.excuse(kernels.seconds_preparing() - compiled_before)
    return replace(verification, seconds=clock.elapsed())


def _instance_of(proved: Verification) -> Instance:
    """What a verified certificate is about."""
    puzzle = Puzzle(**proved.puzzle or {})
    start = proved.start or []
    return Instance(puzzle, Reading(start), ground_puzzle(puzzle, start))


def verify(
    certificate: PathLike, *, html: PathLike | None = None, svg: PathLike | None = None
) -> Verification:
    """Check a certificate file, with no solver library. One that cannot be read raises InputError."""
    file = as_path("the certificate", certificate)
    pictures = Pictures(html, svg)
    require_apart(pictures.paths, [file])
    result = _verify_file(file)
    if not result.verified:
        return result
    if result.puzzle and result.puzzle.get("moves"):
        instance = _instance_of(result)
        warn_of_stand_ins(instance)
        result = with_metric(result, instance)
    if pictures.paths:
        instance = _instance_of(result)
        pictures.require_room(instance)
        pictures.write_answer(scene_of(instance, result))
    return drawable(result, lambda: for_notebook(scene_of(_instance_of(result), result)))


@unknown_if_late(Judgement, verdict="unknown")
def check(
    puzzle: PuzzleLike,
    board: BoardLike | None,
    answer: BoardLike,
    *,
    require_optimal: bool = False,
    **options: Unpack[AnswerKeywords],
) -> Judgement:
    """Judge an answer in the contest format, given as text or as a file's path; a fill may be rows."""
    from gridproof.proving import judge

    instance, search = begin(puzzle, board, options, AnswerKeywords)
    judgement = judge.check(
        instance, search, answer, require_optimal, options.get("notation"), observer().warn
    )
    return with_metric(judgement, instance)


def crosscheck(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    random: int | None = None,
    all: bool = False,
    **options: Unpack[Keywords],
) -> Crosscheck:
    """Compare every able back end on the board, on `random` seeded boards like it, or on `all` of them."""
    from gridproof.proving.crosscheck import crosscheck as compare_backends

    try:
        instance, search = begin(puzzle, board, options, needs_board=random is None and not all)
    except OutOfTime as late:
        return Crosscheck(
            agree=True,
            boards=1,
            compared=0,
            decided={},
            statuses={"unknown": 1},
            distances=None,
            disagreements=[],
            seconds=late.seconds,
        )
    return compare_backends(instance, search, whole_number("the number of boards", random, 1), all)


def export(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    to: str | None = None,
    max_cost: int | None = None,
    min_value: int | None = None,
    **options: Unpack[Keywords],
) -> str:
    """The text of the model, `to` "dimacs" or "cpsat". Running out of time in grounding is a TimeoutError."""
    from gridproof.proving.export import export as build_model

    instance, search = begin(puzzle, board, options)
    most_cost = whole_number("the most cost", max_cost, -_MOST_COST, _MOST_COST)
    least_value = whole_number("the least value", min_value, -_MOST_COST, _MOST_COST)
    return build_model(instance.problem, search, to, most_cost, least_value)
