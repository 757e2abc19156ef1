"""distance@1: tiles have a way to go, and a move carries them only so far.

Argument. Look only at which row each tile is in. A move takes each tile at most one hop between rows, and
at most `reach` tiles hop at once. Each tile needs at least the hops to the nearest row with a cell that may
hold it. So the plan has at least (total hops) / reach moves that change rows; likewise for columns. The two
counts add up if no move changes both, and otherwise the greater holds. On a shift puzzle this is the torus
distance. A hole (see `find_hole`) is left out, so a sliding puzzle gets the Manhattan distance.

Side condition: the puzzle has a target.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gridproof.models.problem import MoveProblem
from gridproof.models.rules.evaluate import Board
from gridproof.models.structure import fact
from gridproof.models.structure.moves import find_hole

NAME = "distance@1"


@dataclass(frozen=True)
class Axis:
    line: Sequence[int]  # the row, or the column, of each cell
    hops: Mapping[int, Sequence[int]]  # by tile, then by the line that it is in
    reach: int
    movers: frozenset[int]  # indices of the moves that change this axis

    def total(self, board: Board) -> int:
        return sum(self.hops[tile][line] for tile, line in zip(board, self.line))


@dataclass(frozen=True)
class Distance:
    rows: Axis
    cols: Axis
    adds: bool

    def join(self, down: int, across: int) -> int:
        return down + across if self.adds else max(down, across)

    def of_totals(self, down: int, across: int) -> int:
        return self.join(-(-down // self.rows.reach), -(-across // self.cols.reach))

    def of_tile(self, tile: int, cell: int) -> int:
        """The fewest moves that bring this one tile from the cell to a place where it may end."""
        return self.join(
            self.rows.hops[tile][self.rows.line[cell]], self.cols.hops[tile][self.cols.line[cell]]
        )

    def bound(self, board: Board) -> int:
        farthest = max(self.of_tile(tile, cell) for cell, tile in enumerate(board))
        return max(farthest, self.of_totals(self.rows.total(board), self.cols.total(board)))


def _hops_to(ends: frozenset[int], sources: Mapping[int, set[int]], count: int) -> list[int]:
    """Breadth-first from the ends. A line with no way there gets `count`, which is as true as any bound."""
    hops = [0 if line in ends else count for line in range(count)]
    queue = list(ends)
    for line in queue:
        for source in sources[line]:
            if hops[source] == count:
                hops[source] = hops[line] + 1
                queue.append(source)
    return hops


def _axis(problem: MoveProblem, line: list[int], hole: int | None) -> Axis:
    sources: dict[int, set[int]] = defaultdict(set)
    hopping = []
    for move in problem.moves:
        trips = [(line[start], line[end]) for start, end in move.trips if line[start] != line[end]]
        hopping.append(len(trips))
        for start, end in trips:
            sources[end].add(start)

    homes: dict[int | None, list[int]] = defaultdict(list)
    for cell, tile in enumerate(problem.target or ()):
        homes[tile].append(line[cell])
    anywhere, count = frozenset(homes[None]), line[-1] + 1
    tables: dict[frozenset[int], list[int]] = {}
    hops = {}
    for tile, copies in Counter(problem.start).items():
        ends = frozenset(homes[tile]) | (anywhere if copies > len(homes[tile]) else frozenset())
        if ends not in tables:
            tables[ends] = _hops_to(ends, sources, count)
        hops[tile] = [0] * count if tile == hole else tables[ends]
    reach = 1 if hole is not None else max([1, *hopping])
    return Axis(line, hops, reach, frozenset(index for index, tiles in enumerate(hopping) if tiles))


@fact
def find_distance(problem: MoveProblem) -> Distance | None:
    if problem.target is None:
        return None
    cells, width, hole = range(problem.shape.size), problem.shape.width, find_hole(problem)
    rows = _axis(problem, [cell // width for cell in cells], hole)
    cols = _axis(problem, [cell % width for cell in cells], hole)
    return Distance(rows, cols, adds=rows.movers.isdisjoint(cols.movers))
