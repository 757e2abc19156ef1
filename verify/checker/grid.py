"""The board's geometry: the names that a rule can use, and the moves. A hole has no cell."""

import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, groupby, pairwise, product
from typing import Any

from .basics import Table, Unreadable, require
from .rules import unknown
from .terms import Board, spend

Places = Iterable[tuple[int, int]]  # each a row and a column, from 0
_SWAPS = "swap", "swap-king", "swap-torus", "swap-any"
_SIDES = [(-1, 0), (0, -1), (0, 1), (1, 0)]
_KING = sorted([*_SIDES, (-1, -1), (-1, 1), (1, -1), (1, 1)])


class Move:
    """It plays its cycles in order. Each takes the tile of each of its cells `step` places further round."""

    def __init__(self, name: str, cycles: Sequence[Sequence[int]], step: int = 1) -> None:
        spend(20)
        self.name, self._cycles, self._step = name, cycles, step

    @cached_property
    def cells(self) -> list[int]:
        return sorted({cell for cycle in self._cycles for cell in cycle})

    @cached_property
    def trips(self) -> dict[int, int]:
        """The cell that each moving tile reaches, by the cell that it leaves."""
        origin = {cell: cell for cell in self.cells}
        for cycle in self._cycles:
            reached = [*cycle[self._step :], *cycle[: self._step]]
            origin.update(zip(reached, [origin[cell] for cell in cycle]))
        return dict(sorted((start, end) for end, start in origin.items() if start != end))

    def play(self, board: list[Any]) -> list[Any]:
        for tile, end in [(board[start], end) for start, end in self.trips.items()]:
            board[end] = tile
        return board


def cycles_of(trips: dict[int, int]) -> list[list[int]]:
    left, cycles = dict(trips), []
    for first in filter(left.__contains__, trips):
        cycles.append([first])
        while (cell := left.pop(cycles[-1][-1])) != first:
            cycles[-1].append(cell)
    return cycles


def is_odd(trips: dict[int, int]) -> bool:
    """Whether it takes an odd number of swaps to make these trips. A cycle of n cells takes n - 1."""
    return sum(len(cycle) - 1 for cycle in cycles_of(trips)) % 2 == 1


def cell_name(place: Sequence[int]) -> str:
    row, column = map(operator.index, place)
    return f"r{row + 1}c{column + 1}"


def move_table(listed: Any) -> Table:
    """The moves that an expression lists. A single swap is named by its cells, and any other by its place."""
    table = {}
    for number, move in enumerate(listed, 1):
        cycles = [move] if isinstance(move[0][0], int) else move
        is_swap = list(map(len, cycles)) == [2]
        name = "-".join(map(cell_name, sorted(cycles[0]))) if is_swap else f"m{number}"
        table[name] = [list(map(cell_name, cycle)) for cycle in cycles]
    return table


def usual(name: str) -> str:
    """One spelling for all of 'r1c2-r1c1' and 'R1C1-r01c2', or of 'R2' and 'r2x1'."""
    return "-".join(sorted(re.sub(r"(?<=[rc])0+(?=\d)|(?<=\d)x1$", "", name.strip().lower()).split("-")))


class Grid:
    """Cells are numbered from 0, in reading order."""

    def __init__(self, rows: Sequence[Board], hole: str | None) -> None:
        self.height, self.width, self.hole = len(rows), len(rows[0]), hole
        require(self.fits(rows) and self.height <= 500 >= self.width, "its start is no board", Unreadable)
        self.rows = [[(r, c) for c in range(self.width)] for r in range(self.height)]
        self.cols = list(map(list, zip(*self.rows)))
        self.places = [(r, c) for row in self.rows for r, c in row if hole is None or rows[r][c] != hole]
        self.cell_at = {place: cell for cell, place in enumerate(self.places)}
        self.cell_named = {cell_name(place): cell for place, cell in self.cell_at.items()}

    def fits(self, rows: Sequence[Board]) -> bool:
        return list(map(len, rows)) == [self.width] * self.height

    def unfold(self, rows: Sequence[Board]) -> tuple[Any, ...]:
        require(self.fits(rows), "a board or a map has not the puzzle's shape", ValueError)
        return tuple(rows[r][c] for r, c in self.places)

    def fold(self, board: Board, hole: Any) -> list[list[Any]]:
        return [[board[self.cell_at[at]] if at in self.cell_at else hole for at in row] for row in self.rows]

    def on(self, cells: Board, places: Places) -> list[Any]:
        """What stands in these places, but for holes and for places off the board."""
        found = [cells[self.cell_at[place]] for place in places if place in self.cell_at]
        spend(10 + len(found))
        return found

    def _wrapped(self, r: int, c: int, steps: Places) -> Places:
        return [((r + down) % self.height, (c + right) % self.width) for down, right in steps]

    def _lines(self, name: str) -> Any:
        height, width = self.height, self.width
        match name:
            case "rows" | "cols":
                return getattr(self, name)
            case "broken_diagonals":
                slants = [[(r, slope * r) for r in range(height)] for slope in (1, -1)]
                return [self._wrapped(0, top, slant) for slant in slants for top in range(width)]
            case "diagonals":
                return self._lines("broken_diagonals")[:: 2 * width - 1] if height == width else []
            case "lines":
                return self.rows + self.cols + self._lines("diagonals")
            case "neighbours":
                pairs = (pair for line in self.rows + self.cols for pair in pairwise(line))
                return [pair for pair in pairs if self.cell_at.keys() >= set(pair)]
            case "across" | "down":
                lines = self.rows if name == "across" else self.cols
                runs = [list(run) for line in lines for _, run in groupby(line, self.cell_at.__contains__)]
                return sorted(run for run in runs if len(run) > 1 and run[0] in self.cell_at)
        return unknown(name)

    def named(self, cells: Board, name: str) -> Any:
        if name in self.cell_named:
            return cells[self.cell_named[name]]
        if name in ("blocks", "windows", "around", "regions", "where"):
            return partial(getattr(self, name), cells)
        if name in ("grid", "positions"):
            return self.fold(cells, None) if name == "grid" else list(map(list, self.places))
        others = {"cells": cells, "connected": self.connected}
        return others[name] if name in others else [self.on(cells, line) for line in self._lines(name)]

    def blocks(self, cells: Board, h: int, w: int) -> list[Any]:
        return self._boxes(cells, h, w, product(range(0, self.height, h), range(0, self.width, w)))

    def windows(self, cells: Board, h: int, w: int, wrap: bool = False) -> list[Any]:
        corners = [(r, c) for r, c in chain(*self.rows) if r + h <= self.height and c + w <= self.width]
        return self._boxes(cells, h, w, chain(*self.rows) if wrap else corners)

    def _boxes(self, cells: Board, h: int, w: int, corners: Places) -> list[Any]:
        spend(abs(h * w) + abs(h) + abs(w))
        return [self.on(cells, self._wrapped(r, c, product(range(h), range(w)))) for r, c in corners]

    def around(self, cells: Board, r: int, c: int, diagonal: bool = False) -> list[Any]:
        return self.on(cells, [(r + down, c + right) for down, right in (_KING if diagonal else _SIDES)])

    def regions(self, cells: Board, labels: Any) -> list[Any]:
        members: dict[Any, list[Any]] = {}
        for tile, label in zip(cells, self.unfold(labels)):
            require(isinstance(label, int | str | None), "a label must be a number or a text", TypeError)
            members.setdefault(label, []).append(tile)
        return [[label, tiles] for label, tiles in members.items() if label is not None]

    def where(self, cells: Board, value: Any) -> list[int]:
        require(value in cells, "no cell holds the value", LookupError)
        return list(self.places[cells.index(value)])

    def connected(self, flags: Any) -> bool:
        left = {place for place, holds in zip(self.places, flags, strict=True) if holds}
        reached = [left.pop()] if left else []
        for r, c in reached:  # the list grows as it is walked
            beside = left & {(r + down, c + right) for down, right in _SIDES}
            left -= beside
            reached += beside
        return not left

    def moves(self, stated: Any, has_inverses: bool) -> Iterator[Move]:
        """Those of a kind, or of a list of kinds, or of a table. A move that names a hole is left out."""
        if not isinstance(stated, dict):
            for kind in [stated] if isinstance(stated, str) else stated:
                yield from self._swaps(kind) if kind in _SWAPS else self._others(kind)
            return
        for name, entry in stated.items():
            entry = self._of_array(entry) if isinstance(entry[0], int) else entry
            written: Any = [entry] if isinstance(entry[0], str) else entry
            cycles: Any = [[self.cell_named.get(usual(word)) for word in cycle] for cycle in written]
            if self.hole is None or not any(None in cycle for cycle in cycles):
                are_sound = all(len(set(cycle) - {None}) == len(cycle) for cycle in cycles)
                require(are_sound, "a move names a cell twice, or one that the board lacks", Unreadable)
                yield from [Move(name, cycles)] + [Move(name + "'", cycles[::-1], -1)] * has_inverses

    def _of_array(self, sources: list[int]) -> list[list[str]]:
        """Square i of the rectangle gets the tile of square `sources[i]`."""
        require(sorted(sources) == [*range(self.height * self.width)], "a move is no permutation", Unreadable)
        cycles = cycles_of({source: end for end, source in enumerate(sources) if source != end})
        return [[cell_name(divmod(square, self.width)) for square in cycle] for cycle in cycles]

    def _swaps(self, kind: str) -> Iterator[Move]:
        cells, names = range(len(self.places)), list(self.cell_named)
        for cell, (r, c) in enumerate(self.places):
            near = self.around(cells, r, c, kind == "swap-king")
            near = self.on(cells, self._wrapped(r, c, _SIDES)) if kind == "swap-torus" else near
            for other in (each for each in (cells if kind == "swap-any" else near) if each > cell):
                yield Move(f"{names[cell]}-{names[other]}", [(cell, other)])

    def _others(self, kind: str) -> Iterator[Move]:
        require(kind in ("turn", "flip", "shift", "shift-any"), "its kind of moves is unknown", Unreadable)
        cells = range(len(self.places))
        for name, (r, c) in zip(self.cell_named, self.places) if kind == "turn" else ():
            if len(clockwise := self.on(cells, [(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c)])) == 4:
                yield from (Move(f"cw-{name}", [clockwise]), Move(f"ccw-{name}", [clockwise], -1))
        for forth, back, axis, lines in ("R", "L", "r", self.rows), ("D", "U", "c", self.cols):
            for number, line in enumerate((self.on(cells, places) for places in lines), 1):
                if kind == "flip" and len(line) > 1:
                    yield Move(f"flip-{axis}{number}", list(zip(line[: len(line) // 2], line[::-1])))
                longest = {"shift": 1, "shift-any": max(len(line) - 1, 1)}.get(kind, 0) if line else 0
                for amount in range(1, longest + 1):
                    name = f"{number}x{amount}" if amount > 1 else str(number)
                    yield from (Move(forth + name, [line], amount), Move(back + name, [line], -amount))
