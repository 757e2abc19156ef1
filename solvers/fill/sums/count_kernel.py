"""The tree of fills that the counter searches: each blank's values, in a fixed order of blanks.

A set of values is a mask of their ranks. Each step has *checks*, which bound its blank by a sum of earlier
ones. An equation's last blank is bounded from both sides, so it needs no search.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.solvers.search.depth_first import NO_CHILD, Tree

MOST_VALUES = 62
WEIGHT, LEAST, MOST, TERMS_STOP, CHECK = range(5)  # the places of a check in `Steps.checks`
FILLS, WRITTEN = 0, 1  # the places in `Path.totals`


class Steps(NamedTuple):
    """A check is the blank's weight, the least and most of the whole sum, and where its terms end."""

    values: Ints
    from_value: Ints  # by value less the least: the mask of the values that are no smaller
    domains: Ints
    first_group: Ints
    groups: Ints
    first_check: Ints
    checks: Ints
    terms: Ints  # an earlier step, and its weight
    first_term: Ints


class Path(NamedTuple):
    """Where one thread stands, and what it has found."""

    chosen: Ints  # by step: its value
    bits: Ints  # by step: the same value, as a mask
    untried: Ints  # by step
    used: Ints  # by group
    fills: Ints  # room for some of the fills, each as a value for each step
    stops_when_full: int
    totals: Ints  # how many fills were found, and how much of `fills` is written


def _range_of(steps: Steps, path: Path, step: int) -> tuple[int, int]:
    """The least and the greatest value that the step's checks allow."""
    low = steps.values[0]
    high = steps.values[len(steps.values) - 1]
    term = steps.first_term[step]
    for check in range(steps.first_check[step], steps.first_check[step + 1], CHECK):
        earlier = 0
        while term < steps.checks[check + TERMS_STOP]:
            earlier += path.chosen[steps.terms[term]] * steps.terms[term + 1]
            term += 2
        least = steps.checks[check + LEAST] - earlier
        most = steps.checks[check + MOST] - earlier
        weight = steps.checks[check + WEIGHT]
        if weight != 1:
            least = -(-least // weight)  # rounded up
            most //= weight
        low = max(low, least)
        high = min(high, most)
    return low, high


def _expand(steps: Steps, path: Path, step: int, left: int) -> None:
    low, high = _range_of(steps, path, step)
    candidates = 0
    if low <= high:
        least = steps.values[0]
        in_range = steps.from_value[low - least] & ~steps.from_value[high + 1 - least]
        candidates = steps.domains[step] & in_range
        for at in range(steps.first_group[step], steps.first_group[step + 1]):
            candidates &= ~path.used[steps.groups[at]]
    path.untried[step] = candidates


def _next_child(steps: Steps, path: Path, step: int) -> int:
    """A child is a mask of one value."""
    untried = path.untried[step]
    if untried == 0:
        return NO_CHILD
    bit = untried & -untried
    path.untried[step] = untried ^ bit
    return bit


def _toggle(steps: Steps, path: Path, step: int) -> None:
    """Mark the step's value as used in each of its groups, or as free again."""
    bit = path.bits[step]
    for at in range(steps.first_group[step], steps.first_group[step + 1]):
        path.used[steps.groups[at]] ^= bit


def _enter(steps: Steps, path: Path, step: int, bit: int) -> None:
    path.chosen[step] = steps.values[(bit - 1).bit_count()]
    path.bits[step] = bit
    _toggle(steps, path, step)


def record(board: Ints, fills: Ints, totals: Ints) -> bool:
    """Count the fill, and keep it if there is room. Says whether it took the last of the room."""
    totals[FILLS] += 1
    written = totals[WRITTEN]
    if written == len(fills):
        return False
    for at in range(len(board)):
        fills[written + at] = board[at]
    totals[WRITTEN] += len(board)
    return totals[WRITTEN] == len(fills)


def _is_found(steps: Steps, path: Path) -> bool:
    return record(path.chosen, path.fills, path.totals) and path.stops_when_full != 0


TREE = Tree(_expand, _next_child, _enter, _toggle, _is_found)
