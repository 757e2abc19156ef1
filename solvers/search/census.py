"""How far every board lies from a goal, by a search backwards. Where moves have costs, a distance is a cost.

Where the moves are plain and every ordering of the tiles fits in memory, a board is a rank and takes two
bytes. Otherwise a hash table keeps just the boards that can reach a goal.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import factorial, prod

from gridproof.models.chain import chain_of
from gridproof.models.errors import Unsupported
from gridproof.models.orderings import count_orderings, orderings
from gridproof.models.permutations import IDENTITY, MOST_CELLS, inverse, move_permutations
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.arrangement import arrangement
from gridproof.models.reductions.group import group_size, parity_says_all
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.moves import find_gap, find_orbits
from gridproof.solvers.options import Options
from gridproof.solvers.search import backtrack
from gridproof.solvers.search.census_hashed import HashedCensus, Packing, too_many
from gridproof.solvers.search.census_kernel import MAX_DEPTH
from gridproof.solvers.search.census_ranked import MAX_BOARDS, RankedCensus

_MOST_JUDGED_SINGLY = 400_000  # among more boards, a search for the goals beats a test of each
_MOST_CELLS = 1000  # with more, the number of orderings may have more digits than Python will write
_MOST_GOALS = 100_000  # among orderings that do not fit


@dataclass(frozen=True)
class Layers:
    """How many boards lie at each distance, and one of the farthest."""

    sizes: list[int]
    farthest: tuple[int, ...] | None


@dataclass(frozen=True)
class Layer:
    """The boards at one distance, as numbers. If there is none, the farthest lie at `greatest`."""

    numbers: list[int]
    board_numbered: Callable[[int], tuple[int, ...]]
    greatest: int


def _goals(problem: MoveProblem, total: int, options: Options) -> Iterator[Sequence[int]]:
    goal = only_goal(problem)
    if goal or total <= _MOST_JUDGED_SINGLY:
        yield from filter(problem.is_goal, [goal] if goal else orderings(problem.start))
        return
    for found, fill in enumerate(backtrack.fills(arrangement(problem), options)):
        if total > MAX_BOARDS and found == _MOST_GOALS:
            raise Unsupported(f"a census takes up to {_MOST_GOALS:,} goals on such a board, and finds more")
        yield fill


def _orders_by_sliding(problem: MoveProblem) -> int:
    """A lower bound on the permutations that a gap makes, by going round each loop of its swaps."""
    gap = find_gap(problem)
    size = problem.shape.size
    if gap is None or not problem.is_guarded_by_pairs or problem.always or size > MOST_CELLS:
        return 1
    if len(find_orbits(problem)) > 1 or not all(problem.may_swap(gap, t) for t in problem.tiles if t != gap):
        return 1
    ways = {0: IDENTITY}  # by cell: what the gap does on one way there from the first
    loops = []
    cells = [0]
    for cell in cells:  # the list grows as the search goes on
        for swap in move_permutations(problem):
            way = swap.translate(ways[cell])
            if swap[cell] not in ways:
                ways[swap[cell]] = way
                cells.append(swap[cell])
            elif swap[cell] != cell:
                loops.append(inverse(ways[swap[cell]]).translate(way))
    chain = chain_of(tuple(loops), IDENTITY[:size])
    return chain.size if chain else 1


def _fewest_reached(problem: MoveProblem, total: int) -> int:
    """A lower bound on the boards that can reach a goal, if there is one."""
    unseen_orders = prod(map(factorial, Counter(problem.start).values()))
    if problem.is_restricted:
        return _orders_by_sliding(problem) // unseen_orders
    if len(find_orbits(problem)) == 1 and parity_says_all(problem):
        return total // 2
    return (group_size(problem) or 1) // unseen_orders


def _begin(problem: MoveProblem, options: Options) -> RankedCensus | HashedCensus:
    total = count_orderings(problem.start)
    goals = _goals(problem, total, options)
    if total <= MAX_BOARDS and problem.has_plain_moves:
        return RankedCensus(problem, goals, options.cores)
    if total > MAX_BOARDS and problem.shape.size > _MOST_CELLS:
        raise Unsupported(f"a census takes up to {MAX_BOARDS:,} boards, and these tiles make more")
    most = Packing(problem.tiles, problem.shape.size).most_boards
    if total > most and _fewest_reached(problem, total) > most:
        raise too_many(most)
    return HashedCensus(problem, goals)


def _sizes(census: RankedCensus | HashedCensus, problem: MoveProblem, enough: int | None = None) -> list[int]:
    """By distance. It stops at the distance `enough`, if some board lies there."""
    sizes: list[int] = []
    for depth, found in census.layers():
        if depth >= MAX_DEPTH and problem.costs:
            raise Unsupported(f"a census follows costs up to {MAX_DEPTH:,}, and some boards cost more")
        if depth >= MAX_DEPTH:
            raise Unsupported(f"a census follows up to {MAX_DEPTH:,} moves, and some boards need more")
        sizes += [0] * (depth - len(sizes)) + [found]
        if depth == enough:
            break
    return sizes


def layers(problem: MoveProblem, options: Options) -> Layers:
    """The census of the orderings of the start's tiles."""
    census = _begin(problem, options)
    sizes = _sizes(census, problem)
    if not sizes:
        return Layers([], None)
    return Layers(sizes, census.board_numbered(next(census.numbers_at(len(sizes) - 1))))


def layer_at(problem: MoveProblem, distance: int, options: Options) -> Layer:
    """The boards at this distance, in the order of their ranks."""
    census = _begin(problem, options)
    sizes = _sizes(census, problem, enough=distance)
    return Layer(list(census.numbers_at(distance)), census.board_numbered, len(sizes) - 1)


def boards_by_distance(problem: MoveProblem, options: Options, most: int) -> list[list[tuple[int, ...]]]:
    """Every board that can reach a goal. Raises Unsupported if there are more than `most`."""
    too_many_to_list = Unsupported(
        f"a census certificate lists up to {most:,} boards, and this census has more"
    )
    if _fewest_reached(problem, count_orderings(problem.start)) > most:
        raise too_many_to_list
    census = _begin(problem, options)
    sizes = _sizes(census, problem)
    if sum(sizes) > most:
        raise too_many_to_list
    return [list(map(census.board_numbered, census.numbers_at(distance))) for distance in range(len(sizes))]
