"""parity@1: what no move changes, and what every move does.

Argument. A tile never leaves its orbit, the cells that moves connect. An orbit that only one cycle moves
keeps its cyclic order. With distinct tiles and a single goal board, the plan is one known permutation:
even moves cannot make an odd one, and if every move is odd, its parity is that of the plan's length. If
every swap takes a gap between the two colours of a chequered board, the gap's colours give that parity too.

Side condition: the puzzle has a target; for the permutation, distinct tiles and at most one `?`.
"""

from collections import Counter
from collections.abc import Sequence

from gridproof.models.errors import listed
from gridproof.models.findings import Impossible
from gridproof.models.permutations import is_odd
from gridproof.models.problem import MoveProblem
from gridproof.models.structure import fact
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.moves import Orbit, find_gap, find_orbits

NAME = "parity@1"


def _obstacle(reason: str, **witness: object) -> Impossible:
    return Impossible(reason, (NAME,), witness)


def _goal_is_odd(problem: MoveProblem) -> bool | None:
    """Whether the permutation from the start to the goal is odd. None if there is not just one."""
    goal = only_goal(problem)
    if goal is None or len(problem.tiles) < len(goal):
        return None
    home = {tile: cell for cell, tile in enumerate(goal)}
    return is_odd([home[tile] for tile in problem.start])


@fact
def length_parity(problem: MoveProblem) -> int | None:
    """The length of every plan modulo 2, if that is fixed."""
    goal_is_odd = _goal_is_odd(problem)
    if goal_is_odd is None or not all(move.is_odd for move in problem.moves):
        return None
    return 1 if goal_is_odd else 0


def _tile_outside(problem: MoveProblem, target: Sequence[int | None], orbit: Orbit) -> Impossible | None:
    """The target wants a tile in the orbit that is not there."""
    stock = Counter(problem.start[cell] for cell in orbit.cells)
    wanted = Counter(target[cell] for cell in orbit.cells)
    for tile, copies in wanted.items():
        if tile is not None and copies > stock[tile]:
            names = listed([problem.shape.name(cell) for cell in orbit.cells], most=6)
            needed = f"{'another' if stock[tile] else 'the'} {problem.tile(tile)}"
            reason = f"no move brings a tile from elsewhere to {names}, and the target needs {needed} there"
            return _obstacle(reason, kind="trapped tile", cells=orbit.cells, tile=tile)
    return None


def _wrong_cyclic_order(
    problem: MoveProblem, target: Sequence[int | None], orbit: Orbit
) -> Impossible | None:
    """One cycle alone moves the orbit, and the target wants its tiles in another cyclic order."""
    if len(orbit.cycles) != 1:
        return None
    tiles = [problem.start[cell] for cell in orbit.cycles[0]]
    wanted = [target[cell] for cell in orbit.cycles[0]]
    for turn in range(len(tiles)):
        turned = tiles[turn:] + tiles[:turn]
        if all(want in (None, tile) for want, tile in zip(wanted, turned)):
            return None
    reason = "a single line only rotates, and no rotation of it meets the target"
    return _obstacle(reason, kind="rotation", cells=orbit.cycles[0])


def _gap_obstacle(problem: MoveProblem, goal_is_odd: bool) -> Impossible | None:
    """The gap's colours and the permutation disagree on the parity of the plan's length."""

    def colour(cell: int) -> int:
        row, column = problem.shape.place(cell)
        return (row + column) % 2

    gap = find_gap(problem)
    goal = only_goal(problem)
    if gap is None or goal is None:
        return None
    a_swap_keeps_colour = any(len(set(map(colour, move.cells))) == 1 for move in problem.moves)
    if a_swap_keeps_colour:
        return None
    gap_changes_colour = colour(problem.start.index(gap)) != colour(goal.index(gap))
    if gap_changes_colour == goal_is_odd:
        return None
    for_gap, for_board = ("even", "odd") if goal_is_odd else ("odd", "even")
    reason = (
        f"parity: the tile {problem.tile(gap)} needs an {for_gap} number of swaps to reach "
        f"its place, and the board as a whole an {for_board} number"
    )
    return _obstacle(reason, kind="parity", gap=gap)


def parity_obstacle(problem: MoveProblem) -> Impossible | None:
    """Why no plan reaches the target, if something that no move changes shows that."""
    target = problem.target
    if target is None:
        return None
    for orbit in find_orbits(problem):
        obstacle = _tile_outside(problem, target, orbit) or _wrong_cyclic_order(problem, target, orbit)
        if obstacle:
            return obstacle
    goal_is_odd = _goal_is_odd(problem)
    if goal_is_odd is None:
        return None
    if goal_is_odd and not any(move.is_odd for move in problem.moves):
        reason = (
            "parity: every move is an even permutation, and the board is an odd permutation of the target"
        )
        return _obstacle(reason, kind="parity", gap=None)
    return _gap_obstacle(problem, goal_is_odd)
