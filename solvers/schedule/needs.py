"""What an engine may need of a problem. A need that only one engine has stands in that engine's file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from gridproof.models.orderings import count_orderings
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.rules import tree
from gridproof.models.structure.goal import goal_is_target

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
