"""Run generators on threads. Kernels release the GIL, so this uses every core."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

T = TypeVar("T")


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
