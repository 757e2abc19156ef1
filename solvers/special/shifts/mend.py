"""Finish a plan that leaves some tiles from home, by putting a 3-cycle into it for every two of them."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import islice

from gridproof.models.structure.shifts import Shift, Shifts
from gridproof.runtime import kernels
from gridproof.solvers.special.shifts import mend_kernel as kernel
from gridproof.solvers.special.shifts.mend_kernel import IS_REVERSED, MOMENT, MOVES, TRIPLE
from gridproof.solvers.special.shifts.weave_kernel import AMOUNTS

UNSPELLABLE = 10_000
_MOST_TRIPLES = 24

_cheapest_cycle = kernels.Compiled(kernel.cheapest_cycle, "the mending of plans")


def move_costs(shifts: Shifts) -> "array[int]":
    """By a move as the kernels hold it."""
    costs = array("h", [UNSPELLABLE]) * (AMOUNTS * len(shifts.lines))
    for line, ways in enumerate(shifts.spellings):
        for amount, way in ways.items():
            costs[line * AMOUNTS + amount] = len(way)
    return costs


def _triples(strays: dict[int, int]) -> Iterator[tuple[int, int, int]]:
    """Cycles of cells, each of which leaves one cycle fewer to do."""
    swapped = [cell for cell, home in strays.items() if strays[home] == cell]
    for cell, home in strays.items():
        if strays[home] != cell:
            yield cell, home, strays[home]
        else:
            yield from islice(((cell, home, other) for other in swapped if other not in (cell, home)), 2)


def mend(shifts: Shifts, plan: Sequence[Shift], homes: Sequence[int]) -> list[Shift] | None:
    """`homes` is where each cell's tile belongs after the plan, an even permutation. None if stuck."""
    height, width, costs = shifts.shape.height, shifts.shape.width, move_costs(shifts)
    moves = array("i", [line * AMOUNTS + amount for line, amount in plan])
    strays = {cell: home for cell, home in enumerate(homes) if cell != home}
    while triples := list(islice(_triples(strays), _MOST_TRIPLES)):
        row, column = divmod(triples[0][0], width)
        for line in row, height + column:  # a moment out of line, which costs nothing if it goes unused
            if 1 in shifts.spellings[line]:
                moves.extend((line * AMOUNTS + 1, line * AMOUNTS + len(shifts.lines[line]) - 1))
        places = zip(*(divmod(cell, width) for triple in triples for cell in triple))
        best = array("q", [UNSPELLABLE]) * (MOVES + 4)
        if (
            _cheapest_cycle(height, width, costs, moves, *(array("h", p) for p in places), best)
            == UNSPELLABLE
        ):
            return None
        slide, lift, *crossing = (divmod(move, AMOUNTS) for move in best[MOVES:])
        crossing = crossing[::-1] if best[IS_REVERSED] else crossing
        cycle = [slide, lift, *crossing, *map(shifts.undoing, [*crossing, lift, slide])]
        moves[best[MOMENT] : best[MOMENT]] = array("i", [line * AMOUNTS + by for line, by in cycle if by])
        first, second, third = triples[best[TRIPLE]]
        moved = zip((second, third, first), [strays.pop(cell) for cell in (first, second, third)])
        strays |= {cell: home for cell, home in moved if cell != home}
    return [divmod(move, AMOUNTS) for move in moves]
