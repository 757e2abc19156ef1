"""Solve a move puzzle by choosing where its tiles end, and only then how they get there."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice

from gridproof.models.cpsat.ends_model import CycleModel, TravelModel
from gridproof.models.cpsat.fill_model import Style
from gridproof.models.findings import NO_ARRANGEMENT, Bound, Finding, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import cycles
from gridproof.solvers.backends.cpsat.search import all_solutions, improving_solutions
from gridproof.solvers.backends.drivers import Board
from gridproof.solvers.backends.routes import Router
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import OutOfEffort

_GOALS_AT_ONCE = 20


def by_cycles(problem: MoveProblem, request: Request) -> Iterator[Finding]:
    """Ever shorter plans, and bounds, where `cycles@1` applies."""
    model = CycleModel(problem, request.settings.left_out)
    style = Style.LIGHT if problem.conditions else Style.LINEAR  # the relaxation sees cycles, but no rules
    plan = None
    for found in improving_solutions(model.rules, request, model.ends, style):
        if isinstance(found, int):
            yield Bound(found)
        else:
            plan = tuple(cycles.swaps_for(problem, found))
            yield Plan(plan)
    yield NO_ARRANGEMENT if plan is None else Bound(len(plan))


class ByTravel:
    """Find the nearest goal, which gives a bound and a plan. Then try every goal that might give a better."""

    def __init__(self, problem: MoveProblem, router: Router) -> None:
        self._problem = problem
        self._router = router
        self._known = router.request.known
        self._model = TravelModel(problem, router.request.settings.left_out)

    def _goal(self, ends: Sequence[int]) -> Board:
        return tuple(tile for _, tile in sorted(zip(ends, self._problem.start)))

    def _try(self, goal: Board) -> Iterator[Plan]:
        """Any plan if none is known, and what better ones a brief search finds."""
        if not self._known.has_answer:
            yield from self._router.in_stages(goal)
        yield from self._router.briefly(goal)

    def _nearest(self) -> Iterator[Finding]:
        """Each search that is cut short still gives a goal to try."""
        model = self._model
        for request in self._router.tries():
            ends = None
            is_nearest = False
            with suppress(OutOfEffort):
                for found in improving_solutions(model.rules, request, model.ends, Style.LINEAR):
                    if isinstance(found, int):
                        yield Bound(model.cost_of(found))
                    else:
                        ends = found
                is_nearest = True
                yield NO_ARRANGEMENT if ends is None else Bound(model.cost_of(model.travel_to(ends)))
            if ends is not None:
                yield from self._try(self._goal(ends))
            if is_nearest:
                return

    def _more_goals(self) -> list[Board]:
        """Some new ones, nearest first. If there is none, none is left that is near enough."""
        model = self._model
        if self._known.best_cost is not None:
            model.beat(self._known.best_cost)
        found: list[tuple[int, ...]] = []
        for request in self._router.tries():
            solutions = all_solutions(model.rules, request, model.ends, style=Style.LIGHT)
            with suppress(OutOfEffort), closing(solutions):
                for ends in islice(solutions, _GOALS_AT_ONCE):
                    found.append(ends)
                break
            if found:
                break
        return list(dict.fromkeys(map(self._goal, sorted(found, key=model.travel_to))))

    def __iter__(self) -> Iterator[Finding]:
        yield from self._router.in_few_waves()
        yield from self._nearest()
        self._model.model.clear_objective()  # type: ignore[no-untyped-call]
        tried: list[Board] = []
        while goals := self._more_goals():
            for goal in goals:
                yield from self._try(goal)
                self._model.rule_out(goal)
            tried += goals
        if self._known.best_cost is None:
            return
        for goal in tried:
            yield from self._router.to_the_end(goal)
        yield Bound(self._known.best_cost)
