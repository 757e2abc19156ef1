"""Sansu and magic squares, each beside its textbook model, with the same limit and workers."""

import os
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import gridproof
from benchmarks import textbook
from benchmarks.boards import Board, completion, completions_of_order_9, sansu_boards
from benchmarks.harness import (
    EXAMPLES,
    SCRATCH,
    Figures,
    as_text,
    benchmark,
    count_exits,
    limited,
    require_same,
    run,
    spread,
    timed,
    timed_each,
)
from gridproof.render.charts import solved_against_time

_WORKERS = os.cpu_count() or 1


@dataclass(frozen=True)
class Times:
    """A solver's runs. An answer of None stands for a run that met the limit, which counts as its time."""

    answers: Sequence[Any]
    seconds: Sequence[float]

    def __str__(self) -> str:
        solved = sum(answer is not None for answer in self.answers)
        times = self.seconds
        figures = f"median {median(times):.3g} s, worst {max(times):.3g} s, total {sum(times):.3g} s"
        return f"{solved} of {len(times)}; {figures}"

    def seconds_of_solved(self) -> list[float]:
        """The times of the runs that gave an answer."""
        return [seconds for seconds, answer in zip(self.seconds, self.answers) if answer]

    def beside(self, baseline: "Times") -> str:
        """These times, and how many times faster they are than the baseline's."""
        require_same(self.answers, baseline.answers)
        by_median = median(baseline.seconds) / median(self.seconds)
        in_total = sum(baseline.seconds) / sum(self.seconds)
        least = "at least " if None in baseline.answers else ""
        return f"{self}; {least}{by_median:.1f}× by median, {in_total:.1f}× in total"


def _baseline(limit: float, model: Callable[..., Any], boards: Sequence[Any], *more: Any) -> Times:
    """A textbook model on each board, in a process that is stopped at the limit."""
    answers, seconds = zip(*(limited(limit, model, board, *more) for board in boards))
    return Times(answers, seconds)


def _answer_of(result: gridproof.Result) -> int | bool | None:
    """As the textbook models answer: the optimum, True for a fill that has no cost, or else None."""
    if result.status == "optimal":
        return result.cost
    if result.board and result.cost is None:
        return True
    return None


def _ours(limit: float, puzzle: str, boards: Sequence[Any], **keywords: Any) -> Times:
    """In a warm worker, with the reading of the puzzle and the replay of the answer included."""
    solve: Callable[..., gridproof.Result] = partial(gridproof.solve, puzzle, workers=_WORKERS, **keywords)
    solve(boards[0], time_limit=min(limit, 5))
    results, seconds = timed_each(partial(solve, time_limit=limit), boards)
    return Times([_answer_of(result) for result in results], seconds)


@benchmark
def sansu(options: Namespace) -> Figures:
    """Small sansu boards on each back end."""
    for side, wanted, limit in (3, 100, 60), (4, 20, 30):
        boards = sansu_boards(options, side, wanted)
        name = f"{side}×{side}"
        if side == 3:  # too quick to need a limit, or to bear a cold process
            baseline = Times(*timed_each(partial(textbook.sansu, modulus=side, workers=_WORKERS), boards))
        else:
            baseline = _baseline(limit, textbook.sansu, boards, side, _WORKERS)
        yield f"{name}, textbook CP-SAT, {limit} s", str(baseline)
        for backend in "cpsat", "sat", "auto":
            ours = _ours(limit, "sansu", boards, backend=backend, params={"modulus": side})
            yield f"{name} on `{backend}`", ours.beside(baseline)


def _certified(board: Board) -> int | None:
    """The optimum of a sansu board, proved by refutation and verified."""
    path = SCRATCH / "sansu.zip"
    proved = gridproof.prove(
        "sansu", board, output=path, evidence="refutation", params={"modulus": len(board)}
    )
    return gridproof.verify(path).cost if proved.status == "optimal" else None


@benchmark
def large_sansu(options: Namespace) -> Figures:
    """Sansu boards that are past the textbook model."""
    for side, wanted in (5, 20), (6, 10):
        times = Times(*timed_each(_certified, sansu_boards(options, side, wanted)))
        yield f"{side}×{side}: `prove --evidence refutation` and `verify`", str(times)
    for side, wanted in (7, 6), (8, 6), (9, 6):
        boards = sansu_boards(options, side, wanted)
        yield f"{side}×{side} on `auto`", str(_ours(60, "sansu", boards, params={"modulus": side}))
    board = sansu_boards(options, 8, 1)[0]
    yield "8×8, whole process", spread([run("solve", "sansu", "--set", "modulus=8", board=as_text(board))])
    for side in 20, 50:
        board = sansu_boards(options, side, 1)[0]
        result = gridproof.solve("sansu", board, params={"modulus": side}, time_limit=5)
        yield f"{side}×{side}, 5 s", f"{result.cost} swaps, lower bound {result.lower_bound}"


@benchmark
def order_9(options: Namespace) -> Figures:
    """Completing magic squares of order 9."""
    boards = completions_of_order_9(options)
    limit = 20
    baseline = _baseline(limit, textbook.magic, boards, _WORKERS)
    times = {"textbook CP-SAT": baseline}
    yield f"{len(boards)} completions, textbook CP-SAT, {limit} s", str(baseline)
    if find_spec("cpmpy"):
        times["CPMpy"] = _baseline(limit, textbook.magic_by_cpmpy, boards, _WORKERS)
        yield "On CPMpy", times["CPMpy"].beside(baseline)
    for backend in "cpsat", "auto":
        ours = _ours(limit, "magic", boards, backend=backend)
        times[f"gridproof {backend}"] = ours
        yield f"On `{backend}`", ours.beside(baseline)
    if options.plot:
        solved = {name: runs.seconds_of_solved() for name, runs in times.items()}
        Path(options.plot).write_text(solved_against_time(solved, len(boards)), encoding="utf-8")


@benchmark
def squares(options: Namespace) -> Figures:
    """Large magic squares, partly given or empty."""
    for side, share, wanted in (31, 0.3, 5), (101, 0.3, 3), (21, 0.5, 5):
        boards = [completion(side, share, seed) for seed in range(wanted)]
        runs = [run("solve", "magic", board=as_text(board).replace("None", ".")) for board in boards]
        solved = count_exits(runs, 0)
        yield f"{side}×{side} with {share:.0%} given, whole process", f"{solved} of {wanted}; {spread(runs)}"
    baseline = _baseline(10, textbook.magic, [completion(31, 0.3, 0)], _WORKERS)
    yield "The first 31×31, textbook CP-SAT, 10 s", str(baseline)
    runs = [run("solve", "magic", "--size", side) for side in (498, 499, 500)]
    yield "Empty squares of orders 498 to 500, whole process", f"{count_exits(runs, 0)} of 3; {spread(runs)}"


@benchmark
def counts(options: Namespace) -> Figures:
    """Counting small magic squares."""
    gridproof.count("pandiagonal", size=5, effort=1000)  # compiles, if need be
    baseline = _baseline(120, textbook.count_magic, [4])
    yield "Order 4, textbook CP-SAT, 120 s", str(baseline)
    results, seconds = zip(*(timed(partial(gridproof.count, "magic", size=4)) for _ in range(5)))
    found = results[0].count
    ours = Times([found], [median(seconds)])
    yield f"The {found:,} squares of order 4, median of 5", ours.beside(baseline)
    done = run("count", "pandiagonal", "--size", 5, "--up-to-symmetry")
    yield "Pandiagonal, order 5, up to symmetry, whole process", f"{done.output.strip()}; {spread([done])}"


@benchmark
def order_5(options: Namespace) -> Figures:
    """Counting every magic square of order 5."""
    done = run("count", "magic", "--size", 5, "--up-to-symmetry", "--time-limit", 3600)
    yield "All squares of order 5, up to symmetry, whole process", f"{done.output.strip()}; {spread([done])}"
    for centre in 1, 7, 13:
        rows = [["."] * 5 for _ in range(5)]
        rows[2][2] = str(centre)
        done = run("count", "magic", "-", board="\n".join(map(" ".join, rows)))
        yield f"Those with {centre} in the centre", f"{done.output.strip()}; {spread([done])}"


_PFEFFERMANN = """
    56 34 8 57 18 47 9 31  33 20 54 48 7 29 59 10  26 43 13 23 64 38 4 49  19 5 35 30 53 12 46 60
    15 25 63 2 41 24 50 40  6 55 17 11 36 58 32 45  61 16 42 52 27 1 39 22  44 62 28 37 14 51 21 3
"""
_INKALA = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
BIMAGIC = "equal(sum(x * x for x in line) for line in lines)"


def bimagic_completion(seed: int) -> list[list[int | None]]:
    """Sixteen cells of Pfeffermann's square."""
    kept = Random(seed).sample(range(64), 16)
    tiles = [int(tile) if cell in kept else None for cell, tile in enumerate(_PFEFFERMANN.split())]
    return [tiles[first : first + 8] for first in range(0, 64, 8)]


@benchmark
def specialists(options: Namespace) -> Figures:
    """Whole processes on Pfeffermann's bimagic square of 1890, Inkala's sudoku of 2012, and others."""
    texts = [as_text(bimagic_completion(seed)) for seed in range(5)]
    runs = [run("solve", "magic", "-", "--rule", BIMAGIC, "--time-limit", 20, board=text) for text in texts]
    yield "5 bimagic squares of order 8, from 16 givens", f"{count_exits(runs, 0)} solved; {spread(runs)}"
    yield "List the Latin squares of order 5", spread([run("list", "latin", "--size", 5)])
    draw = Random(0)
    tiles = [f"{draw.randrange(99)}/7" if draw.random() < 0.5 else "." for _ in range(900)]
    done = run("solve", "anymagic", "-", board=" ".join(tiles))
    yield "`anymagic` of order 30, half given", f"exit {done.code}; {spread([done])}"
    example = (EXAMPLES / "sudoku.txt").read_text()
    for name, board in ("the example", example), ("Inkala's", " ".join(_INKALA)):
        yield f"The steps of {name} sudoku", spread([run("solve", "sudoku", "-", "--explain", board=board)])
