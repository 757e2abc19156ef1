"""The engines that find a proof that the answer to a question is no, and check it.

The scheduler runs them as it runs those that solve. The arguments go first. Then the checker's search and its
exhaustion take turns, beside a SAT solver, which has a worker of its own.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

from gridproof.models.errors import InputError
from gridproof.models.findings import Bound, Complete, GaveUp, Witness
from gridproof.models.permutations import count_orderings
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions import EVERY, arguments, classes, cuts
from gridproof.proving import jobs
from gridproof.proving.witnesses import bound_proof, obstacle_proof, search_witness
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import TINY, Engine, Need
from gridproof.solvers.schedule.meter import Meter, Outlook
from gridproof.solvers.schedule.registry import Registered
from gridproof.verify.certificate import Proof
from gridproof.verify.checker.basics import Rejected, TooLarge
from gridproof.verify.checker.claims import check_proof, reductions_of
from gridproof.verify.machine import FullMachine
from gridproof.verify.question import Ground, NoEvidence, Question
from gridproof.verify.results import CHECKABLE, Evidence

PROVER = "prover"
_MICROSECONDS_A_STEP = 50  # of the effort
_FEW_BOARDS = 100_000  # so few are sooner visited than searched again and again
_BRIEF_STEPS = 5_000_000  # a search that takes more first certifies the lower costs, in case time runs out
_ENDLESS = 10**15

_built: set[str] = set()  # the tables that this process has built, which cost nothing the next time


@dataclass(frozen=True)
class Found:
    """A proof with the facts that its check has found, or the fault that it has found."""

    outcome: tuple[Proof, dict[str, Any]] | Rejected


class _Checks(FullMachine):
    """It checks the proofs that an engine tries, and pauses when its turn is over."""

    def __init__(self, question: Question, request: Request, meter: Meter) -> None:
        super().__init__(question.whole, question.claim, cores=request.budget.cores)
        self.question = question
        self.request = request
        self.without = frozenset(request.settings.left_out)
        self._meter = meter

    def pause(self, microseconds: float) -> None:
        self._meter.spend(microseconds / _MICROSECONDS_A_STEP)

    def proof(self, evidence: Evidence, witness: Witness, may_merge: bool = False) -> Proof:
        """With a witness that is in the solvers' terms."""
        question = self.question
        witness = question.in_checkers_terms(witness)
        may_merge = may_merge and question.reading.has_moves and not question.besides
        merges = (
            may_merge
            and classes.NAME not in self.without
            and question.reading.merged.stock != question.reading.stock
        )
        return Proof(evidence=evidence, witness=witness, reductions=reductions_of(witness, merges))

    def ground(self, proof: Proof, limit: int | None = None) -> Ground:
        """With a `limit`, for an easier question."""
        asked = self.question.asked if limit is None else self.question.asked._replace(limit=limit)
        return Ground(self.question, proof, check_proof(asked, proof, self))


def _argument(kind: Evidence, checks: _Checks) -> Iterator[Ground]:
    question = checks.question
    problem = question.problem
    proof = None
    if question.limit is None and not question.besides:
        proof = obstacle_proof(problem, kind, checks.without)
    elif question.limit is not None and kind == "bound" and isinstance(problem, MoveProblem):
        bound, proof = bound_proof(problem, EVERY - checks.without)
        if bound <= question.limit:
            raise NoEvidence(f"the bound is {bound}, where {question.limit + 1} is needed")
    if proof is None:
        raise NoEvidence(f"no {kind} argument applies")
    try:
        yield checks.ground(checks.proof(kind, proof.witness))
    except Rejected as fault:  # the solvers see more in some rules than the checker does
        raise NoEvidence(f"the checker cannot follow the {kind} argument: {fault}") from None


def _exhaustion(checks: _Checks) -> Iterator[Ground]:
    """The checker does the search. It needs only to be told how to keep that small."""
    problem = checks.question.problem
    is_plain = checks.request.settings.plain
    witness = search_witness(problem) if isinstance(problem, FillProblem) and not is_plain else []
    yield checks.ground(checks.proof("exhaustion", list(filter(checks.question.can_follow, witness)), True))


def _searched(checks: _Checks, stage: jobs.Stage, steps: int, limit: int | None = None) -> Ground | None:
    """None if it takes more steps. The proof says how many it took, so that no forgery takes more."""
    proof = checks.proof("search", [*stage.witness, {"kind": "budget", "steps": steps}], may_merge=True)
    try:
        ground = checks.ground(proof, limit)
    except TooLarge:
        if steps == _ENDLESS:
            raise
        return None
    witness = [*proof.witness[:-1], {"kind": "budget", "steps": ground.facts["steps"]}]
    return ground._replace(proof=replace(proof, witness=witness))


def _search(checks: _Checks) -> Iterator[Ground | Bound]:
    """A stage has about as long as the next one's tables take to build. So an easy board waits for none."""
    problem, limit = checks.question.problem, checks.question.limit
    if not isinstance(problem, MoveProblem) or limit is None:
        raise NoEvidence("a search shows only that no plan is cheaper")
    stages = [
        stage._replace(witness=list(filter(checks.question.can_follow, stage.witness)))
        for stage in jobs.stages(problem, checks.without)
    ]
    for stage, following in pairwise(stages):
        name = f"{checks.question.claim.puzzle} {following.price}"
        is_built = name in _built and checks.request.budget.effort is None
        if ground := _searched(checks, stage, following.price // (30 if is_built else 1)):
            yield ground
            return
        _built.add(name)
    ground = _searched(checks, stages[-1], _BRIEF_STEPS)
    if not ground and not checks.question.besides:
        for cost in range(arguments.lower_bound(problem).cost, limit, _stride(problem, stages[-1])):
            _searched(checks, stages[-1], _ENDLESS, cost)
            yield Bound(cost + _stride(problem, stages[-1]))
    yield ground or _searched(checks, stages[-1], _ENDLESS) or Bound(0)


def _stride(problem: MoveProblem, stage: jobs.Stage) -> int:
    return 2 if {"kind": "length parity"} in stage.witness and not problem.costs else 1


def _refutation(is_asked_for: bool, checks: _Checks) -> Iterator[Ground]:
    from gridproof.proving.refutations import refutation

    question = checks.question
    may_wait = not is_asked_for and _search_outlook(question, checks.request) is Outlook.GOOD
    yield checks.ground(refutation(question, checks.request, checks.proof, may_wait))


def _find(
    find: Callable[[_Checks], Iterator[Ground | Bound]], question: Question, request: Request, meter: Meter
) -> Iterator[object]:
    try:
        for found in find(_Checks(question, request, meter)):
            yield found if isinstance(found, Bound) else Found((found.proof, found.facts))
    except (NoEvidence, TooLarge, InputError) as excuse:
        yield GaveUp(str(excuse))
        return
    except Rejected as fault:
        yield Found(fault)
    yield Complete()


def _has_few_boards(question: Question) -> bool:
    problem = question.problem
    if not isinstance(problem, MoveProblem) or problem.shape.size > 100:
        return False
    searched = problem if question.besides else classes.merge_classes(problem)
    return count_orderings(searched.start) <= _FEW_BOARDS


def _search_outlook(question: Question, request: Request) -> Outlook:
    problem = question.problem
    if not isinstance(problem, MoveProblem) or question.limit is None or request.settings.plain:
        return Outlook.REMOTE
    return Outlook.GOOD if problem.target or cuts.fixed_sums(problem) else Outlook.REMOTE


def _exhaustion_outlook(question: Question, request: Request) -> Outlook:
    if _search_outlook(question, request) is not Outlook.GOOD or _has_few_boards(question):
        return Outlook.GOOD
    return Outlook.FAIR if question.reading.keys.get("guard") else Outlook.POOR


def _refutation_outlook(question: Question, request: Request) -> Outlook:
    return Outlook.POOR if _search_outlook(question, request) is Outlook.GOOD else Outlook.FAIR


BOUND = Engine(solve=partial(_find, partial(_argument, "bound")), outlook=Outlook.SURE)
PARITY = Engine(solve=partial(_find, partial(_argument, "parity")), outlook=Outlook.SURE)
SEARCH = Engine(solve=partial(_find, _search), outlook=_search_outlook)
EXHAUSTION = Engine(solve=partial(_find, _exhaustion), outlook=_exhaustion_outlook)
REFUTATION = Engine(solve=partial(_find, partial(_refutation, False)), outlook=_refutation_outlook)
ONLY_REFUTATION = Engine(solve=partial(_find, partial(_refutation, True)))


def is_little(problem: Problem) -> bool:
    """Whether arguing about it, and packing its certificate, take less time than a worker does to start."""
    return isinstance(problem, MoveProblem) and TINY.holds(problem)


def _is_argued_at_once(question: Question) -> bool:
    problem, limit = question.problem, question.limit
    if not isinstance(problem, MoveProblem) or not is_little(problem):
        return False
    if limit is None:
        return bool(arguments.find_obstacle(problem))
    return arguments.lower_bound(problem).cost > limit


def _is_exhausted_at_once(question: Question) -> bool:
    return is_little(question.problem) and question.limit is not None and not question.besides


def entries_for(evidence: Evidence | None) -> list[Registered]:
    """The engines for this kind of evidence, or else for all."""
    at_once = {"bound": _is_argued_at_once, "exhaustion": _is_exhausted_at_once}
    return [
        Registered(
            kind,
            PROVER,
            f"proving.evidence:{'ONLY_' if evidence == 'refutation' else ''}{kind.upper()}",
            at_once=Need(at_once[kind], TINY.refusal) if kind in at_once else None,
            is_one_shot=kind == "refutation",
        )
        for kind in ([evidence] if evidence else CHECKABLE)
    ]
