"""Recognise rules which say that each value stands beside the one before it, as in a knight's tour or hidato.

Where the board holds each of some consecutive values once, their cells in order are a path through all cells.
Two forms of condition limit the steps of that path. One reads only where a value and the next one are, and is
the same for every value. The other says that a cell holds the last value, or else one less than one of
certain cells; or the same with the first value, and one more.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise, permutations
from typing import NamedTuple

from gridproof.models.problem import Condition, FillProblem
from gridproof.models.rules import build, tree
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.structure import fact
from gridproof.models.structure.linear import CONSTANT, Row, as_row
from gridproof.models.structure.tiles import holds_a_range
from gridproof.models.values import Values

_MOST_CELLS = 625

Steps = set[tuple[int, int]]
"""Pairs of a cell and one that may come after it."""


@dataclass(frozen=True)
class Path:
    """A board of the values is a fill just if it takes only these `steps`, and meets the `others`.

    If the path `is_closed`, the way from the last value back to the first is such a step too.
    """

    steps: Steps
    is_closed: bool
    others: list[Condition]


def _over_places(node: tree.Node, size: int, sought: list[int]) -> tree.Node | None:
    """The tree with `Cell(k)` for the cell that holds `sought[k]`. None if it reads the board in another way.

    The values that it seeks are added to `sought`.
    """
    match node:
        case tree.Cell():
            return None
        case tree.Find(items, tree.Const(value)) if _are_the_cells(items, size):
            if value not in sought:
                sought.append(value)
            return tree.Cell(sought.index(value))
    parts = []
    for child in tree.children(node):
        part = child if isinstance(child, tree.Const) else _over_places(child, size, sought)
        if part is None:
            return None
        parts.append(part)
    return build.rebuilt(node, parts)


def _are_the_cells(items: tuple[tree.Node, ...], size: int) -> bool:
    indices = [item.index for item in items if isinstance(item, tree.Cell)]
    return len(items) == size and indices == list(range(size))


def _as_offset(equation: Row, cell: int) -> tuple[int | None, int] | None:
    """The other cell and the amount, if it says `other == cell + amount`. No other counts as 0."""
    sign = equation.get(cell)
    if sign not in (1, -1):
        return None
    amount = sign * equation.get(CONSTANT, 0)
    others = equation.keys() - {cell, CONSTANT}
    if not others:
        return None, amount
    other = others.pop()
    if others or equation[other] != -sign:
        return None
    return other, amount


def _cells_beside(equations: list[Row], cell: int, rise: int, end: int) -> set[int] | None:
    """The cells of which one holds the cell's value plus `rise`, unless that value is `end`.

    None unless that is just what it means for one of the equations to hold.
    """
    beside = set()
    may_end = False
    for equation in equations:
        match _as_offset(equation, cell):
            case None, amount if amount == -end:
                may_end = True
            case int(other), amount if amount == rise:
                beside.add(other)
            case _:
                return None
    return beside if may_end else None


def _as_equations(test: tree.Node) -> list[Row] | None:
    """The test's disjuncts, if each is a linear equation."""
    equations = []
    for part in tree.disjuncts(test):
        if not isinstance(part, tree.Equal) or len(part.items) != 2:
            return None
        equation = as_row(*part.items)
        if equation is None:
            return None
        equations.append(equation)
    return equations


def _steps_ruled_out(test: tree.Node, problem: FillProblem) -> Steps | None:
    """For a test of the second form: the steps from its cell, or to it, that it does not name."""
    equations = _as_equations(test)
    if equations is None:
        return None
    cells = set(range(problem.shape.size))
    for cell in equations[0].keys() - {CONSTANT}:
        after = _cells_beside(equations, cell, rise=1, end=problem.values[-1])
        if after is not None:
            return {(cell, other) for other in cells - after}
        before = _cells_beside(equations, cell, rise=-1, end=problem.values[0])
        if before is not None:
            return {(other, cell) for other in cells - before}
    return None


class _StepTest(NamedTuple):
    """A test of the first form, over the cells of two values. If it `is_reversed`, the later comes first."""

    form: tree.Node
    is_reversed: bool

    def allowed(self, steps: Steps) -> Steps:
        holds = evaluator(self.form)
        return {step for step in steps if holds(step[::-1] if self.is_reversed else step)}


@dataclass
class _SortedConditions:
    """The conditions of a fill, by what they say of its path."""

    ruled_out: Steps = field(default_factory=set)  # by those of the second form
    first_form: dict[_StepTest, dict[int, Condition]] = field(default_factory=dict)  # by the earlier value
    others: list[Condition] = field(default_factory=list)

    def add(self, condition: Condition, problem: FillProblem) -> None:
        size = problem.shape.size
        sought: list[int] = []
        form = _over_places(condition.test, size, sought)
        if form is None:
            ruled_out = _steps_ruled_out(condition.test, problem)
            if ruled_out is None:
                self.others.append(condition)
            else:
                self.ruled_out |= ruled_out
            return

        are_on_board = all(value in problem.values for value in sought)
        if are_on_board and len(sought) == 1 and all(evaluator(form)([cell]) for cell in range(size)):
            return  # it says only that the value is somewhere
        if are_on_board and len(sought) == 2:
            for is_reversed, (earlier, later) in (False, sought), (True, sought[::-1]):
                if (later - earlier) % size == 1:  # so the first value follows the last
                    self.first_form.setdefault(_StepTest(form, is_reversed), {})[earlier] = condition
                    return
        self.others.append(condition)


@fact
def find_path(problem: FillProblem) -> Path | None:
    """None unless the rules rule out at least half of all steps."""
    size = problem.shape.size
    if not 2 < size <= _MOST_CELLS or not holds_a_range(problem):
        return None
    conditions = _SortedConditions()
    for condition in problem.conditions:
        conditions.add(condition, problem)

    *with_a_next, last = problem.values
    others = conditions.others
    steps = set(permutations(range(size), 2)) - conditions.ruled_out
    closing: list[Condition | None] = []  # for each test of every step: that of the step back to the start
    for test, by_value in conditions.first_form.items():
        if by_value.keys() >= set(with_a_next):
            steps = test.allowed(steps)
            closing.append(by_value.get(last))
        else:
            others += by_value.values()

    is_closed = bool(closing) and None not in closing and not conditions.ruled_out
    if not is_closed:
        others += filter(None, closing)
    return Path(steps, is_closed, others) if 2 * len(steps) <= size * (size - 1) else None


def values_on_path(problem: FillProblem, path: Path) -> list[Values]:
    """What each cell may hold: a value must be a step from a place of the value before, and of the next."""
    before: dict[int, set[int]] = defaultdict(set)
    after: dict[int, set[int]] = defaultdict(set)
    for here, there in path.steps:
        after[here].add(there)
        before[there].add(here)
    if len(problem.blanks) == problem.shape.size:
        return problem.domains
    given_at = {given: cell for cell, given in enumerate(problem.givens)}
    places = [{given_at[value]} if value in given_at else set(problem.blanks) for value in problem.values]
    for in_order, beside in (places, after), (places[::-1], before):
        for known, following in pairwise(in_order):
            following &= set().union(*(beside[cell] for cell in known))
    return [
        tuple(value for value, cells in zip(problem.values, places) if cell in cells)
        for cell in range(problem.shape.size)
    ]
