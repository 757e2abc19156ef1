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
    guesses = (random.choice(problem.moves) for _ in range(_LUCKY_TRIES * bool(problem.moves)))
    yield from (move for move in guesses if problem.may_play(move, board))
    yield from (m for m in random.sample(problem.moves, len(problem.moves)) if problem.may_play(m, board))


def walk_back(
    problem: MoveProblem, board: list[int], steps: int, random: Random, avoids: bool = True
) -> list[str]:
    """Unplay moves on the board, and return the plan that leads back. It `avoids` old boards if it can."""
    avoids, names = avoids and steps * len(board) <= _MOST_REMEMBERED, []
    seen = {tuple(board)}
    for _ in range(steps):
        chosen = None
        for chosen in _playable(problem, board, random):
            chosen.play(board, -1)
            is_new = not avoids or tuple(board) not in seen
            chosen.play(board)
            if is_new:
                break
        if chosen is None:
            break
        chosen.play(board, -1)
        names.append(chosen.name)
        seen.update([tuple(board)] if avoids else [])
    return names[::-1]
