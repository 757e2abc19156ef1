"""Decide whether a certificate holds: replay its answer for the upper bound, then check its evidence."""

from collections.abc import Callable

from gridproof.models.errors import InputError
from gridproof.models.grounding import ground_puzzle
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.verify.certificate import Certificate
from gridproof.verify.evidence import arguments, exhaustion, refutation
from gridproof.verify.replay import Rejected, check_fill, check_plan
from gridproof.verify.results import Verification

CHECKERS: dict[str | None, Callable[[Problem, int | None, Certificate], str]] = {
    "bound": arguments.check_bound,
    "parity": arguments.check_parity,
    "refutation": refutation.check,
    "exhaustion": exhaustion.check,
}


def _replay(problem: Problem, certificate: Certificate) -> int | None:
    """Raise Rejected unless the answer is valid and has the stated cost. Returns the cost to minimize."""
    if certificate.board is None:
        raise Rejected("it holds no final board")
    if isinstance(problem, FillProblem):
        if list(map(len, certificate.board)) != [problem.shape.width] * problem.shape.height:
            raise Rejected(f"its board is not {problem.shape}")
        board = problem.codes(certificate.board)
        check_fill(problem, board)
        cost = problem.cost_of(board)
        has_right_moves = certificate.moves is None
    else:
        plan = certificate.moves or []
        board = check_plan(problem, plan)
        cost = problem.cost_of_plan(plan)
        has_right_moves = certificate.moves is not None
    if problem.rows(board) != certificate.board or not has_right_moves:
        raise Rejected("its moves do not lead to its board")
    if problem.signed(cost) != certificate.cost:
        raise Rejected(f"it states the cost {certificate.cost}, but its answer costs {problem.signed(cost)}")
    return cost


def _check_evidence(problem: Problem, limit: int | None, certificate: Certificate) -> str:
    """Why no answer costs at most `limit`, or with None why there is none. Raises Rejected if unproved."""
    if certificate.evidence not in CHECKERS:
        raise Rejected("it holds no evidence that can be checked")
    return CHECKERS[certificate.evidence](problem, limit, certificate)


def _check_claim(problem: Problem, certificate: Certificate) -> str | None:
    """Raise Rejected unless the claim holds. Returns the reason, if the claim is impossibility."""
    if certificate.status == "impossible":
        if (certificate.board, certificate.moves, certificate.cost) != (None, None, None):
            raise Rejected("it claims that there is no answer, and holds one")
        return _check_evidence(problem, None, certificate)

    cost = _replay(problem, certificate)
    if certificate.status == "solved":
        if certificate.evidence or certificate.reductions:
            raise Rejected("it names evidence, but makes no claim that needs any")
    elif cost is None:
        raise Rejected("it claims an optimum, but the puzzle has no cost")
    else:
        _check_evidence(problem, cost - 1, certificate)
    return None


def establish(certificate: Certificate) -> Verification:
    """What the certificate proves. Raises Rejected if it does not hold, or InputError for a bad puzzle."""
    puzzle = Puzzle(**certificate.puzzle)
    if puzzle.board is not None:
        raise InputError("its puzzle has a board of its own, beside the start")
    problem = ground_puzzle(puzzle, certificate.start)
    reason = _check_claim(problem, certificate)
    bound = certificate.cost if certificate.status == "optimal" else None
    return Verification(
        status=certificate.status,
        verified=True,
        board=certificate.board,
        moves=certificate.moves,
        cost=certificate.cost,
        lower_bound=None if problem.maximizes else bound,
        upper_bound=bound if problem.maximizes else None,
        evidence=certificate.evidence,
        reason=reason,
        puzzle=certificate.puzzle,
        start=certificate.start,
        reductions=certificate.reductions,
    )


def verify_certificate(certificate: Certificate) -> Verification:
    """Like `establish`, but a rejection is a result too."""
    try:
        return establish(certificate)
    except Rejected as fault:
        return Verification(
            status="unknown",
            verified=False,
            reason=str(fault),
            puzzle=certificate.puzzle,
            start=certificate.start,
        )
