"""Run the checker on a certificate's file, and put what it finds as a result.

Whether a certificate is about the puzzle and the board that its reader has in mind.

Two puzzles are the same if they ground to the same problem, however they are worded or described.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import IO

from gridproof.io.instances import Instance
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.render import explanation
from gridproof.verify.archive import unpack
from gridproof.verify.certificate import FORMAT, Certificate
from gridproof.verify.checker import Ground, check_proof, establish, problem_of
from gridproof.verify.evidence.census import Table
from gridproof.verify.question import Question
from gridproof.verify.replay import Rejected
from gridproof.verify.results import Result, Verification

Objection = Callable[[Certificate, Problem], str | None]
"""Why a certificate is not about what the caller expects, if it is not."""


def _argued(problem: Problem) -> Ground | None:
    """The best lower bound that needs no search, checked like any other. None if it says next to nothing."""
    from gridproof.proving.witnesses import bound_proof

    if not isinstance(problem, MoveProblem):
        return None
    bound, proof = bound_proof(problem)
    return check_proof(Question(problem, bound - 1), proof) if proof.witness else None


def unproved_explanation(problem: Problem, result: Result, excuse: str | None) -> list[str]:
    """As much as can be said for a result that has no certificate."""
    argued = None if result.status == "impossible" else _argued(problem)
    return explanation.unproved(problem, result, argued, excuse)


def described(
    problem: Problem, certificate: Certificate, grounds: Sequence[Ground], explain: bool
) -> Verification:
    """What a certificate establishes, given the grounds that its check has found."""
    bound = certificate.cost if certificate.status == "optimal" else certificate.lower_bound
    tables = [fact for ground in grounds for fact in ground.facts if isinstance(fact, Table)]
    has_costs = isinstance(problem, MoveProblem) and bool(problem.costs)
    verification = Verification(
        status=certificate.status,
        verified=True,
        board=certificate.board,
        moves=certificate.moves,
        cost=certificate.cost,
        lower_bound=None if problem.maximizes else bound,
        upper_bound=bound if problem.maximizes else None,
        unique=certificate.unique,
        count=certificate.count,
        distances=certificate.distances,
        unreachable=tables[0].unreachable if tables else None,
        unit=("cost" if has_costs else "moves") if tables else None,
        evidence=certificate.proofs[0].evidence if certificate.proofs else None,
        reason=explanation.reason(grounds[0]) if certificate.status == "impossible" else None,
        puzzle=certificate.puzzle,
        start=certificate.start,
        reductions=list(dict.fromkeys(name for proof in certificate.proofs for name in proof.reductions)),
    )
    if not explain:
        return verification
    is_about_cost = bound is not None and certificate.proofs[-1].evidence != "bound"
    argued = _argued(problem) if is_about_cost else None
    return replace(verification, explanation=explanation.proved(problem, verification, grounds, argued))


def verify_file(
    file: IO[bytes],
    objection: Objection | None = None,
    explain: bool = False,
    may_compile: bool = True,
    trusted_part: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> Verification:
    """The verdict. All that it rests on runs within `trusted_part`. Raises InputError for a bad file."""
    with trusted_part():
        certificate = unpack(file)
        problem = problem_of(certificate)
    try:
        cause = objection(certificate, problem) if objection else None
        if cause:
            raise Rejected(cause)
        if certificate.format < FORMAT:
            from gridproof.proving.former import upgraded

            certificate = upgraded(problem_of(certificate), certificate, may_compile)
        with trusted_part():
            grounds = establish(problem, certificate, may_compile)
    except Rejected as fault:
        return Verification(
            status="unknown",
            verified=False,
            reason=str(fault),
            puzzle=certificate.puzzle,
            start=certificate.start,
        )
    return described(problem, certificate, grounds, explain)


def _parts(problem: Problem) -> dict[str, object]:
    """What makes the problem, each under the name that a message gives it."""
    parts: dict[str, object] = {"texts": problem.labels, "rules": {each.test for each in problem.conditions}}
    if isinstance(problem, FillProblem):
        values = problem.values
        is_unbroken = isinstance(values, tuple) and values[-1] - values[0] + 1 == len(values)
        return parts | {
            "values": range(values[0], values[-1] + 1) if is_unbroken else values,
            "givens": problem.givens,
            "costs": (problem.cost, problem.maximizes),
        }
    moves = problem.allowed
    return parts | {
        "moves": {name: (move.cycles, move.turns) for name, move in moves.items()},
        "guards": {name: move.guard for name, move in moves.items()},
        "costs": {name: move.cost for name, move in moves.items()},
        "rules for every move": {each.test for each in problem.always},
        "targets": problem.target,
    }


def difference(expected: Instance, certificate: Certificate, problem: Problem) -> str | None:
    """In what the certificate is about something else, if it is."""
    if isinstance(expected.problem, FillProblem) != isinstance(problem, FillProblem):
        return "it is about another kind of puzzle"
    if expected.problem.shape != problem.shape or expected.reading.rows != certificate.start:
        return "it is about another board"
    theirs = _parts(problem)
    for name, part in _parts(expected.problem).items():
        if part != theirs[name]:
            return f"it is about another puzzle: the {name} differ"
    return None
