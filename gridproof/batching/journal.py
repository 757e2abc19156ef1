"""A batch's results file: a line is added whole as each result comes, so a killed run loses none."""

import json
import re
import sys
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from gridproof.io.errors import trying_to
from gridproof.io.outputs import require_writable, write_whole
from gridproof.models.errors import InputError

_NOT_A_RESULT = "this is not a result of a batch"
_OPENING = b'{"index": '  # of every line that a batch writes
_FINGERPRINT = re.compile(r"[0-9a-f]{16}")


def _parse_result(line: bytes) -> dict[str, Any] | None:
    """The keys of the result on this line, or None if it holds no result."""
    try:
        keys = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(keys, dict):
        return None
    if type(keys.get("index")) is not int or not isinstance(keys.get("status"), str):
        return None
    # Only the fingerprint ties a line to a board. The lines of `generate` have the other two keys too.
    fingerprint = keys.get("fingerprint")
    return keys if isinstance(fingerprint, str) and _FINGERPRINT.fullmatch(fingerprint) else None


def _is_cut_short(line: bytes) -> bool:
    """Whether a crash could have left this line: the start of a result, or a disk's unwritten zeros."""
    written, _, _ = line.rstrip().partition(b"\0")
    return _OPENING.startswith(written[: len(_OPENING)]) and not line.rstrip().endswith(b"}")


def is_current(result: dict[str, Any], fingerprints: Sequence[int]) -> bool:
    """Whether the result is about the input that now has its index."""
    if not 0 <= result["index"] < len(fingerprints):
        return False
    expected = f"{fingerprints[result['index']]:016x}"
    return bool(result["fingerprint"] == expected)


class Journal:
    """The open results file, locked against other batches. It may exist already only with `resume`."""

    def __init__(self, path: Path, resume: bool) -> None:
        require_writable(path)
        self._path = path
        self.is_device = path.exists() and not path.is_file()  # or a pipe; neither can be read back
        if self.is_device:
            with trying_to(f"write {path}"):
                self._file: IO[bytes] = path.open("ab", buffering=0)
        else:
            self._file = self._open_locked("a+b" if resume else "x+b")

    def _open_locked(self, mode: str) -> IO[bytes]:
        from filelock import lock_descriptor

        with trying_to(f"write {self._path}"):
            try:
                file = self._path.open(mode, buffering=0)
            except FileExistsError:
                advice = "finish it with --resume, or choose another name"
                raise InputError(f"{self._path} exists; {advice}") from None
            if not lock_descriptor(file.fileno(), blocking=False):
                file.close()
                raise InputError(f"another batch is writing {self._path}")
        return file

    def _reader(self) -> IO[bytes]:
        """The file from its start. On Windows, only the descriptor that holds the lock may read it."""
        self._file.seek(0)
        return open(self._file.fileno(), "rb", closefd=False)

    def _error_at(self, number: int, message: str) -> InputError:
        return InputError(f"{self._path}, line {number}: {message}")

    def stored(self) -> Iterator[dict[str, Any]]:
        """Every result in the file, which stays as it is."""
        return (result for _, _, result in self._read_results())

    def earlier(self, fingerprints: Sequence[int], outdated: Container[int] = ()) -> Iterator[dict[str, Any]]:
        """The results that stand, given each board's fingerprint. Only once all are read is the file mended.

        A last line that was cut short goes, and so does an error about a board that has since been changed.
        So do the results whose indices are `outdated`.
        """
        stale_lines: set[int] = set()
        end_of_results = 0
        for number, end, result in self._read_results():
            end_of_results = end
            if result["index"] in outdated:
                stale_lines.add(number)
            elif is_current(result, fingerprints):
                yield result
            elif result["status"] == "error":
                stale_lines.add(number)
            else:
                raise self._error_at(
                    number,
                    "this result is for another board, puzzle or question than "
                    f"input {result['index']} is now; resume with the same inputs and options",
                )
        self._truncate(end_of_results)
        if stale_lines:
            self._remove(stale_lines)

    def _read_results(self) -> Iterator[tuple[int, int, dict[str, Any]]]:
        """Each result, after the number of its line and the offset at which that ends."""
        cut_line = None
        with trying_to(f"write {self._path}"), self._reader() as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                if cut_line is not None:  # a crash can cut only the last line
                    raise self._error_at(cut_line, _NOT_A_RESULT)
                result = _parse_result(line)
                if result is not None:
                    yield number, file.tell(), result
                elif _is_cut_short(line):
                    cut_line = number
                else:
                    raise self._error_at(number, _NOT_A_RESULT)

    def _truncate(self, size: int) -> None:
        """Keep the first `size` bytes, and see that they end in a line break."""
        with trying_to(f"write {self._path}"):
            self._file.truncate(size)
            self._file.seek(max(size - 1, 0))
            if self._file.read(1) not in (b"", b"\n"):
                self._file.write(b"\n")

    def _remove(self, numbers: set[int]) -> None:
        """Replace the file by a copy without these lines, and go on writing to the copy."""

        def kept_lines() -> Iterator[bytes]:
            with self._reader() as file:
                yield from (line for number, line in enumerate(file, 1) if number not in numbers)
            if sys.platform == "win32":  # which replaces no file that is open
                self._file.close()

        with self._file:
            write_whole(self._path, kept_lines())
            self._file = self._open_locked("a+b")

    def add(self, line: str) -> None:
        """Append one result. The file has no buffer, so the line outlives the process."""
        with trying_to(f"write {self._path}"):
            unwritten = f"{line}\n".encode()
            while unwritten:
                written = self._file.write(unwritten)
                unwritten = unwritten[written:]

    def close(self) -> None:
        """Close the file, which releases its lock."""
        self._file.close()
