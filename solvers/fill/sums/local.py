"""Complete a fill of distinct values under linear rules, by a local search with a walk on each core.

A walk deals the unused values to the blanks at random, so that all cells differ, and then swaps values until
every linear rule holds. It is blind to any other rule. If its board breaks one, a new walk takes its place,
and may have better luck. No walk can show that there is no fill.

The walks go on in rounds. Between rounds, the search looks at their boards and counts its effort.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, count
from math import log
from random import Random

from gridproof.models.errors import Unsupported
from gridproof.models.findings import Fill, Finding, GaveUp, Hint
from gridproof.models.problem import FillProblem
from gridproof.models.reductions import totals
from gridproof.models.reductions.arguments import by_counting
from gridproof.models.rules import tree
from gridproof.models.structure.linear import (
    CONSTANT,
    MOST_SUM,
    LinearForm,
    has_few_equations,
    linear_form,
    with_givens,
)
from gridproof.models.structure.tiles import all_cells_differ, givens_clash
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.runtime.threads import on_each
from gridproof.solvers.fill.sums import local_kernel as kernel
from gridproof.solvers.request import AUTO, Request
from gridproof.solvers.schedule.engine import Engine, Need
from gridproof.solvers.schedule.meter import Meter, Outlook

_MOST_SPAN = 2**20  # a table has an entry for each number from the least value to the largest
_PENALTY_IF_BROKEN = 60
_PENALTY_PER_LOG = 10  # of the error, which so weighs less than that the rule is broken at all
FEW_BLANKS, MANY_BLANKS = 16, 1000
_SWAPS_AT_FIRST = 100_000  # weighed in the first round, which takes a millisecond or two
_LONGEST_ROUND = 8  # rounds grow until they are this many times the first
_HINT_ROUND = 16  # most boards are done by then; for the rest, help the models and look for an obstacle
_MOST_BLANKS_FOR_MODELS = 150
_MOST_ROUNDS_BY_CHANCE = 29
_WALKS_PER_SEED = 2**32  # so that searches with different seeds share no walk

_Terms = list[tuple[int, int]]
"""The (slot, weight) pairs of one rule, or the (rule, weight) pairs of one slot."""

SEARCH = kernels.Compiled(kernel.search, "the local search")


def _unused_values(problem: FillProblem) -> list[int]:
    """The values that are not given, ascending. There is at least one for each blank."""
    if problem.values[-1] - problem.values[0] >= _MOST_SPAN:
        raise Unsupported("its values lie too far apart")
    unused = sorted(set(problem.values).difference(problem.givens))
    if givens_clash(problem, range(problem.shape.size)) or len(unused) < len(problem.blanks):
        raise Unsupported("the givens clash")
    return unused


def _terms_by_slot(by_rule: Sequence[_Terms], slots: int) -> list[_Terms]:
    by_slot: list[_Terms] = [[] for _ in range(slots)]
    for rule, terms in enumerate(by_rule):
        for slot, weight in terms:
            by_slot[slot].append((rule, weight))
    return by_slot


def _penalties() -> list[int]:
    """By the size of a rule's error."""
    sizes = range(1, kernel.PENALTIES)
    return [0, *(round(_PENALTY_IF_BROKEN + _PENALTY_PER_LOG * log(size)) for size in sizes)]


def _kernel_rules(by_rule: Sequence[_Terms], form: LinearForm, unused: Sequence[int]) -> kernel.Rules:
    by_slot = _terms_by_slot(by_rule, len(unused))
    signs = [kernel.EQUATION] * len(form.equations) + [kernel.LIMIT] * len(form.limits)
    numbers = range(unused[0], unused[-1] + 1)
    return kernel.Rules(
        first_slot=array("q", accumulate(map(len, by_rule), initial=0)),
        slots=array("q", [slot for terms in by_rule for slot, _ in terms]),
        slot_weights=array("q", [weight for terms in by_rule for _, weight in terms]),
        first_rule=array("q", accumulate(map(len, by_slot), initial=0)),
        rules=array("q", [rule for terms in by_slot for rule, _ in terms]),
        rule_weights=array("q", [weight for terms in by_slot for _, weight in terms]),
        signs=array("q", signs),
        values=array("q", unused),
        ranks=array("i", [bisect_left(unused, number) for number in numbers]),
        penalties=array("h", _penalties()),
    )


class _Walks:
    """A walk for each core, over slots. The blanks are the first slots, in the order of their cells."""

    def __init__(self, problem: FillProblem, form: LinearForm, request: Request) -> None:
        unused = _unused_values(problem)
        rows = [with_givens(row, problem.givens) for row in form.equations + form.limits]
        largest_value = max(-unused[0], unused[-1], 1)
        if any(sum(map(abs, row.values())) * largest_value > MOST_SUM for row in rows):
            raise Unsupported("its sums are too large")
        slot_of = {cell: slot for slot, cell in enumerate(problem.blanks)}
        self._problem = problem
        self._terms = [[(slot_of[cell], row[cell]) for cell in row if cell != CONSTANT] for row in rows]
        self._constants = [row.get(CONSTANT, 0) for row in rows]
        self._rules = _kernel_rules(self._terms, form, unused)
        self._search = SEARCH.given(self._rules)
        self._seeds = count(_WALKS_PER_SEED * request.settings.seed)
        self._walks = [self._new_walk() for _ in range(request.budget.cores)]

    @property
    def swaps_per_step(self) -> int:
        """About how many swaps a step weighs: for each slot of one rule, those along another rule."""
        return 1 + sum(len(terms) ** 2 for terms in self._terms) // len(self._terms)

    def _new_walk(self) -> kernel.Walk:
        """From a random deal of the values. Its seed decides every step of it."""
        random = Random(next(self._seeds))
        slots = len(self._rules.values)
        held = random.sample(range(slots), slots)
        slot_values = [self._rules.values[rank] for rank in held]
        errors = [
            constant + sum(weight * slot_values[slot] for slot, weight in terms)
            for constant, terms in zip(self._constants, self._terms)
        ]
        state = zeros("q", kernel.STATE_SIZE)
        state[kernel.FEWEST_BROKEN] = len(errors) + 1  # so that the first board is the best so far
        return kernel.Walk(
            held=array("i", held),
            holder=array("i", sorted(range(slots), key=lambda slot: held[slot])),
            errors=array("q", errors),
            broken=zeros("i", len(errors) + 1),
            tabu_until=zeros("q", slots),
            best_held=array("i", held),
            random=array("q", [random.getrandbits(63)]),
            state=state,
        )

    def _best_board(self, core: int) -> tuple[int, ...]:
        """The board of this core's walk that has broken the fewest linear rules so far."""
        slot_values = (self._rules.values[rank] for rank in self._walks[core].best_held)
        return tuple(next(slot_values) if given is None else given for given in self._problem.givens)

    def proceed(self, steps: int) -> tuple[int, ...] | None:
        """Take up to so many steps on each. A fill, if one of them has come to one."""
        rules_broken = on_each(lambda walk: self._search(walk, steps), self._walks)
        for core, broken in enumerate(rules_broken):
            if broken == 0:
                board = self._best_board(core)
                if not self._problem.broken_condition(board):
                    return board
                self._walks[core] = self._new_walk()
        return None

    def hint(self) -> Hint:
        """The best board of the first walk."""
        return Hint(self._best_board(0))


def is_likely(problem: FillProblem) -> bool:
    """Whether it is the best hope. Under many equations, nearly every swap breaks more than it mends."""
    blanks = problem.givens.count(None)
    has_equalities = any(isinstance(condition.test, tree.Equal) for condition in problem.conditions)
    if blanks <= FEW_BLANKS or not has_equalities or not all_cells_differ(problem):
        return False
    return blanks > MANY_BLANKS or has_few_equations(problem)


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


def solve(problem: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """One fill, if the search happens on one."""
    form = linear_form(problem)
    if not form.equations or None not in problem.givens:
        raise Unsupported("it needs blanks, and rules that are sums")
    walks = _Walks(problem, form, request)
    meter.wait_for(SEARCH)
    steps_at_first = max(1, _SWAPS_AT_FIRST // walks.swaps_per_step)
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
