"""The `cpsat` back end: the models of `gridproof.models.cpsat`, solved by OR-Tools CP-SAT.

The scheduler reads this module in every process, so it imports the solver only when that runs.
"""

from gridproof.models.problem import FillProblem, Problem
from gridproof.models.reductions import cycles
from gridproof.models.structure.tiles import is_mostly_distinct
from gridproof.solvers.backends.drivers import Late, model_engines, outlook_on_moves
from gridproof.solvers.fill.sums import local
from gridproof.solvers.fill.sums.linear_fill import as_linear_fill
from gridproof.solvers.request import AUTO, Request, Wanted
from gridproof.solvers.schedule.meter import Outlook

_FINDINGS = "gridproof.solvers.backends.cpsat.findings"
_MOST_BLANKS_COUNTED_ALONE = 25  # with more, a model's propagation may beat the counter's fixed order


def _outlook(problem: Problem, request: Request) -> Outlook | None:
    """It is the quickest on all fills but small ones and sudokus, which are done before it could load."""
    if request.settings.backend != AUTO:
        return Outlook.GOOD
    if not isinstance(problem, FillProblem):
        if cycles.serves(problem, request.settings.left_out):
            return Outlook.FAIR
        return outlook_on_moves(problem, request, at_best=Outlook.POOR)
    blanks = problem.givens.count(None)
    if request.settings.wanted is Wanted.COUNT:
        return Outlook.FAIR if blanks > _MOST_BLANKS_COUNTED_ALONE else None
    is_list = request.settings.wanted is Wanted.LIST
    if is_list and blanks <= _MOST_BLANKS_COUNTED_ALONE and as_linear_fill(problem):
        return Outlook.FAIR if request.settings.most_answers else Outlook.REMOTE
    if request.settings.wanted is Wanted.OPTIMUM and local.is_likely(problem):
        return Outlook.REMOTE if blanks > local.MANY_BLANKS else Outlook.FAIR
    return Outlook.FAIR if blanks <= local.FEW_BLANKS or is_mostly_distinct(problem) else Outlook.GOOD


ENGINE, ROUTES = model_engines(_FINDINGS, speed=5e3, outlook=_outlook, count=Late(_FINDINGS, "list_answers"))
