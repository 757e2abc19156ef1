"""Permutations of up to 256 cells as `bytes`, which Python composes and inverts in one call each.

A permutation is written as the board that it makes of the board 0, 1, 2, ...: for each cell, the cell whose
tile it brings there. So `b.translate(a)` is first `a` and then `b`, and `a` may as well be any board.

The orderings of a set of tiles that may repeat, ranked from 0 as words in a dictionary are.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import factorial, prod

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


def count_orderings(tiles: Sequence[int]) -> int:
    """The number of different orderings of the tiles."""
    return factorial(len(tiles)) // prod(map(factorial, Counter(tiles).values()))


def orderings(tiles: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Every ordering of the tiles, by rank.

    The longest tail that never rises is already in its last order. So the tile before it gives way to the
    next greater one from the tail, and the tail starts again from its first order.
    """
    board = sorted(tiles)
    while True:
        yield tuple(board)
        pivot = len(board) - 2
        while pivot >= 0 and board[pivot] >= board[pivot + 1]:
            pivot -= 1
        if pivot < 0:
            return
        greater = len(board) - 1
        while board[greater] <= board[pivot]:
            greater -= 1
        board[pivot], board[greater] = board[greater], board[pivot]
        board[pivot + 1 :] = reversed(board[pivot + 1 :])


def rank_of(board: Sequence[int]) -> int:
    """How many orderings of the same tiles come before this one.

    Each tail of the board adds those of its own orderings that start with a smaller tile.
    """
    rank = 0
    tail = Counter[int]()
    count = 1  # the orderings of the tail, before `tile` joins it
    for length, tile in enumerate(reversed(board), 1):
        tail[tile] += 1
        smaller = sum(copies for other, copies in tail.items() if other < tile)
        rank += count * smaller // tail[tile]
        count = count * length // tail[tile]
    return rank


def ordering_at(rank: int, tiles: Sequence[int]) -> tuple[int, ...]:
    """The ordering of the tiles that has this rank: the inverse of `rank_of`."""
    board = []
    left = sorted(tiles)
    count = count_orderings(left)  # of the orderings of what is left
    while left:
        # Each place in the sorted list stands for an equal share of the orderings.
        tile = left[rank * len(left) // count]
        rank -= count * left.index(tile) // len(left)
        count = count * left.count(tile) // len(left)
        left.remove(tile)
        board.append(tile)
    return tuple(board)


def is_odd(permutation: Sequence[int]) -> bool:
    """Whether a permutation of 0 to n - 1 is odd. It takes n swaps, less one for each of its cycles."""
    seen = [False] * len(permutation)
    cycles = 0
    for first in range(len(permutation)):
        if seen[first]:
            continue
        cycles += 1
        at = first
        while not seen[at]:
            seen[at] = True
            at = permutation[at]
    return (len(permutation) - cycles) % 2 == 1
