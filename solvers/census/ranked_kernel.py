"""The inner loop of the census. A board is known by its rank among all orderings of its tiles.

Here a tile is its place among the kinds of tile, so that it can index a table.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from gridproof.runtime.kernels import Ints

UNSEEN = -1
MAX_DEPTH = 32_000


def places_of(distance: int, distances: Ints) -> Iterator[int]:
    """Where the table holds this distance."""
    place = -1
    with suppress(ValueError):  # there is no further one
        while True:
            place = distances.index(distance, place + 1)
            yield place


class Tables(NamedTuple):
    """The tiles and the moves."""

    stock: Ints  # by tile: how many there are
    sources: Ints  # by move, then by cell: the cell whose tile comes there
    pairs: Ints  # by move: two of its cells
    swappable: Ints  # by two tiles: whether the move may be played when they stand in those cells


def _lay_out(rank: int, total: int, board: Ints, unplaced: Ints) -> None:
    """Write the board of this rank among `total`. The tiles in `unplaced` are used up.

    The orderings that begin with a tile are that tile's share of all, so the rank tells the first tile.
    """
    orderings = total
    for cell in range(len(board)):
        left = len(board) - cell
        place = rank * left // orderings
        tile = smaller = 0
        while smaller + unplaced[tile] <= place:
            smaller += unplaced[tile]
            tile += 1
        rank -= orderings * smaller // left
        orderings = orderings * unplaced[tile] // left
        board[cell] = tile
        unplaced[tile] -= 1


def _rank_after(board: Ints, sources: Ints, counts: Ints) -> int:
    """The rank after a move, built up from ever longer tails. `counts` begins and ends as zeros."""
    rank = 0
    orderings = 1
    for length in range(1, len(board) + 1):
        tile = board[sources[len(board) - length]]
        counts[tile] += 1
        smaller = 0
        for other in range(tile):
            smaller += counts[other]
        if counts[tile] == 1:  # spares the divisions
            rank += orderings * smaller
            orderings *= length
        else:
            rank += orderings * smaller // counts[tile]
            orderings = orderings * length // counts[tile]
    for tile in range(len(counts)):
        counts[tile] = 0
    return rank


def _may_play(tables: Tables, board: Ints, move: int) -> bool:
    first = board[tables.pairs[2 * move]]
    second = board[tables.pairs[2 * move + 1]]
    return tables.swappable[first * len(tables.stock) + second] != 0


def spread(
    tables: Tables, distances: Ints, first: int, stop: int, depth: int, board: Ints, counts: Ints
) -> int:
    """Mark the unseen neighbours of the boards at `depth` among ranks `first` to `stop`; count those boards.

    `board` and `counts` are scratch space. Threads may share `distances`, as they can only race to write the
    same value.
    """
    found = 0
    for rank in range(first, stop):
        if distances[rank] != depth:
            continue
        found += 1
        for tile in range(len(counts)):
            counts[tile] = tables.stock[tile]
        _lay_out(rank, len(distances), board, counts)
        for move in range(len(tables.pairs) // 2):
            if _may_play(tables, board, move):
                neighbour = _rank_after(board, tables.sources[move * len(board) :], counts)
                if distances[neighbour] == UNSEEN:
                    distances[neighbour] = depth + 1
    return found
