"""Standard streams that behave alike whether they are closed, full or unbuffered, and on every system.

An answer is either written whole or reported as lost. A note that cannot be written is dropped, and changes
no exit code, since there is nowhere left to say what went wrong.
"""

import errno
import io
import os
import sys
import time
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_INPUT = 0
_OUTPUT = 1
_ERROR = 2
_PAUSE = 0.01  # seconds to wait for room in a pipe that does not block


class OutputLost(Exception):
    """Standard output took no more. It is no OSError, or click and the verbs would take it for their own."""

    def __init__(self, cause: OSError) -> None:
        super().__init__(f"cannot write standard output: {cause.strerror}")
        closed_pipe = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
        self.is_pipe_closed = cause.errno in (errno.EPIPE, closed_pipe)


class _Sink(io.RawIOBase):
    """A descriptor that drops all that follows a failed write, so that Python's last flush cannot fail."""

    def __init__(self, descriptor: int) -> None:
        self._file = open(descriptor, "wb", buffering=0, closefd=False)  # noqa: SIM115, as it stays open
        self._has_failed = False

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._file.fileno()

    def isatty(self) -> bool:
        return self._file.isatty()

    def write(self, data: "ReadableBuffer") -> int:
        while not self._has_failed:
            try:
                written: int | None = self._file.write(data)
            except OSError as error:
                self._has_failed = True
                if self.fileno() == _OUTPUT:
                    raise OutputLost(error) from None
            else:
                if written is not None:
                    return written
                time.sleep(_PAUSE)
        return memoryview(data).nbytes


def _fill_closed_descriptors() -> None:
    """Or the next file to be opened would become a standard stream. These read as empty, and take nothing."""
    descriptor = os.open(os.devnull, os.O_RDONLY)
    while descriptor <= _ERROR:
        descriptor = os.open(os.devnull, os.O_RDONLY)
    os.close(descriptor)


def _text_stream(descriptor: int, original: TextIO | None) -> TextIO:
    """It has a buffer even under PYTHONUNBUFFERED, as only a buffer writes the rest after a short write."""
    encoding = "utf-8"  # what goes to a file or a pipe must be fit to be read back
    if original is not None and (original.isatty() or os.environ.get("PYTHONIOENCODING")):
        encoding = original.encoding
    buffer = io.BufferedWriter(_Sink(descriptor))
    return io.TextIOWrapper(buffer, encoding, "backslashreplace", newline="\n", line_buffering=True)


def set_up() -> None:
    """Replace the standard streams of this process."""
    _fill_closed_descriptors()
    sys.stdin = sys.stdin or open(_INPUT, encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.stdout = _text_stream(_OUTPUT, sys.stdout)
    sys.stderr = _text_stream(_ERROR, sys.stderr)
