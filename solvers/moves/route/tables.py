"""What the beam to a target needs to know of a problem: its rules as a program, and a price for each tile.

The move graph: an edge leads from one cell to another wherever some move takes a tile that way.
"""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from random import Random
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.rules import tree
from gridproof.models.structure.costs import least_cost
from gridproof.solvers.moves.exact.board_graph import slides_freely
from gridproof.solvers.moves.factor.gap import likely_gap
from gridproof.solvers.moves.route import beam_kernel as kernel
from gridproof.solvers.moves.terms import as_lists, terms_of, watchers_of
from gridproof.solvers.moves.terms_kernel import NONE
from gridproof.solvers.search.beam import Trips, as_moves, undoings

Floats = NDArray[np.float64]


class MoveGraph:
    """`lengths` says what each move usually costs. The cheapest has length 1."""

    def __init__(self, size: int, trips: tuple[Trips, ...], lengths: tuple[float, ...]) -> None:
        self.size = size
        self.moves = as_moves(trips)
        self.undoing = undoings(trips)
        self.cells_of_move = [[source for source, _ in move] for move in trips]
        self.moves_at: list[list[int]] = [[] for _ in range(size)]
        self.edges: list[dict[int, float]] = [{} for _ in range(size)]  # by source and end: the length
        for number, (move, length) in enumerate(zip(trips, lengths)):
            for source, end in move:
                self.moves_at[source].append(number)
                self.edges[source][end] = min(length, self.edges[source].get(end, length))
        self.distances = np.full((size, size), np.inf)  # by source and end; infinite where there is no way
        np.fill_diagonal(self.distances, 0)
        self.ways = np.eye(size)  # the number of shortest ones
        self._find_ways()

    def _find_ways(self) -> None:
        """By Bellman and Ford, for all ends at once. Sweeping to and fro, a few sweeps are enough."""
        distances, ways = self.distances, self.ways
        onward = [
            (source, list(ends), np.c_[[*ends.values()]]) for source, ends in enumerate(self.edges) if ends
        ]
        while True:
            before = distances.copy(), ways.copy()
            for source, ends, lengths in [*onward, *reversed(onward)]:
                through = distances[ends] + lengths
                np.minimum(distances[source], through.min(axis=0), out=distances[source])
                ways[source] = (ways[ends] * (through <= distances[source] + 1e-6)).sum(axis=0)
                ways[source, source] = 1
            if all(map(np.array_equal, before, (distances, ways))):
                return


move_graph = lru_cache(4)(MoveGraph)  # the boards of a batch, and the layouts of one board, share their moves


_STEP = 32  # the price of a tile that is one move from home
_POWER = 1.3  # of the distance, so that the farthest tiles go first
_EASE_OF_WAYS = 0.5  # a tile with many shortest ways home seldom needs a move of its own, and so seems nearer
_TILT = 0.5  # tiles at the rim weigh more, so that the last few to go home lie together
_JITTER = 0.03  # of each tile's weight, so that tries differ
_LONGEST_EDGE = 8  # of the move graph, in cheapest moves
_SAMPLES = 2000  # of moves on shuffled boards, from which their usual costs are judged
_TRADING_ROUNDS = 8


class RouteTables:
    """A problem as the kernel takes it. A tile is named by the cell that it starts in."""

    def __init__(self, problem: MoveProblem) -> None:
        self.problem = problem
        self.size = problem.shape.size
        self.least_cost = least_cost(problem)
        gap = likely_gap(problem)
        self.gap = NONE if gap is None else gap
        lengths, self._weights, self._usual_cost = self._usual_costs()
        self.graph = move_graph(self.size, tuple(tuple(move.trips) for move in problem.moves), lengths)
        self.terms = terms_of(problem, problem.start, has_guards=not slides_freely(problem))
        self.kernel_graph = self._kernel_graph()
        self.branching = len(problem.moves) if self.gap == NONE else max(map(len, self.graph.moves_at))
        self.distances = np.minimum(self.graph.distances, self.size)  # by source and end, and finite
        eased = self.distances - _EASE_OF_WAYS * np.log(np.maximum(self.graph.ways, 1))
        self.prices = (np.maximum(eased, self.distances / 2) ** _POWER).T  # by home and cell

    def _usual_costs(self) -> tuple[tuple[float, ...], Floats, float]:
        """Of each move, of a move of each tile, and of any move. The first two are relative."""
        problem = self.problem
        weights = np.ones(self.size)
        if not problem.costs:
            return (1.0,) * len(problem.moves), weights, 1.0
        random = Random(0)
        of_kind: dict[Hashable, list[int]] = defaultdict(list)
        of_tile = defaultdict(list)
        board = list(problem.start)
        for move in problem.moves * (1 + _SAMPLES // len(problem.moves)):
            tiles = random.sample(range(self.size), len(move.cells))
            if self.gap != NONE and self.gap not in tiles:
                tiles[random.randrange(len(tiles))] = self.gap
            for cell, tile in zip(move.cells, tiles):
                board[cell] = problem.start[tile]
            cost = max(self.least_cost, problem.cost_of_move(move, board))
            of_kind[id(move.cost), len(move.cells)].append(cost)
            for tile in tiles:
                of_tile[tile].append(cost)
        means = {kind: fmean(costs) for kind, costs in of_kind.items()}
        usual = [means[id(move.cost), len(move.cells)] for move in problem.moves]
        if any(not isinstance(cost, tree.Const) for cost in problem.costs):
            for tile, costs in of_tile.items():
                weights[tile] = fmean(costs) / fmean(usual)
        cheapest = min(usual)
        return tuple(round(min(cost / cheapest, _LONGEST_EDGE), 1) for cost in usual), weights, cheapest

    def _kernel_graph(self) -> kernel.Graph:
        graph = self.graph
        readers = [set[int]() for _ in range(self.size)]  # by cell: the moves whose change depends on it
        for number, (move, reads) in enumerate(zip(self.problem.moves, watchers_of(self.problem))):
            for cell in set(move.cells).union(*reads.values()):
                readers[cell].add(number)
        near = [sorted(set[int]().union(*[readers[cell] for cell in cells])) for cells in graph.cells_of_move]
        return kernel.Graph(graph.moves, graph.undoing, as_lists(near), as_lists(graph.moves_at))

    @cached_property
    def _roles(self) -> Sequence[int]:
        """By tile: a value that it shares with the tiles that no guard or `always` tells from it."""
        problem = self.problem
        if not problem.is_restricted:
            return [0] * self.size
        allowed = {name: replace(move, cost=None) for name, move in problem.allowed.items()}
        return merge_classes(replace(problem, allowed=allowed, target=None, conditions=())).start

    @cached_property
    def gap_home(self) -> int | None:
        """Where the target wants the gap, if there is a gap and the target says."""
        if self.gap == NONE:
            return None
        gap = self.problem.start[self.gap]
        return next((cell for cell, value in self.problem.wanted if value == gap), None)

    @cached_property
    def _tilts(self) -> Floats:
        """By home: a factor that grows with the distance from the gap's home, or else from the middle."""
        centre = self.distances.sum(axis=0).argmin() if self.gap_home is None else self.gap_home
        outward = self.distances[:, centre] / self.distances[:, centre].max(initial=1)
        tilts: Floats = np.exp(_TILT * (outward - 0.5))
        return tilts

    def _kinds(self, tile_of: dict[int, int]) -> list[int]:
        """By tile. Those that the aim does not ask for are alike, as far as the rules allow."""
        values = self.problem.start
        named = {values[tile] for tile in tile_of.values()}
        is_whole = len(tile_of) == len(self.problem.wanted)
        roles = values if is_whole and self.problem.costs else self._roles
        marks = [("value", value) if value in named else ("role", role) for value, role in zip(values, roles)]
        numbers = {mark: number for number, mark in enumerate(dict.fromkeys(marks))}
        return [numbers[mark] for mark in marks]

    def aim(self, tile_of: dict[int, int], random: Random) -> kernel.Aim:
        """That each of these cells holds a tile like its own."""
        kinds = self._kinds(tile_of)
        wanted = [kinds[tile_of[cell]] if cell in tile_of else NONE for cell in range(self.size)]
        homes = [home for home, tile in tile_of.items() if tile != self.gap]
        tiles = [tile_of[home] for home in homes]
        jitter = [random.gauss(1, _JITTER) for _ in tiles]
        weights = _STEP * self._weights[tiles] * self._tilts[homes] * jitter
        prices = np.zeros((self.size, self.size), np.int32)
        prices[tiles] = weights[:, None] * self.prices[homes]
        return kernel.Aim(
            prices=array("i", prices.tobytes()),
            wanted=array("i", wanted),
            kinds=array("i", kinds),
            least_cost=self.least_cost,
            price_of_cost=_STEP / self._usual_cost,
        )

    def homes(self, board: Sequence[int], random: Random) -> dict[int, int]:
        """A tile for each cell that the target names. Equal tiles trade homes while that lowers the price."""
        problem = self.problem
        cells_by_value = defaultdict(list)
        for cell, tile in enumerate(board):
            cells_by_value[problem.start[tile]].append(cell)
        homes_by_value = defaultdict(list)
        for cell, value in problem.wanted:
            homes_by_value[value].append(cell)
        tile_of = {}
        for value, homes in homes_by_value.items():
            cells = cells_by_value[value]
            if len(cells) > 1:
                random.shuffle(cells)
                cells = self._matched(homes, cells)
            tile_of.update({home: board[cell] for home, cell in zip(homes, cells)})
        return tile_of

    def _matched(self, homes: list[int], cells: list[int]) -> list[int]:
        """The cells in an order that suits the homes. Those that are left over come last."""
        prices = np.zeros((len(cells), len(cells)))
        prices[: len(homes)] = self.prices[np.ix_(homes, cells)]
        places = np.arange(len(cells))
        order = places.copy()
        for _ in range(_TRADING_ROUNDS):
            before = order.copy()
            for one in range(len(homes)):
                changes = prices[one, order] + prices[:, order[one]] - prices[places, order]
                other = changes.argmin()
                if changes[other] < changes[one] - 1e-9:
                    order[[one, other]] = order[[other, one]]
            if np.array_equal(before, order):
                break
        return [cells[place] for place in order]
