"""The depth-limited search of IDA*, guided by the distance bound or by the cuts."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from gridproof.models.findings import Finding, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import order
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.cuts import Cut, find_cuts
from gridproof.models.reductions.distance import Distance, find_distance
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.shifts import find_shifts
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search import breadth_first
from gridproof.solvers.search.drivers import FindFill, deepen, listed

_Tally = tuple[int, ...]


class _Guide(Protocol):
    """A lower bound that is kept up to date move by move, without reading the whole board."""

    start: _Tally

    def after(self, tally: _Tally, move: int, board: Sequence[int]) -> tuple[_Tally, int]:
        """The tally and the bound once the move is played on the board."""


class _ByDistance:
    def __init__(self, problem: MoveProblem, distance: Distance) -> None:
        self._distance = distance
        self._axes = distance.rows, distance.cols
        self.start = tuple(axis.total(problem.start) for axis in self._axes)
        self._hops = [
            [
                [(a, axis.line[a], axis.line[b]) for a, b in move.trips if axis.line[a] != axis.line[b]]
                for axis in self._axes
            ]
            for move in problem.moves
        ]

    def after(self, tally: _Tally, move: int, board: Sequence[int]) -> tuple[_Tally, int]:
        totals = []
        for total, axis, hops in zip(tally, self._axes, self._hops[move]):
            for cell, here, there in hops:
                needs = axis.hops[board[cell]]
                total += needs[there] - needs[here]
            totals.append(total)
        return tuple(totals), self._distance.of_totals(*totals)


class _ByCuts:
    def __init__(self, problem: MoveProblem, cuts: Sequence[Cut]) -> None:
        self.start = tuple(cut.error(problem.start) for cut in cuts)
        self._crossed = {
            move: (
                at,
                cut.modulus,
                [(a, (b in cut.cells) - (a in cut.cells)) for a, b in problem.moves[move].trips],
            )
            for at, cut in enumerate(cuts)
            for move in cut.crossing
        }

    def after(self, tally: _Tally, move: int, board: Sequence[int]) -> tuple[_Tally, int]:
        if move in self._crossed:
            at, modulus, flows = self._crossed[move]
            error = tally[at]
            for cell, sign in flows:
                error += sign * board[cell]
            tally = (*tally[:at], error % modulus if modulus else error, *tally[at + 1 :])
        return tally, len(tally) - tally.count(0)


class DepthFirst:
    def __init__(self, problem: MoveProblem, plain: bool, meter: Meter) -> None:
        self._problem, self._meter, self._plain = problem, meter, plain
        distance, cuts = (None, []) if plain else (find_distance(problem), find_cuts(problem))
        self.is_guided = bool(distance or cuts)
        by_distance = distance and distance.bound(problem.start) >= len(cuts) / 2
        self._guide: _Guide = (
            _ByDistance(problem, distance) if distance and by_distance else _ByCuts(problem, cuts)
        )
        unordered = order.Order([0] * len(problem.moves), [0] * len(problem.moves))
        is_ordered = not plain and len(problem.moves) <= order.MOST_MOVES
        self._order = order.move_order(problem.moves) if is_ordered else unordered

    def plans(self, length: int) -> Iterator[tuple[str, ...]]:
        """Plans of exactly this length, which must be a lower bound: at least one to each goal so near."""
        problem, moves, board = self._problem, self._problem.moves, list(self._problem.start)
        if length == 0:
            yield from [()] * problem.is_goal(board)
            return
        undo = [move.inverse() for move in moves]
        path: list[int] = []
        stack = [self._children(board, self._guide.start, 0, length - 1)]
        while stack:
            if len(path) == len(stack):
                undo[path.pop()].play(board)
            if (child := next(stack[-1], None)) is None:
                stack.pop()
                continue
            move, tally, blocked = child
            moves[move].play(board)
            path.append(move)
            if len(path) < length:
                stack.append(self._children(board, tally, blocked, length - len(path) - 1))
            elif problem.is_goal(board):
                yield tuple(moves[index].name for index in path)

    def _children(
        self, board: list[int], tally: _Tally, blocked: int, left: int
    ) -> Iterator[tuple[int, _Tally, int]]:
        self._meter.spend()
        for index, move in enumerate(self._problem.moves):
            if blocked >> index & 1:
                continue
            after, bound = self._guide.after(tally, index, board)
            if bound > left or not self._problem.may_play(move, board):
                continue
            if self._plain or not move.is_swap or board[move.cycle[0]] != board[move.cycle[1]]:
                yield index, after, self._order.after(blocked, index)


FindExactly = Callable[[int, Meter], tuple[str, ...] | None]
"""Finds a plan of exactly some length, which is a lower bound, or shows that there is none."""


def _most_stored(problem: MoveProblem, options: Options, is_guided: bool) -> int:
    """How many boards the breadth-first search may store: few, if IDA* is likely to do better."""
    shifts = None if options.plain else find_shifts(problem)
    is_solvable = options.is_solvable or (shifts is not None and shifts.is_free)  # no argument was against it
    meets_in_middle = only_goal(problem) is not None and problem.shape.size <= breadth_first.FEW_CELLS
    is_brief = is_solvable or (is_guided and not meets_in_middle and problem.guard is None)
    most = breadth_first.FEW_STORED if is_brief else breadth_first.MOST_STORED
    return min(most, 40 * breadth_first.MOST_STORED // problem.shape.size)


def solve(
    problem: MoveProblem,
    options: Options,
    find_fill: FindFill,
    special: Callable[[MoveProblem, int], FindExactly] | None = None,
) -> Iterator[Finding]:
    """Breadth-first while the boards fit in memory, as only that can show impossibility; then IDA*.

    `special` makes a faster search of one length, from the problem and the number of cores.
    """
    problem = problem if options.plain else merge_classes(problem)
    meter = Meter(options.effort)
    general = DepthFirst(problem, options.plain, meter)
    most = _most_stored(problem, options, general.is_guided)
    bound = yield from breadth_first.search(problem, options, meter, most, options.lower_bound)
    if bound is None:
        return
    find_exactly = special(problem, options.cores) if special else None

    def find_plan(problem: MoveProblem, length: int, options: Options) -> tuple[str, ...] | None:
        return find_exactly(length, meter) if find_exactly else next(general.plans(length), None)

    yield from deepen(problem, options, bound, find_plan, find_fill)


def list_answers(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """A plan to each final board that lies `options.max_moves` away, which must be the optimum."""
    search = DepthFirst(problem, options.plain, Meter(options.effort))
    return listed(map(Plan, search.plans(options.max_moves or 0)))
