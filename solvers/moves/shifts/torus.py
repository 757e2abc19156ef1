"""A board of cyclic rows and columns that records the shifts made on it. Kernels can use all of it."""

from array import array
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from gridproof.models.structure.shifts import Shifts
from gridproof.runtime.kernels import Ints, zeros

_MOST_SHIFTS_A_CELL = 8  # a tile takes four, and the lines' own few are spread over the cells


class Lines(NamedTuple):
    """The rows, or the columns."""

    first: int  # the number of the first among all lines, with the rows numbered first
    length: int
    gap: int  # in cells, from one line to the next
    stride: int  # in cells, from one place of a line to the next
    place: Ints  # by tile: how far along its line it is


class Torus(NamedTuple):
    """Tiles are named by their home cells. A shift is coded as its line times `longest`, plus its amount."""

    rows: Lines
    columns: Lines
    tiles: Ints  # by cell
    longest: int  # the length of the longest line
    costs: Ints  # by shift: how many moves it takes
    made: Ints  # how many shifts have been made, and then each of them
    lifted: Ints  # room for the tiles of a line while it shifts


def laid_out(shifts: Shifts, homes: Sequence[int]) -> Torus:
    """The torus on which each cell's tile has this home."""
    height = shifts.shape.height
    width = shifts.shape.width
    rows = Lines(first=0, length=width, gap=width, stride=1, place=zeros("i", len(homes)))
    columns = Lines(first=height, length=height, gap=1, stride=width, place=zeros("i", len(homes)))
    for cell, tile in enumerate(homes):
        columns.place[tile], rows.place[tile] = divmod(cell, width)
    longest = max(height, width)
    costs = zeros("i", len(shifts.lines) * longest)
    for line, ways in enumerate(shifts.spellings):
        for amount, way in ways.items():
            costs[line * longest + amount] = len(way)
    made = zeros("i", 1 + _MOST_SHIFTS_A_CELL * len(homes))
    return Torus(rows, columns, array("i", homes), longest, costs, made, zeros("i", longest))


def transposed(torus: Torus) -> Torus:
    """A view of the same board and record, with rows and columns exchanged."""
    return torus._replace(rows=torus.columns, columns=torus.rows)


def cell_at(lines: Lines, line: int, place: int) -> int:
    """The cell at this place of a line, which is also the tile that belongs there."""
    return line * lines.gap + place * lines.stride


def cost(torus: Torus, lines: Lines, line: int, amount: int) -> int:
    """How many moves the shift takes."""
    return torus.costs[(lines.first + line) * torus.longest + amount % lines.length]


def shift(torus: Torus, lines: Lines, line: int, amount: int) -> None:
    """Shift a line to the right or down, and record that."""
    length = lines.length
    amount %= length
    if amount == 0:
        return
    tiles = torus.tiles
    lifted = torus.lifted
    first = cell_at(lines, line, 0)
    stride = lines.stride
    for place in range(length):
        lifted[(place + amount) % length] = tiles[first + place * stride]
    for place in range(length):
        tiles[first + place * stride] = lifted[place]
        lines.place[lifted[place]] = place
    torus.made[0] += 1
    torus.made[torus.made[0]] = (lines.first + line) * torus.longest + amount


def moves_made(torus: Torus, shifts: Shifts) -> list[str]:
    """The recorded shifts, in allowed moves."""

    @cache
    def spelled(code: int) -> list[str]:
        line, amount = divmod(code, torus.longest)
        return [shifts.names[line, step] for step in shifts.spellings[line][amount]]

    return list(chain.from_iterable(map(spelled, torus.made[1 : 1 + torus.made[0]])))
