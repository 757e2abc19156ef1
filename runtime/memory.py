"""The limit on the memory of a request's processes, all together.

No system offers such a limit to an ordinary user, so the parent looks at its workers twenty times a second.
If they are near the limit, it ends the largest, and the others go on. A program that calls gridproof may be
large itself, so only what its process has gained during the request counts.
"""

import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

DEFAULT_GIGABYTES = 4.0
SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_BETWEEN_LISTINGS = 1.0  # of the workers' own children, which takes a search of all processes
_OWN_AT_FIRST = 50e6  # bytes: about what a command takes before its first look
_NEAR = 0.9  # of the limit, which leaves room for what is allocated between two looks

if sys.platform == "win32":
    SIGNAL = signal.SIGTERM
else:
    SIGNAL = signal.SIGUSR1  # nothing else sends it, so the process's own parent can tell why it died


class MemoryLimit:
    """psutil is imported only at the first look, which a brief request never comes to."""

    def __init__(self, gigabytes: float = DEFAULT_GIGABYTES) -> None:
        self.gigabytes = gigabytes
        self.bytes = gigabytes * 1e9
        self._own_at_first: int | None = None
        self._descendants: list[psutil.Process] = []
        self._listed_at = 0.0

    def __reduce__(self) -> tuple[type, tuple[float]]:
        """Another process takes its own measures."""
        return MemoryLimit, (self.gigabytes,)

    @property
    def name(self) -> str:
        return f"the memory limit of {self.gigabytes:g} GB"

    def _own_gain(self) -> int:
        import psutil

        size: int = psutil.Process().memory_info().rss
        if self._own_at_first is None:
            self._own_at_first = size
        return size - self._own_at_first + int(_OWN_AT_FIRST)

    def is_passed_here(self) -> bool:
        """Whether this process alone is near the limit."""
        return self._own_gain() > _NEAR * self.bytes

    def _sizes(self, workers: Iterable[int]) -> "dict[psutil.Process, int]":
        import psutil

        processes = []
        is_due = monotonic() > self._listed_at + _SECONDS_BETWEEN_LISTINGS
        if is_due:
            self._descendants = []
            self._listed_at = monotonic()
        for worker in workers:
            with suppress(psutil.Error):
                processes.append(psutil.Process(worker))
                if is_due:
                    self._descendants += processes[-1].children(recursive=True)
        sizes = {}
        for process in processes + self._descendants:
            with suppress(psutil.Error):
                sizes[process] = process.memory_info().rss
        return sizes

    def enforce(self, workers: Iterable[int]) -> None:
        """If these workers, their descendants and this process are near the limit, end the largest."""
        sizes = self._sizes(workers)
        if sizes and self._own_gain() + sum(sizes.values()) > _NEAR * self.bytes:
            largest = max(sizes, key=sizes.__getitem__)
            with suppress(OSError):
                if largest.is_running():  # which also tells it from a later process of the same number
                    os.kill(largest.pid, SIGNAL)
