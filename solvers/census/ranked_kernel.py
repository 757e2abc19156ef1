"""The inner loops of the census. A board is known by its rank among all orderings of its tiles.

Here a tile is its place among the kinds of tile. A set of boards has a bit for each rank, 32 to a word.

A *way* makes one board of another: it is a move that is undone, or a symmetry, which also renames the tiles.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints, lowest_bit

MAX_DEPTH = 32_000


class Ways(NamedTuple):
    sources: Ints  # by way, then by cell: the cell whose tile comes there
    names: Ints  # by way, then by tile: the tile that it becomes
    ranks: Ints  # by way: room for the rank of the board that it makes


class Tables(NamedTuple):
    """A *state* has a digit for each kind of tile, which counts those in the cells so far."""

    strides: Ints  # by tile: what it adds to the state
    earlier: Ints  # by state plus tile: the orderings of the rest that begin with a lesser tile
    moves: Ways
    symmetries: Ways  # each keeps every board's distance. They are a group, less its identity
    pairs: Ints  # by move: two of its cells
    swappable: Ints  # by two tiles: whether the move may be played when they stand in those cells
    board: Ints  # room to work in


def _lay_out(tables: Tables, rank: int) -> None:
    """Write down the board of this rank. Each cell takes the last tile that no greater rank begins with."""
    state = 0
    for cell in range(len(tables.board)):
        tile = 0
        for other in range(1, len(tables.strides)):
            tile += tables.earlier[state + other] <= rank
        rank -= tables.earlier[state + tile]
        state += tables.strides[tile]
        tables.board[cell] = tile


def _rank_each(tables: Tables, ways: Ways) -> None:
    """All are ranked before any is looked up, so that the lookups wait for memory together."""
    size = len(tables.board)
    kinds = len(tables.strides)
    for way in range(len(ways.ranks)):
        rank = state = 0
        for cell in range(size - 1):  # the last tile has no choice
            tile = ways.names[way * kinds + tables.board[ways.sources[way * size + cell]]]
            rank += tables.earlier[state + tile]
            state += tables.strides[tile]
        ways.ranks[way] = rank


def _add(boards: Ints, rank: int) -> int:
    """1 if the board is new to the set."""
    word = boards[rank >> 5]
    boards[rank >> 5] = word | 1 << (rank & 31)
    return ~word >> (rank & 31) & 1


def spread(tables: Tables, layer: Ints, onward: Ints) -> int:
    """Empty the layer, and put the neighbours of its boards in the set `onward`."""
    board = tables.board
    for at in range(len(layer)):
        while layer[at]:
            _lay_out(tables, 32 * at + lowest_bit(layer[at]))
            layer[at] &= layer[at] - 1
            _rank_each(tables, tables.moves)
            for move in range(len(tables.moves.ranks)):
                one, other = board[tables.pairs[2 * move]], board[tables.pairs[2 * move + 1]]
                if tables.swappable[one * len(tables.strides) + other]:
                    _add(onward, tables.moves.ranks[move])
    return 0


def sift(tables: Tables, layer: Ints, seen: Ints, example: Ints) -> int:
    """Keep in the layer one board of each unseen class, and count all the boards of those classes.

    A *class* is a board with its images under the symmetries. They all become seen. `example` gets the
    least rank that is kept.
    """
    found = 0
    for at in range(len(layer)):
        kept = 0
        while layer[at] & ~seen[at]:
            place = lowest_bit(layer[at] & ~seen[at])
            kept |= 1 << place
            if found == 0:
                example[0] = 32 * at + place
            if len(tables.symmetries.ranks):
                _lay_out(tables, 32 * at + place)
                _rank_each(tables, tables.symmetries)
            found += _add(seen, 32 * at + place)
            for way in range(len(tables.symmetries.ranks)):
                found += _add(seen, tables.symmetries.ranks[way])
        layer[at] = kept
    return found
