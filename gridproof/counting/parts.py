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
from gridproof.models.errors import CheckFailed
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.regions import Region
from gridproof.models.rules import tree
from gridproof.models.shape import flatten
from gridproof.results import Count
from gridproof.runtime.cluster import Cluster
from gridproof.runtime.jobs import Crashed, Job, Reused, Runtime
from gridproof.solvers.schedule.registry import DIRECT
from gridproof.solving.answers import Answers
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.replay import Rejected, check_answer

Part = TypeVar("Part")
Narrowing = tuple[tuple[int, values.Values], ...]
"""Some blanks, each with a slice of its values."""

_PARTS_A_THREAD = 16  # parts differ in size, and a lost one is done again


def _count_share(problem: FillProblem, share: tuple[int, int], search: Search) -> Count:
    """One share of the compiled search, which keeps its use of the puzzle's symmetries."""
    return tally.tally(problem, search.but(backend=DIRECT, part=share), up_to_symmetry=False)


def _narrowed(problem: FillProblem, part: Narrowing) -> FillProblem:
    """The problem whose fills are those of the part."""
    givens = list(problem.givens)
    for cell, allowed in part:
        if values.size(allowed) == 1:
            givens[cell] = allowed[0]
        else:
            problem = problem.requiring(tree.Member(tree.Cell(cell), allowed), "a part of the count")
    return replace(problem, givens=tuple(givens))


def _count_narrowed(problem: FillProblem, group: Sequence[Region], part: Narrowing, search: Search) -> Count:
    """The fills within some values, and of those that `group` maps to each other only the least."""
    problem = _narrowed(problem, part)
    if len(group) < 2:
        return listing.count(problem, search)
    answers = Answers(problem, search)
    found = 0
    for board in answers:
        if board == symmetry.least_image(board, group):
            found += 1
            search.progress.example = board
    if not answers.is_complete:
        return Count(status="unknown", reason=answers.reason)
    return Count(status="solved", count=found, complete=True, backend=answers.backend)


def _count_whole(problem: Problem, up_to_symmetry: bool, limit: int | None, search: Search) -> Count:
    """The plans of a move puzzle, and a count with a limit, do not split."""
    return listing.count(problem, search, up_to_symmetry, limit)


def _with_example(count_part: Callable[[Part, Search], Count], search: Search, part: Part) -> Count:
    """On a worker: the part's count, and for the client to check, one of its answers as a row of codes."""
    search = search.aside().anew()
    counted = count_part(part, search)
    example = search.progress.example
    return replace(counted, board=[list(example)] if example else None)


def _check_part(problem: Problem, counted: Count, limit: int | None) -> None:
    """Raise CheckFailed unless the part's count is one that could be right, and its example is an answer."""
    try:
        if type(counted.count) is not int or counted.count < 0 or counted.count > (limit or counted.count):
            raise Rejected(f"it counts {counted.count!r}")
        if not counted.complete and counted.count != limit:
            raise Rejected("it is not complete")
        if bool(counted.count) != bool(counted.board):
            raise Rejected("its example does not bear out its count")
        if counted.board:
            row = flatten(counted.board)  # an example is one row of codes, whatever the shape
            codes = [code for code in row if isinstance(code, int)]
            if codes != row:
                raise Rejected("its example is malformed")
            check_answer(problem, codes)
    except Rejected as fault:
        raise CheckFailed(f"the cluster gave a wrong part of the count: {fault}") from None


def narrowings(problem: FillProblem, wanted: int) -> list[Narrowing]:
    """At least `wanted` parts if the blanks allow, from slicing the values of the first few blanks."""
    size = values.size(problem.values)
    choices = []
    for cell in problem.blanks:
        slices = min(size, wanted)
        if slices <= 1:
            break
        ends = [size * number // slices for number in range(slices + 1)]
        choices.append([(cell, problem.values[first:stop]) for first, stop in pairwise(ends)])
        wanted = ceil(wanted / slices)
    return list(product(*choices))


def _added(
    runtime: Runtime,
    count_part: Callable[[Part, Search], Count],
    parts: Sequence[Part],
    problem_of: Callable[[Part], Problem],
    search: Search,
    limit: int | None = None,
) -> Count:
    """The sum of the parts. Raises Unfinished unless every one of them is counted."""
    progress = search.progress
    progress.total = len(parts)
    progress.unit = "parts"
    progress.found = 0
    function = Reused(partial(_with_example, count_part, search.aside().but(workers=1)))
    jobs = (Job("count", function, (part,)) for part in parts)
    counts: list[Count] = []
    with closing(runtime.run(jobs, search.clock)) as messages:
        for job, counted in messages:
            if isinstance(counted, Crashed):
                raise Unfinished(f"a part {counted.cause}")
            if counted.count is None:
                raise Unfinished(f"in a part, {counted.reason}")
            (part,) = job.arguments
            _check_part(problem_of(part), counted, limit)
            counts.append(replace(counted, board=None))
            progress.done += 1
            progress.found += counted.count
    if len(counts) < len(parts):
        raise Unfinished(
            f"{search.overdue}, with {progress.found:,} found in {len(counts)} of {len(parts)} parts"
        )
    if len(counts) > len(parts):
        raise CheckFailed("the cluster counted a part twice")
    largest = max(counts, key=lambda counted: counted.count or 0)
    reason = largest.reason if len(counts) == 1 else None
    by_argument = all(counted.by_argument for counted in counts)
    return replace(largest, count=progress.found, reason=reason, by_argument=by_argument)


def _count_on(
    cluster: Cluster, problem: Problem, search: Search, up_to_symmetry: bool, limit: int | None
) -> Count:
    if limit is not None or not isinstance(problem, FillProblem):
        return _added(
            cluster, partial(_count_whole, problem, up_to_symmetry), [limit], lambda _: problem, search, limit
        )
    wanted = _PARTS_A_THREAD * max(cluster.capacity, 2)
    if tally.can_tally(problem, search, up_to_symmetry):
        shares = [(share, wanted) for share in range(wanted)]
        counted = _added(cluster, partial(_count_share, problem), shares, lambda _: problem, search)
        return tally.by_classes(problem, search, counted) if up_to_symmetry else counted
    group = symmetry.of_fills(problem, search) if up_to_symmetry else []
    parts = narrowings(problem, wanted)
    counted = _added(
        cluster, partial(_count_narrowed, problem, group), parts, partial(_narrowed, problem), search
    )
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
