"""List the sets of values that meet a line's totals, by joining the lower half of each to its upper half."""

from collections.abc import Collection, Sequence
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridproof.models.errors import Unsupported
from gridproof.solvers.fill.sets.lines import Total

Masks = NDArray[np.uint64]
"""Sets of values. Bit i stands for the value of rank i."""

_MOST_HALVES = 1_500_000
_MOST_JOINS = 12_000_000
_MIXER = 0x9E3779B97F4A7C15  # odd, and with no pattern in its bits


class _Halves(NamedTuple):
    masks: Masks
    keys: NDArray[np.int64]  # a hash of the totals, which adds as they do
    last: NDArray[np.int64]  # the place of the greatest value


def _subsets(ranks: Sequence[int], keys: NDArray[np.int64], size: int) -> _Halves:
    """Every set of so many of these values, in the order of their greatest."""
    if comb(len(ranks), size) > _MOST_HALVES:
        raise Unsupported("a line has too many sets of values to list")
    halves = _Halves(np.zeros(1, np.uint64), np.zeros(1, np.int64), np.full(1, -1))
    for _ in range(size):
        before = np.searchsorted(halves.last, np.arange(len(ranks)))
        halves = _Halves(
            np.concatenate(
                [halves.masks[:count] | np.uint64(1 << rank) for rank, count in zip(ranks, before)]
            ),
            np.concatenate(
                [halves.keys[:count] + keys[rank : rank + 1] for rank, count in zip(ranks, before)]
            ),
            np.repeat(np.arange(len(ranks)), before),
        )
    return halves


def _hashed(numbers: Sequence[int]) -> int:
    """It is linear, modulo 2**64."""
    key = sum(number * _MIXER**place for place, number in enumerate(numbers, 1))
    return (key + 2**63) % 2**64 - 2**63


def sets_meeting(
    totals: Collection[Total], size: int, ranks: Sequence[int], given: Sequence[int] = ()
) -> Masks:
    """The sets of the `given` values and `size` of the others, in `ranks`. Raises Unsupported if too many."""
    if size > len(ranks):
        return np.zeros(0, np.uint64)
    keys = np.array([_hashed(weights) for weights in zip(*(each.weights for each in totals))], np.int64)
    wanted = [total - sum(weights[rank] for rank in given) for weights, total in totals]
    lower = _subsets(ranks, keys, size // 2)
    upper = _subsets(ranks, keys, size - size // 2) if size % 2 else lower

    order = np.argsort(upper.keys)
    needed = np.int64(_hashed(wanted)) - lower.keys
    by_need = np.argsort(needed)  # as a sorted list is looked up far sooner
    firsts, stops = (np.searchsorted(upper.keys[order], needed[by_need], side) for side in ("left", "right"))
    counts = stops - firsts
    if counts.sum() > _MOST_JOINS:
        raise Unsupported("a line has too many sets of values to list")
    lows = np.repeat(lower.masks[by_need], counts)
    highs = upper.masks[order][np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts - firsts, counts)]
    least_bits = highs & -highs
    masks = (lows | highs)[(lows < least_bits) | (highs == 0)]

    for (weights, _), total in zip(totals, wanted):  # the hashes may have met by chance
        sums = sum(
            (masks >> np.uint64(rank) & np.uint64(1)).astype(np.int64) * weights[rank] for rank in ranks
        )
        masks = masks[np.broadcast_to(sums == total, masks.shape)]
    whole: Masks = np.sort(masks) | np.uint64(sum(1 << rank for rank in given))
    return whole
