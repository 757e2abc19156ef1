"""Choose the CP-SAT model for a problem, and turn its solutions into findings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf

from gridproof.models.findings import NO_FILL, Bound, Complete, Fill, Finding, GaveUp, Plan
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions.waves import useful_waves
from gridproof.models.structure.costs import horizon_for
from gridproof.solvers.cpsat.fill_model import FillModel
from gridproof.solvers.cpsat.layers import Layers
from gridproof.solvers.cpsat.plan_model import PlanModel
from gridproof.solvers.cpsat.search import (
    Style,
    all_solutions,
    cheap_solutions,
    improving_solutions,
    one_solution,
)
from gridproof.solvers.cpsat.wave_model import WaveModel
from gridproof.solvers.options import Options, OutOfEffort
from gridproof.solvers.search.drivers import cheapen, deepen, merged

_BRIEF_EFFORT = 1500  # a few tenths of a second
_DISAGREEMENT = GaveUp("two searches by CP-SAT disagree on the least cost, so neither is believed")


def find_fill(problem: FillProblem, options: Options) -> tuple[int, ...] | None:
    """A fill, or None if there is none."""
    fill = FillModel(problem, options)
    # Most puzzles yield to one of these before the full search would have finished its presolve.
    for attempt, style in enumerate(fill.brief_styles):
        effort = _BRIEF_EFFORT if options.effort is None else min(options.effort, _BRIEF_EFFORT)
        brief = replace(options, effort=effort, seed=options.seed ^ attempt)
        with suppress(OutOfEffort):
            return one_solution(fill.rules, brief, fill.board, style)
    style = fill.prepare_long_search(options.hint)
    if options.hint:  # the local search that gave it is still running, and keeps half the cores
        options = replace(options, workers=max(1, options.cores // 2))
    return one_solution(fill.rules, options, fill.board, style)


def _plan_model(problem: MoveProblem, limit: int | None, max_moves: int | None, options: Options) -> Layers:
    """The model in waves where the goal is rules alone and waves apply, and else one move a step."""
    horizon = horizon_for(problem, limit, max_moves)
    problem = merged(problem, options)
    waves = useful_waves(problem, options.left_out)
    if waves:
        return WaveModel(problem, horizon, waves, options.left_out)
    return PlanModel(problem, horizon, options.left_out, limit)


def _find_cheap_plan(
    problem: MoveProblem, horizon: int, limit: int | None, options: Options
) -> tuple[str, ...] | None:
    plan = _plan_model(problem, limit, horizon, options)
    return one_solution(plan.rules, options, plan.moves, Style.LIGHT, plan.horizon)


def _find_plan(problem: MoveProblem, horizon: int, options: Options) -> tuple[str, ...] | None:
    return _find_cheap_plan(problem, horizon, None, options)


def _cheapest_fill(problem: FillProblem, options: Options) -> Iterator[Finding]:
    """One search finds cheap fills. A second, whose claims are believed, starts afresh for the bounds.

    Telling it to beat the first one's cost made its proofs far slower.
    """
    fill = FillModel(problem, options)
    least = inf
    claimed = -inf  # the first search's word that no fill is cheaper than this
    with suppress(OutOfEffort):
        for board in cheap_solutions(fill.rules, options, fill.board):
            least = problem.cost_of(board) or 0
            yield Fill(board)
        claimed = least

    proved = None
    for found in improving_solutions(fill.rules, options, fill.board):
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


def solve(problem: Problem, options: Options) -> Iterator[Finding]:
    """Answers and bounds, until they meet."""
    if isinstance(problem, MoveProblem) and problem.costs:
        yield from cheapen(problem, options, _find_cheap_plan, find_fill)
    elif isinstance(problem, MoveProblem):
        yield from deepen(problem, options, options.lower_bound, _find_plan, find_fill)
    elif problem.cost is not None:
        yield from _cheapest_fill(problem, options)
    else:
        board = find_fill(problem, options)
        yield NO_FILL if board is None else Fill(board)


def list_answers(problem: Problem, options: Options) -> Iterator[Finding]:
    """Every fill, or a plan to each final board within `options.optimum`."""
    if isinstance(problem, FillProblem):
        fill = FillModel(replace(problem, cost=None), options, for_listing=True)
        yield from map(Fill, all_solutions(fill.rules, options, fill.board))
    else:
        horizon = horizon_for(problem, options.optimum, options.max_moves)
        plan = PlanModel(problem, horizon, options.left_out, options.optimum)
        yield from map(Plan, all_solutions(plan.rules, options, plan.moves, plan.horizon))
    yield Complete()


def list_plans(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Every optimal plan. The moves decide every other variable, so each plan is one solution."""
    horizon = horizon_for(problem, options.optimum, options.max_moves)
    plan = PlanModel(problem, horizon, options.left_out, options.optimum, every_plan=True)
    yield from map(Plan, all_solutions(plan.rules, options, plan.moves, plan.horizon))
    yield Complete()


def allows(problem: MoveProblem, moves: Sequence[int], cost: int, options: Options) -> bool:
    """Whether the model for plans of this length and cost has a solution with these moves assumed."""
    plan = _plan_model(problem, cost, len(moves), options)
    plan.model.add_assumptions([played[move] for played, move in zip(plan.played, moves, strict=True)])
    return one_solution(plan.rules, options, plan.moves, Style.LIGHT, plan.horizon) is not None


def build(problem: Problem, limit: int | None, max_moves: int | None, options: Options) -> FillModel | Layers:
    """The model of the answers within these limits. A move puzzle needs at least one."""
    if isinstance(problem, FillProblem):
        return FillModel(problem if limit is None else problem.costing_at_most(limit), options)
    return _plan_model(problem, limit, max_moves, options)
