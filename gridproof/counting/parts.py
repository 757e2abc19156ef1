"""A count on a cluster: it is split into parts that share no answer, and their counts are added."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise, product
from math import ceil
from typing import TypeVar

from gridproof.counting import listing, symmetry, tally
from gridproof.models import values
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.regions import Region
from gridproof.models.rules import tree
from gridproof.results import Count
from gridproof.runtime.cluster import Cluster
from gridproof.runtime.jobs import Crashed, Job, Reused, Runtime
from gridproof.solving.answers import Answers
from gridproof.solving.search import Search, Unfinished

Part = TypeVar("Part")
Narrowing = tuple[tuple[int, values.Values], ...]
"""Some blanks, each with a slice of its values."""

_PARTS_A_THREAD = 16  # parts differ in size, and a lost one is done again


def _count_share(problem: FillProblem, search: Search, share: tuple[int, int]) -> Count:
    """One share of the compiled search, which keeps its use of the puzzle's symmetries."""
    return tally.tally(problem, search.anew().with_options(part=share), up_to_symmetry=False)


def _count_narrowed(problem: FillProblem, search: Search, group: Sequence[Region], part: Narrowing) -> Count:
    """The fills within some values, and of those that `group` maps to each other only the least."""
    givens = list(problem.givens)
    for cell, allowed in part:
        if values.size(allowed) == 1:
            givens[cell] = allowed[0]
        else:
            problem = problem.requiring(tree.Member(tree.Cell(cell), allowed), "a part of the count")
    problem = replace(problem, givens=tuple(givens))
    if len(group) < 2:
        return listing.count(problem, search.anew())
    answers = Answers(problem, search.anew())
    found = sum(board == symmetry.least_image(board, group) for board in answers)
    if not answers.is_complete:
        return Count(status="unknown", reason=answers.reason)
    return Count(status="solved", count=found, complete=True, backend=answers.backend)


def _count_whole(problem: Problem, search: Search, up_to_symmetry: bool, limit: int | None) -> Count:
    """The plans of a move puzzle, and a count with a limit, do not split."""
    return listing.count(problem, search.anew(), up_to_symmetry, limit)


def narrowings(problem: FillProblem, wanted: int) -> list[Narrowing]:
    """At least `wanted` parts if the blanks allow, from slicing the values of the first few blanks."""
    size = values.size(problem.values)
    blanks = [cell for cell, given in enumerate(problem.givens) if given is None]
    choices = []
    for cell in blanks:
        slices = min(size, wanted)
        if slices <= 1:
            break
        ends = [size * number // slices for number in range(slices + 1)]
        choices.append([(cell, problem.values[first:stop]) for first, stop in pairwise(ends)])
        wanted = ceil(wanted / slices)
    return list(product(*choices))


def _added(
    runtime: Runtime, count_part: Callable[[Part], Count], parts: Sequence[Part], search: Search
) -> Count:
    """The sum of the parts. Raises Unfinished unless every one of them is counted."""
    progress = search.progress
    progress.total = len(parts)
    progress.unit = "parts"
    progress.found = 0
    function = Reused(count_part)
    jobs = (Job("count", function, (part,)) for part in parts)
    counts: list[Count] = []
    with closing(runtime.run(jobs, search.clock)) as messages:
        for _, counted in messages:
            if isinstance(counted, Crashed):
                raise Unfinished(f"a part {counted.cause}")
            if counted.count is None:
                raise Unfinished(f"in a part, {counted.reason}")
            counts.append(counted)
            progress.done += 1
            progress.found += counted.count
    if len(counts) < len(parts):
        raise Unfinished(
            f"{search.overdue}, with {progress.found:,} found in {len(counts)} of {len(parts)} parts"
        )
    largest = max(counts, key=lambda counted: counted.count or 0)
    reason = largest.reason if len(counts) == 1 else None
    by_argument = all(counted.by_argument for counted in counts)
    return replace(largest, count=progress.found, reason=reason, by_argument=by_argument)


def _count_on(
    cluster: Cluster, problem: Problem, search: Search, up_to_symmetry: bool, limit: int | None
) -> Count:
    on_one_core = search.aside().with_options(workers=1)
    if limit is not None or not isinstance(problem, FillProblem):
        return _added(cluster, partial(_count_whole, problem, on_one_core, up_to_symmetry), [limit], search)
    wanted = _PARTS_A_THREAD * max(cluster.capacity, 2)
    if tally.can_tally(problem, search, up_to_symmetry):
        shares = [(share, wanted) for share in range(wanted)]
        counted = _added(cluster, partial(_count_share, problem, on_one_core), shares, search)
        return tally.by_classes(problem, search, counted) if up_to_symmetry else counted
    group = symmetry.of_fills(problem, search) if up_to_symmetry else []
    parts = narrowings(problem, wanted)
    counted = _added(cluster, partial(_count_narrowed, problem, on_one_core, group), parts, search)
    if up_to_symmetry and counted.count:
        return replace(counted, symmetries=symmetry.names(problem.shape, group))
    return counted


def count(problem: Problem, search: Search, up_to_symmetry: bool, limit: int | None, scheduler: str) -> Count:
    """What `listing.count` gives, from the cluster whose scheduler is at this address."""
    try:
        with Cluster(scheduler) as cluster:
            counted = _count_on(cluster, problem, search, up_to_symmetry, limit)
    except Unfinished as stop:
        counted = Count(status="unknown", reason=str(stop))
    return replace(counted, seconds=search.clock.elapsed())
