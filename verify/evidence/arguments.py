"""`bound` and `parity`: a claim only names its argument, and the checker works the argument out again.

A lower bound proves an optimum, and an obstacle proves impossibility. Neither stands in for the other: an
obstacle to a puzzle whose answer has just been replayed could only be a fault in the argument.
"""

from gridproof.models.findings import Bound, Claim, Impossible
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.reductions.arguments import by_counting, by_invariant, lower_bound
from gridproof.verify.certificate import Certificate
from gridproof.verify.replay import Rejected
from gridproof.verify.results import Evidence


def evidence_for(problem: Problem, claim: Claim) -> Evidence:
    """What a method's claim rests on. Raises Rejected if it names an argument that does not give it."""
    if claim.reductions is None:
        return "solver"
    if isinstance(claim, Bound):
        if isinstance(problem, MoveProblem) and lower_bound(problem, claim.reductions).cost >= claim.cost:
            return "bound"
    elif claim == by_counting(problem):
        return "bound"
    elif claim == by_invariant(problem):
        return "parity"
    raise Rejected(f"the reductions {list(claim.reductions)} do not give what it claims")


def _require_listed(claim: Claim, certificate: Certificate) -> None:
    used = list(claim.reductions or ())
    if used != certificate.reductions:
        raise Rejected(f"the argument uses the reductions {used}, not those listed")


def _check_obstacle(obstacle: Impossible | None, certificate: Certificate) -> str:
    if obstacle is None:
        raise Rejected(f"no {certificate.evidence} argument applies to this puzzle")
    _require_listed(obstacle, certificate)
    return obstacle.reason


def check_bound(problem: Problem, limit: int | None, certificate: Certificate) -> str:
    """The checker of `bound`: a counting obstacle, or a lower bound on the cost of a plan."""
    if limit is None:
        return _check_obstacle(by_counting(problem), certificate)
    if not isinstance(problem, MoveProblem):
        raise Rejected("no bound argument applies to the cost of a fill")
    bound = lower_bound(problem, certificate.reductions)
    if bound.cost <= limit:
        raise Rejected(f"the bound is {bound.cost}, which is below the cost")
    _require_listed(bound, certificate)
    return f"the bound is {bound.cost}"


def check_parity(problem: Problem, limit: int | None, certificate: Certificate) -> str:
    """The checker of `parity`: something that no move changes sets the start apart from the target."""
    if limit is not None:
        raise Rejected("a parity argument can show that there is no answer, but not that one is optimal")
    return _check_obstacle(by_invariant(problem), certificate)
