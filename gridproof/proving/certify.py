"""`prove`: solve, find evidence, check the certificate, and only then write it."""

import io
from dataclasses import replace
from pathlib import Path

from gridproof.io.files import require_writable, write_whole
from gridproof.io.instances import Instance
from gridproof.models.cnf.recipe import REDUCTIONS, choose_recipe, encode
from gridproof.models.errors import CheckFailed, InputError, suggest
from gridproof.models.findings import Claim, Impossible
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.reductions import arguments, classes
from gridproof.solvers.options import Options, OutOfEffort
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.certificate import Certificate, pack, unpack
from gridproof.verify.checker import establish
from gridproof.verify.evidence.exhaustion import TooLarge
from gridproof.verify.replay import Rejected
from gridproof.verify.results import CHECKABLE, Evidence, Result, Verification

_LONG_PLAN = 10  # from here on, a small space is sooner searched than refuted


class _NoEvidence(Exception):
    """This kind of evidence is not to be had."""


def require_evidence(evidence: str | None) -> None:
    if evidence not in (None, *CHECKABLE):
        raise InputError(f"unknown evidence {evidence!r}; {suggest(str(evidence), CHECKABLE)}")


def prove(instance: Instance, search: Search, output: Path, evidence: str | None = None) -> Result:
    require_evidence(evidence)
    require_writable(output)
    result, certificate = certified(instance, search, evidence)
    if certificate:
        write_whole(output, certificate)
    return result


def certified(instance: Instance, search: Search, evidence: str | None) -> tuple[Result, bytes | None]:
    """The result, and the bytes of its certificate unless it is `unknown`."""
    # How the answer was found is no part of the proof, so even --plain may find it by any means.
    result = search.with_options(plain=False).settle(instance.problem)
    try:
        if result.status == "unknown" or (result.status == "solved" and result.cost is not None):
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
        made = search.call("prover", f"{__name__}:certify", instance.problem, claim, evidence, search.options)
        if isinstance(made, str):
            raise Unfinished(f"no evidence was found: {made}")
    except Unfinished as stop:
        unproved = replace(result, status="unknown", evidence=None, reason=str(stop))
        return replace(unproved, seconds=search.clock.elapsed()), None
    data, verified = made
    proved = replace(result, evidence=verified.evidence, reason=verified.reason)
    return replace(proved, seconds=search.clock.elapsed()), data


def certify(
    problem: Problem, claim: Certificate, evidence: Evidence | None, options: Options
) -> tuple[bytes, Verification] | str:
    """In a worker: the certificate's bytes, checked as a stranger would check them; or why there are none."""
    kinds = [evidence] if evidence else list(CHECKABLE)
    if not evidence and isinstance(problem, MoveProblem) and (claim.cost or 0) >= _LONG_PLAN:
        kinds.sort(key=lambda kind: kind == "refutation")
    excuses = []
    for kind in kinds:
        try:
            data = pack(claim if claim.status == "solved" else _with_evidence(problem, claim, kind, options))
            return data, establish(unpack(io.BytesIO(data)))
        except (_NoEvidence, TooLarge, InputError) as excuse:
            excuses.append(str(excuse))
        except Rejected as fault:
            raise CheckFailed(f"the certificate does not hold: {fault}") from None
    return "; ".join(excuses)


def _with_evidence(problem: Problem, claim: Certificate, kind: Evidence, options: Options) -> Certificate:
    limit = None if claim.cost is None else claim.cost - 1
    claim = replace(claim, evidence=kind)
    if kind == "refutation":
        return _refuted(problem, claim, limit, options)
    if kind == "exhaustion":
        merges = (
            isinstance(problem, MoveProblem)
            and not options.plain
            and classes.merge_classes(problem) is not problem
        )
        return replace(claim, reductions=[classes.NAME] * merges)
    argument: Claim | None
    if kind == "parity":
        argument = arguments.by_parity(problem)
    elif limit is not None and isinstance(problem, MoveProblem):
        argument = arguments.lower_bound(problem, ()) if options.plain else arguments.lower_bound(problem)
    else:
        argument = arguments.by_counting(problem)
    if argument is None or (options.plain and argument.reductions):
        raise _NoEvidence(f"no {kind} argument applies")
    if not isinstance(argument, Impossible) and argument.cost != claim.cost:
        raise _NoEvidence(f"the bound is {argument.cost}, and the optimum {claim.cost}")
    return replace(claim, reductions=list(argument.reductions or ()))


def _refuted(problem: Problem, claim: Certificate, limit: int | None, options: Options) -> Certificate:
    from gridproof.solvers.sat import refute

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
