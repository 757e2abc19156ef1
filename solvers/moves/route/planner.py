"""The planner for any moves, guards, costs and `always`. `beam` has the search, which needs numpy."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from gridproof.models.errors import Unsupported
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import classes, distance
from gridproof.runtime.kernels import Compiled
from gridproof.solvers.moves.planning import planner_engine
from gridproof.solvers.moves.route import beam_kernel
from gridproof.solvers.schedule.engine import TARGET, Need
from gridproof.solvers.schedule.meter import Pace

if TYPE_CHECKING:
    from gridproof.solvers.moves.route.tables import RouteTables

_MOST_MOVES = 10_000

ADVANCE = Compiled(beam_kernel.advance, "the beam search for any moves")


class RoutePlanner:
    """It looks at the problem only when it is first tried."""

    def __init__(self, problem: MoveProblem) -> None:
        self._problem = problem
        self.speed = 3e8 / (100 + problem.shape.size + len(problem.moves))  # boards a second, as timed
        self.least_seconds = max(0.01, 2e-6 * problem.shape.size**2)  # for the narrowest beam

    @cached_property
    def _tables(self) -> "RouteTables | None":
        """None if the kernel cannot take the rules."""
        from gridproof.solvers.moves.route.tables import RouteTables

        with suppress(Unsupported):
            return RouteTables(self._problem)
        return None

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[Sequence[str]]:
        """One try, sized to the pace."""
        from gridproof.solvers.moves.route.beam import Try

        problem = self._problem
        if all(problem.start[cell] == value for cell, value in problem.wanted):
            yield []
            return
        if self._tables is None:
            return
        attempt = Try(self._tables, pace, seed, to_beat)
        if attempt.all_at_once() or attempt.in_stages():
            yield [problem.moves[move].name for move in attempt.way]


def _takes(problem: MoveProblem) -> bool:
    is_stocked = Counter(value for _, value in problem.wanted) <= Counter(problem.start)
    return is_stocked and 0 < len(problem.moves) <= _MOST_MOVES


ENGINE = planner_engine(
    RoutePlanner,
    ADVANCE,
    setup_seconds=0.15,  # to import numpy
    needs=[TARGET, Need(_takes, "it needs the target's tiles, and not too many moves")],
    relies_on=[classes.NAME, distance.NAME],
    outdone_by=["shift-beam", "weaving"],
)
