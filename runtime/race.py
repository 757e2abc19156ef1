"""Run jobs side by side in workers, and pass on what they report until time is up."""

from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from time import monotonic
from typing import Any

from gridproof.runtime import kernels, pool
from gridproof.runtime.clock import Clock
from gridproof.runtime.worker import Crashed, Finished, Preparing, Worker

_GRACE = 0.1  # a job that is about to finish is worth this wait, to keep its worker warm


@dataclass(frozen=True)
class Job:
    """A function or a generator, as 'module:name'. It starts after `delay`, or once those before it end."""

    name: str
    function: str
    arguments: tuple[Any, ...] | Callable[[], tuple[Any, ...]]  # a function is asked when the job starts
    delay: float = 0.0


def _finishes_soon(worker: Worker) -> bool:
    deadline = monotonic() + _GRACE
    with suppress(EOFError, OSError):
        while (left := deadline - monotonic()) > 0 and worker.channel.poll(left):
            if isinstance(worker.channel.recv(), Finished):
                return True
    return False


def race(jobs: Sequence[Job], clock: Clock) -> Generator[tuple[Job, Any], None, None]:
    """Each message with its job; a job that dies sends Crashed. Closing the generator stops the jobs."""
    waiting, began = list(jobs), monotonic()
    running: dict[Any, tuple[Job, Worker]] = {}
    preparing: set[Any] = set()
    try:
        while (running or waiting) and (preparing or clock.remaining()):
            before = monotonic()
            if waiting and (not running or (not preparing and before >= began + waiting[0].delay)):
                job = waiting.pop(0)
                worker = pool.hire(job.name)
                running[worker.channel] = job, worker
                with suppress(OSError):  # a worker that died at its start is noticed below
                    worker.channel.send(
                        (job.function, job.arguments() if callable(job.arguments) else job.arguments)
                    )
                continue
            timeouts = (
                [1.0] if preparing else [clock.remaining(), *(began + j.delay - before for j in waiting)]
            )
            ready = wait(list(running), min(3600, *timeouts))
            if preparing:
                clock.excuse(waited := monotonic() - before)
                began += waited  # else a later job could win every time, and the work never be kept
            for channel in ready:
                job, worker = running[channel]
                if isinstance(message := worker.receive(), Crashed) and not worker.is_alive:
                    running.pop(channel)[1].disown()
                preparing.discard(channel)
                if isinstance(message, Preparing):
                    preparing.update([channel] if message.work else [])
                    kernels.announce(message.work)
                elif isinstance(message, Finished):
                    pool.release(job.name, running.pop(channel)[1])
                    if message.error:
                        raise message.error
                    if message.value is not None:
                        yield job, message.value
                else:
                    yield job, message
    except GeneratorExit:
        if channel in running and _finishes_soon(worker):  # the job that spoke last
            pool.release(job.name, running.pop(channel)[1])
    finally:
        for _, worker in running.values():
            worker.kill()
