"""Facts about a problem: its moves are shifts, its rules are sums, its goal is one board.

A fact is read off the problem itself, never off a puzzle's name, and it is found only once.
"""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from gridproof.models.problem import Problem

P = TypeVar("P", bound=Problem)
T = TypeVar("T")


def fact(find: Callable[[P], T]) -> Callable[[P], T]:
    """Let each problem remember what `find` says of it. Callers share the value, so none may change it."""

    @wraps(find)
    def remembered(problem: P) -> T:
        if find not in problem.facts:
            problem.facts[find] = find(problem)
        value: T = problem.facts[find]
        return value

    return remembered
