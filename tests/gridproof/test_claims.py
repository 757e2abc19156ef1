"""`prove --unique`, `--count`, `--census` and `--at-least`, `--explain`, and the options of `verify`."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

import gridproof
from gridproof.proving import claims
from gridproof.render.explanation import unproved
from gridproof.runtime import kernels
from gridproof.verify import machine
from tests import oracle
from tests.drawing import fill_puzzle, seeds
from tests.mixed import mixed_puzzle
from tests.models.structured import line_sum_puzzle
from tests.support import EXAMPLES, HARDEST_SANSU, RANDOM_SHIFT, ROOT, ground
from tests.verify.forging import is_true, members

GOLDEN = ROOT / "tests" / "verify" / "golden"
SANSU = str(EXAMPLES / "sansu.txt")
CLAIMED = ["status", "cost", "lower_bound", "unique", "count", "distances", "unreachable", "evidence"]


@pytest.fixture
def certify(tmp_path):
    """The result of `prove`, once `verify` has said the same of any file, and brute force has agreed."""
    path = tmp_path / "c.zip"

    def certified(keys, board, **options):
        path.unlink(missing_ok=True)
        result = gridproof.prove(gridproof.Puzzle(**keys), board, output=path, explain=True, **options)
        assert path.exists() == (result.certificate is not None)
        if result.certificate:
            checked = gridproof.verify(path, puzzle=gridproof.Puzzle(**keys), board=board, explain=True)
            assert checked.verified, checked.reason
            assert [getattr(checked, key) for key in CLAIMED] == [getattr(result, key) for key in CLAIMED]
            assert checked.explanation == result.explanation != []
            assert is_true(gridproof.Verification(**checked.to_dict() | {"puzzle": keys}))
        return result

    return certified


def test_claims_about_random_fills(certify):
    seen = Counter()
    for seed in seeds(24):
        keys, board = fill_puzzle(seed)
        fills = oracle.fills(keys, board)
        evidence = "exhaustion" if seed % 2 else None
        assert certify(keys, board, count=True, evidence=evidence).count == len(fills)
        best = min(fills.values()) if fills and "minimize" in keys else None
        ties = sum(cost == best for cost in fills.values())
        assert bool(certify(keys, board, unique=True, evidence=evidence).certificate) == (ties <= 1)
        seen[min(ties, 2)] += 1
        if best is not None:
            assert certify(keys, board, at_least=best - 1).status == "solved"
            assert certify(keys, board, at_least=best + 1).certificate is None
            seen["costs"] += 1
    assert min(seen[kind] for kind in (0, 1, 2, "costs")) >= 2, seen


def test_claims_about_random_plans(certify):
    seen = Counter()
    for seed in seeds(24):
        keys, board = mixed_puzzle(seed)[:2] if seed % 2 else line_sum_puzzle(seed)
        optimum, goals = oracle.nearest_goals(keys, board)
        if (optimum or 0) > 8:
            continue
        assert certify(keys, board, count=True).count == len(goals)
        assert bool(certify(keys, board, unique=True).certificate) == (len(goals) <= 1)
        seen[min(len(goals), 2)] += 1
        if optimum is not None:
            assert certify(keys, board, at_least=optimum).status == "optimal"
            cheaper = certify(keys, board, at_least=optimum + 1)
            assert (cheaper.certificate, cheaper.cost) == (None, optimum)
        if not any("start" in rule for rule in keys.get("always", [])):
            sizes = oracle.layer_sizes(oracle.distances(keys, board))
            assert certify(keys, board, census=True, plain=seed % 4 == 0).distances == sizes
            seen["census"] += 1
    assert min(seen[kind] for kind in (1, 2, "census")) >= 2, seen


def test_no_sansu_board_needs_more_than_five_swaps(cli):
    assert cli("prove", "sansu", "--census", "-o", "c.zip", "--svg", "chart.svg")[0] == 0
    code, out, _ = cli("verify", "c.zip", "--puzzle", "sansu")
    assert code == 0 and out.startswith("verified: no board needs more than 5 moves")
    assert " ".join(str(216 * classes) for classes in (24, 216, 516, 624, 288, 12)) in out
    assert Path("chart.svg").exists()


def test_a_bound_on_a_board_that_is_too_hard_to_solve_best(cli):
    code, out, _ = cli("prove", "shiftit", "b", "--at-least", "12", "-o", "c.zip", "--json", b=RANDOM_SHIFT)
    result = json.loads(out)
    assert (code, result["status"], result["lower_bound"], result["evidence"]) == (0, "solved", 12, "bound")
    assert "lower bound 12, by bound" in cli("verify", "c.zip")[1]


def test_a_false_bound_is_caught_by_its_own_proof_if_the_search_misses_it(tmp_path, monkeypatch):
    def too_dear(instance, search, least):
        unsolved = gridproof.Result(status="unknown")
        return claims.Statement(unsolved, claims.claim_of(instance, unsolved, lower_bound=least))

    monkeypatch.setattr(claims, "_at_least", too_dear)
    result = gridproof.prove("sansu", HARDEST_SANSU, output=tmp_path / "c.zip", at_least=6)
    assert (result.cost, result.certificate, list(tmp_path.iterdir())) == (5, None, [])


@pytest.mark.parametrize("claim, words", [(["--at-least", "6"], "costs 5"), (["--unique"], "not unique")])
def test_a_false_claim_exits_with_1_and_writes_nothing(claim, words, cli):
    code, out, err = cli("prove", "sansu", SANSU, *claim, "-o", "c.zip")
    assert (code, Path("c.zip").exists()) == (1, False) and out.startswith("5\n") and words in err


@pytest.mark.parametrize(
    "words, message",
    [
        (["sansu", SANSU, "--unique", "--count"], "one of the claims"),
        (["magic", "--size", "3", "--census"], "a census is of a move puzzle"),
        (["magic", "--size", "3", "--at-least", "2"], "bounds a cost"),
        (["magic", "--size", "3", "--maximize", "cells[0]", "--at-least", "2"], "bounds a cost"),
        (["shiftit", "--size", "4", "--census"], "takes up to 5,000,000 boards"),
        (["sansu", "--census", "--html", "page.html"], "--svg draws"),
    ],
)
def test_a_claim_that_does_not_apply_is_refused(words, message, cli):
    code, _, err = cli("prove", *words, "-o", "c.zip")
    assert code == 2 and message in err


def test_several_files_and_folders(cli):
    Path("all/inner").mkdir(parents=True)
    shutil.copy(GOLDEN / "bound-cuts.zip", "all/a.zip")
    shutil.copy(GOLDEN / "solved.zip", "all/inner/b.ZIP")
    code, out, err = cli("verify", "all", "all/a.zip")
    assert code == 0 and out.count("verified: ") == 3 and "3 verified" in err
    assert cli("verify", "all", "--puzzle", "sansu")[0] == 1
    Path("all/broken.zip").write_text("no zip")
    Path("all/notes.txt").write_text("")
    code, out, err = cli("verify", "all", "--json")
    assert [json.loads(line)["verified"] for line in out.splitlines()] == [True, False, True]
    assert code == 2 and "notes.txt" in err
    Path("none").mkdir()
    assert cli("verify", "none")[0] == 2


def test_a_certificate_about_something_else_is_rejected(cli):
    cli("prove", "sansu", SANSU, "-o", "c.zip")
    reworded = 'moves = "swap"\nrules = ["all(sum(x) % 3 == 0 for x in lines)"]'
    assert cli("verify", "c.zip", "--puzzle", "p.toml", "--board", SANSU, **{"p.toml": reworded})[0] == 0
    others = {
        "another board": ["--board", "other"],
        "the rules differ": ["--puzzle", "sansu", "--set", "modulus=9"],
        "the moves differ": ["--puzzle", "king.toml"],
        "the costs differ": ["--puzzle", "dear.toml"],
        "another kind of puzzle": ["--puzzle", "magic"],
    }
    Path("other").write_text("1 2 3\n4 5 6\n7 9 8\n")
    Path("king.toml").write_text(reworded.replace("swap", "swap-king"))
    Path("dear.toml").write_text(reworded + '\nmove_cost = "2"')
    for words, flags in others.items():
        code, out, _ = cli("verify", "c.zip", *flags)
        assert code == 1 and words in out.splitlines()[0]
    assert cli("verify", "c.zip", "--puzzle", "sansoo")[0] == 2


def test_the_trusted_code_is_what_ran(monkeypatch):
    def files(name, **options):
        result = gridproof.verify(GOLDEN / f"{name}.zip", trusted=True, **options)
        assert result.verified and all(0 < file["used"] <= file["lines"] for file in result.trusted)
        return {file["file"]: file["lines"] for file in result.trusted}

    for name in "3-cut", "3-group", "3-search-cuts", "3-refutation-swaps", "3-census":
        alone = files(name, compile=False)
        others = {file for file in alone if not file.startswith("verify/checker/")}
        assert others <= {"verify/certificate.py", "verify/machine.py", "runtime/threads.py"}
        lines = (ROOT / "verify/checker/claims.py").read_text().splitlines()
        assert alone["verify/checker/claims.py"] == len(lines)
    assert {"models/cnf/recipe.py", "models/grounding.py"} <= files("3-model").keys()
    monkeypatch.setattr(machine, "_MOST_INTERPRETED", 0)
    assert {"runtime/kernels/compiler.py", "verify/checker/tree.py"} <= files("3-search-costs").keys()
    monkeypatch.setattr(kernels.Compiled, "__call__", None)
    for name in "refutation-histories", "refutation-tracks":
        assert "verify/checker/lrat.py" in files(name, compile=False)


def test_the_explanation_of_sansu_names_the_boundaries():
    """Row 1 sums to 6 and rows 1 to 2 to 21, so only columns are wrong: 12 is right, and 12 + 16 is not."""
    text = "\n".join(gridproof.solve("sansu", [[1, 2, 3], [4, 5, 6], [7, 9, 8]], explain=True).explanation)
    assert "boundary after column 2" in text and "is 1 modulo 3" in text and text.count("boundary") == 1
    assert "refutation" not in text


def test_the_explanation_of_a_refutation_gives_its_size(tmp_path):
    text = "\n".join(
        gridproof.prove(
            "sansu", HARDEST_SANSU, output=tmp_path / "c.zip", explain=True, evidence="refutation"
        ).explanation
    )
    steps = members((tmp_path / "c.zip").read_bytes())["proof.lrat"].count(b"\n")
    assert "at least 4 moves" in text and "a plan of at most 4 moves" in text and f"{steps:,} steps" in text


def test_the_explanation_of_an_impossible_fill_is_a_checked_clash(cli):
    board = "1 2 . .\n. . 3 .\n. . 4 .\n2 . . .\n"
    clash = "r1c1 = 1, r1c2 = 2, r2c3 = 3 and r3c3 = 4 and meets `distinct(row 1)` and `distinct(column 3)`."
    assert clash in cli("prove", "latin", "b", "--explain", "-o", "c.zip", b=board)[1]
    assert clash in cli("verify", "c.zip", "--explain")[1]


def test_an_explanation_says_what_is_not_proved():
    result = gridproof.solve("shiftit", RANDOM_SHIFT, explain=True, time_limit=0.5)
    assert any("a plan has at least" in paragraph for paragraph in result.explanation)
    assert result.explanation[-1].startswith("It is not known whether")


def test_uniqueness_that_has_no_proof_is_left_to_the_solvers_word():
    square = gridproof.Result(status="solved", board=[[1]], unique=True)
    paragraphs = unproved(ground("magic", [[None]]), square, None, "time ran out")
    assert paragraphs[-1].startswith("That no other answer is as good rests on the solver's word")
