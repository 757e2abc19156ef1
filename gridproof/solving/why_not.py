"""Why a puzzle is impossible: givens and rules that clash, shrunk until none can be left out."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from gridproof.models.errors import Unsupported, clipped, listed
from gridproof.models.problem import Condition, FillProblem, MoveProblem, Problem
from gridproof.models.reductions.arrangement import RULE, arrangement
from gridproof.solving.search import Search

_SECONDS, _SECONDS_EACH = 5.0, 2.0

_Part = int | Condition  # a given, by its cell


def shrink(kept: list[_Part], parts: list[_Part], clashes: Callable[[list[_Part]], bool]) -> list[_Part]:
    """Junker's QuickXplain: a minimal set of `parts` that clashes beside `kept`, which alone does not."""
    if len(parts) <= 1:
        return parts
    first, second = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    if clashes(kept + first):
        return shrink(kept, first, clashes)
    second = shrink(kept + first, second, clashes)
    return second if clashes(kept + second) else shrink(kept + second, first, clashes) + second


class _Trials:
    def __init__(self, problem: FillProblem, search: Search, fixed: list[Condition]) -> None:
        self._problem, self._search, self._fixed = problem, search, fixed
        self.all_decided = True

    def __call__(self, parts: list[_Part]) -> bool:
        """True only if the parts surely clash, so that what is left always does."""
        cells = {part for part in parts if isinstance(part, int)}
        trial = replace(
            self._problem,
            cost=None,
            givens=tuple(given if cell in cells else None for cell, given in enumerate(self._problem.givens)),
            conditions=(*self._fixed, *(part for part in parts if isinstance(part, Condition))),
        )
        try:
            status = self._search.within(_SECONDS_EACH).settle(trial).status
        except Unsupported:
            status = "unknown"
        self.all_decided &= status != "unknown"
        return status == "impossible"


def why_not(problem: Problem, search: Search) -> str | None:
    """None for a move puzzle whose goal can be laid out, so that the moves are what stands in the way."""
    is_move = isinstance(problem, MoveProblem)
    if is_move and not problem.conditions:
        return None
    fill = arrangement(problem) if isinstance(problem, MoveProblem) else problem
    rules = [condition for condition in fill.conditions if not (is_move and condition.rule == RULE)]
    stock = [condition for condition in fill.conditions if is_move and condition.rule == RULE]
    parts: list[_Part] = [*rules, *(cell for cell, given in enumerate(fill.givens) if given is not None)]
    helper = replace(search.within(_SECONDS), backend="auto", lanes=None).with_options(plain=False)
    clashes = _Trials(fill, helper, stock)
    if is_move and not clashes(parts):
        return None
    core = shrink([], parts, clashes)

    needed = [part for part in core if isinstance(part, Condition)]
    whole, used = Counter(c.rule for c in rules), Counter(c.rule for c in needed)
    texts = (clipped(c.rule, 200) if used[c.rule] == whole[c.rule] else fill.show(c.test) for c in needed)
    names = listed([f"`{text}`" for text in dict.fromkeys(texts)], most=40)
    givens = [f"{fill.shape.name(p)} = {fill.tile(fill.givens[p] or 0)}" for p in core if isinstance(p, int)]
    subject = "no arrangement of these tiles" if is_move else "no fill"
    claims = [f"has {listed(givens, most=100)}"] * bool(givens) + [f"meets {names}"] * bool(names)
    doubt = "" if clashes.all_decided else " (fewer of these may clash too)"
    return f"{subject} {' and '.join(claims)}{doubt}"
