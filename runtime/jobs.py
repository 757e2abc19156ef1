"""The one way to run work in another process, be it on this machine or on a cluster."""

import pickle
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

from gridproof.models.errors import clipped
from gridproof.runtime.clock import Clock


@dataclass(frozen=True)
class Job:
    """A call to make in a worker. It sends what the function returns, or each item that it yields.

    Jobs of one `name` share their workers, which have then loaded what such a job needs. So do jobs of one
    `setup`: a slow import that a new worker does first, and may finish even if the job is no longer wanted.

    On this machine, a job waits until `delay` seconds into the run, unless no other is at work. One that
    `is_background` has a low priority, and so gets little more than the time that others leave.
    """

    name: str
    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    setup: Callable[[], None] | None = None
    delay: float = 0.0
    is_background: bool = False


@dataclass(frozen=True)
class Crashed:
    """The last message of a job that failed. `cause` goes on from a subject, as in "ran out of memory"."""

    cause: str

    @classmethod
    def by(cls, error: Exception) -> "Crashed":
        """The crash that an unforeseen error amounts to."""
        if isinstance(error, MemoryError):
            return cls("ran out of memory")
        return cls(f"crashed ({type(error).__name__}: {clipped(str(error), 200)})")


Messages = Generator[tuple[Job, Any], None, None]


class Runtime(Protocol):
    """What `Processes` and `Cluster` have in common."""

    def run(self, jobs: Iterable[Job], clock: Clock) -> Messages:
        """Each message with its job, until all jobs have ended or time is up. Closing it stops them.

        A job is taken from `jobs` only when it can start, and one that crashes holds up no other. An
        InputError or a CheckFailed in a job is raised here.
        """


class Reused:
    """A function that many jobs share. Each worker unpacks it once, and keeps whatever it caches."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._packed = pickle.dumps(function)

    def __call__(self, *arguments: Any) -> Any:
        return _unpacked(self._packed)(*arguments)


@lru_cache(1)
def _unpacked(packed: bytes) -> Any:
    return pickle.loads(packed)
