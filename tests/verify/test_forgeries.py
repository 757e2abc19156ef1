"""The checker must be able to fail."""

import json
import zipfile
from dataclasses import replace
from itertools import product

import pytest

import gridproof
from gridproof.models.cnf.formula import Formula
from gridproof.models.cnf.recipe import encode
from gridproof.models.errors import InputError
from gridproof.proving import former as older
from gridproof.verify.certificate import Certificate, Proof, pack
from gridproof.verify.checker import claims
from tests import oracle
from tests.drawing import fill_puzzle, move_puzzle, seeds
from tests.support import HARDEST_SANSU, empty, ground, solve_here
from tests.verify import forging
from tests.verify.forging import members, opened, refutation, refuting, verdict, with_proof


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    path = tmp_path_factory.mktemp("sound") / "c.zip"
    gridproof.prove("sansu", HARDEST_SANSU, output=path)
    problem = ground("sansu", HARDEST_SANSU)
    recipe = ["classes@1", "histories@1", "rules@1"]
    certificate = replace(opened(path), proofs=(refuting(encode(problem, 4, recipe).formula, recipe),))
    assert verdict(certificate).verified and verdict(replace(certificate, format=1)).verified
    return certificate


def rejection(certificate):
    result = verdict(certificate)
    assert (result.verified, result.status, result.cost) == (False, "unknown", None)
    return result.reason


def with_clause(formula, clause):
    header = next(line for line in formula.splitlines() if line.startswith(b"p cnf"))
    variables, clauses = map(int, header.split()[2:])
    return formula.replace(header, b"p cnf %d %d" % (variables + 1, clauses + 1)) + clause


def padded(c):
    return replace(c, cost=c.cost + 2, moves=c.moves[:1] * 2 + c.moves)


def formula_of(c):
    return c.proofs[0].formula


def former(c, **changes):
    """In format 1, which has no LRAT and no witness."""
    return with_proof(replace(c, format=1), **changes)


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
    "freer moves": (lambda c: replace(c, puzzle=c.puzzle | {"moves": "swap-any"}), "@1 does not apply"),
    "a horizon as impossibility": (lambda c: replace(c, status="impossible", **NOTHING), "cannot show"),
    "impossible beside an answer": (lambda c: replace(c, status="impossible"), "holds an answer"),
    "an unknown step": (lambda c: with_proof(c, recipe=[*c.proofs[0].recipe, "trust@1"]), "unknown"),
    "a hidden reduction": (lambda c: with_proof(c, reductions=[]), "not those of its recipe"),
    "a step left out": (lambda c: with_proof(c, recipe=c.proofs[0].recipe[:-1]), "not one that"),
    "the solver's word": (lambda c: with_proof(c, evidence="solver", reductions=[]), "no evidence"),
    "no evidence": (lambda c: replace(c, proofs=()), "no evidence"),
    "a bound that falls short": (
        lambda c: former(c, evidence="bound", reductions=["cuts@1"]),
        "below the cost",
    ),
    "parity where there is none": (lambda c: with_proof(c, evidence="parity", reductions=[]), "no evidence"),
    "parity against a board that has an answer": (
        lambda c: former(replace(c, status="impossible", **NOTHING), evidence="parity", reductions=[]),
        "no evidence",
    ),
    "exhaustion past a goal": (
        lambda c: with_proof(padded(c), evidence="exhaustion", reductions=["classes@1"]),
        "a goal lies at a cost of 5",
    ),
    "exhaustion with histories": (lambda c: with_proof(c, evidence="exhaustion"), "not those of its witness"),
    "a lower bound past the plan": (
        lambda c: replace(c, status="solved", lower_bound=6),
        "do not go together",
    ),
    "a vast lower bound": (lambda c: replace(c, status="unknown", lower_bound=10**30, **NOTHING), "rebuilt"),
    "uniqueness on the evidence for the optimum": (lambda c: replace(c, unique=True), "no evidence"),
    "another formula": (
        lambda c: with_proof(c, formula=b"p cnf 1 2\n1 0\n-1 0\n", lrat=b"3 0 1 2 0\n"),
        "not one that",
    ),
    "an added unit": (lambda c: with_proof(c, formula=with_clause(formula_of(c), b"-1 0\n")), "not one that"),
    "an added empty clause": (
        lambda c: with_proof(c, formula=with_clause(formula_of(c), b"0\n")),
        "not one that",
    ),
    "a renamed variable": (
        lambda c: with_proof(c, formula=formula_of(c).replace(b"play 1 of 'r1c1-r1c2' happens", b"true")),
        "not one that",
    ),
    "a cut formula": (
        lambda c: with_proof(c, formula=formula_of(c)[:-1].rpartition(b"\n")[0]),
        "not one that",
    ),
    "no formula": (lambda c: with_proof(c, formula=None), "needs its formula"),
    "no proof": (lambda c: with_proof(c, lrat=None), "needs its formula"),
    "an empty proof": (lambda c: with_proof(c, lrat=b""), "step"),
    "a cut proof": (
        lambda c: with_proof(c, lrat=c.proofs[0].lrat[:-1].rpartition(b"\n")[0]),
        "does not reach",
    ),
    "a proof with no hints": (lambda c: with_proof(c, lrat=c.proofs[0].lrat.split()[0] + b" 0 0\n"), "hints"),
    "a binary proof": (lambda c: with_proof(c, lrat=b"a\x02\x00a\x00"), "not LRAT"),
    "no DRAT": (lambda c: former(c, drat=None), "needs its formula"),
    "an empty DRAT": (lambda c: former(c, drat=b""), "does not end in the empty clause"),
    "a cut DRAT": (lambda c: former(c, drat=c.proofs[0].drat[:-2]), "does not end in the empty clause"),
    "a bare conclusion": (lambda c: former(c, drat=b"0\n"), "does not follow"),
    "one wrong literal": (lambda c: former(c, drat=b"-1 0\n" + c.proofs[0].drat), "does not follow"),
    "a binary DRAT": (lambda c: former(c, drat=b"a\x02\x00a\x00"), "not a literal"),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_forgeries_are_rejected(name, sound):
    forge, words = FORGERIES[name]
    assert words in rejection(forge(sound))


@pytest.mark.parametrize("evidence", ["bound", "parity"])
def test_an_obstacle_is_no_proof_of_an_optimum(evidence, sound, monkeypatch):
    """Even if a faulty check passes an obstacle, a dear answer does not become optimal."""
    monkeypatch.setattr(claims, "check_obstacle", lambda *_: {})
    proof = Proof(evidence=evidence, witness=[{"kind": "fault"}])
    square = [[8, 1, 6], [3, 5, 7], [4, 9, 2]]
    keys = {"values": "range(1, 10)", "rules": ["distinct(cells)"], "minimize": "cells[0]"}
    dear_fill = Certificate(puzzle=keys, start=empty(3), status="optimal", cost=8, board=square)
    for claim in dear_fill, padded(sound):
        assert rejection(replace(claim, proofs=(proof,)))


def test_order_and_numbering_were_free(sound, monkeypatch):
    recipe = sound.proofs[0].recipe
    formula = encode(ground("sansu", HARDEST_SANSU), 4, recipe).formula
    other, last = Formula(), len(formula.names)
    other.names = ["", *formula.names[:0:-1]]
    other.clauses = [
        [last - x if x > 0 else -last - x for x in clause[::-1]] for clause in formula.clauses[::-1]
    ]
    monkeypatch.setattr(older, "proof_of", None)
    assert verdict(replace(sound, format=2, proofs=(refuting(other, recipe),))).verified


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
    for claim, evidence, reductions in product(claims, ["bound", "parity", "exhaustion"], listings):
        assert rejection(replace(claim, format=1, proofs=(Proof(evidence=evidence, reductions=reductions),)))
    if result.cost is not None:  # a true refutation, but of less than the claim needs
        proof = refutation(problem, result.cost - 1)
        for claim in claims:
            assert rejection(replace(claim, proofs=(proof,)))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    return forging.zipped(files, method)


def claim_of(certificate, **changes):
    return json.dumps(json.loads(members(pack(certificate))["certificate.json"]) | changes)


BROKEN = {
    "empty": (lambda c: b"", "not a sound zip"),
    "cut short": (lambda c: pack(c)[:-200], "not a sound zip"),
    "no claim": (lambda c: zipped([("../escape.txt", "")]), "holds no certificate.json"),
    "not JSON": (lambda c: zipped([("certificate.json", "{")]), "of JSON"),
    "deep JSON": (lambda c: zipped([("certificate.json", "[" * 10**6)]), "of JSON"),
    "future": (lambda c: zipped([("certificate.json", '{"format": 4}')]), "upgrade"),
    "a cost of true": (lambda c: zipped([("certificate.json", claim_of(c, cost=True))]), "'cost'"),
    "a board as text": (lambda c: zipped([("certificate.json", claim_of(c, start="1 2 3"))]), "'start'"),
    "code": (lambda c: pack(replace(c, puzzle=c.puzzle | {"rules": ["__import__('os')"]})), "unknown name"),
    "two claims": (lambda c: zipped([("certificate.json", claim_of(c))] * 2), "twice"),
    "a bomb": (lambda c: zipped([("certificate.json", claim_of(c)), ("proof.lrat", b" " * 2**26)]), "swell"),
    "a huge claim": (lambda c: zipped([("certificate.json", b" " * 2**25)]), "past the limit"),
    "a fraction": (
        lambda c: zipped([("certificate.json", claim_of(c, puzzle={"params": {"x": 0.5}}))]),
        "0.5",
    ),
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
