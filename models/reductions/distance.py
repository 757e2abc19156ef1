"""distance@1: tiles have a way to go, and a move carries them only so far.

Argument. Look only at which row each tile is in. A move takes each tile at most one hop between rows, and
at most `reach` tiles hop at once. Each tile needs at least the hops to the nearest row with a cell that may
hold it. So the plan has at least (total hops) / reach moves that change rows; likewise for columns. The two
counts add up if no move changes both, and otherwise the greater holds. On a shift puzzle this is the torus
distance. A gap (see `find_gap`) is left out, so a sliding puzzle gets the Manhattan distance.

Side condition: the puzzle has a target.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gridproof.models.frontier import Frontier
from gridproof.models.problem import MoveProblem
from gridproof.models.rules.evaluate import Board
from gridproof.models.structure import fact
from gridproof.models.structure.goal import possible_ends
from gridproof.models.structure.moves import find_gap

NAME = "distance@1"


@dataclass(frozen=True)
class Axis:
    """How far the tiles have to go, looking only at their rows or only at their columns."""

    line: Sequence[int]  # the row, or the column, of each cell
    hops: Mapping[int, Sequence[int]]  # by tile, then by the line that it is in
    reach: int  # the most tiles that hop in one move
    movers: frozenset[int]  # indices of the moves that change this axis

    def total(self, board: Board) -> int:
        """The hops that all the tiles need together."""
        return sum(self.hops[tile][line] for tile, line in zip(board, self.line))


@dataclass(frozen=True)
class Distance:
    """The bound that the two axes give together."""

    rows: Axis
    cols: Axis
    adds: bool  # no move changes both axes

    def join(self, down: int, across: int) -> int:
        """The fewest moves, if `down` of them must change rows and `across` must change columns."""
        return down + across if self.adds else max(down, across)

    def of_totals(self, down: int, across: int) -> int:
        """The fewest moves that make so many hops between rows, and between columns."""
        # -(-a // b) is a / b rounded up.
        return self.join(-(-down // self.rows.reach), -(-across // self.cols.reach))

    def of_tile(self, tile: int, cell: int) -> int:
        """The fewest moves that bring this one tile from the cell to a place where it may end."""
        down = self.rows.hops[tile][self.rows.line[cell]]
        across = self.cols.hops[tile][self.cols.line[cell]]
        return self.join(down, across)

    def bound(self, board: Board) -> int:
        """No plan from this board is shorter."""
        farthest = max(self.of_tile(tile, cell) for cell, tile in enumerate(board))
        together = self.of_totals(self.rows.total(board), self.cols.total(board))
        return max(farthest, together)


def _hops_to(ends: frozenset[int], sources: Mapping[int, set[int]], lines: int) -> list[int]:
    """Breadth-first from the ends. A line with no way there gets `lines`, which is as true as any bound."""
    hops = [lines] * lines
    frontier = Frontier(ends, sources.__getitem__)
    for line in frontier:
        hops[line] = frontier.depth
    return hops


def _axis(problem: MoveProblem, line_of: list[int], gap: int | None) -> Axis:
    sources: dict[int, set[int]] = defaultdict(set)  # by line: the lines that are one hop before it
    movers = set()
    most_hopping = 1
    for index, move in enumerate(problem.moves):
        trips = [
            (line_of[start], line_of[end]) for start, end in move.trips if line_of[start] != line_of[end]
        ]
        if trips:
            movers.add(index)
            most_hopping = max(most_hopping, len(trips))
        for start, end in trips:
            sources[end].add(start)

    lines = max(line_of) + 1
    hops_by_ends: dict[frozenset[int], list[int]] = {}
    hops = {}
    for tile, ends in possible_ends(problem, line_of):
        if ends not in hops_by_ends:
            hops_by_ends[ends] = _hops_to(ends, sources, lines)
        hops[tile] = [0] * lines if tile == gap else hops_by_ends[ends]
    reach = most_hopping if gap is None else 1  # a swap with the gap moves one other tile
    return Axis(line_of, hops, reach, frozenset(movers))


@fact
def find_distance(problem: MoveProblem) -> Distance | None:
    """None if the puzzle has no target."""
    if problem.target is None:
        return None
    places = problem.shape.places
    gap = find_gap(problem)
    rows = _axis(problem, [row for row, _ in places], gap)
    cols = _axis(problem, [column for _, column in places], gap)
    return Distance(rows, cols, adds=rows.movers.isdisjoint(cols.movers))


def axes_are_apart(problem: MoveProblem) -> bool:
    """Whether each move carries tiles only between rows, or only between columns."""
    places = problem.shape.places
    changes = (
        {axis for a, b in move.trips for axis in (0, 1) if places[a][axis] != places[b][axis]}
        for move in problem.moves
    )
    return all(len(axes) < 2 for axes in changes)
