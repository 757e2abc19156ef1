"""Why a puzzle is impossible: givens and rules that clash, shrunk until none can be left out."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from gridproof.models.errors import Unsupported
from gridproof.models.problem import Condition, FillProblem, Problem
from gridproof.models.reductions.arrangement import arrangement
from gridproof.render.clash import described_clash
from gridproof.solvers.request import AUTO
from gridproof.solving.search import Search
from gridproof.verify.results import Result

_SECONDS = 5.0
_SECONDS_A_TRIAL = 2.0

_Part = int | Condition  # a given, by its cell


def shrink(kept: list[_Part], parts: list[_Part], clashes: Callable[[list[_Part]], bool]) -> list[_Part]:
    """Junker's QuickXplain: a minimal set of `parts` that clashes beside `kept`, which alone does not."""
    if len(parts) <= 1:
        return parts
    first, second = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    if clashes(kept + first):
        return shrink(kept, first, clashes)
    second = shrink(kept + first, second, clashes)
    if clashes(kept + second):
        return second
    return shrink(kept + second, first, clashes) + second


class Clash(NamedTuple):
    """Cells, and the numbers of conditions. Unless `is_minimal`, fewer of them may clash too."""

    givens: list[int]
    rules: list[int]
    is_minimal: bool


class _Trials:
    """Tries whether some of a fill's givens and first `rules` conditions clash. The others always stand."""

    def __init__(self, problem: FillProblem, search: Search, rules: int) -> None:
        self._problem = problem
        self._search = search.within(_SECONDS).but(
            backend=AUTO, plain=False, without=frozenset(), sat_solver=None, cpsat={}
        )
        given_cells = [cell for cell, given in enumerate(problem.givens) if given is not None]
        self.parts: list[_Part] = [*problem.conditions[:rules], *given_cells]
        self._fixed = problem.conditions[rules:]
        self._all_decided = True

    def clash(self, parts: list[_Part]) -> bool:
        """True only if the parts surely clash, so that what is left always does."""
        cells = {part for part in parts if isinstance(part, int)}
        trial = replace(
            self._problem,
            cost=None,
            givens=tuple(given if cell in cells else None for cell, given in enumerate(self._problem.givens)),
            conditions=(*self._fixed, *(part for part in parts if isinstance(part, Condition))),
        )
        try:
            status = self._search.within(_SECONDS_A_TRIAL).settle(trial).status
        except Unsupported:
            status = "unknown"
        if status == "unknown":
            self._all_decided = False
        return status == "impossible"

    def shrunk(self) -> Clash:
        """The fewest of the parts that were seen to clash, given that all of them do."""
        core = shrink([], self.parts, self.clash)
        numbers = {id(condition): number for number, condition in enumerate(self._problem.conditions)}
        givens = [part for part in core if isinstance(part, int)]
        rules = [numbers[id(part)] for part in core if isinstance(part, Condition)]
        return Clash(givens, rules, self._all_decided)


def find_clash(problem: FillProblem, search: Search) -> Clash:
    """For a fill that is known to be impossible."""
    return _Trials(problem, search, len(problem.conditions)).shrunk()


def why_not(problem: Problem, search: Search) -> str | None:
    """The reason. None for a move puzzle whose goal can be laid out, so that the moves are in the way."""
    if isinstance(problem, FillProblem):
        fill, subject = problem, "no fill"
        clash = find_clash(problem, search)
    elif problem.conditions:
        fill, subject = arrangement(problem), "no arrangement of these tiles"
        trials = _Trials(fill, search, len(problem.conditions))
        if not trials.clash(trials.parts):
            return None
        clash = trials.shrunk()
    else:
        return None
    doubt = "" if clash.is_minimal else " (fewer of these may clash too)"
    needed = [fill.conditions[rule] for rule in clash.rules]
    return f"{subject} {described_clash(fill, clash.givens, needed)}{doubt}"


def explained(problem: Problem, search: Search, result: Result) -> Result:
    """The result with a better reason, if it is `impossible` on the solver's word alone."""
    if result.status != "impossible" or result.evidence != "solver":
        return result
    return replace(result, reason=why_not(problem, search.aside("finding the reason")) or result.reason)
