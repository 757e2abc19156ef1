"""One answer, with the reason if there is none, and the further questions that were asked about it."""

from dataclasses import replace

from gridproof.io.instances import Instance
from gridproof.models.errors import InputError
from gridproof.models.problem import FillProblem
from gridproof.models.puzzle import Puzzle
from gridproof.solvers.portfolio import AUTO
from gridproof.solving.search import Search
from gridproof.solving.ties import least_fill, with_uniqueness
from gridproof.solving.why_not import why_not
from gridproof.verify.results import Result

_CONTEST_SECONDS = 1.3  # so that the whole process keeps within the two seconds of Shift It
_CELLS_A_SECOND = 8000  # a large board gets longer, or its one plan would be cut short and begun again
_MOST_CONTEST_SECONDS = 5


def require_fill_for_least(puzzle: Puzzle, least: bool) -> None:
    """Only fills have an order in which one is the least."""
    if least and not puzzle.is_fill:
        raise InputError("--least asks for the least fill, and this is a move puzzle")


def solve(instance: Instance, search: Search, unique: bool = False, least: bool = False) -> Result:
    """The best answer found. `unique` asks whether it is the only one, and `least` for the least fill."""
    require_fill_for_least(instance.puzzle, least)
    problem = instance.problem
    result = None if unique else _in_contest_time(instance, search)
    result = result or search.settle(problem)
    if result.status == "impossible" and result.evidence == "solver":
        result = replace(result, reason=why_not(problem, search.aside("finding the reason")) or result.reason)
    if result.board is not None and least and isinstance(problem, FillProblem):
        result = least_fill(problem, search.aside("finding the least"), result)
    if result.board is not None and unique:
        result = with_uniqueness(problem, search.aside("seeking another"), result)
    return replace(result, seconds=search.clock.elapsed())


def _in_contest_time(instance: Instance, search: Search) -> Result | None:
    """For Shift It with no limit given: the best plan of about a second, if there is one by then."""
    is_shift_it = instance.puzzle.moves in ("shift", "shift-any") and not instance.problem.conditions
    if not is_shift_it or search.backend != AUTO or search.has_limit:
        return None
    seconds = min(instance.problem.shape.size / _CELLS_A_SECOND, _MOST_CONTEST_SECONDS)
    result = search.within(max(seconds, _CONTEST_SECONDS)).settle(instance.problem)
    return None if result.status == "unknown" else result
