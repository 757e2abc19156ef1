"""A count on a cluster: it is split into parts that share no answer, and their counts are added."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import product

from gridproof.counting import listing, symmetry, tally
from gridproof.models import values
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.regions import Region
from gridproof.models.rules import tree
from gridproof.results import Count
from gridproof.runtime.cluster import Cluster
from gridproof.runtime.farm import Work
from gridproof.runtime.worker import Crashed
from gridproof.solvers.backends import DIRECT
from gridproof.solving.answers import Answers
from gridproof.solving.search import Search, Unfinished

_PARTS_A_THREAD = 16  # parts differ in size, and a lost one is done again

_Narrowing = tuple[tuple[int, values.Values], ...]  # some blanks, each with a slice of its values


@dataclass(frozen=True)
class Share:
    """Counts one share of the compiled search, which keeps its use of the puzzle's symmetries."""

    problem: FillProblem
    search: Search

    def __call__(self, part: tuple[int, int]) -> Count:
        search = replace(self.search.anew(), backend=DIRECT.name).with_options(part=part)
        return tally.tally(self.problem, search, up_to_symmetry=False)


@dataclass(frozen=True)
class Narrowed:
    """Counts the fills within some values, and of those that `group` maps to each other only the least."""

    problem: FillProblem
    search: Search
    group: Sequence[Region]

    def __call__(self, part: _Narrowing) -> Count:
        problem, givens, search = self.problem, list(self.problem.givens), self.search.anew()
        for cell, some in part:
            if values.size(some) == 1:
                givens[cell] = some[0]
            else:
                problem = problem.requiring(tree.Member(tree.Cell(cell), some), "a part of the count")
        problem = replace(problem, givens=tuple(givens))
        if len(self.group) < 2:
            return listing.count(problem, search)
        answers = Answers(problem, search)
        found = sum(board == symmetry.least_image(board, self.group) for board in answers)
        counted = Count(status="solved", count=found, complete=True, backend=answers.backend)
        return counted if answers.is_complete else Count(status="unknown", reason=answers.reason)


@dataclass(frozen=True)
class Whole:
    """The plans of a move puzzle, and a count with a limit, do not split."""

    problem: Problem
    search: Search
    up_to_symmetry: bool

    def __call__(self, limit: int | None) -> Count:
        return listing.count(self.problem, self.search.anew(), self.up_to_symmetry, limit)


def narrowings(problem: FillProblem, wanted: int) -> list[_Narrowing]:
    count, choices = values.size(problem.values), list[list[tuple[int, values.Values]]]()
    for cell in (cell for cell, given in enumerate(problem.givens) if given is None):
        if wanted <= 1 or count == 1:
            break
        slices = min(count, wanted)
        choices.append(
            [
                (cell, problem.values[count * at // slices : count * (at + 1) // slices])
                for at in range(slices)
            ]
        )
        wanted = -(-wanted // slices)
    return list(product(*choices))


def _added(cluster: Cluster, work: Work, parts: Sequence[object], search: Search) -> Count:
    progress, counts = search.progress, list[Count]()
    progress.total, progress.unit, progress.found = len(parts), "parts", 0
    with closing(cluster.farm(work, parts, goes_on=lambda: not search.overdue)) as results:
        for _, part in results:
            if isinstance(part, Crashed) or part.count is None:
                raise Unfinished(
                    f"a part {part.cause}" if isinstance(part, Crashed) else f"in a part, {part.reason}"
                )
            counts.append(part)
            progress.done, progress.found = len(counts), progress.found + part.count
    if len(counts) < len(parts):
        raise Unfinished(
            f"{search.overdue}, with {progress.found:,} found in {len(counts)} of {len(parts)} parts"
        )
    largest = max(counts, key=lambda part: part.count or 0)
    return replace(largest, count=progress.found, reason=largest.reason if len(counts) == 1 else None)


def count(problem: Problem, search: Search, up_to_symmetry: bool, limit: int | None, scheduler: str) -> Count:
    on_one_core = search.aside().with_options(workers=1)
    try:
        with Cluster(scheduler) as cluster:
            wanted = _PARTS_A_THREAD * max(cluster.threads(), 2)
            if limit is not None or not isinstance(problem, FillProblem):
                counted = _added(cluster, Work(Whole, problem, on_one_core, up_to_symmetry), [limit], search)
            elif tally.can_tally(problem, search, up_to_symmetry):
                shares = [(part, wanted) for part in range(wanted)]
                counted = _added(cluster, Work(Share, problem, on_one_core), shares, search)
                counted = tally.by_classes(problem, search, counted) if up_to_symmetry else counted
            else:
                group = symmetry.of_fills(problem, search) if up_to_symmetry else []
                counted = _added(
                    cluster, Work(Narrowed, problem, on_one_core, group), narrowings(problem, wanted), search
                )
    except Unfinished as stop:
        counted = Count(status="unknown", reason=str(stop))
    return replace(counted, seconds=search.clock.elapsed())
