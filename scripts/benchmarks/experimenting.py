"""The census, and the limits of the rule language."""

import json
from argparse import Namespace
from collections.abc import Iterator
from functools import partial

import gridproof
from benchmarks.harness import benchmark, run, spread, timed
from gridproof.models.grounding import ground_puzzle

_TOO_LARGE = [
    "9**9**9 == 1",
    "all(cells[0] != i + j for i in range(10**6) for j in range(10**6))",
    "all(cells[0] != i for i in range(10**5) for j in range(10**5))",
    "any(abs(cells[0] - i) * cells[1] % 7 in [i, 2] for i in range(10**5))",
    "sum(sum(cells * 1000) for i in range(10**4)) == 1",
    "all(max(cells * 1000) > i for i in range(10**4))",
    "all(is_prime(10**23 + i) for i in range(10**5))",
    "all([1 for a in range(1000) for b in range(1000) for c in range(1000)])",
    "len([zip(range(10**4), range(10**4)) for i in range(10**4)]) == 1",
    "distinct([i, cells[0]] for i in range(10**4))",
    "(" * 5000 + "1" + ")" * 5000,
]


@benchmark
def census(options: Namespace) -> Iterator[tuple[str, str]]:
    run("census", "shiftit", "--size", 3)  # compiles, if need be
    yield "3×3 Shift It, whole process", spread([run("census", "shiftit", "--size", 3) for _ in range(5)])
    done = run("census", "loopover", "--time-limit", 600, "--json")
    distances = json.loads(done.output)["distances"]
    found = f"{sum(distances):,} boards, at most {len(distances) - 1} moves"
    yield "4×4 colour Loopover", f"{found}; {done.seconds:.0f} s, {done.megabytes:.0f} MB"


@benchmark
def limits(options: Namespace) -> Iterator[tuple[str, str]]:
    runs = [run("solve", "magic", "--size", 3, "--rule", rule) for rule in _TOO_LARGE]
    yield (
        f"{len(runs)} rules past a limit, whole process",
        f"{sum(r.code == 2 for r in runs)} refused; {spread(runs)}",
    )
    magic = gridproof.load("magic")
    times = {n: timed(partial(ground_puzzle, magic, [[None] * n] * n))[1] for n in (125, 250, 500)}
    yield (
        "Grounding `magic`",
        ", ".join(f"order {order} in {seconds:.2f} s" for order, seconds in times.items()),
    )
