"""Whether standard input holds something for this command. It may be another program's, so none is read."""

import os
import select
import stat
import sys
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

_BLANK_LINE = len("\r\n")  # so few bytes are what `echo |` gives, and no board
_PATIENCE = 5.0  # seconds, for the program that feeds a pipe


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
    """Whether another child of our parent has the pipe as its standard output."""
    parent = os.getppid()
    with suppress(OSError):
        siblings = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
        return any(_holds(sibling, 1, descriptor) for sibling in siblings if sibling != str(os.getpid()))
    return False


def look_at_input(may_wait: bool = True) -> Input:
    """It waits only in a pipeline. A pipe that is idle and merely inherited counts as none."""
    try:
        descriptor = sys.stdin.fileno()
        is_shared = _holds(os.getppid(), 0, descriptor)
        is_pipe = stat.S_ISFIFO(os.fstat(descriptor).st_mode)
        is_fed = may_wait and is_pipe and not is_shared and _is_in_a_pipeline(descriptor)
        if is_fed and not select.select([descriptor], [], [], _PATIENCE)[0]:
            return Input.LATE
        if _bytes_waiting(descriptor) <= _BLANK_LINE:
            return Input.NONE
    except (OSError, ValueError, AttributeError):  # it is closed, or has no descriptor
        return Input.NONE
    return Input.SHARED if is_shared else Input.OWN
