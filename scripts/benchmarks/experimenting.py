"""The census, and the limits of the rule language."""

import json
from argparse import Namespace
from functools import partial
from statistics import median

import gridproof
from benchmarks.harness import (
    SCRATCH,
    Figures,
    benchmark,
    count_exits,
    run,
    shuffled,
    spread,
    timed,
    timed_each,
)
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
def census(options: Namespace) -> Figures:
    """The distance of every board of a puzzle."""
    run("census", "shiftit", "--size", 3)  # compiles, if need be
    yield "3×3 Shift It, whole process", spread([run("census", "shiftit", "--size", 3) for _ in range(5)])
    run("census", "pocket-cube")  # compiles the search over a hash table
    run("census", "loopover", "--time-limit", 1)
    two_rows = SCRATCH / "two-rows.toml"
    two_rows.write_text(
        'moves = "shift"\ntarget = [[1, 2, 3, 4], [5, 6, 7, 8], [0, 0, 0, 0], [0, 0, 0, 0]]\n'
    )
    sansu = "sansu", "--size", 4, "--set", "modulus=4", "--time-limit", 600
    run("census", *sansu)  # compiles the search for goals
    for work, words in {
        "The pocket cube": ("pocket-cube",),
        "4×4 colour Loopover": ("loopover",),
        "4×4 sansu modulo 4": sansu,
        "3×4 Shift It": ("shiftit", "--size", "3x4"),
        "The first two rows of 4×4 Shift It": (two_rows,),
    }.items():
        done = run("census", *words, "--json")
        distances = json.loads(done.output)["distances"]
        found = f"{sum(distances):,} boards, at most {len(distances) - 1} moves"
        yield work, f"{found}; {done.seconds:.1f} s, {done.megabytes:.0f} MB"
    certificate = SCRATCH / "census.zip"
    proving, verifying = run("prove", *sansu, "--census", "-o", certificate), run("verify", certificate)
    assert proving.code == verifying.code == 0
    times = f"{proving.seconds:.0f} s and {verifying.seconds:.0f} s, {verifying.megabytes:.0f} MB"
    yield (
        "4×4 sansu, `prove` and `verify`",
        f"{times}; the file has {certificate.stat().st_size / 1e3:.0f} kB",
    )


@benchmark
def costs(options: Namespace) -> Figures:
    """Sansu with a cost for each swap. An n×n board is modulo n."""
    for side, count in (3, 20), (4, 10):
        for cost in "abs(a - b)", "a + b":
            solve = partial(gridproof.solve, "sansu", params={"modulus": side}, move_cost=cost)
            boards = [shuffled(side, seed, first=1) for seed in range(count)]
            timed_each(solve, boards)  # compiles, if need be
            results, seconds = timed_each(solve, boards)
            proved = sum(result.status == "optimal" for result in results)
            times = f"median {median(seconds):.3f} s, worst {max(seconds):.2f} s"
            yield f"{count} of {side}×{side}, cost `{cost}`", f"{proved} proved optimal; {times}"


@benchmark
def limits(options: Namespace) -> Figures:
    """How soon a rule that is too large is refused, and how fast a large board is grounded."""
    runs = [run("solve", "magic", "--size", 3, "--rule", rule) for rule in _TOO_LARGE]
    yield f"{len(runs)} rules past a limit, whole process", f"{count_exits(runs, 2)} refused; {spread(runs)}"
    magic = gridproof.load("magic")
    times = []
    for order in 125, 250, 500:
        _, seconds = timed(partial(ground_puzzle, magic, [[None] * order] * order))
        times.append(f"order {order} in {seconds:.2f} s")
    yield "Grounding `magic`", ", ".join(times)
