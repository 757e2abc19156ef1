"""What the benchmarks share: a table of rows, and ways to time a call or a whole process."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter
from typing import Any, TypeVar

T = TypeVar("T")
Figures = Iterator[tuple[str, str]]
"""Rows of the table: what was measured, and the figures."""
Benchmark = Callable[[Namespace], Figures]

BENCHMARKS: dict[str, Benchmark] = {}
GRIDPROOF = str(Path(sys.executable).with_name("gridproof"))
EXAMPLES = Path(__file__).parents[2] / "examples"
_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(_scratch.name)


def benchmark(function: Benchmark) -> Benchmark:
    """Register the function under its own name."""
    BENCHMARKS[function.__name__.replace("_", "-")] = function
    return function


def timed(call: Callable[[], T]) -> tuple[T, float]:
    """The call's result, and the seconds that it took."""
    started = perf_counter()
    result = call()
    return result, perf_counter() - started


def timed_each(function: Callable[[Any], T], boards: Iterable[Any]) -> tuple[list[T], list[float]]:
    """The function's result for each board, and the seconds for each."""
    outcomes = [timed(partial(function, board)) for board in boards]
    return [result for result, _ in outcomes], [seconds for _, seconds in outcomes]


def limited(seconds: float, function: Callable[..., T], *arguments: object) -> tuple[T | None, float]:
    """The call's result and time, in a child process. If it is stopped, None and the limit."""
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: theirs.send(timed(lambda: function(*arguments)))
    )
    child.start()
    outcome: tuple[T | None, float] = ours.recv() if ours.poll(seconds) else (None, seconds)
    child.kill()
    child.join()
    return outcome


@dataclass(frozen=True)
class Run:
    """What a whole process printed and took. `code` is its exit code."""

    code: int
    output: str
    seconds: float
    megabytes: float


def _peaks(pid: int) -> dict[int, int]:
    """The peak resident kilobytes of a process and of each descendant. Linux only; elsewhere empty."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        children = "".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
        peaks = {pid: int(status.split("VmHWM:")[1].split()[0])}
    except (OSError, IndexError):
        return {}
    for child in children.split():
        peaks |= _peaks(int(child))
    return peaks


def run(*words: object, board: str = "", program: str = GRIDPROOF) -> Run:
    """The whole process, start-up included. Its memory is the sum of its own peak and its workers'."""
    (SCRATCH / "input").write_text(board)
    peaks: dict[int, int] = {}
    with (SCRATCH / "input").open() as stdin, (SCRATCH / "output").open("w") as stdout:
        started = perf_counter()
        process = subprocess.Popen(
            [program, *map(str, words)], stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL
        )
        while process.returncode is None:
            peaks |= _peaks(process.pid)
            try:
                process.wait(0.02)
            except subprocess.TimeoutExpired:
                continue
        seconds = perf_counter() - started
    return Run(process.returncode, (SCRATCH / "output").read_text(), seconds, sum(peaks.values()) / 1024)


def spread(runs: list[Run]) -> str:
    """The median and worst times, and the most memory."""
    seconds = [run.seconds for run in runs]
    megabytes = max(run.megabytes for run in runs)
    return f"median {median(seconds):.2f} s, worst {max(seconds):.2f} s, {megabytes:.0f} MB"


def count_exits(runs: list[Run], code: int) -> int:
    """How many of the runs ended with this exit code."""
    return sum(run.code == code for run in runs)


def require_same(ours: Sequence[object], theirs: Sequence[object]) -> None:
    """Times compare only if the answers agree. None stands for no answer."""
    for a, b in zip(ours, theirs, strict=True):
        assert a is None or b is None or a == b, "the answers differ"


def shuffled(side: int, seed: int, first: int = 0) -> list[list[int]]:
    """A seeded square board of consecutive tiles, from `first` on."""
    tiles = Random(seed).sample(range(first, first + side * side), side * side)
    return [tiles[at : at + side] for at in range(0, len(tiles), side)]


def as_text(board: Sequence[Sequence[int | None]]) -> str:
    """The board as the command reads it."""
    return "".join(" ".join(map(str, row)) + "\n" for row in board)


def machine() -> str:
    """What the figures were measured on."""
    return f"{os.cpu_count()} cores, Python {sys.version.split()[0]}"
