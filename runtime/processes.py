"""Run jobs side by side in worker processes on this machine.

A worker that has finished its job is kept for the next one of that name, since importing a solver takes half
a second. A worker whose job is no longer wanted is killed, unless it is still at that import. Then it is kept
too, or a solver that loses each race by being slow to load would never be ready for the next. Only
a few are kept, and each ends by itself once it has been idle for a minute.
"""

import atexit
import os
import sys
import threading
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from multiprocessing.connection import wait
from time import monotonic

from gridproof.runtime import kernels, memory
from gridproof.runtime.calls import STOPPED, Call
from gridproof.runtime.children import MOST_AT_ONCE, available_cores
from gridproof.runtime.clock import Clock
from gridproof.runtime.jobs import Job, Messages
from gridproof.runtime.worker import MOST_IDLE_SECONDS, Finished, Preparing, Worker

_GRACE = 0.1  # a job that is about to finish is worth this wait, to keep its worker
_MOST_IDLE = 4  # workers: one for each back end, and one for proofs

_idle: list[tuple[Hashable, Worker, float]] = []  # each with the kind of its last job, and when that ended
_idle_lock = threading.Lock()


def _kind(job: Job) -> Hashable:
    return job.setup or job.name, job.is_background


def _new_worker(job: Job) -> Worker:
    worker = Worker(job.is_background)
    if job.setup:
        worker.start(Job(job.name, job.setup))
        worker.is_setting_up = True
    return worker


def _worker_for(job: Job) -> Worker:
    """One that has been idle for long is about to end by itself, and so is not given a job."""
    with _idle_lock:
        for entry in reversed(_idle.copy()):
            kind, worker, idle_since = entry
            if monotonic() - idle_since > MOST_IDLE_SECONDS / 2 or (
                kind == _kind(job) and not worker.is_alive
            ):
                _idle.remove(entry)
                worker.kill()
            elif kind == _kind(job):
                _idle.remove(entry)
                return worker
    return _new_worker(job)


def _import(module: str) -> None:
    import_module(module)


def start_ahead(name: str, module: str) -> None:
    """Have a worker for jobs of this name import a module, if there is a core for it beside this process."""
    if available_cores() > 1:
        job = Job(name, _import)
        worker = _new_worker(replace(job, setup=partial(_import, module)))
        with _idle_lock:
            _idle.append((_kind(job), worker, monotonic()))


@atexit.register
def _kill_idle(but_for: int = 0) -> None:
    """Those that have been idle longest go first."""
    with _idle_lock:
        while len(_idle) > but_for:
            _, worker, _ = _idle.pop(0)
            worker.kill()


def _forget_idle() -> None:
    """After a fork, the workers are still the parent's, and so is any thread that held the lock."""
    global _idle_lock
    _idle_lock = threading.Lock()
    while _idle:
        _, worker, _ = _idle.pop()
        worker.disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_idle)


@dataclass(frozen=True)
class Processes:
    """Up to `capacity` jobs at once."""

    capacity: int

    def run(self, jobs: Iterable[Job], clock: Clock) -> Messages:
        """See `Runtime.run`. The clock stands still while a worker compiles."""
        return _Run(self, jobs, clock).messages()


class _Run:
    def __init__(self, processes: Processes, jobs: Iterable[Job], clock: Clock) -> None:
        self._processes = processes
        self._clock = clock
        self._waiting = iter(jobs)
        self._next: Job | None = None  # which is waiting out its delay
        self._since_start = Clock()
        self._until_look = Clock(memory.SECONDS_BETWEEN_LOOKS)
        self._running: dict[Worker, Job] = {}
        self._preparing: set[Worker] = set()
        self._calls: dict[Worker, Call] = {}  # the latest of each

    def messages(self) -> Messages:
        try:
            self._start_jobs()
            while self._running and (self._preparing or self._clock.remaining()):
                for worker in self._wait():
                    yield from self._receive(worker)
                self._look_at_memory()
                self._start_jobs()
        finally:
            for worker in list(self._running):
                if worker.is_setting_up:
                    self._release(worker)
                else:
                    worker.kill()
            _kill_idle(but_for=_MOST_IDLE)
            for call in self._calls.values():
                if call.seconds is None:
                    call.end(STOPPED)

    def _is_at_work(self) -> bool:
        """Whether some job has got past its setup."""
        return any(
            not (job.setup and worker.is_setting_up) or worker.channel.poll()
            for worker, job in self._running.items()
        )

    def _start_jobs(self) -> None:
        capacity = min(self._processes.capacity, MOST_AT_ONCE)
        while len(self._running) < capacity and self._clock.remaining():
            job = self._next = self._next or next(self._waiting, None)
            if job is None or (job.delay > self._since_start.elapsed() and self._is_at_work()):
                return
            self._next = None
            if job.is_background and not self._running:
                job = replace(job, is_background=False)
            worker = _worker_for(job)
            self._running[worker] = job
            if not worker.is_setting_up:
                worker.start(job)

    def _look_at_memory(self) -> None:
        if not self._until_look.remaining():
            idle = [worker for _, worker, _ in _idle.copy() if worker.is_alive]
            self._clock.memory.enforce(worker.number for worker in [*self._running, *idle])
            self._until_look = Clock(memory.SECONDS_BETWEEN_LOOKS)

    def _wait(self) -> list[Worker]:
        """The workers that have something to say, after waiting no longer than until something is due."""
        seconds = self._until_look.remaining()
        if not self._preparing:
            if self._next:
                seconds = min(seconds, max(0.0, self._next.delay - self._since_start.elapsed()))
            return self._ready_within(min(seconds, self._clock.remaining()))
        began = monotonic()
        ready = self._ready_within(seconds)
        # The delays stand still too, or a later job could win every time and the kernel never be kept.
        for clock in self._clock, self._since_start:
            clock.excuse(monotonic() - began)
        return ready

    def _ready_within(self, seconds: float) -> list[Worker]:
        ready = wait([worker.channel for worker in self._running], seconds)
        return [worker for worker in self._running if worker.channel in ready]

    def _receive(self, worker: Worker) -> Messages:
        job = self._running[worker]
        match worker.receive(self._clock.memory):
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
        if not worker.is_alive:
            worker.kill()
            return
        with _idle_lock:
            _idle.append((_kind(job), worker, monotonic()))

    def _release_if_finishing(self, worker: Worker) -> None:
        grace = Clock(_GRACE)
        with suppress(OSError):
            while grace.remaining() and worker.channel.poll(grace.remaining()):
                if isinstance(worker.receive(self._clock.memory), Finished):
                    self._release(worker)
                    return
