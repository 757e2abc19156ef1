"""Use every core from within one job. Kernels release the GIL, so threads are enough for that."""

from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from queue import SimpleQueue
from typing import TypeVar

S = TypeVar("S")
T = TypeVar("T")

_threads = ThreadPoolExecutor(1024)  # they start as they are needed


def on_each(function: Callable[[S], T], items: Sequence[S], is_brief: bool = False) -> list[T]:
    """Map with a thread for each item, unless the work `is_brief`: over before a thread could wake."""
    if is_brief or len(items) == 1:
        return [function(item) for item in items]
    return list(_threads.map(function, items))


def side_by_side(generators: Sequence[Callable[[], Iterable[T]]]) -> Generator[T, None, None]:
    """What the generators yield, as soon as they do, with a thread for each."""
    queue: SimpleQueue[T | Future[None]] = SimpleQueue()

    def drain(generator: Callable[[], Iterable[T]]) -> None:
        for item in generator():
            queue.put(item)

    threads = [_threads.submit(drain, generator) for generator in generators]
    for thread in threads:
        thread.add_done_callback(queue.put)
    running = len(threads)
    try:
        while running:
            item = queue.get()
            if isinstance(item, Future):
                item.result()  # raises what the generator did
                running -= 1
            else:
                yield item
    finally:
        wait(threads)  # or they would go on in a worker that counts as idle
