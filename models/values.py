"""Sets of integers that may be far too large to expand."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

Values = range | tuple[int, ...]
"""Always ascending and without repeats, so that `values[0]` and `values[-1]` are its bounds."""

MAX_VALUE = 2**61


def ascending(numbers: Iterable[int]) -> Values:
    if isinstance(numbers, range):
        return numbers if numbers.step > 0 else numbers[::-1]
    return tuple(sorted(set(numbers)))


def size(values: Values) -> int:
    """Like len(), which overflows on a long range."""
    if isinstance(values, range):
        return (values[-1] - values[0]) // values.step + 1 if values else 0
    return len(values)


def contains(values: Values, number: int) -> bool:
    return number in values if isinstance(values, range) else bool(between(values, number, number))


def between(values: Values, low: int, high: int) -> Values:
    """The values from `low` to `high`, both included."""
    if isinstance(values, range):
        first, last = -((values.start - low) // values.step), (high - values.start) // values.step
        return values[max(first, 0) : max(last + 1, 0)]
    return values[bisect_left(values, low) : bisect_right(values, high)]


def describe(values: Values) -> str:
    count = size(values)
    if count <= 4:
        return ", ".join(map(str, values))
    if values[-1] - values[0] + 1 == count:
        return f"{values[0]} to {values[-1]}"
    return f"{values[0]}, {values[1]}, {values[2]}, ..., {values[-1]}"
