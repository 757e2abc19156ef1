"""The keys of a puzzle file, each with the function that checks its value and freezes it."""

import keyword
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import Any

from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.kinds import KINDS, Description, is_expression
from gridproof.models.rules.operands import MAX_BITS
from gridproof.models.shape import Rows, Shape

MAX_ENTRIES = 200_000  # of a list of texts, or of a table
MAX_ITEMS = 1_000_000  # of all the lists of parameters, or of a file
_MAX_CHARACTERS = 4_000_000  # of a list of texts, or of all parameters
_MAX_LIST_DEPTH = 10


def _require_few(key: str, count: int, most: int = MAX_ENTRIES, unit: str = "entries") -> None:
    """Refuse a key that holds more than `most`."""
    if count > most:
        raise InputError(f"{key}: {count:,} {unit} are past the limit of {most:,}")


def _need(key: str, value: Any, is_right: bool, what: str) -> None:
    """Refuse the value unless it is right. `what` says what it should have been."""
    if not is_right:
        raise InputError(f"{key} must be {what}, not {clipped(repr(value))}")


def _is_list(value: Any, of: Any = object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, of) for item in value)


def without_arrays(value: Any) -> Any:
    """An array, a data frame or one of their numbers, as Python's own. Anything else is left as it is."""
    if hasattr(value, "to_numpy"):
        value = value.to_numpy(dtype=object)
    return value.tolist() if hasattr(value, "tolist") else value


def is_missing(value: Any) -> bool:
    """Whether it is None, or how NumPy or pandas marks an entry that has no value."""
    return value is None or (not isinstance(value, int | str) and str(value) in ("nan", "<NA>"))


def _text(key: str, value: Any) -> str:
    _need(key, value, isinstance(value, str), "text in quotes")
    return str(value)


def _texts(key: str, value: Any) -> tuple[str, ...]:
    _need(key, value, isinstance(value, str) or _is_list(value, str), "a list of texts in quotes")
    texts = (value,) if isinstance(value, str) else tuple(value)
    _require_few(key, len(texts))
    _require_few(key, sum(map(len, texts)), _MAX_CHARACTERS, "characters")
    return texts


def _flag(key: str, value: Any) -> bool:
    _need(key, value, isinstance(value, bool), "true or false")
    return bool(value)


def _size(key: str, value: Any) -> str:
    """A size such as 3, "3x4" or [3, 4], written as "3x4"."""
    text = "x".join(map(str, value)) if _is_list(value) else str(value)
    return str(Shape.parse(text))


def _seconds(key: str, value: Any) -> float:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    _need(key, value, is_number and 0 < value < 1e9, "a positive number of seconds")
    return float(value)


def _values(key: str, value: Any) -> str:
    """An expression for the allowed values. A range, or a list of integers or of texts, is written as one."""
    value = without_arrays(value)
    if isinstance(value, range) or _is_list(value, int) or _is_list(value, str):
        return repr(value)
    return _text(key, value)


def _mark(key: str, value: Any) -> str:
    is_word = isinstance(value, str) and value.isprintable() and value.split() == [value]
    _need(key, value, is_word, 'a mark in quotes, such as "#"')
    return str(value)


def _tiles(value: Any, depth: int) -> Any:
    """Nested arrays as tuples. Floats become texts, which the board reader takes for numbers."""
    value = without_arrays(value)
    if isinstance(value, list | tuple):
        return tuple(_tiles(item, depth - 1) for item in value) if depth else value
    if is_missing(value):
        return None
    return str(value) if isinstance(value, float) else value


def _board(key: str, value: Any) -> str | Rows:
    """Text, which is read later, or rows of tiles."""
    if isinstance(value, str):
        return value
    rows: Rows = _tiles(value, depth=2)
    is_flat = _is_list(rows, int | str | None)  # tiles or lines, which the board reader tells apart
    is_rows = _is_list(rows) and all(_is_list(row, int | str | None) for row in rows)
    _need(key, value, is_flat or is_rows, "text or rows")
    return rows


def _kind(kind: str) -> str:
    if kind not in KINDS:
        raise InputError(f"unknown kind of moves {clipped(kind)!r}; {suggest(kind, KINDS)}")
    return kind


def _cycles(name: str, entry: Any) -> Any:
    """One cycle, a list of them, or a permutation array."""
    entry = without_arrays(entry)
    if _is_list(entry, str) or (_is_list(entry) and all(type(item) is int for item in entry)):
        return tuple(entry)
    is_several = _is_list(entry) and all(_is_list(cycle, str) for cycle in entry)
    _need(
        f"move {name!r}",
        entry,
        is_several,
        'cells like ["r1c1", "r1c2"], a list of such cycles, or a permutation array' + stray_key_hint(name),
    )
    return tuple(map(tuple, entry))


def _moves(key: str, value: Any) -> Description:
    """The name of a kind of move, a list of such names, an expression, or a table of named moves."""
    if isinstance(value, str):
        return value.strip() if is_expression(value) else _kind(value)
    if _is_list(value, str) and value:
        kinds = tuple(dict.fromkeys(map(_kind, value)))
        return kinds if len(kinds) > 1 else kinds[0]
    is_table = isinstance(value, Mapping) and len(value) > 0
    _need(key, value, is_table, "a kind of move, a list of kinds, an expression in quotes or a table")
    _require_few(key, len(value))
    for name in value:
        is_word = isinstance(name, str) and name.isprintable() and name.split() == [name] and "," not in name
        _need("the name of a move", name, is_word, "one word")
    return {name: _cycles(name, entry) for name, entry in value.items()}


def _expression(key: str, value: Any) -> str:
    """An expression. A whole number may be written without quotes."""
    return str(value) if type(value) is int else _text(key, value)


def stray_key_hint(name: str) -> str:
    """TOML puts a key that is written below a [table] line into that table, which is easy to miss."""
    return f" (if {name} is meant as a key, move it above the [table] line)" if name in READERS else ""


def _parameter(name: str, value: Any, depth: int = 0) -> Any:
    """An integer, a text, or lists and tables of such. Lists become tuples, in which None is a blank."""
    value = without_arrays(value)
    if isinstance(value, list | tuple | Mapping) and depth == _MAX_LIST_DEPTH:
        raise InputError(f"parameter {name!r} nests deeper than the limit of {_MAX_LIST_DEPTH}")
    if isinstance(value, list | tuple):
        return tuple(_parameter(name, item, depth + 1) for item in value)
    if isinstance(value, Mapping):
        return _table(name, value, depth)
    if isinstance(value, int) and value.bit_length() > MAX_BITS:
        raise InputError(f"parameter {name!r} is past the limit of {MAX_BITS:,} bits")
    is_known = isinstance(value, int | str) or (value is None and depth > 0)
    _need(f"parameter {name!r}", value, is_known, "an integer, a text, a list or a table")
    return value


def _table(name: str, value: Mapping[Any, Any], depth: int) -> dict[str, Any]:
    """A file's keys are always texts, so Python's integers become texts too."""
    table = {}
    for key, item in value.items():
        _need(f"a key of parameter {name!r}", key, isinstance(key, str) or type(key) is int, "a text")
        if str(key) in table:
            raise InputError(f"parameter {name!r} has the key {clipped(str(key))!r} twice")
        table[str(key)] = _parameter(name, item, depth + 1)
    return table


def texts_in(value: Any) -> Iterator[str]:
    """Every text in a parameter's value, the keys of its tables included."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from value
        yield from texts_in(tuple(value.values()))
    elif isinstance(value, tuple):
        for item in value:
            if not isinstance(item, int):
                yield from texts_in(item)


def _need_parameter_names(key: str, value: Any) -> None:
    _need(key, value, isinstance(value, Mapping), "a table")
    _require_few(key, len(value))
    for name in value:
        is_identifier = isinstance(name, str) and name.isidentifier() and not keyword.iskeyword(name)
        _need("a parameter's name", name, is_identifier, "one word of letters, digits and _, and no keyword")


def _require_few_items(key: str, level: list[Any]) -> None:
    """Count the items of nested lists and tables a level at a time, each before it is laid out."""
    items = characters = 0
    for _ in range(_MAX_LIST_DEPTH + 1):
        level = list(map(without_arrays, level))
        characters += sum(len(item) for item in level if isinstance(item, str))
        _require_few(key, characters, _MAX_CHARACTERS, "characters")
        lists = [item for item in level if isinstance(item, list | tuple)]
        tables = [item for item in level if isinstance(item, Mapping)]
        items += sum(map(len, lists)) + sum(map(len, tables))
        _require_few(key, items, MAX_ITEMS, "items")
        level = [*chain(*lists, *tables), *chain.from_iterable(table.values() for table in tables)]


def _params(key: str, value: Any) -> dict[str, Any]:
    _need_parameter_names(key, value)
    _require_few_items(key, list(value.values()))
    return {name: _parameter(name, item) for name, item in value.items()}


def _defaults(key: str, value: Any) -> dict[str, str]:
    """An expression for each parameter that depends on the size."""
    _need_parameter_names(key, value)
    for name in value:
        if name in READERS:
            raise InputError(f"{key}: {name} is no name for a parameter{stray_key_hint(name)}")
    return {name: _text(f"the default of {name}", item) for name, item in value.items()}


READERS: dict[str, Callable[[str, Any], Any]] = {
    "description": _text,
    "holes": _mark,
    "minimize": _text,
    "maximize": _text,
    "guard": _text,
    "rules": _texts,
    "require": _texts,
    "forbid": _texts,
    "board": _board,
    "target": _board,
    "size": _size,
    "usual_size": _size,
    "settle_after": _seconds,
    "values": _values,
    "keep_givens": _flag,
    "moves": _moves,
    "inverses": _flag,
    "move_cost": _expression,
    "always": _texts,
    "params": _params,
    "defaults": _defaults,
}
