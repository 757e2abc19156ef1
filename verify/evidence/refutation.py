"""`refutation`: the formula says no more than the puzzle does, and the proof refutes it.

The comments of `formula.cnf` map its variables to rebuilt ones. Any mapping is sound: a model of the
rebuilt formula, read back through it, would satisfy every clause of the file.
"""

import io
import re
from dataclasses import dataclass, field

from gridproof.models.cnf.formula import MAX_CLAUSES, Formula
from gridproof.models.cnf.recipe import REDUCTIONS, encode
from gridproof.models.errors import InputError, clipped
from gridproof.models.problem import MoveProblem, Problem
from gridproof.verify.certificate import FORMULA, PROOF, Certificate
from gridproof.verify.replay import Rejected
from gridproof.verify.rup import check_proof

_MOST_LINE = 1 << 24


@dataclass
class _Dimacs:
    variables: int = 0
    names: dict[int, str] = field(default_factory=dict)
    clauses: list[list[int]] = field(default_factory=list)


def _read(data: bytes) -> _Dimacs:
    """One clause a line, as gridproof writes it."""
    dimacs, stated = _Dimacs(), None
    for number, line in enumerate(io.BytesIO(data), 1):
        try:
            if len(line) > _MOST_LINE or max(len(dimacs.clauses), len(dimacs.names)) > MAX_CLAUSES:
                raise Rejected(f"{FORMULA} is larger than any formula that gridproof builds")
            if line.startswith(b"c var "):
                _, _, variable, name = line.decode().rstrip("\r\n").split(" ", 3)
                dimacs.names[int(variable)] = name
            elif stated is None and (header := re.fullmatch(rb"p cnf +(\d{1,9}) +(\d{1,9})\s*", line)):
                dimacs.variables, stated = int(header[1]), int(header[2])
            elif not line.startswith(b"c") and (clause := list(map(int, line.split()))):
                if clause.pop() != 0 or 0 in clause or stated is None:
                    raise ValueError
                dimacs.clauses.append(clause)
        except ValueError:
            raise Rejected(f"line {number} of {FORMULA} is not DIMACS") from None
    if (
        stated != len(dimacs.clauses)
        or not 0 < min(dimacs.names, default=1) <= max(dimacs.names, default=1) <= dimacs.variables
    ):
        raise Rejected(f"the header of {FORMULA} does not match its clauses and names")
    if dimacs.variables > min(len(data) + 10**6, 4 * MAX_CLAUSES):
        raise Rejected(f"{FORMULA} declares far more variables than it could use")
    return dimacs


def _require_rebuilt(dimacs: _Dimacs, formula: Formula) -> None:
    numbers = {name: number for number, name in enumerate(formula.names) if number}
    ours = {
        sign * theirs: sign * numbers[name]
        for theirs, name in dimacs.names.items()
        if name in numbers
        for sign in (1, -1)
    }
    rebuilt = {tuple(sorted(set(clause))) for clause in formula.clauses}
    for clause in dimacs.clauses:
        if tuple(sorted({ours.get(literal, 0) for literal in clause})) not in rebuilt:
            shown = clipped(" ".join(map(str, [*clause, 0])))
            raise Rejected(f"the clause '{shown}' of {FORMULA} is not one that the puzzle gives")


def check(problem: Problem, limit: int | None, certificate: Certificate) -> str:
    if certificate.recipe is None or certificate.formula is None or certificate.proof is None:
        raise Rejected(f"a refutation needs its recipe, {FORMULA} and {PROOF}")
    dimacs = _read(certificate.formula)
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
