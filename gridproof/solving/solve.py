"""`solve`: one answer, and the questions that can be asked about it."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from gridproof.counting import symmetry
from gridproof.io.instances import Instance
from gridproof.models import values
from gridproof.models.errors import CheckFailed, InputError, Unsupported
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.regions import symmetries
from gridproof.models.rules import tree
from gridproof.solvers.backends import CONSTRUCTIVE
from gridproof.solvers.portfolio import LOCAL_FILLS
from gridproof.solving.answers import Answers
from gridproof.solving.search import Search
from gridproof.solving.why_not import why_not
from gridproof.verify.replay import Rejected, check_fill
from gridproof.verify.results import Grid, Result

_CONTEST_SECONDS = 1.3
_CHANCE_SECONDS = 5


def solve(instance: Instance, search: Search, unique: bool = False, least: bool = False) -> Result:
    problem = instance.problem
    if least and not isinstance(problem, FillProblem):
        raise InputError("--least asks for the least fill, and this is a move puzzle")
    is_contest = (
        instance.puzzle.moves in ("shift", "shift-any") and search.backend == "auto" and not search.has_limit
    )
    result = _in_contest_time(problem, search) if is_contest and not unique else search.settle(problem)
    if result.status == "impossible" and result.evidence == "solver":
        result = replace(result, reason=why_not(problem, search.aside("finding the reason")) or result.reason)
    if result.board is not None and least and isinstance(problem, FillProblem):
        result = _least(problem, search.aside("finding the least"), result)
    if result.board is not None and unique:
        result = _with_uniqueness(problem, search.aside("seeking another"), result)
    return replace(result, seconds=search.clock.elapsed())


def _in_contest_time(problem: Problem, search: Search) -> Result:
    """The best plan of about a second. Only where there is none yet does the search go on."""
    if not problem.conditions:
        result = search.within(_CONTEST_SECONDS).settle(problem)
        if result.status != "unknown":
            return result
    return search.settle(problem)


def _among_the_best(problem: FillProblem, result: Result) -> FillProblem:
    return problem if result.cost is None else problem.costing_at_most(result.cost)


def _least(problem: FillProblem, search: Search, result: Result) -> Result:
    """Fix the cells in reading order, each at the least value that still has a fill."""
    if problem.cost is not None and result.status != "optimal":
        return replace(result, status="unknown", board=None, cost=None)
    problem, best = _among_the_best(problem, result), result
    for cell in range(problem.shape.size):
        if values.size(problem.domains[cell]) > 1:
            best = search.settle(replace(problem, cost=tree.Cell(cell)))
            if best.status == "impossible":
                raise CheckFailed(f"{best.backend} calls the puzzle impossible, but it has been solved")
            if best.status != "optimal":
                return Result(status="unknown", backend=best.backend, reason=best.reason)
            problem = replace(
                problem, givens=(*problem.givens[:cell], best.cost, *problem.givens[cell + 1 :])
            )
    return replace(result, board=best.board)


def _by_chance(problem: FillProblem, search: Search, result: Result) -> Grid | None:
    """Another fill, where a quick method found the first: a listing of such a puzzle may never begin."""
    if result.backend not in (CONSTRUCTIVE.name, LOCAL_FILLS.name) or problem.cost is not None:
        return None
    board = problem.codes(result.board or [])
    for order in symmetries(problem.shape)[1:]:
        with suppress(Rejected):
            check_fill(problem, image := symmetry.image(board, order))
            return problem.rows(image)
    reseeded = replace(search.within(_CHANCE_SECONDS), lanes=[[LOCAL_FILLS]]).with_options(
        seed=search.options.seed + 1
    )
    with suppress(Unsupported):
        return other if (other := reseeded.settle(problem).board) != result.board else None
    return None


def _with_uniqueness(problem: Problem, search: Search, result: Result) -> Result:
    """Where there is a cost, the question is about the answers of least cost."""
    if result.cost is not None and result.status != "optimal":
        return replace(result, reason=f"whether it is unique is unknown: {result.reason}")
    if isinstance(problem, FillProblem) and (second := _by_chance(problem, search, result)):
        return replace(result, unique=False, second=second)
    if isinstance(problem, FillProblem):
        answers = Answers(_among_the_best(problem, result), search, most=2)
    else:
        answers = Answers(problem, search, optimum=result)
    boards = [problem.rows(board) for board in islice(answers, 2)]
    if second := next((board for board in boards if board != result.board), None):
        return replace(result, unique=False, second=second)
    if not answers.is_complete:
        return replace(result, reason=f"whether it is unique is unknown: {answers.reason}")
    if not boards:
        raise CheckFailed(f"{answers.backend} lists no answer, but {result.backend} found one")
    return replace(result, unique=True)
