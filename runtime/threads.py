"""Run work on threads. Kernels release the GIL, so this uses every core."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

S = TypeVar("S")
T = TypeVar("T")

_threads = ThreadPoolExecutor(1024)  # they start as they are needed


def on_each(function: Callable[[S], T], items: Sequence[S], is_brief: bool = False) -> list[T]:
    """With a thread for each item, unless the work `is_brief`: over before a thread could wake."""
    return list(map(function, items) if is_brief or len(items) == 1 else _threads.map(function, items))


def side_by_side(jobs: Sequence[Callable[[], Iterable[T]]]) -> Iterator[T]:
    """What the jobs yield, as soon as they do."""
    queue: SimpleQueue[tuple[T, ...]] = SimpleQueue()

    def run(job: Callable[[], Iterable[T]]) -> None:
        try:
            for item in job():
                queue.put((item,))
        finally:
            queue.put(())

    with ThreadPoolExecutor(len(jobs)) as threads:
        running = [threads.submit(run, job) for job in jobs]
        for _ in running:
            while items := queue.get():
                yield from items
        for finished in running:
            finished.result()  # raises what the job did
