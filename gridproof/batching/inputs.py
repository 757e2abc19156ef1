"""The boards of a batch, one at a time: from files, folders, JSON Lines or a program's own list."""

import io
import json
import os
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any, NamedTuple

from gridproof.io.files import MAX_BYTES, describe, encoding_of, read_text, real_path, require_no_file_name
from gridproof.models.errors import InputError, clipped
from gridproof.results import Generated

_NO_BOARDS = (".ans", ".zip", ".toml", ".html", ".svg")
_LINES_SUFFIXES = (".jsonl", ".ndjson")


class Item(NamedTuple):
    """The text of one board, or with `is_fault` why there is none."""

    source: str
    text: str
    is_fault: bool = False


def _natural(path: Path) -> list[str]:
    """So that 2.in comes before 10.in."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in path.parts]


def _files(folder: Path, spared: Collection[Path]) -> Iterator[Path]:
    """Hidden files, answers, pictures and what the batch itself writes are no boards."""
    for path in sorted(folder.iterdir(), key=_natural):
        if (
            path.name.startswith(".")
            or path.suffix in _NO_BOARDS
            or path.name == "Thumbs.db"
            or real_path(path) in spared
        ):
            continue
        if not path.is_dir():
            yield path
        elif not path.is_symlink():
            yield from _files(path, spared)


def _is_json_lines(head: str) -> bool:
    return bool(re.search(r'(?m)^\s*\{.*"board".*\}\s*$|^\[\[.*\]\]\s*^\[\[', head))


def _json_lines(file: IO[str], name: str) -> Iterator[Item]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_BYTES), ""), 1):
        source, text = f"{name}:{number}", line.strip("\ufeff\x1a, \t\n")
        if len(line) == MAX_BYTES:
            while line and not line.endswith("\n"):
                line = file.readline(MAX_BYTES)
            yield Item(source, f"{source}: it is past the limit of {MAX_BYTES >> 20} MB", is_fault=True)
        elif "\ufffd" in text:
            yield Item(source, f"{source}: this is not UTF-8 or UTF-16 text", is_fault=True)
        elif text.startswith('{"index"') and '"fingerprint":' in text:
            yield Item(source, f"{source}: this is a result of a batch, not a board to solve", is_fault=True)
        elif text.startswith(("{", "[")):
            yield Item(source, text)
        elif text and not text.startswith(("#", "//", "```")):
            yield Item(
                source, f'{source}: {clipped(text)!r} is not a JSON object with a "board"', is_fault=True
            )


def _json_array(text: str, name: str) -> list[Item]:
    try:
        return [_of_value(keys, f"{name}[{at}]") for at, keys in enumerate(json.loads(text))]
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: this is not JSON: {clipped(str(error), 100)}") from None


def _of_file(path: Path, name: str) -> Iterator[Item]:
    try:
        with path.open("rb") as raw:
            head = raw.read(1 << 16)
            raw.seek(0)
            encoding = encoding_of(head)
            text = head.decode(encoding, "ignore").replace("\r", "\n")
            is_long_line = text.startswith('{"') and len(head) == 1 << 16 and "\n" not in text
            is_array = re.match(r'\s*\[\s*\{\s*"', text)
            if not is_array and (
                path.suffix.lower() in _LINES_SUFFIXES or is_long_line or _is_json_lines(text)
            ):
                yield from _json_lines(io.TextIOWrapper(raw, encoding, errors="replace"), name)
                return
        yield from (
            _json_array(read_text(path, name), name) if is_array else [Item(name, read_text(path, name))]
        )
    except OSError as error:
        yield Item(name, f"cannot read {name}: {error.strerror}", is_fault=True)
    except InputError as error:
        yield Item(name, str(error), is_fault=True)


def _of_value(board: Any, source: str) -> Item:
    board = board.board if isinstance(board, Generated) else board
    require_no_file_name(board)
    try:
        keys = board if isinstance(board, Mapping) else {"board": board}
        return Item(
            source,
            json.dumps(keys, default=lambda part: part.tolist() if hasattr(part, "tolist") else list(part)),
        )
    except (TypeError, ValueError, RecursionError):
        return Item(source, f"{source}: a board is text or rows of tiles", is_fault=True)


class Inputs:
    """Can be gone through more than once, so a pipe is first copied to a temporary file."""

    def __init__(self, inputs: Iterable[Any], spared: Iterable[Path] = ()) -> None:
        self._parts: list[Item | tuple[Path, str]] = []
        self._copies: list[IO[bytes]] = []
        real = {real_path(path) for path in spared}
        for at, given in enumerate(inputs):
            if not isinstance(given, os.PathLike):
                self._parts.append(_of_value(given, f"boards[{at}]"))
            elif real_path(path := Path(given)) in real:
                raise InputError(f"{path} cannot be both an input and the output")
            elif str(path) != "-" and path.is_dir():
                self._parts += [(file, str(file)) for file in _files(path, real)]
            else:
                is_pipe = str(path) == "-" or (path.exists() and not path.is_file())
                self._parts.append((self._copied(path) if is_pipe else path, describe(path)))

    def _copied(self, path: Path) -> Path:
        self._copies.append(copy := NamedTemporaryFile())  # noqa: SIM115, as it must outlive this call
        with open(sys.stdin.fileno() if str(path) == "-" else path, "rb", closefd=str(path) != "-") as pipe:
            shutil.copyfileobj(pipe, copy)
        copy.flush()
        return Path(copy.name)

    def __iter__(self) -> Iterator[Item]:
        for part in self._parts:
            yield from [part] if isinstance(part, Item) else _of_file(*part)
