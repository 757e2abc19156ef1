"""Complete a fill of distinct values under linear rules, with a walk on each core."""

from collections.abc import Iterator
from functools import partial
from itertools import count

from gridproof.models.errors import Unsupported
from gridproof.models.findings import Fill, Finding, GaveUp, Hint
from gridproof.models.problem import FillProblem
from gridproof.models.reductions.arguments import by_counting
from gridproof.models.rules import tree
from gridproof.models.structure.linear import linear_form
from gridproof.runtime.threads import on_each
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.special.sums.local_walk import Landscape, Walk

_MOST_CELLS, _MOST_BLANKS_FOR_MODELS = 65_536, 150
_WORK_AT_ONCE = 100_000  # swaps weighed, which take a millisecond or two
_ROUND_OF_DOUBT = 16  # most boards are done by then; for the rest, look for an obstacle and help the models
_MOST_ROUNDS_BY_CHANCE = 30  # where other rules must happen to hold


def _has_equalities(problem: FillProblem) -> bool:
    """A glance, which spares a large board the work of seeing whether they are sums."""
    return any(isinstance(condition.test, tree.Equal) for condition in problem.conditions)


EQUALITIES = Need(_has_equalities, "it needs rules that are sums")


def solve(problem: FillProblem, options: Options) -> Iterator[Finding]:
    """One fill, if the search happens on one."""
    if problem.shape.size > _MOST_CELLS:
        raise Unsupported("it fills a board of moderate size with distinct values")
    if not (form := linear_form(problem)).equations or None not in problem.givens:
        raise Unsupported("it needs blanks, and rules that are sums")
    landscape, seeds, meter = Landscape(problem, form), count(2**32 * options.seed), Meter(options.effort)
    walks = [Walk(landscape, next(seeds)) for _ in range(options.cores)]
    steps = max(1, _WORK_AT_ONCE // landscape.work)
    is_by_chance = (form.others or form.congruences) and len(landscape.blanks) <= _MOST_BLANKS_FOR_MODELS
    for number in range(1, _MOST_ROUNDS_BY_CHANCE) if is_by_chance else count(1):
        granted = meter.grant(steps * min(number, 8))
        for at, is_done in enumerate(on_each(partial(Walk.proceed, steps=granted), walks)):
            if is_done and not problem.broken_condition(board := walks[at].closest):
                yield Fill(board)
                if problem.cost is not None:
                    yield GaveUp("a local search does not show that a fill is the cheapest")
                return
            if is_done:  # a rule that is no sum is broken, and only chance can mend that
                walks[at] = Walk(landscape, next(seeds))
        meter.spend(granted)
        if number == _ROUND_OF_DOUBT:
            yield Hint(walks[0].closest)
            obstacle = by_counting(problem)
            if obstacle:
                yield obstacle
                return
    yield GaveUp("a local search found no fill")
