"""The table of back ends, and the choice that `auto` makes among them.

A back end is a generator function from a problem and options to findings. If it cannot take the problem it
raises Unsupported, before it has found anything.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from gridproof.models import kernels
from gridproof.models.errors import InputError, Unsupported, clipped, suggest
from gridproof.models.findings import OUT_OF_EFFORT, Bound, Finding, GaveUp, Impossible
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.shifts import find_shifts
from gridproof.solvers.options import Options, OutOfEffort
from gridproof.solvers.race import Job
from gridproof.solvers.worker import describe_crash, resolve

_HEAD_START = 0.3  # seconds for the direct solvers, which settle most small boards before a model could load
_QUICK_EFFORT = 20_000
_GLANCE = 5000
_TIME_TO_BEGIN = 0.5


@dataclass(frozen=True)
class Backend:
    """`list_answers` gives every fill, or a plan to each final board; `max_moves` is then the optimum."""

    name: str
    solve: str
    list_answers: str | None = None
    effort: int | None = None


@dataclass(frozen=True)
class Refused:
    reason: str


def _in_module(name: str) -> Backend:
    return Backend(name, f"gridproof.solvers.{name}:solve", f"gridproof.solvers.{name}:list_answers")


CPSAT, SAT, DIRECT = map(_in_module, ["cpsat", "sat", "direct"])
CONSTRUCTIVE = Backend("constructive", "gridproof.solvers.constructive:solve")
ANYTIME = Backend("anytime", "gridproof.solvers.shifts.anytime:solve")
BACKENDS = {backend.name: backend for backend in (CPSAT, SAT, DIRECT, CONSTRUCTIVE)}
NAMES = ("auto", *BACKENDS)

Lanes = Sequence[Sequence[Backend]]
"""Lanes run side by side; within one, each back end takes over when the one before it gives up."""


def require_backend(name: str) -> str:
    if name not in NAMES:
        raise InputError(f"unknown back end {clipped(repr(name))}; {suggest(str(name), NAMES)}")
    return name


def choose_lanes(name: str, problem: Problem, options: Options, listing: bool) -> Lanes:
    if name != "auto":
        return [[BACKENDS[name]]]
    quick = replace(DIRECT, effort=_QUICK_EFFORT)
    is_line = 1 in (problem.shape.height, problem.shape.width)
    if not (listing or options.plain or is_line) and (shifts := find_shifts(problem)):
        # One lane, since `anytime` uses every core. Where lines are not free, the board may be unsolvable.
        return [
            [CONSTRUCTIVE, ANYTIME] if shifts.is_free else [replace(DIRECT, effort=_GLANCE), ANYTIME, DIRECT]
        ]
    if isinstance(problem, MoveProblem):
        return (
            [[CONSTRUCTIVE, DIRECT], [SAT, CPSAT]]
            if options.cores > 1
            else [[CONSTRUCTIVE, DIRECT, SAT, CPSAT]]
        )
    if options.cores == 1:
        return [[quick, CPSAT, SAT, DIRECT]]
    # SAT is solved afresh for every fill, so in a listing it comes last.
    return [[DIRECT], [CPSAT, SAT]] if listing else [[quick, SAT], [CPSAT, DIRECT]]


def first_run_allowance(lanes: Lanes) -> float:
    """Extra seconds while a kernel is missing, so that even a very short run gets as far as compiling it."""
    if not any(ANYTIME in lane for lane in lanes):
        return 0
    from gridproof.solvers.shifts.beam_kernel import advance

    return 0 if kernels.is_cached(advance) else _TIME_TO_BEGIN


def lane_jobs(lanes: Lanes, problem: Problem, options: Options, listing: bool, most: int | None) -> list[Job]:
    return [
        Job(
            name=" or ".join(dict.fromkeys(backend.name for backend in lane)),
            function=f"{__name__}:run_lane",
            arguments=(lane, problem, options, listing, most),
            delay=_HEAD_START * number,
        )
        for number, lane in enumerate(lanes)
    ]


def warm_up(backend: Backend) -> Iterator[None]:
    """In a worker: import the back end's libraries. A missing one is reported when it runs."""
    with suppress(ImportError):
        resolve(backend.solve)
    yield None


def run_lane(
    lane: Sequence[Backend], problem: Problem, options: Options, listing: bool, most: int | None
) -> Iterator[tuple[str, Finding | Refused]]:
    """In a worker: each finding with the name of its back end. A listing stops after `most` findings."""
    for backend in lane:
        gave_up = False
        for finding in islice(_findings(backend, problem, options, listing), most):
            yield backend.name, finding
            gave_up = isinstance(finding, GaveUp | Refused)
        if not gave_up:
            return


def _findings(
    backend: Backend, problem: Problem, options: Options, listing: bool
) -> Iterator[Finding | Refused]:
    efforts = [effort for effort in (backend.effort, options.effort) if effort is not None]
    has_begun = False
    try:
        if (path := backend.list_answers if listing else backend.solve) is None:
            raise Unsupported("it finds one plan, and cannot list them all")
        for finding in resolve(path)(problem, replace(options, effort=min(efforts, default=None))):
            has_begun |= not isinstance(finding, Bound | Impossible) or finding.evidence == "solver"
            yield finding
    except OutOfEffort:
        yield OUT_OF_EFFORT
    except (InputError, ImportError) as error:
        if has_begun:
            yield GaveUp(f"the {backend.name} back end cannot go on: {error}")
        else:
            yield Refused(f"the {backend.name} back end cannot take this puzzle: {error}")
    except Exception as error:
        yield GaveUp(f"the {backend.name} back end {describe_crash(error)}")
