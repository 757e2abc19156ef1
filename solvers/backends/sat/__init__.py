"""The `sat` back end: the CNF of `gridproof.models.cnf`, solved by CaDiCaL.

The scheduler reads this module in every process, so it imports the solver only when that runs.
"""

from gridproof.models.problem import FillProblem, Problem
from gridproof.solvers.backends.drivers import model_engines, outlook_on_moves
from gridproof.solvers.fill.sums import local
from gridproof.solvers.request import AUTO, Request, Wanted
from gridproof.solvers.schedule.meter import Outlook

_FINDINGS = "gridproof.solvers.backends.sat.findings"


def _outlook(problem: Problem, request: Request) -> Outlook | None:
    """Long sums make large formulas, and a list is solved afresh for every fill."""
    if request.settings.backend != AUTO:
        return Outlook.GOOD
    if not isinstance(problem, FillProblem):
        return outlook_on_moves(problem, request, at_best=Outlook.FAIR)
    is_list = request.settings.wanted is not Wanted.OPTIMUM
    return Outlook.REMOTE if is_list or local.is_likely(problem) else Outlook.FAIR


ENGINE, ROUTES = model_engines(_FINDINGS, speed=1e4, outlook=_outlook)
