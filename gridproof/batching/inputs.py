"""The boards of a batch, one at a time: from files, folders, JSON Lines or a program's own list."""

import json
import os
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO, NamedTuple

from gridproof.io.clues import clues_in, is_instance_file
from gridproof.io.errors import naming
from gridproof.io.files import (
    MAX_BYTES,
    as_text,
    describe,
    natural_order,
    read_text,
    real_path,
    require_no_file_name,
)
from gridproof.io.instances import InstanceReader
from gridproof.models.errors import InputError, clipped
from gridproof.models.keys import is_missing, without_arrays
from gridproof.results import Generated

_OTHER_SUFFIXES = (".ans", ".zip", ".html", ".htm", ".svg")
_LINES_SUFFIXES = (".jsonl", ".ndjson")
_LINE = re.compile(r".*\n|.+")
_HEAD_BYTES = 1 << 16  # the start of a file, from which its form is told


class Item(NamedTuple):
    """The text of one board, or with `is_fault` why there is none."""

    source: str
    text: str
    is_fault: bool = False


def _fault(source: str, reason: str) -> Item:
    return Item(source, f"{source}: {reason}", is_fault=True)


def _is_toml(name: str) -> bool:
    return name.lower().endswith(".toml")


def _holds_instance(path: Path) -> bool:
    try:
        return path.is_file() and is_instance_file(read_text(path))
    except InputError:
        return True  # so that the fault is reported


def _board_files(folder: Path, spared: Collection[Path]) -> Iterator[Path]:
    """The files under it, without hidden ones, puzzles, answers, pictures and what the batch writes."""
    for path in sorted(folder.iterdir(), key=natural_order):
        is_hidden = path.name.startswith(".") or path.name == "Thumbs.db"
        if is_hidden or path.suffix.lower() in _OTHER_SUFFIXES or real_path(path) in spared:
            continue
        if _is_toml(path.name) and not _holds_instance(path):
            continue
        if not path.is_dir():
            yield path
        elif not path.is_symlink():
            yield from _board_files(path, spared)


def _is_json_lines(name: str, head: str, is_head_cut: bool) -> bool:
    """Whether the file has one board a line, judged by its suffix or by how it begins."""
    if name.lower().endswith(_LINES_SUFFIXES):
        return True
    if is_head_cut and head.startswith('{"') and "\n" not in head:  # the first object is very long
        return True
    object_line = r'^\s*\{.*"(?:board|size|params)".*\}\s*$'
    two_board_lines = r"^\[\[.*\]\]\s*^\[\["
    return bool(re.search(f"{object_line}|{two_board_lines}", head, re.MULTILINE))


def _json_lines(lines: str, name: str) -> Iterator[Item]:
    """An item for each line, but for blank lines, comments and code fences."""
    for number, line in enumerate(_LINE.finditer(lines), 1):
        source = f"{name}:{number}"
        text = line[0].strip("\ufeff\x1a, \t\n")
        if len(text) >= MAX_BYTES:
            yield _fault(source, f"it is past the limit of {MAX_BYTES >> 20} MB")
        elif text.startswith('{"index"') and '"fingerprint":' in text:
            yield _fault(source, "this is a result of a batch, not a board to solve")
        elif text.startswith(("{", "[")):
            yield Item(source, text)
        elif text and not text.startswith(("#", "//", "```")):
            yield _fault(source, f'{clipped(text)!r} is not a JSON object with a "board"')


def _json_array(text: str, name: str) -> list[Item]:
    """An item for each element of a JSON array."""
    try:
        return [_of_value(keys, f"{name}[{at}]") for at, keys in enumerate(json.loads(text))]
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: this is not JSON: {clipped(str(error), 100)}") from None


def _of_text(text: str, name: str, reader: InstanceReader) -> Iterator[Item]:
    """The text as one board, or else each of its boards."""
    with naming(name):
        clues = clues_in(text, _is_toml(name))
    pieces = None if clues else reader.several_boards(text)
    if clues and _is_toml(name):  # as a line of JSON
        keys = {"board": clues.board, "size": clues.size, "params": clues.params or None}
        yield _of_value({key: value for key, value in keys.items() if value is not None}, name)
    elif pieces is None:
        yield Item(name, text)
    else:
        yield from (Item(f"{name}:{piece.line}", piece.text) for piece in pieces)


def _read_file(file: BinaryIO, name: str, reader: InstanceReader) -> Iterator[Item]:
    """The boards of a JSON array, of JSON Lines, or of plain text."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = as_text(file.read(size if size <= MAX_BYTES else _HEAD_BYTES), name)[:_HEAD_BYTES]
    file.seek(0)
    is_array_of_objects = re.match(r'\s*\[\s*\{\s*"', head)
    if _is_toml(name):
        yield from _of_text(as_text(file.read(MAX_BYTES + 1), name), name, reader)
    elif is_array_of_objects:
        yield from _json_array(as_text(file.read(MAX_BYTES + 1), name), name)
    elif _is_json_lines(name, head, is_head_cut=size >= _HEAD_BYTES):
        yield from _json_lines(as_text(file.read(size), name, size), name)
    else:
        yield from _of_text(as_text(file.read(MAX_BYTES + 1), name), name, reader)


def _of_file(source: Path | int, name: str, reader: InstanceReader) -> Iterator[Item]:
    """The boards of a file. One that cannot be read is a fault, and the batch goes on."""
    try:
        with open(source, "rb", closefd=isinstance(source, Path)) as file:
            yield from _read_file(file, name, reader)
    except OSError as error:
        yield Item(name, f"cannot read {name}: {error.strerror}", is_fault=True)
    except InputError as error:
        yield Item(name, str(error), is_fault=True)


def _as_list(part: Any) -> Any:
    """What JSON is to write for an array, a data frame or for any other iterable. A path is a map's file."""
    if isinstance(part, os.PathLike):
        return read_text(Path(part)) + "\n"
    if is_missing(part):
        return None
    plain = without_arrays(part)
    return list(part) if plain is part else plain


def _of_value(board: Any, source: str) -> Item:
    """A board that is a Python value, as a line of JSON."""
    if isinstance(board, Generated):
        board = board.board
    require_no_file_name(board)
    keys = board if isinstance(board, Mapping) else {"board": board}
    try:
        return Item(source, json.dumps(keys, default=_as_list))
    except (TypeError, ValueError, RecursionError):
        return _fault(source, "a board is text or rows of tiles")


class Inputs:
    """The boards of paths and values, without the `spared` paths, which the batch writes.

    They can be gone through more than once, so a pipe is first copied to a temporary file.
    """

    def __init__(self, inputs: Iterable[Any], reader: InstanceReader, spared: Iterable[Path] = ()) -> None:
        self._reader = reader
        self._parts: list[Item | tuple[Path | int, str]] = []  # a board, or a file and its name in messages
        self._copies: list[IO[bytes]] = []  # the system deletes each, however this process ends
        outputs = {real_path(path) for path in spared}
        for at, given in enumerate(inputs):
            if isinstance(given, os.PathLike):
                self._parts += self._files_at(Path(given), outputs)
            else:
                self._parts.append(_of_value(given, f"boards[{at}]"))

    def _files_at(self, path: Path, outputs: Collection[Path]) -> list[tuple[Path | int, str]]:
        if real_path(path) in outputs:
            raise InputError(f"{path} cannot be both an input and the output")
        if str(path) == "-":
            return [(self._copy_pipe(sys.stdin.fileno()), describe(path))]
        if path.is_dir():
            return [(file, str(file)) for file in _board_files(path, outputs)]
        if path.exists() and not path.is_file():
            return [(self._copy_pipe(path), describe(path))]
        return [(path, describe(path))]

    def _copy_pipe(self, source: Path | int) -> int:
        """The descriptor of a temporary file with all that a path or a descriptor gives."""
        copy = TemporaryFile()  # noqa: SIM115, as it must outlive this call
        self._copies.append(copy)
        with open(source, "rb", closefd=isinstance(source, Path)) as pipe:
            shutil.copyfileobj(pipe, copy)
        copy.flush()
        return copy.fileno()

    def __iter__(self) -> Iterator[Item]:
        for part in self._parts:
            if isinstance(part, Item):
                yield part
            else:
                yield from _of_file(*part, self._reader)
