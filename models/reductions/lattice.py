"""Whether linear equations have a solution in integers, with a witness when they have none."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

Equation = tuple[Mapping[Hashable, int], int]  # Σ weight × unknown = constant
_Column = dict[int, int]  # the weight of one unknown in each equation

_MOST_WORK = 400_000


@dataclass(frozen=True)
class Clash:
    """The equations `others` force the left side of `culprit` to be `value`, modulo `modulus` unless 0.

    With each equation times its factor, they add up to whole weights and a constant that is a fraction.
    """

    culprit: int
    others: list[int]
    value: int
    modulus: int
    factors: dict[int, Fraction]


def find_clash(equations: Sequence[Equation]) -> Clash | None:
    """The first equation that cannot join those before it. None if there is none, or if it is too much work.

    Adding a multiple of one column to another is a change of unknowns that keeps them integers. Euclid's
    algorithm so leaves each equation with at most one unknown that no earlier one has fixed.
    """
    free = _columns(equations)  # of the unknowns that no equation has fixed yet
    pivots: dict[int, _Column] = {}  # by equation: the column of the unknown that it fixed
    settled = [0] * len(equations)  # what the fixed unknowns contribute to each equation
    work = 0
    for row, (_, constant) in enumerate(equations):
        work += len(free) // 8
        live = [column for column in free if row in column]
        while len(live) > 1 and work < _MOST_WORK:
            work += _reduce_by_least(live, row)
            live = [column for column in live if row in column]
        if work >= _MOST_WORK:
            return None

        # The equation now says: pivot × unknown = needed.
        pivot = live[0][row] if live else 0
        needed = constant - settled[row]
        is_solvable = needed % pivot == 0 if pivot else needed == 0
        if not is_solvable:
            # Scale it so that its weight is whole, or zero, and its constant is a fraction.
            scale = Fraction(1, pivot) if pivot else Fraction(1, 2 * needed)
            factors = _factors(row, scale, pivots, cancel=not pivot)
            clash = Clash(row, sorted(set(factors) - {row}), settled[row], abs(pivot), factors)
            return clash if _refutes(equations, factors) else None
        if live:
            fixed = pivots[row] = live[0]
            free = [column for column in free if column and column is not fixed]
            for other, weight in fixed.items():
                settled[other] += weight * (needed // pivot)
    return None


def _columns(equations: Sequence[Equation]) -> list[_Column]:
    by_unknown: dict[Hashable, _Column] = {}
    for row, (weights, _) in enumerate(equations):
        for unknown, weight in weights.items():
            if weight:
                by_unknown.setdefault(unknown, {})[row] = weight
    return list(by_unknown.values())


def _reduce_by_least(columns: list[_Column], row: int) -> int:
    """One round of Euclid's algorithm on the weights in this row. Returns the work that it took."""
    least = min(columns, key=lambda column: (abs(column[row]), len(column)))
    for column in columns:
        if column is not least:
            _subtract(column, least, column[row] // least[row])
    return len(columns) * len(least)


def _subtract(column: _Column, other: _Column, times: int) -> None:
    for row, weight in other.items():
        left = column.get(row, 0) - times * weight
        if left:
            column[row] = left
        else:
            column.pop(row, None)


def _factors(culprit: int, scale: Fraction, pivots: dict[int, _Column], cancel: bool) -> dict[int, Fraction]:
    """Multiples of the equations whose sum has only whole weights, or with `cancel` only zeros."""
    factors = {culprit: scale}
    for row, column in reversed(pivots.items()):
        carried = Fraction(sum(factors.get(other, 0) * weight for other, weight in column.items()))
        excess = carried if cancel else carried % 1
        if excess:
            factors[row] = -excess / column[row]
    return factors


def _refutes(equations: Sequence[Equation], factors: dict[int, Fraction]) -> bool:
    """All that a clash rests on: whole weights on integers cannot sum to a fraction."""
    weights: dict[Hashable, Fraction] = {}
    for row, factor in factors.items():
        for unknown, weight in equations[row][0].items():
            weights[unknown] = weights.get(unknown, 0) + factor * weight
    constant = sum((factor * equations[row][1] for row, factor in factors.items()), Fraction())
    return constant.denominator > 1 and all(weight.denominator == 1 for weight in weights.values())
