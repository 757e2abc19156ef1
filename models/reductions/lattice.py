"""Whether linear equations have a solution in integers, with a witness when they have none."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

Equation = tuple[Mapping[Hashable, int], int]  # Σ weight × unknown = constant
_Column = dict[int, int]  # the weight of one unknown in each equation

_MOST_WORK = 400_000


@dataclass(frozen=True)
class Clash:
    """The equations `others` force the left side of `culprit` to be `value`, modulo `modulus` unless 0."""

    culprit: int
    others: list[int]
    value: int
    modulus: int


def find_clash(equations: Sequence[Equation]) -> Clash | None:
    """The first equation that cannot join those before it. None if there is none, or if it is too much work.

    Adding a multiple of one column to another is a change of unknowns that keeps them integers. Euclid's
    algorithm so leaves each equation with at most one unknown that no earlier one has fixed.
    """
    by_unknown: dict[Hashable, _Column] = {}
    for row, (weights, _) in enumerate(equations):
        for unknown, weight in weights.items():
            if weight:
                by_unknown.setdefault(unknown, {})[row] = weight
    free, work = list(by_unknown.values()), 0
    pivots: dict[int, _Column] = {}
    settled = [0] * len(equations)  # what the fixed unknowns contribute to each equation
    for row, (_, constant) in enumerate(equations):
        work += len(free) // 8
        while len(live := [column for column in free if row in column]) > 1 and work < _MOST_WORK:
            least = min(live, key=lambda column: (abs(column[row]), len(column)))
            for column in live:
                if column is not least:
                    _subtract(column, least, column[row] // least[row])
            work += len(live) * len(least)
        if work >= _MOST_WORK:
            return None
        pivot, needed = live[0][row] if live else 0, constant - settled[row]
        if needed % pivot if pivot else needed:
            factors = _factors(row, Fraction(1, pivot or 2 * needed), pivots, cancel=not pivot)
            clash = Clash(row, sorted(set(factors) - {row}), settled[row], abs(pivot))
            return clash if _refutes(equations, factors) else None
        if live:
            pivots[row] = live[0]
            free = [column for column in free if column and column is not live[0]]
            for other, weight in live[0].items():
                settled[other] += weight * (needed // pivot)
    return None


def _subtract(column: _Column, other: _Column, times: int) -> None:
    for row, weight in other.items():
        if left := column.get(row, 0) - times * weight:
            column[row] = left
        else:
            column.pop(row, None)


def _factors(culprit: int, first: Fraction, pivots: dict[int, _Column], cancel: bool) -> dict[int, Fraction]:
    """Multiples of the equations whose sum has only whole weights, or with `cancel` only zeros."""
    factors = {culprit: first}
    for row, column in reversed(pivots.items()):
        carried = Fraction(sum(factors.get(other, 0) * weight for other, weight in column.items()))
        if excess := carried if cancel else carried % 1:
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
