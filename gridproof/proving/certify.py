"""Find evidence for a claim, and check the certificate as a stranger would before anyone sees it."""

import io
from dataclasses import replace

from gridproof.io.instances import Instance
from gridproof.models.errors import CheckFailed, InputError
from gridproof.proving.claims import Request, Statement, disproof, of_result, statement
from gridproof.proving.evidence import NoEvidence, find_proof
from gridproof.proving.verifying import described, unproved_explanation
from gridproof.solvers.options import Options
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.archive import pack, unpack
from gridproof.verify.certificate import Certificate
from gridproof.verify.checker import open_questions, problem_of
from gridproof.verify.question import Disproved
from gridproof.verify.replay import Rejected
from gridproof.verify.results import Result, Verification

_EXPLAINING_SECONDS = 10  # for `solve`, unless a limit is given


def _as_read(certificate: Certificate) -> tuple[bytes, Certificate]:
    data = pack(certificate)
    try:
        return data, unpack(io.BytesIO(data))
    except InputError as error:
        raise NoEvidence(f"the certificate is too large to be read: {error}") from None


def _with_evidence(claim: Certificate, request: Request, options: Options) -> tuple[bytes, Verification]:
    """Each part is checked once, in the form in which the file then gives it back."""
    _, claim = _as_read(claim)
    problem = problem_of(claim)
    grounds, questions = open_questions(problem, claim)
    proofs = list(claim.proofs)
    evidence = request.evidence
    for question in questions:
        proof, ground = find_proof(question, evidence, options)
        proofs.append(proof)
        grounds.append(ground)
        evidence = None  # the user's choice is for the claim itself, and not for its premise
    data, certificate = _as_read(replace(claim, proofs=tuple(proofs)))
    if certificate != replace(claim, proofs=tuple(replace(proof, drat=None) for proof in proofs)):
        raise Rejected("its file does not give it back")
    return data, described(problem, certificate, grounds, request.explain)


def _may_omit_longer_plans(claim: Certificate, options: Options) -> bool:
    """Whether the claim lists the final boards of only those cheapest plans that are short enough."""
    lists_boards = claim.unique or claim.count is not None
    return bool(lists_boards and claim.puzzle.get("move_cost")) and options.max_moves is not None


def _certify(
    claim: Certificate, request: Request, options: Options
) -> tuple[bytes, Verification] | NoEvidence | Disproved:
    """In a worker: the certificate's bytes and what they were seen to prove, or why there are none."""
    try:
        return _with_evidence(claim, request, options)
    except NoEvidence as excuse:
        return excuse
    except Rejected as fault:
        if isinstance(fault, Disproved) and request.at_least is not None:
            return fault
        if isinstance(fault, Disproved) and _may_omit_longer_plans(claim, options):
            return NoEvidence("a certificate covers plans of any length, and --max-moves hides an answer")
        raise CheckFailed(f"the certificate does not hold: {fault}") from None


def _backed(
    instance: Instance, search: Search, stated: Statement, request: Request
) -> tuple[Result, bytes | None]:
    result, claim = stated
    if claim is None:
        return result, None
    search.progress.stage = "proving"
    try:
        outcome = search.call("prover", _certify, claim, request, search.options)
        if isinstance(outcome, NoEvidence):
            raise Unfinished(f"no evidence was found: {outcome}")
    except Unfinished as stop:
        return _unproved(result, str(stop)), None
    if isinstance(outcome, Disproved):
        return disproof(instance.problem, search, result, request.at_least or 0), None
    data, verified = outcome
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


def certified(instance: Instance, search: Search, request: Request) -> tuple[Result, bytes | None]:
    """The result, and the bytes of its certificate unless the claim is false or unproved."""
    result, data = _backed(instance, search, statement(instance, search, request), request)
    return replace(result, seconds=search.clock.elapsed()), data


def with_explanation(instance: Instance, search: Search, result: Result) -> Result:
    """For `solve`: the result with the argument for it, from a certificate that is made and not kept."""
    request = Request(explain=True)
    brief = search if search.has_limit else search.within(_EXPLAINING_SECONDS)
    backed, data = _backed(instance, brief, of_result(instance, brief, result, request), request)
    if data is None:
        result = replace(result, explanation=unproved_explanation(instance.problem, result, backed.reason))
    else:
        evidence = backed.evidence if result.evidence == "solver" else result.evidence
        result = replace(result, evidence=evidence, explanation=backed.explanation)
    return replace(result, seconds=search.clock.elapsed())
