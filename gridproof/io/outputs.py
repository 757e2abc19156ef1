"""Files that are written whole or not at all, and never over a file that the user did not mean to lose."""

import os
import signal
import stat
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from gridproof.io.errors import trying_to
from gridproof.io.files import real_path
from gridproof.models.errors import InputError

_STANDARD_INPUT = 0


def _identity(file: Path | int) -> object:
    """Equal for two names of one file, be they links or differ only in case."""
    try:
        status = os.stat(file)
    except OSError:
        return real_path(file) if isinstance(file, Path) else file
    return status.st_dev, status.st_ino


def require_apart(written: Iterable[object], read: Iterable[object]) -> None:
    """Refuse to write a file twice, or to write one that is read. What is not a path is passed over."""
    taken = {_identity(Path(path)) for path in read if isinstance(path, os.PathLike)}
    outputs = [Path(path) for path in written if isinstance(path, os.PathLike) and str(path) != "-"]
    for path in outputs:
        if path.is_file() and _identity(path) == _identity(_STANDARD_INPUT):
            raise InputError(f"{path} is standard input, so writing it would destroy an input")
        if _identity(path) in taken and not path.is_char_device():
            raise InputError(f"{path} is named twice, so writing it would destroy an input or another output")
        taken.add(_identity(path))


def require_replaceable(path: Path, suffixes: Sequence[str], force: bool) -> None:
    """Refuse a path that cannot be written, or where a file with none of these suffixes would be lost."""
    require_writable(path)
    holds_data = path.is_file() and path.stat().st_size > 0
    if holds_data and not force and real_path(path).suffix.lower() not in suffixes:
        raise InputError(
            f"{path} exists, and is not a {suffixes[0]} file; choose another name, or replace it with --force"
        )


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
    with trying_to(f"make the folder {path}"):
        path.mkdir(parents=True, exist_ok=True)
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


def _create_like(draft: Path, former: Path) -> int:
    """The descriptor of a new file. Nobody can open it who cannot open the former one, if there is one."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    if sys.platform == "win32" or not former.exists():
        return os.open(draft, flags, 0o666)
    status = former.stat()
    mode = stat.S_IMODE(status.st_mode)
    descriptor = os.open(draft, flags, mode & stat.S_IRWXU)
    with suppress(OSError):  # only root may give a file away
        os.fchown(descriptor, status.st_uid, -1)
    with suppress(OSError):  # in another group, it stays closed to all but its owner
        os.fchown(descriptor, -1, status.st_gid)
        os.fchmod(descriptor, mode)
    return descriptor


def write_whole(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Write a draft beside the file and then rename it, so that no reader sees a part of the data."""
    pieces = [data] if isinstance(data, bytes) else data
    real = real_path(path)
    draft = real.with_name(f".{real.name[:100]}.{os.urandom(4).hex()}.part")
    with trying_to(f"write {path}"):
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(b"".join(pieces))
            return
        with _removed_afterwards(draft):
            with open(_create_like(draft, real), "wb") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(real)
