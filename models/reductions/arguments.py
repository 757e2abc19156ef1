"""What can be said of a problem with no search at all."""

from dataclasses import dataclass

from gridproof.models.findings import Bound, Impossible
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.reductions import arcs, counting, cuts, distance, parity


@dataclass(frozen=True)
class Argument:
    finding: Bound | Impossible
    reductions: tuple[str, ...]


def by_counting(problem: Problem) -> Argument | None:
    reason = counting.counting_obstacle(problem)
    return Argument(Impossible(reason, "bound"), (counting.NAME,)) if reason else None


def by_parity(problem: Problem) -> Argument | None:
    reason = parity.parity_obstacle(problem) if isinstance(problem, MoveProblem) else None
    return Argument(Impossible(reason, "parity"), (parity.NAME,)) if reason else None


def lower_bound(problem: MoveProblem, using: tuple[str, ...] | None = None) -> Argument:
    """The best bound on the length of a plan, from all reductions or from those named."""
    bounds: dict[tuple[str, ...], int] = {(): int(not problem.is_goal(problem.start))}
    if using is None or cuts.NAME in using:
        bounds[cuts.NAME,] = len(cuts.wrong_cuts(problem))
    if (using is None or distance.NAME in using) and (table := distance.find_distance(problem)):
        bounds[distance.NAME,] = table.bound(problem.start)
    if (using is None or arcs.NAME in using) and (rings := arcs.find_rings(problem)):
        bounds[arcs.NAME,] = sum(ring.bound(problem.start) for ring in rings)
    names = max(bounds, key=bounds.__getitem__)
    if (using is None or parity.NAME in using) and parity.length_parity(problem) == 1 - bounds[names] % 2:
        return Argument(Bound(bounds[names] + 1, "bound"), (*names, parity.NAME))
    return Argument(Bound(bounds[names], "bound"), names)


def argue(problem: Problem) -> Argument | None:
    """An obstacle if there is one, and else the bound of a move puzzle."""
    obstacle = by_counting(problem) or by_parity(problem)
    return obstacle or (lower_bound(problem) if isinstance(problem, MoveProblem) else None)
