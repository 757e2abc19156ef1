"""The `sat` back end: the CNF of `gridproof.models.cnf`, solved by CaDiCaL.

The table of methods names these functions in every process, so each imports the back end only when it runs.
"""

from collections.abc import Iterator, Sequence

from gridproof.models.findings import Finding
from gridproof.models.problem import MoveProblem, Problem
from gridproof.solvers.options import Options


def load() -> None:
    """Import the back end ahead of its first use."""
    from gridproof.solvers.sat import solving  # noqa: F401


def solve(problem: Problem, options: Options) -> Iterator[Finding]:
    """Answers and bounds, until they meet."""
    from gridproof.solvers.sat import solving

    return solving.solve(problem, options)


def list_answers(problem: Problem, options: Options) -> Iterator[Finding]:
    """Every fill, or a plan to each final board within the cost `options.optimum`."""
    from gridproof.solvers.sat import solving

    return solving.list_answers(problem, options)


def list_plans(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Every plan of the cost `options.optimum`, which must be the least."""
    from gridproof.solvers.sat import solving

    return solving.list_plans(problem, options)


def allows(problem: MoveProblem, moves: Sequence[int], cost: int, options: Options) -> bool:
    """Whether the model has a solution that plays these moves, by their places in `problem.moves`."""
    from gridproof.solvers.sat import solving

    return solving.allows(problem, moves, cost, options)
