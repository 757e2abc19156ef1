"""Run jobs on a Dask cluster. Each thread of a Dask worker drives one worker process of ours.

So a solver that crashes takes no Dask worker with it, and Dask reruns the tasks of a machine that is lost.
A task costs Dask some milliseconds, so quick jobs travel in chunks.
"""

import hashlib
import os
import pickle
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from importlib.resources import files
from itertools import islice
from math import inf
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, NamedTuple
from uuid import uuid4

from gridproof.models.errors import CheckFailed, InputError, clipped
from gridproof.runtime.clock import Clock
from gridproof.runtime.jobs import Crashed, Job, Messages
from gridproof.runtime.processes import Processes

_ADDRESS = re.compile(r"(?:(?:tcp|tls|ws|wss|ucx)://)?(?:[\w.-]+|\[[\w:%]+\]):([0-9]{1,5})", re.ASCII)
_CONNECT_SECONDS = 5
_IDLE_SECONDS = 60  # how long a cluster may be without workers
_POLL_SECONDS = 0.5
_CHUNK_SECONDS = 0.5  # what a chunk should take
_MOST_CHUNK_SECONDS = 4 * _CHUNK_SECONDS  # after this, the rest of a chunk goes back
_MOST_IN_CHUNK = 500
_KEY_PREFIX = "gridproof-"  # a task is told its key without this, as Dask would take that for a dependency


class _Done(NamedTuple):
    """The messages of each of the first jobs of a chunk, and the time that they took."""

    messages: list[list[Any]]
    seconds: float


@cache
def _release() -> str:
    """A digest of our source. Other code may split a count otherwise, so every machine must run the same."""
    root = Path(str(files("gridproof")))
    paths = [Path(folder, name) for folder, _, names in os.walk(root, followlinks=True) for name in names]
    digest = hashlib.sha256()
    for path in sorted(path for path in paths if path.suffix == ".py"):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


class _WhileWanted(Clock):
    """On a Dask worker: an endless clock, which raises CancelledError once its task is no longer wanted.

    Dask cannot stop a task that is running, so the task asks the scheduler now and then.
    """

    def __init__(self, key: str) -> None:
        super().__init__()
        self._key = key
        self._asked_at = monotonic()

    def remaining(self) -> float:
        from distributed import get_client, get_worker

        if monotonic() > self._asked_at + _POLL_SECONDS:
            address = get_worker().address
            client: Any = get_client()
            if self._key not in client.processing([address]).get(address, ()):
                raise CancelledError
            self._asked_at = monotonic()
        return inf


def do_chunk(release: str, key: str, packed: bytes) -> _Done:
    """On a Dask worker: do the first jobs. They come as bytes, or Dask would look in them for tasks."""
    if release != _release():
        raise InputError("a worker of the cluster has another version of gridproof; install the same on all")
    clock = _WhileWanted(_KEY_PREFIX + key)
    messages = []
    for job in pickle.loads(packed):
        messages.append([message for _, message in Processes(1).run([job], clock)])
        if clock.elapsed() > _MOST_CHUNK_SECONDS:
            break
    return _Done(messages, clock.elapsed())


async def _ask_version(address: str) -> str:
    import asyncio

    from distributed import Security, rpc

    security: Any = Security
    connect: Any = rpc
    arguments = security().get_connection_args("client")
    async with connect(address, connection_args=arguments, timeout=_CONNECT_SECONDS) as scheduler:
        versions = await asyncio.wait_for(scheduler.versions(), 2 * _CONNECT_SECONDS)
    return str(versions["packages"]["distributed"])


def _scheduler_version(address: str) -> str:
    """Asked before a Client is made, since one that fails to start takes ten seconds to close."""
    import asyncio

    with ThreadPoolExecutor(1) as thread:  # in a notebook, this thread has an event loop already
        return thread.submit(asyncio.run, _ask_version(address)).result()


class _Chunks:
    """Cuts jobs into chunks, which grow while the jobs are quick."""

    def __init__(self, jobs: Iterator[Job]) -> None:
        self._jobs = jobs
        self._returned: list[Job] = []
        self._size = 1

    def take(self) -> list[Job]:
        chunk = self._returned[: self._size]
        del self._returned[: self._size]
        return chunk or list(islice(self._jobs, self._size))

    def learn(self, chunk: list[Job], done: _Done) -> None:
        """Take back the jobs that were not done, and size the next chunks by those that were."""
        self._returned += chunk[len(done.messages) :]
        fitting = int(len(done.messages) * _CHUNK_SECONDS / (done.seconds + 1e-6))
        self._size = max(1, min(fitting, 4 * self._size, _MOST_IN_CHUNK))


class Cluster:
    """A connection, for a `with` block. Losing the scheduler, or every worker for long, is an OSError."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client, __version__
        except ImportError:
            raise InputError(
                "a scheduler needs the cluster extra; in gridproof's folder, run: pip install '.[cluster]'"
            ) from None
        self._address = clipped(str(address), 100)
        parts = _ADDRESS.fullmatch(str(address))
        if not parts or int(parts[1]) > 65535:
            raise InputError(f"the scheduler {self._address!r} is not an address like tcp://HOST:8786")
        with self._connecting():
            version = _scheduler_version(str(address))
        if version != __version__:
            raise InputError(
                f"the scheduler at {self._address} runs Dask {clipped(version)}, and this machine has "
                f"{__version__}; install the same version on all"
            )
        with self._connecting():
            self._client: Any = Client(str(address), timeout=_CONNECT_SECONDS, set_as_default=False)
        self._threads = 0
        self._counted_at = -inf
        self._staffed_at = monotonic()

    @contextmanager
    def _connecting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # what answers may be any program at all
            cause = clipped(str(error), 200) or type(error).__name__
            raise InputError(f"no Dask scheduler answers at {self._address}: {cause}") from None

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(Exception):
            self._client.close(timeout=2)

    def _count_threads(self) -> int:
        try:
            return int(sum(self._client.nthreads(callback_timeout=_CONNECT_SECONDS).values()))
        except Exception:
            raise OSError(f"the scheduler at {self._address} was lost") from None

    @property
    def capacity(self) -> int:
        """How many jobs the cluster runs at once. Workers come and go, so it is asked now and then."""
        if monotonic() > self._counted_at + _POLL_SECONDS:
            self._threads = self._count_threads()
            self._counted_at = monotonic()
            if self._threads:
                self._staffed_at = self._counted_at
            elif self._counted_at > self._staffed_at + _IDLE_SECONDS:
                raise OSError(f"the scheduler at {self._address} has had no worker for {_IDLE_SECONDS} s")
        return self._threads

    def _outcome(self, future: Any, chunk: list[Job]) -> _Done:
        from distributed import KilledWorker

        try:
            done: _Done = future.result()
        except KilledWorker:
            # Only a job that was alone can be blamed. The others go back, and are then tried one by one.
            blamed = [[Crashed("was lost several times over")]] if len(chunk) == 1 else []
            return _Done(blamed, _MOST_CHUNK_SECONDS)
        except (InputError, CheckFailed):
            raise
        except Exception as error:
            self._count_threads()  # which raises if it is the scheduler that has gone
            raise OSError(
                f"the cluster failed ({type(error).__name__}: {clipped(str(error), 200)}); "
                "is gridproof installed for the scheduler and every worker?"
            ) from None
        return done

    def run(self, jobs: Iterable[Job], clock: Clock) -> Messages:
        """See `Runtime.run`. A job's messages arrive together, once its chunk is done."""
        chunks = _Chunks(iter(jobs))
        running: dict[Any, list[Job]] = {}
        finished: SimpleQueue[Any] = SimpleQueue()
        while clock.remaining():
            capacity = max(self.capacity, 1)
            while len(running) < capacity and (chunk := chunks.take()):
                key = uuid4().hex
                future = self._client.submit(
                    do_chunk, _release(), key, pickle.dumps(chunk), key=_KEY_PREFIX + key
                )
                running[future] = chunk
                future.add_done_callback(finished.put)
            if not running:
                return
            try:
                future = finished.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            chunk = running.pop(future)
            done = self._outcome(future, chunk)
            chunks.learn(chunk, done)
            for job, messages in zip(chunk, done.messages):
                for message in messages:
                    yield job, message
