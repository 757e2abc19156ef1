"""The model that a back end would solve, for other solvers to read."""

from gridproof.models.cnf.recipe import choose_recipe, encode
from gridproof.models.errors import InputError, counted, suggest
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.solvers import cpsat
from gridproof.solvers.methods import CPSAT
from gridproof.solving.search import Search, Unfinished

FORMATS = ("dimacs", "cpsat")
_HORIZON_SECONDS = 5  # for finding the optimum, unless a limit is given


def export(problem: Problem, search: Search, to: str | None = None, max_cost: int | None = None) -> str:
    """The model's text. A move puzzle's horizon is `max_moves`, or else its optimum."""
    to = to or ("cpsat" if search.backend == CPSAT else "dimacs")
    if to not in FORMATS:
        raise InputError(f"unknown model format {to!r}; {suggest(str(to), FORMATS)}")
    if max_cost is not None and not (isinstance(problem, FillProblem) and problem.cost):
        raise InputError("--max-cost is for a fill puzzle with 'minimize'; for moves, use --max-moves")
    limit = _horizon(problem, search) if isinstance(problem, MoveProblem) else max_cost
    if to == "dimacs":
        return _dimacs(problem, limit, search.options.plain)
    if isinstance(problem, FillProblem) and limit is not None:
        problem = problem.costing_at_most(limit)
    try:
        return search.call(CPSAT, cpsat.export, problem, limit or 0, search.options.plain)
    except Unfinished as stop:
        raise InputError(f"the model could not be built: {stop}") from None


def _horizon(problem: MoveProblem, search: Search) -> int:
    if search.options.max_moves is not None:
        return search.options.max_moves
    if not search.has_limit:
        search = search.within(_HORIZON_SECONDS)
    result = search.settle(problem)
    if result.status != "optimal" or result.cost is None:
        raise InputError("the model needs a horizon, and no optimum was found to give one; pass --max-moves")
    return result.cost


def _dimacs(problem: Problem, limit: int | None, plain: bool) -> str:
    recipe = choose_recipe(problem, limit, plain)
    if isinstance(problem, MoveProblem):
        question = f"a plan of at most {counted(limit or 0, 'move')}"
    else:
        question = "a fill" if limit is None else f"a fill of cost at most {limit}"
    comments = [
        f"Satisfiable exactly if this {problem.shape} puzzle has {question}.",
        f"Recipe: {' '.join(recipe)}",
    ]
    if "classes@1" in recipe:
        comments.append("Tiles that nothing tells apart stand as the least of them.")
    return "".join(encode(problem, limit, recipe).formula.dimacs(comments))
