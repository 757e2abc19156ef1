"""Every answer of a problem, one at a time, held against what each back end claims of its list."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from gridproof.models.errors import CheckFailed
from gridproof.models.findings import Complete, Fill, GaveUp, Impossible, Plan
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.structure.goal import only_goal
from gridproof.solving.search import Search
from gridproof.verify.ledger import replayed
from gridproof.verify.results import Result


class Answers:
    """The distinct finished boards, each replayed, as they are found.

    A fill's cost plays no part. A move puzzle is solved first, unless its `optimum` is given.
    """

    def __init__(
        self, problem: Problem, search: Search, most: int | None = None, optimum: Result | None = None
    ) -> None:
        self._problem, self._search, self._most = problem, search, most
        self.optimum = optimum
        self.is_complete = False
        self.backend: str | None = None
        self.reason: str | None = None

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        problem = self._problem
        if isinstance(problem, FillProblem):
            yield from self._listed(replace(problem, cost=None), self._search)
            return
        optimum = self.optimum = self.optimum or self._search.settle(problem)
        self.backend, self.reason = optimum.backend, optimum.reason
        if optimum.status != "optimal":
            self.is_complete = optimum.status == "impossible"
        elif goal := only_goal(problem):
            self.is_complete = True
            yield goal
        else:
            yield from self._listed(problem, self._search.with_options(max_moves=optimum.cost))

    def _listed(self, problem: Problem, search: Search) -> Iterator[tuple[int, ...]]:
        found: dict[str, set[tuple[int, ...]]] = defaultdict(set)  # by back end, as two may run at once
        with closing(search.findings(problem, listing=True, most=self._most)) as findings:
            for self.backend, finding in findings:
                if isinstance(finding, Fill | Plan):
                    answer = replayed(problem, self.backend, finding)
                    if answer.cost != (self.optimum and self.optimum.cost):
                        raise CheckFailed(f"{self.backend} lists a plan whose length is not the optimum")
                    is_new = not any(answer.board in boards for boards in found.values())
                    found[self.backend].add(answer.board)
                    if is_new:
                        yield answer.board
                elif isinstance(finding, Complete | Impossible):
                    own = found[self.backend]
                    if any(boards - own for boards in found.values()) or (self.optimum and not own):
                        raise CheckFailed(f"{self.backend} calls its list complete, and has missed an answer")
                    self.is_complete, self.reason = True, getattr(finding, "reason", None)
                    return
                elif isinstance(finding, GaveUp):
                    self.reason = finding.reason
        self.reason = search.overdue or self.reason
