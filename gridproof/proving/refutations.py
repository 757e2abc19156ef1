"""Have a SAT solver refute a question: the checker's own formula if it can, and else one of the models."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from time import sleep

from gridproof.models.cnf.formula import Formula
from gridproof.models.cnf.recipe import REDUCTIONS, choose_recipe, encode, with_shortcut
from gridproof.models.findings import Witness
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import arrangement, order, totals
from gridproof.models.structure.costs import horizon_for
from gridproof.proving.elaborator import elaborate
from gridproof.solvers.backends.sat.findings import refute
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import OutOfEffort
from gridproof.verify.certificate import Proof
from gridproof.verify.checker import encoding
from gridproof.verify.checker.basics import Disproved, TooLarge
from gridproof.verify.checker.claims import CLASSES
from gridproof.verify.modelled import as_one_problem
from gridproof.verify.question import NoEvidence, Question

_OWN_CONFLICTS = 60_000  # the models are far stronger, so the checker's formula gets only so many
# Of the time that is left, which a search has to itself, as the small checker checks that.
_PART_WAITED = 1 / 3


def as_refutation(formula: Formula, recipe: list[str], drat: bytes) -> Proof:
    """The proof that holds this formula, which the recipe built, and the solver's DRAT with its hints."""
    return Proof(
        evidence="refutation",
        recipe=recipe,
        reductions=[step for step in recipe if step in REDUCTIONS],
        formula="".join(formula.dimacs()).encode(),
        drat=drat,
        lrat=elaborate(formula.clauses, len(formula.names) - 1, drat),
    )


def _of_a_model(question: Question, request: Request, horizon: int | None) -> Proof | None:
    problem, without = as_one_problem(question), request.settings.left_out
    for recipe in with_shortcut(problem, choose_recipe(problem, question.limit, without), horizon, without):
        formula = encode(problem, question.limit, recipe).formula
        drat = refute(formula, request, horizon, recipe)
        if drat is not None:
            return as_refutation(formula, recipe, drat)
    return None


def _own_witness(question: Question, request: Request) -> Witness:
    problem, without = question.problem, request.settings.left_out
    witness: Witness = []
    if isinstance(problem, MoveProblem) and question.limit is not None and order.NAME not in without:
        witness.append({"kind": "moves"})
    for shared in [] if totals.NAME in without else totals.shared_sums(problem):
        if shared.exponent == 1:
            witness.append({"kind": "total", "premises": shared.premises(shared.sums[0])})
    return witness


def _of_the_checkers(question: Question, proof: Proof, request: Request, horizon: int | None) -> Proof | None:
    asked = question.asked
    if CLASSES in proof.reductions:
        asked = asked._replace(puzzle=asked.puzzle.merged)
    own = encoding.Formula(asked, proof.witness)
    formula = Formula()
    formula.names, formula.clauses = ["", *own.names], own.clauses
    drat = refute(formula, request, horizon)
    if drat is None:
        return None
    return replace(proof, formula=own.dimacs(), drat=drat, lrat=elaborate(own.clauses, len(own.names), drat))


def _refuted(
    question: Question, request: Request, as_proof: Callable[..., Proof], tries_own: bool
) -> Proof | None:
    problem, limit = question.problem, question.limit
    horizon = horizon_for(problem, limit) if isinstance(problem, MoveProblem) and limit is not None else None
    if tries_own:
        brief = request.but(effort=min(request.budget.effort or _OWN_CONFLICTS, _OWN_CONFLICTS))
        with suppress(TooLarge, NoEvidence, OutOfEffort):
            proof = as_proof("refutation", _own_witness(question, request), may_merge=True)
            return _of_the_checkers(question, proof, brief, horizon)
    return _of_a_model(question, request, horizon)


def refutation(question: Question, request: Request, as_proof: Callable[..., Proof], may_wait: bool) -> Proof:
    """`as_proof` makes a proof of a witness. If it `may_wait`, the checker's search is at work beside it."""
    is_arrangement = isinstance(question.problem, MoveProblem) and question.limit is None
    if is_arrangement and arrangement.NAME in request.settings.left_out:
        raise NoEvidence("without arrangement@1, a refutation covers only plans up to some length")
    if may_wait and request.budget.effort is None and request.budget.cores > 1:
        sleep(min(request.budget.clock.remaining(), 600) * _PART_WAITED)
    proof = _refuted(question, request, as_proof, tries_own=not may_wait)
    if proof:
        return proof
    if is_arrangement:
        raise NoEvidence("the goal can be laid out, and a refutation covers only plans up to some length")
    raise Disproved("its formula has a model, which is an answer that it denies")
