"""A refutation of one of the models, for a puzzle that the checker's own formula cannot state.

The formula is built again from the puzzle and the recipe. So this rests on the solvers' own reading of the
puzzle and on their encoder, which the checker alone cannot vouch for.
"""

from dataclasses import replace

from gridproof.models.cnf.formula import MAX_CLAUSES, Formula
from gridproof.models.cnf.recipe import REDUCTIONS, encode
from gridproof.models.errors import InputError
from gridproof.models.problem import Condition, Problem
from gridproof.models.rules import build, tree
from gridproof.verify.certificate import Proof
from gridproof.verify.checker.basics import Machine, Rejected, Table, require
from gridproof.verify.checker.lrat import check_lrat
from gridproof.verify.question import Question


def as_one_problem(question: Question) -> Problem:
    """The problem with a rule against each board that the question sets aside."""

    def against(board: tuple[int, ...]) -> Condition:
        cells = [build.equal([tree.Cell(cell), tree.Const(tile)]) for cell, tile in enumerate(board)]
        return Condition(build.negation(build.all_of(cells)), "an answer that is known")

    problem = question.problem
    if not question.besides:
        return problem
    boards = sorted(map(question.codes, question.besides))
    return replace(problem, conditions=(*problem.conditions, *map(against, boards)))


def rebuilt(question: Question, proof: Proof) -> Formula:
    """The formula that the proof's recipe gives for the question."""
    recipe = proof.recipe or []
    listed = [step for step in recipe if step in REDUCTIONS]
    # The file bounds the work, so that a small forgery cannot ask for a huge formula.
    most_clauses = min(MAX_CLAUSES, 200_000 + 10 * (proof.formula or b"").count(b"\n"))
    try:
        formula = encode(as_one_problem(question), question.limit, recipe, Formula(most_clauses)).formula
    except InputError as error:
        raise Rejected(f"the formula cannot be rebuilt: {error}") from None
    require(proof.reductions == listed, "the reductions that it lists are not those of its recipe")
    return formula


def check_model(question: Question, proof: Proof, machine: Machine) -> Table:
    """Confirm that the question's formula has no model."""
    if proof.formula is None or proof.lrat is None:
        raise Rejected("a refutation needs its formula and its proof")
    formula = rebuilt(question, proof)
    require(
        proof.formula == "".join(formula.dimacs()).encode(), "its formula is not one that the puzzle gives"
    )
    return check_lrat(formula.clauses, len(formula.names) - 1, proof.lrat, machine)
