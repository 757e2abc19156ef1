"""Workers between jobs, by the name of the job that warmed them. Importing a solver takes half a second."""

import atexit
import os
from collections import defaultdict
from contextlib import suppress

from gridproof.runtime.worker import Worker

_idle: dict[str, list[Worker]] = defaultdict(list)


def hire(name: str) -> Worker:
    with suppress(IndexError):
        while not (worker := _idle[name].pop()).is_alive:
            worker.disown()
        return worker
    return Worker()


def release(name: str, worker: Worker) -> None:
    _idle[name].append(worker)


@atexit.register
def _dismiss_idle() -> None:
    for workers in list(_idle.values()):
        while workers:
            workers.pop().kill()


def _forget_idle() -> None:
    """After a fork, the workers are still the parent's."""
    for workers in _idle.values():
        while workers:
            workers.pop().disown()


os.register_at_fork(after_in_child=_forget_idle)
