"""How an engine tells the scheduler of its work, and of its chances."""

from collections.abc import Callable
from enum import Enum
from math import inf, log
from time import monotonic

from gridproof.runtime import kernels

_OPTIMISM = 3  # a search has hope if it seems to need less than this many times the steps that are left


class Outlook(Enum):
    """An engine's chances. The engines that have one outlook share its value, as a weight, among them."""

    SURE = 64  # it will soon settle the problem
    GOOD = 16  # it may well settle it
    FAIR = 4  # it is likely to better the answer, or its chances are not known
    POOR = 0.4  # it will not finish in time, though it may raise the bound
    REMOTE = 0.1  # it is kept only in case all the others fail


class OutOfEffort(Exception):
    """A search has used the work that it was allowed."""


def working_time() -> float:
    """A clock that stands still while a kernel compiles."""
    return monotonic() - kernels.seconds_preparing()


class Pace:
    """One thread's try, of a size in seconds. Under `--effort` it is *counted* in steps, and so repeats.

    `speed` is a guess at its steps a second, which counts less as they are timed. `threads` try side by side,
    and each may hold `most_bytes`.
    """

    def __init__(
        self, size: float, is_counted: bool, speed: float, threads: int = 1, most_bytes: float = 5e8
    ) -> None:
        self._size = max(size, 1e-9)  # so that it can be divided by
        self.is_counted = is_counted
        self.speed = speed
        self.threads = threads
        self.most_bytes = most_bytes
        self._began = working_time()
        self._steps = 0

    def part(self, fraction: float, speed: float) -> "Pace":
        """A share of this try, which begins now. If it is counted, this one is charged for it at once."""
        size = fraction * self._size
        if self.is_counted:
            self.spend(int(size))
        return Pace(size, self.is_counted, speed, self.threads, self.most_bytes)

    def spend(self, steps: int) -> None:
        """Note that these steps have been taken."""
        self._steps += steps

    @property
    def _used(self) -> float:
        return self._steps if self.is_counted else working_time() - self._began

    @property
    def progress(self) -> float:
        """From 0 to 1, and past that when the try is overspent."""
        return self._used / self._size

    @property
    def size_in_steps(self) -> float:
        """How many steps the whole try has, by the guess at the speed unless it is counted."""
        return self._size if self.is_counted else self._size * self.speed

    @property
    def steps_left(self) -> int:
        """Exact if the try is counted, and otherwise an estimate."""
        used = self._used
        left = max(0, self._size - used)
        if self.is_counted:
            return int(left)
        guessed_seconds = self._size / 10  # the guess weighs as much as a timing of this length
        speed = (self.speed * guessed_seconds + self._steps) / (guessed_seconds + used)
        return int(left * speed)


class Meter:
    """Counts the steps of a search against its effort, of which None is no limit.

    This one serves a search that runs alone. The scheduler's also pauses its engine, in `spend`, `postpone`
    and `next_try`. So only the engine's own thread may call those.
    """

    def __init__(self, effort: int | None = None) -> None:
        self.effort = effort
        self.steps = 0.0
        self.speed = 1.0  # a guess at its steps a second, by which a counted run tells the time
        # An engine that learns more of its chances puts a function here. If that gives None, it is stopped.
        self.outlook: Callable[[], Outlook | None] = lambda: Outlook.GOOD

    @property
    def steps_left(self) -> float:
        """Of the effort."""
        return inf if self.effort is None else self.effort - self.steps

    @property
    def seconds_left(self) -> float:
        """Until the time limit. A counted run must repeat, and so has no regard to that."""
        return inf

    def outlook_for(self, log_steps: float, speed: float) -> Outlook:
        """For a search that seems to need so many steps, given as their natural logarithm."""
        steps_left = min(self.steps_left, self.seconds_left * speed)
        return Outlook.GOOD if log_steps < log(1 + _OPTIMISM * max(0, steps_left)) else Outlook.POOR

    def grant(self, steps: int) -> int:
        """How many of these steps to try. One more than is left, so that spending them ends the search."""
        return int(min(steps, self.steps_left + 1))

    def spend(self, steps: float = 1) -> None:
        """Raises OutOfEffort if these steps are more than were left."""
        self.steps += steps
        if self.effort is not None and self.steps > self.effort:
            raise OutOfEffort

    def postpone(self, seconds: float) -> None:
        """Before work that takes about so long and cannot pause: let the other engines have as long first."""

    def wait_for(self, kernel: kernels.Compiled) -> None:
        """The same before a kernel's first call, which has to load it, or even to compile it."""

    def next_try(self, least_seconds: float, speed: float) -> Pace:
        """For an engine that cannot pause, and begins afresh each time: wait for a try, and say how long."""
        size = least_seconds * speed if self.effort is None else self.steps_left
        if size <= 0:
            raise OutOfEffort
        self.steps += size
        return Pace(size, True, speed)
