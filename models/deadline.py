"""The limits on grounding, which runs in the caller's process, where nothing else can stop it.

Grounding reports its work here as it goes, and now and then that looks at the clock. A small puzzle is
grounded before the first look, so that the shortest time limit may still have an answer.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic
from typing import Protocol

_WORK_BEFORE_FIRST_LOOK = 100_000  # in the units of a rule's budget, each of which takes about a microsecond
_WORK_BETWEEN_LOOKS = 5_000


class _Clock(Protocol):
    def elapsed(self) -> float: ...
    def excuse(self, seconds: float) -> None: ...
    @property
    def excess(self) -> str | None: ...


class OutOfTime(TimeoutError):
    """Time or memory ran out in grounding, after so many `seconds`. The message is the reason to give."""

    def __init__(self, reason: str, seconds: float = 0.0) -> None:
        super().__init__(reason)
        self.seconds = seconds


@dataclass
class _Deadline:
    clock: _Clock
    work_until_look: int = _WORK_BEFORE_FIRST_LOOK


_current: ContextVar[_Deadline | None] = ContextVar("deadline", default=None)


@contextmanager
def kept_by(clock: _Clock) -> Iterator[None]:
    """Within the block, grounding raises OutOfTime once this clock has run out."""
    token = _current.set(_Deadline(clock))
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def waiting() -> Iterator[None]:
    """The time that the block takes does not count, as it is spent waiting for input."""
    began = monotonic()
    yield
    deadline = _current.get()
    if deadline:
        deadline.clock.excuse(monotonic() - began)


def spend(work: int) -> None:
    """Report some work. Raises OutOfTime if the clock is due for a look, and has run out."""
    deadline = _current.get()
    if deadline is None:
        return
    deadline.work_until_look -= work
    if deadline.work_until_look < 0:
        deadline.work_until_look = _WORK_BETWEEN_LOOKS
        excess = deadline.clock.excess
        if excess:
            raise OutOfTime(f"{excess} while the puzzle was expanded on the board", deadline.clock.elapsed())
