"""The record of solver calls that `--stats` shows.

A call is reported as it begins, and again whenever more is known. So one that is killed at the deadline has
still told its size.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field
from time import monotonic
from types import MappingProxyType
from typing import Any

STOPPED = "stopped"

_listener: ContextVar[Callable[["Call"], None] | None] = ContextVar("listener", default=None)
_labels: ContextVar[Mapping[str, str]] = ContextVar("labels", default=MappingProxyType({}))


@dataclass
class Call:
    """`seconds` is None while the call runs. Any other number is None where it has no meaning."""

    backend: str
    engine: str | None = None
    outlook: str | None = None  # at its latest turn
    turns: int | None = None
    model: str | None = None  # the step that states how a plan goes
    horizon: int | None = None
    variables: int | None = None
    constraints: int | None = None
    conflicts: int | None = None
    outcome: str = STOPPED
    seconds: float | None = None
    began: float = field(default_factory=monotonic)  # which processes share
    identity: bytes = field(default_factory=lambda: os.urandom(8))

    def report(self) -> "Call":
        """Tell whoever listens."""
        listener = _listener.get()
        if listener:
            listener(self)
        return self

    def end(self, outcome: str, conflicts: int | None = None) -> None:
        """Report the outcome. A call that goes on after it may report another."""
        self.outcome = outcome
        self.conflicts = conflicts
        self.seconds = monotonic() - self.began
        self.report()


def of_solver(backend: str, horizon: int | None, variables: int, constraints: int) -> Call:
    """Report that a model's solver begins, with the labels that are in force."""
    labels = _labels.get()
    engine, model = labels.get("engine", backend), labels.get("model")
    return Call(
        backend, engine, model=model, horizon=horizon, variables=variables, constraints=constraints
    ).report()


@contextmanager
def labelled(**labels: str) -> Iterator[None]:
    """Name the `engine` or the `model` of the solver calls that the block makes."""
    token = _labels.set({**_labels.get(), **labels})
    try:
        yield
    finally:
        _labels.reset(token)


def is_recorded() -> bool:
    return _listener.get() is not None


@contextmanager
def heard_by(listener: Callable[[Call], None] | None) -> Iterator[None]:
    """Let the listener hear of the calls that the block makes, here or in workers."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class Record:
    """A listener that keeps the latest report of each call."""

    def __init__(self) -> None:
        self._calls: dict[bytes, Call] = {}

    def __call__(self, call: Call) -> None:
        self._calls[call.identity] = call

    def rows(self) -> list[dict[str, Any]]:
        """In the order in which they were first heard of."""
        rows = []
        for call in self._calls.values():
            row = asdict(call)
            del row["began"], row["identity"]
            rows.append(row | {"seconds": round(call.seconds or 0.0, 4)})
        return rows
