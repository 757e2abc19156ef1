"""How far every board lies from a goal, by a search backwards. Where moves have costs, a distance is a cost.

Where the moves are plain and every ordering of the tiles fits in memory, a board is a rank and takes three
bits. Otherwise a hash table keeps just the boards that can reach a goal.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from gridproof.models.errors import Unsupported
from gridproof.models.permutations import count_orderings, orderings
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.arguments import by_counting
from gridproof.models.reductions.arrangement import arrangement
from gridproof.models.structure.goal import only_goal
from gridproof.solvers.census.ranked import BYTES_A_BOARD, MAX_BOARDS, MOST_INTERPRETED, RankedCensus
from gridproof.solvers.census.ranked_kernel import MAX_DEPTH
from gridproof.solvers.census.symmetry import Board, symmetries
from gridproof.solvers.fill import backtrack, enumeration
from gridproof.solvers.moves.exact import dijkstra_kernel as dijkstra
from gridproof.solvers.moves.exact.board_graph import fewest_reached
from gridproof.solvers.moves.exact.board_store import SETTLE, BoardStore, most_boards
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import Meter

_MOST_JUDGED_SINGLY = 400_000  # among more boards, a search for the goals beats a test of each
_MOST_CELLS = 1000  # with more, the number of orderings may have more digits than Python will write
_MOST_GOALS = 100_000  # that a search in Python lists


@dataclass(frozen=True)
class Tally:
    """How many boards lie at a distance, and one of them."""

    distance: int
    boards: int
    example: Board


@dataclass(frozen=True)
class Layer:
    """The boards at one distance, as numbers. If there is none, the farthest lie at `greatest`."""

    numbers: list[int]
    board_numbered: Callable[[int], tuple[int, ...]]
    greatest: int


def goals_of(problem: MoveProblem, request: Request) -> list[Board]:
    """The orderings of the start's tiles that are goals."""
    if by_counting(problem):
        return []
    goal = only_goal(problem)
    total = count_orderings(problem.start)
    if goal or total <= _MOST_JUDGED_SINGLY:
        return list(filter(problem.is_goal, [goal] if goal else orderings(problem.start)))
    layouts = arrangement(problem)
    if total <= MAX_BOARDS:
        with suppress(Unsupported):  # if the rules cannot be compiled
            return list(enumeration.fills(layouts, request, Meter()))
    goals = list(islice(backtrack.fills(layouts, request, Meter()), _MOST_GOALS + 1))
    if len(goals) > _MOST_GOALS:
        raise Unsupported(f"a census takes up to {_MOST_GOALS:,} goals on such a board, and finds more")
    return goals


class _StoredCensus:
    """It keeps only the boards that can reach a goal. A board's number is that of its `Packing`."""

    def __init__(self, problem: MoveProblem, goals: Sequence[Board], most_bytes: float) -> None:
        is_small = count_orderings(problem.start) <= MOST_INTERPRETED
        try:
            self._store = BoardStore(
                problem, goals, True, most_bytes, dijkstra.settle if is_small else SETTLE
            )
        except Unsupported as cause:
            raise Unsupported(f"a census cannot take this puzzle: {cause}") from None
        self._too_many = _too_many(problem, most_bytes)
        self._cost = 0
        self.board_numbered = self._store.packing.board

    def layers(self) -> Iterator[tuple[int, int, int]]:
        """Each distance at which there are boards, with how many, and the number of one."""
        store = self._store
        outcome = dijkstra.DEARER
        while outcome == dijkstra.DEARER and store.stored:
            self._cost, before, example = store.cost, store.settled, store.number
            try:
                while (outcome := store.advance(MAX_BOARDS, self._cost)) == dijkstra.PAUSED:
                    continue
            except Unsupported:
                raise self._too_many from None
            yield self._cost, store.settled - before, example

    def numbers(self) -> list[int]:
        """Those of the layer that was given last, in rising order."""
        return self._store.numbers_at(self._cost)


def _too_many(problem: MoveProblem, most_bytes: float) -> Unsupported:
    most = most_boards(problem, most_bytes, keeps_ways=False)
    return Unsupported(f"a census takes up to {most:,} boards like these, and more can reach a goal")


def _begin(problem: MoveProblem, request: Request, by_symmetry: bool) -> RankedCensus | _StoredCensus:
    total = count_orderings(problem.start)
    most_bytes = request.budget.clock.memory.bytes / 2
    if problem.has_plain_moves and total <= min(MAX_BOARDS, most_bytes / BYTES_A_BOARD):
        goals = goals_of(problem, request)
        return RankedCensus(problem, goals, symmetries(problem, goals) if by_symmetry else [])
    if total > MAX_BOARDS and problem.shape.size > _MOST_CELLS:
        raise Unsupported(f"a census takes up to {MAX_BOARDS:,} boards, and these tiles make more")
    most = most_boards(problem, most_bytes, keeps_ways=False)
    if total > most and fewest_reached(problem) > most:
        raise _too_many(problem, most_bytes)
    return _StoredCensus(problem, goals_of(problem, request), most_bytes)


def _tallies(census: RankedCensus | _StoredCensus, problem: MoveProblem) -> Iterator[Tally]:
    for depth, found, example in census.layers():
        if depth >= MAX_DEPTH and problem.costs:
            raise Unsupported(f"a census follows costs up to {MAX_DEPTH:,}, and some boards cost more")
        if depth >= MAX_DEPTH:
            raise Unsupported(f"a census follows up to {MAX_DEPTH:,} moves, and some boards need more")
        yield Tally(depth, found, census.board_numbered(example))


def tallies(problem: MoveProblem, request: Request) -> Iterator[Tally | None]:
    """The census of the orderings of the start's tiles, a distance at a time. None says that it is whole."""
    yield from _tallies(_begin(problem, request, by_symmetry=not request.settings.plain), problem)
    yield None


def layer_at(problem: MoveProblem, distance: int, request: Request) -> Layer:
    """The boards at this distance, in the order of their ranks."""
    census = _begin(problem, request, by_symmetry=False)
    greatest = -1
    for tally in _tallies(census, problem):
        greatest = tally.distance
        if greatest == distance:
            return Layer(census.numbers(), census.board_numbered, greatest)
    return Layer([], census.board_numbered, greatest)
