"""`refutation`: the formula says no more than the puzzle does, and the proof refutes it.

The comments of `formula.cnf` map its variables to rebuilt ones. Any mapping is sound: a model of the
rebuilt formula, read back through it, would satisfy every clause of the file.
"""

from gridproof.models.cnf.formula import MAX_CLAUSES, Formula
from gridproof.models.cnf.recipe import REDUCTIONS, encode
from gridproof.models.errors import InputError, clipped
from gridproof.models.problem import MoveProblem, Problem
from gridproof.verify.certificate import FORMULA, PROOF, Certificate
from gridproof.verify.dimacs import Dimacs, read_dimacs
from gridproof.verify.replay import Rejected
from gridproof.verify.rup import check_proof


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
            raise Rejected(f"the clause '{shown}' of {FORMULA} is not one that the puzzle gives")


def check(problem: Problem, limit: int | None, certificate: Certificate) -> str:
    """Confirm by the proof that no answer costs at most `limit`, or with None that there is none."""
    if certificate.recipe is None or certificate.formula is None or certificate.proof is None:
        raise Rejected(f"a refutation needs its recipe, {FORMULA} and {PROOF}")
    dimacs = read_dimacs(certificate.formula)
    try:
        # The file bounds the work, so that a small forgery cannot ask for a huge formula.
        most_clauses = min(MAX_CLAUSES, 200_000 + 10 * len(dimacs.clauses))
        formula = encode(problem, limit, certificate.recipe, most_clauses).formula
    except InputError as error:
        raise Rejected(f"the formula cannot be rebuilt: {error}") from None
    if certificate.reductions != [step for step in certificate.recipe if step in REDUCTIONS]:
        raise Rejected("the reductions that it lists are not those of its recipe")
    _require_rebuilt(dimacs, formula)
    check_proof(dimacs.clauses, dimacs.variables, certificate.proof)
    if isinstance(problem, MoveProblem):
        return "no arrangement of these tiles meets the rules"
    return "no way to fill the board meets the rules"
