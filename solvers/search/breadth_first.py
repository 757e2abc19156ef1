"""Breadth-first search over boards: from the start, and from the goal too where there is only one."""

from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter

from gridproof.models.errors import counted
from gridproof.models.findings import Bound, Finding, Impossible, Plan
from gridproof.models.frontier import Frontier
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

# A problem within all of these is searched in milliseconds.
_TINY_CELLS = 9
_TINY_BOARDS = 2000
_TINY_MOVES = 100
_TINY_RULE_NODES = 300

_Packed = Sequence[int]
"""A board that takes little memory: each cell's tile, as its place in `problem.tiles`."""


class _BoardGraph:
    """The boards of a problem, and the moves between them. Each board that is expanded costs one step."""

    def __init__(self, problem: MoveProblem, moves: Sequence[Move], meter: Meter) -> None:
        self._problem = problem
        self._meter = meter
        self._pack: Callable[[Sequence[int]], _Packed] = bytes if len(problem.tiles) <= 256 else tuple
        self._shuffles = [(move, itemgetter(*move.sources(problem.shape.size))) for move in moves]

    def packed(self, board: Sequence[int]) -> _Packed:
        places = {tile: place for place, tile in enumerate(self._problem.tiles)}
        return self._pack([places[tile] for tile in board])

    def unpacked(self, state: _Packed) -> list[int]:
        return list(map(self._problem.tiles.__getitem__, state))

    def _playable(self, state: _Packed) -> Sequence[tuple[Move, Callable[[_Packed], Sequence[int]]]]:
        if not self._problem.guards:
            return self._shuffles
        board = self.unpacked(state)
        return [(move, shuffle) for move, shuffle in self._shuffles if self._problem.may_play(move, board)]

    def neighbours(self, state: _Packed) -> list[_Packed]:
        self._meter.spend()
        pack = self._pack
        return [pack(shuffle(state)) for _, shuffle in self._playable(state)]

    def names_along(self, way_back: Sequence[_Packed]) -> list[str]:
        """The move by which each board was reached from the next."""
        return [
            next(
                move.name for move, shuffle in self._playable(before) if self._pack(shuffle(before)) == after
            )
            for after, before in pairwise(way_back)
        ]


class _Side(Frontier[_Packed]):
    """The boards near the start, or near the goal."""

    def __init__(self, graph: _BoardGraph, board: Sequence[int]) -> None:
        super().__init__([graph.packed(board)], graph.neighbours)
        self.graph = graph

    def names_back(self, state: _Packed) -> list[str]:
        return self.graph.names_along(self.way_back(state))


def _dead_end(problem: MoveProblem, side: _Side, is_forward: bool) -> Impossible:
    boards = counted(len(side.parents), "board")
    if len(problem.tiles) < problem.shape.size:
        boards += " (taking like tiles as one)"
    if is_forward:
        return Impossible(f"the moves reach only {boards}, and none is a goal")
    return Impossible(f"the target can be reached from only {boards}, and this is not one of them")


def _sides(problem: MoveProblem, meter: Meter) -> list[_Side]:
    """The side of the start, and then that of the goal, if there is just one goal."""
    sides = [_Side(_BoardGraph(problem, problem.moves, meter), problem.start)]
    goal = only_goal(problem)
    if goal and problem.is_goal(goal):
        inverses = [move.inverse() for move in problem.moves]
        sides.append(_Side(_BoardGraph(problem, inverses, meter), goal))
    return sides


def _plan_through(state: _Packed, sides: Sequence[_Side]) -> Plan:
    names = sides[0].names_back(state)[::-1]
    for backward in sides[1:]:
        names += backward.names_back(state)
    return Plan(tuple(names))


def search(
    problem: MoveProblem, options: Options, meter: Meter, most_stored: int, bound: int
) -> Generator[Finding, None, int | None]:
    """Settle the problem and return None, or return the lower bound reached when memory ran out."""
    if problem.is_goal(problem.start):
        yield Plan(())
        return None
    sides = _sides(problem, meter)
    while True:
        length = 1 + sum(side.depth for side in sides)
        if length > bound:
            bound = length
            yield Bound(bound)
        if not options.allows(bound):
            yield beyond_horizon(options)
            return None

        side, *others = sorted(sides, key=lambda side: len(side.layer))
        room = most_stored - sum(len(other.parents) for other in others)
        for state in side.spread():
            has_arrived = (
                state in others[0].parents if others else problem.is_goal(side.graph.unpacked(state))
            )
            if has_arrived:
                yield _plan_through(state, sides)
                return None
            if len(side.parents) > room:
                return bound
        if not side.layer:
            yield _dead_end(problem, side, is_forward=side is sides[0])
            return None


def ends_after_exactly(problem: MoveProblem, length: int) -> bool:
    """Whether some walk of exactly this many swaps ends on a goal.

    A swap can be undone and made again, so any shorter walk of the same parity will do, if it has a swap.
    The search therefore tells a board after an odd number of swaps from the same board after an even number.
    """
    if length == 0:
        return problem.is_goal(problem.start)
    graph = _BoardGraph(problem, list(problem.allowed.values()), Meter(None))

    def neighbours(state: tuple[_Packed, int]) -> list[tuple[_Packed, int]]:
        board, parity = state
        return [(after, 1 - parity) for after in graph.neighbours(board)]

    after_one_swap = neighbours((graph.packed(problem.start), 0))
    walks = Frontier(after_one_swap, neighbours)
    for board, parity in walks:
        if 1 + walks.depth > length:
            break
        if parity == length % 2 and problem.is_goal(graph.unpacked(board)):
            return True
    return False


def _has_few_boards(problem: MoveProblem) -> bool:
    return problem.shape.size <= FEW_CELLS and count_orderings(merge_classes(problem).start) <= FEW_STORED


def _is_tiny(problem: MoveProblem) -> bool:
    """So few boards and so short rules that even a search of them all takes only milliseconds."""
    return (
        problem.shape.size <= _TINY_CELLS
        and len(problem.allowed) <= _TINY_MOVES
        and tree.is_within(problem.tests, _TINY_RULE_NODES)
        and count_orderings(merge_classes(problem).start) <= _TINY_BOARDS
    )


FEW_BOARDS = Need(_has_few_boards, "its tiles make too many boards")
TINY = Need(_is_tiny, "it may take more than a moment")


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """A shortest plan, or that there is none, for a problem whose boards all fit in memory."""
    yield from search(
        merge_classes(problem), options, Meter(options.effort), MOST_STORED, options.lower_bound
    )
