"""Decide whether a certificate holds: replay its answers, and then check its evidence for what is left."""

from collections.abc import Sequence
from typing import NamedTuple

from gridproof.models.errors import InputError
from gridproof.models.grounding import ground_puzzle
from gridproof.models.problem import Problem
from gridproof.models.puzzle import Puzzle
from gridproof.verify.certificate import Certificate, Proof
from gridproof.verify.claims import questions
from gridproof.verify.evidence import bounds, census, exhaustion, obstacles, refutation
from gridproof.verify.question import Question
from gridproof.verify.replay import Rejected


class Ground(NamedTuple):
    """A question, and what the check of its proof found. Each module of `evidence` has its kinds of fact."""

    question: Question
    facts: Sequence[object]


def problem_of(certificate: Certificate) -> Problem:
    """What the certificate is about. Raises InputError for a bad puzzle."""
    puzzle = Puzzle(**certificate.puzzle)
    if puzzle.board is not None:
        raise InputError("its puzzle has a board of its own, beside the start")
    return ground_puzzle(puzzle, certificate.start)


def _facts(question: Question, proof: Proof, may_compile: bool) -> Sequence[object]:
    match proof.evidence:
        case "refutation":
            return [refutation.check(question, proof, may_compile)]
        case "exhaustion":
            return [exhaustion.check(question, proof)]
        case "bound" if question.limit is not None:
            return bounds.check(question, proof)
        case "bound" | "parity":
            return [obstacles.check(question, proof)]
    raise Rejected("it holds no evidence that can be checked")


def check_proof(question: Question, proof: Proof, may_compile: bool = True) -> Ground:
    """Raise Rejected unless the proof shows that the answer to the question is no."""
    try:
        return Ground(question, _facts(question, proof, may_compile))
    except (LookupError, TypeError, ValueError):
        if not proof.witness:
            raise
        raise Rejected("its witness is malformed") from None


def open_questions(problem: Problem, certificate: Certificate) -> tuple[list[Ground], list[Question]]:
    """Check the certificate's answers, or its table, which is a ground. Gives the questions that are left."""
    if certificate.distances is None:
        return [], questions(problem, certificate)
    table = census.check(problem, certificate)
    return [Ground(Question(problem), [table])], table.questions


def establish(problem: Problem, certificate: Certificate, may_compile: bool = True) -> list[Ground]:
    """Why the certificate's claim about its problem holds. Raises Rejected if it does not."""
    grounds, asked = open_questions(problem, certificate)
    proofs = certificate.proofs[len(grounds) :]
    if len(proofs) > len(asked):
        raise Rejected("it names evidence, but makes no claim that needs it")
    if len(proofs) < len(asked):
        raise Rejected("it holds no evidence for what it claims")
    return grounds + [check_proof(question, proof, may_compile) for question, proof in zip(asked, proofs)]
