"""Brief searches whose outcome is the same on every machine, however busy it is.

They count steps and not seconds. They run as plain Python on one core, so none waits for a compiler.
"""

from collections.abc import Generator
from dataclasses import dataclass

from gridproof.io.answers import FEW_CELLS
from gridproof.models.findings import Finding
from gridproof.models.problem import MoveProblem, Problem
from gridproof.runtime.clock import Clock
from gridproof.solvers import lanes
from gridproof.solvers.method import Yields
from gridproof.solvers.methods import CONSTRUCTIVE, DIRECT, METHODS
from gridproof.solvers.options import Options
from gridproof.solvers.portfolio import AUTO, Turn
from gridproof.solving.search import Search

_PLAIN_METHODS = "", "lo-shu", "breadth-first"  # the general ones have no name
_WORK = 1_500_000  # up to a second or two, where a step costs one unit for each move or cell
_NO_LIMIT = 1e9  # seconds


@dataclass(frozen=True)
class _SteadySearch(Search):
    backends: tuple[str, ...] = ()

    def findings(
        self, problem: Problem, wanted: Yields, most: int | None = None
    ) -> Generator[tuple[str, Finding], None, None]:
        plain = [method for method in METHODS if method.name in _PLAIN_METHODS and not method.in_anytime]
        able = [method for method in plain if method.serves(wanted, self.options)]
        lane = [
            Turn(backend, [each for each in able if each.backend == backend]) for backend in self.backends
        ]
        for backend, finding in lanes.run_lane(lane, problem, self.options, most):
            if not isinstance(finding, lanes.Refused):
                yield backend, finding


def _effort(problem: Problem) -> int:
    moves = len(problem.moves) if isinstance(problem, MoveProblem) else 0
    return 1 + _WORK // max(moves, problem.shape.size)


def for_an_answer(problem: Problem) -> Search:
    """For whether there is an answer, or a better one."""
    options = Options(workers=1, effort=_effort(problem))
    return _SteadySearch(AUTO, options, Clock(_NO_LIMIT), backends=(DIRECT,))


def for_a_route(problem: Problem, max_moves: int | None) -> Search:
    """For whether so many swaps lead to a board. On few cells, it always finds out."""
    effort = None if problem.shape.size <= FEW_CELLS else _effort(problem)
    options = Options(workers=1, effort=effort, max_moves=max_moves)
    return _SteadySearch(AUTO, options, Clock(_NO_LIMIT), backends=(CONSTRUCTIVE, DIRECT))
