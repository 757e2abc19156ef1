"""`compare`: every board on every back end, for each variant."""

import csv
import json
from xml.etree import ElementTree

import pytest

import gridproof
from tests import oracle

BOARDS = [
    [[1, 2, 3], [4, 5, 6], [7, 9, 8]],
    [[2, 1, 3], [4, 5, 6], [7, 8, 9]],
    [[1, 5, 2], [4, 3, 6], [7, 8, 9]],
]
RULES = {"sansu": "lines", "rows": "rows"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "boards.jsonl").write_text("".join(json.dumps({"board": board}) + "\n" for board in BOARDS))
    rule = "all(sum(line) % modulus == 0 for line in rows)"
    (tmp_path / "rows.toml").write_text(f'moves = "swap"\nrules = ["{rule}"]\n[params]\nmodulus = 3\n')
    return tmp_path


def _rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_row_for_each_run(folder, cli):
    words = "--vary", "modulus=3,4", "--against", "rows.toml", "--csv", "runs.csv", "--svg", "runs.svg"
    code, out, _ = cli("compare", "sansu", "boards.jsonl", "--backend", "cpsat,sat", *words)
    rows = _rows(folder / "runs.csv")
    assert code == 0 and len(rows) == 3 * 2 * 2 * 2 and len(out.splitlines()) == 1 + 2 * 2 * 2
    headings = "index puzzle modulus backend status cost lower_bound seconds variables constraints"
    assert list(rows[0]) == headings.split()
    first = min(int(row["index"]) for row in rows)
    for row in rows:
        if row["modulus"] == "4":  # the tiles total 45
            assert row["status"] == "impossible"
            continue
        keys = {"moves": "swap", "rules": [f"all(sum(line) % 3 == 0 for line in {RULES[row['puzzle']]})"]}
        optimum, _ = oracle.nearest_goals(keys, BOARDS[int(row["index"]) - first])
        assert (row["status"], int(row["cost"])) == ("optimal", optimum) and int(row["variables"]) > 0
    assert "rows modulus=3 sat" in "".join(ElementTree.parse(folder / "runs.svg").getroot().itertext())


def test_a_disagreement_exits_with_4(folder, cli):
    """One run that was kept now claims more than is true."""
    words = "compare", "sansu", "boards.jsonl", "--backend", "direct,sat", "-o", "runs"
    assert cli(*words)[0] == 0
    journal = folder / "runs" / "sansu-sat.jsonl"
    first, *others = map(json.loads, journal.read_text().splitlines())
    first["lower_bound"] += 2
    journal.write_text("".join(json.dumps(line) + "\n" for line in [first, *others]))
    code, _, err = cli(*words, "--resume")
    assert code == 4 and "disagreement: board" in err


def test_resume_runs_only_what_is_left(folder, cli):
    words = "compare", "sansu", "boards.jsonl", "--backend", "direct,sat", "--csv", "runs.csv"
    cli(*words)
    whole = _rows(folder / "runs.csv")
    (folder / "runs.csv").unlink()
    journal = folder / "runs.runs" / "sansu-sat.jsonl"
    journal.write_text(journal.read_text().splitlines(keepends=True)[0])
    code, _, err = cli(*words)
    assert code == 2 and "--resume" in err
    assert cli(*words, "--resume")[0] == 0
    again = _rows(folder / "runs.csv")
    assert again[:3] == whole[:3] and [row["cost"] for row in again] == [row["cost"] for row in whole]


def test_text_stays_text_in_a_spreadsheet(folder):
    (folder / "rows.toml").rename(folder / "=1+1.toml")
    gridproof.compare(
        "=1+1.toml", BOARDS[:1], backend="direct", vary={"move_cost": ["-a * -b"]}, csv="runs.csv"
    )
    [row] = _rows(folder / "runs.csv")
    assert (row["puzzle"], row["move_cost"]) == ("'=1+1", "'-a * -b")


def test_each_variant_gets_its_certificates(folder):
    gridproof.compare("sansu", BOARDS, backend="direct", vary={"modulus": [3, 4]}, prove="proofs")
    results = [gridproof.verify(path) for path in folder.glob("proofs/*/*.zip")]
    assert len(results) == 6 and all(result.verified for result in results)


@pytest.mark.parametrize(
    "words, message",
    [
        (["--vary", "modulos=3,5"], "modulus"),
        (["--vary", "modulus"], "--vary"),
        (["--vary", "modulus=3,3"], "only once"),
        (["--backend", "cpsat,glucose"], "unknown back end"),
        (["--csv", "boards.jsonl"], "boards.jsonl"),
        (["--resume"], "--csv"),
    ],
)
def test_a_mistake_is_named_before_any_run(folder, cli, words, message):
    code, out, err = cli("compare", "sansu", "boards.jsonl", *words)
    assert (code, out) == (2, "") and message in err


def test_a_batch_has_stats_on_request(folder, cli):
    _, out, _ = cli("batch", "sansu", "boards.jsonl", "--backend", "sat", "--stats")
    assert all(json.loads(line)["stats"][-1]["variables"] > 0 for line in out.splitlines())


def test_moves_turn_a_fill_puzzle_into_a_move_puzzle():
    board = [[8, 1, 4], [7, 5, 3], [6, 2, 9]]
    optimum, _ = oracle.nearest_goals(
        {"moves": "swap-any", "rules": ["equal(sum(line) for line in lines)"]}, board
    )
    assert gridproof.solve("magic", board, moves="swap-any").cost == optimum
