"""The `constructive` back end: an answer at once, with no claim that it is short or cheap."""

from collections import defaultdict
from collections.abc import Iterator

from gridproof.models.errors import Unsupported, counted
from gridproof.models.findings import Fill, Finding, GaveUp, Plan
from gridproof.models.orderings import is_odd
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.structure.shifts import find_shifts
from gridproof.solvers.options import Options
from gridproof.solvers.search.drivers import argued
from gridproof.solvers.special.shifts import construction as shifting
from gridproof.solvers.special.sums import squares
from gridproof.solvers.special.swaps import construction as routing

_MOST_CELLS = 40_000  # the plan for a 200×200 board has millions of moves


def _homes(problem: MoveProblem, must_be_even: bool) -> list[int]:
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


def _fill(problem: FillProblem) -> Iterator[Finding]:
    if not squares.is_empty_square(problem) or (board := next(squares.fills(problem), None)) is None:
        raise Unsupported("it fills an empty square, if one of the classical magic squares meets the rules")
    yield Fill(board)
    if problem.cost is not None:
        yield GaveUp("a construction does not seek the cheapest fill")


def solve(problem: Problem, options: Options) -> Iterator[Finding]:
    if isinstance(problem, FillProblem):
        yield from _fill(problem)
        return
    if problem.target is None or problem.conditions or problem.guard:
        raise Unsupported("it shifts or swaps tiles to a target, with no rules and no guard")
    if problem.shape.size > _MOST_CELLS:
        raise Unsupported(f"the board has more than {_MOST_CELLS:,} cells")
    if (bound := (yield from argued(problem, Options()))) is None:
        return
    if bound == 0:
        plan = []
    elif (shifts := find_shifts(problem)) is None or not shifts.is_free:
        plan = routing.plan(problem, _homes(problem, must_be_even=False))
    elif 1 in (problem.shape.height, problem.shape.width):
        plan = shifting.rotate_line(problem, shifts)
    else:
        plan = shifting.plan(shifts, _homes(problem, must_be_even=problem.shape.size % 2 == 1))
    if not options.allows(len(plan)):
        yield GaveUp(f"the construction takes {counted(len(plan), 'move')}, more than are allowed")
        return
    yield Plan(tuple(plan))
    if len(plan) > bound:
        yield GaveUp("a construction does not seek the shortest plan")
