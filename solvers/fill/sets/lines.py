"""The rules that do not depend on the order within a line.

A *line* is any set of cells with such a rule: that one function of the value, such as its square, has a
given total over them. Where all cells differ, the rules of a line are a test of its set of values.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from gridproof.models import values
from gridproof.models.problem import Condition, FillProblem
from gridproof.models.reductions.totals import implied_conditions
from gridproof.models.rules import build, tree
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.structure import fact
from gridproof.models.structure.tiles import all_cells_differ, cells_that_differ

MOST_VALUES = 64  # a set is a mask of one word
_MOST_WEIGHT = 2**54  # so that no total wraps


class Total(NamedTuple):
    """The weights of a line's values, which are listed by rank, add up to `total`."""

    weights: tuple[int, ...]
    total: int


class Lines(NamedTuple):
    """`others` are the conditions that neither these nor `distinct(cells)` speak for."""

    totals: Mapping[frozenset[int], frozenset[Total]]
    others: list[Condition]


def _as_total(item: tree.Node, total: int, tiles: values.Values) -> tuple[frozenset[int], Total] | None:
    """The test `item == total`, if it treats all its cells alike."""
    pairs, constant = tree.terms(item)
    terms_of = defaultdict(list)
    for weight, term in pairs:
        cells = tree.cells_of(term)
        if len(cells) != 1:
            return None
        terms_of[cells.pop()].append((weight, build.substitute(term, lambda cell: tree.Cell(0))))
    functions = set(map(build.weighted, terms_of.values()))
    if len(functions) != 1:
        return None
    function = evaluator(functions.pop())
    weights = tuple(int(function([tile])) for tile in tiles)
    if max(map(abs, (*weights, total - constant))) > _MOST_WEIGHT:
        return None
    return frozenset(terms_of), Total(weights, total - constant)


def _totals_of(
    test: tree.Node, stated: Mapping[tree.Node, int], tiles: values.Values
) -> list[tuple[frozenset[int], Total]] | None:
    """Totals that say all that the test does. `stated` has the values that are known for some sums."""
    if not isinstance(test, tree.Equal):
        return None
    *others, last = test.items
    total = last.value if isinstance(last, tree.Const) else stated.get(last)
    if total is None:
        return None
    totals = [
        _as_total(item, total, tiles) for item in (others if isinstance(last, tree.Const) else test.items)
    ]
    return None if None in totals else list(filter(None, totals))


@fact
def find_lines(problem: FillProblem) -> Lines:
    """There is none unless all cells differ, and the values are few."""
    if values.size(problem.values) > MOST_VALUES or not all_cells_differ(problem):
        return Lines({}, list(problem.conditions))
    stated = {
        condition.test.items[0]: condition.test.items[1].value
        for condition in implied_conditions(problem)
        if isinstance(condition.test, tree.Equal) and isinstance(condition.test.items[1], tree.Const)
    }
    by_line = defaultdict(set)
    others = []
    for condition in problem.conditions:
        if cells_that_differ(condition.test):
            continue
        totals = _totals_of(condition.test, stated, problem.values)
        if totals is None:
            others.append(condition)
        for line, total in totals or ():
            by_line[line].add(total)
    return Lines({line: frozenset(totals) for line, totals in by_line.items()}, others)
