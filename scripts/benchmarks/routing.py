"""Move puzzles that no special method knows, each solved by a whole process."""

import json
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from itertools import count, groupby, islice
from operator import itemgetter
from random import Random
from statistics import mean
from typing import Any

import gridproof
from benchmarks.boards import Board, listed, random_shift_boards
from benchmarks.harness import (
    SCRATCH,
    Figures,
    Run,
    as_text,
    benchmark,
    require_same,
    run,
    shuffled,
    spread,
)
from gridproof.models.permutations import is_odd
from gridproof.models.shape import flatten

SLIDING = ["--moves", "swap", "--guard", "a == 0 or b == 0", "--target", "sorted"]
_SCRAMBLE = 200  # turns of a pocket cube, or one more, so that both parities are drawn


def sliding_boards(side: int) -> Iterator[Board]:
    """Those that can be solved. Each slide is a swap, and takes the gap a step from or to its corner."""
    for seed in count():
        board = shuffled(side, seed)
        tiles = flatten(board)
        gap_distance = sum(divmod(tiles.index(0), side))
        if is_odd(tiles) == (gap_distance % 2 == 1):
            yield board


def _solve_each(words: Sequence[object], boards: Iterable[Sequence[Sequence[Any]]]) -> list[Run]:
    """The first board is solved once before, which compiles and builds what is not cached."""
    texts = [as_text(board) for board in boards]
    runs = [run("solve", *words, "--json", board=text) for text in [texts[0], *texts]]
    return runs[1:]


def _costs(runs: Sequence[Run]) -> list[int]:
    costs = [json.loads(each.output)["cost"] for each in runs]
    assert None not in costs, "a board got no plan"
    return costs


def _optima(runs: Sequence[Run]) -> int:
    return sum(json.loads(each.output)["status"] == "optimal" for each in runs)


def _summary(runs: list[Run]) -> str:
    costs = _costs(runs)
    return f"mean {mean(costs):.1f} moves, worst {max(costs)}, {_optima(runs)} optimal; {spread(runs)}"


@benchmark
def implied_rule(options: Namespace) -> Figures:
    """Shift It with and without a rule that its target implies."""
    for side, boards, seconds in (4, 8, 10), (6, 3, 2):
        drawn = random_shift_boards(options, side, boards)[:boards]
        for name, more in ("alone", []), ("with the rule", ["--rule", "grid[0][0] == 0"]):
            runs = _solve_each(["shiftit", "--time-limit", seconds, *more], drawn)
            yield f"{boards} of {side}×{side}, {seconds} s, {name}", _summary(runs)


@benchmark
def korf(options: Namespace) -> Figures:
    """A hundred 15-puzzles in one batch. The first run builds any table that is not cached."""
    lines = listed(options, "korf-100.jsonl")
    work = "Korf's 100 15-puzzles" if lines else "100 random 15-puzzles"
    lines = lines or [{"board": board} for board in islice(sliding_boards(4), 100)]
    boards = SCRATCH / "sliding.jsonl"
    boards.write_text("".join(json.dumps({"board": line["board"]}) + "\n" for line in lines))
    output = SCRATCH / "slid.jsonl"
    for when in "first run", "again":
        output.unlink(missing_ok=True)
        done = run("batch", "swapgame", boards, *SLIDING, "-o", output, "--time-limit", 60)
        results = sorted(map(json.loads, output.read_text().splitlines()), key=itemgetter("index"))
        optima = [result["cost"] if result["status"] == "optimal" else None for result in results]
        require_same(optima, [line.get("optimum") for line in lines])
        proved = len(optima) - optima.count(None)
        yield f"{work}, {when}", f"{proved} optimal in {done.seconds:.1f} s, {done.megabytes:.0f} MB"


@benchmark
def sliding(options: Namespace) -> Figures:
    """Short plans for the 24-puzzle."""
    runs = _solve_each(["swapgame", *SLIDING, "--time-limit", 10], islice(sliding_boards(5), 5))
    yield f"{len(runs)} random 24-puzzles, 10 s", _summary(runs)


def _by_rustworkx(board: Board) -> int:
    import rustworkx

    grid = rustworkx.generators.grid_graph(len(board), len(board))
    return len(rustworkx.graph_token_swapper(grid, dict(enumerate(flatten(board))), trials=100, seed=0))


@benchmark
def swapping(options: Namespace) -> Figures:
    """Sorting by swaps of neighbours. It adds rustworkx if that is installed."""
    for side, count_of_boards, seconds in (6, 10, 2), (10, 3, 10):
        boards = [shuffled(side, seed) for seed in range(count_of_boards)]
        runs = _solve_each(["swapgame", "--time-limit", seconds], boards)
        figures = _summary(runs)
        if find_spec("rustworkx"):
            theirs = mean(map(_by_rustworkx, boards))
            figures += f". rustworkx: mean {theirs:.1f}, so {mean(_costs(runs)) / theirs:.3f}× its length"
        yield f"{len(runs)} of {side}×{side}, {seconds} s", figures


@benchmark
def turning(options: Namespace) -> Figures:
    """Sorting by turns of 2×2 blocks."""
    for side in 4, 6:
        runs = _solve_each(["twiddle", "--time-limit", 5], [shuffled(side, seed) for seed in range(5)])
        yield f"{len(runs)} of {side}×{side}, 5 s", _summary(runs)


@benchmark
def guarded_shifts(options: Namespace) -> Figures:
    """Only the row and the column of the 0 may shift, so half the boards have a plan, as when it slides."""
    words = ["shiftit", "--guard", "0 in moved", "--time-limit", 10]
    runs = _solve_each(words, islice(sliding_boards(4), 5))
    yield f"{len(runs)} of 4×4, 10 s", _summary(runs)


def _wreath(seed: int) -> dict[str, Any]:
    """Two rings of 21 beads that cross twice, shuffled."""
    left, right = list(range(21)), [0, *range(21, 34), 6, *range(34, 40)]
    target = ["C" if cell in (0, 6) else "A" if cell in left else "B" for cell in range(40)]
    moves = {name: [f"r1c{cell + 1}" for cell in ring] for name, ring in (("l", left), ("r", right))}
    puzzle = {"moves": moves, "inverses": True, "target": [target]}
    return {"kind": "wreath", "puzzle": puzzle, "board": [Random(seed).sample(target, 40)]}


@benchmark
def santa(options: Namespace) -> Figures:
    """The wreaths and globes of Kaggle's Santa 2023, from Python."""
    lines = listed(options, "santa-2023.jsonl") or list(map(_wreath, range(4)))
    for kind, group in groupby(lines, key=lambda line: line["kind"].partition("_")[0]):
        same = list(group)
        solved = [gridproof.solve(gridproof.Puzzle(**x["puzzle"]), x["board"], time_limit=20) for x in same]
        costs = [result.cost or 0 for result in solved]
        assert all(costs), "a board got no plan"
        figures = f"{costs}, mean {mean(costs):.1f} moves"
        ratios = [cost / line["best"] for cost, line in zip(costs, same) if "best" in line]
        if ratios:
            figures += f"; {mean(ratios):.2f}× the best known, and at worst {max(ratios):.2f}×"
        yield f"{len(same)} of the kind {kind}, 20 s", figures


@benchmark
def until_magic(options: Namespace) -> Figures:
    """A goal that is given by rules."""
    puzzle = SCRATCH / "until-magic.toml"
    puzzle.write_text('moves = "shift"\nrules = ["equal(sum(line) for line in lines)"]\n')
    runs = _solve_each([puzzle, "--time-limit", 10], [shuffled(5, seed, first=1) for seed in range(5)])
    yield f"{len(runs)} of 5×5, shifted until magic, 10 s", _summary(runs)


def _scrambled_cube(seed: int) -> list[list[Any]]:
    random = Random(seed)
    turns = random.choices("URF", k=_SCRAMBLE + random.randrange(2))
    solved = [[colour] * 4 for colour in "WRGYOB"]
    return gridproof.apply("pocket-cube", solved, plan=turns).board or []


@benchmark
def pocket_cube(options: Namespace) -> Figures:
    """Random pocket cubes, to be proved optimal."""
    runs = _solve_each(["pocket-cube"], map(_scrambled_cube, range(20)))
    yield f"{len(runs)} random pocket cubes", _summary(runs)
