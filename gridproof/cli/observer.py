"""What the command line does when a verb has something to say or to ask."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path

import click

from gridproof.api.observer import Observer, observed_by
from gridproof.api.pictures import layout_for
from gridproof.cli import live
from gridproof.cli.output import note
from gridproof.cli.waiting import Input, look_at_input
from gridproof.io.instances import BoardLike, Instance
from gridproof.models.errors import InputError
from gridproof.progress import Progress
from gridproof.render.layout import Layout

STANDARD_STREAM = Path("-")
_END_OF_INPUT = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
_READS_INPUT = "plan", "from_plan", "target"  # the options that may be -
_ADVICE = f"to read a board from it, pass - as BOARD, and to do without, add < {os.devnull}"
_UNREAD = {
    Input.SHARED: "standard input holds something, which may be a board or be meant for another program",
    Input.LATE: "standard input is a pipe that has been silent so far",
}


def _require_no_late_input() -> None:
    """The program that feeds the pipe may be slower than this one, whose answer is then to another puzzle."""
    if look_at_input(may_wait=False) is not Input.NONE:
        raise InputError(f"something came on standard input after the work had begun without it; {_ADVICE}")


def is_typed(source: object) -> bool:
    """Whether reading it means waiting for someone at the terminal."""
    return source == STANDARD_STREAM and sys.stdin is not None and sys.stdin.isatty()


class CommandObserver(Observer):
    """It tells standard error, and takes a missing board from standard input."""

    def progress(self) -> Progress:
        return live.line.progress

    def missing_board(self) -> BoardLike | None:
        return STANDARD_STREAM

    def implied_board(self) -> BoardLike | None:
        context = click.get_current_context()
        is_taken = STANDARD_STREAM in [context.params.get(name) for name in _READS_INPUT]
        found = Input.NONE if is_taken else look_at_input()
        if found in _UNREAD:
            raise InputError(f"{_UNREAD[found]}; {_ADVICE}")
        if found is Input.NONE and not is_taken:
            context.call_on_close(_require_no_late_input)
        return STANDARD_STREAM if found is Input.OWN else None

    def reading(self, *boards: BoardLike | None) -> AbstractContextManager[object]:
        if not any(map(is_typed, boards)):
            return nullcontext()
        note(f"Type the board, and end it with {_END_OF_INPUT}.")
        return live.line.cleared(restarts=True)

    def warn(self, message: str, is_in_doubt: bool = True) -> None:
        note(f"warning: {message}")

    def preparing(self, work: str | None) -> None:
        if work:
            note(work)

    def wrote(self, path: Path) -> None:
        note(f"wrote {path}")


class SilentObserver(Observer):
    """For a checker, whose one message is read by a program."""

    def warn(self, message: str, is_in_doubt: bool = True) -> None:
        pass


class InstanceWatcher(CommandObserver):
    """It learns which instance the verb has read, so that the command can draw boards of it."""

    _instance: Instance

    def watching(self) -> AbstractContextManager[None]:
        """The block in which to call the verb."""
        return observed_by(self)

    def prepared(self, instance: Instance) -> None:
        super().prepared(instance)
        self._instance = instance

    @cached_property
    def layout(self) -> Layout:
        return layout_for(self._instance)
