"""Start child processes that Ctrl-C does not reach, and that do not outlive their parent.

A parent that is killed cannot kill its children. Nor can a child watch for that, since a solver may hold the
GIL for hours. So each child has a guard: a bare interpreter that reads a pipe to which the parent never
writes. Every system closes that pipe when the parent ends, however it ends, and the guard then kills the
child. If the child has children of its own, their guards do the same in turn.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from multiprocessing import connection
from typing import Any

# On Windows, os.kill ends a process whatever the number. Elsewhere 9 is SIGKILL.
_GUARD = "import os, sys; os.read(0, 1); os.kill(int(sys.argv[1]), 9)"

if sys.platform == "win32":
    Channel = connection.PipeConnection
    MOST_AT_ONCE = 60  # Windows waits on at most 63 pipes

    def _start(words: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        """A new process group ignores Ctrl-C."""
        return subprocess.Popen(words, creationflags=subprocess.CREATE_NEW_PROCESS_GROUP, **options)

    def _handing_over(handle: int) -> tuple[int, dict[str, Any]]:
        """The number by which a child will know this end of a pipe, and the options that pass it on."""
        os.set_handle_inheritable(handle, True)
        inherited = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]})
        return handle, {"startupinfo": inherited, "stdin": subprocess.DEVNULL}

    def _lower_priority(process: int) -> None:
        import psutil

        psutil.Process(process).nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)

else:
    Channel = connection.Connection
    MOST_AT_ONCE = sys.maxsize

    def _start(words: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        """The child inherits a mask that blocks Ctrl-C. It stays in our group, so that Ctrl-Z stops it."""
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return subprocess.Popen(words, **options)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _handing_over(handle: int) -> tuple[int, dict[str, Any]]:
        """As standard input. Its own number may be that of a standard stream, if ours are closed."""
        return 0, {"stdin": handle}

    def _lower_priority(process: int) -> None:
        """It then gets a tenth as much of a core as another process that wants it."""
        os.setpriority(os.PRIO_PROCESS, process, os.getpriority(os.PRIO_PROCESS, 0) + 10)


def available_cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def channel_to_parent() -> Channel:
    """In a child: the other end of its `Child.channel`."""
    return Channel(int(sys.argv[1]))


class Child:
    """A Python process that runs `code` with our import path, and a two-way channel to it."""

    def __init__(self, code: str, environment: dict[str, str], is_background: bool = False) -> None:
        self.channel, their_channel = connection.Pipe()
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        program = f"import sys; sys.path[:] = sys.argv[2:]; {code}"
        with their_channel:
            number, handover = _handing_over(their_channel.fileno())
            words = [sys.executable, "-P", "-c", program, str(number), *map(os.path.abspath, sys.path)]
            self._process = _start(words, env=environment, **handover, **silent)
        self.number = self._process.pid
        if is_background:
            _lower_priority(self.number)
        # Until it has a guard, the child has no work, and ends by itself if the channel closes.
        words = [sys.executable, "-I", "-S", "-c", _GUARD, str(self.number)]
        self._guard = _start(words, stdin=subprocess.PIPE, **silent)

    @property
    def is_alive(self) -> bool:
        """One that has ended is waited for here, and its number may then be used again. So its guard goes."""
        if self._process.poll() is None:
            return True
        self.wait()
        return False

    def kill(self) -> None:
        """End it at once, whatever it is doing."""
        self._process.kill()
        self.wait()
        self.disown()

    def wait(self) -> int:
        """The exit code of a child that is ending. Its guard goes first, as its number may be used again."""
        self._guard.kill()
        self._guard.wait()
        return self._process.wait()

    def disown(self) -> None:
        """Close our ends of its pipes."""
        self.channel.close()
        assert self._guard.stdin is not None
        self._guard.stdin.close()
