"""Plan the compiled search of a fill: the order of the blanks, and the checks on each.

The search fills one blank at each *step*, in a fixed order. At any step, a linear rule falls into the blanks
that are filled so far and those that come later. The later ones can add only so much and so little, which
bounds the sum so far, and so the value of the step's own blank. That bound is a *check*.

At the last blank of an equation nothing comes later, so the check leaves at most one value. Elimination finds
further equations, which decide a blank from earlier ones sooner than any single rule does.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from gridproof.models.structure.elimination import eliminate, search_order
from gridproof.models.structure.linear import CONSTANT, MOST_SUM, Row
from gridproof.solvers.fill.sums import count_kernel as kernel
from gridproof.solvers.fill.sums.linear_fill import LinearFill

_UNBOUNDED = 2**61  # beyond any sum, with room to subtract one in 64 bits
_CHECKS_OF_DERIVED = 2  # a derived equation is checked only at so many of its last blanks


class _Check(NamedTuple):
    """At this step, `weight` times its value and the weighted `earlier` values add up to `low` to `high`."""

    step: int
    weight: int  # positive
    low: int
    high: int
    earlier: dict[int, int]  # the weights, by step


def plan_order(fill: LinearFill) -> tuple[list[int], list[Row]]:
    """The blanks in the order of the search, and the further equations that elimination derives."""
    in_equations = search_order(fill.equations)
    decided = eliminate(fill.equations, in_equations) or {}
    order = _with_decided_early(in_equations, decided)
    order += _fewest_values_first(fill, set(fill.domains) - set(order))
    derived = [row for row in decided.values() if row not in fill.equations]
    return order, derived


def _with_decided_early(order: Sequence[int], decided: Mapping[int, Row]) -> list[int]:
    """Move each decided blank to just after the last free blank of its equation, short equations first."""
    place_of_free = {cell: place for place, cell in enumerate(order) if cell not in decided}

    def new_place(cell: int) -> tuple[int, int]:
        if cell in place_of_free:
            return place_of_free[cell], 0
        equation = decided[cell]
        needed = [place_of_free[other] for other in equation if other in place_of_free]
        return max(needed, default=-1), len(equation)

    return sorted(order, key=new_place)


def _fewest_values_first(fill: LinearFill, blanks: Iterable[int]) -> Iterator[int]:
    """Order these blanks, which follow all others. Next is the one that can expect the fewest values left."""
    waiting = set(blanks)
    chance_to_differ = 1 - 1 / len(fill.values)

    def expected_values(cell: int) -> float:
        filled_rivals: set[int] = set()
        for group in fill.groups:
            if cell in group:
                filled_rivals |= group - waiting
        return len(fill.domains[cell]) * chance_to_differ ** len(filled_rivals)

    while waiting:
        chosen = min(sorted(waiting), key=expected_values)
        waiting.remove(chosen)
        yield chosen


def _least_sum(fill: LinearFill, weights: Sequence[int]) -> int:
    """No blanks with these weights add up to less.

    Positive weights take the smallest value, and negative ones the largest. If all blanks differ, only the
    heaviest can have that value, the next heaviest takes the next, and so on.
    """
    positive = sorted((weight for weight in weights if weight > 0), reverse=True)
    negative = sorted(weight for weight in weights if weight < 0)
    if not fill.all_differ:
        return sum(positive) * fill.values[0] + sum(negative) * fill.values[-1]
    return _paired_sum(positive, fill.values) + _paired_sum(negative, fill.values[::-1])


def _paired_sum(weights: Sequence[int], values: Sequence[int]) -> int:
    """Each weight times the value in its place. If the values run out, the last serves again."""
    last = len(values) - 1
    return sum(weight * values[min(place, last)] for place, weight in enumerate(weights))


def _most_sum(fill: LinearFill, weights: Sequence[int]) -> int:
    return -_least_sum(fill, [-weight for weight in weights])


def _row_checks(
    fill: LinearFill, row: Row, step_of: Mapping[int, int], is_equation: bool, only_last: int | None = None
) -> Iterator[_Check]:
    """A check at each blank of the row, or at so many of its last, but none that can never fail."""
    constant = row.get(CONSTANT, 0)
    weights = {step_of[cell]: weight for cell, weight in row.items() if cell != CONSTANT}
    steps = sorted(weights)
    if only_last is not None:
        steps = steps[-only_last:]
    for step in steps:
        earlier = {other: weight for other, weight in weights.items() if other < step}
        later = [weight for other, weight in weights.items() if other > step]
        low = -constant - _most_sum(fill, later) if is_equation else -_UNBOUNDED
        high = -constant - _least_sum(fill, later)
        so_far = [*earlier.values(), weights[step]]
        if low <= _least_sum(fill, so_far) and _most_sum(fill, so_far) <= high:
            continue
        if weights[step] > 0:
            yield _Check(step, weights[step], low, high, earlier)
        else:
            negated = {other: -weight for other, weight in earlier.items()}
            yield _Check(step, -weights[step], -high, -low, negated)


def _checks_by_step(
    fill: LinearFill, order: Sequence[int], derived: list[Row], limits: list[Row]
) -> list[list[_Check]]:
    step_of = {cell: step for step, cell in enumerate(order)}
    largest_value = max(1, *map(abs, fill.values))
    checks: list[_Check] = []
    for row in fill.equations:
        checks += _row_checks(fill, row, step_of, is_equation=True)
    for row in derived:
        # Elimination can make weights huge. The fill's own equations imply this one, so it may be left out.
        if sum(map(abs, row.values())) * largest_value < MOST_SUM:
            checks += _row_checks(fill, row, step_of, is_equation=True, only_last=_CHECKS_OF_DERIVED)
    for row in limits:
        checks += _row_checks(fill, row, step_of, is_equation=False)
    by_step: list[list[_Check]] = [[] for _ in order]
    for check in checks:
        by_step[check.step].append(check)
    return by_step


def _givens_break_a_row(equations: list[Row], limits: list[Row]) -> bool:
    """A row with no blank has no step to be checked at. It has a constant only if that is not zero."""
    if any(row.keys() == {CONSTANT} for row in equations):
        return True
    return any(row.keys() == {CONSTANT} and row[CONSTANT] > 0 for row in limits)


def _masks_from_each_number(values: Sequence[int]) -> list[int]:
    """For each number from the least value to one past the largest, the values that are no smaller."""
    past_last_bit = 1 << len(values)
    numbers = range(values[0], values[-1] + 2)
    return [past_last_bit - (1 << bisect_left(values, number)) for number in numbers]


def make_steps(fill: LinearFill, order: Sequence[int], derived: list[Row], limits: list[Row]) -> kernel.Steps:
    """The kernel's tables, for the fill's equations and groups, the derived equations, and these limits."""
    checks = array("q")
    terms = array("q")
    first_check = array("q", [0])
    first_term = array("q", [0])
    for checks_of_step in _checks_by_step(fill, order, derived, limits):
        for check in checks_of_step:
            terms.extend(chain.from_iterable(check.earlier.items()))
            checks.extend([check.weight, check.low, check.high, len(terms)])
        first_check.append(len(checks))
        first_term.append(len(terms))

    bit_of = {value: 1 << rank for rank, value in enumerate(fill.values)}
    domains = [sum(bit_of[value] for value in fill.domains[cell]) for cell in order]
    if _givens_break_a_row(fill.equations, limits):
        domains = [0] * len(order)
    groups = [[number for number, group in enumerate(fill.groups) if cell in group] for cell in order]
    return kernel.Steps(
        values=array("q", fill.values),
        from_value=array("q", _masks_from_each_number(fill.values)),
        domains=array("q", domains),
        first_group=array("q", accumulate(map(len, groups), initial=0)),
        groups=array("q", chain.from_iterable(groups)),
        first_check=first_check,
        checks=checks,
        terms=terms,
        first_term=first_term,
    )
