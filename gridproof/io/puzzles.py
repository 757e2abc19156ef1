"""Find a puzzle by its name or path."""

import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from gridproof.io.files import read_text
from gridproof.io.reader.markup import straightened, unfenced
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.keys import MAX_ENTRIES, MAX_ITEMS, READERS
from gridproof.models.puzzle import Puzzle, from_toml, presets

PuzzleLike = Puzzle | str | os.PathLike[str]

# A code fence amid words. Those hold no `=`, so no key of the puzzle is among them.
_FENCED = re.compile(r"(?s)(?P<before>(?:[^=]*?\n)?)```[^\n]*(?P<code>\n.*?\n)[ \t]*```[^=]*")

# A string that is never closed is matched too, so that no text is scanned twice.
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#.*"
)
_QUOTED_KEY = re.compile(r"""["'](rules|require|forbid)["']""")
_LIST_OF_TEXTS = re.compile(r"(rules|require|forbid)[ \t]*+=[ \t]*+\[([\s,]*+)")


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
        return Puzzle(**toml_keys(text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _require_few_entries(text: str) -> None:
    """Refuse a file that is past a limit by its punctuation, since parsing it would take many seconds."""
    if text.count(",") + text.count("=") <= MAX_ENTRIES:
        return
    bare = _STRING_OR_COMMENT.sub("", _QUOTED_KEY.sub(r"\1", text))
    for key, commas in _LIST_OF_TEXTS.findall(bare):
        _require_at_most(commas.count(","), MAX_ENTRIES, f"entries in {key}")
    _require_at_most(bare.count("=") - len(READERS), MAX_ENTRIES, "moves and parameters")
    _require_at_most(bare.count(","), MAX_ITEMS, "items in its lists")


def _require_at_most(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"it is past the limit of {most:,} {what}")


def toml_keys(text: str) -> dict[str, Any]:
    """Sound TOML is read as it stands. Other text may have a code fence, or curly quotes."""
    _require_few_entries(text)
    with suppress(ValueError, RecursionError):
        return tomllib.loads(text)
    text = _unpasted(text)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not TOML: {error}") from None


def _unpasted(text: str) -> str:
    text = straightened(text)
    fenced = _FENCED.fullmatch(text)
    if fenced:
        blank_lines = "\n" * fenced["before"].count("\n")  # so that lines keep their numbers
        text = blank_lines + fenced["code"]
    text = unfenced(text)
    _require_few_entries(text)
    return text
