"""What `auto` runs on a move puzzle: cheapen the plan and raise the bound by turns, until they meet.

Planners find plans, and provers raise the bound. Each round is several times longer than the last, and each
half of it uses every core. The prover gets most of a round only while it has a hope of closing the gap.

A planner or a prover may know only part of the puzzle, such as its moves and its target. So each plan is put
to the whole puzzle here, and a prover whose best plan fails makes way for the next.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from math import log
from typing import Protocol

from gridproof.models.errors import Unsupported
from gridproof.models.findings import OUT_OF_EFFORT, Bound, Claim, Finding, GaveUp, Impossible, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.structure.goal import goal_is_target
from gridproof.runtime.threads import side_by_side
from gridproof.solvers.options import Meter, Options, OutOfEffort
from gridproof.solvers.search.drivers import LONGER_IS_CHEAPER, NO_ARRANGEMENT, FindFill, cannot_be_arranged
from gridproof.solvers.search.pace import Budget, Pace
from gridproof.solvers.search.plans import DepthFirst

# A board that is this easy is solved before any kernel could load, let alone compile.
_EASY_BOUND = 4
_EASY_NODES = 100

_FIRST_SECONDS = 0.01  # of a run that has no planner
_OPTIMISM = 3  # a prover has hope if it seems to need less than this many times the nodes that are left
_MOST_FAILED_PLANS = 6  # a planner that has made so many, and no good one, gets no further turn

# The prover's share of a round.
_OPENING_SHARE = 0.25  # before the first round, and besides it
_MOST_OPENING = 0.1  # of the whole run
_SHARE_WITHOUT_A_PLAN = 0.3
_HOPEFUL_SHARE = 0.65
_HOPELESS_SHARE = 0.07


class Planner(Protocol):
    """A way to find cheap plans, which proves nothing."""

    speed: float  # a guess at its steps a second
    least_seconds: float  # that a try is worth

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[Sequence[str]]:
        """One try, sized to the pace, for a plan that costs less than `to_beat`. Threads try side by side."""


class Prover(Protocol):
    """An exact search that can pause and go on."""

    speed: float  # a guess at the nodes that one core visits in a second
    opening_seconds: float  # in which it may well finish alone, before any planner need be loaded
    is_spent: bool  # it can raise the bound no further

    def findings(self, pace: Pace, bound: int, best: int | None) -> Iterator[Claim | Plan]:
        """Go on from the bound for one share, or until it meets `best`. After a plan, it is spent."""

    def log_nodes_to_prove(self, cost: int) -> float:
        """A guess at the natural logarithm of the nodes that a core must visit to raise the bound so far."""


Planners = Callable[[MoveProblem, int], Sequence[Planner]]
"""Gives those that suit a problem, for so many threads."""
Provers = Callable[[MoveProblem, int], Iterator[Prover]]
"""Gives those that suit a problem, for so many cores. Each is made only once the one before it is spent."""


class _Run:
    """The rounds on one board, with the cost of the best plan and the bound so far."""

    def __init__(self, problem: MoveProblem, options: Options, planners: Planners, provers: Provers) -> None:
        self._problem = problem
        self._options = options
        self._budget = Budget(options)
        self._provers = provers(problem, options.cores)
        self._prover = next(self._provers, None)
        self._planners = list(planners(problem, options.cores))
        self._seeds = count(2**32 * options.seed)  # so that the runs of two seeds share no try
        self._bound = options.lower_bound
        self._best = options.best_cost
        self._leader: Planner | None = None  # the planner that last cheapened the plan
        self._failed_plans: Counter[Planner] = Counter()
        self._useful: set[Planner] = set()
        self._ending: Impossible | GaveUp | None = None
        if not (self._prover or self._planners):
            raise Unsupported("the board is too large to search")

    def rounds(self) -> Iterator[Finding]:
        """Plans and bounds, until they meet or the budget is spent."""
        first_seconds = max((planner.least_seconds for planner in self._planners), default=_FIRST_SECONDS)
        for number, share in enumerate(self._budget.shares(first_seconds)):
            if number == 0:
                yield from self._raise_bound(self._opening(share))
            yield from self._round(share)
            if self._ending:
                yield self._ending
            if self._is_settled:
                return
            if not (self._prover or self._planners):
                yield GaveUp("no search could go on")
                return
            if self._best is None and self._budget.seconds_spent > self._options.patience:
                yield GaveUp("no plan was found")  # perhaps none exists, which other searches can show
                return
        yield OUT_OF_EFFORT if self._budget.is_counted else GaveUp("the time limit was reached")

    @property
    def _is_settled(self) -> bool:
        return self._best == self._bound or self._ending is not None

    def _opening(self, first_share: float) -> float:
        """The prover's share before the first round."""
        wished = self._budget.share_of(self._prover.opening_seconds) if self._prover else 0
        return max(_OPENING_SHARE * first_share, min(wished, _MOST_OPENING * self._budget.left))

    def _round(self, share: float) -> Iterator[Finding]:
        provers_share = self._provers_fraction() * share
        left_after_round = self._budget.left - share
        is_last = left_after_round <= 0
        planners = [self._leader] if self._leader and is_last else self._planners.copy()
        for planner in planners:
            if not self._is_settled:
                yield from self._cheapen(planner, (share - provers_share) / len(planners))
        if not provers_share:
            return
        if not self._budget.is_counted:  # it gets what the planners have left over, but at least half its due
            provers_share = max(provers_share / 2, self._budget.left - left_after_round)
        yield from self._raise_bound(provers_share)

    def _provers_fraction(self) -> float:
        """How much of the next round goes to the prover."""
        if self._prover is None:
            return 0
        if not self._planners:
            return 1
        if self._best is None:
            return _SHARE_WITHOUT_A_PLAN
        nodes_left = self._budget.pace(self._budget.left, self._prover.speed).steps_left
        is_hopeful = self._prover.log_nodes_to_prove(self._best) < log(1 + _OPTIMISM * nodes_left)
        return _HOPEFUL_SHARE if is_hopeful else _HOPELESS_SHARE

    def _solves(self, plan: Sequence[str]) -> bool:
        problem = self._problem
        asks_no_more = goal_is_target(problem) and not problem.is_restricted
        return asks_no_more or problem.is_solved_by(plan)

    def _offer(self, plan: Sequence[str]) -> Iterator[Plan]:
        """The plan as a finding, if it is the cheapest so far and the options allow its length."""
        cost = self._problem.cost_of_plan(plan)
        if self._best is not None and cost >= self._best:
            return
        if self._options.allows(len(plan)):
            self._best = cost
            yield Plan(tuple(plan))
        elif not self._problem.costs:
            self._best = cost
        elif cost == self._bound:
            self._ending = LONGER_IS_CHEAPER

    def _cheapen(self, planner: Planner, share: float) -> Iterator[Plan]:
        """Give the planner one try on each core."""
        tries = [
            partial(planner.plans, self._budget.pace(share, planner.speed), next(self._seeds), self._best)
            for _ in range(self._options.cores)
        ]
        for plan in side_by_side(tries):
            if not self._solves(plan):
                self._failed_plans[planner] += 1
                continue
            self._useful.add(planner)
            for cheaper in self._offer(plan):
                self._leader = planner
                yield cheaper
        is_useless = planner not in self._useful and self._failed_plans[planner] >= _MOST_FAILED_PLANS
        if is_useless and len(self._planners) > 1:
            self._planners.remove(planner)

    def _raise_bound(self, share: float) -> Iterator[Finding]:
        """Let the prover go on from where it paused."""
        prover = self._prover
        if prover is None or self._is_settled:
            return
        for finding in prover.findings(self._budget.pace(share, prover.speed), self._bound, self._best):
            if isinstance(finding, Impossible):
                self._ending = finding
            elif isinstance(finding, Bound) and finding.cost > self._bound:
                self._bound = finding.cost
                yield finding
            elif isinstance(finding, Plan) and self._solves(finding.moves):
                yield from self._offer(finding.moves)
        if prover.is_spent and not self._is_settled:
            self._prover = next(self._provers, None)


def _easy_plan(problem: MoveProblem, options: Options) -> tuple[str, ...] | None:
    """A plan that meets the lower bound, if that is low and a few nodes find one."""
    bound = options.lower_bound
    if problem.costs or bound > _EASY_BOUND or not options.allows(bound):
        return None
    try:
        return next(DepthFirst(problem, (), Meter(_EASY_NODES)).plans(bound), None)
    except OutOfEffort:
        return None


def solve(
    problem: MoveProblem, options: Options, planners: Planners, provers: Provers, find_fill: FindFill
) -> Iterator[Finding]:
    """Ever cheaper plans and ever higher bounds."""
    plan = _easy_plan(problem, options)
    if plan is not None:
        yield Plan(plan)
    elif not goal_is_target(problem) and cannot_be_arranged(problem, options, find_fill):
        yield NO_ARRANGEMENT
    else:
        yield from _Run(problem, options, planners, provers).rounds()
