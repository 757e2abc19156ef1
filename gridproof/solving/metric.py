"""What players call the way in which a puzzle's moves are counted."""

from dataclasses import replace

from gridproof.io.instances import Instance
from gridproof.models.problem import MoveProblem
from gridproof.models.structure.moves import find_gap
from gridproof.verify.results import AnyResult, Metric

_FEWEST_SLIDING_TILES = 4  # with fewer, a guard may single one tile out by chance


def _metric(instance: Instance) -> Metric | None:
    problem = instance.problem
    if not isinstance(problem, MoveProblem) or problem.costs:
        return None
    match instance.puzzle.moves:
        case "shift":
            return "STM"
        case "shift-any":
            return "MTM"
        case "swap" if len(problem.tiles) >= _FEWEST_SLIDING_TILES:
            return None if find_gap(problem) is None else "STM"
    return None


def with_metric(result: AnyResult, instance: Instance) -> AnyResult:
    """The result with its `metric`, if the puzzle only shifts lines or slides tiles, at 1 a move."""
    return replace(result, metric=_metric(instance))
