"""`count` and `list`: every fill, or every final board of an optimal plan."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from gridproof.counting import symmetry
from gridproof.counting.tally import can_tally, tally
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.results import Count
from gridproof.solving.answers import Answers
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.results import Grid


def _up_to_symmetry(problem: Problem, search: Search, answers: Answers) -> Iterator[tuple[int, ...]]:
    """The least board of each class."""
    boards: Iterable[tuple[int, ...]] = answers
    if isinstance(problem, MoveProblem):  # its symmetries show only in the whole list
        boards = list(answers)
        if not answers.is_complete:
            return
        group = symmetry.of_boards(problem.shape, boards)
    else:
        group = symmetry.of_fills(problem, search)
    seen = set()
    for board in boards:
        least = symmetry.least_image(board, group)
        if least not in seen:
            seen.add(least)
            yield least


def count(
    problem: Problem,
    search: Search,
    up_to_symmetry: bool = False,
    limit: int | None = None,
    each: Callable[[Grid], object] | None = None,
) -> Count:
    """How many answers there are, up to `limit`. `each` is given every board as it is found."""
    needs_boards = each is not None or limit is not None
    if not needs_boards and isinstance(problem, FillProblem) and can_tally(problem, search, up_to_symmetry):
        return tally(problem, search, up_to_symmetry)

    answers = Answers(problem, search)
    boards = _up_to_symmetry(problem, search, answers) if up_to_symmetry else answers
    total = 0
    try:
        for board in islice(boards, limit):
            total += 1
            search.progress.found = total
            if each:
                each(problem.rows(board))
    except Unfinished as stop:
        answers.reason = str(stop)

    seconds = search.clock.elapsed()
    if not answers.is_complete and total != limit:
        reason = f"{answers.reason}, with {total:,} found"
        return Count(status="unknown", backend=answers.backend, reason=reason, seconds=seconds)
    return Count(
        status="solved",
        count=total,
        complete=answers.is_complete,
        cost=answers.optimum.cost if answers.optimum else None,
        backend=answers.backend,
        reason=None if total else answers.reason,
        seconds=seconds,
    )
