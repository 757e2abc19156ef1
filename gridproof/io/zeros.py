"""Zero is a blank where it is no value. But a board that counts from 0 must not lose its zeros."""

from collections import Counter
from collections.abc import Callable

from gridproof.io.boards import Reading
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.reductions.arguments import find_obstacle
from gridproof.models.rules import build, tree
from gridproof.models.shape import Rows


def _is_broken(problem: Problem) -> bool:
    """Whether it shows without a search that the givens leave no fill."""
    assert isinstance(problem, FillProblem)

    def given(cell: int) -> tree.Node:
        tile = problem.givens[cell]
        return tree.Cell(cell) if tile is None else tree.Const(tile)

    tests = (build.substitute(condition.test, given) for condition in problem.conditions)
    return tree.FALSE in tests or find_obstacle(problem) is not None


def may_count_from_zero(reading: Reading, problem: FillProblem, ground: Callable[[Rows], Problem]) -> bool:
    """Whether the board, whose zeros were read as blanks, makes as much sense with 1 added to every tile."""
    if reading.with_zeros is None or problem.labels or problem.values[0] != 1:
        return False
    tiles = reading.shape.unfold(reading.with_zeros)
    copies = Counter(tile for tile in tiles if isinstance(tile, int))
    top = problem.values[-1]
    if min(copies) < 0 or max(copies) >= top or copies[0] == len(tiles):
        return False
    is_finished = None not in tiles and len(copies) == top and len(set(copies.values())) == 1
    if not any(problem.givens) and max(copies) > 0:  # the tiles are not kept, so they can break no rule
        return is_finished
    raised = reading.shape.fold([tile + 1 if isinstance(tile, int) else None for tile in tiles])
    return not _is_broken(ground(raised)) or (is_finished and _is_broken(problem))
