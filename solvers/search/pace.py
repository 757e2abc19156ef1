"""Shares of a run. They are in seconds, but under `--effort` *counted* in steps, so that answers repeat."""

from collections.abc import Iterator
from time import monotonic

from gridproof.runtime import kernels
from gridproof.solvers.options import Options

_LEAST_SECONDS = 0.01  # that another share is worth
_STEPS_A_SECOND = 2_000_000  # where a counted run has to be compared with a time
_FOR_EVER = 1e9  # seconds
_GROWTH = 3  # from one share to the next
_LAST_SHARE = 12  # a share takes all that is left, unless that is more than this many times itself
_LEAST_SIZE = 1e-9  # of a share, so that it can be divided by


def _working_time() -> float:
    """A clock that stands still while a kernel compiles."""
    return monotonic() - kernels.seconds_preparing()


class Pace:
    """One thread's share. `speed` is a guess at its steps a second, which counts less as they are timed."""

    def __init__(self, size: float, is_counted: bool, speed: float) -> None:
        self._size = max(size, _LEAST_SIZE)
        self.is_counted = is_counted
        self.speed = speed
        self._began = _working_time()
        self._steps = 0

    def part(self, fraction: float, speed: float) -> "Pace":
        """A share of this share, which begins now. If it is counted, this one is charged for it at once."""
        size = fraction * self._size
        if self.is_counted:
            self.spend(int(size))
        return Pace(size, self.is_counted, speed)

    def spend(self, steps: int) -> None:
        """Note that these steps have been taken."""
        self._steps += steps

    @property
    def _used(self) -> float:
        return self._steps if self.is_counted else _working_time() - self._began

    @property
    def progress(self) -> float:
        """From 0 to 1, and past that when the share is overspent."""
        return self._used / self._size

    @property
    def size_in_steps(self) -> float:
        """How many steps the whole share has, by the guess at the speed unless it is counted."""
        return self._size if self.is_counted else self._size * self.speed

    @property
    def steps_left(self) -> int:
        """Exact if the share is counted, and otherwise an estimate."""
        used = self._used
        left = max(0, self._size - used)
        if self.is_counted:
            return int(left)
        guessed_seconds = self._size / 10  # the guess weighs as much as a timing of this length
        speed = (self.speed * guessed_seconds + self._steps) / (guessed_seconds + used)
        return int(left * speed)


class Budget:
    """The time or the effort of a whole run."""

    def __init__(self, options: Options) -> None:
        self.is_counted = options.effort is not None
        self._units_a_second = _STEPS_A_SECOND if self.is_counted else 1
        self._steps_left = float(options.effort or 0)
        self._deadline = min(options.deadline, monotonic() + _FOR_EVER) - kernels.seconds_preparing()
        self._whole = self.left

    @property
    def left(self) -> float:
        """In steps if the run is counted, and otherwise in seconds."""
        return self._steps_left if self.is_counted else self._deadline - _working_time()

    @property
    def seconds_spent(self) -> float:
        """If the run is counted, about as many as its steps have taken."""
        return (self._whole - self.left) / self._units_a_second

    def share_of(self, seconds: float) -> float:
        """The share that takes about so long."""
        return seconds * self._units_a_second

    def pace(self, share: float, speed: float) -> Pace:
        """A share that begins now."""
        return Pace(share, self.is_counted, speed)

    def shares(self, first_seconds: float) -> Iterator[float]:
        """Growing shares, so that an early answer is cheap and most of the run goes into the last."""
        least = 0 if self.is_counted else _LEAST_SECONDS
        share = self.share_of(first_seconds)
        while True:
            left = self.left
            if left <= least:
                return
            if left <= _LAST_SHARE * share:
                share = left
            yield share
            self._steps_left -= share
            share *= _GROWTH
