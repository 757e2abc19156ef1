"""Shift It: how short the plans are, and how deep the proofs."""

import json
import os
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from statistics import mean, median

import gridproof
from benchmarks import peers, textbook
from benchmarks.boards import Board, boards_at_distance, random_shift_boards
from benchmarks.harness import (
    SCRATCH,
    Figures,
    as_text,
    benchmark,
    limited,
    require_same,
    run,
    shuffled,
    spread,
    timed_each,
)
from gridproof.models.shape import Shape

_solve = partial(gridproof.solve, "shiftit")


def _lengths(costs: Sequence[int | None]) -> str:
    found = [cost for cost in costs if cost is not None]
    figures = f"mean {mean(found):.1f} moves, worst {max(found)}"
    return f"{figures}, {len(found)} solved" if None in costs else figures


def _proofs(boards: Sequence[Board], backend: str = "auto") -> tuple[list[int | None], list[float]]:
    """The optima and the seconds, in a warm worker."""
    _solve(boards[0], backend=backend, time_limit=2)
    _solve(boards_at_distance(Namespace(boards=None), 8, 1)[0], backend=backend, time_limit=60)
    results = [_solve(board, backend=backend, time_limit=60) for board in boards]
    optima = [result.cost if result.status == "optimal" else None for result in results]
    return optima, [result.seconds for result in results]


def _times(optima: Sequence[int | None], seconds: Sequence[float]) -> str:
    proved = sum(optimum is not None for optimum in optima)
    middle, average = median(seconds), mean(seconds)
    return f"{proved} proved; median {middle:.3g} s, mean {average:.3g} s, worst {max(seconds):.3g} s"


def _against(
    name: str, theirs: Sequence[tuple[int | None, float]], optima: Sequence[int | None], ours: Sequence[float]
) -> tuple[str, str]:
    """The row for a peer, given its length and its seconds on each board."""
    lengths, seconds = zip(*theirs)
    require_same(optima, lengths)
    ratios = f"{median(seconds) / median(ours):.1f}× by median, {sum(seconds) / sum(ours):.1f}× in total"
    return f"The same on {name}", f"{_times(lengths, seconds)}; gridproof is faster {ratios}"


@benchmark
def contest(options: Namespace) -> Figures:
    """Plans for 6×6 boards when no limit is given, as in the contest."""
    boards = random_shift_boards(options, 6, 30)
    _solve(boards[0])
    runs = [run("solve", "shiftit", "--json", board=as_text(board)) for board in boards]
    costs = [json.loads(done.output)["cost"] for done in runs]
    yield (
        f"{len(boards)} random 6×6 boards, no limit given, whole process",
        f"{_lengths(costs)}; {spread(runs)}",
    )
    swapped = Shape(6, 6).fold([1, 0, *range(2, 36)])
    yield "6×6, one adjacent swap from sorted, no limit given", f"{_solve(swapped).cost} moves"


@benchmark
def plans(options: Namespace) -> Figures:
    """How short the plans get in a given time."""
    for side, wanted, seconds in (5, 12, 3), (6, 30, 10), (10, 4, 10), (20, 3, 30):
        boards = random_shift_boards(options, side, wanted)
        results = [_solve(board, time_limit=seconds) for board in boards]
        bound = mean(result.lower_bound or 0 for result in results)
        work = f"{len(boards)} random {side}×{side} boards, {seconds} s"
        yield work, f"{_lengths([result.cost for result in results])}; mean bound {bound:.1f}"
        if side == 5 and options.loopsolver:
            lengths, times = zip(*peers.loopsolver(options.loopsolver, boards, "-big", "-tryveryhard"))
            yield (
                "The same on loopsolver `-big -tryveryhard`",
                f"{_lengths(lengths)}; mean {mean(times):.1f} s",
            )


@benchmark
def large(options: Namespace) -> Figures:
    """How fast plans for very large boards are built."""
    for side in 50, 100, 200:
        done = run("solve", "shiftit", "--backend", "constructive", board=as_text(shuffled(side, 0)))
        moves = int(done.output.split()[0])
        figures = f"{moves:,} moves in {done.seconds:.1f} s, {1e6 * done.seconds / moves:.1f} µs a move"
        yield f"{side}×{side} on `constructive`, whole process", figures


@benchmark
def optima(options: Namespace) -> Figures:
    """How long it takes to prove an optimum."""
    boards = random_shift_boards(options, 4, 40)
    costs, seconds = _proofs(boards)
    yield f"{len(boards)} random 4×4 boards", _times(costs, seconds)
    if options.loopsolver:
        yield _against("loopsolver", peers.loopsolver(options.loopsolver, boards), costs, seconds)
    if options.twsearch:
        yield _against(
            "twsearch", peers.twsearch(options.twsearch, boards, os.cpu_count() or 1), costs, seconds
        )
    for distance in 12, 16, 20:
        boards = boards_at_distance(options, distance, 5)
        costs, seconds = _proofs(boards)
        yield f"{len(boards)} 6×6 boards at distance {distance}", _times(costs, seconds)
        if distance == 12 and options.twsearch:
            yield _against(
                "twsearch", peers.twsearch(options.twsearch, boards, os.cpu_count() or 1), costs, seconds
            )


@benchmark
def planning(options: Namespace) -> Figures:
    """The SAT encoding beside the textbook's, and the cost of its certificates."""
    boards = boards_at_distance(options, 10, 5)
    costs, seconds = _proofs(boards, "sat")
    yield f"{len(boards)} 6×6 boards at distance 10 on `sat`", _times(costs, seconds)
    baseline = [limited(60, textbook.shift_it_by_sat, board) for board in boards]
    yield _against("the textbook encoding", baseline, costs, seconds)
    boards = boards_at_distance(options, 14, 5)
    path = SCRATCH / "shifts.zip"

    def certified(board: Board) -> int | None:
        proved = gridproof.prove("shiftit", board, output=path, evidence="refutation")
        return gridproof.verify(path).cost if proved.status == "optimal" else None

    costs, seconds = timed_each(certified, boards)
    yield f"{len(boards)} at distance 14: `prove --evidence refutation` and `verify`", _times(costs, seconds)


def _after_shift(before: list[int], name: str, width: int) -> list[int]:
    """The cells after a shift by one, such as `R2`."""
    letter, line = name[0], int(name[1:]) - 1
    place = slice(line * width, (line + 1) * width) if letter in "LR" else slice(line, None, width)
    turn = 1 if letter in "LU" else -1
    cells = list(before)
    cells[place] = cells[place][turn:] + cells[place][:turn]
    return cells
