"""Seek any layout of the tiles that meets the rules. If there is none, no plan of any length will do."""

from collections.abc import Iterator

from gridproof.models.findings import NO_ARRANGEMENT, Finding
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import arrangement
from gridproof.models.reductions.classes import merged
from gridproof.solvers.fill.sums import counter
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import GOAL_OF_RULES, Engine
from gridproof.solvers.schedule.meter import Meter, Outlook

_SECONDS_A_CELL = 1e-3  # to read the rules


def solve(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """It stops as soon as anyone has a plan."""
    meter.outlook = lambda: None if request.known.has_answer else Outlook.FAIR
    meter.postpone(_SECONDS_A_CELL * problem.shape.size)
    layouts = arrangement.arrangement(merged(problem, request.settings.left_out))
    if counter.find_fill(layouts, request, meter) is None:
        yield NO_ARRANGEMENT


ENGINE = Engine(solve=solve, needs=[GOAL_OF_RULES], relies_on=[arrangement.NAME], outlook=Outlook.FAIR)
