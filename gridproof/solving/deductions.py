"""How a fill that has one answer can be worked out: a cell at a time, the easiest first."""

from dataclasses import replace

from gridproof.io.instances import Instance
from gridproof.models.problem import FillProblem
from gridproof.render.deductions import described, preamble
from gridproof.solvers.backends.drivers import Late
from gridproof.solving.freedom import general_solution
from gridproof.solving.search import Search, Unfinished
from gridproof.solving.ties import with_uniqueness
from gridproof.verify.results import Result

_SECONDS = 20  # unless a limit is given
_MOST_CELLS = 2500

_deduce = Late("gridproof.solvers.backends.steps", "deduce")


def _steps(problem: FillProblem, search: Search, result: Result) -> Result:
    """The result with its deductions, and with only their paragraphs as its explanation."""
    unique = with_uniqueness(problem, search, replace(result, cost=None)).unique
    if not unique:
        cause = "has other answers" if unique is False else "was not shown to have just one answer"
        return replace(result, explanation=[f"The puzzle {cause}, so no steps lead to this one."])
    try:
        found = search.call("steps", _deduce, problem, problem.codes(result.board or []), search.request)
    except Unfinished as stop:
        return replace(result, explanation=[f"No steps were found, as {stop}."])
    deductions = [described(problem, problem.codes(result.board or []), step) for step in found]
    paragraphs = [
        *preamble(problem, found),
        *(f"{number}. {each['text']}" for number, each in enumerate(deductions, 1)),
    ]
    if len(found) < problem.givens.count(None):
        paragraphs.append("Time ran out before the rest of the steps were found.")
    return replace(result, deductions=deductions, explanation=paragraphs)


def with_steps(instance: Instance, search: Search, result: Result) -> Result:
    """For an explained result. A fill that has free cells gets its general solution in their place."""
    problem = instance.problem
    if not isinstance(problem, FillProblem) or result.board is None or None not in problem.givens:
        return result
    earlier = result.explanation or []
    general = general_solution(instance)
    if general or problem.cost is not None or problem.shape.size > _MOST_CELLS:
        return replace(result, explanation=[*earlier, *general])
    search = search.aside("finding the steps")
    result = _steps(problem, search if search.has_limit else search.within(_SECONDS), result)
    return replace(
        result, explanation=[*earlier, *(result.explanation or ())], seconds=search.clock.elapsed()
    )
