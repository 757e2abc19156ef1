"""Find a puzzle by its name or path."""

import os
import re
import tomllib
from pathlib import Path

from gridproof.io.files import read_text
from gridproof.io.reader.markup import straightened, unfenced
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.puzzle import Puzzle, from_toml, presets

PuzzleLike = Puzzle | str | os.PathLike[str]

# A code fence amid words. Those hold no `=`, so no key of the puzzle is among them.
_FENCED = re.compile(r"(?s)(?P<before>(?:[^=]*?\n)?)```[^\n]*(?P<code>\n.*?\n)[ \t]*```[^=]*")


def load(puzzle: PuzzleLike) -> Puzzle:
    """A preset by its name, or a TOML file by its path."""
    if isinstance(puzzle, Puzzle):
        return puzzle
    if not isinstance(puzzle, str | os.PathLike):
        raise InputError(f"a puzzle is a name, a path or a Puzzle, not {clipped(repr(puzzle))}")
    known = presets()
    if isinstance(puzzle, str) and puzzle in known:
        return from_toml(known[puzzle])
    path = Path(puzzle)
    if not path.suffix and not os.path.lexists(path):
        raise InputError(f"unknown puzzle {clipped(str(path))!r}; {suggest(str(path), known)}")
    text = read_text(path)
    try:
        return _from_pasted(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _from_pasted(text: str) -> Puzzle:
    """Sound TOML is read as it stands. Other text may have a code fence, or curly quotes."""
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        text = straightened(text)
        fenced = _FENCED.fullmatch(text)
        if fenced:
            blank_lines = "\n" * fenced["before"].count("\n")  # so that lines keep their numbers
            text = blank_lines + fenced["code"]
        text = unfenced(text)
    return from_toml(text)
