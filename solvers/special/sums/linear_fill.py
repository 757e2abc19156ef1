"""A fill whose rules are all linear, `distinct` or about one cell, with its givens put in."""

from collections.abc import Sequence
from dataclasses import dataclass

from gridproof.models import values
from gridproof.models.problem import FillProblem
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.shape import Shape
from gridproof.models.structure import fact
from gridproof.models.structure.linear import Row, linear_form, with_givens
from gridproof.solvers.special.sums.count_kernel import MOST_VALUES

_MOST_CELLS = 400
_MOST_ROWS = 400
_MOST_SPAN = 2**16
_MOST_WEIGHT = 2**30


@dataclass(frozen=True)
class LinearFill:
    shape: Shape
    givens: Sequence[int | None]
    values: Sequence[int]
    domains: dict[int, frozenset[int]]  # by blank
    equations: list[Row]
    limits: list[Row]
    groups: list[frozenset[int]]  # of blanks

    @property
    def all_differ(self) -> bool:
        return any(len(group) == len(self.domains) for group in self.groups)


@fact
def as_linear_fill(problem: FillProblem) -> LinearFill | None:
    """None if some rule is of another kind, or the fill is too large for the compiled search.

    Givens that break a rule leave a blank with no value, or an equation with no blank.
    """
    givens, every = problem.givens, problem.values
    if len(givens) > _MOST_CELLS or None not in givens or values.size(every) > _MOST_CELLS + MOST_VALUES:
        return None
    form = linear_form(problem)
    rows = form.equations + form.limits
    weights = [abs(weight) for row in rows for weight in row.values()]
    if form.congruences or len(rows) > _MOST_ROWS or max([*weights, -every[0], every[-1]]) > _MOST_WEIGHT:
        return None
    allowed = [set(domain) for domain in problem.domains]
    for test in form.others:
        if len(cells := tree.cells_of(test)) != 1:
            return None
        holds, cell = evaluator(test), cells.pop()
        allowed[cell] = {value for value in allowed[cell] if holds([value] * (cell + 1))}
    for group in form.groups:
        for cell in group:
            allowed[cell] -= {givens[other] for other in group if other != cell}
    is_hopeless = not all(allowed)
    domains = {
        c: frozenset(() if is_hopeless else allowed[c]) for c, given in enumerate(givens) if given is None
    }
    left = sorted(frozenset().union(*domains.values())) or [0]
    if len(left) > MOST_VALUES or left[-1] - left[0] > _MOST_SPAN:
        return None
    equations, limits = ([with_givens(row, givens) for row in rows] for rows in (form.equations, form.limits))
    groups = [group.intersection(domains) for group in form.groups]
    return LinearFill(problem.shape, givens, left, domains, equations, limits, groups)
