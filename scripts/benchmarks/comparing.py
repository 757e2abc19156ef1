"""Sansu and magic squares, each beside its textbook model, with the same limit and workers."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from statistics import median
from typing import Any

import gridproof
from benchmarks import textbook
from benchmarks.boards import Board, completion, completions_of_order_9, sansu_boards
from benchmarks.harness import SCRATCH, as_text, benchmark, limited, run, spread, timed
from benchmarks.plot import solved_against_time

Rows = Iterator[tuple[str, str]]

_WORKERS = os.cpu_count() or 1


@dataclass(frozen=True)
class Times:
    """An answer of None stands for a run that met the limit, and that counts as its time."""

    answers: Sequence[Any]
    seconds: Sequence[float]

    def __str__(self) -> str:
        solved, times = sum(answer is not None for answer in self.answers), self.seconds
        figures = f"median {median(times):.3g} s, worst {max(times):.3g} s, total {sum(times):.3g} s"
        return f"{solved} of {len(times)}; {figures}"

    def beside(self, baseline: "Times") -> str:
        pairs = zip(self.answers, baseline.answers, strict=True)
        assert all(None in pair or pair[0] == pair[1] for pair in pairs), "the answers differ"
        middle, total = (f(baseline.seconds) / f(self.seconds) for f in (median, sum))
        least = "at least " * (None in baseline.answers)
        return f"{self}; {least}{middle:.1f}× by median, {total:.1f}× in total"


def _baseline(limit: float, model: Callable[..., Any], boards: Sequence[Any], *more: Any) -> Times:
    return Times(*zip(*(limited(limit, model, board, *more) for board in boards)))


def _ours(limit: float, puzzle: str, boards: Sequence[Any], **keywords: Any) -> Times:
    """In a warm worker, with the reading of the puzzle and the replay of the answer included."""
    solve: Callable[..., gridproof.Result] = partial(gridproof.solve, puzzle, workers=_WORKERS, **keywords)
    solve(boards[0], time_limit=min(limit, 5))
    results, seconds = zip(*(timed(partial(solve, board, time_limit=limit)) for board in boards))
    answers = [r.cost if r.status == "optimal" else (r.board and r.cost is None) or None for r in results]
    return Times(answers, seconds)


@benchmark
def sansu(options: Namespace) -> Rows:
    for side, wanted, limit in (3, 100, 60), (4, 20, 30):
        boards, name = sansu_boards(options, side, wanted), f"{side}×{side}"
        if side == 3:  # too quick to need a limit, or to bear a cold process
            baseline = Times(*zip(*(timed(partial(textbook.sansu, b, side, _WORKERS)) for b in boards)))
        else:
            baseline = _baseline(limit, textbook.sansu, boards, side, _WORKERS)
        yield f"{name}, textbook CP-SAT, {limit} s", str(baseline)
        for backend in "cpsat", "sat", "auto":
            ours = _ours(limit, "sansu", boards, backend=backend, params={"modulus": side})
            yield f"{name} on `{backend}`", ours.beside(baseline)


def _certified(board: Board) -> int | None:
    path, keywords = SCRATCH / "sansu.zip", {"modulus": len(board)}
    proved = gridproof.prove("sansu", board, output=path, evidence="refutation", params=keywords)
    return gridproof.verify(path).cost if proved.status == "optimal" else None


@benchmark
def large_sansu(options: Namespace) -> Rows:
    for side, wanted in (5, 20), (6, 10):
        times = Times(
            *zip(*(timed(partial(_certified, board)) for board in sansu_boards(options, side, wanted)))
        )
        yield f"{side}×{side}: `prove --evidence refutation` and `verify`", str(times)
    for side, wanted in (7, 6), (8, 6), (9, 6):
        boards = sansu_boards(options, side, wanted)
        yield f"{side}×{side} on `auto`", str(_ours(60, "sansu", boards, params={"modulus": side}))
    yield (
        "8×8, whole process",
        spread([run("solve", "sansu", "--set", "modulus=8", board=as_text(sansu_boards(options, 8, 1)[0]))]),
    )
    for side in 20, 50:
        result = gridproof.solve(
            "sansu", sansu_boards(options, side, 1)[0], params={"modulus": side}, time_limit=5
        )
        yield f"{side}×{side}, 5 s", f"{result.cost} swaps, lower bound {result.lower_bound}"


@benchmark
def order_9(options: Namespace) -> Rows:
    boards, limit = completions_of_order_9(options), 20
    times = {"textbook CP-SAT": (baseline := _baseline(limit, textbook.magic, boards, _WORKERS))}
    yield f"{len(boards)} completions, textbook CP-SAT, {limit} s", str(baseline)
    if find_spec("cpmpy"):
        times["CPMpy"] = _baseline(limit, textbook.magic_by_cpmpy, boards, _WORKERS)
        yield "On CPMpy", times["CPMpy"].beside(baseline)
    for backend in "cpsat", "auto":
        times[f"gridproof {backend}"] = ours = _ours(limit, "magic", boards, backend=backend)
        yield f"On `{backend}`", ours.beside(baseline)
    if options.plot:
        solved = {name: [s for s, a in zip(t.seconds, t.answers) if a] for name, t in times.items()}
        solved_against_time(solved, limit, f"{len(boards)} magic square completions of order 9", options.plot)


@benchmark
def squares(options: Namespace) -> Rows:
    for side, share, wanted in (31, 0.3, 5), (101, 0.3, 3), (21, 0.5, 5):
        boards = [completion(side, share, seed) for seed in range(wanted)]
        runs = [run("solve", "magic", board=as_text(board).replace("None", ".")) for board in boards]
        solved = sum(done.code == 0 for done in runs)
        yield f"{side}×{side} with {share:.0%} given, whole process", f"{solved} of {wanted}; {spread(runs)}"
    yield (
        "The first 31×31, textbook CP-SAT, 10 s",
        str(_baseline(10, textbook.magic, [completion(31, 0.3, 0)], _WORKERS)),
    )
    runs = [run("solve", "magic", "--size", side) for side in (498, 499, 500)]
    yield (
        "Empty squares of orders 498 to 500, whole process",
        f"{sum(r.code == 0 for r in runs)} of 3; {spread(runs)}",
    )


@benchmark
def counts(options: Namespace) -> Rows:
    gridproof.count("pandiagonal", size=5, effort=1000)
    yield "Order 4, textbook CP-SAT, 120 s", str(baseline := _baseline(120, textbook.count_magic, [4]))
    counted, seconds = sorted(
        (timed(partial(gridproof.count, "magic", size=4)) for _ in range(5)), key=lambda run: run[1]
    )[2]
    yield (
        f"The {counted.count:,} squares of order 4, median of 5",
        Times([counted.count], [seconds]).beside(baseline),
    )
    done = run("count", "pandiagonal", "--size", 5, "--up-to-symmetry")
    yield "Pandiagonal, order 5, up to symmetry, whole process", f"{done.output.strip()}; {spread([done])}"


@benchmark
def order_5(options: Namespace) -> Rows:
    done = run("count", "magic", "--size", 5, "--up-to-symmetry", "--time-limit", 3600)
    yield "All squares of order 5, up to symmetry, whole process", f"{done.output.strip()}; {spread([done])}"
