"""arcs@1: a shift carries only two tiles across the ends of an arc of lines.

Argument. The columns of a torus form a ring; take an arc of it. A tile is *astray* if it is inside the arc
and every cell where it may end is outside, or the other way round. A row shifted by one takes one tile into
the arc and one out, and so does any shift of a row if the arc is one column. No other move does. So the plan
shifts rows at least half as often as there are tiles astray, for the worst arc; likewise columns, by arcs
of rows; and the two counts add up.

Side condition: every move shifts a whole row or column, and the puzzle has a target.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from operator import and_, or_

from gridproof.models.problem import MoveProblem
from gridproof.models.rules.evaluate import Board
from gridproof.models.structure import fact
from gridproof.models.structure.goal import possible_ends
from gridproof.models.structure.shifts import find_shifts

NAME = "arcs@1"
MOST_ARCS = 16


@dataclass(frozen=True)
class Ring:
    """The columns, or the rows. Sets of arcs are bit masks."""

    arcs: int  # how many
    line: Sequence[int]  # of each cell
    holding: Sequence[int]  # by line: the arcs that it is in
    ends: Mapping[int, tuple[int, int]]  # by tile: the arcs that hold all of its ends, and any of them

    def astray(self, tile: int, line: int) -> int:
        """The arcs for which the tile is astray while it is in this line."""
        must_end_in, may_end_in = self.ends[tile]
        is_in = self.holding[line]
        return (must_end_in & ~is_in) | (is_in & ~may_end_in)

    def needs(self, board: Board) -> list[int]:
        """For each arc, the fewest shifts across it."""
        tiles_by_arcs = Counter(map(self.astray, board, self.line))
        needs = []
        for arc in range(self.arcs):
            astray = sum(tiles for arcs, tiles in tiles_by_arcs.items() if arcs >> arc & 1)
            needs.append((astray + 1) // 2)
        return needs

    def bound(self, board: Board) -> int:
        """The fewest shifts round this ring, which is what its worst arc needs."""
        return max(self.needs(board), default=0)


def _widest_arcs_first(lines: int, is_by_one: bool) -> Iterator[tuple[int, int]]:
    """The first line and the size of each arc. An arc's complement says the same, and is left out."""
    for size in range(lines // 2, 0, -1):
        if is_by_one or size == 1:
            is_half = 2 * size == lines
            for first in range(size if is_half else lines):
                yield first, size


def _ring(problem: MoveProblem, line_of: list[int], is_by_one: bool) -> Ring:
    lines = line_of[-1] + 1
    arcs = list(islice(_widest_arcs_first(lines, is_by_one), MOST_ARCS))
    holding = [
        sum(1 << arc for arc, (first, size) in enumerate(arcs) if (line - first) % lines < size)
        for line in range(lines)
    ]
    ends = {}
    for tile, end_masks in possible_ends(problem, [holding[line] for line in line_of]):
        masks = end_masks or holding  # a tile with no place in the target is taken to end anywhere
        ends[tile] = reduce(and_, masks), reduce(or_, masks)
    return Ring(len(arcs), line_of, holding, ends)


@fact
def find_rings(problem: MoveProblem) -> tuple[Ring, Ring] | None:
    """The ring of columns, which row shifts move tiles round, and then the ring of rows."""
    shifts = find_shifts(problem)
    if shifts is None:
        return None
    cells = range(problem.shape.size)
    width = problem.shape.width
    columns = _ring(problem, [cell % width for cell in cells], shifts.is_by_one)
    rows = _ring(problem, [cell // width for cell in cells], shifts.is_by_one)
    return columns, rows
