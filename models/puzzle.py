"""A puzzle as its author wrote it: the keys of a puzzle file, checked but not yet tied to a board."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from gridproof.models import rationals
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.keys import READERS, stray_key_hint, texts_in
from gridproof.models.kinds import Description, is_expression
from gridproof.models.shape import Rows

_PRESETS = Path(__file__).parent / "presets"
_FILL_KEYS = ("values", "minimize", "maximize")
_MOVE_KEYS = ("inverses", "guard", "move_cost", "always", "require", "forbid", "target")


@dataclass(frozen=True, init=False)
class Puzzle:
    """The keys of a puzzle file. One with `moves` is a move puzzle, and one with `values` a fill puzzle."""

    description: str | None = None
    size: str | None = None
    usual_size: str | None = None
    settle_after: float | None = None
    board: str | Rows | None = None
    holes: str | None = None
    rules: Sequence[str] = ()
    values: str | None = None
    minimize: str | None = None
    maximize: str | None = None
    keep_givens: bool = True
    moves: Description | None = None
    inverses: bool = False
    guard: str | None = None
    move_cost: str | None = None
    always: Sequence[str] = ()
    require: Sequence[str] = ()
    forbid: Sequence[str] = ()
    target: str | Rows | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    defaults: Mapping[str, str] = field(default_factory=dict)

    def __init__(self, /, **keys: Any) -> None:
        object.__setattr__(self, "params", {})
        object.__setattr__(self, "defaults", {})
        self._set(keys)

    def _set(self, keys: Mapping[str, Any]) -> None:
        """Check these keys and take them on. None stands for a key's default."""
        for key, value in keys.items():
            if key not in READERS:
                raise InputError(f"unknown key {clipped(key)!r}; {suggest(key, READERS)}")
            if value is None:
                object.__setattr__(self, key, _default_of(key))
            else:
                object.__setattr__(self, key, READERS[key](key, value))
        self._check_strays()
        self._check_kind()

    def _check_strays(self) -> None:
        """A parameter that has a key's name, and that nothing uses, was most likely meant as the key."""
        for name in self.params.keys() & READERS.keys():
            is_used = any(re.search(rf"\b{name}\b", text) for text in self.expressions)
            if not is_used and any(texts_in(self.params[name])):
                raise InputError(f"no rule uses the parameter {name!r}{stray_key_hint(name)}")

    def _check_kind(self) -> None:
        """Refuse a puzzle that is of neither kind, or that has a key of the other kind."""
        if self.moves is None and self.values is None:
            raise InputError("a puzzle needs 'values', to fill blanks, or 'moves', to rearrange tiles")
        if self.is_fill:
            kind, other = "fill", "move"
            misplaced = [key for key in _MOVE_KEYS if getattr(self, key)]
        else:
            kind, other = "move", "fill"
            misplaced = [key for key in _FILL_KEYS if getattr(self, key)]
            if not self.keep_givens:
                misplaced.append("keep_givens")
        if misplaced:
            raise InputError(f"{misplaced[0]!r} belongs to {other} puzzles, and this is a {kind} puzzle")
        if self.minimize and self.maximize:
            raise InputError("a puzzle can have 'minimize' or 'maximize', but not both")

    @property
    def expressions(self) -> list[str]:
        """The text of every rule and other expression."""
        single = [self.values, self.minimize, self.maximize, self.guard, self.move_cost]
        if is_expression(self.moves):
            single.append(self.moves)
        return [*self.rules, *self.require, *self.always, *filter(None, single), *self.defaults.values()]

    @property
    def is_fill(self) -> bool:
        return self.moves is None

    @property
    def is_rational(self) -> bool:
        """Whether its cells are any rational numbers."""
        return self.values == rationals.VALUES

    def replace(self, /, **changes: Any) -> "Puzzle":
        """A copy with these keys changed. None removes a key."""
        changed = copy(self)
        changed._set(changes)
        return changed

    def to_dict(self) -> dict[str, Any]:
        """The keys that differ from their defaults, but for `settle_after`, which asks nothing."""
        keys = {key.name: copy(getattr(self, key.name)) for key in fields(self)}
        del keys["settle_after"]
        return {key: value for key, value in keys.items() if value not in (_default_of(key), ())}


def _default_of(key: str) -> Any:
    return getattr(Puzzle, key, {})  # a table has no default on the class, as each puzzle has its own


def from_toml(text: str) -> Puzzle:
    """The puzzle that the text of a puzzle file describes."""
    try:
        keys = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not TOML: {error}") from None
    return Puzzle(**keys)


def _texts_in(folder: Path) -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.toml"))}


def presets() -> dict[str, str]:
    """The TOML text of each preset, by name."""
    return _texts_in(_PRESETS)


def former_presets() -> dict[str, str]:
    """The released text of each preset that has since been rewritten. Stored batches depend on it."""
    return _texts_in(_PRESETS / "former")
