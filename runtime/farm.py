"""Put many items through one function, in warm workers. An item that crashes or hangs holds up no other."""

import pickle
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from functools import lru_cache
from selectors import EVENT_READ, DefaultSelector
from typing import Any, TypeVar

from gridproof.runtime import kernels, pool
from gridproof.runtime.worker import Crashed, Finished, Preparing, Worker

T = TypeVar("T")

_PATIENCE = 0.5  # seconds between two questions whether to go on


class Work:
    """`maker`, which must be importable, is called once in each worker to make the function."""

    def __init__(self, maker: Callable[..., Callable[[Any], Any]], *arguments: Any) -> None:
        self.name, self.packed = maker.__module__, pickle.dumps((maker, arguments))


@lru_cache(1)
def _function(packed: bytes) -> Any:
    maker, arguments = pickle.loads(packed)
    return maker(*arguments)


def do(packed: bytes, item: Any) -> Any:
    """In a worker."""
    return _function(packed)(item)


def farm(
    work: Work, items: Iterable[T], hands: int, goes_on: Callable[[], bool] = lambda: True
) -> Generator[tuple[T, Any], None, None]:
    """Each item with its result or with Crashed, as they come. A worker holds one item at a time."""
    waiting = iter(items)

    def give(worker: Worker | None) -> bool:
        for item in waiting:
            worker = worker or pool.hire(work.name)
            busy.register(worker.channel, EVENT_READ, (worker, item))
            with suppress(OSError):  # a worker that has died is noticed when it is read
                worker.channel.send((f"{__name__}:do", (work.packed, item)))
            return True
        if worker:
            pool.release(work.name, worker)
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
                        continue
                    if isinstance(message, Finished) and message.error:
                        raise message.error
                    busy.unregister(key.fd)
                    if is_crashed := isinstance(message, Crashed):
                        worker.kill()
                    give(None if is_crashed else worker)
                    yield item, message if is_crashed else message.value
        finally:
            for key in list(busy.get_map().values()):
                key.data[0].kill()
