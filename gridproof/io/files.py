"""Text from any system, read from a file or from standard input."""

import json
import os
import re
import sys
from pathlib import Path

from gridproof.models import deadline
from gridproof.models.errors import InputError

MAX_BYTES = 16 << 20
_WORKBOOK_OPENINGS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # of .xlsx and .ods, and of .xls


class Unreadable(InputError):
    """A file cannot be opened, or is past the limit. That says nothing of what it holds."""


def _as_unicode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, or else Windows-1252, as Excel saves it."""
    if data.isascii() and b"\0" not in data:  # nearly every file, and the library is slow to import
        return data.decode()
    from bs4.dammit import UnicodeDammit

    encodings = [json.detect_encoding(data), "windows-1252", "latin-1"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def decode(data: bytes) -> str:
    """The text of any file that is read, with plain line breaks."""
    if data.startswith(_WORKBOOK_OPENINGS):
        raise InputError("this is a workbook or an archive, and not text; save the sheet as CSV")
    text = _as_unicode(data)
    if "\0" in text:
        raise InputError("this is not text; save the file as plain text or as CSV")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def describe(path: Path) -> str:
    """What a message calls the path."""
    return "standard input" if str(path) == "-" else str(path)


def read_text(path: Path, most_bytes: int = MAX_BYTES) -> str:
    """The text of a file, or of standard input for `-`."""
    name = describe(path)
    try:
        with deadline.waiting():
            if str(path) == "-":
                data = sys.stdin.buffer.read(most_bytes + 1) if sys.stdin else b""
            else:
                with path.open("rb") as file:
                    data = file.read(most_bytes + 1)
    except OSError as error:
        raise Unreadable(f"cannot read {name}: {error.strerror}") from None
    return as_text(data, name, most_bytes)


def as_text(data: bytes, name: str, most_bytes: int = MAX_BYTES) -> str:
    """The text of what was read from a file, which may be one byte past the limit."""
    if len(data) > most_bytes:
        raise Unreadable(f"{name}: it is past the limit of {most_bytes >> 20} MB")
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
