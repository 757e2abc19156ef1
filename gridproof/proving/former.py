"""All that only certificates of formats 1 and 2 need.

Their witnesses number the conditions as the solvers' grounder does, and their formulas are its models. They
are first tried as they stand, in the checker's terms. But the grounder and the models are free to change. So
where sound evidence no longer fits them, evidence for the same claim is found anew, and checked as usual.

Format 1 has a DRAT proof and no LRAT, and it names its arguments where format 2 has their witnesses.
"""

import io
import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from gridproof.models.cnf.formula import MAX_CLAUSES, Formula
from gridproof.models.errors import InputError
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.structure.costs import least_cost
from gridproof.proving.certify import proof_of
from gridproof.proving.elaborator import elaborate
from gridproof.proving.witnesses import bound_proof, obstacle_proof
from gridproof.runtime.clock import Clock
from gridproof.solvers.request import Request
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.certificate import Certificate, Proof
from gridproof.verify.checker import claims
from gridproof.verify.checker.basics import Machine, Rejected, Table, TooLarge, indices, require
from gridproof.verify.checker.lrat import check_lrat
from gridproof.verify.machine import FullMachine
from gridproof.verify.modelled import rebuilt
from gridproof.verify.question import Ground, NoEvidence, Question, clash_in_checkers_terms

_SECONDS_TO_RENEW = 600
_LONGEST_LINE = 1 << 24
_HEADER = re.compile(rb"p cnf +(\d{1,9}) +(\d{1,9})\s*")


@dataclass
class _Dimacs:
    """A formula as its file gives it. `names` are those of the variables, from the `c var` comments."""

    variables: int = 0
    stated_clauses: int | None = None  # None until the header is read
    names: dict[int, str] = field(default_factory=dict)
    clauses: list[list[int]] = field(default_factory=list)


def _read_line(line: bytes, dimacs: _Dimacs) -> None:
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


def _read_dimacs(data: bytes) -> _Dimacs:
    """Read a formula with one clause a line, as gridproof writes it, or raise Rejected."""
    dimacs = _Dimacs()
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


def _is_part_of(dimacs: _Dimacs, formula: Formula) -> bool:
    """Whether every clause of the file is one of the formula, if variables are matched by their names.

    Any matching is sound: a model of the formula, read back through it, would satisfy the file.
    """
    numbers = {name: number for number, name in enumerate(formula.names) if number}
    ours = {}  # the literal for each of the file's; one with no match becomes 0, which no clause has
    for theirs, name in dimacs.names.items():
        if name in numbers:
            ours[theirs] = numbers[name]
            ours[-theirs] = -numbers[name]
    clauses = set(map(frozenset, formula.clauses))
    return all(frozenset(ours.get(literal, 0) for literal in clause) in clauses for clause in dimacs.clauses)


def _refuted(question: Question, proof: Proof, machine: Machine, may_compile: bool) -> Table:
    """Raises NoEvidence if the proof refutes its formula, but today's models have another."""
    steps = proof.lrat if proof.drat is None else proof.drat
    if proof.formula is None or steps is None:
        raise Rejected("a refutation needs its formula and its proof")
    dimacs = _read_dimacs(proof.formula)
    if proof.drat is not None:
        steps = elaborate(dimacs.clauses, dimacs.variables, steps, None if may_compile else False)
    try:
        facts = check_lrat(dimacs.clauses, dimacs.variables, steps, machine)
    except (ValueError, OverflowError):
        raise Rejected("the proof has a word that is not the number of a literal or a clause") from None
    try:
        require(_is_part_of(dimacs, rebuilt(question, proof)), "its formula is not one that the puzzle gives")
    except Rejected as fault:
        raise NoEvidence(str(fault)) from None
    return facts


def _in_checkers_terms(question: Question, proof: Proof) -> Proof:
    problem = question.problem
    found: Proof | None = proof
    if question.claim.format == 1 and proof.evidence in ("bound", "parity"):
        if question.limit is None:
            found = obstacle_proof(problem, proof.evidence)
        elif isinstance(problem, MoveProblem):
            _, found = bound_proof(problem, proof.reductions)
    try:
        return replace(proof, witness=question.in_checkers_terms(found.witness if found else []))
    except (LookupError, TypeError):
        raise Rejected("its witness is malformed") from None


def _reading(problem: Problem, claim: Certificate) -> Any:
    """These formats rely on the solvers for which tiles are alike, and for the least that a move costs."""
    reading = claims.read_puzzle(claim.puzzle, claim.start)
    if isinstance(problem, MoveProblem):
        if any(claims.CLASSES in proof.reductions for proof in claim.proofs):
            reading.merged = reading.but(start=tuple(map(problem.tile, merge_classes(problem).start)))
        reading.least_cost = max(reading.least_cost, least_cost(problem))
    return reading


def _ground(question: Question, asked: Any, proof: Proof, may_compile: bool) -> Ground:
    machine = FullMachine(question.whole, question.claim, may_compile)
    try:
        if proof.evidence == "refutation":
            return Ground(question, proof, _refuted(question, proof, machine, may_compile))
        proof = _in_checkers_terms(question, proof)
        return Ground(question, proof, claims.check_proof(asked, proof, machine))
    except (NoEvidence, TooLarge) as misfit:
        try:
            return proof_of(question, None, Search(Request()).but(clock=Clock(_SECONDS_TO_RENEW)))
        except Unfinished as stop:
            raise InputError(f"{misfit}, and other evidence for its claim was not found: {stop}") from None


def _with_only_goals(claim: Certificate, distances: list[int]) -> Certificate:
    """The table of a census has all the boards, in the order of their distances."""
    first, *others = claim.proofs
    table = first.table or b""
    goals = table[: len(table) * distances[0] // max(1, sum(distances))]
    return replace(claim, proofs=(replace(first, table=goals), *others))


def establish(problem: Problem, claim: Certificate, may_compile: bool) -> list[Ground]:
    """Why the claim holds. Raises Rejected if it does not."""
    claim = replace(claim, puzzle=json.loads(json.dumps(Puzzle(**claim.puzzle).to_dict())))
    reading = _reading(problem, claim)
    if claim.clash:
        indices(claim.clash["rules"], len(problem.conditions), "a rule")
        claim = replace(claim, clash=clash_in_checkers_terms(problem, reading, claim.clash))
    if claim.distances and claim.proofs:
        claim = _with_only_goals(claim, claim.distances)
    shown, left = claims.open_questions(reading, claim, FullMachine(problem, claim, may_compile))
    grounds = [Ground(Question(problem, claim), claim.proofs[0], facts) for _, facts in shown]
    proofs = claim.proofs[len(shown) :]
    require(len(proofs) == len(left), "it holds no evidence for what it claims, or more than it needs")
    for asked, proof in zip(left, proofs):
        grounds.append(_ground(Question.of(problem, claim, asked), asked, proof, may_compile))
    return grounds
