"""The checker must be able to fail."""

import io
import json
import zipfile
from dataclasses import replace
from itertools import product
from random import Random

import pytest

import gridproof
from gridproof.models.cnf.formula import Formula
from gridproof.models.cnf.recipe import REDUCTIONS, choose_recipe, encode
from gridproof.models.errors import InputError
from gridproof.models.findings import Impossible
from gridproof.solvers.options import Options
from gridproof.solvers.sat.solving import refute
from gridproof.verify.certificate import Certificate, pack, unpack
from gridproof.verify.checker import CHECKERS, verify_certificate
from gridproof.verify.evidence import arguments
from tests import oracle
from tests.drawing import fill_puzzle, move_puzzle, seeds
from tests.support import HARDEST_SANSU, empty, ground, solve_here


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    path = tmp_path_factory.mktemp("sound") / "c.zip"
    gridproof.prove("sansu", HARDEST_SANSU, output=path, evidence="refutation")
    certificate = unpack(io.BytesIO(path.read_bytes()))
    assert verify_certificate(certificate).verified
    return certificate


def rejection(certificate):
    result = verify_certificate(unpack(io.BytesIO(pack(certificate))))
    assert (result.verified, result.status, result.cost) == (False, "unknown", None)
    return result.reason


def with_clause(formula, clause):
    header = next(line for line in formula.splitlines() if line.startswith(b"p cnf"))
    variables, clauses = map(int, header.split()[2:])
    return formula.replace(header, b"p cnf %d %d" % (variables + 1, clauses + 1)) + clause


def padded(c):
    return replace(c, cost=c.cost + 2, moves=c.moves[:1] * 2 + c.moves)


NOTHING = {"moves": None, "board": None, "cost": None}
FORGERIES = {
    "a longer valid plan": (padded, "not one that the puzzle gives"),
    "a lower stated cost": (lambda c: replace(c, cost=4), "its answer costs 5"),
    "a cut plan": (lambda c: replace(c, cost=4, moves=c.moves[:-1]), "on the final board"),
    "a move off the board": (lambda c: replace(c, moves=["r1c1-r3c3", *c.moves[1:]]), "not an allowed move"),
    "another final board": (lambda c: replace(c, board=c.board[::-1]), "do not lead to its board"),
    "a changed start": (lambda c: replace(c, start=[[1, 2, 3], [4, 5, 6], [7, 8, 9]]), "final board"),
    "a weaker rule": (
        lambda c: replace(c, puzzle=c.puzzle | {"rules": ["sum(rows[0]) % 3 == 0"]}),
        "not one that",
    ),
    "a changed parameter": (
        lambda c: replace(c, puzzle=c.puzzle | {"params": {"modulus": 1}}),
        "does not apply",
    ),
    "freer moves": (lambda c: replace(c, puzzle=c.puzzle | {"moves": "swap-any"}), "waves@1 does not apply"),
    "a horizon as impossibility": (lambda c: replace(c, status="impossible", **NOTHING), "cannot show"),
    "impossible beside an answer": (lambda c: replace(c, status="impossible"), "and holds one"),
    "an unknown step": (lambda c: replace(c, recipe=[*c.recipe, "trust@1"]), "unknown"),
    "a hidden reduction": (lambda c: replace(c, reductions=[]), "not those of its recipe"),
    "a step left out": (
        lambda c: replace(c, recipe=c.recipe[:-1]),
        "not one that",
    ),
    "the solver's word": (lambda c: replace(c, evidence="solver"), "no evidence"),
    "a bound that falls short": (
        lambda c: replace(c, evidence="bound", reductions=["cuts@1"]),
        "below the cost",
    ),
    "parity where there is none": (lambda c: replace(c, evidence="parity"), "not that one is optimal"),
    "parity against a board that has an answer": (
        lambda c: replace(c, status="impossible", evidence="parity", **NOTHING),
        "no parity argument",
    ),
    "exhaustion past a goal": (
        lambda c: replace(padded(c), evidence="exhaustion", reductions=["classes@1"]),
        "a goal lies 5",
    ),
    "exhaustion with cuts": (lambda c: replace(c, evidence="exhaustion"), "can use only"),
    "another formula": (
        lambda c: replace(c, formula=b"p cnf 1 2\n1 0\n-1 0\n", proof=b"0\n"),
        "not one that",
    ),
    "an added unit": (lambda c: replace(c, formula=with_clause(c.formula, b"-1 0\n")), "not one that"),
    "an added empty clause": (lambda c: replace(c, formula=with_clause(c.formula, b"0\n")), "not one that"),
    "a renamed variable": (
        lambda c: replace(c, formula=c.formula.replace(b"wave 1 plays 'r1c1-r1c2'", b"true")),
        "not one that",
    ),
    "a cut formula": (lambda c: replace(c, formula=c.formula[: c.formula.rindex(b"\n", 0, -1)]), "header"),
    "no formula": (lambda c: replace(c, formula=None), "needs its recipe"),
    "no proof": (lambda c: replace(c, proof=None), "needs its recipe"),
    "an empty proof": (lambda c: replace(c, proof=b""), "does not end in the empty clause"),
    "a cut proof": (lambda c: replace(c, proof=c.proof[:-2]), "does not end in the empty clause"),
    "a bare conclusion": (lambda c: replace(c, proof=b"0\n"), "does not follow"),
    "one wrong literal": (lambda c: replace(c, proof=b"-1 0\n" + c.proof), "does not follow"),
    "a binary proof": (lambda c: replace(c, proof=b"a\x02\x00a\x00"), "not a literal"),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_forgeries_are_rejected(name, sound):
    forge, words = FORGERIES[name]
    assert words in rejection(forge(sound))


@pytest.mark.parametrize(
    "evidence, argument, reduction",
    [("bound", "by_counting", "counting@1"), ("parity", "by_invariant", "parity@1")],
)
def test_an_obstacle_is_no_proof_of_an_optimum(evidence, argument, reduction, sound, monkeypatch):
    """Even if a faulty argument calls the puzzle impossible, a dear answer does not become optimal."""
    monkeypatch.setattr(arguments, argument, lambda problem: Impossible("a fault", (reduction,)))
    square = [[8, 1, 6], [3, 5, 7], [4, 9, 2]]
    keys = {"values": "range(1, 10)", "rules": ["distinct(cells)"], "minimize": "cells[0]"}
    dear_fill = Certificate(puzzle=keys, start=empty(3), status="optimal", cost=8, board=square)
    for claim in dear_fill, padded(sound):
        assert rejection(replace(claim, evidence=evidence, reductions=[reduction]))


def test_order_and_numbering_are_free(sound):
    formula = encode(ground("sansu", HARDEST_SANSU), 4, sound.recipe).formula
    other, last = Formula(), len(formula.names)
    other.names = ["", *formula.names[:0:-1]]
    other.clauses = [
        [last - x if x > 0 else -last - x for x in clause[::-1]] for clause in formula.clauses[::-1]
    ]
    renumbered = replace(sound, formula="".join(other.dimacs()).encode(), proof=refute(other, Options()))
    assert verify_certificate(renumbered).verified


@pytest.mark.parametrize("seed", seeds(60))
@pytest.mark.parametrize("draw", [fill_puzzle, move_puzzle])
def test_no_evidence_supports_a_false_claim(draw, seed):
    """For a puzzle with an answer, try 'impossible' and a dearer 'optimal' with all evidence to hand."""
    for keys, board in map(draw, range(100 * seed, 100 * seed + 100)):
        if (result := solve_here("direct", problem := ground(keys, board))).board:
            break
    claims = [Certificate(puzzle=keys, start=board, status="impossible")]
    if draw is fill_puzzle and "minimize" in keys:
        cells, cost = max(oracle.fills(keys, board).items(), key=lambda fill: fill[1])
        claims += [replace(claims[0], status="optimal", cost=cost, board=problem.rows(cells))] * (
            cost > result.cost
        )
    if draw is move_puzzle and result.moves:
        detour = result.moves[:1] * len(problem.allowed[result.moves[0]].cells) + result.moves
        claims.append(
            replace(claims[0], status="optimal", cost=len(detour), moves=detour, board=result.board)
        )
    listings = [[], ["classes@1"], ["counting@1"], ["parity@1"], ["cuts@1"], ["distance@1", "parity@1"]]
    for claim, evidence, reductions in product(claims, CHECKERS, listings):
        if evidence != "refutation":
            assert rejection(replace(claim, evidence=evidence, reductions=reductions))
    if result.cost is not None:  # a true refutation, but of less than the claim needs
        formula = encode(problem, result.cost - 1, recipe := choose_recipe(problem, result.cost - 1)).formula
        files = {"formula": "".join(formula.dimacs()).encode(), "proof": refute(formula, Options())}
        reductions = [step for step in recipe if step in REDUCTIONS]
        for claim in claims:
            assert rejection(
                replace(claim, evidence="refutation", recipe=recipe, reductions=reductions, **files)
            )


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, data in members:
            archive.writestr(name, data)
    return buffer.getvalue()


def claim_of(certificate, **changes):
    return json.dumps(
        json.loads(zipfile.ZipFile(io.BytesIO(pack(certificate))).read("certificate.json")) | changes
    )


BROKEN = {
    "empty": (lambda c: b"", "not a sound zip"),
    "cut short": (lambda c: pack(c)[:-200], "not a sound zip"),
    "no claim": (lambda c: zipped([("../escape.txt", "")]), "holds no certificate.json"),
    "not JSON": (lambda c: zipped([("certificate.json", "{")]), "not JSON"),
    "deep JSON": (lambda c: zipped([("certificate.json", "[" * 10**6)]), "not JSON"),
    "future": (lambda c: zipped([("certificate.json", '{"format": 2}')]), "upgrade"),
    "a cost of true": (lambda c: zipped([("certificate.json", claim_of(c, cost=True))]), "'cost'"),
    "a board as text": (lambda c: zipped([("certificate.json", claim_of(c, start="1 2 3"))]), "'start'"),
    "code": (lambda c: pack(replace(c, puzzle=c.puzzle | {"rules": ["__import__('os')"]})), "unknown name"),
    "two claims": (lambda c: zipped([("certificate.json", claim_of(c))] * 2), "twice"),
    "a bomb": (lambda c: zipped([("certificate.json", claim_of(c)), ("proof.drat", b" " * 2**26)]), "swell"),
    "a huge claim": (lambda c: zipped([("certificate.json", b" " * 2**25)]), "past the limit"),
    "a crowd": (lambda c: zipped((str(number), "") for number in range(5000)), "far more members"),
    "bzip2": (lambda c: zipped([("certificate.json", claim_of(c))], zipfile.ZIP_BZIP2), "stored or deflated"),
}


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("name", BROKEN)
def test_broken_files_are_refused_and_nothing_is_unpacked(name, sound, tmp_path, monkeypatch):
    make, words = BROKEN[name]
    (path := tmp_path / "c.zip").write_bytes(make(sound))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=words):
        gridproof.verify(path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("seed", seeds(10))
def test_a_damaged_byte_never_changes_what_is_proved(seed, sound):
    random, data = Random(seed), pack(sound)
    for _ in range(30):
        damaged = bytearray(data)
        damaged[
            random.choice([random.randrange(len(data)), -random.randint(1, 200), random.randrange(60)])
        ] = random.randrange(256)
        try:
            result = verify_certificate(unpack(io.BytesIO(damaged)))
        except InputError:
            continue
        assert result.cost == (5 if result.verified else None)
