"""The line on a terminal that shows how work is going, once it has taken a second."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from gridproof.solving.progress import Progress

_DELAY, _TICK = 1.0, 0.1
_ERASE = "\r\x1b[K"


def _duration(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes} min {rest:02} s" if minutes else f"{seconds:.1f} s"


def describe(progress: Progress, seconds: float) -> str:
    parts = [progress.stage]
    if progress.total is not None:
        parts.append(f"{progress.done:,} of {progress.total:,} {progress.unit}")
    if progress.found is not None:
        parts.append(f"{progress.found:,} found")
    elif progress.total is None and (progress.best, progress.bound) != (None, None):
        parts.append("no answer yet" if progress.best is None else f"best {progress.best:,}")
        parts.append(None if progress.bound is None else f"lower bound {progress.bound:,}")
    return f"{', '.join(filter(None, parts)) or 'working'}, {_duration(seconds)}"


class LiveLine:
    """It never hides the cursor, so a killed run leaves the terminal as it was."""

    def __init__(self) -> None:
        self.progress = Progress()
        self._lock, self._is_shown, self._began = threading.RLock(), False, monotonic()

    def _erase(self) -> None:
        if self._is_shown:
            self._is_shown = False
            print(_ERASE, end="", file=sys.stderr, flush=True)

    @contextmanager
    def cleared(self, restarts: bool = False) -> Iterator[None]:
        """For as long as something else uses the terminal."""
        with self._lock:
            self._erase()
            yield
            self._began = monotonic() if restarts else self._began

    def _run(self, ended: threading.Event) -> None:
        while not ended.wait(_TICK) and monotonic() < self._began + _DELAY and self.progress.total is None:
            continue
        if ended.is_set():
            return
        from gridproof.render.terminal import Terminal

        terminal = Terminal(sys.stderr)
        while not ended.is_set():
            with self._lock, suppress(OSError):
                progress, seconds = self.progress, monotonic() - self._began
                if seconds >= _DELAY or progress.total is not None:
                    share = None if progress.total is None else progress.done / max(progress.total, 1)
                    line = terminal.live(describe(progress, seconds), share, seconds)
                    self._is_shown = True
                    print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
            ended.wait(_TICK)

    @contextmanager
    def running(self) -> Iterator[None]:
        self.progress, self._began, ended = Progress(), monotonic(), threading.Event()
        thread = threading.Thread(target=self._run, args=[ended], daemon=True)
        is_wanted = sys.stderr and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        if is_wanted:
            thread.start()
        try:
            yield
        finally:
            ended.set()
            if is_wanted:
                thread.join()
            self._erase()


line = LiveLine()
