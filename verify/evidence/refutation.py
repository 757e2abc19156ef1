"""`refutation`: the formula says no more than the puzzle does, and the proof refutes it.

The comments of `formula.cnf` map its variables to rebuilt ones. Any mapping is sound: a model of the
rebuilt formula, read back through it, would satisfy every clause of the file.
"""

from dataclasses import replace
from typing import NamedTuple

from gridproof.models.cnf.formula import MAX_CLAUSES, Formula
from gridproof.models.cnf.recipe import REDUCTIONS, encode
from gridproof.models.errors import InputError, clipped
from gridproof.models.problem import Condition, Problem
from gridproof.models.rules import build, tree
from gridproof.verify.certificate import Proof
from gridproof.verify.dimacs import Dimacs, read_dimacs
from gridproof.verify.lrat import check_lrat
from gridproof.verify.question import Question
from gridproof.verify.replay import Rejected

_MOST_INTERPRETED = 1_000_000  # bytes of proof; a smaller one is not worth compiling for


class Refuted(NamedTuple):
    """The sizes of the formula and of its proof."""

    variables: int
    clauses: int
    steps: int
    bytes: int


def as_one_problem(question: Question) -> Problem:
    """The problem with a rule against each board that the question sets aside."""

    def against(board: tuple[int, ...]) -> Condition:
        cells = [build.equal([tree.Cell(cell), tree.Const(tile)]) for cell, tile in enumerate(board)]
        return Condition(build.negation(build.all_of(cells)), "an answer that is known")

    problem = question.problem
    if not question.besides:
        return problem
    return replace(problem, conditions=(*problem.conditions, *map(against, sorted(question.besides))))


def _require_rebuilt(dimacs: Dimacs, formula: Formula) -> None:
    """Raise Rejected unless every clause of the file is a clause of the rebuilt formula."""
    numbers = {name: number for number, name in enumerate(formula.names) if number}
    ours = {}  # the rebuilt literal for each of the file's; one with no match becomes 0, which no clause has
    for theirs, name in dimacs.names.items():
        if name in numbers:
            ours[theirs] = numbers[name]
            ours[-theirs] = -numbers[name]
    rebuilt = {tuple(sorted(set(clause))) for clause in formula.clauses}
    for clause in dimacs.clauses:
        if tuple(sorted({ours.get(literal, 0) for literal in clause})) not in rebuilt:
            shown = clipped(" ".join(map(str, [*clause, 0])))
            raise Rejected(f"the clause '{shown}' of formula.cnf is not one that the puzzle gives")


def check(question: Question, proof: Proof, may_compile: bool) -> Refuted:
    """Confirm that the question's formula has no model."""
    if proof.recipe is None or proof.formula is None or proof.lrat is None:
        raise Rejected("a refutation needs its recipe, its formula and its proof")
    try:
        # The file bounds the work, so that a small forgery cannot ask for a huge formula.
        most_clauses = min(MAX_CLAUSES, 200_000 + 10 * proof.formula.count(b"\n"))
        formula = encode(as_one_problem(question), question.limit, proof.recipe, most_clauses).formula
    except InputError as error:
        raise Rejected(f"the formula cannot be rebuilt: {error}") from None
    if proof.reductions != [step for step in proof.recipe if step in REDUCTIONS]:
        raise Rejected("the reductions that it lists are not those of its recipe")
    clauses = formula.clauses
    variables = len(formula.names) - 1
    if proof.formula != "".join(formula.dimacs()).encode():
        dimacs = read_dimacs(proof.formula)
        _require_rebuilt(dimacs, formula)
        clauses = dimacs.clauses
        variables = dimacs.variables
    compiled = may_compile and len(proof.lrat) > _MOST_INTERPRETED
    steps = check_lrat(clauses, variables, proof.lrat, compiled)
    return Refuted(variables, len(clauses), steps, len(proof.lrat))
