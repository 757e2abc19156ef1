"""Run the engines of one worker by turns, and let each know what the others have found."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gridproof.models.errors import InputError, SolverFailed
from gridproof.models.findings import (
    NO_FILL,
    OUT_OF_EFFORT,
    Bound,
    Claim,
    Complete,
    Fill,
    GaveUp,
    Hint,
    Impossible,
    Plan,
    Stage,
    beyond_horizon,
)
from gridproof.models.problem import FillProblem, MoveProblem
from gridproof.models.reductions.arguments import argue
from gridproof.models.structure.costs import fewest_moves
from gridproof.models.structure.goal import goal_is_target
from gridproof.runtime import calls
from gridproof.runtime.jobs import Crashed
from gridproof.solvers.request import Request, Wanted
from gridproof.solvers.schedule.engine import Run
from gridproof.solvers.schedule.meter import Outlook, OutOfEffort
from gridproof.solvers.schedule.registry import ANYTIME, CONSTRUCTIVE, LOCAL, Registered
from gridproof.solvers.schedule.runner import Runner, Timer
from gridproof.solvers.schedule.shares import LAST_TRY, Shares

_SECONDS_TO_IMPORT = 0.3  # a solver library
_SETUP_A_CELL = 3e-4  # seconds for the arguments about a fill, and an engine's reading of its rules
_CLOSING_TIME = 0.01  # seconds before the limit at which to stop, so that the worker is kept

_OUTCOMES = {
    Bound: "bound",
    Impossible: "impossible",
    Complete: "complete",
    Hint: "unknown",
    GaveUp: "unknown",
}


@dataclass(frozen=True)
class Refused:
    """None of a worker's engines can take the problem. Some may have come to a limit only as they ran."""

    limits: Mapping[str, str]  # by back end


class Turns:
    """Iterate for each finding with its back end, until the request is met or every engine has ended."""

    def __init__(self, entries: Sequence[Registered], problem: Any, request: Request) -> None:
        self._request = request
        self._entries = entries
        self._problem = problem
        self._timer = Timer(request.budget)
        self._all = self._able_runners()
        self._shares = Shares(self._all, problem, request.known, self._timer)
        self._has_argued = False
        self._is_met = False
        self._listed: set[Fill | Plan] = set()
        self._refusals: dict[str, str] = {}  # by back end
        self._best_spent = 0.0  # the greatest weight of an outlook whose engine ran out of effort

    def _able_runners(self) -> list[Runner]:
        """Engines can share the search for an optimum. Other work goes to the first of each back end."""
        runners: list[Runner] = []
        for entry in self._entries:
            is_shared = self._request.settings.wanted is Wanted.OPTIMUM and entry.backend != CONSTRUCTIVE
            if not is_shared and any(runner.entry.backend == entry.backend for runner in runners):
                continue
            outlook = entry.outlook_on(self._problem, self._request)
            if outlook:
                runners.append(Runner(entry, outlook, self._timer, self._work_of))
        return runners

    # What an engine does

    def _opening_claim(self) -> Claim | None:
        """What needs no search."""
        problem, settings = self._problem, self._request.settings
        self._has_argued = True
        if not isinstance(problem, FillProblem | MoveProblem):
            return None
        claim = None if settings.plain else argue(problem, settings.without)
        if claim is None and type(problem) is FillProblem and not all(problem.domains):
            return NO_FILL  # a model cannot hold a cell that has no value
        return claim

    def _restarted(self, run: Run, runner: Runner) -> Iterator[Any]:
        """An engine that cannot pause makes way for others by tries of growing effort."""
        runner.postpone(_SECONDS_TO_IMPORT)
        while len(self._shares.running) > 1:
            effort = 1 + int(runner.next_try(_SECONDS_TO_IMPORT, runner.entry.engine.speed).size_in_steps)
            try:
                for finding in run(self._problem, self._request.but(effort=effort), runner):
                    yield finding
                    # It may make any number of calls, each within the effort.
                    steps = effort / LAST_TRY if isinstance(finding, Bound) else 1
                    runner.spend(min(steps, runner.steps_left))
                return
            except OutOfEffort:
                continue
        yield from run(self._problem, self._request, runner)

    def _findings_of(self, runner: Runner) -> Iterator[Any]:
        entry, problem = runner.entry, self._problem
        run = entry.engine.run_for(self._request.settings.wanted)
        assert run is not None
        is_fill = isinstance(problem, FillProblem)
        if is_fill and entry.proves:
            runner.postpone(_SETUP_A_CELL * problem.shape.size)
        # For a fill, the arguments take longer than a quick answer does.
        if not self._has_argued and (entry.proves or not is_fill):
            claim = self._opening_claim()
            if claim:
                yield claim
        is_sharing = entry.is_one_shot and len(self._all) > 1
        yield from self._restarted(run, runner) if is_sharing else run(problem, self._request, runner)

    def _work_of(self, runner: Runner) -> Iterator[Any]:
        """All that the engine finds. Whatever goes wrong ends only that engine."""
        subject = f"the {runner.entry.backend} back end"
        try:
            yield from self._findings_of(runner)
        except OutOfEffort:
            outlook = self._shares.outlook(runner)
            if outlook and runner.steps:
                self._best_spent = max(self._best_spent, outlook.value)
            yield OUT_OF_EFFORT
        except SolverFailed as failure:
            yield GaveUp(str(failure))
        except (InputError, ImportError) as error:
            if runner.has_searched:
                yield GaveUp(f"{subject} cannot go on: {error}")
            else:
                runner.call.outcome = "refused"
                self._refusals[runner.entry.backend] = str(error)
        except Exception as error:
            yield GaveUp(f"{subject} {Crashed.by(error).cause}")

    # What is passed on

    def _is_answer(self, runner: Runner, plan: Plan) -> bool:
        problem = self._problem
        if not self._request.settings.allows(len(plan.moves)):
            return False
        is_bare = goal_is_target(problem) and not problem.is_restricted
        return is_bare or not runner.entry.engine.is_partial or bool(problem.is_solved_by(plan.moves))

    def _passed_on(self, runner: Runner, finding: Any) -> Iterator[Any]:
        """The finding, if it stands, and anything that follows from it."""
        problem, settings, known = self._problem, self._request.settings, self._request.known
        if isinstance(finding, Stage):
            yield finding
            return
        if isinstance(finding, Plan) and not self._is_answer(runner, finding):
            return
        if not isinstance(finding, Bound | Impossible) or finding.reductions is None:
            runner.has_searched = True
        if runner.call.outcome in ("waiting", calls.STOPPED) or not isinstance(finding, GaveUp | Hint):
            runner.call.outcome = _OUTCOMES.get(type(finding), "answer")
        yield finding
        is_final = isinstance(finding, GaveUp) and finding.is_final
        self._is_met = is_final or isinstance(finding, Impossible | Complete)
        if settings.wanted is not Wanted.OPTIMUM:
            if settings.most_answers and isinstance(finding, Fill | Plan):
                self._listed.add(finding)
                self._is_met = len(self._listed) == settings.most_answers
            return
        self._request.learn(finding, problem)
        if not isinstance(problem, MoveProblem):
            self._is_met = self._is_met or known.is_settled
            return
        if isinstance(finding, Plan) and runner.entry.backend in (LOCAL, ANYTIME):
            self._shares.leader = runner
        if known.best_cost is not None and known.best_cost <= known.lower_bound:
            self._is_met = True
        elif not settings.allows(fewest_moves(problem, known.lower_bound)):
            self._is_met = True
            yield beyond_horizon(settings.max_moves)

    def _outlooks(self) -> dict[Runner, Outlook]:
        """Of the engines that go on. Any other is stopped."""
        outlooks = {
            runner: outlook for runner in self._shares.running if (outlook := self._shares.outlook(runner))
        }
        for runner in self._shares.running:
            if runner not in outlooks:
                runner.stop()
        self._shares.running = list(outlooks)
        return outlooks

    def _turns(self) -> Iterator[tuple[str, Any]]:
        while outlooks := self._outlooks():
            best = max(outlook.value for outlook in outlooks.values())
            is_spent = best < self._best_spent and best <= Outlook.POOR.value
            if is_spent or self._timer.seconds_left < _CLOSING_TIME:
                ending = OUT_OF_EFFORT if is_spent else GaveUp(self._request.budget.clock.overdue)
                yield self._shares.running[0].entry.backend, ending
                return
            runner, seconds = self._shares.next_turn(outlooks)
            runner.call.turns = (runner.call.turns or 0) + 1
            runner.call.outlook = outlooks[runner].name.lower()
            if runner.call.outcome == "waiting":
                runner.call.outcome = calls.STOPPED
            runner.report(is_running=True)
            for found in runner.advance(seconds):
                for finding in self._passed_on(runner, found):
                    runner.report()  # first, as the worker may be killed upon the finding
                    yield runner.entry.backend, finding
                if self._is_met:
                    return
            runner.report()
            if runner.is_over:
                self._shares.running.remove(runner)
        if not any(runner.has_searched for runner in self._all):
            yield "", Refused(self._refusals)

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        for runner in self._all:
            runner.report()
        try:
            yield from self._turns()
        finally:
            for runner in self._shares.running:
                runner.stop()
