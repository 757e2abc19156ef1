"""Count fills without listing them. Only an example of each tally is replayed."""

from collections import Counter
from contextlib import closing
from dataclasses import replace
from math import inf, perm

from gridproof.counting import symmetry
from gridproof.models import values
from gridproof.models.errors import CheckFailed
from gridproof.models.findings import Complete, Fill, GaveUp, Impossible, Tally
from gridproof.models.problem import FillProblem
from gridproof.models.structure.linear import linear_form
from gridproof.models.structure.tiles import all_cells_differ
from gridproof.results import Count
from gridproof.solvers.request import Wanted
from gridproof.solvers.schedule.registry import DIRECT, entries_for
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.ledger import replayed

_BRIEF_SECONDS = 2
_MOST_TRADED = 20  # values; more make no count small


def can_tally(problem: FillProblem, search: Search, up_to_symmetry: bool) -> bool:
    """Whether an engine counts this problem, and its count can be divided into classes if that is asked."""
    if up_to_symmetry and not all_cells_differ(problem):
        return False
    request = search.request.but(wanted=Wanted.COUNT)
    counters = [entry for entry in entries_for(problem, request.settings) if entry.backend == DIRECT]
    return any(entry.outlook_on(problem, request) for entry in counters)


def _count(problem: FillProblem, search: Search, enough: float = inf) -> Count:
    found = Counter[str]()  # by back end, since one that lists may run beside the one that counts
    listed = set()
    most = 0
    excuse = None
    with closing(search.findings(problem, search.request.but(wanted=Wanted.COUNT))) as findings:
        for backend, finding in findings:
            match finding:
                case Tally(fills, example):
                    search.progress.example = replayed(problem, backend, Fill(example)).board
                    found[backend] += fills
                case Fill():
                    search.progress.example = replayed(problem, backend, finding).board
                    listed.add(search.progress.example)
                    found[backend] = len(listed)
                case GaveUp(reason):
                    excuse = reason
                case Complete() | Impossible():
                    if found[backend] < most:
                        raise CheckFailed(f"{backend} calls its count complete, and has missed an answer")
                    why = finding.reason if isinstance(finding, Impossible) else None
                    total = Count(status="solved", count=most, complete=True, backend=backend, reason=why)
                    return replace(total, by_argument=isinstance(finding, Impossible) and finding.is_argued)
            most = max(most, found[backend])
            search.progress.found = most
            if most >= enough:
                return Count(status="solved", count=most, complete=False, backend=backend)
    return Count(status="unknown", backend=DIRECT, reason=f"{search.overdue or excuse}, with {most:,} found")


def surely_exceeds(problem: FillProblem, search: Search, most: int) -> bool:
    """Whether a brief look, far shorter than a list, shows that there are more fills than this."""
    problem = replace(problem, cost=None)
    brief = search.aside().within(_BRIEF_SECONDS)
    if can_tally(problem, search, up_to_symmetry=False):
        return (_count(problem, brief, enough=most + 1).count or 0) > most
    # Under `distinct` alone, the values that are not given can trade places in any fill.
    form = linear_form(problem)
    if len(form.groups) < len(problem.conditions):
        return False
    given = len(set(problem.givens) - {None})
    spare = max(0, values.size(problem.values) - given)
    used = min(max(0, max(map(len, form.groups), default=0) - given), _MOST_TRADED)  # of those, in every fill
    return perm(spare, used) > most and brief.settle(problem).board is not None


def by_classes(problem: FillProblem, search: Search, counted: Count) -> Count:
    """Where all cells differ, only the identity leaves a fill as it was, so each class is the whole group."""
    if not counted.count:
        return counted
    group = symmetry.of_fills(problem, search)
    classes, spare = divmod(counted.count, len(group))
    if spare:
        raise CheckFailed(
            f"{counted.backend} counts {counted.count:,} fills, which its symmetries do not divide"
        )
    return replace(counted, count=classes, symmetries=symmetry.names(problem.shape, group))


def tally(problem: FillProblem, search: Search, up_to_symmetry: bool) -> Count:
    """The count of a problem for which `can_tally` holds."""
    counted = _count(replace(problem, cost=None), search)
    if up_to_symmetry:
        try:
            counted = by_classes(problem, search, counted)
        except Unfinished as stop:
            counted = Count(status="unknown", reason=str(stop))
    return replace(counted, seconds=search.clock.elapsed())
