"""Breadth-first search over boards: from the start, and from the goal too where there is only one."""

from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import pairwise

from gridproof.models.errors import counted
from gridproof.models.findings import Bound, Finding, Impossible, Plan
from gridproof.models.frontier import Frontier
from gridproof.models.orderings import count_orderings
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.rules import tree
from gridproof.models.structure.goal import only_goal
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search.board_graph import BoardGraph, Packed
from gridproof.solvers.search.drivers import beyond_horizon

MOST_STORED = 3_000_000  # boards, which take about 400 MB
FEW_STORED = 5_000
FEW_CELLS = 16

# A problem within all of these is searched in milliseconds.
_TINY_CELLS = 9
_TINY_BOARDS = 2000
_TINY_MOVES = 100
_TINY_RULE_NODES = 300


def dead_end(problem: MoveProblem, count: int, is_forward: bool = True) -> Impossible:
    """What to say when a search from the start, or from the target, has seen all its boards."""
    boards = counted(count, "board")
    if len(problem.tiles) < problem.shape.size:
        boards += " (taking like tiles as one)"
    if is_forward:
        return Impossible(f"the moves reach only {boards}, and none is a goal")
    return Impossible(f"the target can be reached from only {boards}, and this is not one of them")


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


def search(
    problem: MoveProblem, options: Options, meter: Meter, most_stored: int, bound: int
) -> Generator[Finding, None, int | None]:
    """Settle the problem and return None, or return the lower bound reached when memory ran out."""
    if problem.is_goal(problem.start):
        yield Plan(())
        return None
    graph = BoardGraph(problem)
    sides = _sides(problem, graph, meter)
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
            has_arrived = state in others[0].parents if others else problem.is_goal(graph.unpacked(state))
            if has_arrived:
                yield _plan_through(state, sides, graph)
                return None
            if len(side.parents) > room:
                return bound
        if not side.layer:
            yield dead_end(problem, len(side.parents), is_forward=side is sides[0])
            return None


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
