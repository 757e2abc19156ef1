"""Shares of a run. They are in seconds, but under `--effort` in steps, so that the answer repeats."""

from collections.abc import Iterator
from time import monotonic

from gridproof.runtime import kernels
from gridproof.solvers.options import Options

_LEAST_SECONDS = 0.01
_STEPS_A_SECOND = 2_000_000  # only to size the first share in steps
_FOR_EVER = 1e9
_GROWTH = 3
_LAST_SHARE = 12  # a share takes all that is left, rather than leave less than this many times itself


def _working_time() -> float:
    return monotonic() - kernels.seconds_preparing()


class Pace:
    """One thread's share. `speed` is a guess at its steps a second, which counts less as they are timed."""

    def __init__(self, size: float, is_counted: bool, speed: float) -> None:
        self._size, self._is_counted, self.speed = max(size, 1e-9), is_counted, speed
        self._began, self._steps = _working_time(), 0

    def part(self, fraction: float, speed: float) -> "Pace":
        """A share of this share, which begins now."""
        self._steps += int(fraction * self._size) * self._is_counted
        return Pace(fraction * self._size, self._is_counted, speed)

    def spend(self, steps: int) -> None:
        self._steps += steps

    @property
    def _used(self) -> float:
        return self._steps if self._is_counted else _working_time() - self._began

    @property
    def progress(self) -> float:
        """From 0 to 1, and past that when the share is overspent."""
        return self._used / self._size

    @property
    def steps_left(self) -> int:
        used, trust = self._used, self._size / 10
        speed = 1 if self._is_counted else (self.speed * trust + self._steps) / (trust + used)
        return int(max(0, self._size - used) * speed)


class Budget:
    def __init__(self, options: Options) -> None:
        self.is_counted = options.effort is not None
        self._steps = float(options.effort or 0)
        self._deadline = min(options.deadline, monotonic() + _FOR_EVER) - kernels.seconds_preparing()
        self._whole = self.left

    @property
    def left(self) -> float:
        return self._steps if self.is_counted else self._deadline - _working_time()

    @property
    def spent(self) -> float:
        """In seconds, or in about as many steps."""
        return (self._whole - self.left) / (_STEPS_A_SECOND if self.is_counted else 1)

    def pace(self, share: float, speed: float) -> Pace:
        return Pace(share, self.is_counted, speed)

    def shares(self, first_seconds: float) -> Iterator[float]:
        """Growing shares, so that an early answer is cheap and most of the run goes into the last."""
        share = first_seconds * (_STEPS_A_SECOND if self.is_counted else 1)
        while (left := self.left) > (0 if self.is_counted else _LEAST_SECONDS):
            yield (share := share if left > _LAST_SHARE * share else left)
            self._steps -= share
            share *= _GROWTH
