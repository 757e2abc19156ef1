"""One engine at work, in a coroutine that its meter pauses."""

from collections.abc import Callable, Iterator
from contextvars import copy_context
from math import inf
from time import monotonic
from typing import Any

from greenlet import greenlet

from gridproof.runtime import calls, kernels
from gridproof.solvers.request import Budget
from gridproof.solvers.schedule.meter import Meter, Outlook, OutOfEffort, Pace, working_time
from gridproof.solvers.schedule.registry import CPSAT, SAT, Registered

LEAST_TURN = 0.002  # seconds
_SECONDS_TO_LOAD = 0.02  # a part of what LLVM takes, as most boards that outlast this need the kernel
_SECONDS_BEFORE_COMPILING = 1.0  # which takes longer still, but happens once


class Timer:
    """A worker's view of the budget. Its time stands still while a kernel compiles."""

    def __init__(self, budget: Budget) -> None:
        self.effort = budget.effort
        self._clock = budget.clock
        self._excused = kernels.seconds_preparing()

    @property
    def seconds_left(self) -> float:
        """A counted run must repeat, and so has no regard to the time limit."""
        if self.effort is not None:
            return inf
        self._clock.excuse(kernels.seconds_preparing() - self._excused)
        self._excused = kernels.seconds_preparing()
        return self._clock.remaining()


class Runner(Meter):
    """One engine at work. `advance` resumes it, and its meter pauses it."""

    def __init__(
        self, entry: Registered, outlook: Outlook, timer: Timer, work: Callable[["Runner"], Iterator[Any]]
    ) -> None:
        super().__init__(timer.effort)
        self.entry = entry
        self.outlook = lambda: outlook
        self.delay = 0.0  # the seconds for which it has postponed its work
        self.least_try: float | None = None  # if it is waiting for a try
        self.has_searched = False  # it has found more than an argument
        self.call = calls.Call(entry.backend, entry.name, outlook.name.lower(), turns=0, outcome="waiting")
        self._timer = timer
        self._work = work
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
        return self._timer.seconds_left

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
        with calls.labelled(engine=self.entry.name):
            for finding in self._work(self):
                self._hand_over(finding)

    def spend(self, steps: float = 1) -> None:
        super().spend(steps)
        if self.used >= self._turn_end:
            self._hand_over()

    def postpone(self, seconds: float) -> None:
        if seconds > LEAST_TURN:
            self.delay = seconds
            self._hand_over()
            self.delay = 0.0

    def wait_for(self, kernel: kernels.Compiled) -> None:
        if self.effort is not None:  # what earlier runs have left must make no difference
            if self.entry.proves and self.effort < LEAST_TURN * self.speed / 4:
                raise OutOfEffort  # so few steps are not worth loading it for
            self.postpone(_SECONDS_TO_LOAD)
        elif not kernel.is_loaded:
            self.postpone(2 * LEAST_TURN if kernels.any_loaded() else _SECONDS_TO_LOAD)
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
        if self.entry.backend not in (SAT, CPSAT):
            seconds = self._seconds + self._seconds_of_turn
            self.call.began = monotonic() - seconds
            self.call.seconds = None if is_running else seconds
            self.call.report()

    def stop(self) -> None:
        """Unwind it from wherever it has paused."""
        self._coroutine.throw()
