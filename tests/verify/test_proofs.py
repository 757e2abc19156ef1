"""The elaborator and the LRAT checker, interpreted and compiled, against dratify and brute force."""

from itertools import combinations, product
from random import Random
from unittest.mock import patch

import dratify
import pytest

from gridproof.models.cnf.formula import Formula
from gridproof.proving.elaborator import elaborate
from gridproof.solvers.backends.sat.findings import refute
from gridproof.verify import machine
from gridproof.verify.checker.lrat import check_lrat
from gridproof.verify.replay import Rejected
from tests.drawing import seeds
from tests.support import asked

BOTH_WAYS = [[1, 2], [1, -2], [-1, 2], [-1, -2]]


def accepts(clauses, proof, compiled):
    """Whether the DRAT proof can be elaborated. If so, the result must check."""
    try:
        lrat = elaborate(clauses, 40, proof.encode(), compiled)
    except Rejected:
        return False
    assert follows(clauses, lrat.decode(), compiled)
    return True


def follows(clauses, lrat, compiled):
    try:
        with patch.object(machine, "_MOST_INTERPRETED", -1):
            check_lrat(clauses, 40, lrat.encode(), machine.FullMachine(None, None, compiled))
    except (Rejected, ValueError):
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
        if proof := refute(formula, asked()):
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


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    "proof, is_valid",
    [
        ("5 1 0 1 2 0\n6 0 5 3 4 0\n", True),
        ("5 1 0 1 2 0\r\n5 d 1 2 0\r\n6 0 5 3 4 0", True),
        ("", False),
        ("5 1 0 1 2 0\n", False),
        ("5 0 1 2 3 4 0\n", False),
        ("5 1 0 1 0\n6 0 5 3 4 0\n", False),
        ("5 1 0 5 0\n6 0 5 3 4 0\n", False),
        ("5 1 0 6 0\n6 0 5 3 4 0\n", False),
        ("5 1 0 -1 2 0\n6 0 5 3 4 0\n", False),
        ("5 1 0 1 2 0\n6 0 3 5 4 0\n", False),
        ("5 1 0 1 2 0\n7 0 5 3 4 0\n", False),
        ("5 1 41 0 1 2 0\n6 0 5 3 4 0\n", False),
        ("5 1 0 1 2 0\n6 0 5 3", False),
        ("5 1 0 1 2 0\n6", False),
        ("5 1 0 1 2 0\n6 0 5 x 4 0\n", False),
    ],
)
def test_small_lrat_proofs(proof, is_valid, compiled):
    assert follows(BOTH_WAYS, proof, compiled) == is_valid


def has_model(clauses):
    models = (set(signs) for signs in product(*((v, -v) for v in range(1, 8))))
    return any(all(not model.isdisjoint(clause) for clause in clauses) for model in models)


def changed_lines(lines):
    """Each line left out, and each of its numbers left out, negated or put off by one."""
    for at, line in enumerate(lines):
        yield lines[:at] + lines[at + 1 :]
        for place, number in enumerate(line):
            for changed in [], [-number], [number + 1], [number - 1]:
                yield [*lines[:at], line[:place] + changed + line[place + 1 :], *lines[at + 1 :]]


def as_text(lines):
    return "".join(f"{' '.join(map(str, line))}\n" for line in lines)


@pytest.mark.parametrize("seed", seeds(6))
def test_no_change_of_a_line_refutes_a_formula_that_has_a_model(seed):
    """The formula needs each of its clauses, so most changes to one give it a model."""
    random = Random(seed)
    clauses = []
    while has_model(clauses):
        clauses.append([random.choice([v, -v]) for v in random.sample(range(1, 7), 3)])
    for clause in list(clauses):
        if not has_model([other for other in clauses if other is not clause]):
            clauses = [other for other in clauses if other is not clause]
    formula = Formula()
    formula.clauses = clauses
    lrat = elaborate(clauses, 6, refute(formula, asked())).decode()
    assert follows(clauses, lrat, compiled=False)

    satisfiable = [each for each in changed_lines(clauses) if all(map(all, each)) and has_model(each)]
    assert len(satisfiable) >= 20 and not any(follows(each, lrat, compiled=False) for each in satisfiable)
    for lines in changed_lines([list(map(int, line.split())) for line in lrat.splitlines()]):
        text = as_text(lines)
        assert follows(clauses, text, compiled=False) == follows(clauses, text, compiled=True)
        assert not any(follows(each, text, compiled=False) for each in random.sample(satisfiable, 5))
