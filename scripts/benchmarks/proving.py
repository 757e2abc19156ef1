"""Certificates: their cost, and the speed of the checker."""

import zipfile
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from functools import partial
from statistics import median

import gridproof
from benchmarks.harness import SCRATCH, benchmark, run, shuffled, spread, timed
from gridproof.generating.samples import all_boards
from gridproof.models.grounding import ground_puzzle
from gridproof.models.shape import Rows
from gridproof.verify.rup import check_proof

_CERTIFICATE = SCRATCH / "certificate.zip"


@benchmark
def certificates(options: Namespace) -> Iterator[tuple[str, str]]:
    boards = list(all_boards(ground_puzzle(gridproof.load("sansu"), shuffled(3, 0, first=1))))
    hardest: list[Rows] = []
    for evidence in (None, "refutation"):
        proving = verifying = size = 0.0
        kinds = Counter[str | None]()
        for board in boards:
            proving += timed(
                partial(gridproof.prove, "sansu", board, output=_CERTIFICATE, evidence=evidence)
            )[1]
            result = gridproof.verify(_CERTIFICATE)
            verifying, size = verifying + result.seconds, size + _CERTIFICATE.stat().st_size
            kinds[result.evidence] += result.verified
            hardest += [board] * (result.cost == 5 and evidence is None)
        figures = f"verified {dict(kinds)}; {proving:.0f} s to prove, {verifying:.0f} s to verify"
        figures += f", {size / 1e6:.1f} MB"
        yield f"All {len(boards):,} sansu boards, evidence {evidence or 'as chosen'}", figures
    for plain in (False, True):
        runs = []
        for hard in hardest:
            gridproof.prove("sansu", hard, output=_CERTIFICATE, evidence="refutation", plain=plain)
            runs.append(run("verify", _CERTIFICATE))
        yield f"`verify` on the {len(runs)} hardest{', `--plain`' * plain}, whole process", spread(runs)


@benchmark
def checker(options: Namespace) -> Iterator[tuple[str, str]]:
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
        formula, proof = SCRATCH / "formula.cnf", SCRATCH / "proof.drat"

        def ours() -> None:
            lines = (SCRATCH / "formula.cnf").read_bytes().splitlines()
            clauses = [list(map(int, line.split()[:-1])) for line in lines if line[:1] not in b"cp"]
            variables = max(max(map(abs, clause)) for clause in clauses)
            check_proof(clauses, variables, (SCRATCH / "proof.drat").read_bytes(), compiled=True)

        figures = f"checker {median(timed(ours)[1] for _ in range(3)):.2f} s"
        figures += f", whole `verify` {median(run('verify', _CERTIFICATE).seconds for _ in range(3)):.2f} s"
        if options.drat_trim:
            runs = [run(formula, proof, program=options.drat_trim) for _ in range(3)]
            verdict = "" if "s VERIFIED" in runs[0].output else " (not verified)"
            figures += f", drat-trim {median(r.seconds for r in runs):.2f} s{verdict}"
        yield (
            f"A proof of {proof.stat().st_size / 1e6:.1f} MB, sansu {side}×{side}{' `--plain`' * plain}",
            figures,
        )
