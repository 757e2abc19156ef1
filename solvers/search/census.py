"""How far every board lies from a goal, by a search backwards. Where moves have costs, a distance is a cost.

Plain moves are searched breadth first by a kernel, in which a board is a rank and takes two bytes.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import count, product
from math import inf

from gridproof.models.errors import Unsupported
from gridproof.models.orderings import count_orderings, ordering_at, orderings, rank_of
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.arrangement import arrangement
from gridproof.models.structure.goal import only_goal
from gridproof.runtime import kernels
from gridproof.runtime.threads import on_each
from gridproof.solvers.options import Options
from gridproof.solvers.search import backtrack, census_kernel
from gridproof.solvers.search.board_graph import BoardGraph
from gridproof.solvers.search.census_kernel import UNSEEN

MAX_BOARDS = 500_000_000
_MOST_STORED = 4_000_000  # where each is kept as an object
_MAX_DEPTH = 32_000
_MOST_INTERPRETED = 3000  # boards, which are not worth compiling for
_MOST_JUDGED_SINGLY = 400_000  # among more boards, a search for the goals beats a test of each
_LEAST_STRETCH = 50_000  # ranks that a thread takes at a time
_STRETCHES_A_CORE = 16  # a layer's boards lie unevenly among the ranks


@dataclass(frozen=True)
class Layers:
    """How many boards lie at each distance, and one of the farthest."""

    sizes: list[int]
    farthest: tuple[int, ...] | None


def _goal_ranks(problem: MoveProblem, total: int, options: Options) -> Iterable[int]:
    goal = only_goal(problem)
    if goal:
        return [rank_of(goal)] if problem.is_goal(goal) else []
    if total <= _MOST_JUDGED_SINGLY:
        return (rank for rank, board in enumerate(orderings(problem.start)) if problem.is_goal(board))
    return map(rank_of, backtrack.fills(arrangement(problem), options))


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


def _by_cost(problem: MoveProblem, total: int, options: Options) -> tuple["array[int]", list[int]]:
    """Dijkstra's algorithm from the goals, for the costs and conditions that the kernel does not know."""
    if total > _MOST_STORED:
        raise Unsupported(
            f"with costs, `always` or such a guard, a census takes up to {_MOST_STORED:,} boards, "
            "and these tiles make more"
        )
    graph = BoardGraph(problem)
    goals = [graph.packed(ordering_at(rank, problem.start)) for rank in _goal_ranks(problem, total, options)]
    costs = dict.fromkeys(goals, 0)
    waiting = defaultdict(list, {0: goals} if goals else {})  # by the cost at which each board was reached
    distances = array("h", [UNSEEN]) * total
    sizes: list[int] = []
    while waiting:
        cost = min(waiting)
        layer = [state for state in waiting.pop(cost) if costs[state] == cost]
        if layer and cost >= _MAX_DEPTH:
            raise Unsupported(f"a census follows costs up to {_MAX_DEPTH:,}, and some boards cost more")
        if layer:
            sizes += [0] * (cost - len(sizes)) + [len(layer)]
        for state in layer:
            distances[rank_of(state)] = cost
            for _, price, before in graph.steps_to(state):
                if cost + price < costs.get(before, inf):
                    costs[before] = cost + price
                    waiting[cost + price].append(before)
    return distances, sizes


def _distances(problem: MoveProblem, options: Options) -> tuple["array[int]", list[int]]:
    """The distance of each board by its rank, and how many lie at each."""
    total = count_orderings(problem.start)
    if total > MAX_BOARDS:
        raise Unsupported(f"a census takes up to {MAX_BOARDS:,} boards, and these tiles make more")
    if not problem.has_plain_moves:
        return _by_cost(problem, total, options)
    distances = array("h", [UNSEEN]) * total
    for rank in _goal_ranks(problem, total, options):
        distances[rank] = 0

    tables = _tables(problem)
    spread: kernels.Kernel = census_kernel.spread
    if total > _MOST_INTERPRETED:
        spread = kernels.Compiled(spread, "the census")
    stretch = max(total // (_STRETCHES_A_CORE * options.cores), _LEAST_STRETCH)

    def spread_some(depth: int, firsts: Iterable[int], _thread: int) -> int:
        board = kernels.zeros("q", problem.shape.size)
        counts = kernels.zeros("q", len(problem.tiles))
        return sum(
            spread(tables, distances, first, min(first + stretch, total), depth, board, counts)
            for first in firsts
        )

    sizes = []
    threads = range(min(options.cores, 1 + total // stretch))
    for depth in count():
        firsts = iter(range(0, total, stretch))  # shared, so that each thread takes the next when it is free
        found = sum(on_each(partial(spread_some, depth, firsts), threads))
        if found == 0:
            break
        if depth >= _MAX_DEPTH:
            raise Unsupported(f"a census follows up to {_MAX_DEPTH:,} moves, and some boards need more")
        sizes.append(found)
    return distances, sizes


def layers(problem: MoveProblem, options: Options) -> Layers:
    """The census of every ordering of the start's tiles."""
    distances, sizes = _distances(problem, options)
    if not sizes:
        return Layers([], None)
    return Layers(sizes, ordering_at(distances.index(len(sizes) - 1), problem.start))


def ranks_at(problem: MoveProblem, distance: int, options: Options) -> tuple[list[int], int]:
    """The ranks of the boards at this distance, and the greatest distance of any."""
    distances, sizes = _distances(problem, options)
    return [rank for rank, own in enumerate(distances) if own == distance], len(sizes) - 1
