"""Fills that are not presets: `auto` beside each back end alone, and beside models written for each genre."""

import json
import re
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any

import gridproof
from benchmarks.harness import EXAMPLES, SCRATCH, Figures, Run, benchmark, run, timed

_BACK_ENDS = "cpsat", "sat", "direct"
_LIMIT = 4  # seconds for a back end alone
_REPEATS = 3

_NUMBERS = 'values = "range(1, n*n + 1)"\n'
_MAGIC = "equal(sum(line) for line in lines)"
_SUMS_DIFFER = "distinct(sum(line) for line in lines)"
_FRANKLIN = [
    _MAGIC,
    "all(sum(line[:4]) == 130 for line in rows + cols)",
    "all(sum(square) == 130 for square in windows(2, 2, wrap=True))",
    "all(sum(side[r][(c + way * min(r, 7 - r)) % 8] for r in range(8)) == 260"
    " for side in (rows, cols) for way in (1, -1) for c in range(8))",
]
_TOUR = (
    "all(abs(where(k)[0] - where(k % (n*n) + 1)[0]) * abs(where(k)[1] - where(k % (n*n) + 1)[1]) == 2"
    " for k in range(1, n*n + 1))"
)
_CONSECUTIVE_SUMS = "max(sum(line) for line in lines) - min(sum(line) for line in lines) == 2 * n + 1"
_ROUGHEST = 'maximize = "sum(abs(a - b) for a, b in neighbours)"\n'


@dataclass(frozen=True)
class _Square:
    """An empty square, for the numbers from 1 on."""

    work: str
    side: int
    rules: list[str]
    verb: str = "solve"
    more_keys: str = ""

    def run(self, *flags: object) -> Run:
        puzzle = SCRATCH / "square.toml"
        puzzle.write_text(
            f"{_NUMBERS}rules = {json.dumps(['distinct(cells)', *self.rules])}\n{self.more_keys}"
        )
        return run(self.verb, puzzle, "--size", self.side, "--json", *flags)

    def is_settled(self, done: Run) -> bool:
        wanted = "optimal" if self.more_keys else "solved"
        return done.code == 0 and json.loads(done.output)["status"] == wanted


_SQUARES = [
    _Square("A Franklin square of order 8", 8, _FRANKLIN),
    _Square("A closed knight's tour of 8×8", 8, [_TOUR]),
    _Square("An antimagic square of order 5", 5, [_SUMS_DIFFER, _CONSECUTIVE_SUMS]),
    _Square("Count the 24,960 heterosquares of order 3", 3, [_SUMS_DIFFER], verb="count"),
    _Square("The roughest magic square of order 4, proved", 4, [_MAGIC], more_keys=_ROUGHEST),
]


@benchmark
def fills(options: Namespace) -> Figures:
    """Whole processes. `auto` has the median of several seeds."""
    for square in _SQUARES:
        square.run()  # compiles, if need be
        runs = [square.run("--seed", seed) for seed in range(_REPEATS)]
        assert all(map(square.is_settled, runs)), "auto left a square unsettled"
        seconds = [each.seconds for each in runs]
        figures = [f"`auto` {median(seconds):.2f} s, worst {max(seconds):.2f} s"]
        for backend in _BACK_ENDS:
            alone = square.run("--backend", backend, "--time-limit", _LIMIT)
            took = f"{alone.seconds:.2f} s" if square.is_settled(alone) else f"over {_LIMIT} s"
            figures.append(f"`{backend}` {took}")
        yield square.work, "; ".join(figures)


def _published(options: Namespace) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each puzzle under `--boards`, with the name of its file, as puzzlekit spells that."""
    for path in sorted(Path(options.boards, "genres").glob("*.jsonl")) if options.boards else []:
        genre = re.sub("(?<=[a-z])(?=[A-Z])", "_", path.stem).lower()
        for line in path.read_text().splitlines():
            yield genre, json.loads(line)


def _solve_line(line: dict[str, Any], backend: str) -> None:
    puzzle = gridproof.Puzzle(**line["puzzle"])
    assert gridproof.solve(puzzle, line["board"], backend=backend).status == "solved"


def _by_puzzlekit(genre: str, line: dict[str, Any]) -> None:
    import puzzlekit

    assert puzzlekit.solve(line["text"], genre).is_solved


def _totals(seconds: list[float]) -> str:
    return f"{sum(seconds):.2f} s in all, median {median(seconds):.3f} s, worst {max(seconds):.2f} s"


@benchmark
def genres(options: Namespace) -> Figures:
    """Published puzzles, from Python, reading included. It adds puzzlekit if that is installed."""
    published = list(_published(options))
    if not published:
        for instance in sorted((EXAMPLES / "gallery").glob("*-1.toml")):
            solve = partial(gridproof.solve, str(instance).replace("-1.toml", ".toml"), instance)
            solve()
            yield f"The gallery's {instance.stem}", f"{timed(solve)[1]:.3f} s"
        return
    solvers = {
        f"`{backend}`": [partial(_solve_line, line, backend) for _, line in published]
        for backend in ("auto", "cpsat")
    }
    if find_spec("puzzlekit"):
        solvers["puzzlekit"] = [partial(_by_puzzlekit, genre, line) for genre, line in published]
    times = {}
    for name, calls in solvers.items():
        for call in calls[::6]:  # imports, and starts the workers
            call()
        times[name] = [timed(call)[1] for call in calls]
        yield f"{len(published)} puzzles on {name}", _totals(times[name])
    behind = max(ours - 2 * alone for ours, alone in zip(times["`auto`"], times["`cpsat`"]))
    yield "The most by which `auto` passes twice the time of `cpsat`", f"{behind:.2f} s"
