"""The line on a terminal that shows how work is going, once it has taken a second.

Rich draws and erases the line. But rich takes a while to load, so a thread waits here until the line is due,
and only then imports it.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import TYPE_CHECKING

from gridproof.progress import Progress

if TYPE_CHECKING:
    from gridproof.render.status import StatusLine

_DELAY = 1.0  # seconds before the line appears
_TICK = 0.1  # seconds between two drawings of it


def _duration(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes} min {rest:02} s" if minutes else f"{seconds:.1f} s"


def describe(progress: Progress, seconds: float) -> str:
    """The words of the line, such as `best 41, lower bound 20, 3.2 s`."""
    parts = [progress.stage] if progress.stage else []
    if progress.total is not None:
        parts.append(f"{progress.done:,} of {progress.total:,} {progress.unit}")
    if progress.found is not None:
        parts.append(f"{progress.found:,} found")
    elif progress.total is None and (progress.best, progress.bound) != (None, None):
        parts.append("no answer yet" if progress.best is None else f"best {progress.best:,}")
        if progress.bound is not None:
            side = "upper" if progress.maximizes else "lower"
            parts.append(f"{side} bound {progress.bound:,}")
    return f"{', '.join(parts) or 'working'}, {_duration(seconds)}"


def _can_redraw() -> bool:
    """Whether standard error is a terminal on which a line can be erased."""
    return sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


class LiveLine:
    """Shows `progress` on standard error. The work writes to that, and the line reads it at its own pace."""

    def __init__(self) -> None:
        self.progress = Progress()
        self._began = monotonic()
        self._status: StatusLine | None = None  # made when the line is first due
        self._lock = threading.RLock()  # held by whoever writes to the terminal

    @contextmanager
    def running(self) -> Iterator[None]:
        """Show the line whenever it is due, for as long as the block runs."""
        self.progress = Progress()
        self._began = monotonic()
        if not _can_redraw():
            yield
            return
        ended = threading.Event()
        thread = threading.Thread(target=self._draw_until, args=[ended], daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()
            self._hide()
            self._status = None

    @contextmanager
    def cleared(self, restarts: bool = False) -> Iterator[None]:
        """Keep the line away while the block uses the terminal. With `restarts`, time counts from its end."""
        with self._lock:
            self._hide()
            yield
            if restarts:
                self._began = monotonic()

    def _draw_until(self, ended: threading.Event) -> None:
        while not ended.wait(_TICK):
            with self._lock, suppress(OSError):  # the work goes on if the terminal is gone
                seconds = monotonic() - self._began
                if seconds >= _DELAY or self.progress.total is not None:
                    self._show(seconds)

    def _show(self, seconds: float) -> None:
        if self._status is None:
            from gridproof.render.status import StatusLine

            self._status = StatusLine(sys.stderr)
        total = self.progress.total
        share_done = None if total is None else self.progress.done / max(total, 1)
        self._status.show(describe(self.progress, seconds), share_done)

    def _hide(self) -> None:
        if self._status is not None:
            self._status.hide()


line = LiveLine()
