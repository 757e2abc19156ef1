"""The planner for any moves, guards, costs and `always`. `route_beam` has the search, which needs numpy."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from gridproof.models.errors import Unsupported
from gridproof.models.problem import MoveProblem
from gridproof.solvers.search.anytime import Planner
from gridproof.solvers.search.pace import Pace

if TYPE_CHECKING:
    from gridproof.solvers.search.route_tables import RouteTables

_MOST_CELLS = 1600
_MOST_MOVES = 10_000


class RoutePlanner:
    """It looks at the problem only when it is first tried."""

    def __init__(self, problem: MoveProblem, threads: int) -> None:
        self._problem = problem
        self._threads = threads
        self.speed = 3e8 / (100 + problem.shape.size + len(problem.moves))  # boards a second, as timed
        self.least_seconds = max(0.01, 2e-6 * problem.shape.size**2)  # for the narrowest beam

    @cached_property
    def _tables(self) -> "RouteTables | None":
        """None if the kernel cannot take the rules."""
        from gridproof.solvers.search.route_tables import RouteTables

        with suppress(Unsupported):
            return RouteTables(self._problem)
        return None

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[Sequence[str]]:
        """One try, sized to the pace."""
        from gridproof.solvers.search.route_beam import Try

        problem = self._problem
        if all(problem.start[cell] == value for cell, value in problem.wanted):
            yield []
            return
        if self._tables is None:
            return
        attempt = Try(self._tables, self._threads, pace, seed, to_beat)
        if attempt.all_at_once() or attempt.in_stages():
            yield [problem.moves[move].name for move in attempt.way]


def planners(problem: MoveProblem, threads: int) -> list[Planner]:
    """The beam, unless the board is too large for a table of distances, or lacks a tile of the target."""
    is_stocked = Counter(value for _, value in problem.wanted) <= Counter(problem.start)
    fits = problem.shape.size <= _MOST_CELLS and 0 < len(problem.moves) <= _MOST_MOVES
    return [RoutePlanner(problem, threads)] if is_stocked and fits else []
