"""`export`: the model that a back end would solve, for other solvers to read."""

from gridproof.io.keywords import whole_number
from gridproof.models.cnf.recipe import choose_recipe, encode
from gridproof.models.errors import InputError, counted, suggest
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.solving.search import Search, Unfinished

FORMATS = ("dimacs", "cpsat")


def export(problem: Problem, search: Search, to: str | None = None, max_cost: int | None = None) -> str:
    """A move puzzle's horizon is `max_moves`, or else the length of the best plan that can be found."""
    to = to or ("cpsat" if search.backend == "cpsat" else "dimacs")
    if to not in FORMATS:
        raise InputError(f"unknown model format {to!r}; {suggest(str(to), FORMATS)}")
    limit = whole_number("the most cost", max_cost, -(2**200), 2**200)
    if limit is not None and not (isinstance(problem, FillProblem) and problem.cost):
        raise InputError("--max-cost is for a fill puzzle with 'minimize'; for moves, use --max-moves")
    if isinstance(problem, MoveProblem):
        limit = _horizon(problem, search)
    if to == "dimacs":
        return _dimacs(problem, limit, search.options.plain)
    if isinstance(problem, FillProblem) and limit is not None:
        problem = problem.costing_at_most(limit)
    try:
        return str(
            search.call("cpsat", "gridproof.solvers.cpsat:export", problem, limit or 0, search.options.plain)
        )
    except Unfinished as stop:
        raise InputError(f"the model could not be built: {stop}") from None


def _horizon(problem: MoveProblem, search: Search) -> int:
    if search.options.max_moves is not None:
        return search.options.max_moves
    result = (search if search.has_limit else search.within(5)).settle(problem)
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
