"""Run engines on a problem, and believe only what the ledger lets through."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, TypeVar

from gridproof.models.findings import Finding, GaveUp, Stage, beyond_horizon
from gridproof.models.problem import MoveProblem, Problem
from gridproof.progress import Progress
from gridproof.runtime.clock import Clock
from gridproof.runtime.jobs import Crashed, Job
from gridproof.runtime.processes import Processes
from gridproof.solvers.request import AUTO, Budget, Request, Settings, Wanted
from gridproof.solvers.schedule import registry, workers
from gridproof.verify.ledger import Answer, Ledger
from gridproof.verify.results import Result

T = TypeVar("T")

DEFAULT_SECONDS = 60.0
_ENDLESS_EFFORT = 2**31 - 1


class Unfinished(Exception):
    """A job ran out of time or crashed. The message is the reason for `unknown`."""


def has_answer(ledger: Ledger) -> bool:
    """For a search that wants any answer, however dear."""
    return ledger.best is not None


@dataclass(frozen=True)
class Search:
    """A request in the parent process, which runs the engines and checks what they find."""

    request: Request
    has_limit: bool = True  # whether the user gave a limit of time or of effort
    progress: Progress = field(default_factory=Progress)

    @property
    def settings(self) -> Settings:
        return self.request.settings

    @property
    def budget(self) -> Budget:
        return self.request.budget

    @property
    def clock(self) -> Clock:
        return self.request.budget.clock

    def but(self, **changes: Any) -> "Search":
        """The same search, with these fields of its request changed."""
        return replace(self, request=self.request.but(**changes))

    def anew(self) -> "Search":
        """For one of many boards, each of which gets the whole time limit."""
        return self.but(clock=self.clock.anew(self.clock.limit))

    def aside(self, stage: str | None = None) -> "Search":
        """For a question on the side, whose costs and bounds are not the request's."""
        self.progress.stage = stage or self.progress.stage
        return replace(self, progress=Progress())

    def within(self, seconds: float) -> "Search":
        """For a question that may take only so much of the time that is left."""
        return self.but(clock=self.clock.within(seconds))

    def repeating(self) -> "Search":
        """For a search that must give the same answer on every run, and so counts its steps."""
        return self.but(workers=1, effort=self.budget.effort or _ENDLESS_EFFORT)

    @property
    def overdue(self) -> str | None:
        """The reason to give if time is up, and else None."""
        return None if self.clock.remaining() else self.clock.overdue

    def findings(self, problem: Problem, request: Request) -> Generator[tuple[str, Finding], None, None]:
        """Unchecked findings, each with its back end. Raises Unsupported if every back end refuses."""
        return workers.findings(registry.entries_for(problem, request.settings), problem, request)

    def settle(
        self, problem: Problem, until: Callable[[Ledger], object] | None = None, known: Answer | None = None
    ) -> Result:
        """Search until the problem is settled, or the ledger passes the test `until`, or time is up."""
        ledger = Ledger(problem, known)
        search = self.but(wanted=Wanted.OPTIMUM, clock=self.clock.within(inf))  # which `settle_after` may cut
        if known:
            search.request.learn_of_answer(known.cost)
        self.progress.maximizes = problem.maximizes
        stage = self.progress.stage
        with closing(self.findings(problem, search.request)) as findings:
            for backend, finding in findings:
                ledger.record(backend, finding)
                if isinstance(finding, Stage):
                    self.progress.stage = finding.work or stage
                self.progress.best = problem.signed(ledger.best.cost) if ledger.best else None
                self.progress.bound = problem.signed(ledger.bound.cost) if ledger.bound else None
                if ledger.is_settled or (until and until(ledger)):
                    break
                if self._is_beyond_horizon(ledger):
                    result = ledger.result(beyond_horizon(self.settings.max_moves).reason)
                    is_argued = ledger.bound is not None and ledger.bound.reductions is not None
                    return replace(result, by_argument=is_argued and ledger.best is None)
                if isinstance(finding, GaveUp) and finding.is_final:
                    break
        self.progress.stage = stage
        result = ledger.result(search.overdue)
        if result.backend is None and self.settings.backend != AUTO:
            return replace(result, backend=self.settings.backend)
        return result

    def _is_beyond_horizon(self, ledger: Ledger) -> bool:
        """Whether it is shown that every plan is longer than is allowed."""
        if not isinstance(ledger.problem, MoveProblem) or ledger.problem.costs or ledger.bound is None:
            return False
        return not self.settings.allows(ledger.bound.cost)

    def stream(self, name: str, function: Callable[..., Any], *arguments: Any) -> Generator[Any, None, None]:
        """What the function returns or yields in a worker. After that, or a crash, it raises Unfinished."""
        with closing(Processes(1).run([Job(name, function, arguments)], self.clock)) as messages:
            for _, message in messages:
                if isinstance(message, Crashed):
                    raise Unfinished(f"the {name} {message.cause}")
                yield message
        raise Unfinished(self.clock.overdue)

    def call(self, name: str, function: Callable[..., T], *arguments: Any) -> T:
        """What the function returns in a worker. Raises Unfinished if it crashes or time runs out."""
        with closing(self.stream(name, function, *arguments)) as messages:
            value: T = next(messages)
            return value
