"""Plan the compiled search of a fill: the order of the blanks, and the checks on each."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate

from gridproof.models.structure.linear import CONSTANT, MOST_SUM, Row
from gridproof.solvers.search.elimination import eliminate, search_order
from gridproof.solvers.special.sums import count_kernel as kernel
from gridproof.solvers.special.sums.linear_fill import LinearFill

_UNBOUNDED = 2**61


def plan_order(fill: LinearFill) -> tuple[list[int], list[Row]]:
    """The blanks, and the equation of each that earlier ones decide. Such a blank comes as soon as it can."""
    order = search_order(fill.equations)
    decided = eliminate(fill.equations, order) or {}
    place = {cell: at for at, cell in enumerate(order)}

    def moment(cell: int) -> tuple[int, int]:
        needed = (
            place[other] for other in decided.get(cell, [cell]) if other in place and other not in decided
        )
        return max(needed, default=-1), len(decided.get(cell, ()))

    order.sort(key=moment)
    waiting = set(fill.domains) - set(order)
    while waiting:  # the blank with least choice first

        def choice(cell: int) -> tuple[float, int]:
            rivals = set().union(*(group - waiting for group in fill.groups if cell in group))
            return len(fill.domains[cell]) * (1 - 1 / len(fill.values)) ** len(rivals), cell

        order.append(min(waiting, key=choice))
        waiting.remove(order[-1])
    return order, [row for row in decided.values() if row not in fill.equations]


def _reach(fill: LinearFill, weights: Sequence[int], sign: int) -> int:
    """The least that blanks with these weights can add up to, or with sign -1 the most."""
    total = 0
    for ends, sizes in (
        (fill.values, [sign * w for w in weights]),
        (fill.values[::-1], [-sign * w for w in weights]),
    ):
        for at, size in enumerate(sorted((size for size in sizes if size > 0), reverse=True)):
            total += (
                size
                * ends[min(at * fill.all_differ, len(ends) - 1)]
                * (sign if ends is fill.values else -sign)
            )
    return total


def _check(
    fill: LinearFill, row: Row, is_equation: bool, cell: int, step_of: dict[int, int]
) -> list[int] | None:
    """The weight, the bounds and the terms. None if it can never bind."""
    step, constant = step_of[cell], row.get(CONSTANT, 0)
    weights = {step_of[other]: weight for other, weight in row.items() if other != CONSTANT}
    so_far, later = (
        [w for at, w in weights.items() if (at > step) == is_later] for is_later in (False, True)
    )
    low = -constant - _reach(fill, later, -1) if is_equation else -_UNBOUNDED
    high = -constant - _reach(fill, later, 1)
    if low <= _reach(fill, so_far, 1) and _reach(fill, so_far, -1) <= high:
        return None
    sign = 1 if row[cell] > 0 else -1
    terms = (number for at, weight in weights.items() if at < step for number in (at, sign * weight))
    return [sign * row[cell], *(sign * bound for bound in (low, high)[::sign]), *terms]


def _firsts(lists: Iterable[Sequence[object]]) -> "array[int]":
    return array("q", accumulate(map(len, lists), initial=0))


def make_steps(fill: LinearFill, order: Sequence[int], derived: list[Row], limits: list[Row]) -> kernel.Steps:
    step_of, largest = {cell: step for step, cell in enumerate(order)}, max(1, *map(abs, fill.values))
    by_step: list[list[list[int]]] = [[] for _ in order]
    usable = [row for row in derived if sum(map(abs, row.values())) * largest < MOST_SUM]
    for rows, is_equation, last in (fill.equations, True, 0), (usable, True, 2), (limits, False, 0):
        for row in rows:
            for cell in sorted(row.keys() - {CONSTANT}, key=step_of.__getitem__)[-last:]:
                by_step[step_of[cell]] += filter(None, [_check(fill, row, is_equation, cell, step_of)])
    checks, terms, first_check, first_term = (array("q") for _ in range(4))
    for found in [*by_step, []]:
        first_check.append(len(checks))
        first_term.append(len(terms))
        for check in found:
            terms.extend(check[3:])
            checks.extend([*check[:3], len(terms)])
    is_broken = any(row.keys() == {CONSTANT} for row in fill.equations) or any(
        row.keys() == {CONSTANT} and row[CONSTANT] > 0 for row in limits
    )
    bits, every = {value: 1 << rank for rank, value in enumerate(fill.values)}, 1 << len(fill.values)
    groups = [[number for number, group in enumerate(fill.groups) if cell in group] for cell in order]
    span = range(fill.values[0], fill.values[-1] + 2)
    return kernel.Steps(
        values=array("q", fill.values),
        from_value=array("q", [every - (1 << bisect_left(fill.values, value)) for value in span]),
        domains=array(
            "q", [sum(map(bits.__getitem__, fill.domains[cell])) * (not is_broken) for cell in order]
        ),
        first_group=_firsts(groups),
        groups=array("q", [number for numbers in groups for number in numbers]),
        first_check=first_check,
        checks=checks,
        terms=terms,
        first_term=first_term,
    )
