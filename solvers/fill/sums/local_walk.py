"""One walk of the local search for fills, and the tables that all walks share, as the kernel takes them."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from math import log
from random import Random

from gridproof.models import values
from gridproof.models.errors import Unsupported
from gridproof.models.problem import FillProblem
from gridproof.models.structure.linear import CONSTANT, MOST_SUM, LinearForm, Row, with_givens
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.fill.sums import local_kernel as kernel

_MOST_SPAN = 2**20  # a table has an entry for each number from the least value to the largest
_PENALTY_IF_BROKEN = 60
_PENALTY_PER_LOG = 10  # of the error, which so weighs less than that the rule is broken at all
_NOISE = 40
_TENURE = 4

_Terms = list[tuple[int, int]]
"""The (slot, weight) pairs of one rule, or the (rule, weight) pairs of one slot."""

SEARCH = kernels.Compiled(kernel.search, "the local search")


def _unused_values(problem: FillProblem) -> list[int]:
    """The values that are not given, ascending. There is at least one for each blank."""
    if problem.values[-1] - problem.values[0] >= _MOST_SPAN:
        raise Unsupported("its values lie too far apart")
    givens = [given for given in problem.givens if given is not None]
    unused = sorted(set(problem.values) - set(givens))
    each_given_uses_a_value = len(unused) + len(givens) == values.size(problem.values)
    if not each_given_uses_a_value or len(unused) < problem.givens.count(None):
        raise Unsupported("the givens clash")
    return unused


def _terms_by_rule(rows: Sequence[Row], blanks: Sequence[int]) -> list[_Terms]:
    slot_of = {cell: slot for slot, cell in enumerate(blanks)}
    return [[(slot_of[cell], weight) for cell, weight in row.items() if cell != CONSTANT] for row in rows]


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
        noise=_NOISE,
        tenure=_TENURE,
    )


class WalkTables:
    """The linear rules of a fill, over slots. The blanks are the first slots, in the order of their cells."""

    def __init__(self, problem: FillProblem, form: LinearForm) -> None:
        unused = _unused_values(problem)
        rows = [with_givens(row, problem.givens) for row in form.equations + form.limits]
        largest_value = max(-unused[0], unused[-1], 1)
        if any(sum(map(abs, row.values())) * largest_value > MOST_SUM for row in rows):
            raise Unsupported("its sums are too large")
        blanks = [cell for cell, given in enumerate(problem.givens) if given is None]
        self._givens = problem.givens
        self._terms = _terms_by_rule(rows, blanks)
        self._constants = [row.get(CONSTANT, 0) for row in rows]
        self.rules = _kernel_rules(self._terms, form, unused)

    @property
    def swaps_per_step(self) -> int:
        """About how many swaps a step weighs: for each slot of one rule, those along another rule."""
        return 1 + sum(len(terms) ** 2 for terms in self._terms) // len(self._terms)

    def errors(self, held: Sequence[int]) -> list[int]:
        """The sum of each rule, when the slots hold the values of these ranks."""
        slot_values = [self.rules.values[rank] for rank in held]
        return [
            constant + sum(weight * slot_values[slot] for slot, weight in terms)
            for constant, terms in zip(self._constants, self._terms)
        ]

    def board(self, held: Sequence[int]) -> tuple[int, ...]:
        """The board, when the slots hold the values of these ranks."""
        slot_values = (self.rules.values[rank] for rank in held)
        return tuple(next(slot_values) if given is None else given for given in self._givens)


class Walk:
    """A search from one random deal of the values. The seed decides every step of it."""

    def __init__(self, tables: WalkTables, seed: int) -> None:
        random = Random(seed)
        slots = len(tables.rules.values)
        held = random.sample(range(slots), slots)
        errors = tables.errors(held)
        state = zeros("q", kernel.STATE_SIZE)
        state[kernel.FEWEST_BROKEN] = len(errors) + 1  # so that the first board is the best so far
        self._tables = tables
        self._walk = kernel.Walk(
            held=array("i", held),
            holder=array("i", sorted(range(slots), key=lambda slot: held[slot])),
            errors=array("q", errors),
            broken=zeros("i", len(errors) + 1),
            tabu_until=zeros("q", slots),
            best_held=array("i", held),
            random=array("q", [random.getrandbits(63)]),
            state=state,
        )
        self._search = SEARCH.given(tables.rules, self._walk)

    def proceed(self, steps: int) -> bool:
        """Take up to so many steps. Returns whether every linear rule now holds."""
        return self._search(steps) == 0

    def best_board(self) -> tuple[int, ...]:
        """The board that has broken the fewest linear rules so far."""
        return self._tables.board(self._walk.best_held)
