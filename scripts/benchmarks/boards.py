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
from gridproof.models.orderings import is_odd
from gridproof.models.shape import Shape, flatten
from gridproof.models.structure.shifts import Shifts

Board = list[list[int]]
Givens = list[list[int | None]]


def listed(options: Namespace, name: str) -> list[dict[str, Any]]:
    path = Path(options.boards or "", name)
    return list(map(json.loads, path.read_text().splitlines())) if options.boards and path.exists() else []


def random_shift_boards(options: Namespace, side: int, wanted: int) -> list[Board]:
    given = [line["board"] for line in listed(options, "shift-random.jsonl") if len(line["board"]) == side]
    drawn = (shuffled(side, seed) for seed in count())
    return given or list(islice((b for b in drawn if side % 2 == 0 or not is_odd(flatten(b))), wanted))


def _scrambles(length: int) -> Iterator[Board]:
    """No line moves twice before a crossing line has."""
    shifts = Shifts(Shape(6, 6), {})
    for random in map(Random, count()):
        plan: list[tuple[int, int]] = []
        run: list[int] = []
        while len(plan) < length:
            if (line := random.randrange(12)) not in run:
                run = [*run, line] if run and run[0] // 6 == line // 6 else [line]
                plan.append((line, random.choice((1, 5))))
        yield shifts.shape.fold(shifts.play(range(36), plan))


def boards_at_distance(options: Namespace, distance: int, wanted: int) -> list[Board]:
    """Of 6×6. A scramble that turns out to have a shorter plan is passed over."""
    given = [
        line["board"] for line in listed(options, "shift-scrambles.jsonl") if line["optimum"] == distance
    ]
    drawn = (b for b in _scrambles(distance) if (gridproof.solve("shiftit", b).cost or 0) >= distance)
    return given or list(islice(drawn, wanted))


def sansu_boards(options: Namespace, side: int, wanted: int) -> list[Board]:
    """For the modulus `side`."""
    given = [line["board"] for line in listed(options, "sansu.jsonl") if len(line["board"]) == side]
    return given or [shuffled(side, seed, first=1) for seed in range(wanted)]


def completion(side: int, share: float, seed: int) -> Givens:
    """A share of the cells of a magic square."""
    square = flatten(gridproof.solve("magic", size=side).board or [])
    kept = set(Random(seed).sample(range(len(square)), round(share * len(square))))
    return Shape(side, side).fold([int(tile) if cell in kept else None for cell, tile in enumerate(square)])


def completions_of_order_9(options: Namespace) -> list[Givens]:
    """CSPLib's form: the order, the number of triples, and then each `row column value`."""
    boards = []
    for path in sorted(Path(options.boards, "csplib-019").glob("*.dat")) if options.boards else ():
        order, _, *numbers = map(int, path.read_text().split())
        boards.append(board := Shape(order, order).fold(list[int | None]([None]) * order**2))
        for row, column, value in zip(*[iter(numbers)] * 3):
            board[row - 1][column - 1] = value
    return boards or [completion(9, share, seed) for share in (0.12, 0.45) for seed in range(20)]
