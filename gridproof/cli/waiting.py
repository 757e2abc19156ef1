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
