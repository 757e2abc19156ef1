"""`count` and `list`: every fill, or every final board of an optimal plan."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from gridproof.counting import symmetry
from gridproof.counting.tally import can_tally, tally
from gridproof.io.keywords import whole_number
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.results import Count
from gridproof.solving.answers import Answers
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.results import Grid


def _up_to_symmetry(problem: Problem, search: Search, answers: Answers) -> Iterator[tuple[int, ...]]:
    boards: Iterable[tuple[int, ...]] = answers
    if isinstance(problem, MoveProblem):
        group = symmetry.of_boards(problem.shape, boards := list(answers))
        if not answers.is_complete:
            return
    else:
        group = symmetry.of_fills(problem, search)
    seen = set()
    for board in boards:
        if (least := symmetry.least_image(board, group)) not in seen:
            seen.add(least)
            yield least


def count(
    problem: Problem,
    search: Search,
    up_to_symmetry: bool = False,
    limit: int | None = None,
    each: Callable[[Grid], object] | None = None,
) -> Count:
    """`each` is given every board as it is found."""
    limit, total = whole_number("the limit", limit, 1), 0
    if (
        not (each or limit)
        and isinstance(problem, FillProblem)
        and can_tally(problem, search, up_to_symmetry)
    ):
        return tally(problem, search, up_to_symmetry)
    answers = Answers(problem, search)
    try:
        for board in islice(_up_to_symmetry(problem, search, answers) if up_to_symmetry else answers, limit):
            total = search.progress.found = total + 1
            if each:
                each(problem.rows(board))
    except Unfinished as stop:
        answers.reason = str(stop)
    is_answered = answers.is_complete or total == limit
    return Count(
        status="solved" if is_answered else "unknown",
        count=total if is_answered else None,
        complete=answers.is_complete,
        cost=answers.optimum.cost if answers.optimum and is_answered else None,
        backend=answers.backend,
        reason=(None if total else answers.reason)
        if is_answered
        else f"{answers.reason}, with {total:,} found",
        seconds=search.clock.elapsed(),
    )
