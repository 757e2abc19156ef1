"""Run the checker on a certificate's file, and put what it finds as a result."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import IO

from gridproof.io.instances import Instance
from gridproof.models.errors import InputError
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.render import explanation
from gridproof.verify.certificate import Certificate, problem_of, unpack
from gridproof.verify.checker import claims
from gridproof.verify.checker.archive import FORMAT
from gridproof.verify.checker.basics import Machine, Rejected, Unreadable
from gridproof.verify.machine import FullMachine
from gridproof.verify.question import Ground, NoEvidence, Question
from gridproof.verify.results import Verification

_Part = Callable[[], AbstractContextManager[object]]
Objection = Callable[[Certificate, Problem], str | None]
"""Why a certificate is not about what the caller expects, if it is not."""


def argued_bound(problem: Problem, claim: Certificate) -> Ground | None:
    """The best lower bound that needs no search, checked like any other. None if it says next to nothing."""
    from gridproof.proving.witnesses import bound_proof

    if not isinstance(problem, MoveProblem):
        return None
    bound, proof = bound_proof(problem)
    question = Question(problem, claim, bound - 1)
    try:
        proof = replace(proof, witness=question.in_checkers_terms(proof.witness))
        if not proof.witness:
            return None
        return Ground(question, proof, claims.check_proof(question.asked, proof, Machine()))
    except (NoEvidence, Rejected):
        return None


def described(
    problem: Problem, certificate: Certificate, grounds: Sequence[Ground], explain: bool
) -> Verification:
    """What a certificate establishes, given the grounds that its check has found."""
    bound = certificate.cost if certificate.status == "optimal" else certificate.lower_bound
    table = grounds[0].facts if certificate.distances is not None else None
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
        unreachable=table["unreachable"] if table else None,
        unit=("cost" if has_costs else "moves") if table else None,
        evidence=grounds[0].proof.evidence if grounds else None,
        standalone=certificate.is_standalone,
        reason=explanation.reason(grounds[0]) if certificate.status == "impossible" else None,
        puzzle=certificate.puzzle,
        start=certificate.start,
        reductions=list(dict.fromkeys(name for ground in grounds for name in ground.proof.reductions)),
    )
    if not explain:
        return verification
    is_about_cost = bound is not None and grounds[-1].proof.evidence != "bound"
    argued = argued_bound(problem, certificate) if is_about_cost else None
    return replace(verification, explanation=explanation.proved(problem, verification, grounds, argued))


def _grounds(problem: Problem, claim: Certificate, may_compile: bool, trusted_part: _Part) -> list[Ground]:
    if claim.format < FORMAT:
        from gridproof.proving import former

        with trusted_part():
            return former.establish(problem, claim, may_compile)
    with trusted_part():
        reading = claims.read_puzzle(claim.puzzle, claim.start)
        shown = claims.establish(reading, claim, FullMachine(problem, claim, may_compile))
    questions = [Question.of(problem, claim, asked) for asked, _ in shown]
    return list(map(Ground, questions, claim.proofs, [facts for _, facts in shown]))


def verify_file(
    file: IO[bytes],
    objection: Objection | None = None,
    explain: bool = False,
    may_compile: bool = True,
    trusted_part: _Part = nullcontext,
) -> Verification:
    """The verdict. All that it rests on runs within `trusted_part`. Raises InputError for a bad file."""
    with trusted_part():
        certificate = unpack(file)
    with nullcontext() if certificate.is_standalone else trusted_part():
        problem = problem_of(certificate)
    try:
        cause = objection(certificate, problem) if objection else None
        if cause:
            raise Rejected(cause)
        grounds = _grounds(problem, certificate, may_compile, trusted_part)
    except Unreadable as error:
        raise InputError(str(error)) from None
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
    """In what the certificate is about something else, if it is. How a puzzle is worded does not matter."""
    if isinstance(expected.problem, FillProblem) != isinstance(problem, FillProblem):
        return "it is about another kind of puzzle"
    if expected.problem.shape != problem.shape or expected.reading.rows != certificate.start:
        return "it is about another board"
    theirs = _parts(problem)
    for name, part in _parts(expected.problem).items():
        if part != theirs[name]:
            return f"it is about another puzzle: the {name} differ"
    return None
