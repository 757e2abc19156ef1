"""What a verb has to say or to ask while it works. The command line listens by being the observer."""

import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from itertools import takewhile
from pathlib import Path

from gridproof.io.instances import BoardLike, Instance
from gridproof.progress import Progress
from gridproof.render.scene import Scene
from gridproof.runtime import kernels


def _depth_of_caller() -> int:
    """The `stacklevel` of the line outside this package that called the verb."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe(1)))
    inside = takewhile(lambda module: module.startswith("gridproof."), modules)
    return len(list(inside)) + 1


class Observer:
    """This one stands for a Python program, which is told only of warnings."""

    def progress(self) -> Progress:
        """Where the verb is to note how far it has come."""
        return Progress()

    def missing_board(self) -> BoardLike | None:
        """The board to use if neither the call nor the puzzle gives one."""
        return None

    def implied_board(self) -> BoardLike | None:
        """The call gives no board, and the puzzle implies one. A board to use in its place, if any."""
        return None

    def reading(self, *boards: BoardLike | None) -> AbstractContextManager[object]:
        """Entered for as long as these are read."""
        return nullcontext()

    def warn(self, message: str, is_in_doubt: bool = True) -> None:
        """Say something of the input. A program hears only of what may not be as its author meant."""
        if is_in_doubt:
            warnings.warn(message, stacklevel=_depth_of_caller())

    def prepared(self, instance: Instance) -> None:
        """The input has been read, and the search is about to begin."""
        if instance.warning:
            self.warn(instance.warning, instance.is_in_doubt)

    def preparing(self, work: str | None) -> None:
        """One-time work begins, such as compiling, or with None ends."""

    def answered(self, scene: Scene) -> None:
        """There is a result, and this is what a drawing of it would show."""

    def wrote(self, path: Path) -> None:
        """A picture has been written."""


_current: ContextVar[Observer | None] = ContextVar("observer", default=None)


def observer() -> Observer:
    """The observer of the verb that is running."""
    return _current.get() or Observer()


kernels.listeners.append(lambda work: observer().preparing(work))


@contextmanager
def observed_by(listener: Observer) -> Iterator[None]:
    """Let this observer hear of the verbs that the block calls."""
    token = _current.set(listener)
    try:
        yield
    finally:
        _current.reset(token)
