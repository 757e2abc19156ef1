"""What the constructions of plans share. They give an answer at once, with no claim that it is short."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from gridproof.models.errors import counted
from gridproof.models.findings import Finding, GaveUp, Plan
from gridproof.models.orderings import is_odd
from gridproof.models.problem import MoveProblem
from gridproof.solvers.options import Options


def assign_homes(problem: MoveProblem, must_be_even: bool) -> list[int]:
    """The cell in which each cell's tile is to end. Tiles that are in place stay there."""
    target, start = problem.target or (), problem.start
    vacancies = defaultdict(list)
    for cell in reversed(range(len(start))):
        if target[cell] != start[cell]:
            vacancies[target[cell]].append(cell)
    homes = [
        cell if target[cell] == tile else (vacancies[tile] or vacancies[None]).pop()
        for cell, tile in enumerate(start)
    ]
    if must_be_even and is_odd(homes):
        first: dict[object, int] = {}
        for cell, tile in enumerate(start):
            for kind in {tile, target[homes[cell]]}:  # equal tiles may trade homes, and so may two under `?`
                if (twin := first.setdefault(kind, cell)) != cell:
                    homes[cell], homes[twin] = homes[twin], homes[cell]
                    return homes
    return homes


def constructed(plan: Sequence[str], options: Options) -> Iterator[Finding]:
    """The findings that a constructed plan amounts to."""
    if not options.allows(len(plan)):
        yield GaveUp(f"the construction takes {counted(len(plan), 'move')}, more than are allowed")
        return
    yield Plan(tuple(plan))
    if len(plan) > options.lower_bound:
        yield GaveUp("a construction does not seek the shortest plan")
