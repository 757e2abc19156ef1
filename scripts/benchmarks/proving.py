"""Certificates: their cost, and the speed of the checker."""

import zipfile
from argparse import Namespace
from collections import Counter
from functools import partial
from statistics import median

import gridproof
from benchmarks.harness import SCRATCH, Figures, benchmark, run, shuffled, spread, timed
from gridproof.models.grounding import ground_puzzle
from gridproof.models.shape import Rows
from gridproof.proving.samples import all_boards
from gridproof.verify.rup import check_proof

_CERTIFICATE = SCRATCH / "certificate.zip"
_FORMULA = SCRATCH / "formula.cnf"
_PROOF = SCRATCH / "proof.drat"
_HARDEST_SANSU = 5  # the greatest optimum of a 3×3 board


@benchmark
def certificates(options: Namespace) -> Figures:
    """The time and the room that it takes to certify every sansu board."""
    boards = list(all_boards(ground_puzzle(gridproof.load("sansu"), shuffled(3, 0, first=1))))
    hardest: list[Rows] = []
    for evidence in (None, "refutation"):
        proving = verifying = size = 0.0
        kinds = Counter[str | None]()
        for board in boards:
            _, seconds = timed(
                partial(gridproof.prove, "sansu", board, output=_CERTIFICATE, evidence=evidence)
            )
            result = gridproof.verify(_CERTIFICATE)
            proving += seconds
            verifying += result.seconds
            size += _CERTIFICATE.stat().st_size
            kinds[result.evidence] += 1 if result.verified else 0
            if evidence is None and result.cost == _HARDEST_SANSU:
                hardest.append(board)
        figures = f"verified {dict(kinds)}; {proving:.0f} s to prove, {verifying:.0f} s to verify"
        figures += f", {size / 1e6:.1f} MB"
        yield f"All {len(boards):,} sansu boards, evidence {evidence or 'as chosen'}", figures
    for plain in (False, True):
        runs = []
        for hard in hardest:
            gridproof.prove("sansu", hard, output=_CERTIFICATE, evidence="refutation", plain=plain)
            runs.append(run("verify", _CERTIFICATE))
        flag = ", `--plain`" if plain else ""
        yield f"`verify` on the {len(runs)} hardest{flag}, whole process", spread(runs)


def _check_files() -> None:
    """The work that drat-trim does too: read the formula and the proof, and check the proof."""
    lines = _FORMULA.read_bytes().splitlines()
    clauses = [list(map(int, line.split()[:-1])) for line in lines if line[:1] not in b"cp"]
    variables = max(max(map(abs, clause)) for clause in clauses)
    check_proof(clauses, variables, _PROOF.read_bytes(), compiled=True)


@benchmark
def checker(options: Namespace) -> Figures:
    """The speed of the proof checker, beside drat-trim's if that is given."""
    for side, seed, plain in (4, 1, True), (7, 1, False):
        board = shuffled(side, seed, first=1)
        gridproof.prove(
            "sansu",
            board,
            output=_CERTIFICATE,
            evidence="refutation",
            params={"modulus": side},
            plain=plain,
            time_limit=600,
        )
        zipfile.ZipFile(_CERTIFICATE).extractall(SCRATCH)
        checking = median(timed(_check_files)[1] for _ in range(3))
        verifying = median(run("verify", _CERTIFICATE).seconds for _ in range(3))
        figures = f"checker {checking:.2f} s, whole `verify` {verifying:.2f} s"
        if options.drat_trim:
            runs = [run(_FORMULA, _PROOF, program=options.drat_trim) for _ in range(3)]
            verdict = "" if "s VERIFIED" in runs[0].output else " (not verified)"
            figures += f", drat-trim {median(done.seconds for done in runs):.2f} s{verdict}"
        flag = " `--plain`" if plain else ""
        yield f"A proof of {_PROOF.stat().st_size / 1e6:.1f} MB, sansu {side}×{side}{flag}", figures
