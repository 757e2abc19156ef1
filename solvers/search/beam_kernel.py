"""The inner loop of beam search: from one layer of boards to the best of their children.

Every child is ranked without being built. A histogram of the ranks gives the cut-off, so nothing is sorted.
Only the children under the cut-off are hashed, and only those that have not been seen are built.

This kernel runs only compiled: its hashes wrap at 64 bits, and it writes through slices, which there share
the items of their array.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from gridproof.runtime.kernels import Ints, Kernel

T = TypeVar("T")

NEVER = 1 << 30  # the rank of a child that must not be kept
_FULL_ENOUGH = 0.7  # of a layer's width
_FINGERPRINT = 0x7FFFFFFF  # the bits of a hash that the set of seen boards stores


class Moves(NamedTuple):
    """Moves as permutations. A move is some trips, each of which takes a tile from a source to an end."""

    first_trip: Ints  # by move, with one more entry to close the last
    sources: Ints
    ends: Ints


class Keys(NamedTuple):
    """A board's hash is the sum, over its cells, of the cell's key times its tile's key."""

    cells: Ints
    tiles: Ints


class Board(NamedTuple):
    """One board. In a kernel its arrays are views that run on past its end, so ignore their lengths."""

    tiles: Ints
    notes: Ints  # whatever the scorer keeps with each board
    score: int  # lower is better
    hash: int


class Layer(NamedTuple):
    """The boards of one depth, laid end to end."""

    tiles: Ints
    notes: Ints
    scores: Ints
    hashes: Ints


class Workspace(NamedTuple):
    """What stays the same from layer to layer, and room to work in."""

    moves: Moves
    keys: Keys
    goal_hash: int
    notes_per_board: int
    choices: int  # how often a layer may choose children, to make up for those that were seen before
    seen: Ints  # a lossy set of hashes, whose size is a power of two
    ranks: Ints  # of one parent's children
    bins: Ints  # of every child: its place in the histogram. The last bin is never kept
    histogram: Ints


def _board(search: Workspace, layer: Layer, index: int) -> Board:
    tiles = layer.tiles[index * len(search.keys.cells) :]
    notes = layer.notes[index * search.notes_per_board :]
    return Board(tiles, notes, layer.scores[index], layer.hashes[index])


def _bin_children(search: Workspace, parent: int, lowest_rank: int) -> None:
    """Enter the parent's children in the histogram, whose first bin stands for `lowest_rank` and below."""
    bins = search.bins[parent * len(search.ranks) :]
    last_bin = len(search.histogram) - 1
    for move in range(len(search.ranks)):
        bins[move] = max(0, min(search.ranks[move] - lowest_rank, last_bin))
    for move in range(len(search.ranks)):
        search.histogram[bins[move]] += 1


def _cut_off(histogram: Ints, wanted: int) -> tuple[int, int]:
    """The last bin from which children are taken, and how many are taken from it."""
    last_bin = len(histogram) - 1
    for cut in range(last_bin):
        if histogram[cut] >= wanted:
            return cut, wanted
        wanted -= histogram[cut]
    return last_bin, 0


def _choose(search: Workspace, children: int, links: Ints) -> int:
    """Fill `links` with the best children, in their order, and return how many there are."""
    cut, left_at_cut = _cut_off(search.histogram, len(links))
    chosen = 0
    for child in range(children):
        # Arithmetic on the conditions avoids branches, which would often be mispredicted.
        links[chosen] = child
        left_at_cut -= search.bins[child] == cut
        chosen += search.bins[child] < cut + (left_at_cut >= 0)
        if chosen == len(links):
            break
    return chosen


def _hash_after(search: Workspace, parent: Board, move: int) -> int:
    moves = search.moves
    keys = search.keys
    total = parent.hash
    for trip in range(moves.first_trip[move], moves.first_trip[move + 1]):
        source = moves.sources[trip]
        total += (keys.cells[moves.ends[trip]] - keys.cells[source]) * keys.tiles[parent.tiles[source]]
    return total


def _add_if_new(seen: Ints, board_hash: int) -> bool:
    place = (board_hash >> 32) & (len(seen) - 1)
    if seen[place] == board_hash & _FINGERPRINT:
        return False
    seen[place] = board_hash & _FINGERPRINT
    return True


def play(moves: Moves, size: int, before: Ints, move: int, after: Ints) -> None:
    """Write the board that the move makes of another."""
    for cell in range(size):
        after[cell] = before[cell]
    for trip in range(moves.first_trip[move], moves.first_trip[move + 1]):
        after[moves.ends[trip]] = before[moves.sources[trip]]


def _every_move(tables: object, parent: Board, child: int) -> int:
    return child


def advancing(
    rank_children: Callable[[T, Board, Ints], None],
    score_child: Callable[[T, Board, int, int, Board], int],
    move_of_child: Callable[[T, Board, int], int] = _every_move,
) -> Kernel:
    """The kernel that makes the next layer, from a scorer's functions. `tables` is the scorer's own.

    `rank_children(tables, parent, ranks)` writes a rank for each move: the child's score with any noise or
    penalty added, or NEVER. `score_child(tables, parent, move, rank, child)` is called for each child that
    is kept, once its tiles are in place. It writes the child's notes and returns its score. The rank that it
    gets has been clamped to the range of the histogram. A scorer that ranks only a few moves of each parent
    says which with `move_of_child(tables, parent, place among the ranks)`.
    """

    def advance(
        tables: T, search: Workspace, old: Layer, parents: int, new: Layer, links: Ints, best: Ints
    ) -> int:
        """Fill the new layer from the `len(links)` best children, and return how many of those are new.

        `links` gets each one's parent times the number of moves, plus its move. `best[0]` is the index of
        the old layer's best board, and then of the new one's. The goal ends a layer, and is its best.
        """
        move_count = len(search.moves.first_trip) - 1
        branching = len(search.ranks)
        lowest_rank = old.scores[best[0]] - len(search.histogram) // 2
        for at in range(len(search.histogram)):
            search.histogram[at] = 0
        for index in range(parents):
            rank_children(tables, _board(search, old, index), search.ranks)
            _bin_children(search, index, lowest_rank)

        count = 0
        best[0] = 0
        last_bin = len(search.histogram) - 1
        for _ in range(search.choices):
            for at in range(count, count + _choose(search, parents * branching, links[count:])):
                link = links[at]
                child_bin = search.bins[link]
                search.histogram[child_bin] -= 1
                search.bins[link] = last_bin
                index = link // branching
                parent = _board(search, old, index)
                move = move_of_child(tables, parent, link - index * branching)
                child_hash = _hash_after(search, parent, move)
                if not _add_if_new(search.seen, child_hash):
                    continue
                child = _board(search, new, count)
                play(search.moves, len(search.keys.cells), parent.tiles, move, child.tiles)
                score = score_child(tables, parent, move, lowest_rank + child_bin, child)
                new.scores[count] = score
                new.hashes[count] = child_hash
                links[count] = index * move_count + move
                if child_hash == search.goal_hash:
                    best[0] = count
                    return count + 1
                if score < new.scores[best[0]]:
                    best[0] = count
                count += 1
            if count >= _FULL_ENOUGH * len(links):
                break
        return count

    return advance
