"""The boards to measure on: those of `--boards DIR` where it has them, and else seeded ones."""

import json
from argparse import Namespace
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import Any

import gridproof
from benchmarks.harness import shuffled
from gridproof.models.permutations import is_odd
from gridproof.models.shape import Shape, flatten
from gridproof.models.structure.shifts import Shifts

Board = list[list[int]]
Givens = list[list[int | None]]


def listed(options: Namespace, name: str) -> list[dict[str, Any]]:
    """The lines of a JSON Lines file under `--boards`, or none if there is no such file."""
    if not options.boards or not Path(options.boards, name).exists():
        return []
    return [json.loads(line) for line in Path(options.boards, name).read_text().splitlines()]


def random_shift_boards(options: Namespace, side: int, wanted: int) -> list[Board]:
    """Shift It boards that can be solved. On an odd side, those are the even permutations."""
    given = [line["board"] for line in listed(options, "shift-random.jsonl") if len(line["board"]) == side]
    drawn = (shuffled(side, seed) for seed in count())
    solvable = (board for board in drawn if side % 2 == 0 or not is_odd(flatten(board)))
    return given or list(islice(solvable, wanted))


def _scrambles(length: int) -> Iterator[Board]:
    """6×6 boards after so many random shifts. No line moves twice before a crossing line has."""
    shifts = Shifts(Shape(6, 6), {})
    for seed in count():
        random = Random(seed)
        plan: list[tuple[int, int]] = []
        parallel: list[int] = []  # the lines that have moved since a crossing line did
        while len(plan) < length:
            line = random.randrange(12)
            if line in parallel:
                continue
            if parallel and parallel[0] // 6 != line // 6:
                parallel.clear()
            parallel.append(line)
            plan.append((line, random.choice((1, 5))))
        yield shifts.shape.fold(shifts.play(range(36), plan))


def boards_at_distance(options: Namespace, distance: int, wanted: int) -> list[Board]:
    """6×6 Shift It boards with this optimum. A scramble that has a shorter plan is passed over."""
    scrambles = listed(options, "shift-scrambles.jsonl")
    given = [line["board"] for line in scrambles if line["optimum"] == distance]
    drawn = (
        board for board in _scrambles(distance) if (gridproof.solve("shiftit", board).cost or 0) >= distance
    )
    return given or list(islice(drawn, wanted))


def sansu_boards(options: Namespace, side: int, wanted: int) -> list[Board]:
    """Sansu boards, for the modulus `side`."""
    given = [line["board"] for line in listed(options, "sansu.jsonl") if len(line["board"]) == side]
    return given or [shuffled(side, seed, first=1) for seed in range(wanted)]


def completion(side: int, share: float, seed: int) -> Givens:
    """A share of the cells of a magic square."""
    square = flatten(gridproof.solve("magic", size=side).board or [])
    kept = set(Random(seed).sample(range(len(square)), round(share * len(square))))
    return Shape(side, side).fold([int(tile) if cell in kept else None for cell, tile in enumerate(square)])


def _read_csplib(path: Path) -> Givens:
    """CSPLib's form: the order, the number of triples, and then each `row column value`."""
    order, _, *numbers = map(int, path.read_text().split())
    board: Givens = [[None] * order for _ in range(order)]
    for row, column, value in zip(numbers[0::3], numbers[1::3], numbers[2::3]):
        board[row - 1][column - 1] = value
    return board


def completions_of_order_9(options: Namespace) -> list[Givens]:
    """CSPLib's partly filled magic squares, or else seeded ones."""
    paths = sorted(Path(options.boards, "csplib-019").glob("*.dat")) if options.boards else []
    given = [_read_csplib(path) for path in paths]
    return given or [completion(9, share, seed) for share in (0.12, 0.45) for seed in range(20)]
