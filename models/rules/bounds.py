"""Interval arithmetic: between which numbers a node lies, given the values that each cell may hold."""

from collections.abc import Sequence

from gridproof.models.primes import is_prime
from gridproof.models.rules import tree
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
            result = 1, 1
            for part in parts:
                result = multiply(result, part)
            return result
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
            return _choice(*parts)
    surely, possibly = _decide(node, lows, highs)
    return int(surely), int(possibly)


def _weighted_sum(weights: Sequence[int], parts: Sequence[Interval], constant: int) -> Interval:
    least = most = constant
    for weight, (low, high) in zip(weights, parts):
        least += weight * (low if weight > 0 else high)
        most += weight * (high if weight > 0 else low)
    return least, most


def _choice(test: Interval, then: Interval, otherwise: Interval) -> Interval:
    if test == (1, 1):
        return then
    if test == (0, 0):
        return otherwise
    return min(then[0], otherwise[0]), max(then[1], otherwise[1])


def _decide(test: tree.Node, lows: list[int], highs: list[int]) -> tuple[bool, bool]:
    """Whether a comparison surely holds, and whether it possibly does."""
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
    assert isinstance(test, tree.Prime)
    if lows == highs:
        holds = is_prime(lows[0])
        return holds, holds
    return False, highs[0] >= 2
