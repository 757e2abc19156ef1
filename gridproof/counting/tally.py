"""Count the fills of a linear puzzle without listing them."""

from contextlib import closing
from dataclasses import replace

from gridproof.counting import symmetry
from gridproof.models.errors import CheckFailed
from gridproof.models.findings import Complete, Fill, GaveUp, Impossible, Tally
from gridproof.models.problem import FillProblem
from gridproof.models.structure.tiles import all_cells_differ
from gridproof.results import Count
from gridproof.solvers.backends import CPSAT, DIRECT
from gridproof.solvers.portfolio import COUNTER
from gridproof.solvers.special.sums.linear_fill import as_linear_fill
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.ledger import replayed

_MOST_BLANKS_ALONE = 25  # with more, a model's propagation may beat the fixed order


def can_tally(problem: FillProblem, search: Search, up_to_symmetry: bool) -> bool:
    return (
        search.backend in ("auto", DIRECT.name)
        and not search.options.plain
        and (all_cells_differ(problem) or not up_to_symmetry)
        and (fill := as_linear_fill(problem)) is not None
        and (bool(fill.equations) or len(fill.domains) <= _MOST_BLANKS_ALONE)
    )


def _count(problem: FillProblem, search: Search) -> Count:
    has_rival = search.backend == "auto" and problem.givens.count(None) > _MOST_BLANKS_ALONE
    racing = replace(search, lanes=[[COUNTER], [CPSAT]] if has_rival else [[COUNTER]])
    tallied, listed, reason = 0, set[tuple[int, ...]](), None
    with closing(racing.findings(problem, listing=True)) as findings:
        for backend, finding in findings:
            search.progress.found = max(tallied, len(listed))
            match finding:
                case Tally(fills, example):
                    replayed(problem, backend, Fill(example))
                    tallied += fills
                case Fill():
                    listed.add(replayed(problem, backend, finding).board)
                case GaveUp():
                    reason = finding.reason
                case Complete() | Impossible():
                    total = tallied if backend == COUNTER.name else len(listed)
                    if total < max(tallied, len(listed)):
                        raise CheckFailed(f"{backend} calls its count complete, and has missed an answer")
                    reason = getattr(finding, "reason", None)
                    return Count(status="solved", count=total, complete=True, backend=backend, reason=reason)
    reason = f"{search.overdue or reason}, with {max(tallied, len(listed)):,} found"
    return Count(status="unknown", backend=COUNTER.name, reason=reason)


def by_classes(problem: FillProblem, search: Search, counted: Count) -> Count:
    """Where all cells differ, only the identity leaves a fill as it was, so each class is the whole group."""
    if not counted.count:
        return counted
    classes, spare = divmod(counted.count, len(symmetry.of_fills(problem, search)))
    if spare:
        raise CheckFailed(
            f"{counted.backend} counts {counted.count:,} fills, which its symmetries do not divide"
        )
    return replace(counted, count=classes)


def tally(problem: FillProblem, search: Search, up_to_symmetry: bool) -> Count:
    counted = _count(replace(problem, cost=None), search)
    try:
        counted = by_classes(problem, search, counted) if up_to_symmetry else counted
    except Unfinished as stop:
        counted = Count(status="unknown", reason=str(stop))
    return replace(counted, seconds=search.clock.elapsed())
