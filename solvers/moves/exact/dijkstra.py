"""Dijkstra's algorithm from the start, compiled. It keeps every board, and so can show that none is a goal.

It needs no bound and no structure. So it decides any puzzle whose boards fit in memory, and it goes first for
as long as they may be few.
"""

from collections.abc import Iterator

from gridproof.models.findings import Bound, Finding, GaveUp, Plan
from gridproof.models.permutations import count_orderings
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merged
from gridproof.solvers.moves.exact import dijkstra_kernel as kernel
from gridproof.solvers.moves.exact.board_graph import dead_end, fewest_reached, slides_freely
from gridproof.solvers.moves.exact.board_store import SETTLE, BoardStore, most_boards
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import Engine
from gridproof.solvers.schedule.meter import Meter, Outlook

_FEW_BOARDS = 1_200_000
_FEW_BYTES = 300e6
_NARROW_FRONT = 100_000  # boards. With more waiting, there are likely to be many times as many in all
_MOVES_AT_ONCE = 100_000


def _seems_to_have_more(problem: MoveProblem, boards: int) -> bool:
    """A gap that slides round two loops or more makes half of all orderings, with very few exceptions."""
    if count_orderings(problem.start) <= 2 * boards:
        return False
    if problem.is_guarded_by_pairs and problem.guards:
        return slides_freely(problem) and len(problem.moves) > problem.shape.size
    return fewest_reached(problem) > boards


def solve(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Bounds, and then a cheapest plan or that there is none."""
    problem = merged(problem, request.settings.left_out)
    most_bytes = request.budget.clock.memory.bytes / 4
    few = min(_FEW_BOARDS, most_boards(problem, _FEW_BYTES, keeps_ways=True))
    will_fit = count_orderings(problem.start) <= most_boards(problem, most_bytes, keeps_ways=True)
    has_many = _seems_to_have_more(problem, few)
    if has_many:
        meter.outlook = lambda: Outlook.FAIR if will_fit else Outlook.REMOTE
    meter.wait_for(SETTLE)
    search = BoardStore(problem, [problem.start], False, most_bytes)

    def outlook() -> Outlook:
        waiting = search.stored - search.settled
        if not has_many and search.stored <= few:
            return Outlook.SURE if waiting < _NARROW_FRONT else Outlook.GOOD
        is_running_out = not has_many and waiting < search.settled
        return Outlook.FAIR if will_fit or is_running_out else Outlook.REMOTE

    meter.outlook = outlook
    outcome = kernel.PAUSED
    while outcome == kernel.PAUSED:
        before = search.settled
        outcome = search.advance(meter.grant(1 + _MOVES_AT_ONCE // (len(problem.moves) + problem.shape.size)))
        if outcome != kernel.EXHAUSTED and search.cost > request.known.lower_bound:
            yield Bound(search.cost)
        if outcome == kernel.PAUSED:
            meter.spend(search.settled - before)
    if outcome == kernel.EXHAUSTED:
        yield dead_end(problem, search.stored)
    elif outcome == kernel.FOUND:
        yield Plan(search.way())
        yield GaveUp("the cheapest plan has more moves than are allowed")  # or it has settled the problem
    else:
        yield GaveUp("its costs pass the 64 bits that a compiled search works in")


ENGINE = Engine(solve=solve, outlook=Outlook.SURE, speed=1e6)
