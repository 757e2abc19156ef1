"""The model that a back end would solve, for other solvers to read."""

from gridproof.modelling.minizinc import minizinc
from gridproof.models.cnf.costs import cost_parts, penalties
from gridproof.models.cnf.encoding import Encoding
from gridproof.models.cnf.formula import TRUE
from gridproof.models.cnf.recipe import choose_recipe, encode, plan_recipe
from gridproof.models.errors import InputError, counted, suggest
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.rationals import require_integers
from gridproof.models.structure.costs import horizon_for
from gridproof.solvers.backends.drivers import Late
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.registry import CPSAT
from gridproof.solving.search import Search, Unfinished

FORMATS = ("dimacs", "wcnf", "cpsat", "minizinc")
_CPSAT_TEXT = Late("gridproof.solvers.backends.cpsat.findings", "export")
_MOST_WEIGHT = 2**63 - 1
_HORIZON_SECONDS = 5  # for finding the optimum, unless a limit is given


def export(
    problem: Problem, search: Search, to: str | None, max_cost: int | None, min_value: int | None
) -> str:
    """The model's text. A plan keeps to `max_moves` and `max_cost`, or with neither to the optimum."""
    to = to or ("cpsat" if search.settings.backend == CPSAT else "dimacs")
    if to not in FORMATS:
        raise InputError(f"unknown model format {to!r}; {suggest(str(to), FORMATS)}")
    limit, max_moves = limits_of(problem, search, max_cost, min_value)
    if to == "minizinc":
        return minizinc(problem, limit, max_moves)
    if to != "cpsat":
        return _clauses(problem, limit, max_moves, search.request, is_weighted=to == "wcnf")
    try:
        return str(search.call(CPSAT, _CPSAT_TEXT, problem, limit, max_moves, search.request))
    except Unfinished as stop:
        raise InputError(f"the model could not be built: {stop}") from None


def limits_of(
    problem: Problem, search: Search, max_cost: int | None, min_value: int | None
) -> tuple[int | None, int | None]:
    """The limits that a model is to have: on the cost, and on the length of a plan."""
    require_integers(problem, "there is no model, which would need a finite set of values; give --values")
    max_moves = search.settings.max_moves if isinstance(problem, MoveProblem) else None
    return _cost_limit(problem, search, max_cost, min_value), max_moves


def _cost_limit(problem: Problem, search: Search, max_cost: int | None, min_value: int | None) -> int | None:
    if problem.maximizes:
        if max_cost is not None:
            raise InputError("this puzzle maximizes, so its limit is --min-value, and not --max-cost")
        return problem.signed(min_value)
    if min_value is not None:
        raise InputError("--min-value is for a fill puzzle with 'maximize'")
    if isinstance(problem, FillProblem):
        if max_cost is not None and not problem.cost:
            raise InputError("--max-cost is for a move puzzle, or for a fill puzzle with 'minimize'")
        return max_cost
    if max_cost is not None and max_cost < 0:
        raise InputError(f"--max-cost is {max_cost}, but no plan costs less than 0")
    if max_cost is None and search.settings.max_moves is None:
        return _optimum(problem, search)
    return max_cost


def _optimum(problem: MoveProblem, search: Search) -> int:
    if not search.has_limit:
        search = search.within(_HORIZON_SECONDS)
    result = search.settle(problem)
    if result.status != "optimal" or result.cost is None:
        flags = "--max-cost or --max-moves" if problem.costs else "--max-moves"
        raise InputError(f"the model needs a horizon, and no optimum was found to give one; pass {flags}")
    return result.cost


def _question(problem: Problem, limit: int | None, max_moves: int | None) -> str:
    if problem.maximizes and limit is not None:
        return f"a fill of value at least {problem.signed(limit)}"
    if isinstance(problem, FillProblem):
        return "a fill" if limit is None else f"a fill of cost at most {limit}"
    moves = counted(horizon_for(problem, limit, max_moves), "move")
    if limit is None or not problem.costs:
        return f"a plan of at most {moves}"
    if max_moves is None:
        return f"a plan of cost at most {limit}"
    return f"a plan of at most {moves} and of cost at most {limit}"


def encoding_of(
    problem: Problem, limit: int | None, max_moves: int | None, request: Request
) -> tuple[list[str], Encoding]:
    """The recipe for the answers within these limits, and what it builds."""
    if isinstance(problem, MoveProblem):
        recipe = plan_recipe(problem, limit, request.settings.left_out)
    else:
        recipe = choose_recipe(problem, limit, request.settings.left_out)
    return recipe, encode(problem, limit, recipe, max_moves=max_moves)


def _optimum_in_words(problem: Problem, offset: int) -> str:
    """No weight may be negative, so a cost that may be is shifted."""
    if problem.maximizes:
        return f"The greatest value is {max(0, -offset)} less the optimum."
    return (
        "The optimum is the least cost." if offset >= 0 else f"The least cost is the optimum less {-offset}."
    )


def _clauses(
    problem: Problem, limit: int | None, max_moves: int | None, request: Request, is_weighted: bool
) -> str:
    recipe, encoding = encoding_of(problem, limit, max_moves, request)
    comments = [
        f"Satisfiable exactly if this {problem.shape} puzzle has {_question(problem, limit, max_moves)}.",
        f"Recipe: {' '.join(recipe)}",
    ]
    if "classes@1" in recipe:
        comments.append("Tiles that nothing tells apart stand as the least of them.")
    if not is_weighted:
        return "".join(encoding.formula.dimacs(comments))
    soft, offset = penalties(encoding.formula, cost_parts(encoding))
    if offset > 0:
        soft.append((offset, TRUE))
    if sum(weight for weight, _ in soft) >= _MOST_WEIGHT:
        raise InputError("the weights of this cost would pass the 63 bits that the WCNF format allows")
    return "".join(encoding.formula.wcnf(soft, [_optimum_in_words(problem, offset), *comments]))
