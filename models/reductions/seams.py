"""seams@1: cuts on a board whose swaps also wrap round, as on a torus.

Argument. A *seam* is the boundary between the last row and the first, or likewise for columns. The swaps
across it bring some net amount into the first line, which is the plan's *offset*. That adds to the sum of
every cut that runs the same way. So let the model choose the offset, and add it to the errors of those cuts
at the start. Each of them then changes only by its own swaps, as if there were no seam. The seam is one cut
more: its error is minus the offset at the start, and its swaps must bring that to zero.

Side condition: `cuts@1` applies without the swaps across the seams, and each of those stays within one row
or one column. The cuts that run along a seam share one modulus.
"""

from dataclasses import replace
from typing import NamedTuple

from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.cuts import Cut, find_cuts

NAME = "seams@1"


class Seam(NamedTuple):
    """`cut` has the first line as its cells, and is right at the start."""

    cut: Cut
    parallel: list[Cut]  # the cuts whose errors the offset adds to


def _swaps_across(problem: MoveProblem, axis: int) -> list[int]:
    """Those between the two ends of a column, for the axis 0, or of a row."""
    shape = problem.shape
    last = (shape.height, shape.width)[axis] - 1
    across = []
    for index, move in enumerate(problem.moves):
        here, there = (shape.places[cell] for cell in move.cells)
        if abs(here[axis] - there[axis]) == last > 1 and here[1 - axis] == there[1 - axis]:
            across.append(index)
    return across


def _cuts_without(problem: MoveProblem, left_out: set[int]) -> list[Cut]:
    """Their crossings are still indices into `problem.moves`."""
    kept = [index for index in range(len(problem.moves)) if index not in left_out]
    opened = replace(problem, allowed={problem.moves[index].name: problem.moves[index] for index in kept})
    return [replace(cut, crossing=tuple(kept[swap] for swap in cut.crossing)) for cut in find_cuts(opened)]


def cuts_and_seams(problem: MoveProblem) -> tuple[list[Cut], list[Seam]]:
    """For a problem whose moves are swaps. Both are empty if the side condition fails."""
    across = [_swaps_across(problem, axis) for axis in (0, 1)]
    cuts = _cuts_without(problem, {*across[0], *across[1]})
    seams = []
    for word, swaps in zip(("row", "column"), across):
        parallel = [cut for cut in cuts if cut.word == word]
        if not swaps or not parallel:
            continue
        first = parallel[0]
        if any(cut.modulus != first.modulus for cut in parallel):
            return [], []
        total = sum(problem.start[cell] for cell in first.cells)
        seams.append(Seam(replace(first, number=0, total=total, crossing=tuple(swaps), lines=()), parallel))
    return cuts, seams
