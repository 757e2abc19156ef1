"""Choose the CP-SAT model for a problem, and turn its solutions into findings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf

from gridproof.models.cpsat.fill_model import FillModel, Style
from gridproof.models.cpsat.layers import Layers
from gridproof.models.cpsat.plan_model import PlanModel
from gridproof.models.cpsat.wave_model import WaveModel
from gridproof.models.findings import NO_FILL, Bound, Complete, Fill, Finding, GaveUp, Plan
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions.classes import merged
from gridproof.models.reductions.waves import useful_waves
from gridproof.models.structure.costs import horizon_for
from gridproof.solvers.backends.cpsat.search import (
    all_solutions,
    cheap_solutions,
    improving_solutions,
    one_solution,
)
from gridproof.solvers.backends.drivers import by_horizons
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


def _plan_model(problem: MoveProblem, limit: int | None, max_moves: int | None, request: Request) -> Layers:
    """The model in waves where the goal is rules alone and waves apply, and else one move a step."""
    horizon = horizon_for(problem, limit, max_moves)
    problem = merged(problem, request.settings.left_out)
    waves = useful_waves(problem, request.settings.left_out)
    if waves:
        return WaveModel(problem, horizon, waves, request.settings.left_out)
    return PlanModel(problem, horizon, request.settings.left_out, limit)


def _find_plan(
    problem: MoveProblem, request: Request, horizon: int, limit: int | None
) -> tuple[str, ...] | None:
    plan = _plan_model(problem, limit, horizon, request)
    return one_solution(plan.rules, request, plan.moves, Style.LIGHT, plan.horizon)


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
    if isinstance(problem, MoveProblem):
        yield from by_horizons(problem, request, partial(_find_plan, problem, request), find_fill)
    elif problem.cost is not None:
        yield from _cheapest_fill(problem, request)
    else:
        board = find_fill(problem, request)
        yield NO_FILL if board is None else Fill(board)


def list_answers(problem: Problem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Every fill, or a plan to each final board of an optimal plan."""
    if isinstance(problem, FillProblem):
        fill = _fill_model(replace(problem, cost=None), request, for_listing=True)
        yield from map(Fill, all_solutions(fill.rules, request, fill.board))
    else:
        horizon = horizon_for(problem, request.known.best_cost, request.settings.max_moves)
        plan = PlanModel(problem, horizon, request.settings.left_out, request.known.best_cost)
        yield from map(Plan, all_solutions(plan.rules, request, plan.moves, plan.horizon))
    yield Complete()


def list_plans(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Every optimal plan. The moves decide every other variable, so each plan is one solution."""
    horizon = horizon_for(problem, request.known.best_cost, request.settings.max_moves)
    plan = PlanModel(problem, horizon, request.settings.left_out, request.known.best_cost, every_plan=True)
    yield from map(Plan, all_solutions(plan.rules, request, plan.moves, plan.horizon))
    yield Complete()


def allows(problem: MoveProblem, moves: Sequence[int], cost: int, request: Request) -> bool:
    """Whether the model for plans of this length and cost has a solution with these moves assumed."""
    plan = _plan_model(problem, cost, len(moves), request)
    plan.model.add_assumptions([played[move] for played, move in zip(plan.played, moves, strict=True)])
    return one_solution(plan.rules, request, plan.moves, Style.LIGHT, plan.horizon) is not None


def build(problem: Problem, limit: int | None, max_moves: int | None, request: Request) -> FillModel | Layers:
    """The model of the answers within these limits. A move puzzle needs at least one."""
    if isinstance(problem, FillProblem):
        return _fill_model(problem if limit is None else problem.costing_at_most(limit), request)
    return _plan_model(problem, limit, max_moves, request)


def export(problem: Problem, limit: int | None, max_moves: int | None, request: Request) -> str:
    """The model as a text protocol buffer."""
    return str(build(problem, limit, max_moves, request).model.proto)
