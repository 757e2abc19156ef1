"""What the rules say of the tiles that a finished board holds."""

from collections.abc import Sequence

from gridproof.models import values
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.rules import tree
from gridproof.models.structure import fact


@fact
def all_cells_differ(problem: Problem) -> bool:
    return any(
        isinstance(test := condition.test, tree.Distinct)
        and len({item for item in test.items if isinstance(item, tree.Cell)}) == problem.shape.size
        for condition in problem.conditions
    )


def known_tiles(problem: Problem) -> Sequence[int] | None:
    """The tiles that every finished board holds, if the problem fixes them."""
    if isinstance(problem, MoveProblem):
        return problem.start
    is_permutation = values.size(problem.values) == problem.shape.size and all_cells_differ(problem)
    return problem.values if is_permutation else None
