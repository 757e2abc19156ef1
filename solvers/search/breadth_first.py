"""Breadth-first search over boards: from the start, and from the goal too where there is only one."""

from collections.abc import Callable, Generator, Iterator, Sequence
from operator import itemgetter

from gridproof.models.errors import counted
from gridproof.models.findings import Bound, Finding, Impossible, Plan
from gridproof.models.moves import Move
from gridproof.models.orderings import count_orderings
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.rules import tree
from gridproof.models.structure.goal import only_goal
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search.drivers import beyond_horizon

MOST_STORED = 3_000_000  # boards, which take about 400 MB
FEW_STORED = 5_000
FEW_CELLS = 16
_CELLS_AT_ONCE, _BOARDS_AT_ONCE, _MOVES_AT_ONCE, _NODES_AT_ONCE = 9, 2000, 100, 300

_State = Sequence[int]  # each cell's tile, as its place in problem.tiles


class Wave:
    """The boards within `depth` moves of one board. `seen` holds the move that first reached each."""

    def __init__(self, problem: MoveProblem, board: Sequence[int], moves: Sequence[Move]) -> None:
        self._problem, self._moves = problem, moves
        self._pack: Callable[[Sequence[int]], _State] = bytes if len(problem.tiles) <= 256 else tuple
        self._shuffles = []
        for move in moves:
            move.play(sources := list(range(len(board))))
            self._shuffles.append(itemgetter(*sources))
        places = {tile: place for place, tile in enumerate(problem.tiles)}
        self.front: list[_State] = [self._pack([places[tile] for tile in board])]
        self.seen: dict[_State, int | None] = {self.front[0]: None}
        self.depth = 0

    def board(self, state: _State) -> list[int]:
        return list(map(self._problem.tiles.__getitem__, state))

    def spread(self, meter: Meter) -> Iterator[_State]:
        """The boards one move farther out."""
        problem, seen, pack = self._problem, self.seen, self._pack
        front, self.front = self.front, []
        for state in front:
            meter.spend()
            board = self.board(state) if problem.guard else ()
            for index, shuffle in enumerate(self._shuffles):
                if board and not problem.may_play(self._moves[index], board):
                    continue
                if (after := pack(shuffle(state))) not in seen:
                    seen[after] = index
                    self.front.append(after)
                    yield after
        self.depth += 1

    def way_back(self, state: _State) -> Iterator[str]:
        while (index := self.seen[state]) is not None:
            yield self._moves[index].name
            self._moves[index].inverse().play(cells := list(state))
            state = self._pack(cells)


def search(
    problem: MoveProblem, options: Options, meter: Meter, most_stored: int, bound: int
) -> Generator[Finding, None, int | None]:
    """Settle the problem and return None, or return the lower bound reached when memory ran out."""
    if problem.is_goal(problem.start):
        yield Plan(())
        return None
    waves = [forward := Wave(problem, problem.start, problem.moves)]
    if (goal := only_goal(problem)) and problem.is_goal(goal):
        waves.append(Wave(problem, goal, [move.inverse() for move in problem.moves]))
    while True:
        if (length := 1 + sum(wave.depth for wave in waves)) > bound:
            yield Bound(bound := length)
        if not options.allows(bound):
            yield beyond_horizon(options)
            return None
        wave, *other = sorted(waves, key=lambda wave: len(wave.front))
        room = most_stored - sum(len(rest.seen) for rest in other)
        for state in wave.spread(meter):
            if state in other[0].seen if other else problem.is_goal(wave.board(state)):
                first_part = reversed(list(forward.way_back(state)))
                yield Plan((*first_part, *(name for back in waves[1:] for name in back.way_back(state))))
                return None
            if len(wave.seen) > room:
                return bound
        if not wave.front:
            is_merged = len(problem.tiles) < problem.shape.size
            boards = counted(len(wave.seen), "board") + " (taking like tiles as one)" * is_merged
            yield Impossible(
                f"the moves reach only {boards}, and none is a goal"
                if wave is forward
                else f"the target can be reached from only {boards}, and this is not one of them"
            )
            return None


def ends_after_exactly(problem: MoveProblem, length: int) -> bool:
    """Whether some walk of exactly this many swaps ends on a goal.

    A swap can be undone, so the boards after n + 2 swaps include those after n, and the sets soon repeat.
    """
    earlier: list[set[tuple[int, ...]]] = [set(), set()]
    front = {problem.start}
    for step in range(length):
        after = set()
        for board in front:
            for move in problem.allowed.values():
                if problem.may_play(move, board):
                    move.play(cells := list(board))
                    after.add(tuple(cells))
        same_parity = earlier[(step + 1) % 2]
        front = after - same_parity
        same_parity |= front
        if not front or ((length - step) % 2 and any(map(problem.is_goal, front))):
            break
    return any(map(problem.is_goal, earlier[length % 2] if length else front))


def _has_few_boards(problem: MoveProblem) -> bool:
    return problem.shape.size <= FEW_CELLS and count_orderings(merge_classes(problem).start) <= FEW_STORED


def _is_tiny(problem: MoveProblem) -> bool:
    """So few boards and so short rules that even a search of them all takes only milliseconds."""
    return (
        problem.shape.size <= _CELLS_AT_ONCE
        and len(problem.allowed) <= _MOVES_AT_ONCE
        and tree.is_within(problem.tests, _NODES_AT_ONCE)
        and count_orderings(merge_classes(problem).start) <= _BOARDS_AT_ONCE
    )


FEW_BOARDS = Need(_has_few_boards, "its tiles make too many boards")
TINY = Need(_is_tiny, "it may take more than a moment")


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """A shortest plan, or that there is none, for a problem whose boards all fit in memory."""
    yield from search(
        merge_classes(problem), options, Meter(options.effort), MOST_STORED, options.lower_bound
    )
