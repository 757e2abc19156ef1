"""The limits on time and memory, which all the searches of one request share."""

from math import inf
from time import monotonic

from gridproof.runtime.memory import MemoryLimit


class Clock:
    """It starts when it is made. A clock with a `parent` also runs out when the parent does.

    It carries the limit on memory, since whoever looks at the time looks at the memory too.
    """

    def __init__(
        self, limit: float = inf, parent: "Clock | None" = None, memory: MemoryLimit | None = None
    ) -> None:
        self.limit = limit
        self.memory: MemoryLimit = memory or (parent.memory if parent else MemoryLimit())
        self._parent = parent
        self._started = monotonic()
        self._excused = 0.0
        self._origin = parent  # whose time this one's is part of

    def elapsed(self) -> float:
        """The seconds since the start, but for those excused, as a result reports them."""
        return round(max(0.0, monotonic() - self._started - self._excused), 4)

    def _own_remaining(self) -> float:
        return max(0.0, self.limit + self._excused - (monotonic() - self._started))

    def remaining(self) -> float:
        """The seconds that are left, or 0 once time is up."""
        return min(self._own_remaining(), self._parent.remaining()) if self._parent else self._own_remaining()

    def excuse(self, seconds: float) -> None:
        """Leave out time that went into one-time work, such as compiling."""
        self._excused += seconds
        if self._origin:
            self._origin.excuse(seconds)

    def anew(self, limit: float = inf) -> "Clock":
        """A clock for a part of the work with a limit of its own. What it excuses, this does too."""
        clock = Clock(limit, memory=self.memory)
        clock._origin = self
        return clock

    def within(self, seconds: float) -> "Clock":
        """A clock for a part of the work, which may take at most so long."""
        return Clock(seconds, self)

    @property
    def overdue(self) -> str:
        """The reason to give once time is up."""
        if self._parent and self._parent.remaining() <= self._own_remaining():
            return self._parent.overdue
        return f"the time limit of {round(self.limit, 2) or self.limit:g} s was reached"

    @property
    def excess(self) -> str | None:
        """The reason to stop work in this process, if it has passed a limit."""
        if not self.remaining():
            return self.overdue
        return f"{self.memory.name} was reached" if self.memory.is_passed_here() else None
