"""Put many items through one function, in warm workers. An item that crashes or hangs holds up no other."""

import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from selectors import EVENT_READ, DefaultSelector
from typing import Any, TypeVar

from gridproof.models import kernels
from gridproof.solvers import pool
from gridproof.solvers.worker import Crashed, Finished, Preparing, Worker, resolve

T = TypeVar("T")

_PATIENCE = 0.5  # seconds between two questions whether to go on


@dataclass(frozen=True)
class Work:
    """`maker`, as 'module:name', is given the arguments once in each worker. It returns the function."""

    maker: str
    arguments: tuple[Any, ...]

    @cached_property
    def packed(self) -> bytes:
        return pickle.dumps((self.maker, self.arguments))


@lru_cache(1)
def _function(packed: bytes) -> Any:
    maker, arguments = pickle.loads(packed)
    return resolve(maker)(*arguments)


def do(packed: bytes, item: Any) -> Iterator[Any]:
    """In a worker."""
    yield _function(packed)(item)


def farm(
    work: Work, items: Iterable[T], hands: int, goes_on: Callable[[], bool] = lambda: True
) -> Generator[tuple[T, Any], None, None]:
    """Each item with its result or with Crashed, as they come. A worker holds one item at a time."""
    waiting, outcomes = iter(items), dict[Worker, Any]()

    def give(worker: Worker | None) -> bool:
        for item in waiting:
            worker = worker or pool.hire(work.maker)
            busy.register(worker.channel, EVENT_READ, (worker, item))
            with suppress(OSError):  # a worker that has died is noticed when it is read
                worker.channel.send((f"{__name__}:do", (work.packed, item)))
            return True
        if worker:
            pool.release(work.maker, worker)
        return False

    with DefaultSelector() as busy:
        try:
            all(give(None) for _ in range(hands))
            while busy.get_map() and goes_on():
                for key, _ in busy.select(_PATIENCE):
                    worker, item = key.data
                    message = worker.receive()
                    if isinstance(message, Preparing):
                        kernels.announce(message.work)
                    elif isinstance(message, Finished):
                        if message.error:
                            raise message.error
                        busy.unregister(key.fd)
                        give(worker)
                        yield item, outcomes.pop(worker)
                    elif isinstance(message, Crashed) and not worker.is_alive:
                        busy.unregister(key.fd)
                        worker.disown()
                        give(None)
                        yield item, outcomes.pop(worker, message)
                    else:
                        outcomes[worker] = message
        finally:
            for key in list(busy.get_map().values()):
                key.data[0].kill()
