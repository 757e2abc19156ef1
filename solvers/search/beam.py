"""Beam search: try every move on each board of a layer, keep the best children, and repeat.

It finds short plans and proves nothing. It serves any puzzle whose moves permute the cells. What is special
to a puzzle is its `Scorer`: kernel functions, which `beam_kernel.advancing` describes, and their tables.

Only the newest layer holds its boards. Of each earlier one just the links remain, which name each board's
parent and move, and so give the way back to the start.
"""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf
from random import Random
from typing import NamedTuple

from gridproof.runtime.kernels import Compiled, zeros
from gridproof.solvers.schedule.meter import Pace
from gridproof.solvers.search.beam_kernel import Board, Keys, Layer, Moves, Workspace

Trips = Sequence[tuple[int, int]]
"""A move: each cell whose tile moves, with the cell in which that tile ends."""

_MOST_LINK = 2**31 - 1
_SEEN_FOR_EACH_BOARD = 64  # of the widest layer
_STEPS_A_LAYER = 30  # of a pace, besides one for each board
_NO_GOAL = -1  # as unlikely a hash as any other
_BINS_IN_A_BYTE = 256


@dataclass(frozen=True)
class Scorer:
    """What guides a beam."""

    advance: Compiled  # from `beam_kernel.advancing`, and given its tables
    note_type: str  # the array type code of a board's notes
    bins: int  # ranks are told apart within half this many of the best parent's score
    most_seen: int  # how many boards to remember, so as to drop repeats: a power of two
    branching: int | None = None  # how many children a board has, if not one for each move
    choices: int = 1  # see `Workspace`
    least_width: int = 16  # at which a beam goes on when its time or its memory is spent


class Room(NamedTuple):
    """How wide a beam may be, as far as so many layers of it fit in so many bytes."""

    width: int
    depth: int = 0
    most_bytes: float = inf


def room_within(pace: Pace, depth: int) -> Room:
    """Twice the mean width that the pace allows a beam of this depth."""
    return Room(2 * pace.steps_left // depth, depth, pace.most_bytes)


def as_moves(permutations: Iterable[Trips]) -> Moves:
    """For a kernel."""
    moves = Moves(first_trip=array("i", [0]), sources=array("h"), ends=array("h"))
    for trips in permutations:
        moves.sources.extend(source for source, _ in trips)
        moves.ends.extend(end for _, end in trips)
        moves.first_trip.append(len(moves.sources))
    return moves


def undoings(permutations: Sequence[Trips]) -> "array[int]":
    """By move: the one that takes it back, or -1."""
    numbers = {frozenset(trips): number for number, trips in enumerate(permutations)}
    backwards = [frozenset((end, source) for source, end in trips) for trips in permutations]
    return array("i", [numbers.get(trips, -1) for trips in backwards])


def draw_keys(tiles: Sequence[int], seed: int) -> Keys:
    """Random keys for hashing the arrangements of these tiles, which are small numbers from 0."""
    random = Random(seed)
    cell_keys = array("q", random.randbytes(8 * len(tiles)))
    tile_keys = array("q", random.randbytes(8 * (max(tiles) + 1)))
    return Keys(cell_keys, tile_keys)


def hash_of(keys: Keys, tiles: Sequence[int]) -> int:
    """The hash as the kernel has it, wrapped to a signed 64-bit number."""
    total = sum(key * keys.tiles[tile] for key, tile in zip(keys.cells, tiles))
    return (total + 2**63) % 2**64 - 2**63


def _empty_layer(like: Board, note_type: str, capacity: int) -> Layer:
    return Layer(
        tiles=zeros("h", capacity * len(like.tiles)),
        notes=zeros(note_type, capacity * len(like.notes)),
        scores=zeros("i", capacity),
        hashes=zeros("q", capacity),
    )


class Beam:
    """A search that goes on a layer at a time. No layer is wider than `capacity`.

    Without a `goal_hash`, it is for the caller to look for a goal among the boards of each layer.
    """

    def __init__(
        self, scorer: Scorer, moves: Moves, keys: Keys, start: Board, room: Room, goal_hash: int = _NO_GOAL
    ) -> None:
        self.move_count = len(moves.first_trip) - 1
        self.branching = scorer.branching or self.move_count
        bin_type = "B" if scorer.bins <= _BINS_IN_A_BYTE else "h"
        # Two layers of tiles, notes, scores and hashes; a bin for each child; and a link for each depth.
        board_bytes = 2 * (2 * len(start.tiles) + len(start.notes) * array(scorer.note_type).itemsize + 12)
        board_bytes += self.branching * array(bin_type).itemsize + 4 * room.depth
        fitting = min(room.most_bytes / board_bytes, _MOST_LINK / self.move_count)
        self.capacity = max(scorer.least_width, int(min(room.width, fitting)))
        self._least_width = scorer.least_width
        self._search = Workspace(
            moves,
            keys,
            goal_hash,
            notes_per_board=len(start.notes),
            choices=scorer.choices,
            seen=zeros("i", min(scorer.most_seen, 1 << (_SEEN_FOR_EACH_BOARD * self.capacity).bit_length())),
            ranks=zeros("i", self.branching),
            bins=zeros(bin_type, self.capacity * self.branching),
            histogram=zeros("i", scorer.bins),
        )
        self._advance = scorer.advance.given(self._search)

        self.layer = _empty_layer(start, scorer.note_type, self.capacity)
        self.layer.tiles[: len(start.tiles)] = array("h", start.tiles)
        self.layer.notes[: len(start.notes)] = array(scorer.note_type, start.notes)
        self.layer.scores[0] = start.score
        self.layer.hashes[0] = start.hash
        self.count = 1  # of the boards in the layer
        self._spare_layer = _empty_layer(start, scorer.note_type, self.capacity)
        self._links: list[array[int]] = []
        self.bests = [0]  # by depth: the index of the best board

        self.record_depth = 0  # of the first layer with the lowest estimate
        self._record = self.estimate()

    @property
    def depth(self) -> int:
        return len(self._links)

    @property
    def best(self) -> int:
        """The index of the layer's best board."""
        return self.bests[-1]

    @property
    def best_score(self) -> int:
        return self.layer.scores[self.best]

    @property
    def is_home(self) -> bool:
        """Whether the layer's best board is the goal."""
        return self.count > 0 and self.layer.hashes[self.best] == self._search.goal_hash

    def tiles(self, index: int) -> Sequence[int]:
        """One board of the layer."""
        size = len(self._search.keys.cells)
        return self.layer.tiles[index * size : (index + 1) * size]

    def estimate(self) -> float:
        """How good the layer is, to compare it with other layers. Lower is better."""
        return self.best_score

    def should_go_on(self, patience: int, to_beat: int | None = None) -> bool:
        """Whether another layer is worth making.

        It is not if `patience` layers have set no record, or if a plan through it would be `to_beat` long.
        """
        if self.count == 0 or self.is_home:
            return False
        return self.depth + 1 != to_beat and self.depth < self.record_depth + patience

    def advance(self, width: int) -> None:
        """Replace the layer with at most `width` of its best children."""
        links = zeros("i", max(1, min(width, self.capacity, self.count * self.branching)))
        best = array("q", [self.best])
        self.count = self._advance(self.layer, self.count, self._spare_layer, links, best)
        self.layer, self._spare_layer = self._spare_layer, self.layer
        self._links.append(links)
        self.bests.append(best[0])
        if self.count and self.estimate() < self._record:
            self._record = self.estimate()
            self.record_depth = self.depth

    def advance_within(self, pace: Pace, layers_left: int) -> None:
        """At the width at which so many layers use up the pace, whose steps are the boards that are kept."""
        self.advance(max(self._least_width, pace.steps_left // layers_left))
        pace.spend(self.count + _STEPS_A_LAYER)

    def drop_boards(self) -> None:
        """Free the memory of a beam that has ended. Its ways can still be asked for."""
        del self.layer, self._spare_layer, self._search, self._advance

    def lineage(self, depth: int, index: int) -> list[tuple[int, int]]:
        """The way to a board of any layer. A step is the index of a board, and the move that made it."""
        steps = []
        for links in reversed(self._links[:depth]):
            parent, move = divmod(links[index], self.move_count)
            steps.append((index, move))
            index = parent
        return steps[::-1]

    def way_to(self, depth: int, index: int) -> list[int]:
        """The moves from the start to a board of any layer."""
        return [move for _, move in self.lineage(depth, index)]

    def way_to_best(self, depth: int) -> list[int]:
        """The moves from the start to the best board of any layer."""
        return self.way_to(depth, self.bests[depth])
