"""Random walks backwards from a goal. A board that one reaches can be solved by playing it forwards.

A step back is sound if the move could be played forwards: its guard holds on the earlier board, and `always`
on the later one. So a board that breaks `always` can begin a plan, but the walk cannot go on from it.
"""

from collections import Counter
from collections.abc import Iterator
from math import inf
from random import Random

from gridproof.models.moves import Move
from gridproof.models.problem import MoveProblem

_MOST_REMEMBERED = 5_000_000  # cells of the boards on one walk
_LUCKY_TRIES = 20


def laid_on_target(problem: MoveProblem, random: Random) -> list[int]:
    """The target, with the other tiles at random where it takes any. The board must have the tiles for it."""
    spare = list((Counter(problem.start) - Counter(tile for _, tile in problem.wanted)).elements())
    random.shuffle(spare)
    return [spare.pop() if tile is None else tile for tile in problem.target or [None] * len(spare)]


def _in_random_order(problem: MoveProblem, random: Random) -> Iterator[Move]:
    """Every move. The first few are guesses, as there may be very many."""
    if problem.moves:
        yield from (random.choice(problem.moves) for _ in range(_LUCKY_TRIES))
        yield from random.sample(problem.moves, len(problem.moves))


def _undoable(problem: MoveProblem, board: list[int], budget: float, random: Random) -> Iterator[Move]:
    """The moves that lead to this board for at most `budget`. One from a dead end is a last resort."""
    moves = _in_random_order(problem, random)
    if problem.has_plain_moves:  # then a guard sees the same two tiles before and after
        yield from (move for move in moves if problem.may_play(move, board))
        return
    if problem.broken_always(board):
        return
    from_dead_ends = []
    can_go_on = False
    for move in moves:
        move.play(board, -1)  # in place, as the board may be large
        is_sound = problem.may_play(move, board) and problem.cost_of_move(move, board) <= budget
        is_dead_end = is_sound and problem.broken_always(board) is not None
        move.play(board)
        if is_dead_end:
            from_dead_ends.append(move)
        elif is_sound:
            can_go_on = True
            yield move
    if not can_go_on:
        yield from from_dead_ends


def _next_move(moves: Iterator[Move], board: list[int], seen: set[tuple[int, ...]]) -> Move | None:
    """A move whose undoing leads to a board that is not in `seen`, or failing that any move."""
    move = None
    for move in moves:
        if not seen:
            break
        earlier = board.copy()
        move.play(earlier, -1)
        if tuple(earlier) not in seen:
            break
    return move


def walk_back(
    problem: MoveProblem,
    board: list[int],
    steps: int,
    random: Random,
    avoids: bool = True,
    budget: float = inf,
) -> list[str]:
    """Unplay moves on the board, and return the plan that leads back, which costs at most `budget`.

    It `avoids` old boards if it can, and stops early where no move can be undone.
    """
    remembers = avoids and steps * len(board) <= _MOST_REMEMBERED
    seen: set[tuple[int, ...]] = set()
    names: list[str] = []
    while len(names) < steps and budget >= 1:
        if remembers:
            seen.add(tuple(board))
        move = _next_move(_undoable(problem, board, budget, random), board, seen)
        if move is None:
            break
        move.play(board, -1)
        budget -= problem.cost_of_move(move, board)
        names.append(move.name)
    return names[::-1]
