"""arrangement@1: forget the moves, and ask whether the tiles can be laid out to meet the goal at all.

Argument. Moves only permute tiles, so every reachable board holds the tiles of the start. If no such board
meets the rules and the target, no plan of any length does. The converse fails, so this shows only
impossibility.

Side condition: none.
"""

from collections import Counter

from gridproof.models.problem import FillProblem, MoveProblem
from gridproof.models.rules import build, tree

NAME = "arrangement@1"
RULE = "the tiles on the board"


def arrangement(problem: MoveProblem) -> FillProblem:
    """The fill puzzle of laying out the tiles of the start so that they meet the goal."""
    cells = [tree.Cell(cell) for cell in range(problem.shape.size)]
    laid_out = FillProblem(
        shape=problem.shape,
        labels=problem.labels,
        conditions=problem.conditions,
        values=problem.tiles,
        givens=problem.target or (None,) * len(cells),
    )
    if len(problem.tiles) == len(cells):
        return laid_out.requiring(build.distinct(cells), RULE)
    stock = []
    for tile, copies in sorted(Counter(problem.start).items()):
        cells_with_tile = build.total(build.equal([cell, tree.Const(tile)]) for cell in cells)
        stock.append(build.equal([cells_with_tile, tree.Const(copies)]))
    return laid_out.requiring(build.all_of(stock), RULE)
