"""The inner loop of mending: find the moment in a plan at which three tiles can trade places most cheaply.

Take a corner cell, another in its column and a third in its row. The commutator of that column and that row
cycles just those three. Any three cells that are not in one line get there by two shifts, undone afterwards.
"""

from gridproof.runtime.kernels import Ints
from gridproof.solvers.special.shifts.weave_kernel import AMOUNTS

COST, MOMENT, TRIPLE, IS_REVERSED, MOVES = 0, 1, 2, 3, 4  # the places in `best`


def _there_and_back(costs: Ints, line: int, amount: int, length: int) -> int:
    return costs[line * AMOUNTS + amount] + costs[line * AMOUNTS + (length - amount) % length]


def _consider(
    height: int, width: int, costs: Ints, rows: Ints, columns: Ints, roles: tuple[int, int, int], best: Ints
) -> bool:
    """Whether these roles beat `best`. If so it gets the two setting-up moves and the commutator's two."""
    above, corner, beside = roles
    slide = (columns[corner] - columns[above]) % width
    column = (columns[beside] + slide * (rows[beside] == rows[above])) % width
    if rows[above] == rows[corner] or column == columns[corner]:
        return False
    lift = (rows[corner] - rows[beside]) % height
    down, across = (rows[corner] - rows[above]) % height, (columns[corner] - column) % width
    cost = _there_and_back(costs, rows[above], slide, width) + _there_and_back(
        costs, rows[corner], across, width
    )
    cost += _there_and_back(costs, height + column, lift, height)
    cost += _there_and_back(costs, height + columns[corner], down, height)
    if cost >= best[COST]:
        return False
    best[COST] = cost
    best[MOVES], best[MOVES + 1] = rows[above] * AMOUNTS + slide, (height + column) * AMOUNTS + lift
    best[MOVES + 2], best[MOVES + 3] = (
        (height + columns[corner]) * AMOUNTS + down,
        rows[corner] * AMOUNTS + across,
    )
    return True


def cheapest_cycle(
    height: int, width: int, costs: Ints, plan: Ints, rows: Ints, columns: Ints, best: Ints
) -> int:
    """`rows` and `columns` hold triples of cells at the plan's end, and are traced back through it."""
    for moment in range(len(plan), -1, -1):
        for first in range(0, len(rows), 3):
            has_moved = moment == len(plan)
            if not has_moved:
                line, amount = divmod(plan[moment], AMOUNTS)
                for tile in range(first, first + 3):
                    if rows[tile] == line:
                        columns[tile], has_moved = (columns[tile] - amount) % width, True
                    elif columns[tile] + height == line:
                        rows[tile], has_moved = (rows[tile] - amount) % height, True
            for way in range(6 * has_moved):
                is_reversed = way // 3
                corner, beside = (way + 1 + is_reversed) % 3, (way + 2 - is_reversed) % 3
                roles = first + way % 3, first + corner, first + beside
                if _consider(height, width, costs, rows, columns, roles, best):
                    best[MOMENT], best[TRIPLE], best[IS_REVERSED] = moment, first // 3, is_reversed
    return best[COST]
