"""What a method is: a generator of findings, with what it needs of a problem and what it yields."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from gridproof.models.findings import Finding
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.structure.goal import relaxed
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Options


class Yields(Enum):
    """What a method reports, and so which requests it can serve. No plan passes `options.max_moves`."""

    ANSWERS = auto()  # answers, with no claim that they are the best, nor that there is none
    OPTIMUM = auto()  # answers and bounds until they meet, or that there is no answer
    LIST = auto()  # every fill, or a plan to each final board that plans of the cost `options.optimum` reach
    PLANS = auto()  # every plan of the cost `options.optimum`, over `problem.moves`
    COUNT = auto()  # how many fills there are


@dataclass(frozen=True)
class Method:
    """One way to find things out. Results credit it to its `backend`.

    `run` ends with GaveUp if it leaves the problem unsettled. If it meets a limit that `needs` could not
    foresee, it raises Unsupported.
    """

    backend: str
    yields: Yields
    run: Callable[[Any, Options], Iterator[Finding]]
    needs: Sequence[Need] = ()
    name: str = ""  # by which --without leaves it out
    relies_on: Sequence[str] = ()  # the reductions that are built into it, so that it goes when one does
    reduces: bool = False  # it cannot do without a reduction, so --plain leaves it out
    relaxes: bool = False  # it sees only the moves and the target, and its plans are then put to the rest
    in_anytime: bool = False  # the anytime search runs it within a share, so `auto` gives it no turn
    at_once: Need | None = None  # where this holds too, it ends sooner than a worker could start

    def serves(self, wanted: Yields, options: Options) -> bool:
        """Whether it is of use to the request. Mere answers help one that asks for the optimum."""
        if self.reduces and options.plain:
            return False
        if not options.without.isdisjoint([self.backend, self.name, *self.relies_on]):
            return False
        return self.yields is wanted or (self.yields, wanted) == (Yields.ANSWERS, Yields.OPTIMUM)

    def view_of(self, problem: Problem) -> Problem:
        """The problem as the method gets it."""
        return relaxed(problem) if self.relaxes and isinstance(problem, MoveProblem) else problem

    def needs_met(self, problem: Problem) -> int:
        """How many of its needs the problem meets, up to the first that it does not."""
        for met, need in enumerate(self.needs):
            if not need.holds(self.view_of(problem)):
                return met
        return len(self.needs)

    def takes(self, problem: Problem) -> bool:
        """Whether the problem meets all its needs."""
        return self.needs_met(problem) == len(self.needs)
