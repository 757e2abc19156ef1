"""Random walks backwards from a goal. A board that one reaches can be solved by playing it forwards."""

from collections import Counter
from collections.abc import Iterator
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


def _playable(problem: MoveProblem, board: list[int], random: Random) -> Iterator[Move]:
    """In random order. The first few are guesses, as there may be very many."""
    if not problem.moves:
        return
    guesses = (random.choice(problem.moves) for _ in range(_LUCKY_TRIES))
    yield from (move for move in guesses if problem.may_play(move, board))
    shuffled = random.sample(problem.moves, len(problem.moves))
    yield from (move for move in shuffled if problem.may_play(move, board))


def _next_move(
    problem: MoveProblem, board: list[int], seen: set[tuple[int, ...]], random: Random
) -> Move | None:
    """A move whose undoing leads to a board that is not in `seen`, or failing that any move."""
    move = None
    for move in _playable(problem, board, random):
        if not seen:
            break
        earlier = board.copy()
        move.play(earlier, -1)
        if tuple(earlier) not in seen:
            break
    return move


def walk_back(
    problem: MoveProblem, board: list[int], steps: int, random: Random, avoids: bool = True
) -> list[str]:
    """Unplay moves on the board, and return the plan that leads back. It `avoids` old boards if it can."""
    remembers = avoids and steps * len(board) <= _MOST_REMEMBERED
    seen: set[tuple[int, ...]] = set()
    names = []
    for _ in range(steps):
        if remembers:
            seen.add(tuple(board))
        move = _next_move(problem, board, seen, random)
        if move is None:
            break
        move.play(board, -1)
        names.append(move.name)
    return names[::-1]
