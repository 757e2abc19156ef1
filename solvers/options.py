"""What a method is told besides the problem."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import inf

from gridproof.models import reductions
from gridproof.models.findings import Bound, Fill, Hint, Plan
from gridproof.models.problem import FillProblem, MoveProblem, Problem


@dataclass(frozen=True)
class Options:
    """The parent keeps the time limit, by killing the worker. `deadline` only helps to plan for it."""

    workers: int | None = None
    seed: int = 0
    effort: int | None = None  # search nodes or conflicts, for each search that a method starts
    max_moves: int | None = None
    optimum: int = 0  # for a listing of plans: the least cost, which is known by then
    plain: bool = False  # use no reduction
    without: frozenset[str] = frozenset()  # reductions, methods and back ends to leave out
    sat_solver: str | None = None  # a solver of PySAT, or the absolute path of a program
    cpsat: Mapping[str, str] = field(default_factory=dict)  # parameters, with their values as text
    part: tuple[int, int] = (0, 1)  # of a tally: which share it counts, of how many
    deadline: float = inf  # by time.monotonic, which processes share
    patience: float = inf  # the seconds after which a search that has found no answer makes way for another
    # What other methods have found so far:
    lower_bound: int = 0
    is_solvable: bool = False
    best_cost: int | None = None
    hint: tuple[int, ...] | None = None

    def knowing(self, finding: object, problem: Problem) -> "Options":
        """These options, with what a finding can tell a later method."""
        match finding:
            case Bound(cost):
                return replace(self, lower_bound=max(cost, self.lower_bound))
            case Hint(board):
                return replace(self, hint=board)
            case Plan(moves) if isinstance(problem, MoveProblem):
                cost = problem.cost_of_plan(moves)
                best = cost if self.best_cost is None else min(cost, self.best_cost)
                return replace(self, is_solvable=True, best_cost=best)
            case Fill(board) if isinstance(problem, FillProblem):
                costs = [cost for cost in (problem.cost_of(board), self.best_cost) if cost is not None]
                return replace(self, is_solvable=True, best_cost=min(costs, default=None))
        return self

    @property
    def cores(self) -> int:
        """How many cores to use: as many as were asked for, or else all."""
        available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.workers or available or 1

    @property
    def left_out(self) -> frozenset[str]:
        """All that is not to be used."""
        return self.without | reductions.EVERY if self.plain else self.without

    def allows(self, length: int) -> bool:
        """Whether a plan may be so long."""
        return self.max_moves is None or length <= self.max_moves


class OutOfEffort(Exception):
    """A search has used the work that it was allowed."""


class SolverFailed(Exception):
    """Someone else's solver gave nothing that can be used. The message says what it did."""


class Meter:
    """Counts the steps of a search against its effort. None is no limit."""

    def __init__(self, effort: int | None) -> None:
        self._left = effort

    def grant(self, steps: int) -> int:
        """How many of these steps to try. One more than is left, so that spending them ends the search."""
        return steps if self._left is None else min(steps, self._left + 1)

    def spend(self, steps: int = 1) -> None:
        """Raises OutOfEffort if these steps are more than were left."""
        if self._left is not None:
            self._left -= steps
            if self._left < 0:
                raise OutOfEffort
