"""The one form that every claim takes, once its answers have been replayed."""

from collections.abc import Iterable
from dataclasses import dataclass

from gridproof.models.problem import Problem
from gridproof.verify.replay import Rejected

Board = tuple[int, ...]


@dataclass(frozen=True)
class Question:
    """Is there an answer that costs at most `limit`, and ends on none of these boards? Evidence says no.

    With no limit, any answer counts.
    """

    problem: Problem
    limit: int | None = None
    besides: frozenset[Board] = frozenset()


class Disproved(Rejected):
    """There is such an answer."""


def indices(values: Iterable[object], count: int, what: str) -> list[int]:
    """What a certificate lists, if those are different numbers from 0 to `count` - 1. Else Rejected."""
    listed = list(values)
    numbers = [value for value in listed if type(value) is int and 0 <= value < count]
    if len(set(numbers)) < len(listed):
        raise Rejected(f"it names {what} twice, or one that the puzzle lacks")
    return numbers


def index(value: object, count: int, what: str) -> int:
    """The same for one number."""
    return indices([value], count, what)[0]
