"""detours@1: swaps that sort a board are played in waves, and counted by the tiles that they take astray.

Argument. Each tile is so many swaps from the nearest cell where it may end, and at the end every tile is at
0. A swap moves two tiles, and each comes one nearer, stays as far, or goes one farther. Say that it *wastes*
0, 1 or 2. Then twice the length of any plan is the total distance at the start, plus all that is wasted. So
the horizon limits the waste, however many swaps a wave has. The waves are those of `waves@1`, with no cuts.

Side condition: there is a target, every move is a swap that costs 1, there is no `always`, and any guard
looks only at the two tiles.
"""

from collections.abc import Mapping

from gridproof.models.problem import MoveProblem
from gridproof.models.structure import fact
from gridproof.models.structure.goal import possible_ends
from gridproof.models.structure.moves import cell_distances

NAME = "detours@1"


@fact
def distances_home(problem: MoveProblem) -> Mapping[int, list[int]]:
    """By tile and then by cell. Where there is no way home, it is the number of cells."""
    size = problem.shape.size
    return {
        tile: [min((far.get(end, size) for end in ends), default=size) for far in cell_distances(problem)]
        for tile, ends in possible_ends(problem, range(size))
    }
