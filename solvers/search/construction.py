"""What the constructions of plans share. They give an answer at once, with no claim that it is short."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from gridproof.models.errors import counted
from gridproof.models.findings import Finding, GaveUp, Plan
from gridproof.models.orderings import is_odd
from gridproof.models.problem import MoveProblem
from gridproof.solvers.options import Options


def assign_homes(problem: MoveProblem, must_be_even: bool) -> list[int]:
    """The cell in which each cell's tile is to end. With `must_be_even`, an even permutation if it can be."""
    target = problem.target or ()
    homes = _homes_in_order(problem.start, target)
    if must_be_even and is_odd(homes):
        pair = _pair_that_may_trade(problem.start, target, homes)
        if pair is not None:
            first, second = pair
            homes[first], homes[second] = homes[second], homes[first]
    return homes


def _homes_in_order(start: Sequence[int], target: Sequence[int | None]) -> list[int]:
    """A tile in place stays. Any other takes the first vacant cell that wants it, or else the first `?`."""
    vacancies: dict[int | None, deque[int]] = defaultdict(deque)  # by the tile that is wanted there
    for cell, tile in enumerate(start):
        if target[cell] != tile:
            vacancies[target[cell]].append(cell)
    homes = []
    for cell, tile in enumerate(start):
        if target[cell] == tile:
            homes.append(cell)
        elif vacancies[tile]:
            homes.append(vacancies[tile].popleft())
        else:
            homes.append(vacancies[None].popleft())
    return homes


def _pair_that_may_trade(
    start: Sequence[int], target: Sequence[int | None], homes: Sequence[int]
) -> tuple[int, int] | None:
    """Two cells whose tiles may trade homes, because they are equal or both end under a `?`."""
    first_of_kind: dict[int | None, int] = {}
    for cell, tile in enumerate(start):
        wanted_at_home = target[homes[cell]]  # the tile itself, or None for a `?`
        for kind in {tile, wanted_at_home}:
            if kind in first_of_kind:
                return first_of_kind[kind], cell
            first_of_kind[kind] = cell
    return None


def constructed(plan: Sequence[str], options: Options) -> Iterator[Finding]:
    """The findings that a constructed plan amounts to."""
    if not options.allows(len(plan)):
        yield GaveUp(f"the construction takes {counted(len(plan), 'move')}, more than are allowed")
        return
    yield Plan(tuple(plan))
    yield GaveUp("a construction does not seek the shortest plan")
