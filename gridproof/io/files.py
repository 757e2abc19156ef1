"""Text from any system, and files that are written whole or not at all."""

import json
import os
import re
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gridproof.models import deadline
from gridproof.models.errors import InputError

MAX_BYTES = 16 << 20


class Unreadable(InputError):
    """A file cannot be opened, or is past the limit. That says nothing of what it holds."""


def decode(data: bytes) -> str:
    """UTF-8 or UTF-16, with any line ending."""
    advice = "this is not UTF-8 or UTF-16 text; save the file as UTF-8"
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: {advice}") from None
    if "\0" in text:
        raise InputError(advice)
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def describe(path: Path) -> str:
    """What a message calls the path."""
    return "standard input" if str(path) == "-" else str(path)


def read_text(path: Path, name: str | None = None) -> str:
    """The text of a file, or of standard input for `-`. Messages call it `name`, if that is given."""
    name = name or describe(path)
    try:
        with deadline.waiting():
            if str(path) == "-":
                data = sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
            else:
                with path.open("rb") as file:
                    data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"cannot read {name}: {error.strerror}") from None
    return as_text(data, name)


def as_text(data: bytes, name: str) -> str:
    """The text of what was read from a file, which may be one byte past the limit."""
    if len(data) > MAX_BYTES:
        raise Unreadable(f"{name}: it is past the limit of {MAX_BYTES >> 20} MB")
    try:
        return decode(data)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def require_no_file_name(board: object) -> None:
    """Refuse the text of a board that is really the name of a file."""
    if isinstance(board, str) and "." in board[1:-1] and os.path.isfile(board):
        raise InputError(f"the text {board!r} names a file; to read that file, pass pathlib.Path({board!r})")


def natural_order(path: Path) -> list[str]:
    """A key by which 2.in comes before 10.in."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in path.parts]


def real_path(path: Path) -> Path:
    """The path with its links followed. Unlike Path.resolve, it does not raise on a loop of links."""
    return Path(os.path.realpath(path))


def require_apart(written: Iterable[object], read: Iterable[object]) -> None:
    """Refuse to write a file twice, or to write one that is read. What is not a path is passed over."""
    taken = {real_path(Path(path)) for path in read if isinstance(path, os.PathLike)}
    outputs = [Path(path) for path in written if isinstance(path, os.PathLike) and str(path) != "-"]
    for path in outputs:
        if real_path(path) in taken and not path.is_char_device():
            raise InputError(f"{path} is named twice, so writing it would destroy an input or another output")
        taken.add(real_path(path))


def require_writable(path: Path) -> None:
    """Refuse a path that cannot be written, before the work is done rather than after."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")


def make_folder(path: Path) -> None:
    """See that the folder exists, and that files can be written in it."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}") from None
    require_writable(path / "any")


@contextmanager
def _removed_afterwards(draft: Path) -> Iterator[None]:
    """Remove the draft when the block ends, or when a signal is about to end the process within it."""

    def remove() -> None:
        with suppress(OSError):
            draft.unlink()

    def remove_and_end(number: int, frame: object) -> None:
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    fatal: list[int] = []
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        fatal = [each for each in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(each) == signal.SIG_DFL]
    try:
        for number in fatal:
            signal.signal(number, remove_and_end)
        yield
    finally:
        remove()
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def write_whole(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Write a draft beside the file and then rename it, so that no reader sees a part of the data."""
    pieces = [data] if isinstance(data, bytes) else data
    real = real_path(path)
    draft = real.with_name(f".{real.name[:100]}.{os.urandom(4).hex()}.part")
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(b"".join(pieces))
            return
        with _removed_afterwards(draft):
            with draft.open("xb") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(real)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
