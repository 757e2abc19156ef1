"""The child process in which jobs run.

CaDiCaL and compiled loops cannot be interrupted, and any solver can crash or exhaust memory. So they run in
a process that the parent can kill. It is a plain subprocess, since `multiprocessing` would import the
user's script again.
"""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from time import monotonic, sleep
from typing import Any

from gridproof.models.errors import CheckFailed, InputError
from gridproof.runtime import calls, kernels, memory
from gridproof.runtime.children import Channel, Child, channel_to_parent
from gridproof.runtime.jobs import Crashed, Job

_START = "from gridproof.runtime.worker import serve; serve()"
MOST_IDLE_SECONDS = 60


@dataclass(frozen=True)
class Preparing:
    """One-time work begins, or with None ends."""

    work: str | None


@dataclass(frozen=True)
class Finished:
    """The job is over. It may end with a last message, or with an error for the parent to raise."""

    messages: tuple[Any, ...] = ()
    error: InputError | CheckFailed | None = None


_idle_since = inf


def _end_when_idle() -> None:
    """A thread, since to wait for each job with a timeout would slow a batch by a fifth."""
    while monotonic() < _idle_since + MOST_IDLE_SECONDS:
        sleep(MOST_IDLE_SECONDS / 10)
    os._exit(0)


def _do_next_job(channel: Channel, send: Callable[[Any], None]) -> Finished:
    global _idle_since
    try:
        _idle_since = monotonic()
        packed = channel.recv_bytes()
        _idle_since = inf
        function, arguments, is_recorded = pickle.loads(packed)
        with calls.heard_by(send if is_recorded else None):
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
    """The child's main function: do one job after another, until none comes or the parent goes."""
    gc.set_threshold(100_000)  # problems and models are many objects, and hardly any is garbage
    channel = channel_to_parent()
    lock = threading.Lock()

    def send(message: Any) -> None:
        with lock:  # any thread may begin to compile a kernel, and say so
            channel.send(message)

    kernels.listeners.append(lambda work: send(Preparing(work)))
    threading.Thread(target=_end_when_idle, daemon=True).start()
    while True:
        send(_do_next_job(channel, send))


class Worker(Child):
    """The parent's handle on one child."""

    def __init__(self, is_background: bool = False) -> None:
        environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}  # numpy's idle threads slow every start
        super().__init__(_START, environment, is_background)
        self.is_setting_up = False

    def start(self, job: Job) -> None:
        """Hand the job over. If the worker has died, `receive` will say so."""
        with suppress(OSError):
            self.channel.send((job.function, job.arguments, calls.is_recorded()))

    def receive(self, limit: memory.MemoryLimit) -> Any:
        """The next message. If the worker has died, its job has finished with a crash."""
        try:
            return self.channel.recv()
        except (EOFError, OSError):
            return Finished((Crashed(self._cause_of_death(limit)),))

    def _cause_of_death(self, limit: memory.MemoryLimit) -> str:
        code = self.wait()
        if abs(code) == memory.SIGNAL:
            return f"was stopped at {limit.name}"
        if sys.platform != "win32" and code == -signal.SIGKILL:
            return "was killed, perhaps for lack of memory"
        return f"crashed ({signal.strsignal(-code)})" if code < 0 else f"crashed (exit code {code})"
