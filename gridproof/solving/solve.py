"""One answer, with the reason if there is none, and the further questions that were asked about it."""

from dataclasses import replace

from gridproof.io.instances import Instance
from gridproof.io.notation import SHIFT_KINDS
from gridproof.io.plans import PlanLike, read_plan
from gridproof.models import deadline
from gridproof.models.errors import InputError
from gridproof.models.problem import FillProblem, MoveProblem
from gridproof.models.puzzle import Puzzle
from gridproof.models.structure.goal import goal_is_target
from gridproof.results import Improved
from gridproof.solvers.portfolio import AUTO
from gridproof.solving import shorten
from gridproof.solving.playing import move_problem
from gridproof.solving.search import Search
from gridproof.solving.ties import least_fill, with_uniqueness
from gridproof.solving.why_not import explained
from gridproof.verify.ledger import Answer
from gridproof.verify.replay import Rejected
from gridproof.verify.results import Result

_CONTEST_SECONDS = 1.3  # so that the whole process keeps within the two seconds of Shift It
_CELLS_A_SECOND = 8000  # a large board gets longer, or its one plan would be cut short and begun again
_MOST_CONTEST_SECONDS = 5


def require_fill_for_least(puzzle: Puzzle, least: bool) -> None:
    """Only fills have an order in which one is the least."""
    if least and not puzzle.is_fill:
        raise InputError("--least asks for the least fill, and this is a move puzzle")


def solve(
    instance: Instance, search: Search, unique: bool = False, least: bool = False, known: Answer | None = None
) -> Result:
    """The best answer found. `unique` asks whether it is the only one, and `least` for the least fill."""
    require_fill_for_least(instance.puzzle, least)
    problem = instance.problem
    result = None if unique else _in_contest_time(instance, search, known)
    result = explained(problem, search, result or search.settle(problem, known=known))
    if result.board is not None and least and isinstance(problem, FillProblem):
        result = least_fill(problem, search.aside("finding the least"), result)
    if result.board is not None and unique:
        result = with_uniqueness(problem, search.aside("seeking another"), result)
    return replace(result, seconds=search.clock.elapsed())


def improve(
    instance: Instance,
    search: Search,
    plan: PlanLike,
    notation: str | None = None,
    unique: bool = False,
    least: bool = False,
) -> Improved:
    """As `solve`, but starting from the user's own plan, than which the answer is never dearer."""
    problem = move_problem(instance, "--from")
    require_fill_for_least(instance.puzzle, least)
    try:
        with deadline.kept_by(search.clock):  # so that waiting for a piped plan does not count
            moves = read_plan(plan, problem, notation)
        given = shorten.as_answer(problem, search, moves)
    except Rejected as fault:
        raise InputError(f"--from: the plan does not solve this board: {fault}") from None
    search.progress.best = given.cost
    result = solve(instance, search, unique, known=shorten.shortened(problem, search, given))
    return Improved(
        **result.to_dict(),
        moves_saved=len(moves) - len(result.moves or ()),
        cost_saved=(given.cost or 0) - (result.cost or 0),
    )


def _is_shift_it(instance: Instance) -> bool:
    """Whether it is the contest's puzzle: shifts to a target, with no further rule, guard or cost."""
    problem = instance.problem
    if not isinstance(problem, MoveProblem) or instance.puzzle.moves not in SHIFT_KINDS:
        return False
    return problem.has_plain_moves and goal_is_target(problem)


def _in_contest_time(instance: Instance, search: Search, known: Answer | None) -> Result | None:
    """For Shift It with no limit given: the best plan of about a second, if there is one by then."""
    if not _is_shift_it(instance) or search.backend != AUTO or search.has_limit:
        return None
    seconds = min(instance.problem.shape.size / _CELLS_A_SECOND, _MOST_CONTEST_SECONDS)
    result = search.within(max(seconds, _CONTEST_SECONDS)).settle(instance.problem, known=known)
    return None if result.status == "unknown" else result
