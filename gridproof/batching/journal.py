"""A batch's results file: a line is added whole as each result comes, so a killed run loses none."""

import fcntl
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from gridproof.io.files import require_writable, write_whole
from gridproof.models.errors import InputError


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise InputError(f"{path} exists; finish it with --resume, or choose another name") from None
    except BlockingIOError:
        raise InputError(f"another batch is writing {path}") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _entry(line: bytes) -> dict[str, Any] | None:
    try:
        keys = json.loads(line)
    except (ValueError, RecursionError):
        return None
    is_entry = (
        isinstance(keys, dict) and type(keys.get("index")) is int and isinstance(keys.get("status"), str)
    )
    return keys if is_entry else None


class Journal:
    def __init__(self, path: Path, resume: bool) -> None:
        require_writable(path)
        self._path, self._is_device = path, path.exists() and not path.is_file()
        self._file = self._open("ab" if resume or self._is_device else "xb")

    def _open(self, mode: str) -> BinaryIO:
        with _naming(self._path):
            file: Any = self._path.open(mode, buffering=0)
            if not self._is_device:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return file  # type: ignore[no-any-return]

    def earlier(self, fingerprints: Sequence[int]) -> Iterator[dict[str, Any]]:
        """The results that stand, given each board's fingerprint. Only once all are read is the file mended.

        A last line that was cut short goes, and so does an error about a board that has since been changed.
        """
        if self._is_device:
            return
        stale, torn, end, line = set[int](), 0, 0, b"\n"
        with _naming(self._path), self._path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                keys = _entry(line)
                if torn or (keys is None and not (line[:1] in b"{\0" and not line.rstrip().endswith(b"}"))):
                    raise InputError(f"{self._path}, line {torn or number}: this is not a result of a batch")
                if keys is None:
                    torn = number
                    continue
                end = file.tell()
                if self._is_current(keys, fingerprints, number):
                    yield keys
                else:
                    stale.add(number)
        self._mend(end, stale)

    def _is_current(self, keys: dict[str, Any], fingerprints: Sequence[int], number: int) -> bool:
        if 0 <= keys["index"] < len(fingerprints):
            expected = f"{fingerprints[keys['index']]:016x}"
            if keys.get("fingerprint", expected) == expected:
                return True
        if keys["status"] != "error":
            raise InputError(
                f"{self._path}, line {number}: this result is for another board, puzzle or question than "
                f"input {keys['index']} is now; resume with the same inputs and options"
            )
        return False

    def _mend(self, end: int, stale: set[int]) -> None:
        with _naming(self._path), self._path.open("rb") as file:
            os.truncate(self._path, end)
            if end and os.pread(file.fileno(), 1, end - 1) != b"\n":
                self._file.write(b"\n")
            if stale:
                write_whole(self._path, (line for number, line in enumerate(file, 1) if number not in stale))
                replaced, self._file = self._file, self._open("ab")
                replaced.close()

    def add(self, line: str) -> None:
        with _naming(self._path):
            rest = f"{line}\n".encode()
            while rest := rest[self._file.write(rest) :]:
                continue

    def close(self) -> None:
        self._file.close()
