"""The outer loops that back ends share: each supplies only a yes-or-no search."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count

from gridproof.models.errors import Unsupported, counted
from gridproof.models.findings import NO_FILL, Bound, Complete, Fill, Finding, GaveUp, Impossible, Plan
from gridproof.models.problem import FillProblem, MoveProblem
from gridproof.models.reductions import arrangement, classes, parity
from gridproof.models.reductions.arguments import bounding, length_bound
from gridproof.models.rules.bounds import bounds
from gridproof.models.structure.costs import least_cost
from gridproof.solvers.options import Options, OutOfEffort

FindFill = Callable[[FillProblem, Options], tuple[int, ...] | None]
FindPlan = Callable[[MoveProblem, int, Options], tuple[str, ...] | None]
FindCheapPlan = Callable[[MoveProblem, int, int | None, Options], tuple[str, ...] | None]
"""Finds a plan of at most so many moves that costs at most so much, where None is any cost."""

NO_ARRANGEMENT = Impossible("no arrangement of these tiles meets the rules")
LONGER_IS_CHEAPER = GaveUp("a plan with more moves than are allowed costs less")
_FAILURES_BEFORE_DOUBT = 4
_ARRANGEMENT_EFFORT = 20_000


def beyond_horizon(options: Options) -> GaveUp:
    """What to say when the lower bound has passed `options.max_moves`."""
    return GaveUp(f"no plan of at most {counted(options.max_moves or 0, 'move')} exists; a longer one may")


def merged(problem: MoveProblem, options: Options) -> MoveProblem:
    """The problem over classes of tiles, unless those are left out."""
    return problem if classes.NAME in options.left_out else classes.merge_classes(problem)


def descend(problem: FillProblem, options: Options, find: FindFill) -> Iterator[Finding]:
    """Any fill, and then the cheapest by halving the gap between the bound and the best that is known."""
    best = options.best_cost
    if best is None:
        board = find(replace(problem, cost=None), options)
        if board is None:
            yield NO_FILL
            return
        yield Fill(board)
        best = problem.cost_of(board)
    if problem.cost is None or best is None:
        return
    low, _ = bounds(problem.cost, problem.domains)
    yield Bound(low)
    while low < best:
        limit = (low + best - 1) // 2
        board = find(problem.costing_at_most(limit), options)
        if board is None:
            low = limit + 1
            yield Bound(low)
        else:
            yield Fill(board)
            best = min(limit, problem.cost_of(board) or 0)


def cannot_be_arranged(problem: MoveProblem, options: Options, find: FindFill) -> bool:
    """A short try at the one way in which a search by length can show that no length will do."""
    if not problem.conditions or arrangement.NAME in options.left_out or options.is_solvable:
        return False
    with suppress(OutOfEffort, Unsupported):
        effort = min(options.effort or _ARRANGEMENT_EFFORT, _ARRANGEMENT_EFFORT)
        return (
            find(arrangement.arrangement(merged(problem, options)), replace(options, effort=effort)) is None
        )
    return False


def deepen(
    problem: MoveProblem, options: Options, first: int, find_plan: FindPlan, find_fill: FindFill
) -> Iterator[Finding]:
    """Try each horizon from `first`, a lower bound, so that the first plan is a shortest one."""
    length_parity = None if parity.NAME in options.left_out else parity.length_parity(problem)
    stride = 2 if length_parity == first % 2 else 1
    for failures, horizon in enumerate(count(first, stride)):
        if failures == _FAILURES_BEFORE_DOUBT and cannot_be_arranged(problem, options, find_fill):
            yield NO_ARRANGEMENT
            return
        if not options.allows(horizon):
            yield beyond_horizon(options)
            return
        plan = find_plan(problem, horizon, options)
        if plan is not None:
            yield Plan(plan)
            return
        yield Bound(horizon + stride)


def cheapen(
    problem: MoveProblem, options: Options, find_plan: FindCheapPlan, find_fill: FindFill
) -> Iterator[Finding]:
    """Where moves have costs: a shortest plan, and then cheaper ones within ever longer horizons.

    A plan beyond a horizon has at least one move more, each at the least cost. So once no plan within the
    horizon beats the best, the bound is the lesser of the two costs.
    """
    least = least_cost(problem)
    horizon = length_bound(problem, bounding(options.left_out)).cost
    bound = horizon * least
    best = None
    for failures in count():
        if (
            best is None
            and failures == _FAILURES_BEFORE_DOUBT
            and cannot_be_arranged(problem, options, find_fill)
        ):
            yield NO_ARRANGEMENT
            return
        if best is None and not options.allows(horizon):
            yield beyond_horizon(options)
            return
        while best is None or best > bound:
            plan = find_plan(problem, horizon, None if best is None else best - 1, options)
            if plan is None:
                break
            if not options.allows(len(plan)):
                yield LONGER_IS_CHEAPER
                return
            best = problem.cost_of_plan(plan)
            yield Plan(plan)
        bound = (horizon + 1) * least
        if best is not None and best <= bound:
            yield Bound(best)
            return
        yield Bound(bound)
        horizon = horizon + 1 if best is None else _longer_horizon(horizon, (best - 1) // least, options)


def _longer_horizon(horizon: int, longest: int, options: Options) -> int:
    """Half as long again, but with a stop at `options.max_moves`, so that the best within it is found."""
    longer = min(horizon + 1 + horizon // 2, longest)
    return (
        min(longer, options.max_moves)
        if options.max_moves is not None and horizon < options.max_moves
        else longer
    )


def listed(answers: Iterable[Fill | Plan]) -> Iterator[Finding]:
    """The answers, and then the claim that they were all."""
    yield from answers
    yield Complete()
