"""What can be said of a problem with no search at all. Each claim names the reductions that it rests on."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace

from gridproof.models.chain import OverBudget
from gridproof.models.findings import Bound, Claim, Impossible
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.reductions import arcs, counting, cuts, distance, group, parity
from gridproof.models.structure import fact
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.goal import relaxed

_BOUNDING = (cuts.NAME, distance.NAME, arcs.NAME, parity.NAME)


def by_counting(problem: Problem) -> Impossible | None:
    """Impossibility, if the tiles or their sums cannot be what the rules ask."""
    return counting.counting_obstacle(problem)


def by_parity(problem: Problem) -> Impossible | None:
    """Impossibility, if the start and the target differ in something that no move changes."""
    return parity.parity_obstacle(problem) if isinstance(problem, MoveProblem) else None


def by_group(problem: Problem) -> Impossible | None:
    """Impossibility, if no product of the moves takes the start to the target."""
    return group.group_obstacle(problem) if isinstance(problem, MoveProblem) else None


def can_reach(problem: MoveProblem, board: Sequence[int]) -> bool | None:
    """Whether the moves can take the start to this board, guards aside. None if that is not known."""
    routed = replace(relaxed(problem), target=tuple(board))
    if by_parity(routed):
        return False
    if group.parity_says_all(routed):
        return True
    with suppress(OverBudget):
        return group.solving_element(routed, board) is not None
    return None


def length_bound(problem: MoveProblem, using: Container[str] = _BOUNDING) -> Bound:
    """The best bound on the length of a plan that the reductions in `using` give."""
    return _best_length_bound(problem) if using is _BOUNDING else _length_bound(problem, using)


@fact
def _best_length_bound(problem: MoveProblem) -> Bound:
    return _length_bound(problem, _BOUNDING)


def _length_bound(problem: MoveProblem, using: Container[str]) -> Bound:
    bounds = [Bound(0 if problem.is_goal(problem.start) else 1, ())]
    if cuts.NAME in using:
        bounds.append(Bound(len(cuts.wrong_cuts(problem)), (cuts.NAME,)))
    distances = distance.find_distance(problem) if distance.NAME in using else None
    if distances:
        bounds.append(Bound(distances.bound(problem.start), (distance.NAME,)))
    rings = arcs.find_rings(problem) if arcs.NAME in using else None
    if rings:
        bounds.append(Bound(sum(ring.bound(problem.start) for ring in rings), (arcs.NAME,)))
    best = max(bounds, key=lambda bound: bound.cost)
    if parity.NAME in using and parity.length_parity(problem) == (best.cost + 1) % 2:
        return Bound(best.cost + 1, (*(best.reductions or ()), parity.NAME))
    return best


def lower_bound(problem: MoveProblem, using: Container[str] = _BOUNDING) -> Bound:
    """The bound on the cost of a plan: so many moves, each at the least that a move can cost."""
    moves = length_bound(problem, using)
    return Bound(moves.cost * least_cost(problem), moves.reductions)


def bounding(without: Container[str]) -> Container[str]:
    """The reductions that give a bound, but for these."""
    kept = tuple(name for name in _BOUNDING if name not in without)
    return _BOUNDING if kept == _BOUNDING else kept


def find_obstacle(problem: Problem, without: Container[str] = ()) -> Impossible | None:
    """By the plainest argument that is not left out."""
    for name, argument in (counting.NAME, by_counting), (parity.NAME, by_parity), (group.NAME, by_group):
        obstacle = None if name in without else argument(problem)
        if obstacle:
            return obstacle
    return None


def argue(problem: Problem, without: Container[str] = ()) -> Claim | None:
    """An obstacle if there is one, and else the bound of a move puzzle."""
    obstacle = find_obstacle(problem, without)
    if obstacle is None and isinstance(problem, MoveProblem):
        return lower_bound(problem, bounding(without))
    return obstacle
