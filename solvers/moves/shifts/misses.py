"""A *miss* is the penalty for a tile's ending in some cell. It grows with the way to a cell that wants it."""

from array import array
from collections import Counter, defaultdict

from gridproof.models.problem import MoveProblem
from gridproof.models.structure.shifts import Shifts
from gridproof.solvers.moves.shifts.homes import moves_along

_MISS = 20  # for any wrong cell
_MISS_A_MOVE = 20  # and for each move that the tile would need from there


def _misses_around_origin(shifts: Shifts) -> list["array[int]"]:
    """Row by row, for a tile that only the first cell wants."""
    height, width = shifts.shape.height, shifts.shape.width
    downs = [moves_along(shifts, y, height) for y in range(height)]
    acrosses = [moves_along(shifts, x, width) for x in range(width)]
    rows = [array("h", [_MISS + _MISS_A_MOVE * (down + across) for across in acrosses]) for down in downs]
    rows[0][0] = 0
    return rows


def _rolled(rows: list["array[int]"], down: int, across: int) -> "array[int]":
    """The rows moved round the torus, and laid end to end."""
    cells = array("h")
    for row in rows[-down:] + rows[:-down]:
        cells += row[-across:] + row[:-across]
    return cells


def _least(tables: list["array[int]"]) -> "array[int]":
    return tables[0] if len(tables) == 1 else array("h", map(min, *tables))


def find_misses(problem: MoveProblem, shifts: Shifts) -> "array[int]":
    """For each of the problem's tiles in turn: its miss in each cell."""
    around_origin = _misses_around_origin(shifts)
    wanting = defaultdict(list)
    for cell, tile in problem.wanted:
        wanting[tile].append(divmod(cell, shifts.shape.width))
    free_cells = [cell for cell, tile in enumerate(problem.target or ()) if tile is None]
    copies = Counter(problem.start)

    misses = array("h")
    for tile in problem.tiles:
        if wanting[tile]:
            by_cell = _least([_rolled(around_origin, y, x) for y, x in wanting[tile]])
        else:
            by_cell = array("h", [_MISS + _MISS_A_MOVE]) * shifts.shape.size
        if copies[tile] > len(wanting[tile]):  # a copy that no cell wants may end wherever any tile may
            for cell in free_cells:
                by_cell[cell] = 0
        misses += by_cell
    return misses
