"""Pattern databases: keep a few pieces, blur the rest, and tabulate what it costs to bring those few home.

Any plan brings them home, so each table is a lower bound. Tables can be added where the cost of a move is
shared out among them. If no move carries more than `reach` pieces, each piece is charged for each move that
carries it, and the sum over disjoint patterns is divided by `reach`. With a gap that is 1, and nothing is
lost. Where moves carry many pieces, a table charges whole moves instead, and the greatest table counts.

A symmetry of the moves and the goal lets the same tables be read again for the board's image.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import accumulate
from math import gcd, prod
from operator import mul

from gridproof.runtime.kernels import Compiled, zeros
from gridproof.solvers.moves.exact import patterns_kernel as kernel
from gridproof.solvers.moves.exact.pieces import Cells, Piece, Pieces, Symmetry, symmetries
from gridproof.solvers.schedule.meter import Meter

Pattern = tuple[int, ...]
"""The numbers of some followed pieces."""

_MOST_REACH_ADDED = 2
_MOST_CELLS_WITH_GAP = 32  # the bits of a mask
_MOST_LOOKUPS = 12  # beyond which no further view is taken
_FINEST_UNIT = 4  # an entry is a byte, so the cheapest move is at most about so many units

# The nanoseconds that building takes, for each entry.
_TIME_WITH_GAP = 100
_TIME_TO_SCAN = 15
_TIME_A_PIECE_AND_MOVE = 0.7

_spread = Compiled(kernel.spread, "the builder of pattern tables")


def distances(pieces: Pieces, ends: Cells, charges: Sequence[int]) -> list[int]:
    """What it costs a lone piece to reach one of the ends from each cell, or 0 if it cannot."""
    arrivals = defaultdict(list)
    for trips, charge in zip(pieces.moves, charges):
        for start, end in trips:
            arrivals[end].append((start, charge))
    costs: dict[int, int] = {}
    queue = [(0, end) for end in ends]
    while queue:
        cost, cell = heappop(queue)
        if cell not in costs:
            costs[cell] = cost
            for start, charge in arrivals[cell]:
                if start not in costs:
                    heappush(queue, (cost + charge, start))
    return [costs.get(cell, 0) for cell in range(pieces.shape.size)]


def _clusters(pieces: Pieces, most_entries: int, may_overlap: bool) -> Iterator[Pattern]:
    """Patterns that cover the pieces. Pieces that end close together hinder each other most.

    The first lie farthest from the gap's end, so that any small one lies beside it.
    """
    followed = pieces.followed
    size = pieces.shape.size
    hops = [1] * len(pieces.moves)
    homes = [min(piece.ends or piece.orbit) for piece in followed]
    to_home = [distances(pieces, (home,), hops) for home in homes]
    to_gap = distances(pieces, pieces.gap_ends or (), hops)

    def spread_with(pattern: Sequence[int], other: int) -> int:
        orbit = followed[other].orbit
        return sum(to_home[each][homes[other]] if followed[each].orbit == orbit else size for each in pattern)

    left = list(range(len(followed)))
    while left:
        pattern = [max(left, key=lambda piece: to_gap[homes[piece]])]
        left.remove(pattern[0])
        while True:
            choices = left
            if may_overlap and not left:
                choices = [piece for piece in range(len(followed)) if piece not in pattern]
            nearest = min(choices, key=lambda piece: spread_with(pattern, piece), default=None)
            if nearest is None or _entries(pieces, (*pattern, nearest)) > most_entries:
                break
            pattern.append(nearest)
            choices.remove(nearest)
        yield tuple(sorted(pattern))


def _entries(pieces: Pieces, pattern: Pattern) -> int:
    return prod(len(pieces.followed[piece].orbit) for piece in pattern)


def _strides(members: Sequence[Piece]) -> list[int]:
    return [1, *accumulate((len(piece.orbit) for piece in members[:-1]), mul)]


class Database:
    """A choice of patterns, each of at most so many entries. Their tables lie end to end.

    Each of the `views` is some patterns whose entries add up, and the symmetry through which they are read.
    """

    def __init__(self, pieces: Pieces, most_entries: int) -> None:
        self.pieces = pieces
        self.adds = pieces.reach <= _MOST_REACH_ADDED
        has_room = pieces.shape.size <= _MOST_CELLS_WITH_GAP
        self._follows_gap = pieces.gap_ends is not None and has_room and len(pieces.charges) == 1
        self.views: list[tuple[Sequence[Pattern], Symmetry]] = []
        clusters = list(_clusters(pieces, most_entries, may_overlap=not self.adds))
        self._choose_views([clusters] if self.adds else [[pattern] for pattern in clusters])
        self.patterns = list(dict.fromkeys(pattern for group, _ in self.views for pattern in group))
        *starts, self.size = accumulate((_entries(pieces, pattern) for pattern in self.patterns), initial=0)
        self.starts = dict(zip(self.patterns, starts))

    def _choose_views(self, groups: Sequence[Sequence[Pattern]]) -> None:
        seen = set()
        lookups = 0
        images = symmetries(self.pieces)
        for group in groups:
            for symmetry in images:
                read = frozenset(frozenset(map(symmetry.twins.index, pattern)) for pattern in group)
                if read not in seen and lookups < _MOST_LOOKUPS:
                    seen.add(read)
                    lookups += len(group)
                    self.views.append((group, symmetry))

    @cached_property
    def unit(self) -> int:
        """The cost that 1 in a table stands for. Charges are rounded down to it."""
        charges = self.pieces.charges
        return max(gcd(*charges), min(charges) // _FINEST_UNIT)

    @cached_property
    def seconds_to_build(self) -> float:
        """A guess, which is the same on every machine."""
        if self._follows_gap:
            return self.size * _TIME_WITH_GAP / 1e9
        work = max(map(len, self.patterns)) * len(self.pieces.moves)
        dearest = min(max(self.pieces.charges) // self.unit, 10)
        return self.size * (_TIME_TO_SCAN * dearest + _TIME_A_PIECE_AND_MOVE * work) / 1e9

    def weights(self, pattern: Pattern, symmetry: Symmetry) -> dict[int, list[int]]:
        """By piece and then by cell: what it adds to the index of the board's image."""
        members = [self.pieces.followed[piece] for piece in pattern]
        weights = {}
        for twin, member, stride in zip(pattern, members, _strides(members)):
            offsets = {cell: rank * stride for rank, cell in enumerate(member.orbit)}
            weights[symmetry.twins.index(twin)] = [offsets.get(cell, 0) for cell in symmetry.cells]
        return weights

    def _laid_out(self, pattern: Pattern) -> kernel.Pattern:
        pieces = self.pieces
        size = pieces.shape.size
        members = [pieces.followed[piece] for piece in pattern]
        strides = _strides(members)
        sources = [{end: start for start, end in trips} for trips in pieces.moves]
        cell_at: list[int] = []
        is_end: list[int] = []
        steps_back: list[int] = []
        for member, stride in zip(members, strides):
            rank_of = {cell: rank for rank, cell in enumerate(member.orbit)}
            padded = member.orbit + member.orbit[:1] * (size - len(member.orbit))
            cell_at += padded
            is_end += [cell in member.ends for cell in padded]
            for cell in padded:
                steps_back += [(rank_of[back.get(cell, cell)] - rank_of[cell]) * stride for back in sources]
        return kernel.Pattern(
            cells=size,
            radices=array("q", [len(member.orbit) for member in members]),
            strides=array("q", strides),
            cell_at=array("i", cell_at),
            is_end=array("B", is_end),
            moves=len(sources),
            steps_back=array("i", steps_back),
            charges=array("i", [charge // self.unit for member in members for charge in member.charges]),
            reach=pieces.reach,
            adds=int(self.adds),
            ranks=zeros("q", len(members)),
        )

    def _gap(self, entries: int) -> kernel.Gap:
        pieces = self.pieces
        if not self._follows_gap:
            nothing = zeros("I", 0)
            return kernel.Gap(0, nothing, nothing, nothing, nothing, nothing)
        neighbours = zeros("I", pieces.shape.size)
        for trips in pieces.moves:
            for start, end in trips:
                neighbours[start] |= 1 << end
        rank_of = zeros("I", pieces.shape.size)
        for piece in pieces.followed:
            for rank, cell in enumerate(piece.orbit):
                rank_of[cell] = rank
        ends = sum(1 << cell for cell in pieces.gap_ends or ())
        return kernel.Gap(ends, neighbours, rank_of, *[zeros("I", entries) for _ in range(3)])

    def table(self, pattern: Pattern, meter: Meter) -> "array[int]":
        """Build the pattern's table. It takes no steps of the effort, but may be paused after each level."""
        entries = zeros("B", _entries(self.pieces, pattern))
        laid_out = self._laid_out(pattern)
        gap = self._gap(len(entries))
        deepest = 0
        for level in range(kernel.FAR):
            deepest = max(deepest, _spread(laid_out, gap, entries, level))
            meter.spend(0)
            if deepest <= level:
                break
            gap = gap._replace(layer=gap.next_layer, next_layer=gap.layer)
        return entries
