"""Shift It: how short the plans are, and how deep the proofs."""

import json
import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import mean, median

import gridproof
from benchmarks import peers, textbook
from benchmarks.boards import Board, boards_at_distance, random_shift_boards
from benchmarks.harness import SCRATCH, as_text, benchmark, limited, run, shuffled, spread, timed
from gridproof.models.shape import Shape, flatten

Rows = Iterator[tuple[str, str]]

_solve = partial(gridproof.solve, "shiftit")


def _lengths(costs: Sequence[int | None]) -> str:
    found = [cost for cost in costs if cost is not None]
    return f"mean {mean(found):.1f} moves, worst {max(found)}" + f", {len(found)} solved" * (None in costs)


def _proofs(boards: Sequence[Board], backend: str = "auto") -> tuple[list[int | None], list[float]]:
    """The optima and the seconds, in a warm worker."""
    _solve(boards[0], backend=backend, time_limit=2)
    _solve(boards_at_distance(Namespace(boards=None), 8, 1)[0], backend=backend, time_limit=60)
    results = [_solve(board, backend=backend, time_limit=60) for board in boards]
    return [r.cost if r.status == "optimal" else None for r in results], [r.seconds for r in results]


def _times(optima: Sequence[int | None], seconds: Sequence[float]) -> str:
    proved = sum(optimum is not None for optimum in optima)
    middle, average = median(seconds), mean(seconds)
    return f"{proved} proved; median {middle:.3g} s, mean {average:.3g} s, worst {max(seconds):.3g} s"


def _against(
    name: str, theirs: Sequence[tuple[int | None, float]], optima: Sequence[int | None], ours: Sequence[float]
) -> tuple[str, str]:
    lengths, seconds = [length for length, _ in theirs], [time for _, time in theirs]
    assert all(None in pair or pair[0] == pair[1] for pair in zip(lengths, optima, strict=True)), (
        "the optima differ"
    )
    ratios = f"{median(seconds) / median(ours):.1f}× by median, {sum(seconds) / sum(ours):.1f}× in total"
    return f"The same on {name}", f"{_times(lengths, seconds)}; gridproof is faster {ratios}"


@benchmark
def contest(options: Namespace) -> Rows:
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
def plans(options: Namespace) -> Rows:
    for side, wanted, seconds in (5, 12, 3), (6, 30, 10), (10, 4, 10), (20, 3, 30):
        boards = random_shift_boards(options, side, wanted)
        results = [_solve(board, time_limit=seconds) for board in boards]
        bound = mean(result.lower_bound or 0 for result in results)
        work = f"{len(boards)} random {side}×{side} boards, {seconds} s"
        yield work, f"{_lengths([result.cost for result in results])}; mean bound {bound:.1f}"
        if side == 5 and options.loopsolver:
            lengths, times = zip(*peers.loopsolver(options.loopsolver, boards, "-big", "-tryhard"))
            yield "The same on loopsolver `-big -tryhard`", f"{_lengths(lengths)}; mean {mean(times):.1f} s"


@benchmark
def large(options: Namespace) -> Rows:
    for side in 50, 100, 200:
        done = run("solve", "shiftit", "--backend", "constructive", board=as_text(shuffled(side, 0)))
        moves = int(done.output.split()[0])
        figures = f"{moves:,} moves in {done.seconds:.1f} s, {1e6 * done.seconds / moves:.1f} µs a move"
        yield f"{side}×{side} on `constructive`, whole process", figures


@benchmark
def optima(options: Namespace) -> Rows:
    boards = random_shift_boards(options, 4, 40)
    yield f"{len(boards)} random 4×4 boards", _times(*(ours := _proofs(boards)))
    if options.loopsolver:
        yield _against("loopsolver", peers.loopsolver(options.loopsolver, boards), *ours)
    for distance in 12, 16, 20:
        boards = boards_at_distance(options, distance, 5)
        yield f"{len(boards)} 6×6 boards at distance {distance}", _times(*(ours := _proofs(boards)))
        if distance == 12 and options.twsearch:
            yield _against("twsearch", peers.twsearch(options.twsearch, boards, os.cpu_count() or 1), *ours)


@benchmark
def planning(options: Namespace) -> Rows:
    boards = boards_at_distance(options, 10, 5)
    yield f"{len(boards)} 6×6 boards at distance 10 on `sat`", _times(*(ours := _proofs(boards, "sat")))
    yield _against(
        "the textbook encoding", [limited(60, textbook.shift_it_by_sat, board) for board in boards], *ours
    )
    boards, path = boards_at_distance(options, 14, 5), SCRATCH / "shifts.zip"

    def certified(board: Board) -> int | None:
        proved = gridproof.prove("shiftit", board, output=path, evidence="refutation")
        return gridproof.verify(path).cost if proved.status == "optimal" else None

    costs, seconds = zip(*(timed(partial(certified, board)) for board in boards))
    yield f"{len(boards)} at distance 14: `prove --evidence refutation` and `verify`", _times(costs, seconds)


def _saved_by_windows(board: Board, plan: list[str], length: int) -> int:
    """Solve windows that overlap by half exactly, and add up the moves that each would save."""
    shape, saved = Shape.of(board), 0
    states = [flatten(board)]
    for name in plan:
        cells, line = list(states[-1]), int(name[1:]) - 1
        place = (
            slice(line * shape.width, (line + 1) * shape.width)
            if name[0] in "LR"
            else slice(line, None, shape.width)
        )
        turn = 1 if name[0] in "LU" else -1
        cells[place] = cells[place][turn:] + cells[place][:turn]
        states.append(cells)
    for first, last in zip(states[:: length // 2], states[length :: length // 2]):
        window = _solve(shape.fold(first), target=shape.fold(last), backend="direct", max_moves=length - 1)
        saved += length - (length if window.cost is None else window.cost)
    return saved


@benchmark
def windows(options: Namespace) -> Rows:
    for side, backend, wanted in (6, "constructive", 3), (6, "auto", 10), (10, "auto", 3), (20, "auto", 1):
        boards = random_shift_boards(options, side, wanted)[:wanted]
        plans = [_solve(board, backend=backend).moves or [] for board in boards]
        saved, seconds = timed(partial(sum, map(partial(_saved_by_windows, length=12), boards, plans)))
        work = f"Windows of 12 moves in {wanted} {side}×{side} plans of `{backend}`, solved exactly"
        yield work, f"save at most {saved} of {sum(map(len, plans)):,} moves, in {seconds:.1f} s"
