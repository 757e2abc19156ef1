"""What players call the way in which a puzzle's moves are counted."""

from dataclasses import replace
from typing import TypeVar

from gridproof.io.instances import Instance
from gridproof.models.problem import MoveProblem
from gridproof.models.structure.moves import find_hole
from gridproof.verify.results import Metric, Result

AnyResult = TypeVar("AnyResult", bound=Result)

_FEWEST_SLIDING_TILES = 4  # with fewer, a guard may single one tile out by chance


def _metric(instance: Instance) -> Metric | None:
    problem = instance.problem
    match instance.puzzle.moves:
        case "shift":
            return "STM"
        case "shift-any":
            return "MTM"
        case "swap" if isinstance(problem, MoveProblem) and len(problem.tiles) >= _FEWEST_SLIDING_TILES:
            return None if find_hole(problem) is None else "STM"
    return None


def with_metric(result: AnyResult, instance: Instance) -> AnyResult:
    """The result with its `metric`, if the puzzle shifts lines or slides tiles into a hole."""
    return replace(result, metric=_metric(instance))
