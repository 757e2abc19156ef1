"""What the engines share that find ever cheaper plans, and prove nothing.

A planner cannot pause, as it sizes its search to the time that it has. So it gets tries of growing length,
with one on each core. It may know only part of the puzzle, such as its moves and its target.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, Protocol

from gridproof.models.findings import Finding, Plan, Stage
from gridproof.models.problem import MoveProblem
from gridproof.runtime.kernels import Compiled
from gridproof.runtime.threads import side_by_side
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import COMPILED, Engine
from gridproof.solvers.schedule.meter import Meter, Outlook, Pace

_MEMORY_SHARE = (
    0.25  # of the limit, for two threads or more. One gets half, as a batch runs many side by side
)
_MOST_FAILED_PLANS = 6  # a planner that has made so many, and no good one, is blind to what matters


class Planner(Protocol):
    """A way to find cheap plans."""

    @property
    def speed(self) -> float:
        """A guess at its steps a second."""

    @property
    def least_seconds(self) -> float:
        """That a try is worth."""

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[Sequence[str] | Stage]:
        """One try, sized to the pace, for a plan that costs less than `to_beat`. Threads try side by side."""


@dataclass(frozen=True)
class Tries:
    """A planner as an engine's `solve`."""

    make: Callable[[MoveProblem], Planner]
    kernel: Compiled | None
    setup_seconds: float

    def __call__(self, problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
        known, cores = request.known, request.budget.cores
        meter.postpone(self.setup_seconds)
        if self.kernel:
            meter.wait_for(self.kernel)
        planner = self.make(problem)
        most_bytes = _MEMORY_SHARE * request.budget.clock.memory.bytes / max(2, cores)
        seeds = count(2**32 * request.settings.seed)  # so that the runs of two seeds share no try
        failures = 0
        is_useful = False
        meter.outlook = lambda: Outlook.FAIR if is_useful or failures < _MOST_FAILED_PLANS else Outlook.REMOTE
        while True:
            pace = meter.next_try(planner.least_seconds, planner.speed)
            pace.threads, pace.most_bytes = cores, most_bytes
            tries = [partial(planner.plans, copy(pace), next(seeds), known.best_cost) for _ in range(cores)]
            with closing(side_by_side(tries)) as plans:
                for plan in plans:
                    if isinstance(plan, Stage):
                        yield plan
                        continue
                    cost = problem.cost_of_plan(plan)
                    if known.best_cost is None or cost < known.best_cost:
                        yield Plan(tuple(plan))  # which the scheduler tests, and learns of if it stands
                        is_useful = is_useful or known.best_cost == cost
                        failures += known.best_cost != cost and request.settings.allows(len(plan))


def planner_engine(
    make: Callable[[MoveProblem], Planner], kernel: Compiled | None, setup_seconds: float = 0, **traits: Any
) -> Engine:
    """`kernel` is the first that it calls, and `setup_seconds` about what it needs besides to begin."""
    solve = Tries(make, kernel, setup_seconds)
    return Engine(solve=solve, outlook=Outlook.FAIR, is_partial=True, speed=COMPILED, **traits)
