"""Gaussian elimination on a fill's linear equations, so that search need only choose the free cells."""

from collections import Counter
from collections.abc import Sequence
from math import gcd

from gridproof.models.structure.linear import CONSTANT, Row


def search_order(rows: Sequence[Row]) -> list[int]:
    """The cells of the equations, in an order that completes one equation after another."""
    order: dict[int, None] = {}
    waiting = [set(row) - {CONSTANT} for row in rows]
    while waiting:
        uses = Counter(cell for cells in waiting for cell in cells)
        cells = min(waiting, key=lambda cells: (len(cells), -sum(map(uses.__getitem__, cells))))
        order.update(dict.fromkeys(sorted(cells, key=lambda cell: (-uses[cell], cell))))
        waiting = [rest - cells for rest in waiting if rest - cells]
    return list(order)


def _without(row: Row, other: Row, cell: int) -> Row:
    combined = {key: row.get(key, 0) * other[cell] - other.get(key, 0) * row[cell] for key in row | other}
    divisor = gcd(*combined.values())
    return {key: weight // divisor for key, weight in combined.items() if weight}


def eliminate(rows: Sequence[Row], order: Sequence[int]) -> dict[int, Row] | None:
    """Each dependent cell, with its equation in free cells that come before it. None if the rows clash."""
    waiting, solved = list(rows), dict[int, Row]()
    for cell in reversed(order):
        pivot = min((row for row in waiting if cell in row), key=len, default=None)
        if pivot is not None:
            waiting = [
                _without(row, pivot, cell) if cell in row else row for row in waiting if row is not pivot
            ]
            solved = {key: _without(row, pivot, cell) if cell in row else row for key, row in solved.items()}
            solved[cell] = pivot
    return None if any(waiting) else solved
