"""The orderings of a set of tiles that may repeat, ranked from 0 as words in a dictionary are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import factorial, prod


def count_orderings(tiles: Sequence[int]) -> int:
    return factorial(len(tiles)) // prod(map(factorial, Counter(tiles).values()))


def orderings(tiles: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Every ordering of the tiles, by rank."""
    board = sorted(tiles)
    while True:
        yield tuple(board)
        rise = next((at for at in reversed(range(len(board) - 1)) if board[at] < board[at + 1]), None)
        if rise is None:
            return
        swap = next(at for at in reversed(range(len(board))) if board[at] > board[rise])
        board[rise], board[swap] = board[swap], board[rise]
        board[rise + 1 :] = board[:rise:-1]


def rank_of(board: Sequence[int]) -> int:
    rank, count, tail = 0, 1, Counter[int]()
    for length, tile in enumerate(reversed(board), 1):
        tail[tile] += 1
        rank += count * sum(copies for other, copies in tail.items() if other < tile) // tail[tile]
        count = count * length // tail[tile]
    return rank


def ordering_at(rank: int, tiles: Sequence[int]) -> tuple[int, ...]:
    board, left = [], Counter(tiles)
    while left.total():
        for tile in sorted(+left):
            left[tile] -= 1
            if rank < (count := count_orderings(list(left.elements()))):
                board.append(tile)
                break
            rank -= count
            left[tile] += 1
    return tuple(board)


def is_odd(permutation: Sequence[int]) -> bool:
    seen, cycles = [False] * len(permutation), 0
    for first in range(len(permutation)):
        cycles += not seen[first]
        while not seen[first]:
            seen[first], first = True, permutation[first]
    return (len(permutation) - cycles) % 2 == 1
