"""The verbs that give reasons to believe an answer."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from gridproof.api.keywords import CrosscheckKeywords, Keywords, as_cost, as_evidence, as_path, whole_number
from gridproof.api.observer import observer
from gridproof.api.pictures import Pictures, drawable, for_notebook
from gridproof.api.request import answering, begin, inputs_of, reader_for, warn_of_stand_ins
from gridproof.io.boards import Reading
from gridproof.io.errors import trying_to
from gridproof.io.files import read_text, require_no_file_name
from gridproof.io.instances import BoardLike, Instance, PathLike
from gridproof.io.outputs import require_apart, require_replaceable, write_whole
from gridproof.io.puzzles import PuzzleLike
from gridproof.models.deadline import OutOfTime
from gridproof.models.errors import InputError
from gridproof.models.grounding import ground_puzzle
from gridproof.models.problem import Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.rationals import require_integers
from gridproof.render.scene import Scene
from gridproof.runtime import kernels
from gridproof.runtime.clock import Clock
from gridproof.solving.metric import with_metric
from gridproof.verify.results import AnyResult, Crosscheck, Proved, Verification

if TYPE_CHECKING:
    from gridproof.proving.verifying import Objection
    from gridproof.verify.certificate import Certificate


def _as_asked(result: AnyResult, explain: bool) -> AnyResult:
    """A page always gives the argument, but the caller gets it only with `explain`."""
    if not explain:
        object.__setattr__(result, "explanation", None)  # a copy would lose its drawing
    return result


@answering(Proved)
def prove(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    output: PathLike,
    unique: bool = False,
    count: bool = False,
    census: bool = False,
    at_least: int | None = None,
    evidence: str | None = None,
    explain: bool = False,
    stats: bool = False,
    html: PathLike | None = None,
    svg: PathLike | None = None,
    force: bool = False,
    **options: Unpack[Keywords],
) -> Proved:
    """Solve, and write a checked certificate to `output`. If none is written, `certificate` is None.

    Beside the status, it certifies one of `unique`, `count`, `census` and `at_least`, a lower bound on the
    cost.
    """
    from gridproof.proving.certify import certified
    from gridproof.proving.claims import Demand
    from gridproof.solving.deductions import with_steps

    file = as_path("output", output)
    demand = Demand(
        unique=bool(unique),
        count=bool(count),
        census=bool(census),
        at_least=as_cost("--at-least", at_least),
        evidence=as_evidence(evidence),
        explain=bool(explain or html),
    )
    inputs = inputs_of(puzzle, board, options)
    require_apart([file], inputs)
    pictures = Pictures(html, svg, force, [file, *inputs])
    require_replaceable(file, [".zip"], force)
    instance, search = begin(puzzle, board, options, needs_board=not census)
    if census:
        pictures.require_chart()
    pictures.require_room(instance)
    if unique or count:
        require_integers(
            instance.problem, "no search can certify that there is no other fill; use solve --unique"
        )
    found, made = certified(instance, search, demand)
    if explain and made and not (census or count):
        found = with_steps(instance, search, found)
    result = Proved(**found.to_dict())
    if made:
        write_whole(file, made.data)
        result = replace(result, certificate=str(file), standalone=made.standalone)
    if census:
        return pictures.present_census(instance, result)
    return _as_asked(pictures.present(instance, result), explain)


def _objection(puzzle: PuzzleLike | None, board: BoardLike | None, options: Keywords) -> "Objection":
    """The test that a certificate is about this puzzle and this board. It supplies whichever is not given."""
    from gridproof.proving.verifying import difference

    if isinstance(board, Path) and str(board) == "-":  # which cannot be read twice
        board = read_text(board)

    def compared(certificate: "Certificate", problem: Problem, is_literal: bool) -> str | None:
        reader = reader_for(Puzzle(**certificate.puzzle) if puzzle is None else puzzle, options, is_literal)
        if board is not None or reader.puzzle.board is not None:
            expected = reader.instance(board)
            observer().prepared(expected)
            return difference(expected, certificate, problem)
        try:
            return difference(reader.instance(certificate.start), certificate, problem)
        except InputError as error:
            return f"it is about another puzzle, as its start does not suit this one: {error}"

    def objection(certificate: "Certificate", problem: Problem) -> str | None:
        """A certificate may take the puzzle as it stands, where a new question would be read otherwise."""
        try:
            cause = compared(certificate, problem, is_literal=False)
        except InputError as error:
            cause = str(error)
        if cause is None:
            return None
        literal_cause = compared(certificate, problem, is_literal=True)
        if literal_cause is None:
            observer().warn(f"the certificate takes its input as it stands, and `solve` would not: {cause}")
        return literal_cause

    return objection


def _verify_file(
    path: Path, objection: "Objection | None", explain: bool, compile: bool, trusted: bool
) -> Verification:
    from gridproof.proving.trusted import Coverage
    from gridproof.proving.verifying import verify_file

    clock = Clock()
    compiled_before = kernels.seconds_preparing()
    coverage = Coverage()
    trusted_part = coverage.running if trusted else nullcontext
    with trying_to(f"read {path}"), path.open("rb") as file:
        try:
            verification = verify_file(file, objection, explain, compile, trusted_part)
        except InputError as error:
            raise InputError(f"cannot check {path}: {error}") from None
    clock.excuse(kernels.seconds_preparing() - compiled_before)
    return replace(verification, seconds=clock.elapsed(), trusted=coverage.files() if trusted else None)


def _instance_of(proved: Verification) -> Instance:
    """What a verified certificate is about."""
    puzzle = Puzzle(**proved.puzzle or {})
    start = proved.start or []
    return Instance(puzzle, Reading(start), ground_puzzle(puzzle, start))


def verify(
    certificate: PathLike,
    *,
    puzzle: PuzzleLike | None = None,
    board: BoardLike | None = None,
    params: Mapping[str, Any] | None = None,
    explain: bool = False,
    compile: bool = True,
    trusted: bool = False,
    html: PathLike | None = None,
    svg: PathLike | None = None,
    force: bool = False,
) -> Verification:
    """Check a certificate file, with no solver library. One that cannot be read raises InputError.

    It is rejected if it is not about the `puzzle`, with these `params`, or the `board` that is given. Without
    `compile`, all runs as plain Python. `trusted` asks for the code on which the verdict rests.
    """
    file = as_path("the certificate", certificate)
    require_no_file_name(board)
    pictures = Pictures(html, svg, force, [file, *inputs_of(puzzle or "", board, {"params": params})])
    has_subject = puzzle is not None or board is not None or bool(params)
    objection = _objection(puzzle, board, {"params": params}) if has_subject else None
    result = _verify_file(file, objection, bool(explain or html), compile, trusted)
    if not result.verified:
        return result
    if result.puzzle and result.puzzle.get("moves"):
        instance = _instance_of(result)
        warn_of_stand_ins(instance)
        result = with_metric(result, instance)
    if result.distances is not None:
        pictures.require_chart()
        return pictures.present_census(_instance_of(result), result)
    if pictures.paths:
        instance = _instance_of(result)
        pictures.require_room(instance)
        pictures.write_answer(Scene(instance, result))
    return drawable(_as_asked(result, explain), lambda: for_notebook(Scene(_instance_of(result), result)))


def checker(output: PathLike, *, force: bool = False) -> None:
    """Write the checker as one file, which `python3 -I -S FILE CERTIFICATE...` runs with no library."""
    from gridproof.verify.bundle import checker_file

    file = as_path("output", output)
    require_replaceable(file, [".pyz"], force)
    write_whole(file, checker_file())


def crosscheck(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    random: int | None = None,
    all: bool = False,
    **options: Unpack[CrosscheckKeywords],
) -> Crosscheck:
    """Compare every able back end on the board, on `random` seeded boards like it, or on `all` of them."""
    from gridproof.crosschecking.crosscheck import crosscheck as compare_backends

    try:
        instance, search = begin(
            puzzle, board, options, CrosscheckKeywords, needs_board=random is None and not all
        )
    except OutOfTime as late:
        return Crosscheck(agree=False, boards=1, statuses={"unknown": 1}, seconds=late.seconds)
    require_integers(instance.problem, "only one back end takes the puzzle; prove checks its answer")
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
    """The text of the model, `to` "dimacs", "wcnf", "cpsat" or "minizinc".

    Running out of time in grounding is a TimeoutError.
    """
    from gridproof.modelling.export import export as build_model

    instance, search = begin(puzzle, board, options)
    most_cost = as_cost("the most cost", max_cost)
    least_value = as_cost("the least value", min_value)
    return build_model(instance.problem, search, to, most_cost, least_value)
