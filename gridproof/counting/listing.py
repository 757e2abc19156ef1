"""`count` and `list`: every fill, every final board of an optimal plan, or every such plan."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from gridproof.counting import symmetry
from gridproof.counting.tally import can_tally, tally
from gridproof.io.notation import names_in_notation
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.results import Count
from gridproof.solving.answers import Answers, Plans
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.results import Grid


class _Classes:
    """The least board of each class of answers. `symmetries` names the group, once that is known."""

    def __init__(self, problem: Problem, search: Search, answers: Answers) -> None:
        self._problem = problem
        self._search = search
        self._answers = answers
        self.symmetries: list[str] | None = None

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        problem = self._problem
        boards: Iterable[tuple[int, ...]] = self._answers
        if isinstance(problem, MoveProblem):  # its symmetries show only in the whole list
            boards = list(boards)
            if not self._answers.is_complete:
                return
            group = symmetry.of_boards(problem.shape, boards)
        else:
            group = symmetry.of_fills(problem, self._search)
        self.symmetries = symmetry.names(problem.shape, group)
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
    classes = _Classes(problem, search, answers)
    boards = classes if up_to_symmetry else answers
    total = 0
    try:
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
    return replace(result, symmetries=classes.symmetries) if result.count else result


def count_plans(
    problem: MoveProblem,
    search: Search,
    limit: int | None = None,
    each: Callable[[list[str]], object] | None = None,
    notation: str | None = None,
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
    seconds = search.clock.elapsed()
    if not answers.is_complete and total != limit:
        reason = f"{answers.reason}, with {total:,} found"
        return Count(
            status="unknown",
            backend=answers.backend,
            by_argument=answers.by_argument,
            reason=reason,
            seconds=seconds,
        )
    return Count(
        status="solved",
        count=total,
        complete=answers.is_complete,
        cost=answers.optimum.cost if answers.optimum else None,
        backend=answers.backend,
        by_argument=answers.by_argument,
        reason=None if total else answers.reason,
        seconds=seconds,
    )
