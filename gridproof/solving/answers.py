"""Every answer of a problem, one at a time, held against what each back end claims of its list."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any, Generic, TypeVar, cast

from gridproof.models.errors import CheckFailed
from gridproof.models.findings import Complete, Fill, Fills, GaveUp, Impossible, Plan
from gridproof.models.moves import effect_of
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.structure.goal import only_goal
from gridproof.solvers.request import Wanted
from gridproof.solving.search import Search
from gridproof.verify.ledger import Answer, replayed, require_fills
from gridproof.verify.results import Result

Board = tuple[int, ...]
Names = tuple[str, ...]
Item = TypeVar("Item", Board, Names)


class _Listing(ABC, Generic[Item]):
    """Distinct items as they are found; and then whether those were all.

    With costs, optimal plans may differ in length. Those that are longer than is allowed do not count.
    """

    def __init__(
        self, problem: Problem, search: Search, most: int | None = None, optimum: Result | None = None
    ) -> None:
        self._problem = problem
        self._search = search
        self._most = most
        self._listed_by: dict[str, set[Item]] = defaultdict(set)  # two back ends may list at once
        self._listed_by_any: set[Item] = set()
        self.optimum = optimum
        self.is_complete = False
        self.backend: str | None = None
        self.by_argument: bool | None = False  # whether it took no search to show that there are none
        self.reason: str | None = None  # why there are none, or why the list was cut short

    @abstractmethod
    def _item(self, answer: Answer) -> Item:
        """What makes two answers the same."""

    def _at_optimum(self, problem: MoveProblem) -> Search | None:
        """The search for the plans of least cost, or None if that cost is not to be had."""
        self.optimum = self.optimum or self._search.settle(problem)
        self.backend = self.optimum.backend
        self.by_argument = self.optimum.by_argument
        self.reason = self.optimum.reason
        if self.optimum.status != "optimal":
            self.is_complete = self.optimum.status == "impossible"
            return None
        return self._search.but(best_cost=self.optimum.cost, has_answer=True)

    def _listed(self, problem: Problem, search: Search, wanted: Wanted) -> Iterator[Item]:
        request = search.request.but(wanted=wanted, most_answers=self._most)
        with closing(search.findings(problem, request)) as findings:
            for backend, finding in findings:
                self.backend = backend
                match finding:
                    case Fill() | Plan():
                        yield from self._new([self._item(self._checked(problem, backend, finding))], backend)
                    case Fills(boards):
                        require_fills(problem, backend, boards)
                        yield from self._new(cast(Any, boards), backend)
                    case Complete() | Impossible():
                        self._require_none_missed(problem, backend)
                        self.is_complete = True
                        self.by_argument = isinstance(finding, Impossible) and finding.is_argued
                        self.reason = finding.reason if isinstance(finding, Impossible) else None
                        return
                    case GaveUp(reason):
                        self.reason = reason
        self.reason = search.overdue or self.reason

    def _new(self, items: list[Item], backend: str) -> Iterator[Item]:
        """Those that no back end has listed before."""
        new = [item for item in dict.fromkeys(items) if item not in self._listed_by_any]
        self._listed_by_any.update(new)
        self._listed_by[backend].update(items)
        for number, item in enumerate(new, 1):
            self._search.progress.has_more = number < len(new)
            yield item

    def _checked(self, problem: Problem, backend: str, finding: Fill | Plan) -> Answer:
        answer = replayed(problem, backend, finding)
        if self.optimum and answer.cost != self.optimum.cost:
            raise CheckFailed(f"{backend} lists a plan whose cost is not the optimum")
        if not self._search.settings.allows(len(answer.moves or ())):
            raise CheckFailed(f"{backend} lists a plan with more moves than are allowed")
        return answer

    def _require_none_missed(self, problem: Problem, backend: str) -> None:
        """A complete list has all that the others have listed, and the answer that showed the optimum."""
        known = self._listed_by_any.copy()
        if self.optimum:
            known.add(self._item(replayed(problem, backend, Plan(tuple(self.optimum.moves or ())))))
        if known - self._listed_by[backend]:
            raise CheckFailed(f"{backend} calls its list complete, and has missed an answer")


class Answers(_Listing[Board]):
    """The distinct finished boards, each replayed.

    A fill's cost plays no part. A move puzzle is solved first, unless its `optimum` is given. A caller that
    needs only a few boards passes `most`, and the engines then stop by themselves.
    """

    def _item(self, answer: Answer) -> Board:
        return answer.board

    def __iter__(self) -> Iterator[Board]:
        if isinstance(self._problem, FillProblem):
            return self._listed(replace(self._problem, cost=None), self._search, Wanted.LIST)
        return self._final_boards(self._problem)

    def _final_boards(self, problem: MoveProblem) -> Iterator[Board]:
        search = self._at_optimum(problem)
        if search is None:
            return
        goal = only_goal(problem)
        if goal:
            self.is_complete = True
            yield goal
        else:
            yield from self._listed(problem, search, Wanted.LIST)


class Plans(_Listing[Names]):
    """The optimal plans, each replayed. The engines try one name of each effect, which here gets them all."""

    _problem: MoveProblem

    @cached_property
    def _synonyms(self) -> dict[str, Sequence[str]]:
        """For each allowed name, all the names of its effect."""
        by_effect: dict[Hashable, list[str]] = defaultdict(list)
        for name, move in self._problem.allowed.items():
            by_effect[effect_of(move)].append(name)
        return {name: names for names in by_effect.values() for name in names}

    def _item(self, answer: Answer) -> Names:
        return tuple(self._synonyms[name][0] for name in answer.moves or ())

    def __iter__(self) -> Iterator[Names]:
        search = self._at_optimum(self._problem)
        if search is None:
            return
        if search.request.known.best_cost == 0:
            self.is_complete = True
            yield ()
            return
        for plan in self._listed(self._problem, search, Wanted.PLANS):
            for names in product(*(self._synonyms[name] for name in plan)):
                if search.overdue:  # one plan may have very many spellings
                    self.reason = search.overdue
                    return
                if names != plan:
                    self._checked(self._problem, str(self.backend), Plan(names))
                yield names
