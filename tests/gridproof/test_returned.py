"""What a cluster returns is checked. The cluster here runs its jobs in this process, and then tampers."""

import json
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest

import gridproof
from gridproof.models.errors import CheckFailed
from tests.support import HARDEST_SANSU

REMOTE = "--scheduler", "127.0.0.1:1"


def plant(monkeypatch, tamper):
    def run(jobs, clock):
        for job in jobs:
            yield job, tamper(job.function(*job.arguments))

    cluster = nullcontext(SimpleNamespace(run=run, capacity=1))
    for module in "batching.run", "counting.parts":
        monkeypatch.setattr(f"gridproof.{module}.Cluster", lambda address: cluster)


def with_keys(**keys):
    def tamper(outcome):
        line = json.loads(outcome.line) | keys
        return outcome._replace(line=json.dumps(line), status=line["status"])

    return tamper


@pytest.mark.parametrize(
    "keys",
    [
        {"moves": ["r1c1-r1c2"] * 5},
        {"cost": 4, "lower_bound": 4},
        {"lower_bound": 3},
        {"board": HARDEST_SANSU},
        {"board": 7},
        {"index": 1},
        {"evidence": "bound"},
        {"unique": False},
        {"status": "impossible", "board": None, "cost": None, "evidence": "parity"},
    ],
)
def test_a_wrong_result_is_a_failed_check(keys, monkeypatch, cli):
    plant(monkeypatch, with_keys(**keys))
    code, out, _ = cli("batch", "sansu", "b", *REMOTE, b=json.dumps({"board": HARDEST_SANSU}))
    assert (code, json.loads(out)["status"]) == (4, "error")


@pytest.mark.parametrize(
    "words, board",
    [
        (["shiftit", "--notation", "loopover"], "B A\nC D"),
        (["shiftit", "--prove", "proofs"], "B A\nC D"),
        (["latin", "--unique"], "1 . .\n. . .\n. . ."),
        (["magic"], ". .\n. ."),
    ],
)
def test_a_right_result_passes(words, board, monkeypatch, cli):
    plant(monkeypatch, with_keys())
    assert cli("batch", *words, "b", *REMOTE, b=board)[0] == 0


def test_the_certificate_of_another_board(monkeypatch, cli, tmp_path):
    gridproof.prove("swapgame", [[1, 3, 2]], output=tmp_path / "other.zip")
    plant(monkeypatch, lambda outcome: outcome._replace(certificate=(tmp_path / "other.zip").read_bytes()))
    code, _, err = cli("batch", "swapgame", "b", "--prove", "proofs", *REMOTE, b='{"board": [[2, 1, 3]]}')
    assert code == 4 and "another puzzle or board" in err
    assert not list((tmp_path / "proofs").iterdir())


@pytest.mark.parametrize("keys", [{"count": -1}, {"complete": False}, {"count": 1, "board": [[1] * 4]}])
def test_a_wrong_part_of_a_count(keys, monkeypatch):
    plant(monkeypatch, lambda counted: replace(counted, **keys))
    with pytest.raises(CheckFailed, match="wrong part"):
        gridproof.count("latin", size=2, scheduler=REMOTE[1])
