"""What the two models share, and the outer loops, to which an engine supplies only a yes-or-no search."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from gridproof.models.findings import (
    LONGER_IS_CHEAPER,
    NO_FILL,
    Bound,
    Complete,
    Fill,
    Fills,
    Finding,
    Plan,
    beyond_horizon,
)
from gridproof.models.problem import FillProblem, MoveProblem
from gridproof.models.reductions import ends, parity
from gridproof.models.reductions.arguments import bounding, length_bound
from gridproof.models.rules.bounds import bounds
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.goal import goal_is_target
from gridproof.solvers.request import AUTO, Request, Wanted
from gridproof.solvers.schedule.engine import Engine
from gridproof.solvers.schedule.meter import Meter, Outlook

Board = tuple[int, ...]
Names = tuple[str, ...]
FindPlan = Callable[[int, int | None], Names | None]
"""Finds a plan of at most so many moves that costs at most so much, where None is any cost."""

_MOST_CELLS_MODELLED = 144


@dataclass(frozen=True)
class Late:
    """A function whose module is imported only when it is called. With no name, a call only imports it."""

    module: str
    name: str | None = None

    def __call__(self, *arguments: Any) -> Any:
        module = import_module(self.module)
        return getattr(module, self.name)(*arguments) if self.name else None


def outlook_on_moves(problem: MoveProblem, request: Request, at_best: Outlook) -> Outlook | None:
    """For a model. It beats the direct searches only where they have little to guide them."""
    if problem.shape.size > _MOST_CELLS_MODELLED or (goal_is_target(problem) and not problem.is_restricted):
        is_hopeless = request.known.has_answer and request.settings.wanted is Wanted.OPTIMUM
        return None if is_hopeless else Outlook.REMOTE
    return Outlook.POOR if goal_is_target(problem) else at_best


def _outlook_on_routes(problem: MoveProblem, request: Request) -> Outlook | None:
    """It serves a model that the time limit cuts short. Under `auto`, the planners do that better."""
    settings = request.settings
    is_open_ended = settings.backend != AUTO and settings.max_moves is None and request.budget.effort is None
    is_modelled = problem.moves and problem.shape.size <= _MOST_CELLS_MODELLED
    if not is_open_ended or not is_modelled:
        return None
    return Outlook.FAIR if request.budget.cores == 1 else Outlook.POOR  # which starts late, on spare time


def model_engines(findings: str, speed: float, **traits: Any) -> tuple[Engine, Engine]:
    """A back end's main engine, and the one for its routes. `findings` names the module that they run."""
    setup = Late(findings)
    main = Engine(
        solve=Late(findings, "solve"),
        list_answers=Late(findings, "list_answers"),
        list_plans=Late(findings, "list_plans"),
        speed=speed,
        setup=setup,
        **traits,
    )
    by_route = Late(findings, "solve_by_route")
    routes = Engine(
        solve=by_route, outlook=_outlook_on_routes, relies_on=[ends.NAME], speed=speed, setup=setup
    )
    return main, routes


def halving(low: int, best: int, find: Callable[[int], tuple[Fill | Plan, int] | None]) -> Iterator[Finding]:
    """Close the gap between a bound and a cost. `find` gives an answer within a limit, and its cost."""
    yield Bound(low)
    while low < best:
        limit = (low + best - 1) // 2
        found = find(limit)
        if found is None:
            low = limit + 1
            yield Bound(low)
        else:
            answer, cost = found
            yield answer
            best = min(limit, cost)


def descend(
    problem: FillProblem, request: Request, find: Callable[[FillProblem], Board | None]
) -> Iterator[Finding]:
    """Any fill, and then the cheapest."""

    def find_within(limit: int) -> tuple[Fill, int] | None:
        board = find(problem.costing_at_most(limit))
        return None if board is None else (Fill(board), problem.cost_of(board) or 0)

    best = request.known.best_cost
    if best is None:
        board = find(replace(problem, cost=None))
        if board is None:
            yield NO_FILL
            return
        yield Fill(board)
        best = problem.cost_of(board)
    if problem.cost is not None and best is not None:
        low, _ = bounds(problem.cost, problem.domains)
        yield from halving(low, best, find_within)


def deepen(problem: MoveProblem, request: Request, find: Callable[[int], Names | None]) -> Iterator[Finding]:
    """Try each length from the known bound on, so that the first plan is a shortest one."""
    length_parity = None if parity.NAME in request.settings.left_out else parity.length_parity(problem)
    length = 0
    while True:
        length = max(length, request.known.lower_bound)
        if length_parity not in (None, length % 2):
            length += 1
        if length > request.known.lower_bound:
            yield Bound(length)
        plan = find(length)
        if plan is not None:
            yield Plan(plan)
            return
        length += 1


def cheapen(problem: MoveProblem, request: Request, find: FindPlan) -> Iterator[Finding]:
    """Where moves have costs: a shortest plan, and then cheaper ones within ever longer horizons.

    A plan beyond a horizon has at least one move more, each at the least cost. So once no plan within the
    horizon beats the best, the bound is the lesser of the two costs.
    """
    settings = request.settings
    least = least_cost(problem)
    horizon = length_bound(problem, bounding(settings.left_out)).cost
    bound = max(horizon * least, request.known.lower_bound)
    best = request.known.best_cost
    while best is not None or settings.allows(horizon):
        while best is None or best > bound:
            plan = find(horizon, None if best is None else best - 1)
            if plan is None:
                break
            if not settings.allows(len(plan)):
                yield LONGER_IS_CHEAPER
                return
            best = problem.cost_of_plan(plan)
            yield Plan(plan)
        bound = max(bound, (horizon + 1) * least)
        if best is not None and best <= bound:
            yield Bound(best)
            return
        yield Bound(bound)
        horizon = (
            horizon + 1 if best is None else _longer_horizon(horizon, (best - 1) // least, settings.max_moves)
        )
    yield beyond_horizon(settings.max_moves)


def _longer_horizon(horizon: int, longest: int, max_moves: int | None) -> int:
    """Half as long again, but with a stop at `max_moves`, so that the best within it is found."""
    longer = min(horizon + 1 + horizon // 2, longest)
    return min(longer, max_moves) if max_moves is not None and horizon < max_moves else longer


def listed(answers: Iterable[Fill | Fills | Plan]) -> Iterator[Finding]:
    """The answers, and then the claim that they were all."""
    yield from answers
    yield Complete()


def fill_engine(fills: Callable[[FillProblem, Request, Meter], Iterator[Board]], **traits: Any) -> Engine:
    """`fills` gives every fill, whatever it costs. That is enough to list them, and to find the cheapest."""

    def solve(problem: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
        return descend(problem, request, lambda question: next(fills(question, request, meter), None))

    def list_answers(problem: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
        return listed(map(Fill, fills(problem, request, meter)))

    return Engine(solve=solve, list_answers=list_answers, **traits)
