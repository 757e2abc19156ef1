"""Find evidence for a claim, and check the certificate as a stranger would before anyone sees it."""

import io
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Any, TypeVar, cast

from gridproof.io.instances import Instance
from gridproof.models.errors import CheckFailed, InputError
from gridproof.models.findings import GaveUp
from gridproof.models.problem import Problem
from gridproof.proving.claims import Demand, Statement, disproof, of_result, statement
from gridproof.proving.evidence import PROVER, Found, NoEvidence, entries_for, is_little
from gridproof.proving.verifying import described, unproved_explanation
from gridproof.solvers.request import Request
from gridproof.solvers.schedule import workers
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.archive import pack, unpack
from gridproof.verify.certificate import Certificate, Proof
from gridproof.verify.checker import Ground, open_questions, problem_of
from gridproof.verify.question import Disproved, Question
from gridproof.verify.replay import Rejected
from gridproof.verify.results import Evidence, Result, Verification

T = TypeVar("T")
_Sealed = tuple[bytes, Verification]

_EXPLAINING_SECONDS = 10  # for `solve`, unless a limit is given


def _as_read(certificate: Certificate) -> tuple[bytes, Certificate]:
    data = pack(certificate)
    try:
        return data, unpack(io.BytesIO(data))
    except InputError as error:
        raise NoEvidence(f"the certificate is too large to be read: {error}") from None


def _questions(claim: Certificate) -> tuple[Problem, list[Ground], list[Question]]:
    """What the claim leaves to prove, in the form in which its file gives it back."""
    _, claim = _as_read(claim)
    problem = problem_of(claim)
    return problem, *open_questions(problem, claim)


def _proof_of(question: Question, evidence: Evidence | None, search: Search) -> tuple[Proof, Ground]:
    """A checked proof of this kind, or else the first that is found. Raises Unfinished, or Rejected."""
    excuses = []
    with closing(
        workers.findings(entries_for(question, evidence), question, search.request.but())
    ) as findings:
        for _, finding in findings:
            match finding:
                case Found(Rejected() as fault):
                    raise fault
                case Found((proof, facts)):
                    return proof, Ground(question, facts)
                case GaveUp(reason):
                    excuses.append(reason)
    raise Unfinished(search.overdue or f"no evidence was found: {'; '.join(dict.fromkeys(excuses))}")


def _sealed(
    problem: Problem, claim: Certificate, proofs: list[Proof], grounds: list[Ground], explain: bool
) -> _Sealed:
    """The certificate's bytes, and what they were seen to prove."""
    _, claim = _as_read(claim)
    data, certificate = _as_read(replace(claim, proofs=(*claim.proofs, *proofs)))
    if certificate != replace(
        claim, proofs=(*claim.proofs, *(replace(proof, drat=None) for proof in proofs))
    ):
        raise Rejected("its file does not give it back")
    return data, described(problem, certificate, grounds, explain)


def _catching(function: Callable[..., T], *arguments: Any) -> T | NoEvidence | Rejected:
    try:
        return function(*arguments)
    except (NoEvidence, Rejected) as fault:
        return fault


def _called(search: Search, is_here: bool, function: Callable[..., T], *arguments: Any) -> T:
    """In a worker, unless it `is_here`."""
    outcome = (
        _catching(function, *arguments) if is_here else search.call(PROVER, _catching, function, *arguments)
    )
    if isinstance(outcome, NoEvidence):
        raise Unfinished(f"no evidence was found: {outcome}")
    if isinstance(outcome, Rejected):
        raise outcome
    return cast(T, outcome)


def _with_evidence(claim: Certificate, demand: Demand, search: Search, is_here: bool) -> _Sealed:
    """Each part is checked once."""
    problem, grounds, questions = _called(search, is_here, _questions, claim)
    proofs = []
    evidence = demand.evidence
    for question in questions:
        proof, ground = _proof_of(question, evidence, search)
        proofs.append(proof)
        grounds.append(ground)
        evidence = None  # the user's choice is for the claim itself, and not for its premise
    return _called(search, is_here, _sealed, problem, claim, proofs, grounds, demand.explain)


def _may_omit_longer_plans(claim: Certificate, request: Request) -> bool:
    """Whether the claim lists the final boards of only those cheapest plans that are short enough."""
    lists_boards = claim.unique or claim.count is not None
    return bool(lists_boards and claim.puzzle.get("move_cost")) and request.settings.max_moves is not None


def _backed(
    instance: Instance, search: Search, stated: Statement, demand: Demand
) -> tuple[Result, bytes | None]:
    result, claim = stated
    if claim is None:
        return result, None
    search.progress.stage = "proving"
    try:
        data, verified = _with_evidence(claim, demand, search, is_little(instance.problem))
    except Unfinished as stop:
        return _unproved(result, str(stop)), None
    except Rejected as fault:
        if isinstance(fault, Disproved) and demand.at_least is not None:
            return disproof(instance.problem, search, result, demand.at_least), None
        if isinstance(fault, Disproved) and _may_omit_longer_plans(claim, search.request):
            excuse = "a certificate covers plans of any length, and --max-moves hides an answer"
            return _unproved(result, f"no evidence was found: {excuse}"), None
        raise CheckFailed(f"the certificate does not hold: {fault}") from None
    is_argued = result.evidence in ("bound", "parity") and result.evidence == verified.evidence
    reason = result.reason if is_argued or result.status == "unknown" else verified.reason
    return replace(result, evidence=verified.evidence, reason=reason, explanation=verified.explanation), data


def _unproved(result: Result, reason: str) -> Result:
    """What is left of the result if its claim has no evidence."""
    is_bound_found = result.evidence is not None and result.status == "optimal"
    return Result(
        status="unknown",
        board=result.board,
        moves=result.moves,
        cost=result.cost,
        lower_bound=result.lower_bound if is_bound_found else None,
        upper_bound=result.upper_bound if is_bound_found else None,
        backend=result.backend,
        by_argument=result.by_argument,
        reason=reason,
    )


def certified(instance: Instance, search: Search, demand: Demand) -> tuple[Result, bytes | None]:
    """The result, and the bytes of its certificate unless the claim is false or unproved."""
    result, data = _backed(instance, search, statement(instance, search, demand), demand)
    return replace(result, seconds=search.clock.elapsed()), data


def with_explanation(instance: Instance, search: Search, result: Result) -> Result:
    """For `solve`: the result with the argument for it, from a certificate that is made and not kept."""
    demand = Demand(explain=True)
    brief = search if search.has_limit else search.within(_EXPLAINING_SECONDS)
    backed, data = _backed(instance, brief, of_result(instance, brief, result, demand), demand)
    if data is None:
        result = replace(result, explanation=unproved_explanation(instance.problem, result, backed.reason))
    else:
        evidence = backed.evidence if result.evidence == "solver" else result.evidence
        result = replace(result, evidence=evidence, explanation=backed.explanation)
    return replace(result, seconds=search.clock.elapsed())
