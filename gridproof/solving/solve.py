"""One answer, with the reason if there is none, and the further questions that were asked about it."""

from dataclasses import replace

from gridproof.io.instances import Instance
from gridproof.io.plans import PlanLike, read_plan
from gridproof.models import deadline
from gridproof.models.errors import InputError
from gridproof.models.problem import FillProblem
from gridproof.models.puzzle import Puzzle
from gridproof.models.rationals import require_integers
from gridproof.results import Improved
from gridproof.solvers.request import AUTO
from gridproof.solving import shorten
from gridproof.solving.freedom import with_unknowns, with_way_out
from gridproof.solving.playing import move_problem
from gridproof.solving.search import Search
from gridproof.solving.ties import least_fill, with_uniqueness
from gridproof.solving.why_not import explained
from gridproof.verify.ledger import Answer
from gridproof.verify.replay import Rejected
from gridproof.verify.results import Result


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
    if least:
        require_integers(problem, "no fill is the least, unless it is the only one; ask with --unique")
    may_settle = search.settings.backend == AUTO and not search.has_limit and not unique
    settling = search.but(settle_after=instance.puzzle.settle_after if may_settle else None)
    result = explained(problem, search, settling.settle(problem, known=known))
    if result.board is not None and least and isinstance(problem, FillProblem):
        result = least_fill(problem, search.aside("finding the least"), result)
    if result.board is not None and unique:
        result = with_uniqueness(problem, search.aside("seeking another"), result)
    result = with_way_out(instance, with_unknowns(instance, result))
    return replace(result, seconds=search.clock.elapsed())


def improve(
    instance: Instance, search: Search, plan: PlanLike, notation: str | None, unique: bool, least: bool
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
