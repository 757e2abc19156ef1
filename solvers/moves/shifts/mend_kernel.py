"""The inner loop of mending: find the moment in a plan at which three tiles can trade places most cheaply.

Take a *corner* cell, another *above* it in its column, and a third *beside* it in its row. The commutator of
that column and that row cycles just those three. Any three cells that are not in one line get there by two
shifts, undone afterwards: a *slide* of a row brings one into the corner's column, and a *lift* of a column
brings another into the corner's row.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.solvers.moves.shifts.packed import pack, unpack

# The places in `best`, which describes the cheapest cycle so far.
COST = 0
MOMENT = 1  # how many moves of the plan come before it
TRIPLE = 2
IS_REVERSED = 3  # whether the commutator begins with its row
SLIDE = 4  # this and the rest are packed shifts
LIFT = 5
COLUMN_SHIFT = 6
ROW_SHIFT = 7
BEST_SIZE = 8


class Grid(NamedTuple):
    height: int
    width: int
    costs: Ints  # by packed shift


class Tiles(NamedTuple):
    """Where some tiles are. Each three in turn are a triple that is to be cycled."""

    rows: Ints
    columns: Ints


def _there_and_back(grid: Grid, line: int, amount: int, length: int) -> int:
    return grid.costs[pack(line, amount)] + grid.costs[pack(line, (length - amount) % length)]


def _try_roles(grid: Grid, tiles: Tiles, above: int, corner: int, beside: int, best: Ints) -> bool:
    """Whether the three tiles in these roles beat `best`. If so, it gets their cost and their shifts."""
    height, width = grid.height, grid.width
    rows, columns = tiles.rows, tiles.columns
    slide = (columns[corner] - columns[above]) % width
    lifted = columns[beside]
    if rows[beside] == rows[above]:  # the slide takes it along
        lifted = (lifted + slide) % width
    if rows[above] == rows[corner] or lifted == columns[corner]:
        return False
    lift = (rows[corner] - rows[beside]) % height
    down = (rows[corner] - rows[above]) % height
    across = (columns[corner] - lifted) % width
    cost = _there_and_back(grid, rows[above], slide, width)
    cost += _there_and_back(grid, height + lifted, lift, height)
    cost += _there_and_back(grid, height + columns[corner], down, height)
    cost += _there_and_back(grid, rows[corner], across, width)
    if cost >= best[COST]:
        return False
    best[COST] = cost
    best[SLIDE] = pack(rows[above], slide)
    best[LIFT] = pack(height + lifted, lift)
    best[COLUMN_SHIFT] = pack(height + columns[corner], down)
    best[ROW_SHIFT] = pack(rows[corner], across)
    return True


def _try_triple(grid: Grid, tiles: Tiles, triple: int, moment: int, best: Ints) -> None:
    """Try the six ways to give out the roles. Three go round the triple backwards."""
    first = 3 * triple
    for way in range(6):
        is_reversed = way // 3
        above = way % 3
        corner = (above + 1 + is_reversed) % 3
        beside = (above + 2 - is_reversed) % 3
        if _try_roles(grid, tiles, first + above, first + corner, first + beside, best):
            best[MOMENT] = moment
            best[TRIPLE] = triple
            best[IS_REVERSED] = is_reversed


def _take_back(grid: Grid, tiles: Tiles, triple: int, move: int) -> bool:
    """Put the triple where it was before the move, and say whether that is elsewhere."""
    line, amount = unpack(move)
    has_moved = False
    for tile in range(3 * triple, 3 * triple + 3):
        if tiles.rows[tile] == line:
            tiles.columns[tile] = (tiles.columns[tile] - amount) % grid.width
            has_moved = True
        elif grid.height + tiles.columns[tile] == line:
            tiles.rows[tile] = (tiles.rows[tile] - amount) % grid.height
            has_moved = True
    return has_moved


def cheapest_cycle(grid: Grid, plan: Ints, tiles: Tiles, best: Ints) -> int:
    """Fill `best`, and return its cost. The tiles begin at the plan's end, and are traced back through it."""
    for moment in range(len(plan), -1, -1):
        for triple in range(len(tiles.rows) // 3):
            if moment == len(plan) or _take_back(grid, tiles, triple, plan[moment]):
                _try_triple(grid, tiles, triple, moment, best)
    return best[COST]
