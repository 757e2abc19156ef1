"""The keys of a puzzle file, each with the function that checks its value and freezes it."""

import keyword
from collections.abc import Mapping
from typing import Any

from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.moves import KINDS
from gridproof.models.rules.operands import MAX_BITS
from gridproof.models.rules.scope import BUILT_IN
from gridproof.models.shape import Rows, Shape


def _need(key: str, value: Any, is_right: bool, what: str) -> None:
    if not is_right:
        raise InputError(f"{key} must be {what}, not {clipped(repr(value))}")


def _is_list(value: Any, of: Any = object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, of) for item in value)


def _text(key: str, value: Any) -> str:
    _need(key, value, isinstance(value, str), "text in quotes")
    return str(value)


def _texts(key: str, value: Any) -> tuple[str, ...]:
    _need(key, value, isinstance(value, str) or _is_list(value, str), "a list of texts in quotes")
    return (value,) if isinstance(value, str) else tuple(value)


def _flag(key: str, value: Any) -> bool:
    _need(key, value, isinstance(value, bool), "true or false")
    return bool(value)


def _size(key: str, value: Any) -> str:
    return str(Shape.parse("x".join(map(str, value)) if _is_list(value) else str(value)))


def _values(key: str, value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    return repr(value) if isinstance(value, range) or _is_list(value, int) else _text(key, value)


def _board(key: str, value: Any) -> str | Rows:
    if isinstance(value, str):
        return value
    rows = value.tolist() if hasattr(value, "tolist") else value
    if _is_list(rows, int | str):  # tiles or lines, which the board reader tells apart
        return tuple(rows)
    _need(key, value, _is_list(rows) and all(_is_list(r, int | str | None) for r in rows), "text or rows")
    return tuple(map(tuple, rows))


def _moves(key: str, value: Any) -> str | dict[str, tuple[str, ...]]:
    if isinstance(value, str):
        if value not in KINDS:
            raise InputError(f"unknown kind of moves {clipped(value)!r}; {suggest(value, KINDS)}")
        return value
    _need(key, value, isinstance(value, Mapping) and len(value) > 0, "a kind of move or a table of cycles")
    for name, cells in value.items():
        is_word = isinstance(name, str) and name.isprintable() and name.split() == [name] and "," not in name
        _need("the name of a move", name, is_word, "one word")
        _need(f"move {name!r}", cells, _is_list(cells, str), f'cells like ["r1c1", "r1c2"]{_hint(name)}')
    return {name: tuple(cells) for name, cells in value.items()}


def _hint(name: str) -> str:
    return f" (if {name} is meant as a key, move it above the [table] line)" if name in READERS else ""


def _parameter(name: str, value: Any, depth: int = 0) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if _is_list(value) and depth < 10:
        return tuple(_parameter(name, item, depth + 1) for item in value)
    if isinstance(value, int) and value.bit_length() > MAX_BITS:
        raise InputError(f"parameter {name!r} is past the limit of {MAX_BITS:,} bits")
    _need(f"parameter {name!r}", value, isinstance(value, int), f"an integer or a list of them{_hint(name)}")
    return value


def _params(key: str, value: Any) -> dict[str, Any]:
    _need(key, value, isinstance(value, Mapping), "a table")
    for name in value:
        is_free = isinstance(name, str) and name.isidentifier() and not keyword.iskeyword(name)
        _need("a parameter's name", name, is_free and name not in BUILT_IN, "a word that rules do not use")
    return {name: _parameter(name, item) for name, item in value.items()}


READERS: dict[str, Any] = {
    **dict.fromkeys(["description", "minimize", "guard"], _text),
    **dict.fromkeys(["rules", "require", "forbid"], _texts),
    **dict.fromkeys(["board", "target"], _board),
    "size": _size,
    "values": _values,
    "keep_givens": _flag,
    "moves": _moves,
    "params": _params,
}
