"""The child process in which jobs run.

CaDiCaL and compiled loops cannot be interrupted, and any solver can crash or exhaust memory. So they run in
a process that the parent can kill. It is a plain subprocess, since `multiprocessing` would import the
user's script again.
"""

import fcntl
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from typing import Any

from gridproof.models.errors import CheckFailed, InputError
from gridproof.runtime import kernels
from gridproof.runtime.jobs import Crashed, Job

_START = "import sys; sys.path[:] = sys.argv[3:]; from gridproof.runtime.worker import serve; serve()"


@dataclass(frozen=True)
class Preparing:
    """One-time work begins, or with None ends."""

    work: str | None


@dataclass(frozen=True)
class Finished:
    """The job is over. It may end with a last message, or with an error for the parent to raise."""

    messages: tuple[Any, ...] = ()
    error: InputError | CheckFailed | None = None


def _die_with_parent(lifeline: int) -> None:
    """The parent never writes to this pipe. When it closes, SIGIO ends us, even in the midst of C code."""
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGIO])
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    with suppress(BlockingIOError):
        os.read(lifeline, 1)
        sys.exit()  # the parent had gone already


def _do_next_job(channel: Connection, send: Callable[[Any], None]) -> Finished:
    try:
        function, arguments = channel.recv()
        outcome = function(*arguments)
        if not isinstance(outcome, Iterator):
            return Finished((outcome,))
        for message in outcome:
            send(message)
    except (InputError, CheckFailed) as error:
        return Finished(error=error)
    except Exception as error:
        return Finished((Crashed.by(error),))
    return Finished()


def serve() -> None:
    """The child's main function: do one job after another, until the parent goes."""
    channel = Connection(int(sys.argv[1]))
    _die_with_parent(int(sys.argv[2]))
    lock = threading.Lock()

    def send(message: Any) -> None:
        with lock:  # any thread may begin to compile a kernel, and say so
            channel.send(message)

    kernels.listeners.append(lambda work: send(Preparing(work)))
    while True:
        send(_do_next_job(channel, send))


class Worker:
    """The parent's handle on one child."""

    def __init__(self) -> None:
        self.channel, their_channel = Pipe()
        their_lifeline, self._lifeline = os.pipe()
        their_ends = their_channel.fileno(), their_lifeline
        # The child inherits the mask, so Ctrl-C reaches only the parent, which then kills it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *map(str, their_ends), *map(os.path.abspath, sys.path)],
                pass_fds=their_ends,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={"OPENBLAS_NUM_THREADS": "1", **os.environ},  # numpy's idle threads slow every start
            )
        finally:
            their_channel.close()
            os.close(their_lifeline)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def fileno(self) -> int:
        """What to wait on for the next message."""
        return self.channel.fileno()

    def start(self, job: Job) -> None:
        """Hand the job over. If the worker has died, `receive` will say so."""
        with suppress(OSError):
            self.channel.send((job.function, job.arguments))

    def receive(self) -> Any:
        """The next message. If the worker has died, its job has finished with a crash."""
        try:
            return self.channel.recv()
        except (EOFError, OSError):
            return Finished((Crashed(self._cause_of_death()),))

    def _cause_of_death(self) -> str:
        code = self._process.wait()
        if code == -signal.SIGKILL:
            return "was killed, perhaps for lack of memory"
        return f"crashed ({signal.strsignal(-code)})" if code < 0 else f"crashed (exit code {code})"

    def disown(self) -> None:
        """Close our ends of its pipes."""
        if not self.channel.closed:
            self.channel.close()
            os.close(self._lifeline)

    def kill(self) -> None:
        """End it at once, whatever it is doing."""
        self._process.kill()
        self._process.wait()
        self.disown()
