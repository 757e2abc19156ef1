"""Seek the layouts of the tiles that meet the rules. If there is none, no plan of any length will do.

Where any two tiles may swap, the cycles of a layout say how far it is. So a list of them all has the optimum.
"""

from collections.abc import Iterator
from itertools import chain

from gridproof.models.findings import NO_ARRANGEMENT, Bound, Finding, Plan
from gridproof.models.problem import FillProblem, MoveProblem
from gridproof.models.reductions import arrangement, cycles
from gridproof.models.reductions.classes import merged
from gridproof.models.structure.moves import swaps_make_every_order
from gridproof.solvers.fill.sums import counter
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import GOAL_OF_RULES, Engine
from gridproof.solvers.schedule.meter import Meter, Outlook

_SECONDS_A_CELL = 1e-3  # to read the rules
_MOST_LISTED = 200_000


def _nearest(problem: MoveProblem, layouts: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """For distinct tiles, whose layouts the counter can list."""
    best = None
    for number, board in enumerate(chain.from_iterable(counter.every_fill(layouts, request, meter))):
        if number == _MOST_LISTED:
            return
        place_of = {tile: cell for cell, tile in enumerate(board)}
        plan = tuple(cycles.swaps_for(problem, [place_of[tile] for tile in problem.start]))
        if best is None or len(plan) < len(best):
            best = plan
            yield Plan(plan)
        meter.spend()
    yield NO_ARRANGEMENT if best is None else Bound(len(best))


def solve(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Unless it can list them, it stops as soon as anyone has a plan."""
    left_out = request.settings.left_out
    counts_cycles = cycles.serves(problem, left_out) and swaps_make_every_order(problem)
    meter.outlook = lambda: Outlook.FAIR if counts_cycles or not request.known.has_answer else None
    meter.postpone(_SECONDS_A_CELL * problem.shape.size)
    problem = merged(problem, left_out)
    layouts = arrangement.arrangement(problem)
    are_distinct = len(problem.tiles) == problem.shape.size
    if counts_cycles and are_distinct and counter.is_suited(layouts, request):
        yield from _nearest(problem, layouts, request, meter)
    elif not request.known.has_answer and counter.find_fill(layouts, request, meter) is None:
        yield NO_ARRANGEMENT


ENGINE = Engine(solve=solve, needs=[GOAL_OF_RULES], relies_on=[arrangement.NAME], outlook=Outlook.FAIR)
