"""Put formulas to a SAT solver, and turn its models into findings and its refutations into proofs.

Each question gets a formula of its own: is there a fill within this cost, or a plan within this horizon? To
list answers, each model is ruled out by a clause that denies its board or its plan, until none is left.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from gridproof.models.cnf.encoding import Encoding
from gridproof.models.cnf.formula import FALSE, Formula, Literal
from gridproof.models.cnf.recipe import choose_recipe, encode, every_plan_recipe, plan_recipe
from gridproof.models.findings import Complete, Fill, Finding, Plan
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.solvers.options import Options
from gridproof.solvers.sat.engines import Engine
from gridproof.solvers.search.drivers import cheapen, deepen, descend

_EMPTY_CLAUSE = "0"  # as a line of a DRAT proof


def _models(
    encoding: Encoding,
    options: Options,
    spelling: Callable[[Encoding, set[int]], Iterator[Literal]] = Encoding.deciding,
) -> Iterator[set[int]]:
    """The true literals of one model for each answer. `spelling` gives the literals that make an answer."""
    horizon = len(encoding.played) if isinstance(encoding.problem, MoveProblem) else None
    with closing(Engine(encoding.formula, options, horizon)) as engine:
        while (true := engine.solve()) is not None:
            yield true
            denial = [-literal for literal in spelling(encoding, true)]
            engine.add(denial or [FALSE])


def _fills(problem: FillProblem, options: Options) -> Iterator[tuple[int, ...]]:
    encoding = encode(problem, None, choose_recipe(problem, None, options.left_out))
    return map(encoding.board, _models(encoding, options))


def _find_fill(problem: FillProblem, options: Options) -> tuple[int, ...] | None:
    return next(_fills(problem, options), None)


def _find_cheap_plan(
    problem: MoveProblem, horizon: int, limit: int | None, options: Options
) -> tuple[str, ...] | None:
    encoding = encode(problem, limit, plan_recipe(problem, limit, options.left_out), max_moves=horizon)
    return next(map(encoding.plan, _models(encoding, options)), None)


def _find_plan(problem: MoveProblem, horizon: int, options: Options) -> tuple[str, ...] | None:
    return _find_cheap_plan(problem, horizon, None, options)


def solve(problem: Problem, options: Options) -> Iterator[Finding]:
    """Answers and bounds, until they meet."""
    if isinstance(problem, FillProblem):
        yield from descend(problem, options, _find_fill)
    elif problem.costs:
        yield from cheapen(problem, options, _find_cheap_plan, _find_fill)
    else:
        yield from deepen(problem, options, options.lower_bound, _find_plan, _find_fill)


def list_answers(problem: Problem, options: Options) -> Iterator[Finding]:
    """Every fill, or a plan to each final board within `options.optimum`."""
    if isinstance(problem, FillProblem):
        yield from map(Fill, _fills(problem, options))
    else:
        recipe = choose_recipe(problem, options.optimum, options.left_out, listing=True)
        encoding = encode(problem, options.optimum, recipe, max_moves=options.max_moves)
        yield from (Plan(encoding.plan(true)) for true in _models(encoding, options))
    yield Complete()


def list_plans(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Every optimal plan. None begins with another, so to deny the moves of one rules out no other."""
    recipe = every_plan_recipe(problem, options.optimum, options.left_out)
    encoding = encode(problem, options.optimum, recipe, max_moves=options.max_moves)
    yield from (Plan(encoding.plan(true)) for true in _models(encoding, options, Encoding.playing))
    yield Complete()


def allows(problem: MoveProblem, moves: Sequence[int], cost: int, options: Options) -> bool:
    """Whether the formula for plans of this length and cost has a model with these moves fixed."""
    encoding = encode(problem, cost, plan_recipe(problem, cost, options.left_out), max_moves=len(moves))
    for played, move in zip(encoding.played, moves, strict=True):
        encoding.formula.add(played[move])
    return next(_models(encoding, options), None) is not None


def refute(formula: Formula, options: Options, horizon: int | None = None, **settings: int) -> bytes | None:
    """A DRAT proof that ends in the empty clause, or None if there is a model. It always uses CaDiCaL."""
    with closing(Engine(formula, options, horizon, True, **settings)) as engine:
        try:
            if engine.solve() is not None:
                return None
        finally:
            # Always fetched: a proof left in the buffer can be written into some other open file.
            steps = engine.proof()
    return _up_to_empty_clause(steps)


def _up_to_empty_clause(steps: list[str]) -> bytes:
    """The solver's proof may lack the empty clause, or go on after it. This one ends with it."""
    lines = [step.strip() for step in steps]
    if _EMPTY_CLAUSE in lines:
        lines = lines[: lines.index(_EMPTY_CLAUSE)]
    return "\n".join([*lines, _EMPTY_CLAUSE, ""]).encode()
