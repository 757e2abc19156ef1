"""arcs@1: a shift carries only two tiles across the ends of an arc of lines.

Argument. The columns of a torus form a ring; take an arc of it. A tile is *astray* if it is inside the arc
and every cell where it may end is outside, or the other way round. A row shifted by one takes one tile into
the arc and one out, and so does any shift of a row if the arc is one column. No other move does. So the plan
shifts rows at least half as often as there are tiles astray, for the worst arc; likewise columns, by arcs
of rows; and the two counts add up.

Side condition: every move shifts a whole row or column, and the puzzle has a target.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from operator import and_, or_

from gridproof.models.problem import MoveProblem
from gridproof.models.rules.evaluate import Board
from gridproof.models.structure import fact
from gridproof.models.structure.shifts import find_shifts

NAME = "arcs@1"
MOST_ARCS = 16


@dataclass(frozen=True)
class Ring:
    """The columns, or the rows. Sets of arcs are bit masks."""

    arcs: int
    line: Sequence[int]  # of each cell
    holding: Sequence[int]  # by line: the arcs that it is in
    ends: Mapping[int, tuple[int, int]]  # by tile: the arcs that hold all of its ends, and any of them

    def astray(self, tile: int, line: int) -> int:
        every, some = self.ends[tile]
        return every & ~self.holding[line] | self.holding[line] & ~some

    def needs(self, board: Board) -> list[int]:
        """For each arc, the fewest shifts across it."""
        masks = Counter(map(self.astray, board, self.line))
        return [(1 + sum(n for mask, n in masks.items() if mask >> arc & 1)) // 2 for arc in range(self.arcs)]

    def bound(self, board: Board) -> int:
        return max(self.needs(board), default=0)


def _ring(problem: MoveProblem, line: list[int], is_by_one: bool) -> Ring:
    count = line[-1] + 1
    widest_first = (
        (first, size)
        for size in range(count // 2, 0, -1)
        for first in range(size if 2 * size == count else count)
        if is_by_one or size == 1
    )
    arcs = list(islice(widest_first, MOST_ARCS))
    holding = [
        sum(((number - first) % count < size) << arc for arc, (first, size) in enumerate(arcs))
        for number in range(count)
    ]
    homes: dict[int | None, list[int]] = defaultdict(list)
    for cell, tile in enumerate(problem.target or ()):
        homes[tile].append(holding[line[cell]])
    anywhere, ends = list(set(homes[None])), {}
    for tile, copies in Counter(problem.start).items():
        masks = homes[tile] + anywhere * (copies > len(homes[tile])) or holding
        ends[tile] = reduce(and_, masks), reduce(or_, masks)
    return Ring(len(arcs), line, holding, ends)


@fact
def find_rings(problem: MoveProblem) -> tuple[Ring, Ring] | None:
    """The ring that rows move tiles round, and the one that columns do."""
    if (shifts := find_shifts(problem)) is None:
        return None
    cells, width = range(problem.shape.size), problem.shape.width
    return (
        _ring(problem, [cell % width for cell in cells], shifts.is_by_one),
        _ring(problem, [cell // width for cell in cells], shifts.is_by_one),
    )
