"""Brief searches whose outcome is the same on every machine, however busy it is.

They count steps and not seconds. They run as plain Python on one core, so none waits for a compiler.
"""

from collections.abc import Generator

from gridproof.io.answers import FEW_CELLS
from gridproof.models.findings import Finding
from gridproof.models.problem import MoveProblem, Problem
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.registry import ENGINES
from gridproof.solvers.schedule.turns import Refused, Turns
from gridproof.solving.search import Search

_IN_PYTHON = "shift-sort", "swap-sort", "lo-shu", "backtracking", "breadth-first", "deepening", "a-star"
_WORK = 1_500_000  # up to a second or two, where a step costs one unit for each move or cell


class _SteadySearch(Search):
    def findings(self, problem: Problem, request: Request) -> Generator[tuple[str, Finding], None, None]:
        entries = [entry for entry in ENGINES if entry.name in _IN_PYTHON]
        for backend, finding in Turns(entries, problem, request):
            if not isinstance(finding, Refused):
                yield backend, finding


def _effort(problem: Problem) -> int:
    moves = len(problem.moves) if isinstance(problem, MoveProblem) else 0
    return 1 + _WORK // max(moves, problem.shape.size)


def for_an_answer(problem: Problem) -> Search:
    """For whether there is an answer, or a better one."""
    return _SteadySearch(Request()).but(effort=_effort(problem)).repeating()


def for_a_route(problem: Problem, max_moves: int | None) -> Search:
    """For whether so many swaps lead to a board. On few cells, it always finds out."""
    effort = None if problem.shape.size <= FEW_CELLS else _effort(problem)
    return _SteadySearch(Request()).but(effort=effort, max_moves=max_moves).repeating()
