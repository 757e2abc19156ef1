"""What `auto` runs on a shift puzzle: shorten the plan and raise the bound by turns, until they meet.

Each round is several times longer than the last, and each half of it uses every core. The exact search
gets most of a round only while it has a hope of closing the gap.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from math import log
from typing import Protocol

from gridproof.models.errors import Unsupported
from gridproof.models.findings import OUT_OF_EFFORT, Bound, Finding, GaveUp, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.parity import length_parity
from gridproof.models.structure.shifts import Shift, Shifts, find_shifts
from gridproof.runtime.threads import side_by_side
from gridproof.solvers.options import Meter, Options, OutOfEffort
from gridproof.solvers.search.plans import DepthFirst
from gridproof.solvers.special.shifts import weave
from gridproof.solvers.special.shifts.beams import Beams
from gridproof.solvers.special.shifts.colours import Colours, has_few_colours
from gridproof.solvers.special.shifts.exact import MOST_MOVES, ShiftSearch
from gridproof.solvers.special.shifts.pace import Budget, Pace

_EASY_BOUND, _EASY_NODES = 4, 100  # such a board is solved before any kernel could load, let alone compile
_NODES_A_SECOND = 3e6
_SMALL, _LARGE, _SMALL_FOR_ANY, _LARGE_FOR_ANY = 64, 170, 36, 50  # cells
_SMALL_SIDE, _LARGE_SIDE = 8, 13
_FEW_STRAYS = 10
_BRANCHING = 7  # how the exact search grows with each further move
_HOPEFUL_SHARE, _HOPELESS_SHARE = 0.65, 0.07
_SECONDS_WITHOUT_A_PLAN = 3


class Planner(Protocol):
    speed: float  # a guess at its steps a second
    least_seconds: float  # that a try is worth

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[list[Shift]]:
        """One try, sized to the pace. Threads try side by side."""


def _methods(problem: MoveProblem, shifts: Shifts, threads: int) -> list[Planner]:
    """The beam is best on small boards and weaving on large ones; between, the two work together."""
    shape = problem.shape
    shorter, longer = sorted((shape.height, shape.width))
    if shorter == 1 or shape.size > weave.MOST_CELLS or longer > weave.MOST_SIDE:
        return []
    weaver = weave.Weaver(problem, shifts)
    small, large = (_SMALL, _LARGE) if shifts.is_by_one else (_SMALL_FOR_ANY, _LARGE_FOR_ANY)
    beams = Beams(problem, shifts, threads, weaver, is_small=shape.size <= small and longer <= _SMALL_SIDE)
    strays = sum(problem.start[cell] != tile for cell, tile in problem.wanted)
    is_usual = shifts.is_free and len(problem.tiles) == shape.size and strays > _FEW_STRAYS
    chances: dict[Planner, bool] = {
        Colours(problem, shifts, threads, weaver, beams.speed): has_few_colours(problem),
        beams: shape.size <= large,
        weaver: shape.size > large or longer > _LARGE_SIDE or not is_usual,
    }
    return [method for method, has_chance in chances.items() if has_chance]


class _Run:
    def __init__(self, problem: MoveProblem, shifts: Shifts, options: Options, bound: int) -> None:
        self._problem, self._shifts, self._options, self.bound = problem, shifts, options, bound
        self._stride = 2 if length_parity(problem) == bound % 2 else 1
        self._budget = Budget(options)
        self._exact = ShiftSearch.of(problem, options.cores) if bound <= MOST_MOVES else None
        self._methods = _methods(problem, shifts, options.cores)
        self._seeds = count(2**32 * options.seed)
        self.best: int | None = None
        self._leader: Planner | None = None
        if not (self._exact or self._methods):
            raise Unsupported("the board is too large to search")

    @property
    def is_settled(self) -> bool:
        return self.best == self.bound

    def _offer(self, plan: list[Shift]) -> Iterator[Plan]:
        plan = self._shifts.spelled(plan)
        if self.best is None or len(plan) < self.best:
            self.best = len(plan)
            if self._options.allows(len(plan)):
                yield Plan(tuple(self._shifts.names[shift] for shift in plan))

    def _shorten(self, method: Planner, share: float) -> Iterator[Plan]:
        tries = [
            partial(method.plans, self._budget.pace(share, method.speed), next(self._seeds), self.best)
            for _ in range(self._options.cores)
        ]
        for plan in side_by_side(tries):
            for shorter in self._offer(plan):
                self._leader = method
                yield shorter

    def _raise_bound(self, share: float) -> Iterator[Finding]:
        exact, pace = self._exact, self._budget.pace(share, _NODES_A_SECOND)
        while exact and not self.is_settled and self.bound <= MOST_MOVES and pace.progress < 1:
            if exact.length != self.bound:
                exact.begin(self.bound)
            if not exact.is_over:
                pace.spend(exact.proceed(max(1, pace.steps_left)))
            if exact.plan is not None:
                yield from self._offer(exact.plan)
            elif exact.is_over:
                self.bound += self._stride
                yield Bound(self.bound)

    def _exact_share(self) -> float:
        if self._exact is None or self.bound > MOST_MOVES:
            return 0
        if self.best is None:
            return 0.3 if self._methods else 1
        ahead = self.best - self._stride - self._exact.length
        reach = self._budget.pace(self._budget.left, _NODES_A_SECOND).steps_left
        is_hopeful = log(1 + self._exact.nodes) + ahead * log(_BRANCHING) < log(1 + 3 * reach)
        return _HOPEFUL_SHARE if is_hopeful else _HOPELESS_SHARE

    def rounds(self) -> Iterator[Finding]:
        first = max((method.least_seconds for method in self._methods), default=0.01)
        for number, share in enumerate(self._budget.shares(first)):
            if number == 0:
                yield from self._raise_bound(share / 4)
            exact_share, end = self._exact_share() * share, self._budget.left - share
            methods = [self._leader] if self._leader and end <= 0 else self._methods
            for method in methods:
                if not self.is_settled:
                    yield from self._shorten(method, (share - exact_share) / len(methods))
            if exact_share:  # in a timed run, it also gets what the methods have left over
                rest = exact_share if self._budget.is_counted else self._budget.left - end
                yield from self._raise_bound(max(exact_share / 2, rest))
            if self.is_settled:
                return
            if not self._methods and self.bound > MOST_MOVES:
                raise Unsupported(f"it seeks shortest plans of up to {MOST_MOVES} moves")
            is_in_doubt = self.best is None and not self._shifts.is_free
            if is_in_doubt and self._budget.spent > _SECONDS_WITHOUT_A_PLAN:
                yield GaveUp("no plan was found")  # perhaps none exists, which other searches can show
                return
        yield OUT_OF_EFFORT if self._budget.is_counted else GaveUp("the time limit was reached")


def _easy_plan(problem: MoveProblem, bound: int) -> tuple[str, ...] | None:
    with suppress(OutOfEffort):
        return next(DepthFirst(problem, False, Meter(_EASY_NODES)).plans(bound), None)
    return None


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Ever shorter plans and ever higher bounds."""
    shifts = find_shifts(problem)
    assert shifts is not None
    bound = options.lower_bound
    if bound <= _EASY_BOUND and options.allows(bound) and (plan := _easy_plan(problem, bound)) is not None:
        yield Plan(plan)
    else:
        yield from _Run(problem, shifts, options, bound).rounds()
