"""What the command line does when a verb has something to say or to ask."""

import os
import select
import stat
import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

import click

from gridproof.api.observer import Observer
from gridproof.api.pictures import layout_for
from gridproof.cli import live
from gridproof.cli.output import note
from gridproof.io.instances import BoardLike, Instance
from gridproof.models.errors import InputError
from gridproof.progress import Progress
from gridproof.render.layout import Layout

_BLANK_LINE = len("\r\n")  # so few bytes are what `echo |` gives, and no board
_PATIENCE = 5.0  # seconds, for the program that feeds a pipe
_PATIENCE_IF_SHARED = 3.0  # the parent may be a mere wrapper, such as `timeout`, or else a script


class Input(Enum):
    """What is on standard input."""

    NONE = auto()
    OWN = auto()  # something waits, and is for this command alone
    SHARED = auto()  # something waits, and the program that started this one may mean to read it
    LATE = auto()  # a program before this one in a pipeline has written nothing so far


def _bytes_in_pipe(descriptor: int) -> int:
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        return _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[-2]
    import fcntl
    import termios

    return int.from_bytes(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)), sys.byteorder)


def _bytes_waiting(descriptor: int) -> int:
    status = os.fstat(descriptor)
    if stat.S_ISREG(status.st_mode):
        has_another_reader = os.lseek(descriptor, 0, os.SEEK_CUR) > 0  # as in `while read ...; done < file`
        return 0 if has_another_reader else status.st_size
    if stat.S_ISFIFO(status.st_mode) or stat.S_ISSOCK(status.st_mode):  # ksh and Node pipe through sockets
        return _bytes_in_pipe(descriptor)
    return 0


def _holds(process: int | str, number: int, descriptor: int) -> bool:
    """Whether that process has our file as its descriptor `number`. Only Linux tells."""
    with suppress(OSError):
        return os.path.samestat(os.stat(f"/proc/{process}/fd/{number}"), os.fstat(descriptor))
    return False


def _is_in_a_pipeline(descriptor: int) -> bool:
    """Whether it is a pipe that some process has as its standard output."""
    is_pipe = stat.S_ISFIFO(os.fstat(descriptor).st_mode)
    return is_pipe and any(_holds(process.name, 1, descriptor) for process in Path("/proc").glob("[0-9]*"))


def look_at_input(may_wait: bool = True) -> Input:
    """It waits only in a pipeline, and not for long. An idle pipe that is only inherited counts as none."""
    try:
        descriptor = sys.stdin.fileno()
        is_shared = _holds(os.getppid(), 0, descriptor)
        if may_wait and _is_in_a_pipeline(descriptor):
            is_ready = select.select([descriptor], [], [], _PATIENCE_IF_SHARED if is_shared else _PATIENCE)[0]
            if not is_ready and not is_shared:
                return Input.LATE
        if _bytes_waiting(descriptor) <= _BLANK_LINE:
            return Input.NONE
    except (OSError, ValueError, AttributeError):  # it is closed, or has no descriptor
        return Input.NONE
    return Input.SHARED if is_shared else Input.OWN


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

    def prepared(self, instance: Instance) -> None:
        super().prepared(instance)
        self._instance = instance

    @cached_property
    def layout(self) -> Layout:
        return layout_for(self._instance)
