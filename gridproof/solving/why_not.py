"""Why a puzzle is impossible: givens and rules that clash, shrunk until none can be left out."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from gridproof.models.errors import Unsupported, clipped, listed
from gridproof.models.problem import Condition, FillProblem, MoveProblem, Problem
from gridproof.models.reductions.arrangement import RULE, arrangement
from gridproof.solvers.portfolio import AUTO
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


class _Trials:
    """Tries whether some of a fill's givens and rules clash. The conditions in `fixed` always stand."""

    def __init__(self, problem: FillProblem, search: Search, fixed: list[Condition]) -> None:
        self._problem = problem
        self._search = search.within(_SECONDS).on(AUTO).with_options(plain=False)
        self._fixed = fixed
        self.all_decided = True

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
            self.all_decided = False
        return status == "impossible"


def _described(fill: FillProblem, core: list[_Part], rules: list[Condition]) -> str:
    """Such as "has r1c1 = 3 and meets `...`". A rule is quoted whole if all of it is in the core."""
    clauses = []
    cells = [part for part in core if isinstance(part, int)]
    if cells:
        givens = [f"{fill.shape.name(cell)} = {fill.tile(fill.givens[cell] or 0)}" for cell in cells]
        clauses.append(f"has {listed(givens, most=100)}")
    needed = [part for part in core if isinstance(part, Condition)]
    if needed:
        in_rule = Counter(condition.rule for condition in rules)
        in_core = Counter(condition.rule for condition in needed)
        texts = []
        for condition in needed:
            is_whole = in_core[condition.rule] == in_rule[condition.rule]
            texts.append(f"`{clipped(condition.rule, 200) if is_whole else fill.show(condition.test)}`")
        clauses.append(f"meets {listed(list(dict.fromkeys(texts)), most=40)}")
    return " and ".join(clauses)


def why_not(problem: Problem, search: Search) -> str | None:
    """The reason. None for a move puzzle whose goal can be laid out, so that the moves are in the way."""
    if isinstance(problem, FillProblem):
        fill, subject = problem, "no fill"
        stock = []
    elif problem.conditions:
        fill, subject = arrangement(problem), "no arrangement of these tiles"
        stock = [condition for condition in fill.conditions if condition.rule == RULE]
    else:
        return None
    rules = list(problem.conditions)
    given_cells = [cell for cell, given in enumerate(fill.givens) if given is not None]
    parts: list[_Part] = [*rules, *given_cells]
    trials = _Trials(fill, search, stock)
    if isinstance(problem, MoveProblem) and not trials.clash(parts):
        return None
    core = shrink([], parts, trials.clash)
    doubt = "" if trials.all_decided else " (fewer of these may clash too)"
    return f"{subject} {_described(fill, core, rules)}{doubt}"


def explained(problem: Problem, search: Search, result: Result) -> Result:
    """The result with a better reason, if it is `impossible` on the solver's word alone."""
    if result.status != "impossible" or result.evidence != "solver":
        return result
    return replace(result, reason=why_not(problem, search.aside("finding the reason")) or result.reason)
