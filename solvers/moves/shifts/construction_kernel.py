"""The inner loop of the construction: extend the solved block by the column next to it, which is the *ring*.

The ring has a slot for each row of the block. `turned` is how far down it stands from where it will end.
"""

from gridproof.runtime.kernels import Ints
from gridproof.solvers.moves.shifts.torus import Torus, cell_at, cost, shift

_STEPPING_OUT = 2  # a guess at the further moves for a tile that is in the ring, but in the wrong slot


def _drop_filled(torus: Torus, ring: int, turned: int, waiting: Ints, count: int) -> int:
    """Of the first `count` slots in `waiting`, keep those that lack their tiles. Returns how many."""
    columns = torus.columns
    kept = 0
    for index in range(count):
        slot = waiting[index]
        tile = cell_at(columns, ring, slot)
        if torus.rows.place[tile] != ring or columns.place[tile] != (slot + turned) % columns.length:
            waiting[kept] = slot
            kept += 1
    return kept


def _route_cost(torus: Torus, ring: int, turned: int, slot: int, free_row: int) -> int:
    """The cost of bringing the slot's tile in by way of this row."""
    tile = cell_at(torus.columns, ring, slot)
    column = torus.rows.place[tile]
    total = cost(torus, torus.columns, column, free_row - torus.columns.place[tile])
    total += cost(torus, torus.columns, ring, free_row - slot - turned)
    total += cost(torus, torus.rows, free_row, ring - column)
    if column == ring:
        total += _STEPPING_OUT
    return total


def _cheapest_route(torus: Torus, rows: int, ring: int, turned: int, slot: int) -> tuple[int, int, int]:
    """The cost of bringing the slot's tile in, the free row to use, and the slot."""
    row = torus.columns.place[cell_at(torus.columns, ring, slot)]
    if row >= rows:
        return _route_cost(torus, ring, turned, slot, row), row, slot
    last_row = torus.columns.length - 1
    going_down = _route_cost(torus, ring, turned, slot, rows)
    going_up = _route_cost(torus, ring, turned, slot, last_row)
    if going_down <= going_up:
        return going_down, rows, slot
    return going_up, last_row, slot


def _bring_in(torus: Torus, ring: int, turned: int, slot: int, free_row: int) -> None:
    """Take the slot's tile to the free row, turn the slot to that row, and slide the tile in."""
    tile = cell_at(torus.columns, ring, slot)
    column = torus.rows.place[tile]
    down = free_row - torus.columns.place[tile]
    shift(torus, torus.columns, column, down)
    if column == ring:  # that turned the ring, and the tile has to step out of it
        turned += down
        shift(torus, torus.rows, free_row, 1)
        column += 1
    shift(torus, torus.columns, ring, free_row - slot - turned)
    shift(torus, torus.rows, free_row, ring - column)


def fill_ring(torus: Torus, rows: int, ring: int, waiting: Ints) -> int:
    """Extend a block that is `rows` high by the column `ring`. `waiting` lists the slots, and is used up."""
    turned = 0
    count = _drop_filled(torus, ring, turned, waiting, rows)
    while count:
        best = _cheapest_route(torus, rows, ring, turned, waiting[0])
        for index in range(1, count):
            route = _cheapest_route(torus, rows, ring, turned, waiting[index])
            if route < best:
                best = route
        _, free_row, slot = best
        _bring_in(torus, ring, turned, slot, free_row)
        turned = free_row - slot
        count = _drop_filled(torus, ring, turned, waiting, count)
    shift(torus, torus.columns, ring, -turned)
    return 0
