"""Recognise rules which say that each value stands beside the one before it, as in a knight's tour or hidato.

Where the board holds each of some consecutive values once, their cells in order are a path through all cells.
Two forms of condition limit the steps of that path. One reads only where a value and the next one are, and is
the same for every value. The other says that a cell holds the last value, or else one less than one of
certain cells; or the same with the first value, and one more.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise, permutations

from gridproof.models.problem import Condition, FillProblem
from gridproof.models.rules import build, tree
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.structure import fact
from gridproof.models.structure.linear import CONSTANT, as_row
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


def _steps_ruled_out(test: tree.Node, problem: FillProblem) -> Steps | None:
    """For a test of the second form: the steps from its cell, or to it, that it does not name."""
    rows = []
    for part in tree.disjuncts(test):
        row = as_row(*part.items) if isinstance(part, tree.Equal) and len(part.items) == 2 else None
        if row is None:
            return None
        rows.append(row)
    for cell in rows[0].keys() - {CONSTANT}:
        # Each equation, as cell - other + constant == 0.
        signed = [
            {key: weight * row.get(cell, 0) for key, weight in row.items() if key != cell} for row in rows
        ]
        if any(abs(row.get(cell, 0)) != 1 for row in rows):
            continue
        for rise, end in (1, problem.values[-1]), (-1, problem.values[0]):
            at_end = {CONSTANT: -end} if end else {}
            named = {other for row in signed for other in row if row == {other: -1, CONSTANT: rise}}
            if at_end in signed and len(named) + signed.count(at_end) == len(signed):
                unnamed = set(range(problem.shape.size)) - named
                return {(cell, other) if rise == 1 else (other, cell) for other in unnamed}
    return None


@fact
def find_path(problem: FillProblem) -> Path | None:
    """None unless the rules rule out at least half of all steps."""
    size = problem.shape.size
    if not 2 < size <= _MOST_CELLS or not holds_a_range(problem):
        return None
    first, last = problem.values[0], problem.values[-1]
    steps = set(permutations(range(size), 2))
    others = []
    by_form: dict[tuple[tree.Node, bool], dict[int, Condition]] = defaultdict(
        dict
    )  # and by the earlier value
    for condition in problem.conditions:
        sought: list[int] = []
        form = _over_places(condition.test, size, sought)
        if form is None:
            ruled_out = _steps_ruled_out(condition.test, problem)
            if ruled_out is None:
                others.append(condition)
            else:
                steps -= ruled_out
        elif not all(first <= value <= last for value in sought):
            others.append(condition)
        elif len(sought) == 2 and (sought[1] - sought[0]) % size in (1, size - 1):
            is_reversed = (sought[1] - sought[0]) % size != 1
            by_form[form, is_reversed][sought[1] if is_reversed else sought[0]] = condition
        elif len(sought) != 1 or not all(map(evaluator(form), zip(range(size)))):
            others.append(condition)

    has_second_form = len(steps) < size * (size - 1)
    whole = {key: tests for key, tests in by_form.items() if tests.keys() >= set(range(first, last))}
    is_closed = bool(whole) and not has_second_form and all(last in tests for tests in whole.values())
    for (form, is_reversed), tests in by_form.items():
        if (form, is_reversed) not in whole:
            others += tests.values()
            continue
        holds = evaluator(form)
        steps = {step for step in steps if holds(step[::-1] if is_reversed else step)}
        if last in tests and not is_closed:
            others.append(tests[last])
    return Path(steps, is_closed, others) if 2 * len(steps) <= size * (size - 1) else None


def values_on_path(problem: FillProblem, path: Path) -> list[Values]:
    """What each cell may hold: a value must be a step from a place of the value before, and of the next."""
    before: dict[int, set[int]] = defaultdict(set)
    after: dict[int, set[int]] = defaultdict(set)
    for here, there in path.steps:
        after[here].add(there)
        before[there].add(here)
    blanks = {cell for cell, given in enumerate(problem.givens) if given is None}
    if len(blanks) == problem.shape.size:
        return problem.domains
    given_at = {given: cell for cell, given in enumerate(problem.givens)}
    places = [{given_at[value]} if value in given_at else set(blanks) for value in problem.values]
    for in_order, beside in (places, after), (places[::-1], before):
        for known, following in pairwise(in_order):
            following &= set().union(*(beside[cell] for cell in known))
    return [
        tuple(value for value, cells in zip(problem.values, places) if cell in cells)
        for cell in range(problem.shape.size)
    ]
