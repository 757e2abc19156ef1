"""Making, reading and solving many boards."""

import json
from argparse import Namespace
from collections import Counter
from random import Random

from benchmarks.harness import SCRATCH, Figures, as_text, benchmark, count_exits, run, shuffled, spread

_GENERATE_ARGUMENTS = [
    ("sansu", "--count", 10_000),
    ("sudoku", "--count", 10),
    ("magic", "--size", 5, "--count", 10),
    ("shiftit", "--size", 6, "--distance", 14, "--count", 10),
    ("8puzzle", "--distance", 31, "--count", 2),
]


def _batch(boards: list[list[list[int]]], *words: object) -> str:
    """The figures of one batch of sansu boards, with `words` as further options."""
    (SCRATCH / "boards.jsonl").write_text("".join(json.dumps({"board": board}) + "\n" for board in boards))
    results = SCRATCH / "results.jsonl"
    results.unlink(missing_ok=True)
    done = run("batch", "sansu", SCRATCH / "boards.jsonl", "-o", results, *words)
    statuses = Counter(json.loads(line)["status"] for line in results.read_text().splitlines())
    each = 1000 * done.seconds / len(boards)
    return f"{done.seconds:.1f} s, {each:.2f} ms a board, {done.megabytes:.0f} MB; {dict(statuses)}"


@benchmark
def batch(options: Namespace) -> Figures:
    """The time and memory of large batches."""
    boards = [shuffled(3, seed, first=1) for seed in range(100_000)]
    for count in 10_000, 100_000:
        yield f"{count:,} sansu boards", _batch(boards[:count])
    tiles = (Random(seed).sample(range(1000), 9) for seed in range(10_000))
    yield "10,000 of any tiles below 1,000", _batch([[row[:3], row[3:6], row[6:]] for row in tiles])
    yield "10,000 on `direct`, each with its own search", _batch(boards[:10_000], "--backend", "direct")
    yield "1,000 with `--prove`", _batch(boards[:1000], "--prove", SCRATCH / "proofs")


@benchmark
def generate(options: Namespace) -> Figures:
    """How fast boards are made."""
    for words in _GENERATE_ARGUMENTS:
        run("generate", *words[:-1], 1)  # compiles, if need be
        done = run("generate", *words)
        yield f"`{' '.join(map(str, words))}`", f"{len(done.output.splitlines()):,} in {done.seconds:.1f} s"


@benchmark
def reading(options: Namespace) -> Figures:
    """How soon a board that is too large is refused."""
    large = shuffled(1400, 0)
    texts = [as_text(large), json.dumps(large, separators=(",", ":")), as_text(shuffled(501, 0))]
    texts += ["1\n" * 700_000, "1" * 15_000_000, ("a" * 3000 + "\n") * 3000, ("\t" * 3000 + "\n") * 3000]
    runs = [run("solve", "swapgame", board=text) for text in texts]
    yield f"{len(runs)} boards past the limit", f"{count_exits(runs, 2)} refused; {spread(runs)}"
