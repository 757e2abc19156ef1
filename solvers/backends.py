"""The table of back ends, and how a lane of them runs.

A back end is a generator function from a problem and options to findings. If it cannot take the problem it
raises Unsupported, before it has found anything.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from gridproof.models.errors import InputError, Unsupported, clipped, suggest
from gridproof.models.findings import OUT_OF_EFFORT, Bound, Finding, GaveUp, Impossible
from gridproof.models.problem import Problem
from gridproof.runtime.race import Job
from gridproof.runtime.worker import describe_crash, resolve
from gridproof.solvers.options import Options, OutOfEffort

_HEAD_START = 0.3  # seconds for the direct solvers, which settle most small boards before a model could load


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
BACKENDS = {backend.name: backend for backend in (CPSAT, SAT, DIRECT, CONSTRUCTIVE)}
NAMES = ("auto", *BACKENDS)

Lanes = Sequence[Sequence[Backend]]
"""Lanes run side by side; within one, each back end takes over when the one before it gives up."""


def require_backend(name: str) -> str:
    if name not in NAMES:
        raise InputError(f"unknown back end {clipped(repr(name))}; {suggest(str(name), NAMES)}")
    return name


def lane_jobs(
    lanes: Lanes, problem: Problem, options: Callable[[], Options], listing: bool, most: int | None
) -> list[Job]:
    """`options` is asked as each lane starts, so a late one knows what the others have found."""

    def arguments(lane: Sequence[Backend]) -> tuple[object, ...]:
        return lane, problem, options(), listing, most

    head_start = _HEAD_START * (2 if lanes[0][0].name == "local" else 1)
    return [
        Job(
            name=" or ".join(dict.fromkeys(backend.name for backend in lane)),
            function=f"{__name__}:run_lane",
            arguments=partial(arguments, lane),
            delay=head_start * number,
        )
        for number, lane in enumerate(lanes)
    ]


def warm_up(backend: Backend) -> bool:
    """In a worker: whether the back end's libraries load. A missing one is reported when it runs."""
    with suppress(ImportError):
        return callable(resolve(backend.solve))
    return False


def run_lane(
    lane: Sequence[Backend], problem: Problem, options: Options, listing: bool, most: int | None
) -> Iterator[tuple[str, Finding | Refused]]:
    """In a worker: each finding with the name of its back end. A listing stops after `most` findings."""
    for backend in lane:
        gave_up = False
        for finding in islice(_findings(backend, problem, options, listing), most):
            yield backend.name, finding
            options = options.knowing(finding)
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
            has_begun |= not isinstance(finding, Bound | Impossible) or finding.reductions is None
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
