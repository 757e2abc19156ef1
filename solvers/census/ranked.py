"""A census of plain moves, breadth first, with three bits for every ordering of the tiles.

Of the boards that a symmetry makes of each other, only one is expanded. Its neighbours are, up to symmetry,
those of all the others.
"""

from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, product
from math import factorial, prod
from operator import mul

from gridproof.models.permutations import count_orderings, ordering_at, rank_of
from gridproof.models.problem import MoveProblem
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.census import ranked_kernel as kernel
from gridproof.solvers.census.symmetry import Board, Symmetry

MAX_BOARDS = 2_000_000_000
BYTES_A_BOARD = 3 / 8
MOST_INTERPRETED = 2000  # boards, which are not worth compiling for


def _earlier(stock: Sequence[int]) -> "array[int]":
    earlier = array("q")
    for digits in product(*[range(copies, -1, -1) for copies in reversed(stock)]):
        left = digits[::-1]  # by tile
        orderings = factorial(sum(left)) // prod(map(factorial, left))
        earlier.extend(orderings * lesser // max(1, sum(left)) for lesser in accumulate(left[:-1], initial=0))
    return earlier


def _ways(problem: MoveProblem, ways: Sequence[Symmetry]) -> kernel.Ways:
    place_of = {tile: place for place, tile in enumerate(problem.tiles)}
    return kernel.Ways(
        sources=array("i", [cell for way in ways for cell in way.sources]),
        names=array("B", [place_of[way.names[tile]] for way in ways for tile in problem.tiles]),
        ranks=zeros("q", len(ways)),
    )


def _tables(problem: MoveProblem, symmetries: Sequence[Symmetry]) -> kernel.Tables:
    """With the moves undone, as the search goes from the goals outward."""
    size = problem.shape.size
    same = {tile: tile for tile in problem.tiles}
    stock = [problem.start.count(tile) for tile in problem.tiles]
    return kernel.Tables(
        strides=array("q", accumulate([copies + 1 for copies in stock[:-1]], mul, initial=len(stock))),
        earlier=_earlier(stock),
        moves=_ways(problem, [Symmetry(move.inverse().sources(size), same) for move in problem.moves]),
        symmetries=_ways(problem, symmetries),
        pairs=array("q", [cell for move in problem.moves for cell in move.cells[:2]]),
        swappable=array("B", [problem.may_swap(a, b) for a, b in product(problem.tiles, repeat=2)]),
        board=zeros("B", size),
    )


class RankedCensus:
    """A board's number is its rank."""

    def __init__(self, problem: MoveProblem, goals: Sequence[Board], symmetries: Sequence[Symmetry]) -> None:
        self.board_numbered = partial(ordering_at, tiles=problem.start)
        self._total = count_orderings(problem.start)
        self._tables = _tables(problem, symmetries)
        self._layer = zeros("I", self._total // 32 + 1)
        for rank in map(rank_of, goals):
            self._layer[rank // 32] |= 1 << rank % 32

    def layers(self) -> Iterator[tuple[int, int, int]]:
        """Each distance at which there are boards, with how many, and the number of one."""
        spread: kernels.Kernel = kernel.spread
        sift: kernels.Kernel = kernel.sift
        if self._total > MOST_INTERPRETED:
            spread = kernels.Compiled(spread, "the census")
            sift = kernels.Compiled(sift, "the tally of a census")
        seen, onward = zeros("I", len(self._layer)), zeros("I", len(self._layer))
        example = zeros("q", 1)
        for depth in range(kernel.MAX_DEPTH + 1):
            found = sift(self._tables, self._layer, seen, example)
            if found == 0:
                return
            yield depth, found, example[0]
            spread(self._tables, self._layer, onward)
            self._layer, onward = onward, self._layer

    def numbers(self) -> list[int]:
        """Those of the layer that was given last, one of each class, in rising order."""
        words = [(at, word) for at, word in enumerate(self._layer) if word]
        return [32 * at + place for at, word in words for place in range(32) if word >> place & 1]
