"""Finish a plan that leaves some tiles from home, by putting a 3-cycle into it for every two of them.

A 3-cycle may go in at any moment of the plan, since the later moves carry its effect to the end. So each
goes in where its three tiles lie best (see `mend_kernel`).
"""

from array import array
from collections.abc import Iterator, Sequence
from itertools import islice

from gridproof.models.structure.shifts import Shift, Shifts
from gridproof.runtime import kernels
from gridproof.solvers.moves.shifts import mend_kernel as kernel
from gridproof.solvers.moves.shifts.packed import UNSPELLABLE, move_costs, pack, unpack

Strays = dict[int, int]
"""For each cell whose tile is not at home after the plan: that home."""
Triple = tuple[int, int, int]
"""Cells, each of whose tiles is to go to the next."""

_MOST_TRIPLES = 24  # that compete for one insertion

_cheapest_cycle = kernels.Compiled(kernel.cheapest_cycle, "the mending of plans")


def _triples(strays: Strays) -> Iterator[Triple]:
    """Cycles of cells, each of which leaves one cycle fewer to do."""
    swapped = [cell for cell, home in strays.items() if strays[home] == cell]
    for cell, home in strays.items():
        if strays[home] != cell:
            yield cell, home, strays[home]
        else:  # two tiles that have traded places need a third, from another such pair
            others = (other for other in swapped if other not in (cell, home))
            for other in islice(others, 2):
                yield cell, home, other


def _steps_aside(shifts: Shifts, cell: int) -> Iterator[int]:
    """Packed shifts that take the cell's tile out of its column and back, and out of its row and back.

    Three tiles in one line cannot be cycled, so this gives them a moment out of line. If that goes unused,
    the shifts cancel and cost nothing.
    """
    row, column = divmod(cell, shifts.shape.width)
    for line in row, shifts.shape.height + column:
        if 1 in shifts.spellings[line]:
            yield pack(line, 1)
            yield pack(*shifts.undoing((line, 1)))


def _locate(triples: list[Triple], width: int) -> kernel.Tiles:
    cells = [cell for triple in triples for cell in triple]
    rows = array("h", [cell // width for cell in cells])
    columns = array("h", [cell % width for cell in cells])
    return kernel.Tiles(rows, columns)


def _cycle_moves(shifts: Shifts, best: Sequence[int]) -> "array[int]":
    """The packed shifts of the cycle that the kernel chose: a setup, a commutator, and the setup undone."""
    setup = [unpack(best[kernel.SLIDE]), unpack(best[kernel.LIFT])]
    crossing = [unpack(best[kernel.COLUMN_SHIFT]), unpack(best[kernel.ROW_SHIFT])]
    if best[kernel.IS_REVERSED]:
        crossing.reverse()
    cycle = [*setup, *crossing, *map(shifts.undoing, crossing), *map(shifts.undoing, reversed(setup))]
    return array("i", [pack(line, amount) for line, amount in cycle if amount])


def _cycle_strays(strays: Strays, triple: Triple) -> None:
    first, second, third = triple
    homes = [strays.pop(cell) for cell in triple]
    for cell, home in zip((second, third, first), homes):
        if cell != home:
            strays[cell] = home


def mend(shifts: Shifts, plan: Sequence[Shift], homes: Sequence[int]) -> list[Shift] | None:
    """`homes` is where each cell's tile belongs after the plan, an even permutation. None if stuck."""
    grid = kernel.Grid(shifts.shape.height, shifts.shape.width, move_costs(shifts))
    moves = array("i", [pack(line, amount) for line, amount in plan])
    strays = {cell: home for cell, home in enumerate(homes) if cell != home}
    while triples := list(islice(_triples(strays), _MOST_TRIPLES)):
        moves.extend(_steps_aside(shifts, triples[0][0]))
        best = kernels.zeros("q", kernel.BEST_SIZE)
        best[kernel.COST] = UNSPELLABLE
        if _cheapest_cycle(grid, moves, _locate(triples, grid.width), best) == UNSPELLABLE:
            return None
        moment = best[kernel.MOMENT]
        moves[moment:moment] = _cycle_moves(shifts, best)
        _cycle_strays(strays, triples[best[kernel.TRIPLE]])
    return [unpack(move) for move in moves]
