"""Whether a certificate is about the puzzle and the board that its reader has in mind.

Two puzzles are the same if they ground to the same problem, however they are worded or described.
"""

from gridproof.io.instances import Instance
from gridproof.models.problem import FillProblem, Problem
from gridproof.verify.certificate import Certificate


def _parts(problem: Problem) -> dict[str, object]:
    """What makes the problem, each under the name that a message gives it."""
    parts: dict[str, object] = {"texts": problem.labels, "rules": {each.test for each in problem.conditions}}
    if isinstance(problem, FillProblem):
        values = problem.values
        is_unbroken = isinstance(values, tuple) and values[-1] - values[0] + 1 == len(values)
        return parts | {
            "values": range(values[0], values[-1] + 1) if is_unbroken else values,
            "givens": problem.givens,
            "costs": (problem.cost, problem.maximizes),
        }
    moves = problem.allowed
    return parts | {
        "moves": {name: (move.cycles, move.turns) for name, move in moves.items()},
        "guards": {name: move.guard for name, move in moves.items()},
        "costs": {name: move.cost for name, move in moves.items()},
        "rules for every move": {each.test for each in problem.always},
        "targets": problem.target,
    }


def difference(expected: Instance, certificate: Certificate, problem: Problem) -> str | None:
    """In what the certificate is about something else, if it is."""
    if isinstance(expected.problem, FillProblem) != isinstance(problem, FillProblem):
        return "it is about another kind of puzzle"
    if expected.problem.shape != problem.shape or expected.reading.rows != certificate.start:
        return "it is about another board"
    theirs = _parts(problem)
    for name, part in _parts(expected.problem).items():
        if part != theirs[name]:
            return f"it is about another puzzle: the {name} differ"
    return None
