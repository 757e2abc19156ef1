"""Shortest plans for any move puzzle: breadth-first search while the boards fit in memory, and then IDA*."""

from collections.abc import Callable, Container, Iterator
from functools import partial
from typing import NamedTuple

from gridproof.models.findings import Finding, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import order
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.shifts import find_shifts
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search import breadth_first, depth_first
from gridproof.solvers.search.drivers import FindFill, deepen, listed, merged
from gridproof.solvers.search.guides import Blind, Summary, best_guide

_MOST_CELLS_STORED = 40 * breadth_first.MOST_STORED


class _Node(NamedTuple):
    move: int  # that led here
    summary: Summary
    blocked: int  # the mask of the moves that need not be tried next


class _Path:
    """The board that the search stands at, the nodes on the way there, and each one's untried children."""

    def __init__(self, board: list[int], root: _Node) -> None:
        self.board = board
        self.nodes = [root]
        self.untried: list[list[_Node]] = []


class DepthFirst:
    """The search of one length in IDA*, in plain Python. Each node that is expanded costs one step."""

    def __init__(self, problem: MoveProblem, without: Container[str], meter: Meter) -> None:
        self._problem = problem
        self._tries_idle_swaps = order.NAME in without
        self._meter = meter
        self._guide = best_guide(problem, without)
        self._inverses = [move.inverse() for move in problem.moves]
        if order.NAME in without or len(problem.moves) > order.MOST_MOVES:
            self._order = order.Order([0] * len(problem.moves), [0] * len(problem.moves))
        else:
            self._order = order.move_order(problem)

    @property
    def is_guided(self) -> bool:
        """Whether a lower bound prunes the search."""
        return not isinstance(self._guide, Blind)

    def plans(self, length: int) -> Iterator[tuple[str, ...]]:
        """Plans of exactly this length, which must be a lower bound: at least one to each goal so near."""
        problem = self._problem
        if length == 0:
            if problem.is_goal(problem.start):
                yield ()
            return
        path = _Path(list(problem.start), _Node(depth_first.NO_CHILD, self._guide.start, blocked=0))
        walks = depth_first.Walks(partial(_search, self), [depth_first.start(path, length)])
        for _ in walks.finds(Meter(None), depth_first.BRIEF):
            yield tuple(problem.moves[node.move].name for node in path.nodes[1:])

    def _expand(self, path: _Path, depth: int, left: int) -> None:
        self._meter.spend()
        node = path.nodes[depth]
        board = path.board
        children = []
        for index, move in enumerate(self._problem.moves):
            if node.blocked >> index & 1:
                continue
            summary, bound = self._guide.after(node.summary, index, board)
            if bound >= left or not self._problem.may_play(move, board):
                continue
            if self._problem.always and self._problem.after(move, board) is None:
                continue
            is_idle = move.is_swap and board[move.cells[0]] == board[move.cells[1]]
            if self._tries_idle_swaps or not is_idle:
                children.append(_Node(index, summary, self._order.after(node.blocked, index)))
        path.untried[depth:] = [children[::-1]]

    def _next_child(self, path: _Path, depth: int) -> int:
        """The child is the last of the untried, which `_enter` takes off. One walk has the whole tree."""
        return path.untried[depth][-1].move if path.untried[depth] else depth_first.NO_CHILD

    def _enter(self, path: _Path, depth: int, move: int) -> None:
        path.nodes.append(path.untried[depth].pop())
        self._problem.moves[move].play(path.board)

    def _leave(self, path: _Path, depth: int) -> None:
        self._inverses[path.nodes.pop().move].play(path.board)

    def _is_found(self, path: _Path) -> bool:
        return self._problem.is_goal(path.board)

    TREE = depth_first.Tree(_expand, _next_child, _enter, _leave, _is_found)


_search = depth_first.search_of(DepthFirst.TREE)

FindExactly = Callable[[int, Meter], tuple[str, ...] | None]
"""Finds a plan of exactly some length, which is a lower bound, or shows that there is none."""


def most_stored(problem: MoveProblem, options: Options, is_guided: bool) -> int:
    """How many boards the breadth-first search may store: few, if IDA* is likely to do better."""
    shifts = None if options.plain else find_shifts(problem)
    is_solvable = options.is_solvable or (shifts is not None and shifts.is_free)  # no argument was against it
    meets_in_middle = only_goal(problem) is not None and problem.shape.size <= breadth_first.FEW_CELLS
    is_brief = is_solvable or (is_guided and not meets_in_middle and not problem.is_restricted)
    most = breadth_first.FEW_STORED if is_brief else breadth_first.MOST_STORED
    return min(most, _MOST_CELLS_STORED // problem.shape.size)


def solve(
    problem: MoveProblem,
    options: Options,
    find_fill: FindFill,
    special: Callable[[MoveProblem, int], FindExactly] | None = None,
) -> Iterator[Finding]:
    """Breadth-first while the boards fit in memory, as only that can show impossibility; then IDA*.

    `special` makes a faster search of one length, from the problem and the number of cores.
    """
    problem = merged(problem, options)
    meter = Meter(options.effort)
    general = DepthFirst(problem, options.left_out, meter)
    most = most_stored(problem, options, general.is_guided)
    bound = yield from breadth_first.search(problem, options, meter, most, options.lower_bound)
    if bound is None:
        return
    find_exactly = special(problem, options.cores) if special else None

    def find_plan(problem: MoveProblem, length: int, options: Options) -> tuple[str, ...] | None:
        return find_exactly(length, meter) if find_exactly else next(general.plans(length), None)

    yield from deepen(problem, options, bound, find_plan, find_fill)


def list_answers(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """A plan to each final board that lies `options.optimum` away, which must be the optimum."""
    search = DepthFirst(problem, options.left_out, Meter(options.effort))
    return listed(map(Plan, search.plans(options.optimum)))
