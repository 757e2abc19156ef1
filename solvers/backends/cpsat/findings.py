"""Choose the CP-SAT model for a problem, and turn its solutions into findings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf

from gridproof.models.cnf.recipe import Attempt, every_plan_recipe, plan_recipe
from gridproof.models.cpsat.fill_model import FillModel, Style
from gridproof.models.cpsat.plan_model import PlanModel
from gridproof.models.errors import Unsupported
from gridproof.models.findings import NO_FILL, Bound, Fill, Finding, GaveUp, Plan
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions import cycles, order
from gridproof.models.reductions.classes import merged
from gridproof.solvers.backends.cpsat.ends import ByTravel, by_cycles
from gridproof.solvers.backends.cpsat.search import (
    all_solutions,
    cheap_solutions,
    improving_solutions,
    one_solution,
)
from gridproof.solvers.backends.drivers import listed
from gridproof.solvers.backends.horizons import by_horizons
from gridproof.solvers.backends.routes import Router
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import Meter, OutOfEffort

_BRIEF_EFFORT = 1500  # a few tenths of a second
_DISAGREEMENT = GaveUp("two searches by CP-SAT disagree on the least cost, so neither is believed")


def _fill_model(problem: FillProblem, request: Request, for_listing: bool = False) -> FillModel:
    return FillModel(problem, request.settings.plain, request.settings.left_out, for_listing)


def find_fill(problem: FillProblem, request: Request) -> tuple[int, ...] | None:
    """A fill, or None if there is none."""
    fill = _fill_model(problem, request)
    # Most puzzles yield to one of these before the full search would have finished its presolve.
    for attempt, style in enumerate(fill.brief_styles):
        effort = _BRIEF_EFFORT if request.budget.effort is None else min(request.budget.effort, _BRIEF_EFFORT)
        brief = request.but(effort=effort, seed=request.settings.seed ^ attempt)
        with suppress(OutOfEffort):
            return one_solution(fill.rules, brief, fill.board, style)
    style = fill.prepare_long_search(request.known.hint)
    if request.known.hint:  # the local search that gave it is still running, and keeps half the cores
        request = request.but(workers=max(1, request.budget.cores // 2))
    return one_solution(fill.rules, request, fill.board, style)


def find_plan(problem: MoveProblem, attempt: Attempt, request: Request) -> tuple[str, ...] | None:
    """A plan that the attempt's model allows, or None if it has no solution."""
    plan = PlanModel(problem, attempt)
    return one_solution(plan.rules, request, plan.moves, Style.LIGHT, plan.encoding.horizon)


def _cheapest_fill(problem: FillProblem, request: Request) -> Iterator[Finding]:
    """One search finds cheap fills. A second, whose claims are believed, starts afresh for the bounds.

    Telling it to beat the first one's cost made its proofs far slower.
    """
    fill = _fill_model(problem, request)
    least = inf
    claimed = -inf  # the first search's word that no fill is cheaper than this
    with suppress(OutOfEffort):
        for board in cheap_solutions(fill.rules, request, fill.board):
            least = problem.cost_of(board) or 0
            yield Fill(board)
        claimed = least

    proved = None
    for found in improving_solutions(fill.rules, request, fill.board):
        if not isinstance(found, int):
            proved = problem.cost_of(found) or 0
            if proved < least:
                least = proved
                yield Fill(found)
        elif found >= claimed:  # a lower one might meet a fill that is in dispute
            yield Bound(found)
    if least < claimed:
        yield _DISAGREEMENT
    else:
        yield NO_FILL if proved is None else Bound(proved)


def solve(problem: Problem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Answers and bounds, until they meet."""
    left_out = request.settings.left_out
    if isinstance(problem, MoveProblem) and cycles.serves(problem, left_out):
        yield from by_cycles(merged(problem, left_out), request)
    elif isinstance(problem, MoveProblem):
        yield from by_horizons(problem, request, find_plan, find_fill)
    elif problem.cost is not None:
        yield from _cheapest_fill(problem, request)
    else:
        board = find_fill(problem, request)
        yield NO_FILL if board is None else Fill(board)


def solve_by_route(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Plans to the nearest goals, and the bound of `ends@1`."""
    problem = merged(problem, request.settings.left_out)
    if not cycles.serves(problem, request.settings.left_out):
        with suppress(OutOfEffort, Unsupported):  # the main search gives the reason
            yield from ByTravel(problem, Router(problem, request, meter, find_plan))


def _best_plans(problem: MoveProblem, request: Request, is_ordered: bool) -> Iterator[Finding]:
    """The moves decide every other variable, so each plan is one solution."""
    cost, left_out = request.known.best_cost or 0, request.settings.left_out
    recipe = every_plan_recipe(problem, cost, left_out)
    plan = PlanModel(problem, Attempt(recipe, cost, request.settings.max_moves))
    if is_ordered and order.NAME not in left_out and len(problem.moves) <= order.MOST_MOVES:
        plan.order_neighbours()
    return listed(map(Plan, all_solutions(plan.rules, request, plan.moves, plan.encoding.horizon)))


def list_answers(problem: Problem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Every fill, or a plan to each final board of an optimal plan."""
    if isinstance(problem, MoveProblem):
        return _best_plans(problem, request, is_ordered=True)
    fill = _fill_model(replace(problem, cost=None), request, for_listing=True)
    return listed(map(Fill, all_solutions(fill.rules, request, fill.board)))


def list_plans(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Every optimal plan."""
    return _best_plans(problem, request, is_ordered=False)


def allows(problem: MoveProblem, moves: Sequence[int], cost: int, request: Request) -> bool:
    """Whether the model for plans of this length and cost has a solution with these moves assumed."""
    recipe = plan_recipe(problem, cost, request.settings.left_out)
    plan = PlanModel(problem, Attempt(recipe, cost, len(moves)))
    plan.model.add_assumptions([played[move] for played, move in zip(plan.played, moves, strict=True)])
    return one_solution(plan.rules, request, plan.moves, Style.LIGHT, len(moves)) is not None


def build(
    problem: Problem, limit: int | None, max_moves: int | None, request: Request
) -> FillModel | PlanModel:
    """The model of the answers within these limits, with its objective. A move puzzle needs at least one."""
    if isinstance(problem, FillProblem):
        limited = problem if limit is None else replace(problem.costing_at_most(limit), cost=problem.cost)
        return _fill_model(limited, request)
    recipe = plan_recipe(problem, limit, request.settings.left_out)
    plan = PlanModel(problem, Attempt(recipe, limit, max_moves))
    plan.model.minimize(plan.cost())
    return plan


def export(problem: Problem, limit: int | None, max_moves: int | None, request: Request) -> str:
    """The model as a text protocol buffer."""
    return str(build(problem, limit, max_moves, request).model.proto)
