"""Instances as they are written: the `board`, `size` and `params` of one puzzle of a genre."""

import json
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from gridproof.io.maps import with_files_read
from gridproof.io.puzzles import toml_keys
from gridproof.io.reader.markup import pasted_object
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.keys import READERS
from gridproof.models.puzzle import Puzzle
from gridproof.models.rules.parser import parse

KEYS = ("board", "size", "params")
TERMS = ("guard", "move_cost")  # the keys of a puzzle whose expressions may name a move
REMARKS = (
    "description",
    "name",
    "title",
    "id",
    "seed",
    "index",
    "source",
    "comment",
    "answer",
    "solution",
    "optimum",
    "status",
    "cost",
    "reason",
)
_ONLY_A_BOARD = re.compile(r'\{"board": ?\[[^:\n]*')  # which spares most lines of a batch a second parse
_JSON_KEY = re.compile(r"""["'](?:size|params)["']\s*:""")
_TOML_KEY = re.compile(r"""(?m)^[ \t]*(?:\[params[].]|params(?:\.\w+ *=| *= *\{)|size *= *["'][^;\n]*$)""")
_INSTANCE_KEY = re.compile(r"(?m)^[ \t]*(?:\[?params\b|size *=|board *=)")
_PUZZLE_KEY = re.compile(r"(?m)^[ \t]*(?:(?:values|moves) *=|\[moves\])")


@dataclass(frozen=True)
class Flagged:
    """What the options have set, which no instance may change. They name moves in the `notation`."""

    size: bool = False
    params: frozenset[str] = frozenset()
    terms: frozenset[str] = frozenset()  # of TERMS
    notation: str | None = None


@dataclass(frozen=True)
class Clues:
    """What an instance gives. `warnings` name keys that were passed over, but seem meant to count."""

    board: Any = None
    size: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, keys: Mapping[Any, Any], is_toml: bool = False) -> "Clues":
        """A JSON object with a board may hold any other keys, as the lines of `generate` do."""
        unknown = [str(key) for key in keys if key not in KEYS and key not in REMARKS]
        if unknown and (is_toml or keys.get("board") is None):
            raise InputError(_about_unknown(unknown[0]))
        if all(keys.get(key) is None for key in KEYS):
            raise InputError('an instance must have a "board", a "size" or "params"')
        if "params" not in keys:
            unknown = [key for key in unknown if get_close_matches(key[:100].lower(), ["params"], cutoff=0.7)]
        size = keys.get("size")
        if not is_toml and _is_remark_on_size(size, keys.get("board")):
            size = None
        params = keys.get("params")
        if isinstance(params, Mapping):
            params = with_files_read(params)
        return cls(
            board=keys.get("board"),
            size=None if size is None else READERS["size"]("size", size),
            params={} if params is None else READERS["params"]("params", params),
            warnings=tuple(f"left out the {_about_unknown(key)}" for key in unknown),
        )

    def without(self, flagged: Flagged) -> "Clues":
        """Without what the options have set."""
        params = {name: value for name, value in self.params.items() if name not in flagged.params}
        return replace(self, size=None if flagged.size else self.size, params=params)

    @property
    def has_rows(self) -> bool:
        """Whether the board is written in rows, and so shows its own size."""
        if isinstance(self.board, str):
            return "\n" in self.board.strip()
        return isinstance(self.board, list) and all(isinstance(row, list) for row in self.board)


def _is_remark_on_size(size: Any, board: Any) -> bool:
    """Collections describe a board as "large", or by its number of cells."""
    if isinstance(size, str):
        return board is not None and size.isalpha()
    is_rows = isinstance(board, list) and all(isinstance(row, list) for row in board)
    return is_rows and type(size) is int and size == sum(map(len, board))


def _about_unknown(key: str) -> str:
    if key in READERS:
        advice = "that belongs in the puzzle file"
    elif get_close_matches(key[:100].lower(), KEYS):
        advice = suggest(key, KEYS)
    else:
        advice = 'an instance has a "board", a "size" and "params", under which the parameters go'
    return f"unknown key {clipped(key)!r}; {advice}"


def _json_keys(text: str) -> dict[str, Any] | None:
    """The keys of a text that is one JSON object. Any fault in it is left for the board's reader to name."""
    pasted = None if text.startswith("{") or "{" not in text else pasted_object(text)
    bare = pasted.text if pasted else text
    if not bare.lstrip().startswith("{"):
        return None
    try:
        keys: dict[str, Any] = json.loads(bare)
    except (ValueError, RecursionError):
        return None
    return keys


def _is_toml(text: str) -> bool:
    if not _TOML_KEY.search(text):
        return False
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return "[params]" in text
    return True


def is_instance_file(text: str) -> bool:
    """Whether a TOML file in a folder is an instance, rather than a puzzle or something else."""
    return not _PUZZLE_KEY.search(text) and bool(_INSTANCE_KEY.search(text))


def clues_in(board: Any, is_toml: bool = False) -> Clues | None:
    """The instance that a dictionary or a text holds. None for a plain board."""
    if isinstance(board, Mapping):
        return Clues.of(board)
    if not isinstance(board, str) or _ONLY_A_BOARD.fullmatch(board):
        return None
    keys = _json_keys(board)
    if keys is not None:
        clues = Clues.of(keys)
        return clues if clues.warnings or _JSON_KEY.search(board) else None
    return Clues.of(toml_keys(board), is_toml=True) if is_toml or _is_toml(board) else None


def names_in(puzzle: Puzzle) -> set[str]:
    """Every name in the puzzle's expressions."""
    return {name for text in puzzle.expressions for name in parse("rule", text).names()}


def require_used(names: Iterable[str], used: Collection[str], known: Collection[str]) -> None:
    """A new parameter that nothing names is most likely a slip, for a known one or one that is missing."""
    for name in names:
        if name in used or name in known:
            continue
        if name in KEYS:
            raise InputError(f"no rule uses a parameter {name!r}; move that key above the [params] line")
        near = get_close_matches(name[:100], sorted(used), n=1, cutoff=0.75)
        advice = f"did you mean {near[0]!r}?" if near else suggest(name, known)
        raise InputError(f"no rule uses a parameter {clipped(name)!r}; {advice}")
