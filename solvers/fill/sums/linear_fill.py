"""A fill whose rules are all linear, `distinct` or about one cell, with its givens put in.

This is the form that the compiled search for fills takes. A rule about one cell becomes part of that cell's
domain, and so does the rule that a blank differs from a given. What is left speaks of the blanks alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from gridproof.models import values
from gridproof.models.problem import FillProblem
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.shape import Shape
from gridproof.models.structure import fact
from gridproof.models.structure.linear import LinearForm, Row, linear_form, with_givens
from gridproof.solvers.fill.sums.count_kernel import MOST_VALUES

_MOST_CELLS = 400
_MOST_ROWS = 400
_MOST_SPAN = 2**16  # the kernel has a table with an entry for each number from the least value to the largest
_MOST_MAGNITUDE = 2**30  # of a weight, a constant or a value, since the kernel multiplies them in 64 bits


@dataclass(frozen=True)
class LinearFill:
    """The rules of a fill, as they bear on its blanks."""

    shape: Shape
    givens: Sequence[int | None]
    values: Sequence[int]  # those that some blank may hold, ascending; never empty
    domains: dict[int, frozenset[int]]  # by blank
    equations: list[Row]  # each is zero
    limits: list[Row]  # each is at most zero
    groups: list[frozenset[int]]  # of blanks that differ

    @cached_property
    def all_differ(self) -> bool:
        """Whether one group holds every blank."""
        return any(len(group) == len(self.domains) for group in self.groups)


def _has_small_board(problem: FillProblem) -> bool:
    """Whether the cells are few, and the givens could use up all but as many values as the kernel holds."""
    return problem.shape.size <= _MOST_CELLS and values.size(problem.values) <= _MOST_CELLS + MOST_VALUES


def _has_small_rows(problem: FillProblem, form: LinearForm) -> bool:
    rows = form.equations + form.limits
    numbers = [problem.values[0], problem.values[-1]]
    for row in rows:
        numbers += row.values()
    return len(rows) <= _MOST_ROWS and max(map(abs, numbers)) <= _MOST_MAGNITUDE


def _domains_of_blanks(problem: FillProblem, form: LinearForm) -> dict[int, frozenset[int]]:
    """What the rules on single cells and the givens leave. If any cell has nothing left, no blank has any."""
    allowed = [set(domain) for domain in problem.domains]
    for test in form.others:
        [cell] = tree.cells_of(test)
        holds = evaluator(test)
        # The test reads only this cell, so any board with the value there will do.
        allowed[cell] = {value for value in allowed[cell] if holds([value] * (cell + 1))}
    for group in form.groups:
        for cell in group:
            allowed[cell] -= {problem.givens[other] for other in group if other != cell}
    if not all(allowed):
        return dict.fromkeys(problem.blanks, frozenset())
    return {cell: frozenset(allowed[cell]) for cell in problem.blanks}


@fact
def as_linear_fill(problem: FillProblem) -> LinearFill | None:
    """None if some rule is of another kind, or the fill is too large for the compiled search.

    Givens that break a rule leave a blank with no value, or an equation with no blank.
    """
    if None not in problem.givens or not _has_small_board(problem):
        return None
    form = linear_form(problem)
    if form.congruences or not _has_small_rows(problem, form):
        return None
    if any(len(tree.cells_of(test)) != 1 for test in form.others):
        return None
    domains = _domains_of_blanks(problem, form)
    values_left = sorted(frozenset().union(*domains.values()))
    if not values_left:
        values_left = [0]  # the kernel's tables need a value, though no blank may hold it
    if len(values_left) > MOST_VALUES or values_left[-1] - values_left[0] > _MOST_SPAN:
        return None
    return LinearFill(
        shape=problem.shape,
        givens=problem.givens,
        values=values_left,
        domains=domains,
        equations=[with_givens(row, problem.givens) for row in form.equations],
        limits=[with_givens(row, problem.givens) for row in form.limits],
        groups=[group.intersection(domains) for group in form.groups],
    )
