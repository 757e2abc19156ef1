"""What a method may need of a problem. A need that only one method has stands in that method's file."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.structure.goal import goal_is_target
from gridproof.models.structure.shifts import find_shifts
from gridproof.models.structure.tiles import all_cells_differ

_MOST_MOVES_BY_CELLS = 2_000_000


@dataclass(frozen=True)
class Need:
    """A test of a problem that has met the needs listed before this one, and what to say if it fails."""

    holds: Callable[[Any], bool]
    refusal: str


def _is_fill(problem: Problem) -> bool:
    return isinstance(problem, FillProblem)


def _has_moves(problem: Problem) -> bool:
    return isinstance(problem, MoveProblem)


def _has_cost(problem: FillProblem) -> bool:
    return problem.cost is not None


def _has_at_most(cells: int, problem: Problem) -> bool:
    return problem.shape.size <= cells


def _has_bare_target(problem: MoveProblem) -> bool:
    return goal_is_target(problem) and not problem.is_restricted


def _has_unit_costs(problem: MoveProblem) -> bool:
    return not problem.costs


def _is_searchable(problem: MoveProblem) -> bool:
    return len(problem.moves) * problem.shape.size <= _MOST_MOVES_BY_CELLS


def _shifts_freely(problem: MoveProblem) -> bool:
    shifts = find_shifts(problem)
    return shifts is not None and shifts.is_free


def cells_up_to(most: int) -> Need:
    """The need for a board of at most so many cells."""
    return Need(partial(_has_at_most, most), f"the board has more than {most:,} cells")


FILL = Need(_is_fill, "it fills blanks, and this is a move puzzle")
MOVES = Need(_has_moves, "it plays moves, and this is a fill puzzle")
HAS_COST = Need(_has_cost, "it needs a cost")
DISTINCT = Need(all_cells_differ, "it needs a rule that all cells differ")
BARE_TARGET = Need(
    _has_bare_target, "it brings tiles to a target, and needs one that says all that the rules do"
)
SEARCHABLE = Need(_is_searchable, "there are too many moves on too many cells to search")
FREE_SHIFTS = Need(_shifts_freely, "it needs shifts of every row and column")
UNIT_COSTS = Need(_has_unit_costs, "it needs moves that all cost 1")
