"""IDA* in Python, for any puzzle whose moves all cost 1. It stores no boards, so it takes large ones."""

from collections.abc import Container, Iterator
from contextlib import suppress
from typing import NamedTuple

from gridproof.models.errors import Unsupported
from gridproof.models.findings import Finding, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import order
from gridproof.models.reductions.classes import merged
from gridproof.solvers.backends.drivers import deepen, listed
from gridproof.solvers.moves.exact.board_graph import COMPILED_SEARCHES, begin_in_python
from gridproof.solvers.moves.exact.guides import Summary, best_guide
from gridproof.solvers.request import AUTO, Request
from gridproof.solvers.schedule.engine import SEARCHABLE, UNIT_COSTS, Engine
from gridproof.solvers.schedule.meter import Meter, Outlook, OutOfEffort

_MOST_MOVES_AT_A_GLANCE = 4


class _Node(NamedTuple):
    depth: int
    move: int  # that led here, unless this is the root
    summary: Summary
    blocked: int  # the mask of the moves that need not be tried next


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

    def plans(self, length: int) -> Iterator[tuple[str, ...]]:
        """Plans of exactly this length, which must be a lower bound: at least one to each goal so near."""
        problem = self._problem
        if length == 0:
            if problem.is_goal(problem.start):
                yield ()
            return
        board = list(problem.start)
        way: list[int] = []  # the moves that have made this board
        root = _Node(depth=0, move=-1, summary=self._guide.start, blocked=0)
        waiting = self._children(root, board, length)
        while waiting:
            node = waiting.pop()
            while len(way) >= node.depth:  # back to its parent
                self._inverses[way.pop()].play(board)
            way.append(node.move)
            problem.moves[node.move].play(board)
            if node.depth < length:
                waiting += self._children(node, board, length - node.depth)
            elif problem.is_goal(board):
                yield tuple(problem.moves[move].name for move in way)

    def _children(self, node: _Node, board: list[int], left: int) -> list[_Node]:
        """Those that may reach a goal with so many moves left. The one to try first comes last."""
        self._meter.spend()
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
                children.append(_Node(node.depth + 1, index, summary, self._order.after(node.blocked, index)))
        return children[::-1]


def solve(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Bounds, and then a shortest plan."""
    left_out = request.settings.left_out
    begin_in_python(problem, meter)
    search = DepthFirst(merged(problem, left_out), left_out, meter)
    return deepen(problem, request, lambda length: next(search.plans(length), None))


def list_answers(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """A plan to each final board of an optimal plan."""
    search = DepthFirst(problem, request.settings.left_out, meter)
    return listed(map(Plan, search.plans(request.known.best_cost or 0)))


ENGINE = Engine(
    solve=solve,
    list_answers=list_answers,
    needs=[UNIT_COSTS],
    outlook=Outlook.POOR,
    outdone_by=COMPILED_SEARCHES,
)


def glance(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """On a board that is too large to search, a few moves that meet the bound may still be plain."""
    length = request.known.lower_bound
    plan = None
    if length <= _MOST_MOVES_AT_A_GLANCE:
        with suppress(OutOfEffort):
            plan = next(DepthFirst(problem, request.settings.left_out, Meter(2 * length)).plans(length), None)
    if plan is None:
        raise Unsupported(SEARCHABLE.refusal)
    yield Plan(plan)


def _if_unsearchable(problem: MoveProblem, request: Request) -> Outlook | None:
    is_wanted = request.settings.backend == AUTO and not SEARCHABLE.holds(problem)
    return Outlook.FAIR if is_wanted else None


GLANCE = Engine(solve=glance, needs=[UNIT_COSTS], outlook=_if_unsearchable)
