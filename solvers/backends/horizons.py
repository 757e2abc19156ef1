"""How either model is asked for a plan, horizon by horizon."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from graphlib import CycleError

from gridproof.models.cnf.recipe import Attempt, attempts
from gridproof.models.errors import Unsupported
from gridproof.models.findings import NO_ARRANGEMENT, Bound, Finding
from gridproof.models.problem import FillProblem, MoveProblem
from gridproof.models.reductions import arrangement
from gridproof.models.reductions.classes import merged
from gridproof.runtime import calls
from gridproof.solvers.backends.drivers import Board, Names, cheapen, deepen
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import OutOfEffort

SolveAttempt = Callable[[MoveProblem, Attempt, Request], Names | None]
"""Finds a plan that an attempt's model allows."""

_FAILURES_BEFORE_DOUBT = 4
_ARRANGEMENT_EFFORT = 20_000


def plan_within(
    solve: SolveAttempt, problem: MoveProblem, request: Request, horizon: int, limit: int | None
) -> Names | None:
    """A plan within the horizon and the limit on its cost, or None if there is none."""
    for attempt in attempts(problem, limit, horizon, request.settings.left_out):
        with suppress(CycleError), calls.labelled(model=attempt.name):
            plan = solve(problem, attempt, request)
            if plan is not None or attempt.most_waves is None:
                return plan
    raise AssertionError("the last attempt is exact")


def by_horizons(
    problem: MoveProblem,
    request: Request,
    solve: SolveAttempt,
    find_fill: Callable[[FillProblem, Request], Board | None],
) -> Iterator[Finding]:
    """A model's search for the cheapest plan.

    It can never run out of horizons. So while they fail, it tries ever harder to show that the goal cannot
    even be laid out.
    """
    left_out = request.settings.left_out
    is_in_doubt = (
        bool(problem.conditions) and arrangement.NAME not in left_out and not request.known.has_answer
    )
    find_plan = partial(plan_within, solve, problem, request)
    if problem.costs:
        findings = cheapen(problem, request, find_plan)
    else:
        findings = deepen(problem, request, lambda length: find_plan(length, None))
    for failures, finding in enumerate(findings, 1):
        yield finding
        is_in_doubt = is_in_doubt and isinstance(finding, Bound)
        if is_in_doubt and failures % _FAILURES_BEFORE_DOUBT == 0:
            effort = _ARRANGEMENT_EFFORT * 4 ** (failures // _FAILURES_BEFORE_DOUBT - 1)
            brief = request.but(effort=min(effort, request.budget.effort or 2**30))
            with suppress(OutOfEffort, Unsupported):
                if find_fill(arrangement.arrangement(merged(problem, left_out)), brief) is None:
                    yield NO_ARRANGEMENT
                    return
                is_in_doubt = False
