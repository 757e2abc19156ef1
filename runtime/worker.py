"""The child process in which solvers run.

CaDiCaL and compiled loops cannot be interrupted, and any solver can crash or exhaust memory. So they run in
a process that the parent can kill. It is a plain subprocess, since `multiprocessing` would import the
user's script again.
"""

import fcntl
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from typing import Any

from gridproof.models.errors import CheckFailed, InputError, clipped
from gridproof.runtime import kernels

_START = "import sys; sys.path[:] = sys.argv[3:]; from gridproof.runtime.worker import serve; serve()"


@dataclass(frozen=True)
class Preparing:
    """One-time work begins, or with None ends."""

    work: str | None


@dataclass(frozen=True)
class Crashed:
    cause: str


@dataclass(frozen=True)
class Finished:
    """The job's last message. `value` is what a plain function returned; a generator sends as it yields."""

    error: InputError | CheckFailed | None = None
    value: Any = None


def resolve(path: str) -> Callable[..., Any]:
    """A function by its 'module:name', so that only the worker imports its libraries."""
    module, name = path.split(":")
    function: Callable[..., Any] = getattr(import_module(module), name)
    return function


def describe_crash(error: Exception) -> str:
    if isinstance(error, MemoryError) or "bad_alloc" in str(error):
        return "ran out of memory"
    return f"crashed ({type(error).__name__}: {clipped(str(error), 200)})"


def _die_with_parent(lifeline: int) -> None:
    """The parent never writes to this pipe. When it closes, SIGIO ends us, even in the midst of C code."""
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGIO])
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    with suppress(BlockingIOError):
        os.read(lifeline, 1)
        sys.exit()  # the parent had gone already


def serve() -> None:
    channel = Connection(int(sys.argv[1]))
    _die_with_parent(int(sys.argv[2]))
    kernels.listeners.append(lambda work: channel.send(Preparing(work)))
    while True:
        path, arguments = channel.recv()
        last = Finished()
        try:
            if isinstance(outcome := resolve(path)(*arguments), Iterator):
                for message in outcome:
                    channel.send(message)
            else:
                last = Finished(value=outcome)
        except (InputError, CheckFailed) as error:
            last = Finished(error)
        except Exception as error:
            channel.send(Crashed(describe_crash(error)))
        channel.send(last)


class Worker:
    """The parent's handle on one child."""

    def __init__(self) -> None:
        self.channel, theirs = Pipe()
        their_lifeline, self._lifeline = os.pipe()
        ends = theirs.fileno(), their_lifeline
        # The child inherits the mask, so Ctrl-C reaches only the parent, which then kills it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *map(str, ends), *map(os.path.abspath, sys.path)],
                pass_fds=ends,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={"OPENBLAS_NUM_THREADS": "1", **os.environ},  # numpy's idle threads slow every start
            )
        finally:
            theirs.close()
            os.close(their_lifeline)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def receive(self) -> Any:
        """The next message, or Crashed if the worker has died."""
        try:
            return self.channel.recv()
        except (EOFError, OSError):
            return Crashed(self._cause_of_death())

    def _cause_of_death(self) -> str:
        code = self._process.wait()
        if code == -signal.SIGKILL:
            return "was killed, perhaps for lack of memory"
        return f"crashed ({signal.strsignal(-code)})" if code < 0 else f"crashed (exit code {code})"

    def disown(self) -> None:
        if not self.channel.closed:
            self.channel.close()
            os.close(self._lifeline)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        self.disown()
