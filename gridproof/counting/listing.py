"""`count` and `list`: every fill, every final board of an optimal plan, or every such plan."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gridproof.counting import symmetry
from gridproof.counting.tally import can_tally, tally
from gridproof.io.notation import names_in_notation
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.regions import Region
from gridproof.results import Count
from gridproof.solving.answers import Answers, Board, Plans
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.results import Grid


def _least_of_each_class(boards: Iterable[Board], group: Sequence[Region]) -> Iterator[Board]:
    seen = set()
    for board in boards:
        least = symmetry.least_image(board, group)
        if least not in seen:
            seen.add(least)
            yield least


def _classes(problem: Problem, search: Search, answers: Answers) -> tuple[Iterable[Board], list[Region]]:
    """A board for each class of answers, and the group that makes the classes."""
    if isinstance(problem, FillProblem):
        group = symmetry.of_fills(problem, search)
        return _least_of_each_class(answers, group), group
    boards = list(answers)  # a move puzzle's symmetries show only in the whole list
    if not answers.is_complete:
        return [], []
    group = symmetry.of_boards(problem.shape, boards)
    return _least_of_each_class(boards, group), group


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
    total = 0
    try:
        boards, group = _classes(problem, search, answers) if up_to_symmetry else (answers, [])
        for board in islice(boards, limit):
            search.progress.has_more &= not up_to_symmetry  # since the rest may all be of known classes
            total += 1
            search.progress.found = total
            search.progress.example = board
            if each:
                each(problem.rows(board))
    except Unfinished as stop:
        answers.reason = str(stop)
    result = _summed_up(answers, search, total, limit)
    if up_to_symmetry and result.count:
        return replace(result, symmetries=symmetry.names(problem.shape, group))
    return result


def count_plans(
    problem: MoveProblem,
    search: Search,
    limit: int | None,
    each: Callable[[list[str]], object] | None,
    notation: str | None,
) -> Count:
    """How many optimal plans there are, up to `limit`. `each` is given every plan as it is found."""
    plans = Plans(problem, search)
    total = 0
    for plan in islice(plans, limit):
        total += 1
        search.progress.found = total
        if each:
            each(names_in_notation(plan, notation))
    return _summed_up(plans, search, total, limit)


def _summed_up(answers: Answers | Plans, search: Search, total: int, limit: int | None) -> Count:
    result = Count(
        status="unknown",
        backend=answers.backend,
        by_argument=answers.by_argument,
        seconds=search.clock.elapsed(),
    )
    if not answers.is_complete and total != limit:
        return replace(result, reason=f"{answers.reason}, with {total:,} found")
    return replace(
        result,
        status="solved",
        count=total,
        complete=answers.is_complete,
        cost=answers.optimum.cost if answers.optimum else None,
        reason=None if total else answers.reason,
    )
