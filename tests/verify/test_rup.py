"""The proof checker, interpreted and compiled, against dratify."""

from itertools import combinations
from random import Random

import dratify
import pytest

from gridproof.models.cnf.formula import Formula
from gridproof.solvers.options import Options
from gridproof.solvers.sat.solving import refute
from gridproof.verify.replay import Rejected
from gridproof.verify.rup import check_proof
from tests.drawing import seeds

BOTH_WAYS = [[1, 2], [1, -2], [-1, 2], [-1, -2]]


def accepts(clauses, proof, compiled):
    try:
        check_proof(clauses, 40, proof.encode(), compiled)
    except Rejected:
        return False
    return True


def dratify_accepts(clauses, proof):
    text = "".join(f"{' '.join(map(str, clause))} 0\n" for clause in clauses)
    return dratify.check_proof(
        dratify.parse_dimacs(f"p cnf 40 {len(clauses)}\n{text}"), proof, check_rat=False
    ).ok


def unsatisfiable(random):
    """Random 3-SAT well past the threshold, or five pigeons in four holes."""
    while True:
        formula = Formula()
        formula.clauses = [
            [random.choice([v, -v]) for v in random.sample(range(1, 41), 3)] for _ in range(200)
        ]
        if random.random() < 0.2:
            formula.clauses = [[4 * pigeon + hole + 1 for hole in range(4)] for pigeon in range(5)]
            formula.clauses += [
                [-4 * a - h, -4 * b - h] for a, b in combinations(range(5), 2) for h in range(1, 5)
            ]
        if proof := refute(formula, Options()):
            return formula.clauses, proof.decode().splitlines()


def mutated(random, clauses, steps):
    steps, at = list(steps), random.randrange(len(steps) - 1)
    words = steps[at].split()
    match random.randrange(5):
        case 0:
            del steps[at]
        case 1:
            steps[at] = " ".join([*words[:-2], str(-int(words[-2])), "0"])
        case 2:
            steps[at] = " ".join([*words[:-2], "0"]) if len(words) > 3 else steps[at]
        case 3:
            steps.insert(0, f"d {' '.join(map(str, random.choice(clauses)))} 0")
        case _:
            steps = [*steps[:at], "0"]
    return steps


@pytest.mark.parametrize("seed", seeds(15))
def test_verdicts_agree_with_dratify(seed):
    random = Random(seed)
    clauses, steps = unsatisfiable(random)
    verdicts = []
    for proof in ["\n".join(steps), *("\n".join(mutated(random, clauses, steps)) for _ in range(20))]:
        verdicts.append(dratify_accepts(clauses, proof))
        assert (
            accepts(clauses, proof, compiled=False) == accepts(clauses, proof, compiled=True) == verdicts[-1]
        )
    assert verdicts[0] and not all(verdicts)


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    "clauses, proof, is_valid",
    [
        (BOTH_WAYS, "1 0\n0\n", True),
        (BOTH_WAYS, "c a comment\r\n1 1 0\r\n3 -3 0\r\n0", True),
        ([[1, 1], [-1, 2, 2], [-2, -1]], "0\n", True),
        (BOTH_WAYS, "0\n", False),
        (BOTH_WAYS, "", False),
        (BOTH_WAYS, "1 0\n", False),
        (BOTH_WAYS, "1 0\nd 0\n", False),
        (BOTH_WAYS, "1 d 0\n0\n", False),
        (BOTH_WAYS, "41 0\n1 0\n0\n", False),
        (BOTH_WAYS, "d 2 1 0\n1 0\n0\n", False),
        (BOTH_WAYS[:3], "1 0\n2 0\n0\n", False),
        ([[1, 2]], "-3 0\n3 0\n0\n", False),
    ],
)
def test_small_proofs(clauses, proof, is_valid, compiled):
    assert accepts(clauses, proof, compiled) == is_valid
