"""What a target leaves open."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from gridproof.models.problem import MoveProblem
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
