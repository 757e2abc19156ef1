"""The operations of the rule language, and *terms*, which put off an operation until there is a board."""

import ast
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain, groupby
from math import isqrt
from typing import Any

from .basics import Table, Unreadable, require

Board = Sequence[Any]  # the tile of each cell, in reading order
_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)  # enough below 3.3e24 (Sorenson and Webster, 2017)
_MOST_WORK, work = 50_000_000, {"items": 0}  # for each puzzle, each equation and each test of a rule


def spend(items: int) -> Any:
    work["items"] += items
    require(work["items"] < _MOST_WORK, "its puzzle is too much work to read", Unreadable)


class Term:
    """`on(board)` is its value, for which it reads the `cells`. A part is a term, a constant or a list."""

    def __init__(self, op: Any, *parts: Any, on: Callable[[Board], Any] | None = None) -> None:
        self.op, self.parts = op, parts
        self.cells: Any = frozenset(parts if op == "cell" else ()).union(*(x.cells for x in terms_in(parts)))
        readers = [] if on else list(map(reader, parts))
        self.on: Callable[[Board], Any] = on or (lambda board: op(*[read(board) for read in readers]))
        if len(readers) in (1, 2):  # the same, but much faster
            one, other = readers[0], readers[-1]
            self.on = (lambda x: op(one(x), other(x))) if readers[1:] else lambda x: op(one(x))


def cell_terms(count: int) -> list[Term]:
    return [Term("cell", cell, on=operator.itemgetter(cell)) for cell in range(count)]


def is_cell(value: Any) -> bool:
    return isinstance(value, Term) and value.op == "cell"


def terms_in(values: Sequence[Any]) -> list[Term]:
    """The terms among these values, and in their lists at any depth."""
    spend(len(values))
    found = [value for value in values if isinstance(value, Term)]
    return found + [term for value in values if isinstance(value, list) for term in terms_in(value)]


def reader(value: Any) -> Callable[[Board], Any]:
    """Any value as a function of the board."""
    if isinstance(value, Term) or not terms_in([value]):
        return value.on if isinstance(value, Term) else lambda board: value
    if len(value) > 1 and all(map(is_cell, value)):
        tiles = operator.itemgetter(*(term.parts[0] for term in value))
        return lambda board: list(tiles(board))
    readers = list(map(reader, value))
    return lambda board: [read(board) for read in readers]


def listed(items: Any) -> list[Any]:
    return items if isinstance(items, list) else spend(len(items)) or list(items)


def plus(*items: Any) -> Any:
    return sum(items) if isinstance(items[0], int | Fraction) else listed(tuple(chain(*map(listed, items))))


def times(left: Any, right: Any) -> Any:
    for one, other in (left, right), (right, left):
        bits = 0 if isinstance(one, list) else int.bit_length(getattr(one, "numerator", one))
        require(bits < 20_000, "a number is too large", Unreadable)
        spend(len(one) * max(other, 0) if isinstance(one, list) else 0)
    return left * right


def power(base: int, exponent: int) -> Any:
    bits = exponent * (int.bit_length(base) - 1)
    require(exponent >= 0 and bits < 20_000, "a power is a fraction, or too large", Unreadable)
    return base**exponent


def _frozen(items: Any) -> Any:
    return tuple([_frozen(x) if type(x) is list else x for x in items] if list in map(type, items) else items)


def is_prime(number: int) -> bool:
    """The Miller-Rabin test."""
    if number < 2 or any(number % base == 0 for base in _BASES):
        return number in _BASES
    require(number <= 10**24, "is_prime takes numbers up to 10**24", Unreadable)
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    powers = (pow(base, number >> twos, number) for base in _BASES)
    return all(x == 1 or any(pow(x, 1 << k, number) == number - 1 for k in range(twos)) for x in powers)


def _extreme(pick: Any, first: Any, *more: Any, default: Any = None) -> Any:
    items = [first, *more] if more else listed(first)
    require(items or default is not None, "the list is empty", LookupError)
    return pick(items, default=default)


def _range(first: int, stop: int | None = None, step: int = 1) -> Any:
    numbers = range(0, first, step) if stop is None else range(first, stop, step)
    return numbers if numbers[1000:] else listed(numbers)  # a long one may be far too long to list


def _zip(*lists: Any, strict: bool = False) -> Any:
    require(not strict or len(set(map(len, lists))) < 2, "the lists differ in length", LookupError)
    spend(min(map(len, lists), default=0) * len(lists))
    return list(map(list, zip(*lists)))


OPERATORS: dict[type, Any] = {ast.Add: plus, ast.Mult: times, ast.Pow: power, ast.FloorDiv: operator.floordiv}
OPERATORS |= {ast.Mod: lambda number, divisor: divmod(number, divisor)[1]}  # `%` would format a text
OPERATORS |= {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Not: operator.not_}
OPERATORS |= {ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Is: operator.eq, ast.IsNot: operator.ne}
OPERATORS |= {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
ARRANGING: Table = {  # these only count and arrange the items of lists, so the items may be terms
    "len": lambda items: len(items),
    "list": lambda items: items if isinstance(items, range) else listed(items),
    "reversed": lambda items: listed(items)[::-1],
    "enumerate": lambda items, start=0: _zip(range(start, start + len(items)), items),
    "zip": _zip,
    "range": _range,
}
FUNCTIONS: Table = {
    **ARRANGING,
    "sum": lambda items, start=0: sum(listed(items), start + 0),
    "prod": lambda items: reduce(times, listed(items), 1),
    "number": lambda digits: reduce(lambda so_far, digit: times(so_far, 10) + digit, listed(digits), 0),
    "abs": lambda number: abs(number),
    "min": lambda first, *more, default=None: _extreme(min, first, *more, default=default),
    "max": lambda first, *more, default=None: _extreme(max, first, *more, default=default),
    "all": lambda items: all(listed(items) if isinstance(items, range) else items),
    "any": lambda items: any(items),
    "distinct": lambda items: len(set(_frozen(listed(items)))) == len(items),
    "equal": lambda items: listed(items)[1:] == listed(items)[:-1],
    "sorted": lambda items, *, reverse=False: sorted(listed(items), reverse=reverse),
    "runs": lambda flags: [len(list(run)) for holds, run in groupby(listed(flags), bool) if holds],
    "is_prime": is_prime,
    "primes": lambda limit: list(filter(is_prime, listed(range(limit)))),
    "squarest": lambda area: [[h, area // h] for h in listed(range(2, isqrt(area) + 1)) if area % h == 0][-1],
}
remainder, total, distinct, equal = OPERATORS[ast.Mod], *(FUNCTIONS[x] for x in ("sum", "distinct", "equal"))
