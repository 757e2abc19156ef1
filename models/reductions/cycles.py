"""cycles@1: where any two tiles may swap, count cycles and not steps.

Argument. Say where each tile ends. That is a permutation of the n cells, with c cycles if a tile that stays
counts as one. A swap joins two cycles or splits one, so it takes just n - c swaps. A cycle that holds two
equal tiles splits in two if they trade their ends, which leaves the final board as it was. So no best
permutation has such a cycle.

Side condition: every move is a swap that costs 1 and that nothing can stop, and any two cells that the moves
connect can be swapped at once.
"""

from collections.abc import Container, Iterator, Sequence

from gridproof.models.problem import MoveProblem
from gridproof.models.structure import fact
from gridproof.models.structure.moves import find_orbits

NAME = "cycles@1"
_MOST_CELLS = 256  # the model has a variable for each pair


@fact
def applies(problem: MoveProblem) -> bool:
    """Whether the side condition holds."""
    if problem.has_terms or not all(move.is_swap for move in problem.moves):
        return False
    sizes = [len(orbit.cells) for orbit in find_orbits(problem)]
    return len(_names(problem)) == sum(size * (size - 1) // 2 for size in sizes)


def serves(problem: MoveProblem, without: Container[str]) -> bool:
    """Whether a model is to count cycles."""
    return NAME not in without and problem.shape.size <= _MOST_CELLS and applies(problem)


@fact
def _names(problem: MoveProblem) -> dict[frozenset[int], str]:
    return {frozenset(move.cells): move.name for move in problem.moves}


def swaps_for(problem: MoveProblem, ends: Sequence[int]) -> Iterator[str]:
    """The fewest swaps that take the tile of each cell to that cell's entry in `ends`."""
    names = _names(problem)
    bound_for = list(ends)
    for cell in range(len(bound_for)):
        while (end := bound_for[cell]) != cell:
            yield names[frozenset((cell, end))]
            bound_for[cell], bound_for[end] = bound_for[end], end
