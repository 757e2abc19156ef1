"""Solve, find evidence, and check the certificate as a stranger would before anyone sees it."""

import io
from dataclasses import replace

from gridproof.io.instances import Instance
from gridproof.models.cnf.recipe import REDUCTIONS, choose_recipe, encode
from gridproof.models.errors import CheckFailed, InputError
from gridproof.models.findings import Bound, Claim
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.reductions import arguments, classes
from gridproof.models.structure.costs import horizon_for
from gridproof.solvers.options import Options, OutOfEffort
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.certificate import Certificate, pack, unpack
from gridproof.verify.checker import establish
from gridproof.verify.evidence.exhaustion import TooLarge
from gridproof.verify.replay import Rejected
from gridproof.verify.results import CHECKABLE, Evidence, Result, Verification

_LONG_HORIZON = 10  # from so many moves on, a small space is sooner searched than refuted


class _NoEvidence(Exception):
    """The evidence is not to be had. The message says why."""


def certified(instance: Instance, search: Search, evidence: Evidence | None) -> tuple[Result, bytes | None]:
    """The result, and the bytes of its certificate unless it is `unknown`."""
    # How the answer was found is no part of the proof, so even --plain may find it by any means.
    result = search.with_options(plain=False).settle(instance.problem)
    try:
        data, verified = _prove(instance, search, result, evidence)
    except Unfinished as stop:
        unproved = replace(result, status="unknown", evidence=None, reason=str(stop))
        return replace(unproved, seconds=search.clock.elapsed()), None
    proved = replace(result, evidence=verified.evidence, reason=verified.reason)
    return replace(proved, seconds=search.clock.elapsed()), data


def _prove(
    instance: Instance, search: Search, result: Result, evidence: Evidence | None
) -> tuple[bytes, Verification]:
    has_unproved_cost = result.status == "solved" and result.cost is not None
    if result.status == "unknown" or has_unproved_cost:
        raise Unfinished(result.reason)
    claim = Certificate(
        puzzle=instance.puzzle.to_dict(),
        start=instance.reading.rows,
        status=result.status,
        cost=result.cost,
        moves=result.moves,
        board=result.board,
    )
    search.progress.stage = "proving"
    outcome = search.call("prover", _certify, instance.problem, claim, evidence, search.options)
    if isinstance(outcome, _NoEvidence):
        raise Unfinished(f"no evidence was found: {outcome}")
    return outcome


def _kinds_to_try(problem: Problem, claim: Certificate) -> list[Evidence]:
    if isinstance(problem, MoveProblem) and horizon_for(problem, claim.cost or 0) >= _LONG_HORIZON:
        return sorted(CHECKABLE, key=lambda kind: kind == "refutation")
    return list(CHECKABLE)


def _certify(
    problem: Problem, claim: Certificate, evidence: Evidence | None, options: Options
) -> tuple[bytes, Verification] | _NoEvidence:
    """In a worker: the certificate's bytes and what they were seen to prove, or why there are none."""
    excuses = []
    for kind in [evidence] if evidence else _kinds_to_try(problem, claim):
        try:
            data = pack(_with_evidence(problem, claim, kind, options))
            return data, establish(unpack(io.BytesIO(data)))
        except (_NoEvidence, TooLarge, InputError) as excuse:
            excuses.append(str(excuse))
        except Rejected as fault:
            raise CheckFailed(f"the certificate does not hold: {fault}") from None
    return _NoEvidence("; ".join(excuses))


def _with_evidence(problem: Problem, claim: Certificate, kind: Evidence, options: Options) -> Certificate:
    if claim.status == "solved":  # the answer is all that there is to show
        return claim
    claim = replace(claim, evidence=kind)
    if kind == "refutation":
        return _with_refutation(problem, claim, options)
    if kind == "exhaustion":
        return _with_exhaustion(problem, claim, options)
    return _with_argument(problem, claim, options)


def _with_exhaustion(problem: Problem, claim: Certificate, options: Options) -> Certificate:
    """The checker does the search. It needs only to be told whether to merge tiles."""
    if (
        isinstance(problem, MoveProblem)
        and not options.plain
        and classes.merge_classes(problem) is not problem
    ):
        return replace(claim, reductions=[classes.NAME])
    return claim


def _with_argument(problem: Problem, claim: Certificate, options: Options) -> Certificate:
    argument: Claim | None
    if claim.evidence == "parity":
        argument = arguments.by_invariant(problem)
    elif claim.status == "impossible" or not isinstance(problem, MoveProblem):
        argument = arguments.by_counting(problem)
    elif options.plain:
        argument = arguments.lower_bound(problem, using=())
    else:
        argument = arguments.lower_bound(problem)
    if argument is None or (options.plain and argument.reductions):
        raise _NoEvidence(f"no {claim.evidence} argument applies")
    if isinstance(argument, Bound) and argument.cost != claim.cost:
        raise _NoEvidence(f"the bound is {argument.cost}, and the optimum {claim.cost}")
    return replace(claim, reductions=list(argument.reductions or ()))


def _with_refutation(problem: Problem, claim: Certificate, options: Options) -> Certificate:
    from gridproof.solvers.sat.solving import refute

    cost = problem.signed(claim.cost)
    limit = None if cost is None else cost - 1
    is_arrangement = isinstance(problem, MoveProblem) and limit is None
    if is_arrangement and options.plain:
        raise _NoEvidence("with no reduction, a refutation covers only plans up to some length")
    recipe = choose_recipe(problem, limit, options.plain)
    formula = encode(problem, limit, recipe).formula
    try:
        proof = refute(formula, options)
    except OutOfEffort:
        raise _NoEvidence("the effort limit was reached") from None
    if proof is None and is_arrangement:
        raise _NoEvidence("the goal can be laid out, and a refutation covers only plans up to some length")
    if proof is None:
        raise CheckFailed(f"the puzzle was called {claim.status}, but its formula has a better answer")
    return replace(
        claim,
        recipe=recipe,
        reductions=[step for step in recipe if step in REDUCTIONS],
        formula="".join(formula.dimacs()).encode(),
        proof=proof,
    )
