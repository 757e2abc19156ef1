"""What the rules say of the tiles that a finished board holds."""

from collections import Counter
from collections.abc import Iterable, Sequence

from gridproof.models import values
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.rules import tree
from gridproof.models.structure import fact


def cells_that_differ(test: tree.Node) -> list[int]:
    """The cells of a `distinct` of nothing but cells, each once. Empty for any other test."""
    if not isinstance(test, tree.Distinct):
        return []
    cells = [item.index for item in test.items if isinstance(item, tree.Cell)]
    return cells if len(set(cells)) == len(test.items) else []


def givens_clash(problem: FillProblem, cells: Iterable[int]) -> bool:
    """For cells that must differ: whether a given of theirs stands twice, or is none of the values."""
    givens = [given for cell in cells if (given := problem.givens[cell]) is not None]
    return len(set(givens)) < len(givens) or not all(map(problem.allows, givens))


@fact
def all_cells_differ(problem: Problem) -> bool:
    """Whether one `distinct` at the top level holds every cell."""
    for condition in problem.conditions:
        if isinstance(condition.test, tree.Distinct):
            cells = {item for item in condition.test.items if isinstance(item, tree.Cell)}
            if len(cells) == problem.shape.size:
                return True
    return False


def known_tiles(problem: Problem) -> Sequence[int] | None:
    """The tiles that every finished board holds, if the problem fixes them."""
    if isinstance(problem, MoveProblem):
        return problem.start
    is_permutation = values.size(problem.values) == problem.shape.size and all_cells_differ(problem)
    return problem.values if is_permutation else None


def holds_a_range(problem: FillProblem) -> bool:
    """Whether every fill holds each of some consecutive values just once."""
    is_consecutive = problem.values[-1] - problem.values[0] + 1 == problem.shape.size
    return is_consecutive and known_tiles(problem) is not None


def is_mostly_distinct(problem: Problem) -> bool:
    """Whether the rules are groups that differ, as in a sudoku, with some comparisons and no equality."""
    kinds = Counter(type(condition.test) for condition in problem.conditions)
    others = kinds.total() - kinds[tree.Distinct] - kinds[tree.AtMost] - kinds[tree.Not]
    return not kinds[tree.Equal] and kinds[tree.Distinct] > others
