"""For each cell, the values that some fill gives it.

A fill shows one value of every cell at once, so the search asks only for fills that show something new. It
ends when it is proved that no fill gives any cell a value that has not been seen there.
Three questions serve:

- Which fills give each of several cells a new value? These show the most, and a "none" settles nothing.
- Which fills give this cell a new value? A complete list of those settles the cell.
- Which fills give any cell a new value? A complete list settles every cell at once. But this propagates
  badly, so it is asked only where little seems to be left.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from typing import NamedTuple

from gridproof.models import values
from gridproof.models.errors import InputError
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.rules import build, tree
from gridproof.results import Candidates
from gridproof.solving.answers import Answers
from gridproof.solving.search import Search, Unfinished
from gridproof.solving.why_not import explained

_EFFORT = 20_000  # for a question that need not be answered
_FEWEST_FILLS = 2  # asked for at once
_MOST_FILLS = 4096
_FILLS_A_VALUE = 4  # a list that shows new values at this rate is cheaper than another question
_QUIET_CELLS = 16  # after so many in a row have no new value, the others may well have none


class _Reply(NamedTuple):
    """How many fills a question got, whether they are all, and else why no more came."""

    fills: int
    is_complete: bool
    reason: str | None


class _Survey:
    """The values `seen` in each cell so far. A cell is open while it may have others."""

    def __init__(self, problem: FillProblem, search: Search, first: Sequence[int]) -> None:
        self._problem = problem
        self._search = search
        self._brief = search.but(effort=min(search.budget.effort or _EFFORT, _EFFORT))
        self._random = Random(search.settings.seed)
        self._fills_wanted = _FEWEST_FILLS
        self._is_any_too_hard = False
        self._open = list(range(problem.shape.size))
        self.seen = [{value} for value in first]
        self.backend: str | None = None  # the last to answer
        self._close([])

    def _close(self, cells: Sequence[int]) -> None:
        """Close these cells, and those that have shown every value."""
        settled = set(cells)
        domains = self._problem.domains
        self._open = [
            cell
            for cell in self._open
            if cell not in settled and len(self.seen[cell]) < values.size(domains[cell])
        ]

    def _are_new(self, cells: Sequence[int]) -> list[tree.Node]:
        """For each cell, the test that its value has not been seen there."""
        return [
            build.negation(build.member(tree.Cell(cell), values.ascending(self.seen[cell]))) for cell in cells
        ]

    def _ask(self, test: tree.Node, search: Search) -> _Reply:
        """Take in some fills that pass the test. More are asked for next time if these were worth it."""
        wanted = self._fills_wanted
        answers = Answers(self._problem.requiring(test, "a new value"), search, most=wanted)
        fills = list(islice(answers, wanted))
        self.backend = answers.backend
        before = sum(map(len, self.seen))
        for fill in fills:
            for seen, value in zip(self.seen, fill):
                seen.add(value)
        gained = sum(map(len, self.seen)) - before
        if len(fills) == wanted and gained * _FILLS_A_VALUE > wanted:
            self._fills_wanted = min(2 * wanted, _MOST_FILLS)
        elif fills:
            self._fills_wanted = max(wanted // 2, _FEWEST_FILLS)
        self._close([])
        return _Reply(len(fills), answers.is_complete, answers.reason)

    def _ask_of_several(self, count: int) -> bool:
        """Whether some fill gave a new value to each of so many open cells."""
        cells = self._random.sample(self._open, min(count, len(self._open)))
        return self._ask(build.all_of(self._are_new(cells)), self._brief).fills > 0

    def _ask_of_one(self) -> bool:
        """Whether some fill gave the first open cell a new value. If none did, the cell is closed."""
        cells = self._open[:1]
        reply = self._ask(build.all_of(self._are_new(cells)), self._search)
        if reply.is_complete:
            self._close(cells)
        elif reply.fills == 0:
            raise Unfinished(reply.reason)
        return reply.fills > 0

    def _ask_of_any(self) -> None:
        """Try to close every cell. If that once proves too hard, it is not tried again."""
        if self._is_any_too_hard or not self._open:
            return
        reply = self._ask(build.any_of(self._are_new(self._open)), self._brief)
        if reply.is_complete:
            self._close(self._open)
        elif reply.fills == 0:
            self._is_any_too_hard = True

    def finish(self) -> None:
        """Ask until every cell is closed. Raises Unfinished if time or effort runs out."""
        if self._open and self._ask(tree.TRUE, self._search).is_complete:  # as for a puzzle with one fill
            return
        stride = 1  # how many cells are to have a new value at once
        quiet = 0
        while self._open:
            if self._search.overdue:
                raise Unfinished(self._search.overdue)
            has_found = self._ask_of_several(stride) if stride > 1 else self._ask_of_one()
            quiet = quiet + 1 if stride == 1 and not has_found else 0
            stride = min(2 * stride, len(self._open)) if has_found else max(stride // 2, 1)
            if quiet == _QUIET_CELLS:
                self._ask_of_any()
                quiet = 0


def candidates(problem: Problem, search: Search) -> Candidates:
    """Every fill counts, whatever its cost. The lists are given only if they are complete."""
    if not isinstance(problem, FillProblem):
        raise InputError("candidates are the values of a fill's cells, and this is a move puzzle")
    has_cost = problem.cost is not None
    problem = replace(problem, cost=None)
    first = explained(problem, search, search.settle(problem))
    result = Candidates(**first.to_dict(), ignores_cost=has_cost)
    if first.board is not None:
        survey = _Survey(problem, search.aside("seeking other values"), problem.codes(first.board))
        try:
            survey.finish()
            tiles = [[problem.tile(code) for code in sorted(seen)] for seen in survey.seen]
            result = replace(
                result, candidates=problem.shape.fold(tiles), backend=survey.backend or first.backend
            )
        except Unfinished as stop:
            result = replace(result, status="unknown", reason=str(stop))
    return replace(result, board=None, seconds=search.clock.elapsed())
