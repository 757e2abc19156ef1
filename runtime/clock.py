"""One time limit, shared by every search that a request starts."""

from time import monotonic

DEFAULT_SECONDS = 60.0


class Clock:
    def __init__(self, limit: float, parent: "Clock | None" = None) -> None:
        self.limit, self._parent = limit, parent
        self._started, self._excused = monotonic(), 0.0

    def elapsed(self) -> float:
        return round(monotonic() - self._started, 4)

    def remaining(self) -> float:
        own = self.limit + self._excused - (monotonic() - self._started)
        return max(0.0, min(own, self._parent.remaining()) if self._parent else own)

    def excuse(self, seconds: float) -> None:
        """Leave out time that went into one-time work, such as compiling."""
        self._excused += seconds
        if self._parent:
            self._parent.excuse(seconds)

    def within(self, seconds: float) -> "Clock":
        return Clock(seconds, self)

    @property
    def overdue(self) -> str:
        if self._parent and not self._parent.remaining():
            return self._parent.overdue
        return f"the time limit of {round(self.limit, 2) or self.limit:g} s was reached"
