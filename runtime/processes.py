"""Run jobs side by side in worker processes on this machine.

A worker that has finished its job is kept for the next one of that name, since importing a solver takes half
a second. A worker whose job is no longer wanted is killed, unless it is still at that import. Then it is kept
too, or a solver that loses each race by being slow to load would never be ready for the next.
"""

import atexit
import os
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from time import monotonic

from gridproof.runtime import kernels
from gridproof.runtime.calls import STOPPED, Call
from gridproof.runtime.children import MOST_AT_ONCE
from gridproof.runtime.clock import Clock
from gridproof.runtime.jobs import Job, Messages
from gridproof.runtime.worker import Finished, Preparing, Worker

_GRACE = 0.1  # a job that is about to finish is worth this wait, to keep its worker
_LONGEST_WAIT = 0.5  # between two looks at the clock

_idle: dict[Hashable, list[Worker]] = defaultdict(list)  # by the kind of their last job


def _kind(job: Job) -> Hashable:
    return job.setup or job.name


def _new_worker(job: Job) -> Worker:
    worker = Worker()
    if job.setup:
        worker.start(Job(job.name, job.setup))
        worker.is_setting_up = True
    return worker


def _worker_for(job: Job) -> Worker:
    while True:
        try:
            worker = _idle[_kind(job)].pop()
        except IndexError:
            return _new_worker(job)
        if worker.is_alive:
            return worker
        worker.kill()


@atexit.register
def _kill_idle() -> None:
    for workers in list(_idle.values()):
        while workers:
            workers.pop().kill()


def _forget_idle() -> None:
    """After a fork, the workers are still the parent's."""
    for workers in _idle.values():
        while workers:
            workers.pop().disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_idle)


@dataclass(frozen=True)
class Processes:
    """Up to `capacity` jobs at once. While it runs, each has `head_start` seconds before the next starts.

    A job that must wait for its setup has none.
    """

    capacity: int
    head_start: float = 0.0

    def run(self, jobs: Iterable[Job], clock: Clock) -> Messages:
        """See `Runtime.run`. The clock stands still while a worker compiles."""
        return _Run(self, jobs, clock).messages()


class _Run:
    def __init__(self, processes: Processes, jobs: Iterable[Job], clock: Clock) -> None:
        self._processes = processes
        self._clock = clock
        self._waiting = iter(jobs)
        self._head_start = Clock(0)  # of the job that started last
        self._running: dict[Worker, Job] = {}
        self._preparing: set[Worker] = set()
        self._calls: dict[Worker, Call] = {}  # the latest of each

    def messages(self) -> Messages:
        try:
            self._start_jobs()
            while self._running and (self._preparing or self._clock.remaining()):
                for worker in self._wait():
                    yield from self._receive(worker)
                self._start_jobs()
        finally:
            for worker in list(self._running):
                if worker.is_setting_up:
                    self._release(worker)
                else:
                    worker.kill()
            for call in self._calls.values():
                if call.seconds is None:
                    call.end(STOPPED)

    def _start_jobs(self) -> None:
        capacity = min(self._processes.capacity, MOST_AT_ONCE)
        while len(self._running) < capacity and self._clock.remaining():
            if self._running and self._head_start.remaining():
                return
            job = next(self._waiting, None)
            if job is None:
                return
            worker = _worker_for(job)
            self._running[worker] = job
            if not worker.is_setting_up:
                worker.start(job)
            must_wait = worker.is_setting_up and not worker.channel.poll()
            self._head_start = Clock(0 if must_wait else self._processes.head_start)

    def _wait(self) -> list[Worker]:
        """The workers that have something to say, after waiting no longer than until a clock runs out."""
        if not self._preparing:
            next_start = self._head_start.remaining() or _LONGEST_WAIT
            return self._ready_within(min(_LONGEST_WAIT, next_start, self._clock.remaining()))
        began = monotonic()
        ready = self._ready_within(_LONGEST_WAIT)
        # The head start stands still too, or a later job could win every time and the kernel never be kept.
        for clock in self._clock, self._head_start:
            clock.excuse(monotonic() - began)
        return ready

    def _ready_within(self, seconds: float) -> list[Worker]:
        ready = wait([worker.channel for worker in self._running], seconds)
        return [worker for worker in self._running if worker.channel in ready]

    def _receive(self, worker: Worker) -> Messages:
        job = self._running[worker]
        match worker.receive():
            case Call() as call:
                self._calls[worker] = call.report()
            case Preparing(None):
                self._preparing.discard(worker)
                kernels.announce(None)
            case Preparing(work):
                self._preparing.add(worker)
                kernels.announce(work)
            case Finished() if worker.is_setting_up:  # if that failed, so will the job, and say why
                worker.is_setting_up = False
                worker.start(job)
            case Finished(messages, error):
                self._release(worker)
                if error:
                    raise error
                self._start_jobs()  # first, so that the worker is busy while the caller is
                for message in messages:
                    yield job, message
            case message:
                try:
                    yield job, message
                except GeneratorExit:  # the caller has heard enough, so the job is likely to be at its end
                    self._release_if_finishing(worker)
                    raise

    def _release(self, worker: Worker) -> None:
        self._preparing.discard(worker)
        job = self._running.pop(worker)
        _idle[_kind(job)].append(worker)

    def _release_if_finishing(self, worker: Worker) -> None:
        grace = Clock(_GRACE)
        with suppress(OSError):
            while grace.remaining() and worker.channel.poll(grace.remaining()):
                if isinstance(worker.receive(), Finished):
                    self._release(worker)
                    return
