"""The contest problems: start-up, agreement of the back ends, and control."""

import os
import signal
import subprocess
from argparse import Namespace
from functools import partial
from pathlib import Path
from statistics import mean
from time import sleep

import gridproof
from benchmarks.harness import (
    EXAMPLES,
    GRIDPROOF,
    SCRATCH,
    Figures,
    as_text,
    benchmark,
    run,
    shuffled,
    spread,
    timed,
)

_BACKENDS = ("cpsat", "sat", "direct", "auto")


@benchmark
def examples(options: Namespace) -> Figures:
    """The three contest examples, whose time is mostly start-up."""
    for name in ("sansu", "magic", "shiftit"):
        runs = [run("solve", name, EXAMPLES / f"{name}.txt") for _ in range(10)]
        yield f"The {name} example, whole process", spread(runs)


@benchmark
def agreement(options: Namespace) -> Figures:
    """Whether the back ends agree on every board of the small puzzles."""
    for name in ("sansu", "magic"):
        report = gridproof.crosscheck(name, all=True)
        found = f"distances {report.distances}" if report.distances else f"{report.statuses}"
        answered = f"each of {len(report.decided)} runs answered {min(report.decided.values()):,}"
        figures = f"agree: {report.agree}; {answered}; {found}; {report.seconds:.0f} s"
        yield f"`crosscheck {name} --all`", figures


@benchmark
def construction(options: Namespace) -> Figures:
    """The lengths of the Shift It plans that are built without search."""
    solve = partial(gridproof.solve, "shiftit", backend="constructive")
    results, seconds = timed(lambda: [solve(shuffled(6, seed)) for seed in range(10_000)])
    costs = [result.cost for result in results if result.cost is not None]
    figures = f"{len(costs):,} solved, mean {mean(costs):.1f} moves, worst {max(costs)}; {seconds:.0f} s"
    yield "10,000 random 6×6 boards", figures


def _interrupt(board: Path, backend: str) -> tuple[int, float]:
    """Press Ctrl-C during a long search. Returns the exit code, and the seconds until the exit."""
    process = subprocess.Popen(
        [GRIDPROOF, "solve", "shiftit", str(board), "--backend", backend, "--time-limit", "60"],
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    sleep(4)
    os.killpg(process.pid, signal.SIGINT)
    return timed(process.wait)


@benchmark
def control(options: Namespace) -> Figures:
    """How promptly each back end obeys a time limit and Ctrl-C."""
    board = SCRATCH / "board.txt"
    board.write_text(as_text(shuffled(6, 0)))
    runs = [
        run("solve", *problem, "--backend", backend, "--time-limit", 3)
        for problem in [("shiftit", board), ("magic", "--size", "40")]
        for backend in _BACKENDS
    ]
    worst = max(done.seconds for done in runs)
    yield "`--time-limit 3` on each back end, whole process", f"worst {worst:.2f} s"
    codes, delays = zip(*(_interrupt(board, backend) for backend in _BACKENDS))
    yield "Ctrl-C on each back end", f"exit {sorted(set(codes))}, worst {max(delays):.2f} s"
