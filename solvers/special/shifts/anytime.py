"""What `auto` runs on a shift puzzle: shorten the plan and raise the bound by turns, until they meet.

Each round is several times longer than the last, and each half of it uses every core. The exact search
gets most of a round only while it has a hope of closing the gap.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count
from math import log
from typing import NamedTuple, Protocol

from gridproof.models.errors import Unsupported
from gridproof.models.findings import OUT_OF_EFFORT, Bound, Finding, GaveUp, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.parity import length_parity
from gridproof.models.structure.shifts import Shift, Shifts, find_shifts
from gridproof.runtime.threads import side_by_side
from gridproof.solvers.options import Meter, Options, OutOfEffort
from gridproof.solvers.search.plans import DepthFirst
from gridproof.solvers.special.shifts import weave
from gridproof.solvers.special.shifts.beam_planner import BeamPlanner
from gridproof.solvers.special.shifts.colours import ColourPlanner, has_few_colours
from gridproof.solvers.special.shifts.exact import MOST_MOVES, ShiftSearch
from gridproof.solvers.special.shifts.pace import Budget, Pace

# A board that is this easy is solved before any kernel could load, let alone compile.
_EASY_BOUND = 4
_EASY_NODES = 100

_FEW_STRAYS = 10  # with no more tiles than this out of place, weaving may beat the beam
_SECONDS_WITHOUT_A_PLAN = 3  # after which a board that may be unsolvable is left to other searches
_FIRST_SECONDS = 0.01  # of a run that has no planner

_NODES_A_SECOND = 3e6  # a guess at the speed of the exact search
_BRANCHING = 7  # how the exact search grows with each further move
_OPTIMISM = 3  # it has hope if it seems to need less than this many times the nodes that are left

# The exact search's share of a round.
_OPENING_SHARE = 0.25  # before the first round, and besides it
_SHARE_WITHOUT_A_PLAN = 0.3
_HOPEFUL_SHARE = 0.65
_HOPELESS_SHARE = 0.07


class _Size(NamedTuple):
    """A limit on a board's cells, which depends on its moves, and on its longer side."""

    cells_by_one: int
    cells_by_any: int
    side: int

    def most_cells(self, shifts: Shifts) -> int:
        return self.cells_by_one if shifts.is_by_one else self.cells_by_any

    def holds(self, shifts: Shifts) -> bool:
        shape = shifts.shape
        return shape.size <= self.most_cells(shifts) and max(shape.height, shape.width) <= self.side


_SMALL = _Size(cells_by_one=64, cells_by_any=36, side=8)  # the beam finishes such a board alone
_MEDIUM = _Size(cells_by_one=170, cells_by_any=50, side=13)  # the beam goes most of the way
_LARGE = _Size(cells_by_one=weave.MOST_CELLS, cells_by_any=weave.MOST_CELLS, side=weave.MOST_SIDE)


class Planner(Protocol):
    """A way to find short plans, which proves nothing."""

    speed: float  # a guess at its steps a second
    least_seconds: float  # that a try is worth

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[list[Shift]]:
        """One try, sized to the pace. Threads try side by side."""


def _is_like_training_boards(problem: MoveProblem, shifts: Shifts) -> bool:
    """The beam's score was fitted on well shuffled boards of distinct tiles, with no line locked."""
    strays = sum(problem.start[cell] != tile for cell, tile in problem.wanted)
    return shifts.is_free and len(problem.tiles) == problem.shape.size and strays > _FEW_STRAYS


def _planners(problem: MoveProblem, shifts: Shifts, threads: int) -> list[Planner]:
    """The beam is best on small boards and weaving on large ones; between, the two work together."""
    shape = problem.shape
    if 1 in (shape.height, shape.width) or not _LARGE.holds(shifts):
        return []
    weaver = weave.Weaver(problem, shifts)
    beam = BeamPlanner(problem, shifts, threads, weaver, is_small=_SMALL.holds(shifts))
    planners: list[Planner] = []
    if has_few_colours(problem):
        planners.append(ColourPlanner(problem, shifts, threads, weaver, beam.speed))
    if shape.size <= _MEDIUM.most_cells(shifts):
        planners.append(beam)
    if not _MEDIUM.holds(shifts) or not _is_like_training_boards(problem, shifts):
        planners.append(weaver)
    return planners


class _Run:
    """The rounds on one board, with the best plan and the bound so far."""

    def __init__(self, problem: MoveProblem, shifts: Shifts, options: Options, bound: int) -> None:
        self._shifts = shifts
        self._options = options
        self._bound = bound
        self._stride = 2 if length_parity(problem) == bound % 2 else 1  # between the lengths a plan may have
        self._budget = Budget(options)
        self._exact = ShiftSearch.of(problem, options.cores) if bound <= MOST_MOVES else None
        self._planners = _planners(problem, shifts, options.cores)
        self._seeds = count(2**32 * options.seed)  # so that the runs of two seeds share no try
        self._best: int | None = None  # the length of the shortest plan
        self._leader: Planner | None = None  # the planner that last shortened it
        if not (self._exact or self._planners):
            raise Unsupported("the board is too large to search")

    def rounds(self) -> Iterator[Finding]:
        """Plans and bounds, until they meet or the budget is spent."""
        first_seconds = max((planner.least_seconds for planner in self._planners), default=_FIRST_SECONDS)
        for number, share in enumerate(self._budget.shares(first_seconds)):
            if number == 0:
                yield from self._raise_bound(_OPENING_SHARE * share)
            yield from self._round(share)
            if self._is_settled:
                return
            if not self._planners and self._bound > MOST_MOVES:
                raise Unsupported(f"it seeks shortest plans of up to {MOST_MOVES} moves")
            may_be_unsolvable = self._best is None and not self._shifts.is_free
            if may_be_unsolvable and self._budget.seconds_spent > _SECONDS_WITHOUT_A_PLAN:
                yield GaveUp("no plan was found")  # perhaps none exists, which other searches can show
                return
        yield OUT_OF_EFFORT if self._budget.is_counted else GaveUp("the time limit was reached")

    @property
    def _is_settled(self) -> bool:
        return self._best == self._bound

    def _round(self, share: float) -> Iterator[Finding]:
        exact_share = self._exact_fraction() * share
        left_after_round = self._budget.left - share
        is_last = left_after_round <= 0
        planners = [self._leader] if self._leader and is_last else self._planners
        for planner in planners:
            if not self._is_settled:
                yield from self._shorten(planner, (share - exact_share) / len(planners))
        if not exact_share:
            return
        if not self._budget.is_counted:  # it gets what the planners have left over, but at least half its due
            exact_share = max(exact_share / 2, self._budget.left - left_after_round)
        yield from self._raise_bound(exact_share)

    def _exact_fraction(self) -> float:
        """How much of the next round goes to the exact search."""
        if self._exact is None or self._bound > MOST_MOVES:
            return 0
        if self._best is None:
            return _SHARE_WITHOUT_A_PLAN if self._planners else 1
        moves_to_go = self._best - self._stride - self._exact.length
        nodes_left = self._budget.pace(self._budget.left, _NODES_A_SECOND).steps_left
        log_nodes_needed = log(1 + self._exact.nodes) + moves_to_go * log(_BRANCHING)
        is_hopeful = log_nodes_needed < log(1 + _OPTIMISM * nodes_left)
        return _HOPEFUL_SHARE if is_hopeful else _HOPELESS_SHARE

    def _offer(self, plan: list[Shift]) -> Iterator[Plan]:
        """The plan as a finding, if it is the shortest so far and the options allow its length."""
        plan = self._shifts.spelled(plan)
        if self._best is None or len(plan) < self._best:
            self._best = len(plan)
            if self._options.allows(len(plan)):
                yield Plan(tuple(self._shifts.names[shift] for shift in plan))

    def _shorten(self, planner: Planner, share: float) -> Iterator[Plan]:
        """Give the planner one try on each core."""
        tries = [
            partial(planner.plans, self._budget.pace(share, planner.speed), next(self._seeds), self._best)
            for _ in range(self._options.cores)
        ]
        for plan in side_by_side(tries):
            for shorter in self._offer(plan):
                self._leader = planner
                yield shorter

    def _raise_bound(self, share: float) -> Iterator[Finding]:
        """Let the exact search go on from where it paused. Each length that has no plan raises the bound."""
        exact = self._exact
        pace = self._budget.pace(share, _NODES_A_SECOND)
        while exact and not self._is_settled and self._bound <= MOST_MOVES and pace.progress < 1:
            if exact.length != self._bound:
                exact.begin(self._bound)
            if not exact.is_over:
                pace.spend(exact.proceed(max(1, pace.steps_left)))
            if exact.plan is not None:
                yield from self._offer(exact.plan)
            elif exact.is_over:
                self._bound += self._stride
                yield Bound(self._bound)


def _easy_plan(problem: MoveProblem, options: Options) -> tuple[str, ...] | None:
    """A plan that meets the lower bound, if that is low and a few nodes find one."""
    bound = options.lower_bound
    if bound > _EASY_BOUND or not options.allows(bound):
        return None
    try:
        return next(DepthFirst(problem, False, Meter(_EASY_NODES)).plans(bound), None)
    except OutOfEffort:
        return None


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Ever shorter plans and ever higher bounds."""
    shifts = find_shifts(problem)
    assert shifts is not None
    plan = _easy_plan(problem, options)
    if plan is not None:
        yield Plan(plan)
    else:
        yield from _Run(problem, shifts, options, options.lower_bound).rounds()
