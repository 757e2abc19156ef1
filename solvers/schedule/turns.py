"""The engines of one worker take turns, each in proportion to its outlook.

Each engine runs in a coroutine, which its meter pauses. The next turn goes to the engine that will then have
had the least time for its weight. So every engine gets a share, and one whose chances rise catches up. Three
rules refine that:

- Work that cannot pause, such as loading or compiling a kernel, waits until the others have had as long.
  So it at most doubles the time of a board that is easy for them.
- An engine that begins afresh each time has *tries*, each twice as long as all its earlier ones. The last
  takes all that is due to it, and of several that seek plans, only the one that leads has a last.
- An engine has a remote outlook while one that outdoes it is at work.

Under `--effort` the time is told by counting steps, so the turns are the same on every run.
"""

from collections import Counter
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextvars import copy_context
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import Any

from greenlet import greenlet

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
    beyond_horizon,
)
from gridproof.models.problem import FillProblem, MoveProblem
from gridproof.models.reductions.arguments import argue
from gridproof.models.structure.goal import goal_is_target
from gridproof.runtime import calls, kernels
from gridproof.runtime.jobs import Crashed
from gridproof.solvers.request import Request, Wanted
from gridproof.solvers.schedule.engine import Run
from gridproof.solvers.schedule.meter import Meter, Outlook, OutOfEffort, Pace, working_time
from gridproof.solvers.schedule.registry import CONSTRUCTIVE, Entry

_LEAST_TURN = 0.002  # seconds
_LAST_TRY = 12  # a try is the last, unless more than so many times its length is left
_SLACK = 0.07  # of the time that is left, which the last try leaves in case it overruns
_REMOTE_DELAY = 30  # an engine with that outlook postpones its work so many times as long
_SECONDS_TO_LOAD = 0.02  # a part of what LLVM takes, as most boards that outlast this need the kernel
_SECONDS_BEFORE_COMPILING = 1.0  # which takes longer still, but happens once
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


class _Runner(Meter):
    """One engine at work. `advance` resumes it, and its meter pauses it."""

    def __init__(self, entry: Entry, outlook: Outlook, turns: "Turns") -> None:
        super().__init__(turns.request.budget.effort)
        self.entry = entry
        self.outlook = lambda: outlook
        self.delay = 0.0  # the seconds for which it has postponed its work
        self.least_try: float | None = None  # if it is waiting for a try
        self.has_searched = False  # it has found more than an argument
        self.call = calls.Call(entry.backend, entry.name, outlook.name.lower(), turns=0, outcome="waiting")
        self._turns = turns
        self.speed = entry.engine.speed
        self._seconds = 0.0  # of its earlier turns
        self._turn_began: float | None = None
        self._turn_length = 0.0
        self._turn_end = 0.0  # in its own time
        self._coroutine = greenlet(self._run)
        self._coroutine.gr_context = copy_context()

    @property
    def used(self) -> float:
        """Its seconds so far."""
        if self.effort is not None:
            return self.steps / self.speed
        return self._seconds + self._seconds_of_turn

    @property
    def _seconds_of_turn(self) -> float:
        return 0 if self._turn_began is None else working_time() - self._turn_began

    @property
    def seconds_left(self) -> float:
        return self._turns.seconds_left

    @property
    def horizon(self) -> float:
        """The seconds for which it can still run at most."""
        return min(self.seconds_left, self.steps_left / self.speed)

    @property
    def is_over(self) -> bool:
        return self._coroutine.dead

    def _hand_over(self, finding: Any = None) -> None:
        """Give the scheduler a finding, or with None end the turn."""
        assert self._coroutine.parent is not None
        self._coroutine.parent.switch(finding)

    def _run(self) -> None:
        for finding in self._turns.work_of(self):
            self._hand_over(finding)

    def spend(self, steps: float = 1) -> None:
        super().spend(steps)
        if self.used >= self._turn_end:
            self._hand_over()

    def postpone(self, seconds: float) -> None:
        if seconds > _LEAST_TURN:
            self.delay = seconds
            self._hand_over()
            self.delay = 0.0

    def wait_for(self, kernel: kernels.Compiled) -> None:
        if self.effort is not None:  # what earlier runs have left must make no difference
            if self.effort < _LEAST_TURN * self.speed / 4:
                raise OutOfEffort  # so few steps are not worth loading it for
            self.postpone(_SECONDS_TO_LOAD)
        elif not kernel.is_loaded:
            self.postpone(2 * _LEAST_TURN if kernels.any_loaded() else _SECONDS_TO_LOAD)
            if not kernel.is_cached:
                self.postpone(_SECONDS_BEFORE_COMPILING)

    def next_try(self, least_seconds: float, speed: float) -> Pace:
        if self.steps_left < 1:
            raise OutOfEffort
        self.speed = speed
        self.least_try = least_seconds
        self._hand_over()
        self.least_try = None
        if self.effort is None:
            return Pace(self._turn_length, False, speed)
        steps = min(max(1, self._turn_length * speed), self.steps_left)
        self.steps += steps
        return Pace(steps, True, speed)

    def advance(self, seconds: float) -> Iterator[Any]:
        """The findings of one turn, of about this length."""
        self._turn_length = seconds
        self._turn_end = self.used + seconds
        self._turn_began = working_time()
        try:
            while (finding := self._coroutine.switch()) is not None:
                yield finding
        finally:
            self._seconds += self._seconds_of_turn
            self._turn_began = None

    def report(self, is_running: bool = False) -> None:
        """For `--stats`. A model reports each call of its solver instead."""
        if not (self.entry.is_one_shot and self.call.turns):
            seconds = self._seconds + self._seconds_of_turn
            self.call.began = monotonic() - seconds
            self.call.seconds = None if is_running else seconds
            self.call.report()

    def stop(self) -> None:
        """Unwind it from wherever it has paused."""
        self._coroutine.throw()


class Turns:
    """Iterate for each finding with its back end, until the request is met or every engine has ended."""

    def __init__(self, entries: Sequence[Entry], problem: Any, request: Request) -> None:
        self.request = request
        self._entries = entries
        self._problem = problem
        self._is_counted = request.budget.effort is not None
        self._compiled_before = kernels.seconds_preparing()
        self._all = self._able_runners()
        self._runners = self._all.copy()  # those that have not ended
        self._leader: _Runner | None = None  # of those that have tries, the last to find an answer
        self._has_argued = False
        self._is_met = False
        self._listed: set[Fill | Plan] = set()
        self._refusals: dict[str, str] = {}  # by back end
        self._best_spent = 0.0  # the greatest weight of an outlook whose engine ran out of effort

    def _able_runners(self) -> list[_Runner]:
        """Engines can share the search for an optimum. Other work goes to the first of each back end."""
        runners: list[_Runner] = []
        for entry in self._entries:
            is_shared = self.request.settings.wanted is Wanted.OPTIMUM and entry.backend != CONSTRUCTIVE
            if not is_shared and any(runner.entry.backend == entry.backend for runner in runners):
                continue
            outlook = entry.outlook_on(self._problem, self.request)
            if outlook:
                runners.append(_Runner(entry, outlook, self))
        return runners

    @property
    def seconds_left(self) -> float:
        """A counted run must repeat, and so has no regard to the time limit."""
        if self._is_counted:
            return inf
        clock = self.request.budget.clock
        clock.excuse(kernels.seconds_preparing() - self._compiled_before)
        self._compiled_before = kernels.seconds_preparing()
        return clock.remaining()

    @property
    def _elapsed(self) -> float:
        return sum(runner.used for runner in self._all)

    # Who goes next, and for how long

    def _is_outdone(self, runner: _Runner) -> bool:
        """One that proves nothing counts as outdone only once there is an answer."""
        if not runner.entry.proves and not self.request.known.has_answer:
            return False
        problem = self._problem
        has_terms = isinstance(problem, MoveProblem) and problem.has_terms
        for rival in self._runners:
            if rival.entry.name not in runner.entry.engine.outdone_by:
                continue
            is_blind = rival.entry.engine.is_partial and has_terms
            is_behind = rival.delay > 0 and runner.delay == 0
            if not is_blind and not is_behind and rival.outlook() not in (Outlook.REMOTE, None):
                return True
        return False

    def _growing_try(self, runner: _Runner) -> tuple[float, bool]:
        """The length of its next try, and whether that is its last."""
        seconds = max(runner.least_try or 0, 2 * runner.used)
        return seconds, runner.horizon <= _LAST_TRY * seconds

    def _outlook(self, runner: _Runner) -> Outlook | None:
        outlook = runner.outlook()
        trails = self._leader in self._runners and self._leader is not runner and not runner.entry.proves
        if trails and runner.least_try is not None and self._growing_try(runner)[1]:
            return None
        return Outlook.REMOTE if outlook and self._is_outdone(runner) else outlook

    def _turn_length(self, runner: _Runner, share: float) -> float:
        if runner.least_try is None:
            return max(_LEAST_TURN, runner.used / 4)
        seconds, is_last = self._growing_try(runner)
        if self._is_counted:
            return runner.horizon if is_last else seconds
        due = share * (self._elapsed + runner.horizon) - runner.used
        seconds = max(runner.least_try, due if is_last else min(seconds, due))
        return min(seconds, (1 - _SLACK) * runner.horizon)

    def _next_turn(self, outlooks: dict[_Runner, Outlook]) -> tuple[_Runner, float]:
        elapsed = self._elapsed
        sharing = Counter(outlooks.values())
        total = sum(outlook.value for outlook in sharing)
        shares = {runner: outlook.value / sharing[outlook] / total for runner, outlook in outlooks.items()}
        lengths = {runner: self._turn_length(runner, share) for runner, share in shares.items()}
        longest_wait = (elapsed + self.seconds_left) / 4

        def wait(runner: _Runner) -> float:
            if outlooks[runner] is Outlook.REMOTE:
                return max(0, _REMOTE_DELAY * runner.delay - elapsed)
            return max(0, min(runner.delay, longest_wait) - elapsed)

        def urgency(runner: _Runner) -> tuple[float, float]:
            return wait(runner), (runner.used + lengths[runner]) / shares[runner]

        runner = min(outlooks, key=urgency)
        return runner, lengths[runner]

    # What an engine does

    def _opening_claim(self) -> Claim | None:
        """What needs no search."""
        problem, settings = self._problem, self.request.settings
        self._has_argued = True
        if not isinstance(problem, FillProblem | MoveProblem):
            return None
        claim = None if settings.plain else argue(problem, settings.without)
        if claim is None and isinstance(problem, FillProblem) and not all(problem.domains):
            return NO_FILL  # a model cannot hold a cell that has no value
        return claim

    def _restarted(self, run: Run, runner: _Runner) -> Iterator[Any]:
        """An engine that cannot pause makes way for others by tries of growing effort."""
        runner.postpone(_SECONDS_TO_IMPORT)
        while len(self._runners) > 1:
            effort = 1 + int(runner.next_try(_SECONDS_TO_IMPORT, runner.entry.engine.speed).size_in_steps)
            try:
                for finding in run(self._problem, self.request.but(effort=effort), runner):
                    yield finding
                    if isinstance(finding, Bound):  # it may make any number of calls, each within the effort
                        runner.spend(min(effort / _LAST_TRY, runner.steps_left))
                return
            except OutOfEffort:
                continue
        yield from run(self._problem, self.request, runner)

    def _findings_of(self, runner: _Runner) -> Iterator[Any]:
        entry, problem = runner.entry, self._problem
        run = entry.engine.run_for(self.request.settings.wanted)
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
        yield from self._restarted(run, runner) if is_sharing else run(problem, self.request, runner)

    def work_of(self, runner: _Runner) -> Iterator[Any]:
        """All that the engine finds. Whatever goes wrong ends only that engine."""
        subject = f"the {runner.entry.backend} back end"
        try:
            yield from self._findings_of(runner)
        except OutOfEffort:
            outlook = self._outlook(runner)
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

    def _is_answer(self, runner: _Runner, plan: Plan) -> bool:
        problem = self._problem
        if not self.request.settings.allows(len(plan.moves)):
            return False
        sees_all = not runner.entry.engine.is_partial or (
            goal_is_target(problem) and not problem.is_restricted
        )
        return sees_all or bool(problem.is_solved_by(plan.moves))

    def _passed_on(self, runner: _Runner, finding: Any) -> Iterator[Any]:
        """The finding, if it stands, and anything that follows from it."""
        problem, settings, known = self._problem, self.request.settings, self.request.known
        if isinstance(finding, Plan) and not self._is_answer(runner, finding):
            return
        if not isinstance(finding, Bound | Impossible) or finding.reductions is None:
            runner.has_searched = True
        if runner.call.outcome in ("waiting", calls.STOPPED) or not isinstance(finding, GaveUp | Hint):
            runner.call.outcome = _OUTCOMES.get(type(finding), "answer")
        yield finding
        self._is_met = isinstance(finding, Impossible | Complete) or (
            isinstance(finding, GaveUp) and finding.is_final
        )
        if settings.wanted is not Wanted.OPTIMUM:
            if settings.most_answers and isinstance(finding, Fill | Plan):
                self._listed.add(finding)
                self._is_met = len(self._listed) == settings.most_answers
            return
        self.request.learn(finding, problem)
        if isinstance(finding, Plan) and runner.entry.backend != CONSTRUCTIVE and not runner.entry.proves:
            self._leader = runner
        if known.is_settled or (known.best_cost == 0 and isinstance(problem, MoveProblem)):
            self._is_met = True
        elif (
            isinstance(problem, MoveProblem) and not problem.costs and not settings.allows(known.lower_bound)
        ):
            self._is_met = True
            yield beyond_horizon(settings.max_moves)

    def _outlooks(self) -> dict[_Runner, Outlook]:
        """Of the engines that go on. Any other is stopped."""
        outlooks = {runner: outlook for runner in self._runners if (outlook := self._outlook(runner))}
        for runner in self._runners:
            if runner not in outlooks:
                runner.stop()
        self._runners = list(outlooks)
        return outlooks

    def _turns(self) -> Iterator[tuple[str, Any]]:
        while outlooks := self._outlooks():
            best = max(outlook.value for outlook in outlooks.values())
            is_spent = best < self._best_spent and best <= Outlook.POOR.value
            if is_spent or self.seconds_left < _CLOSING_TIME:
                ending = OUT_OF_EFFORT if is_spent else GaveUp(self.request.budget.clock.overdue)
                yield self._runners[0].entry.backend, ending
                return
            runner, seconds = self._next_turn(outlooks)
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
                self._runners.remove(runner)
        if not any(runner.has_searched for runner in self._all):
            yield "", Refused(self._refusals)

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        for runner in self._all:
            if not runner.entry.is_one_shot:
                runner.report()
        try:
            yield from self._turns()
        finally:
            for runner in self._runners:
                runner.stop()
