"""Breadth-first search over boards: from the start, and from the goal too where there is only one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from gridproof.models.errors import Unsupported
from gridproof.models.findings import Bound, Finding, Plan
from gridproof.models.frontier import Frontier
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merged
from gridproof.models.structure.goal import only_goal
from gridproof.solvers.moves.exact.board_graph import (
    COMPILED_SEARCHES,
    MOST_BYTES,
    BoardGraph,
    Packed,
    begin_in_python,
    dead_end,
)
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import UNIT_COSTS, Engine
from gridproof.solvers.schedule.meter import Meter, Outlook

_BYTES_A_BOARD = 130  # besides its cells


def _sides(problem: MoveProblem, graph: BoardGraph, meter: Meter) -> list[Frontier[Packed]]:
    """The boards near the start, and then those near the goal, if there is just one. Each costs a step."""

    def side(board: Sequence[int], neighbours: Callable[[Packed], list[Packed]]) -> Frontier[Packed]:
        def metered(state: Packed) -> list[Packed]:
            meter.spend()
            return neighbours(state)

        return Frontier([graph.packed(board)], metered)

    sides = [side(problem.start, graph.successors)]
    goal = only_goal(problem)
    if goal and problem.is_goal(goal):
        sides.append(side(goal, graph.predecessors))
    return sides


def _plan_through(state: Packed, sides: Sequence[Frontier[Packed]], graph: BoardGraph) -> Plan:
    way = sides[0].way_back(state)[::-1]
    for backward in sides[1:]:
        way += backward.way_back(state)[1:]
    return Plan(tuple(graph.name_between(before, after) for before, after in pairwise(way)))


def solve(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Bounds, and then a shortest plan or that there is none."""
    problem = merged(problem, request.settings.left_out)
    if problem.is_goal(problem.start):
        yield Plan(())
        return
    begin_in_python(problem, meter)
    graph = BoardGraph(problem)
    sides = _sides(problem, graph, meter)
    most_stored = MOST_BYTES // (_BYTES_A_BOARD + problem.shape.size)
    while True:
        length = 1 + sum(side.depth for side in sides)
        if length > request.known.lower_bound:
            yield Bound(length)
        side, *others = sorted(sides, key=lambda side: len(side.layer))
        room = most_stored - sum(len(other.parents) for other in others)
        for state in side.spread():
            has_arrived = state in others[0].parents if others else problem.is_goal(graph.unpacked(state))
            if has_arrived:
                yield _plan_through(state, sides, graph)
                return
            if len(side.parents) > room:
                raise Unsupported("it would have to store too many boards")
        if not side.layer:
            yield dead_end(problem, len(side.parents), is_forward=side is sides[0])
            return


def ends_after_exactly(problem: MoveProblem, length: int, effort: int | None = None) -> bool | None:
    """Whether some walk of exactly this many swaps ends on a goal. None if the effort does not tell.

    A swap can be undone and made again, so any shorter walk of the same parity will do, if it has a swap.
    The search therefore tells a board after an odd number of swaps from the same board after an even number.
    """
    if length == 0:
        return problem.is_goal(problem.start)
    graph = BoardGraph(problem, list(problem.allowed.values()))

    def neighbours(state: tuple[Packed, int]) -> list[tuple[Packed, int]]:
        board, parity = state
        return [(after, 1 - parity) for after in graph.successors(board)]

    after_one_swap = neighbours((graph.packed(problem.start), 0))
    walks = Frontier(after_one_swap, neighbours)
    for steps, (board, parity) in enumerate(walks):
        if 1 + walks.depth > length:
            break
        if steps == effort:
            return None
        if parity == length % 2 and problem.is_goal(graph.unpacked(board)):
            return True
    return False


ENGINE = Engine(solve=solve, needs=[UNIT_COSTS], outlook=Outlook.POOR, outdone_by=COMPILED_SEARCHES)
