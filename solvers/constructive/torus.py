"""A board of cyclic rows and columns that records the shifts made on it."""

from collections.abc import Sequence
from copy import copy
from functools import cache

from gridproof.models import regions
from gridproof.models.problem import MoveProblem
from gridproof.models.shape import Shape

Spelling = list[list[list[tuple[str, ...]]]]
"""By axis (rows, then columns), line and amount: the fewest allowed moves that shift the line so far."""

ROW, COLUMN = 0, 1


@cache
def _fewest_steps(length: int, steps: tuple[int, ...]) -> list[tuple[int, ...]] | None:
    ways: dict[int, tuple[int, ...]] = {0: ()}
    for amount in (queue := [0]):
        for step in steps:
            if (reached := (amount + step) % length) not in ways:
                ways[reached] = (*ways[amount], step)
                queue.append(reached)
    return [ways[amount] for amount in range(length)] if len(ways) == length else None


def spellings(problem: MoveProblem) -> Spelling | None:
    """None unless the moves can shift every row and every column by any amount."""
    names: dict[regions.Region, dict[int, str]] = {}
    for move in problem.moves:
        names.setdefault(move.cycle, {})[move.step] = move.name
    spelling: Spelling = [[], []]
    for axis, lines in enumerate([regions.rows(problem.shape), regions.cols(problem.shape)]):
        for line in lines:
            if (ways := _fewest_steps(len(line), tuple(names.get(line, ())))) is None:
                return None
            spelling[axis].append([tuple(names[line][step] for step in way) for way in ways])
    return spelling


class Torus:
    """Tiles are named by their home cells. `place[COLUMN][tile]` is the column that the tile is in."""

    def __init__(self, shape: Shape, homes: Sequence[int], spelling: Spelling) -> None:
        self._spelling = spelling
        self.lines = [shape.fold(homes), [list(column) for column in zip(*shape.fold(homes))]]
        self.home = [shape.fold(range(shape.size)), [list(column) for column in regions.cols(shape)]]
        self.place = [[0] * shape.size, [0] * shape.size]
        for cell, tile in enumerate(homes):
            self.place[ROW][tile], self.place[COLUMN][tile] = divmod(cell, shape.width)
        self.plan: list[str] = []

    def transposed(self) -> "Torus":
        """A view of the same board and plan, with rows and columns exchanged."""
        view = copy(self)
        view._spelling, view.lines = self._spelling[::-1], self.lines[::-1]
        view.home, view.place = self.home[::-1], self.place[::-1]
        return view

    def cost(self, axis: int, line: int, amount: int) -> int:
        ways = self._spelling[axis][line]
        return len(ways[amount % len(ways)])

    def shift(self, axis: int, line: int, amount: int) -> None:
        """To the right or down."""
        tiles, across, place = self.lines[axis][line], self.lines[1 - axis], self.place[1 - axis]
        if amount := amount % len(tiles):
            tiles[:] = tiles[-amount:] + tiles[:-amount]
            for at, tile in enumerate(tiles):
                across[at][line], place[tile] = tile, at
            self.plan += self._spelling[axis][line][amount]
