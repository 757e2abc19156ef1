"""How far certificates reach: `prove` and `verify` together, as whole processes."""

import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from math import inf
from random import Random
from statistics import median

from benchmarks.boards import boards_at_distance, listed, random_shift_boards
from benchmarks.harness import SCRATCH, Figures, as_text, benchmark, run, shuffled
from benchmarks.routing import SLIDING, sliding_boards

_CERTIFICATE = SCRATCH / "certificate.zip"
_SECONDS = 60
Board = Sequence[Sequence[int]]


def _certified(words: Sequence[object], board: Board) -> tuple[float, str]:
    """The seconds and the evidence. Without a certificate it took for ever."""
    proving = run("prove", *words, "-", "-o", _CERTIFICATE, "--json", board=as_text(board))
    if proving.code:
        return inf, "none"
    verifying = run("verify", _CERTIFICATE)
    assert verifying.code == 0
    result = json.loads(proving.output)
    return proving.seconds + verifying.seconds, result["evidence"] + (
        "" if result["standalone"] else " of a model"
    )


def _summary(words: Sequence[object], boards: Iterable[Board]) -> str:
    seconds, kinds = zip(*(_certified(words, board) for board in boards))
    in_time = [each for each in seconds if each <= _SECONDS]
    times = f"median {median(seconds):.1f} s, worst {max(in_time, default=inf):.1f} s"
    times += f", {sum(in_time):.0f} s in all"
    return f"{len(in_time)} of {len(seconds)} within a minute; {times}; {dict(Counter(kinds))}"


def _sansu(side: int, *more: str) -> list[str]:
    return ["sansu", "--set", f"modulus={side}", *more]


def _shuffles(side: int, count: int = 10) -> list[Board]:
    return [shuffled(side, seed, first=1) for seed in range(count)]


@benchmark
def certified_korf(options: Namespace) -> Figures:
    """A hundred 15-puzzles: as one batch and one folder, and then each in processes of its own."""
    boards = [line["board"] for line in listed(options, "korf-100.jsonl")] or [
        *islice(sliding_boards(4), 100)
    ]
    lines = "".join(json.dumps({"board": board}) + "\n" for board in boards)
    folder = SCRATCH / "korf"
    proving = run("batch", "swapgame", "-", *SLIDING, "--prove", folder, "--time-limit", 300, board=lines)
    verifying = run("verify", folder)
    figures = f"{verifying.output.count('verified: ')} verified"
    figures += f"; {proving.seconds:.0f} s and {verifying.seconds:.0f} s"
    yield f"{len(boards)} 15-puzzles, by `batch --prove` and `verify`", figures
    yield "The same, one by one", _summary(["swapgame", *SLIDING], boards)


@benchmark
def certified_shifts(options: Namespace) -> Figures:
    """Shift It."""
    yield "Random 4×4", _summary(["shiftit"], random_shift_boards(options, 4, 40))
    for distance in 16, 20:
        yield f"6×6 at distance {distance}", _summary(["shiftit"], boards_at_distance(options, distance, 5))


@benchmark
def certified_sansu(options: Namespace) -> Figures:
    """Random sansu boards whose modulus is their side."""
    yield '4×4 with `move_cost = "a + b"`', _summary(_sansu(4, "--move-cost", "a + b"), _shuffles(4))
    yield "5×5 on the torus", _summary(_sansu(5, "--moves", "swap-torus"), _shuffles(5))
    for side in 8, 9, 10, 12:
        yield f"{side}×{side}", _summary(_sansu(side), _shuffles(side))


def _variants() -> dict[str, tuple[list[str], Board]]:
    def near_sorted(side: int, swaps: int) -> Board:
        tiles = list(range(side * side))
        for cell in Random(0).choices([each for each in tiles if (each + 1) % side], k=swaps):
            tiles[cell], tiles[cell + 1] = tiles[cell + 1], tiles[cell]
        return [tiles[at : at + side] for at in range(0, len(tiles), side)]

    def slider(side: int) -> Board:
        tiles = [2, *[1] * (side * side - 2), 0]
        return [tiles[at : at + side] for at in range(0, len(tiles), side)]

    (SCRATCH / "slide.toml").write_text('moves = "swap"\nguard = "a == 0"\nrules = ["cells[-1] == 2"]')
    fifteen = next(sliding_boards(4))
    return {
        "4×4 `twiddle`": (["twiddle"], shuffled(4, 1)),
        "4×4 `swapgame`": (["swapgame"], shuffled(4, 1)),
        "18×18 `swapgame`, nearly sorted": (["swapgame"], near_sorted(18, 8)),
        "3×3 sorted by any swaps, at the cost `a + b`": (
            ["swapgame", "--moves", "swap-any", "--move-cost", "a + b"],
            shuffled(3, 1, first=1),
        ),
        "4×4 shifts by any amount": (["shiftit", "--moves", "shift-any"], shuffled(4, 1)),
        "4×4 shifts under `always`": (["shiftit", "--always", "r1c1 != 5"], shuffled(4, 1)),
        "4×4 shifts under a guard": (["shiftit", "--guard", "sum(moved) % 5 != 0"], shuffled(4, 1)),
        "4×4 shifts at a cost": (["shiftit", "--move-cost", "2 if 1 in moved else 1"], shuffled(4, 1)),
        "4×4 shifts in four colours": (
            ["swapgame", "--moves", "shift"],
            [[tile // 4 for tile in row] for row in shuffled(4, 1)],
        ),
        "A 15-puzzle at a cost": (["swapgame", *SLIDING, "--move-cost", "1 + (a + b) % 2"], fifteen),
        "5×5 sansu by king's swaps": (_sansu(5, "--moves", "swap-king"), shuffled(5, 1, first=1)),
        "5×5 sansu by any swaps": (_sansu(5, "--moves", "swap-any"), shuffled(5, 1, first=1)),
        "4×4 sansu by shifts": (_sansu(4, "--moves", "shift"), shuffled(4, 1, first=1)),
        "One tile slid across 10×10": ([str(SCRATCH / "slide.toml")], slider(10)),
        "One tile slid across 20×20": ([str(SCRATCH / "slide.toml")], slider(20)),
        "Repair a 4×4 square": (["repair"], shuffled(4, 1, first=1)),
    }


@benchmark
def certified_variants(options: Namespace) -> Figures:
    """Other puzzles, beside the time in which `direct` finds the optimum and says that it is one."""
    for name, (words, board) in _variants().items():
        direct = run(
            "solve", *words, "-", "--backend", "direct", "--json", "--time-limit", 10, board=as_text(board)
        )
        if json.loads(direct.output)["status"] == "optimal":
            seconds, evidence = _certified(words, board)
            yield name, f"`direct` {direct.seconds:.2f} s; {seconds:.1f} s by {evidence}"
        else:
            yield name, "`direct` does not settle it in 10 s"


@benchmark
def bare_checker(options: Namespace) -> Figures:
    """The one file under plain Python, beside `verify`."""
    run("checker", "-o", checker := SCRATCH / "check.pyz")
    for name, words, board in (
        ("6×6 sansu", _sansu(6), shuffled(6, 0, first=1)),
        ("4×4 Shift It", ["shiftit"], shuffled(4, 1)),
        ("A 15-puzzle", ["swapgame", *SLIDING], next(sliding_boards(4))),
        ("4×4 sansu, by refutation", _sansu(4, "--evidence", "refutation"), shuffled(4, 0, first=1)),
    ):
        _certified(words, board)
        bare, full = (
            run("-I", "-S", checker, _CERTIFICATE, program=sys.executable),
            run("verify", _CERTIFICATE),
        )
        assert bare.code == full.code == 0
        yield name, f"{bare.seconds:.1f} s; `verify` {full.seconds:.2f} s"
