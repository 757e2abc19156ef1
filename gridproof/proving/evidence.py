"""The engines that find a proof that the answer to a question is no, and check it.

The scheduler runs them as it runs those that solve: the arguments first, and then a refutation and an
exhaustion side by side, with a head start for the likelier.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from gridproof.models.cnf import history_steps
from gridproof.models.cnf.formula import Formula
from gridproof.models.cnf.recipe import REDUCTIONS, choose_recipe, encode
from gridproof.models.errors import InputError
from gridproof.models.findings import Complete, GaveUp
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions import EVERY, arrangement, classes, cuts, waves
from gridproof.models.structure.costs import horizon_for
from gridproof.proving.elaborator import elaborate
from gridproof.proving.witnesses import bound_proof, obstacle_proof, search_witness
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import TINY, Engine, Need
from gridproof.solvers.schedule.meter import Meter, Outlook
from gridproof.solvers.schedule.registry import Registered
from gridproof.verify.certificate import Proof
from gridproof.verify.checker import check_proof
from gridproof.verify.evidence.exhaustion import TooLarge
from gridproof.verify.evidence.refutation import as_one_problem
from gridproof.verify.question import Disproved, Question
from gridproof.verify.replay import Rejected
from gridproof.verify.results import CHECKABLE, Evidence

PROVER = "prover"
_SEARCHES = "refutation", "exhaustion"
_SECONDS_TO_EXHAUST = 2.0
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


def _argument(question: Question, kind: Evidence, request: Request) -> Proof:
    problem = question.problem
    proof = None
    if question.limit is None and not question.besides:
        proof = obstacle_proof(problem, kind, request.settings.left_out)
    elif question.limit is not None and kind == "bound" and isinstance(problem, MoveProblem):
        bound, proof = bound_proof(problem, EVERY - request.settings.left_out)
        if bound <= question.limit:
            raise NoEvidence(f"the bound is {bound}, where {question.limit + 1} is needed")
    if proof is None:
        raise NoEvidence(f"no {kind} argument applies")
    return proof


def _exhaustion(question: Question, request: Request) -> Proof:
    """The checker does the search. It needs only to be told how to keep that small."""
    problem = question.problem
    if request.settings.plain:
        return Proof(evidence="exhaustion")
    if isinstance(problem, FillProblem):
        return Proof(evidence="exhaustion", witness=search_witness(problem))
    may_merge = not question.besides and classes.merged(problem, request.settings.left_out) is not problem
    return Proof(evidence="exhaustion", reductions=[classes.NAME] if may_merge else [])


def _recipes(question: Question, request: Request) -> Iterator[tuple[list[str], dict[str, int]]]:
    """Each with its settings. A model of histories need not be a plan, so the exact recipe comes after."""
    recipe = choose_recipe(as_one_problem(question), question.limit, request.settings.left_out)
    if (
        waves.NAME in recipe
        and history_steps.NAME not in request.settings.left_out
        and _suits_histories(question)
    ):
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


def _refutation(question: Question, request: Request) -> Proof:
    from gridproof.solvers.backends.sat.findings import refute

    problem = as_one_problem(question)
    is_arrangement = isinstance(problem, MoveProblem) and question.limit is None
    if is_arrangement and arrangement.NAME in request.settings.left_out:
        raise NoEvidence("without arrangement@1, a refutation covers only plans up to some length")
    horizon = (
        horizon_for(problem, question.limit)
        if isinstance(problem, MoveProblem) and not is_arrangement
        else None
    )
    for recipe, settings in _recipes(question, request):
        formula = encode(problem, question.limit, recipe).formula
        drat = refute(formula, request, horizon, **settings)
        if drat is not None:
            return as_refutation(formula, recipe, drat)
    if is_arrangement:
        raise NoEvidence("the goal can be laid out, and a refutation covers only plans up to some length")
    raise Disproved("its formula has a model, which is an answer that it denies")


def _proof(question: Question, kind: Evidence, request: Request) -> Proof:
    if kind == "refutation":
        return _refutation(question, request)
    proof = _exhaustion(question, request) if kind == "exhaustion" else _argument(question, kind, request)
    return replace(proof, witness=json.loads(json.dumps(proof.witness)))  # as the file will give it


@dataclass(frozen=True)
class Found:
    """A proof with the facts that its check has found, or the fault that it has found."""

    outcome: tuple[Proof, Sequence[object]] | Rejected


def _find(kind: Evidence, question: Question, request: Request, meter: Meter) -> Iterator[object]:
    if kind == "exhaustion" and not _is_sooner_searched(question):
        meter.next_try(_SECONDS_TO_EXHAUST, 1)  # or it would keep a refutation on the same core waiting
    try:
        proof = _proof(question, kind, request)
        yield Found((proof, check_proof(question, proof).facts))
    except (NoEvidence, TooLarge, InputError) as excuse:
        yield GaveUp(str(excuse))
        return
    except Rejected as fault:
        yield Found(fault)
    yield Complete()


def _engine(kind: Evidence) -> Engine:
    return Engine(solve=partial(_find, kind), outlook=Outlook.FAIR if kind in _SEARCHES else Outlook.SURE)


BOUND, PARITY, REFUTATION, EXHAUSTION = map(_engine, CHECKABLE)


def is_little(problem: Problem) -> bool:
    """Whether arguing about it, and packing its certificate, take less time than a worker does to start."""
    return isinstance(problem, MoveProblem) and TINY.holds(problem)


def _is_about_little(question: Question) -> bool:
    return is_little(question.problem)


def entries_for(question: Question, evidence: Evidence | None) -> list[Registered]:
    """The engines for this kind of evidence, or else for all, the likeliest first."""
    kinds = [evidence] if evidence else list(CHECKABLE)
    if _is_sooner_searched(question):
        kinds.sort(key=lambda kind: kind == "refutation")
    return [
        Registered(
            kind,
            PROVER,
            f"proving.evidence:{kind.upper()}",
            at_once=Need(_is_about_little, TINY.refusal) if kind == "bound" else None,
            is_one_shot=kind in _SEARCHES,
        )
        for kind in kinds
    ]
