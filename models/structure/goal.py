"""What a target leaves open, and what a problem asks besides it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gridproof.models.problem import MoveProblem
from gridproof.models.rules import build, tree
from gridproof.models.structure import fact


@fact
def only_goal(problem: MoveProblem) -> tuple[int, ...] | None:
    """The one board of these tiles that meets the target, if there is just one."""
    if problem.target is None:
        return None
    spare = Counter(problem.start)
    spare.subtract(tile for _, tile in problem.wanted)
    lacks_a_tile = min(spare.values()) < 0
    left_over = [tile for tile, copies in spare.items() if copies > 0]
    if lacks_a_tile or len(left_over) > 1:
        return None
    return tuple(left_over[0] if tile is None else tile for tile in problem.target)


def possible_ends(problem: MoveProblem, place_of: Sequence[int]) -> Iterator[tuple[int, frozenset[int]]]:
    """Each tile, and the places where it may end. `place_of` gives the place of each cell, such as its row.

    A tile may end where the target names it, and at any `?` if the board has more copies than are named.
    """
    named: dict[int | None, list[int]] = defaultdict(list)
    for cell, tile in enumerate(problem.target or ()):
        named[tile].append(place_of[cell])
    open_places = frozenset(named[None])
    for tile, copies in Counter(problem.start).items():
        homes = named[tile]
        yield tile, open_places.union(homes) if copies > len(homes) else frozenset(homes)


@fact
def goal_is_target(problem: MoveProblem) -> bool:
    """Whether every board that matches the target is a goal, because the target implies any rules."""
    if problem.target is None:
        return False
    target = only_goal(problem) or problem.target

    def at_goal(cell: int) -> tree.Node:
        tile = target[cell]
        return tree.Cell(cell) if tile is None else tree.Const(tile)

    return all(build.substitute(condition.test, at_goal) == tree.TRUE for condition in problem.conditions)


@fact
def relaxed(problem: MoveProblem) -> MoveProblem:
    """The problem with only its moves and its target: no rule, guard or cost. The same object if it has none.

    Every plan of the problem is a plan of this one. So a bound on the length here holds there too, and a plan
    here is worth trying there.
    """
    if not problem.tests:
        return problem
    allowed = {name: replace(move, guard=None, cost=None) for name, move in problem.allowed.items()}
    return replace(problem, allowed=allowed, conditions=(), always=())
