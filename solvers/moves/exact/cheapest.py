"""A*: the cheapest plans, where moves have costs and the shortest plan need not be one.

A guide bounds how many moves a board still needs, and each of them costs at least the least cost. Boards are
expanded in order of their cost so far plus that bound, so the first goal to be expanded is a cheapest one.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count

from gridproof.models.errors import Unsupported
from gridproof.models.findings import LONGER_IS_CHEAPER, Bound, Complete, Finding, Plan, beyond_horizon
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merged
from gridproof.models.structure.costs import least_cost
from gridproof.solvers.moves.exact.board_graph import (
    COMPILED_SEARCHES,
    MOST_BYTES,
    BoardGraph,
    Packed,
    begin_in_python,
    dead_end,
)
from gridproof.solvers.moves.exact.guides import Summary, best_guide
from gridproof.solvers.request import Request, Wanted
from gridproof.solvers.schedule.engine import Engine
from gridproof.solvers.schedule.meter import Meter, Outlook

_BYTES_A_NODE = 350  # besides its cells

_Node = tuple[Packed, int]
"""A board, and the number of moves to it where that number is limited, or else 0."""


class _AStar:
    """Iterate for each node as it is expanded, after the bound that its turn proves.

    With `most_moves` it keeps to plans so long, and with `most_cost` to plans so cheap.
    """

    def __init__(
        self,
        problem: MoveProblem,
        request: Request,
        meter: Meter,
        most_moves: int | None = None,
        most_cost: int | None = None,
    ) -> None:
        self._problem = problem
        self._graph = BoardGraph(problem)
        self._guide = best_guide(problem, request.settings.left_out)
        self._meter = meter
        self._most_moves = most_moves
        self._most_cost = most_cost
        self._start: _Node = (self._graph.packed(problem.start), 0)
        self.costs = {self._start: 0}
        self._arrivals: dict[_Node, list[tuple[_Node, int]]] = {}  # each cheapest way's parent and move

    def is_goal(self, node: _Node) -> bool:
        return self._problem.is_goal(self._graph.unpacked(node[0]))

    def __iter__(self) -> Iterator[tuple[int, _Node]]:
        least = least_cost(self._problem)
        most_nodes = MOST_BYTES // (_BYTES_A_NODE + self._problem.shape.size)
        order = count()
        # Of equal promise, the node that has come farthest goes first.
        queue: list[tuple[int, int, int, _Node, Summary]] = [
            (0, 0, next(order), self._start, self._guide.start)
        ]
        while queue:
            bound, minus_cost, _, node, summary = heappop(queue)
            if -minus_cost > self.costs[node]:  # it has since been reached more cheaply
                continue
            yield bound, node
            self._meter.spend()
            if len(self.costs) > most_nodes:
                raise Unsupported("it would have to store too many boards")
            state, moves = node
            board = self._graph.unpacked(state)
            for move, price, after in self._graph.steps_from(state):
                child = (after, 0 if self._most_moves is None else moves + 1)
                cost = price - minus_cost
                known = self.costs.get(child)
                if known is not None and known <= cost:
                    if known == cost:  # a node is expanded again only at a lower cost, so this is no repeat
                        self._arrivals[child].append((node, move))
                    continue
                child_summary, moves_left = self._guide.after(summary, move, board)
                promise = max(bound, cost + least * moves_left)
                if self._is_out_of_bounds(child[1] + moves_left, promise):
                    continue
                self.costs[child] = cost
                self._arrivals[child] = [(node, move)]
                heappush(queue, (promise, -cost, next(order), child, child_summary))

    def _is_out_of_bounds(self, moves: int, cost: int) -> bool:
        is_too_long = self._most_moves is not None and moves > self._most_moves
        return is_too_long or (self._most_cost is not None and cost > self._most_cost)

    def plans_to(self, goal: _Node) -> Iterator[tuple[str, ...]]:
        """Each cheapest plan to the node, as far as the search has found them."""
        unfinished: list[tuple[_Node, tuple[str, ...]]] = [(goal, ())]
        while unfinished:
            node, rest = unfinished.pop()
            if node == self._start:
                yield rest
            for parent, move in reversed(self._arrivals.get(node, ())):
                unfinished.append((parent, (self._graph.moves[move].name, *rest)))


def _within_horizon(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """The cheapest of the plans that are short enough, where a longer one is known to be as cheap."""
    search = _AStar(problem, request, meter, most_moves=request.settings.max_moves)
    for _, node in search:
        if search.is_goal(node):
            yield Plan(next(search.plans_to(node)))
            yield LONGER_IS_CHEAPER  # unless this plan meets the bound, which settles the problem first
            return
    yield beyond_horizon(request.settings.max_moves)


def solve(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Bounds, and then a cheapest plan."""
    problem = merged(problem, request.settings.left_out)
    begin_in_python(problem, meter)
    search = _AStar(problem, request, meter)
    for bound, node in search:
        if bound > request.known.lower_bound:
            yield Bound(bound)
        if search.is_goal(node):
            plan = next(search.plans_to(node))
            if request.settings.allows(len(plan)):
                yield Plan(plan)
            else:
                yield from _within_horizon(problem, request, meter)
            return
    yield dead_end(problem, len(search.costs))


def list_optimal(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Every optimal plan, or one to each of their final boards."""
    search = _AStar(problem, request, meter, request.settings.max_moves, request.known.best_cost)
    # Only when every node within the optimum has been expanded are all the ways to a goal known.
    goals = dict.fromkeys(node for _, node in search if search.is_goal(node))
    for goal in goals:
        for plan in search.plans_to(goal):
            yield Plan(plan)
            meter.spend(0)
            if request.settings.wanted is Wanted.LIST:
                break
    yield Complete()


def _outlook(problem: MoveProblem, request: Request) -> Outlook | None:
    """Where every move costs 1, a search that stores less finds the optimum."""
    return Outlook.POOR if problem.costs or request.settings.wanted is not Wanted.OPTIMUM else None


ENGINE = Engine(
    solve=solve,
    list_answers=list_optimal,
    list_plans=list_optimal,
    outlook=_outlook,
    outdone_by=COMPILED_SEARCHES,
)
