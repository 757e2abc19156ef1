"""The lower bounds of the exact search, in stages. A larger stage is taken once the search has paid for it.

The first stage needs no table: it adds up how far each piece has to go. Each later one has a pattern database
about sixteen times as large. It is built once the search has run for a fair part of the time that building
takes, on this board and on earlier ones of the same puzzle. So an easy board never waits for a table.
"""

from array import array
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from math import log
from typing import NamedTuple

from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.cuts import find_cuts
from gridproof.models.structure.costs import least_cost
from gridproof.runtime.kernels import store, zeros
from gridproof.solvers.moves.exact import patterns_kernel
from gridproof.solvers.moves.exact.pattern_search_kernel import SCALE_BITS, Estimate, rounded_up
from gridproof.solvers.moves.exact.patterns import Database, distances
from gridproof.solvers.moves.exact.pieces import Pieces, find_pieces
from gridproof.solvers.schedule.meter import Meter

_NODES_A_SECOND = 8e6  # a guess at the speed of the search

TABLE_SIZES = (2**16, 2**20, 2**24)  # the most entries in one table, by stage
_MOST_ENTRIES = 2**26  # in all the tables of a stage
_MOST_CELLS_WITH_TABLES = 100
_MOST_SECONDS = 40  # to build a stage
_BRIEF_SECONDS = 0.1  # a stage that is built in less is not stored
_MOST_SECONDS_WITHOUT_HOPE = 0.3
_PART_PAID = 0.2  # of the time to build a stage, which the search must first have run
_BYTES_LOADED_A_SECOND = 1e9

# A board is hopeless if there are more placements than this, and it is nearly as far off as a random one.
_LOG_MOST_PLACEMENTS = log(1e17)
_NEARLY = 0.7

_WIDEST_CUT = 5000  # sums that its cells can have
_MOST_CUT_COST = 2**30


class _Lookup(NamedTuple):
    start: int
    weights: Mapping[int, Sequence[int]]  # by piece and then by cell
    scale: int  # see `Estimate`


def _laid_out(size: int, lookups: Sequence[_Lookup], untabled: int, entries: "array[int]") -> Estimate:
    count = len(lookups)
    weights = zeros("i", size * size * count)
    for number, lookup in enumerate(lookups):
        for piece, by_cell in lookup.weights.items():
            weights[piece * size * count + number : (piece + 1) * size * count : count] = array("i", by_cell)
    starts = array("q", [lookup.start for lookup in lookups])
    scales = array("q", [lookup.scale for lookup in lookups])
    return Estimate(count, untabled, starts, weights, scales, entries)


def indices(estimate: Estimate, board: Sequence[int]) -> list[int]:
    """The index of each lookup, for a board of pieces."""
    rows = [(piece * len(board) + cell) * estimate.lookups for cell, piece in enumerate(board)]
    starts = enumerate(estimate.starts)
    return [start + sum(estimate.weights[row + lookup] for row in rows) for lookup, start in starts]


def value(estimate: Estimate, board: Sequence[int]) -> int:
    """No plan from this board of pieces costs less."""
    greatest = total = 0
    for lookup, index in enumerate(indices(estimate, board)):
        total += index if lookup < estimate.untabled else estimate.entries[index]
        if estimate.scales[lookup]:
            greatest = max(greatest, rounded_up(total * estimate.scales[lookup]))
            total = 0
    return greatest


def _stored_name(database: Database) -> str:
    """It changes with the puzzle, the patterns and the code that fills them."""
    return store.name_for("patterns", (database.pieces, database.patterns), Database, patterns_kernel)


def _entries(database: Database, meter: Meter) -> "array[int]":
    """Its tables, from the cache if they are there. Building them counts toward the time limit."""
    name = _stored_name(database) if database.seconds_to_build >= _BRIEF_SECONDS else None
    stored = store.read(name) if name else None
    if stored is not None:
        return array("B", stored)
    entries = array("B")
    for pattern in database.patterns:
        entries += database.table(pattern, meter)
    if name:
        store.write(name, entries.tobytes())
    return entries


class Stages:
    """The estimates for one puzzle, which all its boards in this process share. Stage 0 has no table."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        known = {piece: distances(pieces, piece.ends, piece.charges) for piece in set(pieces.followed)}
        self._distances = {number: known[piece] for number, piece in enumerate(pieces.followed)}
        self._estimates: dict[int, Estimate] = {}
        self.nodes = 0  # that searches have visited so far

    @cached_property
    def databases(self) -> dict[int, Database]:
        """By stage, from 1."""
        pieces = self._pieces
        databases: dict[int, Database] = {}
        if not pieces.followed or pieces.shape.size > _MOST_CELLS_WITH_TABLES:
            return databases
        size = 0
        for most_entries in TABLE_SIZES:
            database = Database(pieces, most_entries)
            if size < database.size <= _MOST_ENTRIES and database.seconds_to_build <= _MOST_SECONDS:
                size = database.size
                databases[len(databases) + 1] = database
        return databases

    @property
    def ready(self) -> int:
        """The last stage that is in memory."""
        return max(self._estimates, default=0)

    def estimate(self, stage: int, meter: Meter) -> Estimate:
        """It is built or loaded if need be."""
        if stage not in self._estimates:
            self._estimates[stage] = self._made(self.databases[stage] if stage else None, meter)
        return self._estimates[stage]

    def _made(self, database: Database | None, meter: Meter) -> Estimate:
        pieces = self._pieces
        size = pieces.shape.size
        by_distance = [_Lookup(0, self._distances, (1 << SCALE_BITS) // pieces.reach)]
        if database is None:
            return _laid_out(size, by_distance, 1, array("B"))
        # Added tables say all that the distances do, unless costs overflow their bytes.
        lookups = [] if database.adds and len(pieces.charges) == 1 else by_distance
        untabled = len(lookups)
        scale = (database.unit << SCALE_BITS) // (pieces.reach if database.adds else 1)
        for patterns, symmetry in database.views:
            for pattern in patterns:
                weights = database.weights(pattern, symmetry)
                lookups.append(
                    _Lookup(database.starts[pattern], weights, scale if pattern == patterns[-1] else 0)
                )
        return _laid_out(size, lookups, untabled, _entries(database, meter))

    @cached_property
    def log_placements(self) -> float:
        """A guess at the natural logarithm of the number of ways to place the followed pieces."""
        followed = self._pieces.followed
        total = 0.0
        for number, piece in enumerate(followed):
            rivals = sum(earlier.orbit == piece.orbit for earlier in followed[:number])
            copies = 1 + followed[:number].count(piece)
            total += log(max(1, len(piece.orbit) - rivals) / copies)
        return total

    def is_hopeless(self, origins: Sequence[int]) -> bool:
        """Whether no table that can be built would let the search finish from these cells."""
        followed = self._pieces.followed
        to_go = sum(by_cell[origins[number]] for number, by_cell in self._distances.items())
        usual = sum(sum(self._distances[number]) / len(piece.orbit) for number, piece in enumerate(followed))
        return self.log_placements > _LOG_MOST_PLACEMENTS and to_go > _NEARLY * usual

    def prices(self, origins: Sequence[int], may_use_cache: bool, seconds_left: float) -> dict[int, float]:
        """By stage, the nodes after which it is worth having. One that never is has no price."""
        most_seconds = _MOST_SECONDS_WITHOUT_HOPE if self.is_hopeless(origins) else _MOST_SECONDS
        prices = {}
        for stage, database in self.databases.items():
            seconds = database.seconds_to_build
            if may_use_cache and seconds >= _BRIEF_SECONDS and store.holds(_stored_name(database)):
                seconds = database.size / _BYTES_LOADED_A_SECOND
            if seconds <= min(most_seconds, seconds_left / 2):
                prices[stage] = _PART_PAID * seconds * _NODES_A_SECOND
        return prices


_stages = lru_cache(2)(Stages)  # their tables stay in memory


def stages_of(problem: MoveProblem) -> Stages:
    """The same object for each board of a puzzle."""
    pieces, _ = find_pieces(problem)
    return _stages(pieces)


def by_cuts(problem: MoveProblem, tiles: Sequence[int]) -> Estimate | None:
    """A move for each cut whose sum is wrong, if there are cuts. `tiles` has the tile of each piece."""
    cuts = find_cuts(problem)
    size = len(tiles)
    low = min(tiles)
    spread = max(tiles) - low
    if not cuts or spread * max(len(cut.cells) for cut in cuts) > _WIDEST_CUT:
        return None
    entries = array("B")
    lookups = []
    for cut in cuts:
        inside = [cell in cut.cells for cell in range(size)]
        by_tile = {tile: [tile - low if is_in else 0 for is_in in inside] for tile in set(tiles)}
        scale = min(least_cost(problem), _MOST_CUT_COST) << SCALE_BITS if cut is cuts[-1] else 0
        lookups.append(
            _Lookup(len(entries), {piece: by_tile[tile] for piece, tile in enumerate(tiles)}, scale)
        )
        least_excess = low * len(cut.cells) - cut.total
        for excess in range(least_excess, least_excess + spread * len(cut.cells) + 1):
            entries.append(bool(excess % cut.modulus if cut.modulus else excess))
    return _laid_out(size, lookups, 0, entries)
