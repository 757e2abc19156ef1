"""Bring a certificate of format 1 up to date. None of this is trusted, since the result is checked in full.

Format 1 has a DRAT proof and no LRAT, and it names its arguments where format 2 has their witnesses.
"""

from dataclasses import replace

from gridproof.models.problem import MoveProblem, Problem
from gridproof.proving.elaborator import elaborate
from gridproof.proving.witnesses import bound_proof, obstacle_proof
from gridproof.verify.certificate import FORMAT, Certificate, Proof
from gridproof.verify.evidence.refutation import read_dimacs


def _upgraded(problem: Problem, certificate: Certificate, proof: Proof, may_compile: bool) -> Proof:
    if proof.evidence == "refutation" and proof.formula is not None and proof.drat is not None:
        dimacs = read_dimacs(proof.formula)
        lrat = elaborate(dimacs.clauses, dimacs.variables, proof.drat, None if may_compile else False)
        return replace(proof, lrat=lrat)
    found = None
    if proof.evidence in ("bound", "parity") and certificate.status == "impossible":
        found = obstacle_proof(problem, proof.evidence)
    elif proof.evidence == "bound" and isinstance(problem, MoveProblem):
        _, found = bound_proof(problem, proof.reductions)
    return replace(proof, witness=found.witness if found else [])


def upgraded(problem: Problem, certificate: Certificate, may_compile: bool) -> Certificate:
    """The same claim with evidence in today's form. Raises Rejected if a DRAT proof does not hold."""
    proofs = tuple(_upgraded(problem, certificate, proof, may_compile) for proof in certificate.proofs)
    return replace(certificate, format=FORMAT, proofs=proofs)
