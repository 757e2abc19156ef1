"""Dijkstra's algorithm from the start, compiled. It keeps every board, and so can show that none is a goal.

It needs no bound and no structure. So it decides any puzzle whose boards fit in memory, and it goes first for
as long as they may be few.
"""

from collections.abc import Iterator

from gridproof.models.findings import Bound, Finding, GaveUp, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merged
from gridproof.solvers.moves.exact import dijkstra_kernel as kernel
from gridproof.solvers.moves.exact.board_graph import dead_end, fewest_reached
from gridproof.solvers.moves.exact.board_store import SETTLE, BoardStore, most_boards
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import Engine
from gridproof.solvers.schedule.meter import Meter, Outlook

_FEW_BOARDS = 1_200_000
_FEW_BYTES = 300e6
_NARROW_FRONT = 100_000  # boards. With more waiting, there are likely to be many times as many in all
_MOVES_AT_ONCE = 100_000


def solve(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Bounds, and then a cheapest plan or that there is none."""
    problem = merged(problem, request.settings.left_out)
    few = min(_FEW_BOARDS, most_boards(problem, _FEW_BYTES, keeps_ways=True))
    has_many = fewest_reached(problem) > few
    if has_many:
        meter.outlook = lambda: Outlook.REMOTE
    meter.wait_for(SETTLE)
    search = BoardStore(problem, [problem.start], False, request.budget.clock.memory.bytes / 4)

    def outlook() -> Outlook:
        if has_many or search.stored > few:
            return Outlook.REMOTE
        return Outlook.SURE if search.stored - search.settled < _NARROW_FRONT else Outlook.GOOD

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
