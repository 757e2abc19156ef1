"""Interval arithmetic: between which numbers a node lies, given the values that each cell may hold."""

from collections.abc import Sequence

from gridproof.models.primes import is_prime
from gridproof.models.rules import tree
from gridproof.models.values import Values, between, size

Interval = tuple[int, int]


def bounds(node: tree.Node, domains: Sequence[Values]) -> Interval:
    """Exact where every cell has one value, and never too narrow."""
    if isinstance(node, tree.Cell):
        return domains[node.index][0], domains[node.index][-1]
    return combine(node, [bounds(child, domains) for child in tree.children(node)])


def multiply(left: Interval, right: Interval) -> Interval:
    corners = [a * b for a in left for b in right]
    return min(corners), max(corners)


def combine(node: tree.Node, parts: Sequence[Interval]) -> Interval:
    """The bounds of an inner node, from those of its children."""
    lows, highs = [low for low, _ in parts], [high for _, high in parts]
    match node:
        case tree.Const(value):
            return value, value
        case tree.Sum(_, weights, constant):
            ends = [
                (w * low, w * high) if w > 0 else (w * high, w * low)
                for w, (low, high) in zip(weights, parts)
            ]
            return constant + sum(low for low, _ in ends), constant + sum(high for _, high in ends)
        case tree.Product():
            result = 1, 1
            for part in parts:
                result = multiply(result, part)
            return result
        case tree.Quotient(_, divisor):
            return lows[0] // divisor, highs[0] // divisor
        case tree.Remainder(_, divisor):
            wraps = lows[0] // divisor != highs[0] // divisor
            return (0, divisor - 1) if wraps else (lows[0] % divisor, highs[0] % divisor)
        case tree.Max() | tree.AnyOf():
            return max(lows), max(highs)
        case tree.AllOf():
            return min(lows), min(highs)
        case tree.Not():
            return 1 - highs[0], 1 - lows[0]
        case tree.If():
            return parts[2 - lows[0]] if lows[0] == highs[0] else (min(lows[1:]), max(highs[1:]))
    surely, possibly = _decide(node, lows, highs)
    return int(surely), int(possibly)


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
    return (is_prime(lows[0]),) * 2 if lows == highs else (False, highs[0] >= 2)
