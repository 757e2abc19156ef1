"""A census of plain moves, breadth first, in a table that has two bytes for every ordering of the tiles."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import product

from gridproof.models.permutations import count_orderings, ordering_at, rank_of
from gridproof.models.problem import MoveProblem
from gridproof.runtime import kernels
from gridproof.runtime.threads import on_each
from gridproof.solvers.census import ranked_kernel as census_kernel
from gridproof.solvers.census.ranked_kernel import MAX_DEPTH, UNSEEN, places_of

MAX_BOARDS = 500_000_000
MOST_INTERPRETED = 2000  # boards, which are not worth compiling for
_LEAST_STRETCH = 50_000  # ranks that a thread takes at a time
_STRETCHES_A_CORE = 16  # a layer's boards lie unevenly among the ranks


def _tables(problem: MoveProblem) -> census_kernel.Tables:
    """With the moves undone, as the search goes from the goals outward."""
    stock = Counter(problem.start)
    size = problem.shape.size
    return census_kernel.Tables(
        stock=array("q", [stock[tile] for tile in problem.tiles]),
        sources=array("q", [cell for move in problem.moves for cell in move.inverse().sources(size)]),
        pairs=array("q", [cell for move in problem.moves for cell in move.cells[:2]]),
        swappable=array("B", [problem.may_swap(a, b) for a, b in product(problem.tiles, repeat=2)]),
    )


class RankedCensus:
    """A board's number is its rank."""

    def __init__(self, problem: MoveProblem, goals: Iterable[Sequence[int]], cores: int) -> None:
        self._problem = problem
        self.board_numbered = partial(ordering_at, tiles=problem.start)
        total = count_orderings(problem.start)
        self._distances = array("h", [UNSEEN]) * total
        for goal in goals:
            self._distances[rank_of(goal)] = 0
        self._tables = _tables(problem)
        self._spread: kernels.Kernel = census_kernel.spread
        if total > MOST_INTERPRETED:
            self._spread = kernels.Compiled(census_kernel.spread, "the census")
        self._stretch = max(total // (_STRETCHES_A_CORE * cores), _LEAST_STRETCH)
        self._threads = range(min(cores, 1 + total // self._stretch))

    def _spread_some(self, depth: int, firsts: Iterable[int], _thread: int) -> int:
        board = kernels.zeros("q", self._problem.shape.size)
        counts = kernels.zeros("q", len(self._problem.tiles))
        found = 0
        for first in firsts:
            stop = min(first + self._stretch, len(self._distances))
            found += self._spread(self._tables, self._distances, first, stop, depth, board, counts)
        return found

    def layers(self) -> Iterator[tuple[int, int]]:
        """Each distance at which there are boards, with how many."""
        for depth in range(MAX_DEPTH + 1):
            # Shared, so that each thread takes the next when it is free.
            firsts = iter(range(0, len(self._distances), self._stretch))
            found = sum(on_each(partial(self._spread_some, depth, firsts), self._threads))
            if found == 0:
                return
            yield depth, found

    def numbers_at(self, distance: int) -> Iterator[int]:
        """In rising order."""
        return places_of(distance, self._distances)
