"""Find evidence for a claim, and check the certificate as a stranger would before anyone sees it."""

import io
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar, cast

from gridproof.io.instances import Instance
from gridproof.models.errors import CheckFailed, InputError
from gridproof.models.findings import Bound, GaveUp
from gridproof.models.problem import MoveProblem
from gridproof.models.rationals import RationalProblem, require_integers
from gridproof.proving.claims import Demand, Statement, claim_of, disproof, of_result, statement
from gridproof.proving.evidence import PROVER, Found, entries_for, is_little
from gridproof.proving.verifying import argued_bound, described
from gridproof.render import explanation, proved
from gridproof.solvers.request import Request
from gridproof.solvers.schedule import workers
from gridproof.solving.freedom import with_unknowns, with_way_out
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.certificate import Certificate, pack, problem_of, unpack
from gridproof.verify.checker.basics import Disproved, Rejected, Unreadable
from gridproof.verify.checker.claims import open_questions
from gridproof.verify.machine import FullMachine
from gridproof.verify.question import Ground, NoEvidence, Question, reading_of
from gridproof.verify.results import Evidence, Result, Verification

T = TypeVar("T")
_Sealed = tuple[bytes, Verification]

_MOST_CELLS_ARGUED = 2500  # once time is up, a larger board would take too long to argue about
_EXPLAINING_SECONDS = 10  # for `solve`, unless a limit is given


class Made(NamedTuple):
    """A certificate's bytes, and whether the checker can check it alone."""

    data: bytes
    standalone: bool


class _CutShort(Unfinished):
    """There is no proof of the claim, but there is one that no answer costs less than `bound`."""

    def __init__(self, reason: str, bound: int) -> None:
        super().__init__(reason)
        self.bound = bound


def _as_read(data: bytes) -> Certificate:
    try:
        return unpack(io.BytesIO(data))
    except InputError as error:
        raise NoEvidence(f"the certificate is too large to be read: {error}") from None


def _questions(claim: Certificate) -> tuple[list[Ground], list[Question]]:
    """What the claim leaves to prove, in the form in which its file gives it back."""
    claim = _as_read(pack(claim))
    problem = problem_of(claim)
    shown, left = open_questions(reading_of(claim), claim, FullMachine(problem, claim))
    grounds = [Ground(Question.of(problem, claim, asked), claim.proofs[0], facts) for asked, facts in shown]
    return grounds, [Question.of(problem, claim, asked) for asked in left]


def proof_of(question: Question, evidence: Evidence | None, search: Search) -> Ground:
    """A checked proof of this kind, or else the first that is found. Raises Unfinished, or Rejected."""
    if evidence not in (None, "bound"):
        require_integers(question.whole, f"no {evidence} covers them all; the evidence is a bound")
    if isinstance(question.whole, RationalProblem):
        evidence = "bound"
    excuses = []
    bound = 0
    with closing(workers.findings(entries_for(evidence), question, search.request.but())) as findings:
        for _, finding in findings:
            match finding:
                case Found(Rejected() as fault):
                    raise fault
                case Found((proof, facts)):
                    return Ground(question, proof, facts)
                case Bound(cost):
                    bound = max(bound, cost)
                case GaveUp(reason):
                    excuses.append(reason)
    raise _CutShort(search.overdue or f"no evidence was found: {'; '.join(dict.fromkeys(excuses))}", bound)


def _sealed(claim: Certificate, grounds: list[Ground], explain: bool) -> _Sealed:
    """The certificate's bytes, and what they were seen to prove."""
    claim = replace(_as_read(pack(claim)), proofs=tuple(ground.proof for ground in grounds))
    problem = grounds[0].question.whole if grounds else problem_of(claim)
    verified = described(problem, claim, grounds, explain)
    data = pack(claim, proved.readme(verified))
    if _as_read(data) != replace(claim, proofs=tuple(replace(proof, drat=None) for proof in claim.proofs)):
        raise Rejected("its file does not give it back")
    return data, verified


def _catching(function: Callable[..., T], *arguments: Any) -> T | NoEvidence | Rejected:
    try:
        return function(*arguments)
    except Unreadable as fault:
        return NoEvidence(f"the checker cannot read the certificate: {fault}")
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
    grounds, questions = _called(search, is_here, _questions, claim)
    evidence = demand.evidence
    for question in questions:
        grounds.append(proof_of(question, evidence, search))
        evidence = None  # the user's choice is for the claim itself, and not for its premise
    return _called(search, is_here, _sealed, claim, grounds, demand.explain)


def _may_omit_longer_plans(claim: Certificate, request: Request) -> bool:
    """Whether the claim lists the final boards of only those cheapest plans that are short enough."""
    lists_boards = claim.unique or claim.count is not None
    return bool(lists_boards and claim.puzzle.get("move_cost")) and request.settings.max_moves is not None


def _backed(
    instance: Instance, search: Search, stated: Statement, demand: Demand
) -> tuple[Result, Made | None]:
    result, claim = stated
    if claim is None:
        is_open = result.status == "unknown" and result.lower_bound is not None
        return _unproved(instance, result, result.reason or "") if is_open else result, None
    search.progress.stage = "proving"
    try:
        data, verified = _with_evidence(claim, demand, search, is_little(instance.problem))
    except Unfinished as stop:
        return _unproved(instance, result, str(stop), stop.bound if isinstance(stop, _CutShort) else 0), None
    except Rejected as fault:
        if isinstance(fault, Disproved) and demand.at_least is not None:
            return disproof(instance.problem, search, result, demand.at_least), None
        if isinstance(fault, Disproved) and _may_omit_longer_plans(claim, search.request):
            excuse = "a certificate covers plans of any length, and --max-moves hides an answer"
            return _unproved(instance, result, f"no evidence was found: {excuse}"), None
        raise CheckFailed(f"the certificate does not hold: {fault}") from None
    is_argued = result.evidence in ("bound", "parity") and result.evidence == verified.evidence
    reason = result.reason if is_argued or result.status == "unknown" else verified.reason
    result = replace(result, evidence=verified.evidence, reason=reason, explanation=verified.explanation)
    return result, Made(data, bool(verified.standalone))


def _unproved(instance: Instance, result: Result, reason: str, searched: int = 0) -> Result:
    """What is left of the result if its claim has no evidence. Its bound is one that can be certified."""
    problem = instance.problem
    bound = 0
    if isinstance(problem, MoveProblem) and result.status != "impossible":
        is_quick = problem.shape.size <= _MOST_CELLS_ARGUED
        argued = argued_bound(problem, claim_of(instance, result)) if is_quick else None
        bound = max(searched, (argued.question.limit or 0) + 1) if argued else searched
    if result.status == "optimal":
        reason += f"; that {result.cost} is the best rests on the solver's word"
    if bound:
        reason += f"; prove --at-least {bound} certifies that no answer costs less than that"
    return Result(
        status="unknown",
        board=result.board,
        moves=result.moves,
        cost=result.cost,
        lower_bound=bound or None,
        backend=result.backend,
        by_argument=result.by_argument,
        reason=reason,
    )


def certified(instance: Instance, search: Search, demand: Demand) -> tuple[Result, Made | None]:
    """The result, and its certificate unless the claim is false or unproved."""
    result, made = _backed(instance, search, statement(instance, search, demand), demand)
    result = with_way_out(instance, with_unknowns(instance, result))
    return replace(result, seconds=search.clock.elapsed()), made


def with_explanation(instance: Instance, search: Search, result: Result) -> Result:
    """For `solve`: the result with the argument for it, from a certificate that is made and not kept."""
    demand = Demand(explain=True)
    brief = search if search.has_limit else search.within(_EXPLAINING_SECONDS)
    backed, made = _backed(instance, brief, of_result(instance, brief, result, demand), demand)
    if made is None:
        excuse = (backed.reason or "").partition("; that ")[0].partition("; prove ")[0]
        claim = claim_of(instance, result)
        argued = None if result.status == "impossible" else argued_bound(instance.problem, claim)
        result = replace(result, explanation=explanation.unproved(instance.problem, result, argued, excuse))
    else:
        evidence = backed.evidence if result.evidence == "solver" else result.evidence
        result = replace(result, evidence=evidence, explanation=backed.explanation)
    return replace(result, seconds=search.clock.elapsed())
