"""The fills of a rational problem. There is none, or one, or there are infinitely many."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from typing import Any

from gridproof.models.findings import Complete, Fill, Finding
from gridproof.models.rationals import RationalProblem
from gridproof.models.reductions.arguments import by_counting
from gridproof.models.structure.linear import CONSTANT
from gridproof.models.structure.solutions import Solutions, solutions
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import Engine
from gridproof.solvers.schedule.meter import Meter, Outlook


def _fill(problem: RationalProblem, every: Solutions, first: int) -> Fill:
    """The free cells count up from `first`, since a square of one number would please nobody."""
    known = {cell: Fraction(first + place) for place, cell in enumerate(every.free)} | {CONSTANT: Fraction(1)}
    board: list[Any] = [known.get(cell, given) for cell, given in enumerate(problem.givens)]
    for cell, function in every.decided.items():
        board[cell] = sum(weight * known[key] for key, weight in function.items())
    return Fill(tuple(board))


def list_answers(problem: RationalProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """It ends only if no cell is free."""
    every = solutions(problem)
    if not isinstance(every, Solutions):
        yield from filter(None, [by_counting(problem)])
        return
    for first in count(1) if every.free else [1]:
        meter.spend()
        yield _fill(problem, every, first)
    yield Complete()


ENGINE = Engine(solve=list_answers, list_answers=list_answers, outlook=Outlook.SURE)
