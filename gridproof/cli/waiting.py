"""Whether input waits on standard input. It may be another program's, so none is read or waited for."""

import os
import stat
import sys

_BLANK_LINE = len("\r\n")  # so few bytes are what `echo |` gives, and no board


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


def is_input_waiting() -> bool:
    """Whether standard input is a file or a pipe that holds something unread."""
    try:
        return sys.stdin is not None and _bytes_waiting(sys.stdin.fileno()) > _BLANK_LINE
    except (OSError, ValueError):  # it is closed, or has no descriptor
        return False
