"""The farm, spread over a Dask cluster. Each of a Dask worker's threads drives one warm worker of ours.

So a solver that crashes takes no Dask worker with it, and Dask reruns the tasks of a machine that is lost.
"""

import hashlib
import pickle
import re
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import chain, islice, takewhile
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, TypeVar

from gridproof.models.errors import CheckFailed, InputError, clipped
from gridproof.runtime.farm import Work, farm
from gridproof.runtime.worker import Crashed

T = TypeVar("T")

_ADDRESS = re.compile(r"(?:(?:tcp|tls|ws|wss|ucx)://)?(?:[\w.-]+|\[[\w:%]+\]):([0-9]{1,5})", re.ASCII)
_CONNECT_SECONDS, _IDLE_SECONDS = 5, 60
_CHUNK_SECONDS, _MOST_IN_CHUNK = 0.5, 500  # a task costs Dask some milliseconds
_POLL_SECONDS = 0.5


@cache
def _release() -> str:
    """Other code may split a count otherwise, so every machine must run the same."""
    digest = hashlib.sha256()
    for package in "models", "solvers", "verify", "io":
        spec = find_spec(f"gridproof.{package}")
        for path in sorted(Path((spec and spec.origin) or "").parent.rglob("*.py")):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def do_chunk(release: str, packed: bytes) -> tuple[list[Any], float]:
    """On a Dask worker: the results of the first items, and the time. After a slow one, the rest go back."""
    from distributed import get_worker

    if release != _release():
        raise InputError("a worker of the cluster has another version of gridproof; install the same on all")
    work, items = pickle.loads(packed)  # as bytes, since Dask would look through lists for tasks of its own
    worker, began = get_worker(), monotonic()
    task = worker.state.tasks[worker.get_current_task()]
    timely = chain(items[:1], takewhile(lambda _: monotonic() < began + 4 * _CHUNK_SECONDS, items[1:]))
    results = [result for _, result in farm(work, timely, 1, goes_on=lambda: task.state != "cancelled")]
    return results, monotonic() - began


class Cluster:
    """A connection, for a `with` block. Losing the scheduler, or every worker for long, is an OSError."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                "a scheduler needs the cluster extra; in gridproof's folder, run: pip install '.[cluster]'"
            ) from None
        self._address = clipped(str(address), 100)
        if not (found := _ADDRESS.fullmatch(str(address))) or int(found[1]) > 65535:
            raise InputError(f"the scheduler {self._address!r} is not an address like tcp://HOST:8786")
        try:
            self._client: Any = Client(str(address), timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"no Dask scheduler answers at {self._address}: {clipped(str(error), 200)}"
            ) from None

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(Exception):
            self._client.close(timeout=2)

    def threads(self) -> int:
        try:
            return int(sum(self._client.nthreads(callback_timeout=_CONNECT_SECONDS).values()))
        except Exception:
            raise OSError(f"the scheduler at {self._address} was lost") from None

    def _results(self, future: Any, count: int) -> tuple[list[Any], float]:
        from distributed import KilledWorker

        try:
            results: tuple[list[Any], float] = future.result()
        except KilledWorker:
            return [Crashed("was lost several times over")] * (count == 1), 4 * _CHUNK_SECONDS
        except (InputError, CheckFailed):
            raise
        except Exception as error:
            self.threads()
            raise OSError(
                f"the cluster failed ({type(error).__name__}: {clipped(str(error), 200)}); "
                "is gridproof installed for the scheduler and every worker?"
            ) from None
        return results

    def farm(
        self, work: Work, items: Iterable[T], goes_on: Callable[[], bool] = lambda: True
    ) -> Generator[tuple[T, Any], None, None]:
        """As `farm` does. Chunks grow while the items are quick, and each thread has one at a time."""
        waiting, returned, size = iter(items), list[T](), 1
        running, finished = dict[Any, list[T]](), SimpleQueue[Any]()
        threads, asked, staffed = self.threads(), monotonic(), monotonic()
        while goes_on():
            while len(running) < max(threads, 1) and (
                chunk := returned[:size] or list(islice(waiting, size))
            ):
                del returned[:size]
                future = self._client.submit(do_chunk, _release(), pickle.dumps((work, chunk)), pure=False)
                running[future] = chunk
                future.add_done_callback(finished.put)
            if not running:
                return
            if monotonic() > asked + _POLL_SECONDS:
                threads, asked = self.threads(), monotonic()
                if (staffed := asked if threads else staffed) < asked - _IDLE_SECONDS:
                    raise OSError(f"the scheduler at {self._address} has had no worker for {_IDLE_SECONDS} s")
            try:
                chunk = running.pop(future := finished.get(timeout=_POLL_SECONDS))
            except Empty:
                continue
            results, seconds = self._results(future, len(chunk))
            returned += chunk[len(results) :]
            size = max(
                1, min(4 * size, _MOST_IN_CHUNK, int(len(results) * _CHUNK_SECONDS / (seconds + 1e-6)))
            )
            yield from zip(chunk, results)
