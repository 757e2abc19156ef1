"""`refutation`: the formula says no more than the puzzle does, and the proof refutes it.

The comments of `formula.cnf` map its variables to rebuilt ones. Any mapping is sound: a model of the
rebuilt formula, read back through it, would satisfy every clause of the file.
"""

import io
import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gridproof.models.cnf.formula import MAX_CLAUSES, Formula
from gridproof.models.cnf.recipe import REDUCTIONS, encode
from gridproof.models.errors import InputError, clipped
from gridproof.models.problem import Condition, Problem
from gridproof.models.rules import build, tree
from gridproof.verify.certificate import Proof
from gridproof.verify.lrat import check_lrat
from gridproof.verify.question import Question
from gridproof.verify.replay import Rejected

_LONGEST_LINE = 1 << 24
_HEADER = re.compile(rb"p cnf +(\d{1,9}) +(\d{1,9})\s*")


@dataclass
class Dimacs:
    """A formula as its file gives it. `names` are those of the variables, from the `c var` comments."""

    variables: int = 0
    stated_clauses: int | None = None  # None until the header is read
    names: dict[int, str] = field(default_factory=dict)
    clauses: list[list[int]] = field(default_factory=list)


def _read_line(line: bytes, dimacs: Dimacs) -> None:
    """Add what the line says to the formula. Raises ValueError if it is not DIMACS."""
    if line.startswith(b"c var "):
        _, _, variable, name = line.decode().rstrip("\r\n").split(" ", 3)
        dimacs.names[int(variable)] = name
    elif line.startswith(b"c") or line.isspace():
        return
    elif dimacs.stated_clauses is None:
        header = _HEADER.fullmatch(line)
        if header is None:
            raise ValueError
        dimacs.variables = int(header[1])
        dimacs.stated_clauses = int(header[2])
    else:
        clause = list(map(int, line.split()))
        terminator = clause.pop()
        if terminator != 0 or 0 in clause or max(map(abs, clause), default=0) > dimacs.variables:
            raise ValueError
        dimacs.clauses.append(clause)


def read_dimacs(data: bytes) -> Dimacs:
    """Read a formula with one clause a line, as gridproof writes it, or raise Rejected."""
    dimacs = Dimacs()
    for number, line in enumerate(io.BytesIO(data), 1):
        if len(line) > _LONGEST_LINE or len(dimacs.clauses) > MAX_CLAUSES or len(dimacs.names) > MAX_CLAUSES:
            raise Rejected("formula.cnf is larger than any formula that gridproof builds")
        try:
            _read_line(line, dimacs)
        except ValueError:
            raise Rejected(f"line {number} of formula.cnf is not DIMACS") from None

    are_names_declared = all(1 <= variable <= dimacs.variables for variable in dimacs.names)
    if dimacs.stated_clauses != len(dimacs.clauses) or dimacs.variables == 0 or not are_names_declared:
        raise Rejected("the header of formula.cnf does not match its clauses and names")
    # The proof checker takes memory for every variable that is declared.
    if dimacs.variables > min(len(data) + 10**6, 4 * MAX_CLAUSES):
        raise Rejected("formula.cnf declares far more variables than it could use")
    return dimacs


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
