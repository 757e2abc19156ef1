"""parity@1: what no move changes, and what every move does.

Argument. A tile never leaves its orbit, the cells that moves connect. An orbit that only one cycle moves
keeps its cyclic order. With distinct tiles and a single goal board, the plan is one known permutation:
even moves cannot make an odd one, and if every move is odd, its parity is that of the plan's length. If
every swap takes a hole between the two colours of a chequered board, the hole's colours give that parity too.

Side condition: the puzzle has a target; for the permutation, distinct tiles and at most one `?`.
"""

from collections import Counter
from collections.abc import Sequence

from gridproof.models.errors import listed
from gridproof.models.orderings import is_odd
from gridproof.models.problem import MoveProblem
from gridproof.models.structure import fact
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.moves import find_hole, find_orbits

NAME = "parity@1"


def _goal_is_odd(problem: MoveProblem) -> bool | None:
    goal = only_goal(problem)
    if goal is None or len(problem.tiles) < len(goal):
        return None
    home = {tile: cell for cell, tile in enumerate(goal)}
    return is_odd([home[tile] for tile in problem.start])


@fact
def length_parity(problem: MoveProblem) -> int | None:
    """The length of every plan modulo 2, if that is fixed."""
    odd = _goal_is_odd(problem)
    return int(odd) if odd is not None and all(move.is_odd for move in problem.moves) else None


def _orbit_obstacle(problem: MoveProblem, target: Sequence[int | None]) -> str | None:
    for cells, cycles in find_orbits(problem):
        stock = Counter(problem.start[cell] for cell in cells)
        for tile in Counter(tile for cell in cells if (tile := target[cell]) is not None) - stock:
            names = listed([problem.shape.name(cell) for cell in cells], most=6)
            needed = f"{'another' if stock[tile] else 'the'} {problem.tile(tile)}"
            return f"no move brings a tile from elsewhere to {names}, and the target needs {needed} there"
        if len(cycles) == 1 and len(cells) > 1:
            ring, wanted = [problem.start[cell] for cell in cycles[0]], [target[cell] for cell in cycles[0]]
            turns = (ring[turn:] + ring[:turn] for turn in range(len(ring)))
            if not any(all(want in (None, tile) for want, tile in zip(wanted, turned)) for turned in turns):
                return "a single line only rotates, and no rotation of it meets the target"
    return None


def _hole_obstacle(problem: MoveProblem, odd: bool) -> str | None:
    def colour(cell: int) -> int:
        return sum(divmod(cell, problem.shape.width)) % 2

    hole, goal = find_hole(problem), only_goal(problem)
    if hole is None or goal is None or any(len(set(map(colour, m.cycle))) == 1 for m in problem.moves):
        return None
    if odd == (colour(problem.start.index(hole)) != colour(goal.index(hole))):
        return None
    return (
        f"parity: the tile {problem.tile(hole)} needs an {'even' if odd else 'odd'} number of swaps to reach "
        f"its place, and the board as a whole an {'odd' if odd else 'even'} number"
    )


def parity_obstacle(problem: MoveProblem) -> str | None:
    if problem.target is None:
        return None
    if reason := _orbit_obstacle(problem, problem.target):
        return reason
    if (odd := _goal_is_odd(problem)) is None:
        return None
    if odd and not any(move.is_odd for move in problem.moves):
        return "parity: every move is an even permutation, and the board is an odd permutation of the target"
    return _hole_obstacle(problem, odd)
