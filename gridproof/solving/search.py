"""Run back ends on a problem, and believe only what the ledger lets through."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field, replace
from numbers import Real
from time import monotonic
from typing import Any

from gridproof.io.keywords import Keywords, whole_number
from gridproof.models.errors import InputError, Unsupported
from gridproof.models.findings import Finding, GaveUp
from gridproof.models.problem import MoveProblem, Problem
from gridproof.runtime.clock import DEFAULT_SECONDS, Clock
from gridproof.runtime.race import Job, race
from gridproof.runtime.worker import Crashed
from gridproof.solvers.backends import Lanes, Refused, lane_jobs, require_backend
from gridproof.solvers.options import Options
from gridproof.solvers.portfolio import at_once, choose_lanes, first_run_allowance
from gridproof.solvers.search.drivers import beyond_horizon
from gridproof.solving.progress import Progress
from gridproof.verify.ledger import Answer, Ledger
from gridproof.verify.results import Result


class Unfinished(Exception):
    """A job ran out of time or crashed. The message is the reason for `unknown`."""


@dataclass(frozen=True)
class Search:
    """`lanes`, where given, stand in for those that the name `backend` would choose."""

    backend: str
    options: Options
    clock: Clock
    has_limit: bool = True
    lanes: Lanes | None = None
    progress: Progress = field(default_factory=Progress)

    @classmethod
    def of(cls, keywords: Keywords, progress: Progress | None = None) -> "Search":
        """The clock starts now."""
        limit = keywords.get("time_limit")
        if limit is not None and not (isinstance(limit, Real) and limit > 0):
            raise InputError(f"the time limit must be a positive number of seconds, not {limit!r}")
        options = Options(
            workers=whole_number("workers", keywords.get("workers"), 1, 1024),
            seed=whole_number("the seed", keywords.get("seed"), 0) or 0,
            effort=whole_number("the effort", keywords.get("effort"), 1),
            max_moves=whole_number("the most moves", keywords.get("max_moves"), 0),
            plain=bool(keywords.get("plain")),
        )
        backend = require_backend(keywords.get("backend") or "auto")
        clock, has_limit = Clock(min(limit or DEFAULT_SECONDS, 1e9)), (limit or options.effort) is not None
        return cls(backend, options, clock, has_limit, progress=progress or Progress())

    def anew(self) -> "Search":
        """For one of many boards, each of which gets the whole time limit."""
        return replace(self, clock=Clock(self.clock.limit))

    def aside(self, stage: str | None = None) -> "Search":
        """For a question on the side, whose costs and bounds are not the request's."""
        self.progress.stage = stage or self.progress.stage
        return replace(self, progress=Progress())

    def within(self, seconds: float) -> "Search":
        return replace(self, clock=self.clock.within(seconds))

    def with_options(self, **changes: Any) -> "Search":
        return replace(self, options=replace(self.options, **changes))

    @property
    def overdue(self) -> str | None:
        return None if self.clock.remaining() else self.clock.overdue

    def findings(
        self, problem: Problem, listing: bool = False, most: int | None = None
    ) -> Generator[tuple[str, Finding], None, None]:
        """Unchecked findings, each with its back end. Raises Unsupported if every back end refuses."""
        built = [] if listing or self.lanes else list(at_once(self.backend, problem, self.options))
        yield from built
        if built and self.backend != "auto":
            return
        lanes = self.lanes or choose_lanes(self.backend, problem, self.options, listing)
        self.clock.excuse(first_run_allowance(lanes))
        known, refusals = self.options, {}

        def options_now() -> Options:
            return replace(known, deadline=monotonic() + self.clock.remaining())

        with closing(race(lane_jobs(lanes, problem, options_now, listing, most), self.clock)) as messages:
            for job, message in messages:
                if isinstance(message, Crashed):
                    yield job.name, GaveUp(f"the {job.name} back end {message.cause}")
                elif isinstance(message[1], Refused):
                    refusals[message[0]] = message[1].reason
                else:
                    known = known.knowing(message[1])
                    yield message
        if not built and refusals.keys() == {backend.name for lane in lanes for backend in lane}:
            raise Unsupported("\n".join(refusals.values()))

    def settle(self, problem: Problem, any_answer: bool = False, known: Answer | None = None) -> Result:
        """Search until the problem is settled, or with `any_answer` until it has one, or time is up."""
        ledger = Ledger(problem, known)
        with closing(self.findings(problem)) as findings:
            for backend, finding in findings:
                ledger.record(backend, finding)
                self.progress.best = ledger.best.cost if ledger.best else None
                self.progress.bound = ledger.bound.cost if ledger.bound else None
                if ledger.is_settled or (any_answer and ledger.best):
                    break
                if (
                    isinstance(problem, MoveProblem)
                    and ledger.bound
                    and not self.options.allows(ledger.bound.cost)
                ):
                    return ledger.result(beyond_horizon(self.options).reason)
        result = ledger.result(self.overdue)
        return result if result.backend or self.backend == "auto" else replace(result, backend=self.backend)

    def call(self, name: str, function: str, *arguments: Any) -> Any:
        """What a function returns in a worker, under the time limit. It may not return None."""
        with closing(race([Job(name, function, arguments)], self.clock)) as messages:
            for _, message in messages:
                if isinstance(message, Crashed):
                    raise Unfinished(f"the {name} {message.cause}")
                return message
        raise Unfinished(self.clock.overdue)
