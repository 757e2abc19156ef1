"""Plans to a chosen goal, for a model that cannot find the best plan in time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from gridproof.models.cnf.recipe import attempts
from gridproof.models.errors import Unsupported
from gridproof.models.findings import Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.arguments import bounding, find_obstacle, length_bound
from gridproof.models.reductions.ends import least_travel
from gridproof.models.structure.costs import horizon_for
from gridproof.solvers.backends.drivers import Names, deepen
from gridproof.solvers.backends.horizons import SolveAttempt, plan_within
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import Meter, OutOfEffort

_FIRST_EFFORT = 10_000  # of each call
_MOST_EFFORT = 10**9
_MOST_MOVES_OF_A_STAGE = 8  # by its bound, unless it places just one tile
_SWAPS_A_CUT = 2  # in a first plan
_SPARE_MOVES = 2  # beyond the bound on the length, in a brief try

Target = tuple[int | None, ...]


class Router:
    """Each call of the solver has a limited effort, so that the engine can pause between them."""

    def __init__(self, problem: MoveProblem, request: Request, meter: Meter, solve: SolveAttempt) -> None:
        self._whole = problem
        self._problem = replace(problem, conditions=())
        self.request = request
        self._meter = meter
        self._solve = solve

    def tries(self) -> Iterator[Request]:
        """With ever more effort. Raises OutOfEffort if the caller is never content."""
        effort = _FIRST_EFFORT
        while effort < _MOST_EFFORT:
            self._meter.spend()
            yield self.request.but(effort=effort)
            effort *= 4
        raise OutOfEffort

    def _length_bound(self, problem: MoveProblem) -> int:
        return length_bound(problem, bounding(self.request.settings.left_out)).cost

    def _plan_within(
        self, problem: MoveProblem, request: Request, horizon: int, limit: int | None
    ) -> Names | None:
        self._meter.spend(1 + horizon * problem.shape.size)  # for building the model
        return plan_within(self._solve, problem, request, horizon, limit)

    def _shortest(self, stage: MoveProblem, request: Request) -> Names | None:
        """None if that takes too much effort, or too large a model."""
        find = partial(self._plan_within, stage, request, limit=None)
        with suppress(OutOfEffort, Unsupported):
            findings = deepen(stage, request.but(bound=self._length_bound(stage)), find)
            return next(found.moves for found in findings if isinstance(found, Plan))
        return None

    def _learnt(self, moves: Names) -> Plan:
        self.request.learn(Plan(moves), self._problem)
        return Plan(moves)

    def in_few_waves(self) -> Iterator[Plan]:
        """Ever shorter plans to any goal of the rules, where the model has waves. Many swaps fit in a few."""
        problem = self._whole
        horizon = _SWAPS_A_CUT * (problem.shape.height + problem.shape.width)
        with suppress(OutOfEffort, Unsupported):
            while problem.conditions:
                attempt, *_ = attempts(problem, None, horizon, self.request.settings.left_out)
                plan = self._solve(problem, attempt, next(self.tries())) if attempt.most_waves else None
                if plan is None:
                    return
                yield self._learnt(plan)
                horizon = len(plan) - 1

    def in_stages(self, target: Target) -> Iterator[Plan]:
        """Any plan. A stage puts more tiles in their places: all at first, and half as many if it fails."""
        whole = replace(self._problem, target=target)
        if find_obstacle(whole):
            return
        plan: list[str] = []
        board = list(whole.start)
        placed = 0
        stride = len(whole.wanted)
        tries = self.tries()
        request = next(tries)
        while placed < len(whole.wanted):
            wanted = dict(whole.wanted[: placed + stride])
            stage = replace(whole, start=tuple(board), target=tuple(map(wanted.get, range(len(board)))))
            is_too_long = stride > 1 and self._length_bound(stage) > _MOST_MOVES_OF_A_STAGE
            found = None if is_too_long else self._shortest(stage, request)
            if found is not None:
                for name in found:
                    whole.allowed[name].play(board)
                plan += found
                placed += stride
            elif stride > 1:
                stride = (stride + 1) // 2
            else:
                request = next(tries)
        yield self._learnt(tuple(plan))

    def _cheaper(self, target: Target, request: Request, spare_moves: int | None) -> Iterator[Plan]:
        """Plans that each beat the best that is known, until there is none."""
        problem = replace(self._problem, target=target)
        if find_obstacle(problem, request.settings.left_out):
            return
        shortest = self._length_bound(problem)
        while (best := self.request.known.best_cost or 0) > least_travel(problem):
            horizon = horizon_for(problem, best - 1, None if spare_moves is None else shortest + spare_moves)
            plan = self._plan_within(problem, request, horizon, best - 1) if horizon >= shortest else None
            if plan is None:
                return
            yield self._learnt(plan)

    def briefly(self, target: Target) -> Iterator[Plan]:
        """Better plans that have few moves and are soon found."""
        with suppress(OutOfEffort, Unsupported):
            yield from self._cheaper(target, next(self.tries()), _SPARE_MOVES)

    def to_the_end(self, target: Target) -> Iterator[Plan]:
        """Better plans. When it ends, no plan to the target beats the best that is known."""
        for request in self.tries():
            with suppress(OutOfEffort):
                yield from self._cheaper(target, request, None)
                return
