"""What an engine is: a generator of findings, with what it needs of a problem.

An engine reports its work to a `Meter`. That is where the scheduler pauses it, to resume it when its turn
comes again. So an engine is written as if it ran alone, and never calls another as its fallback.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from gridproof.models.permutations import count_orderings
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.rules import tree
from gridproof.models.structure.goal import goal_is_target
from gridproof.solvers.request import Request, Wanted
from gridproof.solvers.schedule.meter import Meter, Outlook

_MOST_MOVES_BY_CELLS = 2_000_000
_MOST_CELLS_BY_TILES = 10_000_000


@dataclass(frozen=True)
class Need:
    """A test of a problem that has met the needs listed before this one, and what to say if it fails."""

    holds: Callable[[Any], bool]
    refusal: str


def first_unmet(needs: Iterable[Need], problem: Any) -> Need | None:
    """None if the problem meets them all."""
    return next((need for need in needs if not need.holds(problem)), None)


def _is_fill(problem: Problem) -> bool:
    return isinstance(problem, FillProblem)


def _has_moves(problem: Problem) -> bool:
    return isinstance(problem, MoveProblem)


def _has_at_most(cells: int, problem: Problem) -> bool:
    return problem.shape.size <= cells


def _has_target(problem: MoveProblem) -> bool:
    return problem.target is not None


def _has_goal_of_rules(problem: MoveProblem) -> bool:
    return not goal_is_target(problem)


def _has_unit_costs(problem: MoveProblem) -> bool:
    return not problem.costs


def _is_searchable(problem: MoveProblem) -> bool:
    return len(problem.moves) * problem.shape.size <= _MOST_MOVES_BY_CELLS


def _has_few_step_clauses(problem: Problem) -> bool:
    """Each step of a plan's model says of every cell and kind of tile whether it stays."""
    if isinstance(problem, FillProblem):
        return True
    size = problem.shape.size
    return size <= 40_000 and size * len(merge_classes(problem).tiles) <= _MOST_CELLS_BY_TILES


def _is_tiny(problem: Problem) -> bool:
    """So few boards and so short rules that even a search of them all takes only milliseconds."""
    if problem.shape.size > 9:
        return False
    if isinstance(problem, FillProblem):
        tests = [condition.test for condition in problem.conditions]
        return tree.is_within([*tests, problem.cost or tree.TRUE], 300)
    if len(problem.allowed) > 100 or not tree.is_within(problem.tests, 300):
        return False
    return count_orderings(merge_classes(problem).start) <= 2000


def cells_up_to(most: int) -> Need:
    """The need for a board of at most so many cells."""
    return Need(partial(_has_at_most, most), f"the board has more than {most:,} cells")


FILL = Need(_is_fill, "it fills blanks, and this is a move puzzle")
MOVES = Need(_has_moves, "it plays moves, and this is a fill puzzle")
TARGET = Need(_has_target, "it brings tiles to a target, and needs one that says all that the rules do")
GOAL_OF_RULES = Need(_has_goal_of_rules, "the target says all that the rules do")
SEARCHABLE = Need(_is_searchable, "there are too many moves on too many cells to search")
FEW_STEP_CLAUSES = Need(_has_few_step_clauses, "one step of its model would be too large")
UNIT_COSTS = Need(_has_unit_costs, "it needs moves that all cost 1")
TINY = Need(_is_tiny, "it may take more than a moment")


Run = Callable[[Any, Request, Meter], Iterator[Any]]
"""It ends with GaveUp if it leaves the problem unsettled. At a limit that its needs could not foresee, it
raises Unsupported."""

# The steps that an engine takes in a second. Under `--effort`, the scheduler tells the time by these.
IN_PYTHON = 2e4
COMPILED = 5e6


@dataclass(frozen=True, kw_only=True)
class Engine:
    """One way to find things out. It has a function for each kind of request that it serves."""

    solve: Run | None = None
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
