"""Boards that differ only in tiles that nothing tells apart have the same plans and costs (see classes@1).

So in a batch the first of them is searched, and its plan is replayed on the others. Where swaps make every
order of the tiles, an impossible board also speaks for all with as many tiles of each class.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache

from gridproof.models.errors import CheckFailed
from gridproof.models.findings import Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import classifier
from gridproof.models.structure.moves import swaps_make_every_order
from gridproof.solvers.schedule.registry import DIRECT
from gridproof.verify.ledger import replayed
from gridproof.verify.results import Result

MOST_CELLS = 16  # larger boards never meet their like
_MOST_REMEMBERED = 20_000

Classes = tuple[Hashable, ...]


def _stock(classes: Classes) -> Hashable:
    """How many tiles there are of each class."""
    return frozenset(Counter(classes).items())


class EquivalentBoards:
    """The verdicts on earlier boards, for as long as the rules stay the same."""

    def __init__(self) -> None:
        self._rules: tuple[object, ...] = ()
        self._class_of: Callable[[int], Hashable] | None = None
        self._verdicts: dict[Hashable, Result] = {}  # an optimum by its classes, and an obstacle by its stock

    def _classes(self, problem: MoveProblem) -> Classes | None:
        """The class of each cell's tile. None where no two tiles are alike."""
        rules = (
            problem.shape,
            problem.labels,
            problem.conditions,
            problem.tests,
            problem.target,
            problem.allowed,
        )
        if rules != self._rules or len(self._verdicts) >= _MOST_REMEMBERED:
            class_of = classifier(problem)
            self._class_of = lru_cache(_MOST_REMEMBERED)(class_of) if class_of else None
            self._rules = rules
            self._verdicts = {}
        if self._class_of is None:
            return None
        classes = tuple(map(self._class_of, problem.start))
        return classes if len(set(classes)) < len(problem.tiles) else None

    def solve(self, problem: MoveProblem, afresh: Callable[[], Result]) -> Result:
        """The verdict on an equivalent board, with its plan replayed on this one; or else `afresh()`."""
        classes = self._classes(problem)
        if classes is None:
            return afresh()
        if classes in self._verdicts:
            optimum = self._verdicts[classes]
            answer = replayed(problem, DIRECT, Plan(tuple(optimum.moves or ())))
            if answer.cost != optimum.cost:
                raise CheckFailed(f"a plan costs {answer.cost}, but {optimum.cost} on an equivalent board")
            return replace(optimum, board=problem.rows(answer.board))
        if _stock(classes) in self._verdicts:
            return self._verdicts[_stock(classes)]
        result = afresh()
        self._remember(problem, classes, result)
        return result

    def _remember(self, problem: MoveProblem, classes: Classes, result: Result) -> None:
        if result.backend != DIRECT:  # only that sees nothing but classes, and so answers all of them alike
            return
        if result.status == "optimal":
            self._verdicts[classes] = replace(result, board=None)
        # An argument's reason names the tiles, and is quick to find again.
        elif (
            result.status == "impossible" and result.evidence == "solver" and swaps_make_every_order(problem)
        ):
            self._verdicts[_stock(classes)] = result
