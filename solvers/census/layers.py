"""How far every board lies from a goal, by a search backwards. Where moves have costs, a distance is a cost.

Where the moves are plain and every ordering of the tiles fits in memory, a board is a rank and takes two
bytes. Otherwise a hash table keeps just the boards that can reach a goal.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from gridproof.models.errors import Unsupported
from gridproof.models.permutations import count_orderings, orderings
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.arrangement import arrangement
from gridproof.models.structure.goal import only_goal
from gridproof.solvers.census.ranked import MAX_BOARDS, MOST_INTERPRETED, RankedCensus
from gridproof.solvers.census.ranked_kernel import MAX_DEPTH
from gridproof.solvers.fill import backtrack
from gridproof.solvers.moves.exact import dijkstra_kernel as dijkstra
from gridproof.solvers.moves.exact.board_graph import fewest_reached
from gridproof.solvers.moves.exact.board_store import SETTLE, BoardStore, TooMany, most_boards
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import Meter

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


def _goals(problem: MoveProblem, total: int, request: Request) -> Iterator[Sequence[int]]:
    goal = only_goal(problem)
    if goal or total <= _MOST_JUDGED_SINGLY:
        yield from filter(problem.is_goal, [goal] if goal else orderings(problem.start))
        return
    for found, fill in enumerate(backtrack.fills(arrangement(problem), request, Meter())):
        if total > MAX_BOARDS and found == _MOST_GOALS:
            raise Unsupported(f"a census takes up to {_MOST_GOALS:,} goals on such a board, and finds more")
        yield fill


class _StoredCensus:
    """It keeps only the boards that can reach a goal. A board's number is that of its `Packing`."""

    def __init__(self, problem: MoveProblem, goals: Iterable[Sequence[int]], most_bytes: float) -> None:
        is_small = count_orderings(problem.start) <= MOST_INTERPRETED
        try:
            self._store = BoardStore(
                problem, goals, True, most_bytes, dijkstra.settle if is_small else SETTLE
            )
        except Unsupported as cause:
            raise Unsupported(f"a census cannot take this puzzle: {cause}") from None
        self._too_many = _too_many(problem, most_bytes)
        self.board_numbered = self._store.packing.board

    def layers(self) -> Iterator[tuple[int, int]]:
        """Each distance at which there are boards, with how many."""
        store = self._store
        outcome = dijkstra.DEARER
        while outcome == dijkstra.DEARER and store.stored:
            cost, before = store.cost, store.settled
            try:
                while (outcome := store.advance(MAX_BOARDS, cost)) == dijkstra.PAUSED:
                    continue
            except TooMany:
                raise self._too_many from None
            yield cost, store.settled - before

    def numbers_at(self, distance: int) -> Iterator[int]:
        """In rising order."""
        return iter(self._store.numbers_at(distance))


def _too_many(problem: MoveProblem, most_bytes: float) -> Unsupported:
    most = most_boards(problem, most_bytes, keeps_ways=False)
    return Unsupported(f"a census takes up to {most:,} boards like these, and more can reach a goal")


def _begin(problem: MoveProblem, request: Request) -> RankedCensus | _StoredCensus:
    total = count_orderings(problem.start)
    goals = _goals(problem, total, request)
    if total <= MAX_BOARDS and problem.has_plain_moves:
        return RankedCensus(problem, goals, request.budget.cores)
    if total > MAX_BOARDS and problem.shape.size > _MOST_CELLS:
        raise Unsupported(f"a census takes up to {MAX_BOARDS:,} boards, and these tiles make more")
    most_bytes = request.budget.clock.memory.bytes / 2
    most = most_boards(problem, most_bytes, keeps_ways=False)
    if total > most and fewest_reached(problem) > most:
        raise _too_many(problem, most_bytes)
    return _StoredCensus(problem, list(goals), most_bytes)


def _sizes(
    census: RankedCensus | _StoredCensus, problem: MoveProblem, enough: int | None = None
) -> list[int]:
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


def layers(problem: MoveProblem, request: Request) -> Layers:
    """The census of the orderings of the start's tiles."""
    census = _begin(problem, request)
    sizes = _sizes(census, problem)
    if not sizes:
        return Layers([], None)
    return Layers(sizes, census.board_numbered(next(census.numbers_at(len(sizes) - 1))))


def layer_at(problem: MoveProblem, distance: int, request: Request) -> Layer:
    """The boards at this distance, in the order of their ranks."""
    census = _begin(problem, request)
    sizes = _sizes(census, problem, enough=distance)
    return Layer(list(census.numbers_at(distance)), census.board_numbered, len(sizes) - 1)


def boards_by_distance(problem: MoveProblem, request: Request, most: int) -> list[list[tuple[int, ...]]]:
    """Every board that can reach a goal. Raises Unsupported if there are more than `most`."""
    too_many_to_list = Unsupported(
        f"a census certificate lists up to {most:,} boards, and this census has more"
    )
    if fewest_reached(problem) > most:
        raise too_many_to_list
    census = _begin(problem, request)
    sizes = _sizes(census, problem)
    if sum(sizes) > most:
        raise too_many_to_list
    return [list(map(census.board_numbered, census.numbers_at(distance))) for distance in range(len(sizes))]
