"""Interval arithmetic: between which numbers a node lies, given the values that each cell may hold."""

from collections.abc import Sequence
from functools import reduce

from gridproof.models.primes import is_prime
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import are_joined
from gridproof.models.values import Values, between, size

Interval = tuple[int, int]


def bounds(node: tree.Node, domains: Sequence[Values]) -> Interval:
    """An interval that holds every value of the node. It is exact where every cell has one value."""
    if isinstance(node, tree.Cell):
        return domains[node.index][0], domains[node.index][-1]
    return combine(node, [bounds(child, domains) for child in tree.children(node)])


def multiply(left: Interval, right: Interval) -> Interval:
    """The bounds of a product, from those of its two factors."""
    corners = [a * b for a in left for b in right]
    return min(corners), max(corners)


def combine(node: tree.Node, parts: Sequence[Interval]) -> Interval:
    """The bounds of an inner node, from those of its children."""
    lows = [low for low, _ in parts]
    highs = [high for _, high in parts]
    match node:
        case tree.Const(value):
            return value, value
        case tree.Sum(_, weights, constant):
            return _weighted_sum(weights, parts, constant)
        case tree.Product():
            return reduce(multiply, parts, (1, 1))
        case tree.Quotient(_, divisor):
            return lows[0] // divisor, highs[0] // divisor
        case tree.Remainder(_, divisor):
            wraps = lows[0] // divisor != highs[0] // divisor
            if wraps:
                return 0, divisor - 1
            return lows[0] % divisor, highs[0] % divisor
        case tree.Max() | tree.AnyOf():
            return max(lows), max(highs)
        case tree.AllOf():
            return min(lows), min(highs)
        case tree.Not():
            return 1 - highs[0], 1 - lows[0]
        case tree.If():
            test, then, otherwise = parts
            return _element(test, [otherwise, then])
        case tree.Element():
            return _element(parts[0], parts[1:])
        case tree.Find():
            return _find(parts[:-1], parts[-1])
        case tree.Ranked(_, rank):
            return sorted(lows)[rank], sorted(highs)[rank]
    surely, possibly = _decide(node, lows, highs)
    return int(surely), int(possibly)


def _weighted_sum(weights: Sequence[int], parts: Sequence[Interval], constant: int) -> Interval:
    least = most = constant
    for weight, (low, high) in zip(weights, parts):
        least += weight * (low if weight > 0 else high)
        most += weight * (high if weight > 0 else low)
    return least, most


def _element(index: Interval, items: Sequence[Interval]) -> Interval:
    first, last = (max(0, min(end, len(items) - 1)) for end in index)
    lows, highs = zip(*items[first : last + 1])
    return min(lows), max(highs)


def _find(items: Sequence[Interval], value: Interval) -> Interval:
    """The first item that may equal the value, and the first that must."""
    low, high = value
    may = (index for index, item in enumerate(items) if item[0] <= high and low <= item[1])
    must = (index for index, item in enumerate(items) if item == value and low == high)
    return next(may, len(items)), next(must, len(items))


def _may_have_runs(lengths: Sequence[int], lows: list[int], highs: list[int]) -> bool:
    """Whether the runs can be laid over flags that may hold, so as to cover all that must."""
    count = len(lows)
    starts = {0}  # where the next run may start, if nothing is skipped
    for length in lengths:
        for start in range(count):
            if start in starts and not lows[start]:
                starts.add(start + 1)
        fitting = [start for start in starts if sum(highs[start : start + length]) == length]
        ends = [start + length for start in fitting]
        starts = {end + 1 for end in ends if end == count or not lows[end]}
    return any(not any(lows[start:]) for start in starts)


def _decide(test: tree.Node, lows: list[int], highs: list[int]) -> tuple[bool, bool]:
    """Whether a test surely holds, and whether it possibly does."""
    match test:
        case tree.Equal():
            return min(lows) == max(highs), max(lows) <= min(highs)
        case tree.Distinct():
            fixed = [low for low, high in zip(lows, highs) if low == high]
            possibly = len(set(fixed)) == len(fixed)
            return possibly and lows == highs, possibly
        case tree.AtMost():
            return highs[0] <= lows[1], lows[0] <= highs[1]
        case tree.Member(_, values):
            inside = size(between(values, lows[0], highs[0]))
            return inside == highs[0] - lows[0] + 1, inside > 0
        case tree.Runs(_, lengths):
            possibly = _may_have_runs(lengths, lows, highs)
            return possibly and lows == highs, possibly
        case tree.Connected():
            possibly = are_joined(lows, highs, tree.adjacency(test))
            return possibly and lows == highs, possibly
    assert isinstance(test, tree.Prime)
    if lows == highs:
        holds = is_prime(lows[0])
        return holds, holds
    return False, highs[0] >= 2
