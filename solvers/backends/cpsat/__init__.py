"""The `cpsat` back end: the models of `gridproof.models.cpsat`, solved by OR-Tools CP-SAT.

The scheduler reads this module in every process, so it imports the solver only when that runs.
"""

from gridproof.models.problem import FillProblem, Problem
from gridproof.models.structure.tiles import is_mostly_distinct
from gridproof.solvers.backends.drivers import Late, outlook_on_moves
from gridproof.solvers.fill.sums import local
from gridproof.solvers.request import AUTO, Request, Wanted
from gridproof.solvers.schedule.engine import Engine
from gridproof.solvers.schedule.meter import Outlook

_SOLVING = "gridproof.solvers.backends.cpsat.solving"
_FEW_BLANKS = 16
_MOST_BLANKS_COUNTED_ALONE = 25  # with more, a model's propagation may beat the counter's fixed order
_MANY_BLANKS = 1000


def _outlook(problem: Problem, request: Request) -> Outlook | None:
    """It is the quickest on all fills but small ones and sudokus, which are done before it could load."""
    if request.settings.backend != AUTO:
        return Outlook.GOOD
    if not isinstance(problem, FillProblem):
        return outlook_on_moves(problem, request, at_best=Outlook.POOR)
    blanks = problem.givens.count(None)
    if request.settings.wanted is Wanted.COUNT:
        return Outlook.FAIR if blanks > _MOST_BLANKS_COUNTED_ALONE else None
    if request.settings.wanted is Wanted.OPTIMUM and local.is_likely(problem):
        return Outlook.REMOTE if blanks > _MANY_BLANKS else Outlook.FAIR
    return Outlook.FAIR if blanks <= _FEW_BLANKS or is_mostly_distinct(problem) else Outlook.GOOD


ENGINE = Engine(
    solve=Late(_SOLVING, "solve"),
    list_answers=Late(_SOLVING, "list_answers"),
    list_plans=Late(_SOLVING, "list_plans"),
    count=Late(_SOLVING, "list_answers"),
    outlook=_outlook,
    speed=5e3,
    setup=Late(_SOLVING),
)
