"""How far every board lies from a goal: breadth-first search backwards, with two bytes for each board."""

from array import array
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product

from gridproof.models.errors import Unsupported
from gridproof.models.orderings import count_orderings, ordering_at, orderings, rank_of
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.arrangement import arrangement
from gridproof.models.structure.goal import only_goal
from gridproof.runtime import kernels
from gridproof.solvers.options import Options
from gridproof.solvers.search import backtrack, census_kernel
from gridproof.solvers.search.census_kernel import UNSEEN

MAX_BOARDS = 500_000_000
_MAX_DEPTH = 32_000
_MOST_INTERPRETED = 3000
_MOST_JUDGED_SINGLY = 400_000


@dataclass(frozen=True)
class Layers:
    sizes: list[int]
    farthest: tuple[int, ...] | None


def _goal_ranks(problem: MoveProblem, total: int, options: Options) -> Iterator[int]:
    if goal := only_goal(problem):
        return map(rank_of, [goal] * problem.is_goal(goal))
    if total <= _MOST_JUDGED_SINGLY:
        return (rank for rank, board in enumerate(orderings(problem.start)) if problem.is_goal(board))
    return map(rank_of, backtrack.fills(arrangement(problem), options))


def _distances(problem: MoveProblem, options: Options) -> tuple["array[int]", list[int]]:
    """The distance of each board by its rank, and how many lie at each."""
    if (total := count_orderings(problem.start)) > MAX_BOARDS:
        raise Unsupported(f"a census takes up to {MAX_BOARDS:,} boards, and these tiles make more")
    size, stock = problem.shape.size, Counter(problem.start)
    sources = []
    for move in problem.moves:
        move.inverse().play(cells := list(range(size)))
        sources += cells
    distances = array("h", [UNSEEN]) * total
    for rank in _goal_ranks(problem, total, options):
        distances[rank] = 0
    tables = [
        array("q", [stock[tile] for tile in problem.tiles]),
        array("q", sources),
        array("q", [cell for move in problem.moves for cell in move.cycle[:2]]),
        array("B", [problem.may_swap(a, b) for a, b in product(problem.tiles, repeat=2)]),
    ]
    spread: kernels.Kernel = census_kernel.spread
    if total > _MOST_INTERPRETED:
        spread = kernels.Compiled(spread, "the census")
    stride = max(total // (16 * options.cores), 50_000)

    def spread_part(first: int, depth: int) -> int:
        scratch = kernels.zeros("q", size + len(stock))
        return spread(distances, first, min(first + stride, total), depth, *tables, scratch)

    sizes: list[int] = []
    with ThreadPoolExecutor(options.cores) as threads:
        while found := sum(
            threads.map(spread_part, starts := range(0, total, stride), [len(sizes)] * len(starts))
        ):
            sizes.append(found)
            if len(sizes) > _MAX_DEPTH:
                raise Unsupported(f"a census follows up to {_MAX_DEPTH:,} moves, and some boards need more")
    return distances, sizes


def layers(problem: MoveProblem, options: Options) -> Layers:
    distances, sizes = _distances(problem, options)
    return Layers(sizes, ordering_at(distances.index(len(sizes) - 1), problem.start) if sizes else None)


def ranks_at(problem: MoveProblem, distance: int, options: Options) -> tuple[list[int], int]:
    """The ranks of the boards at this distance, and the greatest distance of any."""
    distances, sizes = _distances(problem, options)
    return [rank for rank, own in enumerate(distances) if own == distance], len(sizes) - 1
