"""Give each tile one cell to end in. Where tiles repeat, or the target has a `?`, there is a choice.

*Homes* are a permutation: for each cell, the cell in which its tile is to end.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations

from gridproof.models.permutations import is_odd
from gridproof.models.problem import MoveProblem
from gridproof.models.shape import Shape
from gridproof.models.structure.shifts import Shifts

Target = Sequence[int | None]

_MOST_COMPARED = 2000  # pairs of tiles that may trade homes


def steps_round(amount: int, side: int) -> int:
    """How many places it is to go this far round a ring, by the shorter way."""
    return min(amount % side, -amount % side)


def moves_along(shifts: Shifts, amount: int, side: int) -> int:
    """How many moves take a tile this far along a line of this length, if none is forbidden."""
    steps = steps_round(amount, side)
    return steps if shifts.is_by_one else min(steps, 1)


def _distance(shape: Shape, cell: int, other: int) -> int:
    down = cell // shape.width - other // shape.width
    return steps_round(down, shape.height) + steps_round(cell - other, shape.width)


@cache
def _offsets_by_distance(shape: Shape) -> list[tuple[int, int]]:
    cells = sorted(range(shape.size), key=lambda cell: _distance(shape, 0, cell))
    return [divmod(cell, shape.width) for cell in cells]


def nearest_homes(shape: Shape, board: Sequence[int], target: Target) -> list[int]:
    """Greedily, the nearest pairs first. The board must have the tiles that the target names."""
    wanted = Counter(target)
    spare = Counter[int | None](board)  # the copies of each tile that are left for the `?`s
    spare.subtract(wanted)
    only_cell = {tile: cell for cell, tile in enumerate(target) if wanted[tile] == 1 and not spare[tile]}
    homes = {cell: only_cell[tile] for cell, tile in enumerate(board) if tile in only_cell}
    vacant = set(range(shape.size)) - set(homes.values())
    waiting = [cell for cell in range(shape.size) if cell not in homes]
    height, width = shape.height, shape.width
    for down, across in _offsets_by_distance(shape):
        for cell in waiting:
            home = (cell // width + down) % height * width + (cell + across) % width
            if home not in vacant:
                continue
            tile = board[cell]
            if target[home] is None and spare[tile]:
                spare[tile] -= 1
            elif target[home] != tile:
                continue
            homes[cell] = home
            vacant.remove(home)
        waiting = [cell for cell in waiting if cell not in homes]
    return [homes[cell] for cell in range(shape.size)]


def _pairs_alike(board: Sequence[int], target: Target, homes: list[int]) -> list[tuple[int, int]]:
    """Cells whose tiles may trade homes: equal ones, or two bound for a `?`. Tiles astray come first."""
    alike = defaultdict(list)
    for cell, tile in enumerate(board):
        for kind in {tile, target[homes[cell]]}:
            alike[kind].append(cell)
    most_of_a_kind = max(2, int((2 * _MOST_COMPARED / len(alike)) ** 0.5))
    pairs: list[tuple[int, int]] = []
    for cells in alike.values():
        cells.sort(key=lambda cell: homes[cell] == cell)
        pairs += combinations(cells[:most_of_a_kind], 2)
    return pairs


def _cost_of_trade(shape: Shape, homes: list[int], first: int, second: int) -> int:
    """The rise in the sum of squared distances, if the tiles in these cells trade homes."""
    before = _distance(shape, first, homes[first]) ** 2 + _distance(shape, second, homes[second]) ** 2
    after = _distance(shape, first, homes[second]) ** 2 + _distance(shape, second, homes[first]) ** 2
    return after - before


def evened(shape: Shape, board: Sequence[int], target: Target, homes: list[int]) -> list[int] | None:
    """The homes as an even permutation, by the cheapest trade that the target allows, if any."""
    if not is_odd(homes):
        return homes
    pairs = _pairs_alike(board, target, homes)
    if not pairs:
        return None
    first, second = min(pairs, key=lambda pair: _cost_of_trade(shape, homes, *pair))
    traded = list(homes)
    traded[first], traded[second] = homes[second], homes[first]
    return traded


def within_reach(problem: MoveProblem, homes: list[int]) -> list[int]:
    """Where both sides are odd, every shift is an even permutation, and so the homes have to be one."""
    if problem.shape.size % 2 == 0:
        return homes
    return evened(problem.shape, problem.start, problem.target or (), homes) or homes
