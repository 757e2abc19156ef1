"""Permutations of up to 256 cells as `bytes`, which Python composes and inverts in one call each.

A permutation is written as the board that it makes of the board 0, 1, 2, ...: for each cell, the cell whose
tile it brings there. So `b.translate(a)` is first `a` and then `b`, and `a` may as well be any board.
"""

from collections.abc import Iterable, Sequence

from gridproof.models.problem import MoveProblem
from gridproof.models.structure import fact

MOST_CELLS = 256
IDENTITY = bytes(range(MOST_CELLS))

Permutation = bytes


def padded(cells: Sequence[int]) -> Permutation:
    """The permutation that leaves all further cells alone."""
    return bytes(cells) + IDENTITY[len(cells) :]


def inverse(permutation: Permutation) -> Permutation:
    return bytes.maketrans(permutation, IDENTITY)


def orbits_of(permutations: Iterable[Permutation], size: int) -> list[bytes]:
    """The sets of cells that the permutations connect, in the order of their first cells."""
    generators = list(permutations)
    unseen = set(range(size))
    orbits = []
    while unseen:
        orbit = [min(unseen)]
        unseen.remove(orbit[0])
        for cell in orbit:  # the list grows as the search goes on
            reached = unseen.intersection([generator[cell] for generator in generators])
            unseen -= reached
            orbit += reached
        orbits.append(bytes(sorted(orbit)))
    return orbits


@fact
def move_permutations(problem: MoveProblem) -> tuple[Permutation, ...]:
    """One for each of `problem.moves`. The board must have at most MOST_CELLS."""
    return tuple(padded(move.sources(problem.shape.size)) for move in problem.moves)
