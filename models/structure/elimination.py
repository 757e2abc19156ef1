"""Gaussian elimination on a fill's linear equations, so that search need only choose the free cells.

The cells are eliminated from the last in the search's order to the first. So each cell that the equations
decide ends with one equation, in itself and free cells that come before it. Rows are combined by whole
multiples, so every derived equation holds exactly on every fill.
"""

from collections import Counter
from collections.abc import Sequence
from math import gcd

from gridproof.models.structure.linear import CONSTANT, Row


def search_order(rows: Sequence[Row]) -> list[int]:
    """The cells of the equations, in an order that completes one equation after another."""
    order: list[int] = []
    waiting = [set(row) - {CONSTANT} for row in rows]  # of each equation, the cells not yet in the order
    while waiting:
        chosen = _next_cells(waiting)
        order += chosen
        remainders = [cells.difference(chosen) for cells in waiting]
        waiting = [cells for cells in remainders if cells]
    return order


def _next_cells(waiting: Sequence[set[int]]) -> list[int]:
    """Those of the equation that lacks fewest. Cells that many equations share win a tie, and come first."""
    uses = Counter(cell for cells in waiting for cell in cells)
    nearest = min(waiting, key=lambda cells: (len(cells), -sum(uses[cell] for cell in cells)))
    return sorted(nearest, key=lambda cell: (-uses[cell], cell))


def _without(row: Row, pivot: Row, cell: int) -> Row:
    """The combination of the row and the pivot in which the cell cancels, in lowest terms."""
    if cell not in row:
        return row
    combined = {key: row.get(key, 0) * pivot[cell] - pivot.get(key, 0) * row[cell] for key in row | pivot}
    divisor = gcd(*combined.values())
    return {key: weight // divisor for key, weight in combined.items() if weight}


def reduced(rows: Sequence[Row], order: Sequence[int]) -> tuple[dict[int, Row], list[Row]]:
    """Each decided cell with its equation in earlier free cells, and the rows that have no cell left.

    A key that is neither a cell nor CONSTANT is carried along, so it can track how the rows were combined.
    """
    waiting = list(rows)
    decided: dict[int, Row] = {}
    for cell in reversed(order):
        pivot = min((row for row in waiting if cell in row), key=len, default=None)
        if pivot is None:
            continue
        waiting = [_without(row, pivot, cell) for row in waiting if row is not pivot]
        decided = {other: _without(row, pivot, cell) for other, row in decided.items()}
        decided[cell] = pivot
    return decided, waiting


def eliminate(rows: Sequence[Row], order: Sequence[int]) -> dict[int, Row] | None:
    """The decided cells. None if the rows clash, which leaves one to say that some other number is zero."""
    decided, spent = reduced(rows, order)
    return None if any(CONSTANT in row for row in spent) else decided
