"""Equations that every finished board meets, and their sums.

The *premises* are the equalities among the conditions, the givens or the target, and the total of some power
of the tiles. Each is linear in integer unknowns, if whatever is not a sum counts as an unknown, x % m as
x - m × (x // m), and what is no number as 0. A witness lists whole multiples of premises. Their sum holds on
every finished board, and so it does modulo any number.
"""

import operator
from collections import Counter
from math import gcd
from typing import Any, NamedTuple

from .basics import Table, require
from .terms import (
    FUNCTIONS,
    Term,
    distinct,
    equal,
    is_cell,
    plus,
    power,
    remainder,
    spend,
    times,
    total,
    work,
)

Form = Counter[Any]  # the weight of each unknown. The pair (cell, k) stands for the k-th power of a tile.
_ONE = "one"


class Equation(NamedTuple):
    """Σ weight × unknown = total, modulo any `modulus`. It is the sum of some premises, over `divisor`."""

    weights: Form
    total: int
    modulus: int
    divisor: int

    @property
    def by_cell(self) -> Form:
        require(all(unknown[1:] == (1,) for unknown in self.weights), "its equation is not about cells alone")
        return Counter({cell: weight for (cell, _), weight in self.weights.items()})

    def reduced(self, number: int) -> int:
        return number % self.modulus if self.modulus else number


def sides(test: Term) -> Any:
    """The values that a condition makes equal."""
    by_op = {equal: [*test.parts, []][0], operator.eq: test.parts, operator.not_: [*test.parts, 0]}
    return by_op.get(test.op, [])


def different_cells(test: Term) -> list[int]:
    items = test.parts[0] if test.op is distinct else test.parts if test.op is operator.ne else []
    return [item.parts[0] for item in items if is_cell(item)]


def _built(value: Any) -> Any:
    """The same for terms that are built alike."""
    spend(1)
    if isinstance(value, Term):
        return value if value.op == "unknown" else (value.op, *map(_built, value.parts))
    return tuple(map(_built, value)) if isinstance(value, list) else repr(value)


def _weighted(*multiples: tuple[int, Any]) -> Form:
    """A sum of multiples of values, or of forms."""
    form = Form()
    for factor, part in multiples:
        for unknown, weight in (part if isinstance(part, Counter) else linear(part)).items():
            spend(1)
            form[unknown] += factor * weight
    return Form({unknown: weight for unknown, weight in form.items() if weight})


def linear(value: Any) -> Form:
    if not isinstance(value, Term):
        return Form({_ONE: value} if isinstance(value, int) else {})
    match value.op, *value.parts:
        case "cell", cell:
            return Form({(cell, 1): 1})
        case op, *items if op in (plus, operator.neg):
            return _weighted(*((1 if op is plus else -1, item) for item in items))
        case op, list(items), *start if op is total:
            return _weighted(*((1, item) for item in items + start))
        case op, list(digits) if op is FUNCTIONS["number"]:
            return _weighted(*((power(10, place), digit) for place, digit in enumerate(reversed(digits))))
        case (op, int(factor), item) | (op, item, int(factor)) if op is times:
            return _weighted((factor, item))
        case op, item, int(divisor) if op in (remainder, operator.floordiv):
            quotient = Form({(frozenset(linear(item).items()), "//", divisor): 1})
            return _weighted((1, item), (-divisor, quotient)) if op is remainder else quotient
        case (op, item, int(exponent)) if op is power and is_cell(item):
            return Form({(item.parts[0], exponent): 1})
        case (op, item, other) if op is times and is_cell(item) and other is item:
            return Form({(item.parts[0], 2): 1})
    return Form({(_built(value),): 1})


def _premise(puzzle: Any, kind: str, place: int, item: int = 0) -> Form:
    """What is 0 on every finished board. `place` is that of a condition, or a cell, or an exponent."""
    if kind == "rule":
        equals = sides(puzzle.conditions[place])
        return _weighted((1, equals[item]), (-1, equals[-1]))
    if kind == "given":
        require(puzzle.fixed[place] is not None, "it uses a given that the puzzle lacks")
        above, below = getattr(puzzle.fixed[place], "as_integer_ratio", lambda: (0, 1))()
        return _weighted((below, puzzle.cells[place]), (-1, above))
    all_differ = any(len(set(different_cells(test))) == puzzle.size for test in puzzle.conditions)
    tiles = list(puzzle.stock.elements()) or (puzzle.values if all_differ else [])
    require(kind == "total" and len(tiles) == puzzle.size, "it uses a total that the rules do not fix")
    powers = Form({(cell, place): 1 for cell in range(puzzle.size)})
    return _weighted((1, powers), (-1, sum(power(tile, operator.index(place)) for tile in tiles)))


def summed(puzzle: Any, step: Table) -> Equation:
    """The sum of the premises that a step of a witness lists, in lowest terms."""
    work["items"] = 0
    modulus = 0 if puzzle.is_rational else abs(operator.index(step.get("modulus", 0)))
    form = _weighted(*((operator.index(times), _premise(puzzle, *name)) for times, *name in step["premises"]))
    form[_ONE] *= -1
    divisor = gcd(modulus, *form.values()) or 1
    reduced = Form({name: (x % modulus if modulus else x) // divisor for name, x in form.items()})
    right = reduced.pop(_ONE)
    return Equation(_weighted((1, reduced)), right, modulus // divisor, divisor)
