"""The inner loop of the census. A board is known by its rank among all orderings of its tiles."""

from gridproof.runtime.kernels import Ints

UNSEEN = -1


def spread(
    distances: Ints,
    first: int,
    stop: int,
    depth: int,
    stock: Ints,
    sources: Ints,
    pairs: Ints,
    swappable: Ints,
    scratch: Ints,
) -> int:
    """Mark the unseen neighbours of the boards at `depth` among ranks `first` to `stop`; count those boards.

    `stock[tile]` is how many there are of the tile. `sources` holds a permutation of the cells for each
    move, `pairs` two of its cells, and `swappable` says which two tiles may stand in those.
    Threads may share `distances`: they can only race to write the same value.
    """
    kinds, moves = len(stock), len(pairs) // 2
    size, found = len(scratch) - kinds, 0  # scratch holds a board, then a count for each tile
    for rank in range(first, stop):
        if distances[rank] != depth:
            continue
        found += 1
        for tile in range(kinds):
            scratch[size + tile] = stock[tile]
        rest, orderings = rank, len(distances)
        for cell in range(size):
            tile, before, place = 0, 0, rest * (size - cell) // orderings
            while before + scratch[size + tile] <= place:
                before += scratch[size + tile]
                tile += 1
            rest -= orderings * before // (size - cell)
            orderings = orderings * scratch[size + tile] // (size - cell)
            scratch[cell] = tile
            scratch[size + tile] -= 1
        for move in range(moves):
            if not swappable[scratch[pairs[2 * move]] * kinds + scratch[pairs[2 * move + 1]]]:
                continue
            neighbour, orderings = 0, 1
            for length in range(1, size + 1):  # the rank of ever longer tails
                tile, before = scratch[sources[move * size + size - length]], 0
                scratch[size + tile] += 1
                for smaller in range(tile):
                    before += scratch[size + smaller]
                if scratch[size + tile] == 1:  # spares the divisions
                    neighbour, orderings = neighbour + orderings * before, orderings * length
                else:
                    neighbour += orderings * before // scratch[size + tile]
                    orderings = orderings * length // scratch[size + tile]
            for tile in range(kinds):
                scratch[size + tile] = 0
            if distances[neighbour] == UNSEEN:
                distances[neighbour] = depth + 1
    return found
