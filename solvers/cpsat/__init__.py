"""The `cpsat` back end: a fill model and a time-expanded model on OR-Tools CP-SAT.

The table of methods names these functions in every process, so each imports the back end only when it runs.
"""

from collections.abc import Iterator

from gridproof.models.findings import Finding
from gridproof.models.problem import Problem
from gridproof.solvers.options import Options


def load() -> None:
    """Import the back end ahead of its first use."""
    from gridproof.solvers.cpsat import solving  # noqa: F401


def solve(problem: Problem, options: Options) -> Iterator[Finding]:
    """Answers and bounds, until they meet."""
    from gridproof.solvers.cpsat import solving

    return solving.solve(problem, options)


def list_answers(problem: Problem, options: Options) -> Iterator[Finding]:
    """Every fill, or a plan to each final board within `options.max_moves`."""
    from gridproof.solvers.cpsat import solving

    return solving.list_answers(problem, options)


def export(problem: Problem, horizon: int, plain: bool) -> str:
    """The model as a text protocol buffer."""
    from gridproof.solvers.cpsat import solving

    return solving.export(problem, horizon, plain)
