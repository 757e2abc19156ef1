"""`bound` and `parity`: the certificate only names an argument, and the checker works it out again."""

from gridproof.models.findings import Impossible
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.reductions.arguments import Argument, by_counting, by_parity, lower_bound
from gridproof.verify.certificate import Certificate
from gridproof.verify.replay import Rejected


def _confirm(argument: Argument | None, limit: int | None, certificate: Certificate) -> str:
    if argument is None:
        raise Rejected(f"no {certificate.evidence} argument applies to this puzzle")
    finding = argument.finding
    if not isinstance(finding, Impossible) and (limit is None or finding.cost <= limit):
        raise Rejected(f"the bound is {finding.cost}, which is below the cost")
    if list(argument.reductions) != certificate.reductions:
        raise Rejected(f"the argument uses the reductions {list(argument.reductions)}, not those listed")
    return finding.reason if isinstance(finding, Impossible) else f"the bound is {finding.cost}"


def check_bound(problem: Problem, limit: int | None, certificate: Certificate) -> str:
    if limit is not None and isinstance(problem, MoveProblem):
        return _confirm(lower_bound(problem, tuple(certificate.reductions)), limit, certificate)
    return _confirm(by_counting(problem), limit, certificate)


def check_parity(problem: Problem, limit: int | None, certificate: Certificate) -> str:
    return _confirm(by_parity(problem), limit, certificate)
