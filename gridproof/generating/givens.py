"""Random fills, and givens that leave exactly one fill, with none to spare.

Every choice rests on the seed, on a limit of effort or on a yes-or-no fact, and none on the clock.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from random import Random

from gridproof.models import values
from gridproof.models.errors import CheckFailed
from gridproof.models.problem import FillProblem, Problem
from gridproof.solving.answers import Answers
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.results import Result

_MOST_PINS = 20
_TRIES_A_PIN = 6
_EFFORT = 3000
_NO_FILL = "the board has no fill; solve says which givens clash"


class NoBoard(Exception):
    """It is proved that there is no such board. The message is the reason."""


def answered(result: Result) -> Result:
    """The result if it has an answer. Raises NoBoard if none exists, and Unfinished if none was found."""
    if result.status == "impossible":
        raise NoBoard(result.reason)
    if result.board is None:
        raise Unfinished(result.reason)
    return result


def final_board(problem: Problem, result: Result) -> list[int]:
    """The board of a result that must have one."""
    return list(problem.codes(answered(result).board or []))


def _given(problem: FillProblem, givens: Sequence[int | None]) -> FillProblem:
    return replace(problem, givens=tuple(givens), cost=None)


def random_fill(problem: FillProblem, search: Search, random: Random) -> list[int]:
    """Pin some blanks to random values, as far as a short search can still complete the board."""
    search = search.repeating().but(seed=random.randrange(2**30))
    givens = list(problem.givens)
    fill = final_board(problem, search.settle(_given(problem, givens)))
    blanks = [cell for cell, given in enumerate(givens) if given is None]
    pins = min(max(4, len(blanks) // 4), len(blanks), _MOST_PINS)
    for cell in random.sample(blanks, pins):
        for _ in range(_TRIES_A_PIN):
            givens[cell] = problem.values[random.randrange(values.size(problem.values))]
            trial = search.but(effort=_EFFORT).settle(_given(problem, givens))
            if search.overdue:
                raise Unfinished(search.overdue)
            if trial.board:
                fill = final_board(problem, trial)
                break
        givens[cell] = fill[cell]
    return fill


def _is_only(problem: FillProblem, search: Search, fill: Sequence[int]) -> bool:
    answers = Answers(problem, search, most=2)
    boards = list(islice(answers, 2))
    if any(board != tuple(fill) for board in boards):
        return False
    if not answers.is_complete:
        raise Unfinished(answers.reason)
    if not boards:
        raise CheckFailed(f"{answers.backend} lists no fill, but there is one")
    return True


def only_fill(problem: FillProblem, search: Search) -> list[int]:
    """The one fill that the givens leave. Raises NoBoard if they leave none, or several."""
    answers = Answers(problem, search, most=2)
    boards = list(islice(answers, 2))
    if len(boards) == 2:
        first, second = boards
        cell = next(cell for cell in range(problem.shape.size) if first[cell] != second[cell])
        choices = " or ".join(str(problem.tile(code)) for code in sorted([first[cell], second[cell]]))
        raise NoBoard(
            f"the board has several fills ({problem.shape.name(cell)} can be {choices}), "
            "and fewer givens cannot leave just one"
        )
    if not answers.is_complete:
        raise Unfinished(answers.reason)
    if not boards:
        raise NoBoard(f"the board has no fill: {answers.reason}" if answers.by_argument else _NO_FILL)
    return list(boards[0])


def fewest_givens(
    problem: FillProblem, fill: Sequence[int], givens: Sequence[int | None], search: Search, random: Random
) -> list[int | None]:
    """Of givens that leave only this fill, each goes, in random order, unless a second fill then appears.

    One that has to stay is still needed when others have gone. Trying many at once changes only the speed.
    """
    cells = [cell for cell, given in enumerate(givens) if given is not None]
    untried = random.sample(cells, len(cells))
    stride = max(1, len(cells) // 4)  # how many to try at once
    while untried:
        gone = set(untried[:stride])
        fewer = [None if cell in gone else given for cell, given in enumerate(givens)]
        if _is_only(_given(problem, fewer), search, fill):
            givens = fewer
            del untried[:stride]
        elif stride == 1:  # this given has to stay
            del untried[0]
        else:
            stride //= 2
    return list(givens)
