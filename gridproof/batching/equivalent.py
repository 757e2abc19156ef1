"""Boards that differ only in tiles that nothing tells apart have the same plans (see classes@1).

So in a batch the first of them is searched, and its plan is replayed on the others. Where swaps make every
order of the tiles, an impossible board also speaks for all with as many tiles of each class.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache

from gridproof.models.findings import Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import classifier
from gridproof.models.structure.moves import swaps_make_every_order
from gridproof.solving.search import Search
from gridproof.verify.ledger import replayed
from gridproof.verify.results import Result

_MOST_REMEMBERED = 20_000


class EquivalentBoards:
    def __init__(self) -> None:
        self._rules: tuple[object, ...] = ()
        self._class_of: Callable[[int], Hashable] | None = None
        self._known: dict[Hashable, Result] = {}

    def _classes(self, problem: MoveProblem) -> tuple[Hashable, ...] | None:
        """None where no two tiles are alike."""
        rules = problem.shape, problem.labels, problem.conditions, problem.guard, problem.target
        if rules != self._rules or len(self._known) >= _MOST_REMEMBERED:
            class_of = classifier(problem)
            self._rules, self._known = rules, {}
            self._class_of = class_of and lru_cache(_MOST_REMEMBERED)(class_of)
        classes = tuple(map(self._class_of, problem.start)) if self._class_of else problem.start
        return classes if len(set(classes)) < len(problem.tiles) else None

    def solve(self, problem: MoveProblem, search: Search, afresh: Callable[[], Result]) -> Result:
        if (classes := self._classes(problem)) is None:
            return afresh()
        if twin := self._known.get(classes):
            answer = replayed(problem, "direct", Plan(tuple(twin.moves or ())))
            return replace(twin, board=problem.rows(answer.board), seconds=search.clock.elapsed())
        if twin := self._known.get(stock := frozenset(Counter(classes).items())):
            return replace(twin, seconds=search.clock.elapsed())
        result = afresh()
        if result.backend == "direct":  # which sees only classes, so that any twin would get the same
            if result.status == "optimal":
                self._known[classes] = replace(result, board=None)
            # An argument's reason names the tiles, and is quick to find again.
            elif (result.status, result.evidence) == ("impossible", "solver") and swaps_make_every_order(
                problem
            ):
                self._known[stock] = result
        return result
