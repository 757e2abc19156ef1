"""Certificates: their cost, and the speed of the checker."""

import zipfile
from argparse import Namespace
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median

import gridproof
from benchmarks.harness import (
    EXAMPLES,
    GRIDPROOF,
    SCRATCH,
    Figures,
    benchmark,
    run,
    shuffled,
    spread,
    timed,
)
from gridproof.crosschecking.samples import all_boards
from gridproof.models.grounding import ground_puzzle
from gridproof.models.shape import Rows

_CERTIFICATE = SCRATCH / "certificate.zip"
_FORMULA = SCRATCH / "formula.cnf"
_DRAT = SCRATCH / "proof.drat"
_LRAT = SCRATCH / "proof.lrat"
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


def _median_of_three(*words: object, program: str = GRIDPROOF, accepts: str) -> str:
    runs = [run(*words, program=program) for _ in range(3)]
    verdict = "" if accepts in runs[0].output else " (not verified)"
    return f"{median(done.seconds for done in runs):.2f} s{verdict}"


@benchmark
def checker(options: Namespace) -> Figures:
    """`verify` as a whole process, beside drat-trim and cake_lpr, if those are given."""
    for side, seed, plain in (4, 3, True), (8, 3, False), (9, 2, False):
        board = shuffled(side, seed, first=1)
        params = {"modulus": side}
        gridproof.prove(
            "sansu",
            board,
            output=_CERTIFICATE,
            evidence="refutation",
            params=params,
            plain=plain,
            time_limit=600,
        )
        zipfile.ZipFile(_CERTIFICATE).extractall(SCRATCH)
        figures = f"`verify` {_median_of_three('verify', _CERTIFICATE, accepts='verified:')}"
        figures += f", with `--no-compile` {run('verify', _CERTIFICATE, '--no-compile').seconds:.1f} s"
        peers = ("drat-trim", options.drat_trim, _DRAT), ("cake_lpr", options.cake_lpr, _LRAT)
        for name, program, proof in peers:
            if program:
                figures += (
                    f", {name} {_median_of_three(_FORMULA, proof, program=program, accepts='s VERIFIED')}"
                )
        sizes = f"DRAT {_DRAT.stat().st_size / 1e6:.1f} MB, LRAT {_LRAT.stat().st_size / 1e6:.1f} MB"
        yield f"Sansu {side}×{side}{' `--plain`' if plain else ''}: {sizes}", figures


@benchmark
def claims(options: Namespace) -> Figures:
    """Censuses and counts, as whole processes, and the code that each verdict rests on."""
    sansu = EXAMPLES / "sansu.txt"
    for words in (
        ("sansu", sansu, "--at-least", 4),
        ("sansu", sansu),
        ("sansu", "--census"),
        ("shiftit", "--size", 3, "--census"),
        ("magic", "--size", 4, "--count"),
    ):
        proving = run("prove", *words, "-o", _CERTIFICATE)
        assert proving.code == 0
        verifying = _median_of_three("verify", _CERTIFICATE, accepts="verified:")
        files = gridproof.verify(_CERTIFICATE, compile=False, trusted=True).trusted or []
        lines, used = (sum(file[key] for file in files) for key in ("lines", "used"))
        figures = (
            f"prove {proving.seconds:.2f} s, verify {verifying}, {_CERTIFICATE.stat().st_size / 1e3:.0f} kB"
        )
        command = " ".join(word.name if isinstance(word, Path) else str(word) for word in words)
        yield (
            f"`{command}`",
            f"{figures}; trusts {lines:,} lines in {len(files)} files, {used:,} used",
        )
