"""The inner loop of the beam search for swap puzzles, whose score is a penalty for each sum that is wrong."""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints

BINS = 256


class Gauges(NamedTuple):
    """Sums that a goal has at zero. A swap adds to one a weight times its second tile less its first."""

    moduli: Ints  # or 0
    prices: Ints
    values: Ints  # by class
    swappable: Ints  # by two classes
    swaps: Ints  # for each: two cells, and where its effects begin; one more entry closes the last
    effects: Ints  # a gauge and a weight
    cell_keys: Ints  # a board's hash is the sum of cell key times class key
    class_keys: Ints


class Layer(NamedTuple):
    boards: Ints
    errors: Ints
    scores: Ints
    hashes: Ints


def penalty(gauges: Gauges, gauge: int, error: int) -> int:
    """An exact sum is worse the farther off it is; a remainder is only right or wrong."""
    size, extra = abs(error) * (gauges.moduli[gauge] == 0), 0
    while size > 1:
        size, extra = size >> 1, extra + 2
    return gauges.prices[gauge] * (error != 0) + extra


def _error_after(gauges: Gauges, effect: int, error: int, flow: int) -> int:
    error, modulus = error + flow * gauges.effects[effect + 1], gauges.moduli[gauges.effects[effect]]
    return error % modulus if modulus else error


def _rise(gauges: Gauges, board: Ints, errors: Ints, swap: Ints) -> int:
    first, second, rise = board[swap[0]], board[swap[1]], 0
    if not gauges.swappable[first * len(gauges.values) + second]:
        return 1 << 30
    for effect in range(swap[2], swap[5], 2):
        gauge = gauges.effects[effect]
        after = _error_after(gauges, effect, errors[gauge], gauges.values[second] - gauges.values[first])
        rise += penalty(gauges, gauge, after) - penalty(gauges, gauge, errors[gauge])
    return rise


def _build(gauges: Gauges, old: Layer, parent: int, swap: Ints, new: Layer, count: int, seen: Ints) -> bool:
    size, sums = len(gauges.cell_keys), len(gauges.moduli)
    board, errors = old.boards[parent * size :], old.errors[parent * sums :]
    first, second = board[swap[0]], board[swap[1]]
    cells = gauges.cell_keys[swap[0]] - gauges.cell_keys[swap[1]]
    digest = old.hashes[parent] + cells * (gauges.class_keys[second] - gauges.class_keys[first])
    if seen[digest >> 32 & len(seen) - 1] == digest:
        return False
    seen[digest >> 32 & len(seen) - 1] = new.hashes[count] = digest
    new.scores[count] = old.scores[parent] + _rise(gauges, board, errors, swap)
    for cell in range(size):
        new.boards[count * size + cell] = board[cell]
    new.boards[count * size + swap[0]], new.boards[count * size + swap[1]] = second, first
    for gauge in range(sums):
        new.errors[count * sums + gauge] = errors[gauge]
    for effect in range(swap[2], swap[5], 2):
        gauge, flow = gauges.effects[effect], gauges.values[second] - gauges.values[first]
        new.errors[count * sums + gauge] = _error_after(gauges, effect, errors[gauge], flow)
    return True


def advance(
    gauges: Gauges, seen: Ints, bins: Ints, histogram: Ints, old: Layer, parents: int, new: Layer, links: Ints
) -> int:
    """Fill the new layer from the best children, and return how many differ.

    `links` gets each one's parent times the swaps, plus its swap.
    """
    swaps, best = len(gauges.swaps) // 3 - 1, old.scores[0]
    for parent in range(parents):
        best = min(best, old.scores[parent])
    for at in range(BINS):
        histogram[at] = 0
    for parent in range(parents):
        board, errors = (
            old.boards[parent * len(gauges.cell_keys) :],
            old.errors[parent * len(gauges.moduli) :],
        )
        for move in range(swaps):
            score = old.scores[parent] - best + _rise(gauges, board, errors, gauges.swaps[3 * move :])
            luck = (old.hashes[parent] + move) * 0x5851F42D4C957F2D >> 61 & 3  # so that ties fall evenly
            bins[parent * swaps + move] = at = max(0, min(BINS // 2 + score + luck, BINS - 1))
            histogram[at] += 1
    cut, wanted = 0, len(links)
    while cut < BINS - 1 and histogram[cut] < wanted:
        cut, wanted = cut + 1, wanted - histogram[cut]
    count, wanted = 0, wanted * (cut < BINS - 1)
    for child in range(parents * swaps):
        wanted -= bins[child] == cut
        if bins[child] < cut + (wanted >= 0):
            links[count] = child
            count += _build(
                gauges, old, child // swaps, gauges.swaps[3 * (child % swaps) :], new, count, seen
            )
    return count
