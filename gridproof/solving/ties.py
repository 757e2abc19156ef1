"""Questions about the answers that are as good as the one in hand: is there another, and which is least?"""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from gridproof.models import values
from gridproof.models.errors import CheckFailed, Unsupported
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.regions import symmetries
from gridproof.models.rules import tree
from gridproof.solvers.schedule.registry import LOCAL, PROVE_NOTHING
from gridproof.solving.answers import Answers
from gridproof.solving.search import Search
from gridproof.verify.replay import Rejected, check_fill
from gridproof.verify.results import Grid, Result

_CHANCE_SECONDS = 5


def _among_the_best(problem: FillProblem, result: Result) -> FillProblem:
    cost = problem.signed(result.cost)
    return problem if cost is None else problem.costing_at_most(cost)


def least_fill(problem: FillProblem, search: Search, result: Result) -> Result:
    """Fix the cells in reading order, each at the least value that still has a fill."""
    if problem.cost is not None and result.status != "optimal":
        return replace(result, status="unknown", board=None, cost=None)
    problem = _among_the_best(problem, result)
    least = result
    for cell in range(problem.shape.size):
        if values.size(problem.domains[cell]) <= 1:
            continue
        least = search.settle(replace(problem, cost=tree.Cell(cell), maximizes=False))
        if least.status == "impossible":
            raise CheckFailed(f"{least.backend} calls the puzzle impossible, but it has been solved")
        if least.status != "optimal":
            return Result(status="unknown", backend=least.backend, reason=least.reason)
        givens = list(problem.givens)
        givens[cell] = least.cost
        problem = replace(problem, givens=tuple(givens))
    return replace(result, board=least.board)


def _another_by_chance(problem: FillProblem, search: Search, result: Result) -> Grid | None:
    """Another fill, where a quick method found the first: a listing of such a puzzle may never begin."""
    if result.backend not in PROVE_NOTHING or problem.cost is not None:
        return None
    board = problem.codes(result.board or [])
    for order in list(symmetries(problem.shape))[1:]:
        image = [board[cell] for cell in order]
        with suppress(Rejected):
            check_fill(problem, image)
            return problem.rows(image)
    reseeded = search.within(_CHANCE_SECONDS).but(backend=LOCAL, seed=search.settings.seed + 1, plain=False)
    try:
        other = reseeded.settle(problem).board
    except Unsupported:
        return None
    return None if other == result.board else other


def with_uniqueness(problem: Problem, search: Search, result: Result) -> Result:
    """The result with `unique` and `second`. Where there is a cost, only the best answers count."""
    if result.cost is not None and result.status != "optimal":
        return replace(result, reason=f"whether it is unique is unknown: {result.reason}")
    if isinstance(problem, FillProblem):
        second = _another_by_chance(problem, search, result)
        if second:
            return replace(result, unique=False, second=second)
        answers = Answers(_among_the_best(problem, result), search, most=2)
    else:
        answers = Answers(problem, search, optimum=result)
    boards = [problem.rows(board) for board in islice(answers, 2)]
    for board in boards:
        if board != result.board:
            return replace(result, unique=False, second=board)
    if not answers.is_complete:
        return replace(result, reason=f"whether it is unique is unknown: {answers.reason}")
    if not boards:
        raise CheckFailed(f"{answers.backend} lists no answer, but {result.backend} found one")
    return replace(result, unique=True)
