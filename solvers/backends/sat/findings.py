"""Put formulas to a SAT solver, and turn its models into findings and its refutations into proofs.

Each question gets a formula of its own: is there a fill within this cost, or a plan within this horizon? To
list answers, each model is ruled out by a clause that denies its board or its plan, until none is left.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress

from gridproof.models.cnf.encoding import Encoding
from gridproof.models.cnf.formula import FALSE, Formula, Literal
from gridproof.models.cnf.recipe import Attempt, choose_recipe, encode, every_plan_recipe, plan_recipe
from gridproof.models.errors import Unsupported
from gridproof.models.findings import Complete, Fill, Finding, Plan
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions.arrangement import arrangement
from gridproof.models.reductions.classes import merged
from gridproof.solvers.backends.drivers import descend
from gridproof.solvers.backends.horizons import by_horizons
from gridproof.solvers.backends.routes import Router
from gridproof.solvers.backends.sat.oracles import Oracle
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import Meter, OutOfEffort

_EMPTY_CLAUSE = "0"  # as a line of a DRAT proof


def _models(
    encoding: Encoding,
    request: Request,
    spelling: Callable[[Encoding, set[int]], Iterator[Literal]] = Encoding.deciding,
    recipe: Sequence[str] = (),
) -> Iterator[set[int]]:
    """The true literals of one model for each answer. `spelling` gives the literals that make an answer."""
    with closing(Oracle(encoding.formula, request, encoding.horizon, recipe)) as oracle:
        while (true := oracle.solve()) is not None:
            yield true
            denial = [-literal for literal in spelling(encoding, true)]
            oracle.add(denial or [FALSE])


def _fills(problem: FillProblem, request: Request) -> Iterator[tuple[int, ...]]:
    encoding = encode(problem, None, choose_recipe(problem, None, request.settings.left_out))
    return map(encoding.board, _models(encoding, request))


def find_fill(problem: FillProblem, request: Request) -> tuple[int, ...] | None:
    """A fill, or None if there is none."""
    return next(_fills(problem, request), None)


def find_plan(problem: MoveProblem, attempt: Attempt, request: Request) -> tuple[str, ...] | None:
    """A plan that the attempt's formula allows, or None if it has no model."""
    encoding = attempt.encode(problem)
    return next(map(encoding.plan, _models(encoding, request, recipe=attempt.recipe)), None)


def solve(problem: Problem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Answers and bounds, until they meet."""
    if isinstance(problem, FillProblem):
        yield from descend(problem, request, lambda question: find_fill(question, request))
    else:
        yield from by_horizons(problem, request, find_plan, find_fill)


def solve_by_route(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Plans in few waves, or else one to the target or to any layout that meets the rules."""
    problem = merged(problem, request.settings.left_out)
    router = Router(problem, request, meter, find_plan)
    yield from router.in_few_waves()
    if request.known.has_answer:
        return
    with suppress(OutOfEffort, Unsupported):  # the main search gives the reason
        goal = find_fill(arrangement(problem), request) if problem.conditions else problem.target
        yield from router.in_stages(goal) if goal else ()


def list_answers(problem: Problem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Every fill, or a plan to each final board of an optimal plan."""
    if isinstance(problem, FillProblem):
        yield from map(Fill, _fills(problem, request))
    else:
        recipe = choose_recipe(problem, request.known.best_cost, request.settings.left_out, listing=True)
        encoding = encode(problem, request.known.best_cost, recipe, max_moves=request.settings.max_moves)
        yield from (Plan(encoding.plan(true)) for true in _models(encoding, request))
    yield Complete()


def list_plans(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Every optimal plan. None begins with another, so to deny the moves of one rules out no other."""
    recipe = every_plan_recipe(problem, request.known.best_cost or 0, request.settings.left_out)
    encoding = encode(problem, request.known.best_cost, recipe, max_moves=request.settings.max_moves)
    yield from (Plan(encoding.plan(true)) for true in _models(encoding, request, Encoding.playing))
    yield Complete()


def allows(problem: MoveProblem, moves: Sequence[int], cost: int, request: Request) -> bool:
    """Whether the formula for plans of this length and cost has a model with these moves fixed."""
    recipe = plan_recipe(problem, cost, request.settings.left_out)
    encoding = encode(problem, cost, recipe, max_moves=len(moves))
    for played, move in zip(encoding.played, moves, strict=True):
        encoding.formula.add(played[move])
    return next(_models(encoding, request), None) is not None


def model_of(formula: Formula, request: Request) -> set[Literal] | None:
    """The true literals of a model, or None if there is none."""
    with closing(Oracle(formula, request)) as oracle:
        return oracle.solve()


def refute(
    formula: Formula, request: Request, horizon: int | None = None, recipe: Sequence[str] = ()
) -> bytes | None:
    """A DRAT proof that ends in the empty clause, or None if there is a model. It always uses CaDiCaL."""
    with closing(Oracle(formula, request, horizon, recipe, with_proof=True)) as oracle:
        try:
            if oracle.solve() is not None:
                return None
        finally:
            # Always fetched: a proof left in the buffer can be written into some other open file.
            steps = oracle.proof()
    return _up_to_empty_clause(steps)


def _up_to_empty_clause(steps: list[str]) -> bytes:
    """The solver's proof may lack the empty clause, or go on after it. This one ends with it."""
    lines = [step.strip() for step in steps]
    if _EMPTY_CLAUSE in lines:
        lines = lines[: lines.index(_EMPTY_CLAUSE)]
    return "\n".join([*lines, _EMPTY_CLAUSE, ""]).encode()
