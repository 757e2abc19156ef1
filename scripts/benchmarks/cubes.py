"""Cubes of any side, written as tables of cycles. A row of the board is a face."""

from argparse import Namespace
from itertools import product
from random import Random
from statistics import mean

import gridproof
from benchmarks.harness import Figures, benchmark

Point = tuple[int, ...]

_SCRAMBLE = 1000  # moves, or one more


def _stickers(side: int) -> list[Point]:
    """The centre of each, face by face, on a cube that reaches from -side to side."""
    across = range(1 - side, side, 2)
    return [
        (*place[:axis], end, *place[axis:])
        for axis, end, place in product(range(3), (side, -side), product(across, repeat=2))
    ]


def _turned(point: Point, axis: int) -> Point:
    turned = list(point)
    turned[axis - 2], turned[axis - 1] = -point[axis - 1], point[axis - 2]
    return tuple(turned)


def _turns(side: int) -> dict[str, list[list[int]]]:
    """A quarter turn of each layer but a middle one, as cycles of cells."""
    cells = {point: cell for cell, point in enumerate(_stickers(side))}
    turns: dict[str, list[list[int]]] = {}
    for axis, point in product(range(3), cells):
        layer = max(0, min((point[axis] + side) // 2, side - 1))
        cycle = [point]
        for _ in range(3):
            cycle.append(_turned(cycle[-1], axis))
        if 2 * layer + 1 != side and point == min(cycle) != max(cycle):
            turns.setdefault("XYZ"[axis] + "abcdefg"[layer], []).append([cells[each] for each in cycle])
    return turns


def shuffled_cube(side: int, is_coloured: bool, seed: int) -> tuple[gridproof.Puzzle, list[list[int]]]:
    """The puzzle, and a scrambled board."""
    width = side * side
    turns = _turns(side)
    tiles = [cell // width if is_coloured else cell for cell in range(6 * width)]

    def rows() -> list[list[int]]:
        return [tiles[at : at + width] for at in range(0, len(tiles), width)]

    moves = {
        name: [[f"r{cell // width + 1}c{cell % width + 1}" for cell in cycle] for cycle in cycles]
        for name, cycles in turns.items()
    }
    puzzle = gridproof.Puzzle(moves=moves, inverses=True, target=rows())
    for cycles in Random(seed).choices(list(turns.values()), k=_SCRAMBLE + seed % 2):
        for a, b, c, d in cycles:
            tiles[b], tiles[c], tiles[d], tiles[a] = tiles[a], tiles[b], tiles[c], tiles[d]
    return puzzle, rows()


@benchmark
def cube(options: Namespace) -> Figures:
    """Quarter turns that solve a scrambled cube."""
    for side, is_coloured, seconds in (3, False, 30), (3, True, 2), (4, True, 10):
        cubes = [shuffled_cube(side, is_coloured, seed) for seed in range(100, 104)]
        costs = [gridproof.solve(puzzle, board, time_limit=seconds).cost or 0 for puzzle, board in cubes]
        assert all(costs), "a cube got no plan"
        tiles = "coloured" if is_coloured else "distinct"
        work = f"{len(cubes)} cubes of side {side}, {tiles} tiles, {seconds} s each"
        yield work, f"mean {mean(costs):.1f} quarter turns, worst {max(costs)}"
