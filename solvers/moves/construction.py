"""What the constructions of plans share. They give an answer at once, with no claim that it is short."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gridproof.models.errors import Unsupported, counted
from gridproof.models.findings import Finding, GaveUp, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.arguments import find_obstacle
from gridproof.models.structure.goal import relaxed
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import TARGET, Engine, Need
from gridproof.solvers.schedule.meter import Meter, Outlook


def assign_homes(problem: MoveProblem) -> list[int]:
    """The cell in which each cell's tile is to end.

    A tile in place stays. Any other takes the first vacant cell that wants it, or else the first `?`.
    """
    start, target = problem.start, problem.target or ()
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


def construction_engine(
    plan_for: Callable[[MoveProblem], Sequence[str]], need: Need, **traits: Any
) -> Engine:
    """`plan_for` gets only the moves and the target, of a board that is not yet there and can get there."""

    def solve(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
        bare = relaxed(problem)
        # Even in a plain run, it must know that its board can be solved.
        obstacle = find_obstacle(problem) if request.settings.left_out else None
        if obstacle:
            yield obstacle
            return
        plan = [] if bare.is_goal(bare.start) else plan_for(bare)
        if bare is not problem and not problem.is_solved_by(plan):
            raise Unsupported(
                "it sees only the moves and the target, and its plan breaks a rule or the guard"
            )
        if request.settings.allows(len(plan)):
            yield Plan(tuple(plan))
            yield GaveUp("a construction does not seek the shortest plan")
        else:
            yield GaveUp(f"the construction takes {counted(len(plan), 'move')}, more than are allowed")

    return Engine(solve=solve, needs=[TARGET, need], **{"outlook": Outlook.SURE, **traits})
