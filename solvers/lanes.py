"""Run what the portfolio has chosen, and pass on the findings. Nothing here checks them."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from time import monotonic

from gridproof.models.errors import InputError, Unsupported
from gridproof.models.findings import (
    NO_FILL,
    OUT_OF_EFFORT,
    Bound,
    Claim,
    Complete,
    Fill,
    Finding,
    GaveUp,
    Hint,
    Impossible,
    Plan,
    Tally,
)
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions.arguments import argue
from gridproof.runtime import calls
from gridproof.runtime.clock import Clock
from gridproof.runtime.jobs import Crashed, Job
from gridproof.runtime.processes import Processes
from gridproof.solvers.method import Method, Yields
from gridproof.solvers.methods import CPSAT, SAT, SLOW_IMPORTS, load_libraries
from gridproof.solvers.options import Options, OutOfEffort, SolverFailed
from gridproof.solvers.portfolio import AUTO, Lane, Portfolio, Turn

_OUTCOMES = {
    **dict.fromkeys([Fill, Plan, Tally], "answer"),
    **dict.fromkeys([GaveUp, Hint], "unknown"),
    Bound: "bound",
    Impossible: "impossible",
    Complete: "complete",
}


@dataclass(frozen=True)
class Refused:
    """A back end cannot take the problem."""

    reason: str


def findings(
    portfolio: Portfolio, clock: Clock, most: int | None = None
) -> Generator[tuple[str, Finding], None, None]:
    """Each finding with its back end, up to `most` a turn. Raises Unsupported if every back end refuses."""
    problem, options = portfolio.problem, portfolio.options
    first_turn = portfolio.at_once()
    has_found = False
    if first_turn:
        for backend, finding in list(run_lane([first_turn], problem, options)):
            if not isinstance(finding, Refused):
                has_found = True
                options = options.knowing(finding, problem)
                yield backend, finding
    if has_found and portfolio.backend != AUTO:
        return

    schedule = portfolio.schedule(after=first_turn)
    clock.extend(schedule.extra_seconds)

    def jobs() -> Iterator[Job]:
        """Each is made only as its lane starts, so a late one knows what the others have found."""
        for lane in schedule.lanes:
            name = " or ".join(dict.fromkeys(turn.backend for turn in lane))
            timed = replace(options, deadline=monotonic() + clock.remaining())
            yield Job(name, run_lane, (lane, problem, timed, most), SLOW_IMPORTS.get(lane[0].backend))

    refusals = {}
    with closing(Processes(len(schedule.lanes), schedule.head_start).run(jobs(), clock)) as messages:
        for job, message in messages:
            match message:
                case Crashed(cause):
                    yield job.name, GaveUp(f"the {job.name} back end {cause}")
                case backend, Refused(reason):
                    refusals[backend] = reason
                case backend, finding:
                    yield backend, finding  # first, so that the caller's check speaks of a wrong one
                    options = options.knowing(finding, problem)
    if not has_found and refusals.keys() == {turn.backend for lane in schedule.lanes for turn in lane}:
        raise Unsupported("; ".join(refusals.values()))


def warm_up(backend: str, clock: Clock) -> None:
    """Have a worker ready for a search by this back end alone. A fault will show when that search runs."""
    list(Processes(1).run([Job(backend, load_libraries, (backend,), SLOW_IMPORTS.get(backend))], clock))


def run_lane(
    lane: Lane, problem: Problem, options: Options, most: int | None = None
) -> Iterator[tuple[str, Finding | Refused]]:
    """The findings of one turn after another, until one ends without giving up."""
    for turn in lane:
        finding = None
        for finding in islice(_take_turn(turn, problem, options), most):
            yield turn.backend, finding
            options = options.knowing(finding, problem)
        if not isinstance(finding, GaveUp | Refused):
            return


def _take_turn(turn: Turn, problem: Problem, options: Options) -> Iterator[Finding | Refused]:
    efforts = [effort for effort in (turn.effort, options.effort) if effort is not None]
    workers = turn.cores or options.workers
    options = replace(options, effort=min(efforts, default=None), patience=turn.patience, workers=workers)
    subject = f"the {turn.backend} back end"
    has_searched = False
    try:
        for finding in _recorded(turn.choose(problem), problem, options):
            is_argued = isinstance(finding, Claim) and finding.reductions is not None
            has_searched = has_searched or not is_argued
            yield finding
    except OutOfEffort:
        yield OUT_OF_EFFORT
    except SolverFailed as failure:
        yield GaveUp(str(failure))
    except (InputError, ImportError) as error:
        if has_searched:
            yield GaveUp(f"{subject} cannot go on: {error}")
        else:
            yield Refused(f"{subject} cannot take this puzzle: {error}")
    except Exception as error:
        yield GaveUp(f"{subject} {Crashed.by(error).cause}")


def _recorded(method: Method, problem: Problem, options: Options) -> Iterator[Finding]:
    """The models report each call of their solvers. Any other method counts as one call."""
    if method.backend in (CPSAT, SAT) or not calls.is_recorded():
        yield from run_method(method, problem, options)
        return
    call = calls.Call(method.backend).report()
    try:
        for finding in run_method(method, problem, options):
            is_argued = isinstance(finding, Bound) and finding.reductions is not None
            is_farewell = isinstance(finding, GaveUp | Hint) and call.seconds is not None
            if not is_argued:
                call.end(call.outcome if is_farewell else _OUTCOMES[type(finding)])
            yield finding
    except OutOfEffort:
        call.end(_OUTCOMES[GaveUp])
        raise


def run_method(method: Method, problem: Problem, options: Options) -> Iterator[Finding]:
    """What needs no search, and then the method's own findings, unless the problem is impossible by then."""
    if options.plain:  # a bound that another back end has found may rest on a reduction
        options = replace(options, lower_bound=0)
    claim = _opening_claim(method, problem, options)
    if claim:
        yield claim
    if isinstance(claim, Impossible):
        return
    seen = method.view_of(problem)
    for finding in method.run(seen, options.knowing(claim, problem)):
        if seen is not problem and isinstance(finding, Plan):
            _require_solved(problem, finding)
        yield finding


def _require_solved(problem: Problem, plan: Plan) -> None:
    if not isinstance(problem, MoveProblem) or not problem.is_solved_by(plan.moves):
        raise Unsupported("it sees only the moves and the target, and its plan breaks a rule or the guard")


def _opening_claim(method: Method, problem: Problem, options: Options) -> Claim | None:
    if method.yields is Yields.ANSWERS:
        # Even in a plain run, a construction must know that its board can be solved. For a fill, though,
        # the arguments take longer than a quick method does.
        return argue(problem) if isinstance(problem, MoveProblem) else None
    claim = None if options.plain else argue(problem, options.without)
    if claim is None and isinstance(problem, FillProblem) and not all(problem.domains):
        return NO_FILL  # a model cannot hold a cell that has no value
    return claim
