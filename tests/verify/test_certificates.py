"""Sound certificates verify, today's and those of every release."""

import subprocess
import sys
from pathlib import Path
from random import Random

import dratify
import pytest

import gridproof
from gridproof.models.cnf.formula import Formula
from gridproof.models.cnf.recipe import STEPS
from gridproof.proving import former
from gridproof.verify.checker.claims import REDUCTIONS
from gridproof.verify.results import CHECKABLE
from tests import oracle
from tests.drawing import fill_puzzle, move_puzzle, seeds
from tests.support import HARDEST_SANSU, RANDOM_SHIFT
from tests.verify.forging import opened

# Never make these again: that they still verify is what shows that old certificates last.
GOLDEN = sorted((Path(__file__).parent / "golden").glob("*.zip"))


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_golden_certificates_verify(path, monkeypatch):
    monkeypatch.setattr(former, "proof_of", None)  # today their own evidence still does
    result = gridproof.verify(path)
    assert result.verified, result.reason
    assert (result.status, result.cost) == (opened(path).status, opened(path).cost)


@pytest.mark.parametrize(
    "name", ["refutation-waves", "refutation-fill", "refutation-guards", "claim-count-refuted"]
)
def test_an_old_certificate_outlives_a_change_of_the_models(name, monkeypatch):
    new = Formula.new
    monkeypatch.setattr(Formula, "new", lambda formula, meaning: new(formula, f"now {meaning}"))
    renewed = []
    proof_of = former.proof_of
    monkeypatch.setattr(former, "proof_of", lambda *asked: renewed.append(name) or proof_of(*asked))
    path = GOLDEN[0].with_stem(name)
    result = gridproof.verify(path)
    assert (result.verified, result.cost, result.count) == (True, opened(path).cost, opened(path).count)
    assert renewed


def test_every_step_and_every_kind_of_evidence_has_a_golden_certificate():
    proofs = [proof for path in GOLDEN for proof in opened(path).proofs]
    assert {step for proof in proofs for step in proof.recipe or []} == set(STEPS)
    assert {proof.evidence for proof in proofs} == {*CHECKABLE, "table"}
    kinds = {step["kind"] for proof in proofs for step in proof.witness}
    assert kinds == {*REDUCTIONS, "order", "equation", "budget"}


def test_verify_needs_no_solver_library():
    script = (
        "import sys; sys.modules.update(ortools=None, pysat=None)\n"
        "from gridproof.cli.commands import run\n"
        "sys.exit(run(['verify', '--explain', *sys.argv[1:]]))"
    )
    done = subprocess.run([sys.executable, "-c", script, *GOLDEN], capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.count("verified: ") == len(GOLDEN)


def test_an_outside_checker_takes_the_formula_and_proof_as_they_are(tmp_path):
    gridproof.prove("sansu", HARDEST_SANSU, output=tmp_path / "c.zip", evidence="refutation")
    [proof] = opened(tmp_path / "c.zip").proofs
    assert proof.reductions == ["classes@1", "order@1"]
    assert dratify.check_proof(dratify.parse_dimacs(proof.formula.decode()), proof.drat.decode()).ok


@pytest.mark.parametrize("seed", seeds(25))
def test_sansu_boards_are_certified(seed, tmp_path):
    tiles = Random(seed).sample(range(1, 10), 9)
    board, plain = [tiles[:3], tiles[3:6], tiles[6:]], seed % 8 == 0
    gridproof.prove("sansu", board, output=tmp_path / "c.zip", evidence="refutation", plain=plain)
    result = gridproof.verify(tmp_path / "c.zip")
    keys = {"moves": "swap", "rules": ["all(sum(line) % 3 == 0 for line in lines)"]}
    assert (result.verified, result.cost, result.start) == (True, oracle.nearest_goals(keys, board)[0], board)
    assert (result.reductions == []) == plain


@pytest.mark.parametrize("seed", seeds(60))
@pytest.mark.parametrize("draw", [fill_puzzle, move_puzzle])
def test_random_puzzles_are_certified(draw, seed, tmp_path):
    keys, board = draw(seed)
    if draw is move_puzzle:
        cost = oracle.nearest_goals(keys, board)[0]
        status = "impossible" if cost is None else "optimal"
    else:
        fills = oracle.fills(keys, board)
        status = "impossible" if not fills else "optimal" if "minimize" in keys else "solved"
        cost = min(fills.values()) if status == "optimal" else None
    refutable = draw is fill_puzzle or cost is not None
    for evidence in [
        None,
        "exhaustion",
        *["refutation"] * refutable,
        *["search"] * (draw is move_puzzle and refutable),
    ]:
        path = tmp_path / f"{evidence}.zip"
        gridproof.prove(gridproof.Puzzle(**keys), board, output=path, evidence=evidence, plain=seed % 4 == 0)
        result = gridproof.verify(path)
        assert (result.verified, result.status, result.cost) == (True, status, cost)


@pytest.mark.parametrize(
    "puzzle, board, options",
    [
        ("shiftit", RANDOM_SHIFT, {"time_limit": 1}),
        ("sansu", HARDEST_SANSU, {"evidence": "parity"}),
        ("sansu", HARDEST_SANSU, {"evidence": "bound"}),
        ("sansu", HARDEST_SANSU, {"max_moves": 4}),
        ("shiftit", "2 1 3\n4 5 6\n7 8 9", {"evidence": "refutation"}),
    ],
)
def test_without_evidence_nothing_is_written(puzzle, board, options, tmp_path):
    (path := tmp_path / "c.zip").write_text("an older file")
    assert gridproof.prove(puzzle, board, output=path, **options).status == "unknown"
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "an older file"
