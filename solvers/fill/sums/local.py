"""Complete a fill of distinct values under linear rules, by a local search with a walk on each core.

A walk deals the unused values to the blanks at random, so that all cells differ, and then swaps values until
every linear rule holds. It is blind to any other rule. If its board breaks one, a new walk takes its place,
and may have better luck. No walk can show that there is no fill.

The walks go on in rounds. Between rounds, the search looks at their boards and counts its effort.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count

from gridproof.models.errors import Unsupported
from gridproof.models.findings import Fill, Finding, GaveUp, Hint
from gridproof.models.problem import FillProblem
from gridproof.models.reductions import totals
from gridproof.models.reductions.arguments import by_counting
from gridproof.models.rules import tree
from gridproof.models.structure.linear import LinearForm, has_few_equations, linear_form
from gridproof.models.structure.tiles import all_cells_differ
from gridproof.runtime.threads import on_each
from gridproof.solvers.fill.sums.local_walk import SEARCH, Walk, WalkTables
from gridproof.solvers.request import AUTO, Request
from gridproof.solvers.schedule.engine import Engine
from gridproof.solvers.schedule.meter import Meter, Outlook
from gridproof.solvers.schedule.needs import Need

_FEW_BLANKS, _MANY_BLANKS = 16, 1000
_SWAPS_AT_FIRST = 100_000  # weighed in the first round, which takes a millisecond or two
_LONGEST_ROUND = 8  # rounds grow until they are this many times the first
_HINT_ROUND = 16  # most boards are done by then; for the rest, help the models and look for an obstacle
_MOST_BLANKS_FOR_MODELS = 150
_MOST_ROUNDS_BY_CHANCE = 29
_WALKS_PER_SEED = 2**32  # so that searches with different seeds share no walk


def is_likely(problem: FillProblem) -> bool:
    """Whether it is the best hope. Under many equations, nearly every swap breaks more than it mends."""
    blanks = problem.givens.count(None)
    has_equalities = any(isinstance(condition.test, tree.Equal) for condition in problem.conditions)
    if blanks <= _FEW_BLANKS or not has_equalities or not all_cells_differ(problem):
        return False
    return blanks > _MANY_BLANKS or has_few_equations(problem)


def _outlook(problem: FillProblem, request: Request) -> Outlook | None:
    if request.settings.backend == AUTO and not is_likely(problem):
        return None
    return Outlook.GOOD


def _round_numbers(problem: FillProblem, form: LinearForm) -> Iterable[int]:
    """Endless, unless some rule can hold only by chance and the models are likely to do better."""
    needs_luck = bool(form.others or form.congruences)
    if needs_luck and problem.givens.count(None) <= _MOST_BLANKS_FOR_MODELS:
        return range(1, _MOST_ROUNDS_BY_CHANCE + 1)
    return count(1)


class _Walks:
    """A walk for each core."""

    def __init__(self, problem: FillProblem, tables: WalkTables, request: Request) -> None:
        self._problem = problem
        self._tables = tables
        self._seeds = count(_WALKS_PER_SEED * request.settings.seed)
        self._walks = [self._new_walk() for _ in range(request.budget.cores)]

    def _new_walk(self) -> Walk:
        return Walk(self._tables, next(self._seeds))

    def proceed(self, steps: int) -> tuple[int, ...] | None:
        """Take so many steps on each. A fill, if one of them has come to one."""
        have_ended = on_each(partial(Walk.proceed, steps=steps), self._walks)
        for core, has_ended in enumerate(have_ended):
            if has_ended:
                board = self._walks[core].best_board()
                if not self._problem.broken_condition(board):
                    return board
                self._walks[core] = self._new_walk()
        return None

    def hint(self) -> Hint:
        """The best board of the first walk."""
        return Hint(self._walks[0].best_board())


def solve(problem: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """One fill, if the search happens on one."""
    form = linear_form(problem)
    if not form.equations or None not in problem.givens:
        raise Unsupported("it needs blanks, and rules that are sums")
    tables = WalkTables(problem, form)
    meter.wait_for(SEARCH)
    walks = _Walks(problem, tables, request)
    steps_at_first = max(1, _SWAPS_AT_FIRST // tables.swaps_per_step)
    for round_number in _round_numbers(problem, form):
        steps = meter.grant(steps_at_first * min(round_number, _LONGEST_ROUND))
        board = walks.proceed(steps)
        if board is not None:
            yield Fill(board)
            if problem.cost is not None:
                yield GaveUp("a local search does not show that a fill is the cheapest")
            return
        meter.spend(steps)
        if round_number == _HINT_ROUND:
            meter.outlook = lambda: Outlook.FAIR
            yield walks.hint()
            obstacle = by_counting(problem)
            if obstacle:
                yield obstacle
                return
    yield GaveUp("a local search found no fill")


ENGINE = Engine(
    solve=solve,
    needs=[Need(all_cells_differ, "it needs a rule that all cells differ")],
    relies_on=[totals.NAME],
    outlook=_outlook,
    speed=4e5,
)
