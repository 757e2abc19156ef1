"""What several checkers must know of a problem, worked out without the code that the solvers use."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement

from gridproof.models.problem import MoveProblem
from gridproof.verify.replay import Rejected


def spare_tiles(problem: MoveProblem) -> Counter[int]:
    """The tiles that are left once the target has those that it names. They end where it has a `?`."""
    return Counter(problem.start) - Counter(tile for _, tile in problem.wanted)


def only_board(problem: MoveProblem) -> list[int] | None:
    """The target with its gaps filled, if no other board of these tiles can match it."""
    spare = spare_tiles(problem)
    if problem.target is None or len(spare) > 1 or spare.total() != problem.target.count(None):
        return None
    return [next(iter(spare)) if tile is None else tile for tile in problem.target]


def is_odd(permutation: Sequence[int]) -> bool:
    """Whether it takes an odd number of swaps to sort a permutation of 0 to n - 1."""
    items = list(permutation)
    swaps = 0
    for place in range(len(items)):
        while items[place] != place:
            home = items[place]
            items[place], items[home] = items[home], items[place]
            swaps += 1
    return swaps % 2 == 1


def goal_is_odd(problem: MoveProblem) -> bool:
    """Whether every plan is an odd permutation. Raises Rejected unless all plans are the same permutation."""
    goal = only_board(problem)
    if goal is None or len(set(goal)) < len(goal):
        raise Rejected("an argument about odd and even needs distinct tiles and one goal")
    home = {tile: cell for cell, tile in enumerate(goal)}
    return is_odd([home[tile] for tile in problem.start])


def require_gap(problem: MoveProblem, gap: int) -> None:
    """Raise Rejected unless this tile stands once on the board, and every move swaps it with another."""
    others = Counter(problem.start) - Counter([gap])
    is_alone = problem.start.count(gap) == 1
    if not is_alone or not problem.guards or not all(move.is_swap for move in problem.allowed.values()):
        raise Rejected("it names a gap, but the moves are not guarded swaps with one tile")
    for first, second in combinations_with_replacement(others, 2):
        if (first != second or others[first] > 1) and problem.may_swap(first, second):
            raise Rejected("it names a gap, but two other tiles may be swapped")
