"""Find a puzzle by its name or path."""

import os
import re
import tomllib
from pathlib import Path

from gridproof.io.files import read_text
from gridproof.io.wrapping import straightened, unfenced
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.puzzle import Puzzle, from_toml, presets

PuzzleLike = Puzzle | str | os.PathLike[str]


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
        if fenced := re.fullmatch(r"(?s)((?:[^=]*?\n)?)```[^\n]*(\n.*?\n)[ \t]*```[^=]*", text):
            text = (
                "\n" * fenced[1].count("\n") + fenced[2]
            )  # the words around it go, and lines keep their numbers
        text = "\n".join(unfenced(text))
    return from_toml(text)
