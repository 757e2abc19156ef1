"""Find a proof that the answer to a question is no, and check it."""

import json
from collections.abc import Iterator
from dataclasses import replace

from gridproof.models.cnf import history_steps
from gridproof.models.cnf.formula import Formula
from gridproof.models.cnf.recipe import REDUCTIONS, choose_recipe, encode
from gridproof.models.errors import InputError
from gridproof.models.problem import FillProblem, MoveProblem
from gridproof.models.reductions import EVERY, arrangement, classes, cuts, waves
from gridproof.models.structure.costs import horizon_for
from gridproof.proving.elaborator import elaborate
from gridproof.proving.witnesses import bound_proof, obstacle_proof, search_witness
from gridproof.solvers.options import Options, OutOfEffort
from gridproof.solvers.search.drivers import merged
from gridproof.verify.certificate import Proof
from gridproof.verify.checker import Ground, check_proof
from gridproof.verify.evidence.exhaustion import TooLarge
from gridproof.verify.evidence.refutation import as_one_problem
from gridproof.verify.question import Disproved, Question
from gridproof.verify.results import CHECKABLE, Evidence

_LONG_HORIZON = 9  # from so many moves on, a small space is sooner searched than refuted
_MANY_ANSWERS = 1000  # and likewise with so many fills to set aside
# CaDiCaL refutes histories about twice as fast if it neither simplifies the formula nor hunts for a model.
_FOR_HISTORIES = {"inprocessing": 0, "stabilize": 0}


class NoEvidence(Exception):
    """The evidence is not to be had. The message says why."""


def _suits_histories(question: Question) -> bool:
    """Whether most swaps of a plan are spoken for by the cuts, which is when histories@1 is small."""
    problem = question.problem
    if not isinstance(problem, MoveProblem) or question.limit is None or not waves.find_waves(problem):
        return False
    return question.limit <= 2 * len(cuts.wrong_cuts(problem))


def _is_sooner_searched(question: Question) -> bool:
    if isinstance(question.problem, FillProblem):
        return len(question.besides) >= _MANY_ANSWERS
    is_long = horizon_for(question.problem, question.limit or 0) >= _LONG_HORIZON
    return is_long and not _suits_histories(question)


def _argument(question: Question, kind: Evidence, options: Options) -> Proof:
    problem = question.problem
    proof = None
    if question.limit is None and not question.besides:
        proof = obstacle_proof(problem, kind, options.left_out)
    elif question.limit is not None and kind == "bound" and isinstance(problem, MoveProblem):
        bound, proof = bound_proof(problem, EVERY - options.left_out)
        if bound <= question.limit:
            raise NoEvidence(f"the bound is {bound}, where {question.limit + 1} is needed")
    if proof is None:
        raise NoEvidence(f"no {kind} argument applies")
    return proof


def _exhaustion(question: Question, options: Options) -> Proof:
    """The checker does the search. It needs only to be told how to keep that small."""
    problem = question.problem
    if options.plain:
        return Proof(evidence="exhaustion")
    if isinstance(problem, FillProblem):
        return Proof(evidence="exhaustion", witness=search_witness(problem))
    may_merge = not question.besides and merged(problem, options) is not problem
    return Proof(evidence="exhaustion", reductions=[classes.NAME] if may_merge else [])


def _recipes(question: Question, options: Options) -> Iterator[tuple[list[str], dict[str, int]]]:
    """Each with its settings. A model of histories need not be a plan, so the exact recipe comes after."""
    recipe = choose_recipe(as_one_problem(question), question.limit, options.left_out)
    if waves.NAME in recipe and history_steps.NAME not in options.left_out and _suits_histories(question):
        yield [history_steps.NAME if step == waves.NAME else step for step in recipe], _FOR_HISTORIES
    yield recipe, {}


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


def _refutation(question: Question, options: Options) -> Proof:
    from gridproof.solvers.sat.solving import refute

    problem = as_one_problem(question)
    is_arrangement = isinstance(problem, MoveProblem) and question.limit is None
    if is_arrangement and arrangement.NAME in options.left_out:
        raise NoEvidence("without arrangement@1, a refutation covers only plans up to some length")
    horizon = (
        horizon_for(problem, question.limit)
        if isinstance(problem, MoveProblem) and not is_arrangement
        else None
    )
    for recipe, settings in _recipes(question, options):
        formula = encode(problem, question.limit, recipe).formula
        try:
            drat = refute(formula, options, horizon, **settings)
        except OutOfEffort:
            raise NoEvidence("the effort limit was reached") from None
        if drat is not None:
            return as_refutation(formula, recipe, drat)
    if is_arrangement:
        raise NoEvidence("the goal can be laid out, and a refutation covers only plans up to some length")
    raise Disproved("its formula has a model, which is an answer that it denies")


def _proof(question: Question, kind: Evidence, options: Options) -> Proof:
    if kind == "refutation":
        return _refutation(question, options)
    proof = _exhaustion(question, options) if kind == "exhaustion" else _argument(question, kind, options)
    return replace(proof, witness=json.loads(json.dumps(proof.witness)))  # as the file will give it


def find_proof(question: Question, evidence: Evidence | None, options: Options) -> tuple[Proof, Ground]:
    """A checked proof of this kind, or else of the cheapest. Raises NoEvidence, or Disproved."""
    kinds = [evidence] if evidence else list(CHECKABLE)
    if _is_sooner_searched(question):
        kinds.sort(key=lambda kind: kind == "refutation")
    excuses = []
    for kind in kinds:
        try:
            proof = _proof(question, kind, options)
            return proof, check_proof(question, proof)
        except (NoEvidence, TooLarge, InputError) as excuse:
            excuses.append(str(excuse))
    raise NoEvidence("; ".join(excuses))
