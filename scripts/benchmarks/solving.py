"""The contest problems: start-up, agreement of the back ends, and control."""

import os
import signal
import subprocess
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from statistics import mean
from time import sleep

import gridproof
from benchmarks.harness import EXAMPLES, GRIDPROOF, SCRATCH, as_text, benchmark, run, shuffled, spread, timed

_BACKENDS = ("cpsat", "sat", "direct", "auto")


@benchmark
def examples(options: Namespace) -> Iterator[tuple[str, str]]:
    for name in ("sansu", "magic", "shiftit"):
        yield (
            f"The {name} example, whole process",
            spread([run("solve", name, EXAMPLES / f"{name}.txt") for _ in range(10)]),
        )


@benchmark
def agreement(options: Namespace) -> Iterator[tuple[str, str]]:
    for name in ("sansu", "magic"):
        report = gridproof.crosscheck(name, all=True)
        found = f"distances {report.distances}" if report.distances else f"{report.statuses}"
        answered = f"each of {len(report.decided)} runs answered {min(report.decided.values()):,}"
        yield (
            f"`crosscheck {name} --all`",
            f"agree: {report.agree}; {answered}; {found}; {report.seconds:.0f} s",
        )


@benchmark
def construction(options: Namespace) -> Iterator[tuple[str, str]]:
    solve = partial(gridproof.solve, "shiftit", backend="constructive")
    results, seconds = timed(lambda: [solve(shuffled(6, seed)) for seed in range(10_000)])
    costs = [result.cost for result in results if result.cost is not None]
    yield (
        "10,000 random 6×6 boards",
        f"{len(costs):,} solved, mean {mean(costs):.1f} moves, worst {max(costs)}; {seconds:.0f} s",
    )


@benchmark
def control(options: Namespace) -> Iterator[tuple[str, str]]:
    (board := SCRATCH / "board.txt").write_text(as_text(shuffled(6, 0)))
    limited = [run("solve", "shiftit", board, "--backend", name, "--time-limit", 3) for name in _BACKENDS]
    limited += [
        run("solve", "magic", "--size", 40, "--backend", name, "--time-limit", 3) for name in _BACKENDS
    ]
    yield "`--time-limit 3` on each back end, whole process", f"worst {max(r.seconds for r in limited):.2f} s"
    delays = []
    for name in _BACKENDS:
        words = [GRIDPROOF, "solve", "shiftit", str(board), "--backend", name, "--time-limit", "60"]
        process = subprocess.Popen(
            words,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        sleep(4)
        os.killpg(process.pid, signal.SIGINT)
        delays.append(timed(process.wait))
    yield (
        "Ctrl-C on each back end",
        f"exit {sorted({code for code, _ in delays})}, worst {max(s for _, s in delays):.2f} s",
    )
