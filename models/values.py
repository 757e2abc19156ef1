"""Sets of integers that may be far too large to expand."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

Values = range | tuple[int, ...]
"""Always ascending and without repeats, so that `values[0]` and `values[-1]` are its bounds."""

MAX_VALUE = 2**61


def ascending(numbers: Iterable[int]) -> Values:
    """The numbers as Values. A range stays a range."""
    if isinstance(numbers, range):
        return numbers if numbers.step > 0 else numbers[::-1]
    return tuple(sorted(set(numbers)))


def size(values: Values) -> int:
    """Like len(), which overflows on a long range."""
    if isinstance(values, range):
        return (values[-1] - values[0]) // values.step + 1 if values else 0
    return len(values)


def contains(values: Values, number: int) -> bool:
    """Like `in`, but it searches a tuple by bisection."""
    return number in values if isinstance(values, range) else bool(between(values, number, number))


def between(values: Values, low: int, high: int) -> Values:
    """The values from `low` to `high`, both included."""
    if isinstance(values, range):
        first = -((values.start - low) // values.step)  # (low - start) / step, rounded up
        last = (high - values.start) // values.step
        return values[max(first, 0) : max(last + 1, 0)]
    return values[bisect_left(values, low) : bisect_right(values, high)]


def describe(values: Values) -> str:
    """The values in a few words, as in '1 to 9' or '2, 3, 5, ..., 97'."""
    count = size(values)
    if count <= 4:
        return ", ".join(map(str, values))
    if values[-1] - values[0] + 1 == count:
        return f"{values[0]} to {values[-1]}"
    return f"{values[0]}, {values[1]}, {values[2]}, ..., {values[-1]}"
