"""Every answer of a problem, one at a time, held against what each back end claims of its list."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from gridproof.models.errors import CheckFailed
from gridproof.models.findings import Complete, Fill, GaveUp, Impossible, Plan
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.structure.goal import only_goal
from gridproof.solvers.method import Yields
from gridproof.solving.search import Search
from gridproof.verify.ledger import replayed
from gridproof.verify.results import Result

Board = tuple[int, ...]


class Answers:
    """The distinct finished boards, each replayed, as they are found; and then whether those were all.

    A fill's cost plays no part. A move puzzle is solved first, unless its `optimum` is given. A caller that
    needs only a few boards passes `most`, and the methods then stop by themselves.
    """

    def __init__(
        self, problem: Problem, search: Search, most: int | None = None, optimum: Result | None = None
    ) -> None:
        self._problem = problem
        self._search = search
        self._most = most
        self._listed_by: dict[str, set[Board]] = defaultdict(set)  # two back ends may list at once
        self.optimum = optimum
        self.is_complete = False
        self.backend: str | None = None
        self.by_argument: bool | None = False  # whether it took no search to show that there are none
        self.reason: str | None = None  # why there are none, or why the list was cut short

    def __iter__(self) -> Iterator[Board]:
        if isinstance(self._problem, FillProblem):
            return self._listed(replace(self._problem, cost=None), self._search)
        return self._final_boards(self._problem)

    def _final_boards(self, problem: MoveProblem) -> Iterator[Board]:
        self.optimum = self.optimum or self._search.settle(problem)
        self.backend = self.optimum.backend
        self.by_argument = self.optimum.by_argument
        self.reason = self.optimum.reason
        if self.optimum.status != "optimal":
            self.is_complete = self.optimum.status == "impossible"
            return
        goal = only_goal(problem)
        if goal:
            self.is_complete = True
            yield goal
        else:
            yield from self._listed(problem, self._search.with_options(optimum=self.optimum.cost))

    def _listed(self, problem: Problem, search: Search) -> Iterator[Board]:
        with closing(search.findings(problem, Yields.LIST, self._most)) as findings:
            for backend, finding in findings:
                self.backend = backend
                match finding:
                    case Fill() | Plan():
                        board = self._checked(problem, backend, finding)
                        is_new = not any(board in boards for boards in self._listed_by.values())
                        self._listed_by[backend].add(board)
                        if is_new:
                            yield board
                    case Complete() | Impossible():
                        self._require_none_missed(backend)
                        self.is_complete = True
                        self.by_argument = isinstance(finding, Impossible) and finding.is_argued
                        self.reason = finding.reason if isinstance(finding, Impossible) else None
                        return
                    case GaveUp(reason):
                        self.reason = reason
        self.reason = search.overdue or self.reason

    def _checked(self, problem: Problem, backend: str, finding: Fill | Plan) -> Board:
        answer = replayed(problem, backend, finding)
        if self.optimum and answer.cost != self.optimum.cost:
            raise CheckFailed(f"{backend} lists a plan whose length is not the optimum")
        return answer.board

    def _require_none_missed(self, backend: str) -> None:
        own = self._listed_by[backend]
        has_missed_the_optimum = self.optimum is not None and not own
        if has_missed_the_optimum or any(boards - own for boards in self._listed_by.values()):
            raise CheckFailed(f"{backend} calls its list complete, and has missed an answer")
