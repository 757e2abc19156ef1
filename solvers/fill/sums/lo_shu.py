"""Every 3×3 magic square of 1 to 9 is one of the eight rotations and reflections of the Lo Shu.

So a puzzle whose rules ask for such a square, and perhaps for more, is settled by trying those eight.
"""

from collections.abc import Iterator

from gridproof.models import regions, values
from gridproof.models.problem import FillProblem
from gridproof.models.reductions import totals
from gridproof.models.rules import build, tree
from gridproof.models.shape import Shape
from gridproof.models.structure.tiles import all_cells_differ
from gridproof.solvers.backends.drivers import fill_engine
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import Need
from gridproof.solvers.schedule.meter import Meter, Outlook

_SHAPE = Shape(3, 3)
_LO_SHU = (8, 1, 6, 3, 5, 7, 4, 9, 2)


def _is_magic_3x3(problem: FillProblem) -> bool:
    """Whether the rules say at least that the board is such a square. They may say more."""
    if problem.shape != _SHAPE or values.size(problem.values) != _SHAPE.size:
        return False
    if set(problem.values) != set(_LO_SHU) or not all_cells_differ(problem):
        return False
    line_sums = {build.total(map(tree.Cell, line)) for line in regions.lines(_SHAPE)}
    tests = [condition.test for condition in problem.conditions]
    return any(isinstance(test, tree.Equal) and line_sums <= set(test.items) for test in tests)


def _fills(problem: FillProblem, request: Request, meter: Meter) -> Iterator[tuple[int, ...]]:
    for order in regions.symmetries(_SHAPE):
        board = tuple(_LO_SHU[cell] for cell in order)
        keeps_givens = all(given in (None, tile) for given, tile in zip(problem.givens, board))
        if keeps_givens and not problem.broken_condition(board):
            yield board


ENGINE = fill_engine(
    _fills,
    needs=[Need(_is_magic_3x3, "it needs the rules of a 3×3 magic square of 1 to 9")],
    relies_on=[totals.NAME],
    outlook=Outlook.SURE,
)
