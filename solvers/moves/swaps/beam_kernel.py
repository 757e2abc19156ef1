"""How the beam search scores the boards of a swap puzzle: by a penalty for each sum that is wrong.

A board's notes are the errors of its sums, so a swap is scored from just the sums that it changes. Tiles
are numbered from 0 here, and `values` says what each counts in a sum.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.solvers.search.beam_kernel import NEVER, Board, advancing

_PRICE_OF_DOUBLING = 2  # of the error of an exact sum
_MIXER = 0x5851F42D4C957F2D  # a multiplier that spreads a small change into the high bits


class Sums(NamedTuple):
    """The sums that a goal has at zero."""

    moduli: Ints  # 0 for an exact sum
    prices: Ints  # of being wrong


class Swaps(NamedTuple):
    """An effect of a swap adds to one sum a weight times the flow: the second tile less the first."""

    first_cells: Ints
    second_cells: Ints
    first_effect: Ints  # with one more entry to close the last
    effect_sums: Ints
    effect_weights: Ints


class Tables(NamedTuple):
    sums: Sums
    swaps: Swaps
    values: Ints  # by tile
    may_swap: Ints  # by two tiles


def penalty(sums: Sums, number: int, error: int) -> int:
    """An exact sum is worse the farther off it is; a remainder is only right or wrong."""
    total = sums.prices[number] * (error != 0)  # a branch here would often be mispredicted
    if sums.moduli[number] == 0:
        size = abs(error)
        while size > 1:
            size >>= 1
            total += _PRICE_OF_DOUBLING
    return total


def _error_after(tables: Tables, effect: int, error: int, flow: int) -> int:
    error += flow * tables.swaps.effect_weights[effect]
    modulus = tables.sums.moduli[tables.swaps.effect_sums[effect]]
    return error % modulus if modulus else error


def _swapped_tiles(swaps: Swaps, board: Board, swap: int) -> tuple[int, int]:
    return board.tiles[swaps.first_cells[swap]], board.tiles[swaps.second_cells[swap]]


def _score_after(tables: Tables, parent: Board, swap: int, flow: int) -> int:
    swaps = tables.swaps
    score = parent.score
    for effect in range(swaps.first_effect[swap], swaps.first_effect[swap + 1]):
        number = swaps.effect_sums[effect]
        before = parent.notes[number]
        after = _error_after(tables, effect, before, flow)
        score += penalty(tables.sums, number, after) - penalty(tables.sums, number, before)
    return score


def _rank_children(tables: Tables, parent: Board, ranks: Ints) -> None:
    for swap in range(len(ranks)):
        first, second = _swapped_tiles(tables.swaps, parent, swap)
        if tables.may_swap[first * len(tables.values) + second]:
            flow = tables.values[second] - tables.values[first]
            noise = (((parent.hash + swap) * _MIXER) >> 61) & 3  # so that ties fall evenly
            ranks[swap] = _score_after(tables, parent, swap, flow) + noise
        else:
            ranks[swap] = NEVER


def _score_child(tables: Tables, parent: Board, swap: int, rank: int, child: Board) -> int:
    errors = child.notes
    swaps = tables.swaps
    first, second = _swapped_tiles(swaps, parent, swap)
    flow = tables.values[second] - tables.values[first]
    for number in range(len(tables.sums.moduli)):
        errors[number] = parent.notes[number]
    for effect in range(swaps.first_effect[swap], swaps.first_effect[swap + 1]):
        number = swaps.effect_sums[effect]
        errors[number] = _error_after(tables, effect, parent.notes[number], flow)
    return _score_after(tables, parent, swap, flow)


advance = advancing(_rank_children, _score_child)
