"""The move graph: an edge leads from one cell to another wherever some move takes a tile that way."""

from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from gridproof.solvers.moves.route.beam_kernel import NONE, Lists
from gridproof.solvers.search.beam import as_moves

Trips = tuple[tuple[int, int], ...]
Floats = NDArray[np.float64]


def as_lists(lists: Sequence[Iterable[int]]) -> Lists:
    """For a kernel."""
    rows = [list(row) for row in lists]
    return Lists(array("i", accumulate(map(len, rows), initial=0)), array("i", chain(*rows)))


class MoveGraph:
    """`lengths` says what each move usually costs. The cheapest has length 1."""

    def __init__(self, size: int, trips: tuple[Trips, ...], lengths: tuple[float, ...]) -> None:
        self.size = size
        self.moves = as_moves(([source for source, _ in move], [end for _, end in move]) for move in trips)
        numbers = {frozenset(move): number for number, move in enumerate(trips)}
        backwards = [frozenset((end, source) for source, end in move) for move in trips]
        self.undoing = array("i", [numbers.get(move, NONE) for move in backwards])
        self.cells_of_move = [[source for source, _ in move] for move in trips]
        self.moves_at: list[list[int]] = [[] for _ in range(size)]
        self.edges: list[dict[int, float]] = [{} for _ in range(size)]  # by source and end: the length
        for number, (move, length) in enumerate(zip(trips, lengths)):
            for source, end in move:
                self.moves_at[source].append(number)
                self.edges[source][end] = min(length, self.edges[source].get(end, length))
        self.distances = self._distances()  # by source and end; infinite where there is no way
        self.ways = self._ways()

    def _distances(self) -> Floats:
        """By Bellman and Ford, for all ends at once. Sweeping to and fro, a few sweeps are enough."""
        distances = np.full((self.size, self.size), np.inf)
        np.fill_diagonal(distances, 0)
        onward = [
            (source, list(ends), np.c_[[*ends.values()]]) for source, ends in enumerate(self.edges) if ends
        ]
        while True:
            before = distances.copy()
            for source, ends, lengths in [*onward, *reversed(onward)]:
                np.minimum(distances[source], (distances[ends] + lengths).min(axis=0), out=distances[source])
            if np.array_equal(before, distances):
                return distances

    def _ways(self) -> Floats:
        """The number of shortest ways, by source and end."""
        distances = self.distances
        ways = np.eye(self.size)
        onward = []
        for source, edges in enumerate(self.edges):
            if edges:
                through = distances[list(edges)] + np.c_[[*edges.values()]]
                onward.append(
                    (source, list(edges), np.isfinite(through) & (through <= distances[source] + 1e-6))
                )
        while True:
            before = ways.copy()
            for source, ends, is_shortest in [*onward, *reversed(onward)]:
                ways[source] = (ways[ends] * is_shortest).sum(axis=0)
                ways[source, source] = 1
            if np.array_equal(before, ways):
                return ways


move_graph = lru_cache(4)(MoveGraph)  # the boards of a batch, and the layouts of one board, share their moves
