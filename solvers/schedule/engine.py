"""What an engine is: a generator of findings, with what it needs of a problem.

An engine reports its work to a `Meter`. That is where the scheduler pauses it, to resume it when its turn
comes again. So an engine is written as if it ran alone, and never calls another as its fallback.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gridproof.solvers.request import Request, Wanted
from gridproof.solvers.schedule.meter import Meter, Outlook
from gridproof.solvers.schedule.needs import Need

Run = Callable[[Any, Request, Meter], Iterator[Any]]
"""It ends with GaveUp if it leaves the problem unsettled. At a limit that its needs could not foresee, it
raises Unsupported."""

# The steps that an engine takes in a second. Under `--effort`, the scheduler tells the time by these.
IN_PYTHON = 2e4
COMPILED = 5e6


@dataclass(frozen=True, kw_only=True)
class Engine:
    """One way to find things out. It has a function for each kind of request that it serves."""

    solve: Run
    list_answers: Run | None = None
    list_plans: Run | None = None
    count: Run | None = None

    needs: Sequence[Need] = ()
    relies_on: Sequence[str] = ()  # the reductions that are built into it, so that it goes when one does
    # How its chances seem before it begins. With None, it is not worth a turn.
    outlook: Outlook | Callable[[Any, Request], Outlook | None] = Outlook.GOOD
    outdone_by: Sequence[str] = ()  # engines that do its job better, wherever they run
    is_partial: bool = False  # it may overlook a guard, a cost or a rule, so each of its plans is tested
    speed: float = IN_PYTHON
    setup: Callable[[], None] | None = None  # a slow import, which a worker may do ahead of time

    def run_for(self, wanted: Wanted) -> Run | None:
        """The function that serves such a request, if it has one."""
        runs = {
            Wanted.OPTIMUM: self.solve,
            Wanted.LIST: self.list_answers,
            Wanted.PLANS: self.list_plans,
            Wanted.COUNT: self.count,
        }
        return runs[wanted]
