"""Hold a model against a plan that is too long for it to find, one short stretch at a time.

A stretch is a small puzzle of its own: from the board before it to the board after. The model must allow the
stretch when its moves are fixed, which an encoding that is too strict will not. And the model's own optimum
must be no dearer and must replay, which one that is too lax will not.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from gridproof.models.errors import CheckFailed, InputError, SolverFailed
from gridproof.models.findings import Plan
from gridproof.models.moves import effect_of
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import order, waves
from gridproof.runtime.jobs import Crashed
from gridproof.runtime.processes import Processes
from gridproof.solvers.backends.drivers import Late
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import OutOfEffort
from gridproof.solvers.schedule.registry import allowed_by
from gridproof.solvers.schedule.turns import Turns
from gridproof.solvers.schedule.workers import Team
from gridproof.solving.search import Search
from gridproof.verify.ledger import Answer, Ledger, replayed
from gridproof.verify.results import Result

LENGTH = 4

_Names = tuple[str, ...]


def _stretches(problem: MoveProblem, plan: Sequence[str]) -> Iterator[tuple[MoveProblem, _Names]]:
    """Each with its moves. The last has the puzzle's own goal, so that its rules are put to the test too."""
    board = list(problem.start)
    for first in range(0, len(plan), LENGTH):
        stretch = replace(problem, start=tuple(board))
        names = tuple(plan[first : first + LENGTH])
        for name in names:
            problem.allowed[name].play(board)
        is_last = first + LENGTH >= len(plan)
        yield stretch if is_last else replace(stretch, conditions=(), target=tuple(board)), names


def _require_allowed(backend: str, stretch: MoveProblem, names: _Names, request: Request) -> None:
    numbers = {effect_of(move): number for number, move in enumerate(stretch.moves)}
    moves = [numbers[effect_of(stretch.allowed[name])] for name in names]
    unordered = request.but(without=request.settings.without | {order.NAME, waves.NAME})
    allows = Late(f"gridproof.solvers.backends.{backend}.findings", "allows")
    if not allows(stretch, moves, stretch.cost_of_plan(names), unordered):
        raise CheckFailed(f"the {backend} model does not allow them")


def _optimum(backend: str, stretch: MoveProblem, names: _Names, request: Request) -> _Names:
    """The ledger knows the stretch, so it objects to any bound above that, and replays any plan."""
    ledger = Ledger(stretch)
    known = replayed(stretch, "the plan", Plan(names))
    rival = Ledger(stretch, known)
    for _, finding in Turns(allowed_by(request.settings), stretch, request.but()):
        ledger.record(backend, finding)
        rival.record(backend, finding)
    if not ledger.is_settled:
        raise OutOfEffort
    best: Answer | None = ledger.best
    if best is None or (best.cost or 0) > (known.cost or 0):
        raise CheckFailed(f"the {backend} model finds no plan that is as good")
    return best.moves or ()


def checked_stretches(backend: str, problem: MoveProblem, plan: _Names, request: Request) -> Iterator[_Names]:
    """In a worker: the model's own plan for each stretch. Raises CheckFailed where the two disagree."""
    for number, (stretch, names) in enumerate(_stretches(problem, plan)):
        try:
            _require_allowed(backend, stretch, names, request)
            yield _optimum(backend, stretch, names, request)
        except (OutOfEffort, SolverFailed, InputError):
            return
        except CheckFailed as fault:
            place = f"from move {number * LENGTH + 1} of the plan, {' '.join(names)}"
            raise CheckFailed(f"{place}: {fault}") from None


def by_stretches(backend: str, problem: MoveProblem, plan: Sequence[str], search: Search) -> Result:
    """The plan with the model's optimum in place of each stretch that there was time for."""
    request = search.request.but(backend=backend, max_moves=None)
    job = Team(allowed_by(request.settings)).job(problem, request)
    job = replace(job, function=checked_stretches, arguments=(backend, problem, tuple(plan), request))
    done = []
    with closing(Processes(1).run([job], search.clock)) as messages:
        for _, message in messages:
            if not isinstance(message, Crashed):
                done.append(message)
    total = len(range(0, len(plan), LENGTH))
    reason = f"{len(done):,} of {total:,} stretches"
    if not done:
        return Result(status="unknown", backend=backend, reason=reason)
    moves = (*(name for names in done for name in names), *plan[len(done) * LENGTH :])
    answer = replayed(problem, backend, Plan(moves))
    board = problem.rows(answer.board)
    return Result(
        status="solved", board=board, moves=list(moves), cost=answer.cost, backend=backend, reason=reason
    )
