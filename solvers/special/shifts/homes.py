"""Give each tile one cell to end in. Where tiles repeat, or the target has a `?`, there is a choice."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from random import Random

from gridproof.models.orderings import is_odd
from gridproof.models.shape import Shape

Target = Sequence[int | None]

_MOST_COMPARED = 2000  # pairs of tiles that may trade homes
_ROUNDS_OF_TRADE = 4


def distance(shape: Shape, cell: int, other: int) -> int:
    down, across = (cell // shape.width - other // shape.width) % shape.height, (cell - other) % shape.width
    return min(down, shape.height - down) + min(across, shape.width - across)


@cache
def _offsets_by_distance(shape: Shape) -> list[tuple[int, int]]:
    return [
        divmod(cell, shape.width) for cell in sorted(range(shape.size), key=lambda c: distance(shape, 0, c))
    ]


def nearest_homes(shape: Shape, board: Sequence[int], target: Target) -> list[int]:
    """Greedily, the nearest pairs first. The board must have the tiles that the target names."""
    spare, wanted = Counter[int | None](board), Counter(target)
    spare.subtract(wanted)
    cells = {tile: cell for cell, tile in enumerate(target)}
    homes = {c: cells[tile] for c, tile in enumerate(board) if wanted[tile] == 1 and not spare[tile]}
    vacant = set(range(shape.size)) - set(homes.values())
    waiting = [cell for cell in range(shape.size) if cell not in homes]
    for down, across in _offsets_by_distance(shape):
        for cell in waiting:
            home = (cell // shape.width + down) % shape.height * shape.width + (cell + across) % shape.width
            if home in vacant and (
                target[home] == board[cell] or (target[home] is None and spare[board[cell]])
            ):
                spare[board[cell]] -= target[home] is None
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
    most = max(2, int((2 * _MOST_COMPARED / len(alike)) ** 0.5))
    groups = (sorted(cells, key=lambda cell: homes[cell] == cell)[:most] for cells in alike.values())
    return [pair for cells in groups for pair in combinations(cells, 2)]


def _detour(shape: Shape, homes: list[int], pair: tuple[int, int]) -> int:
    return sum(
        distance(shape, a, homes[b]) ** 2 - distance(shape, a, homes[a]) ** 2 for a, b in (pair, pair[::-1])
    )


def shortened(
    shape: Shape, board: Sequence[int], target: Target, homes: list[int], random: Random
) -> list[int]:
    """Trade homes to even out the longest ways, breaking ties at random."""
    homes = list(homes)
    for _ in range(_ROUNDS_OF_TRADE):
        random.shuffle(pairs := _pairs_alike(board, target, homes))
        for a, b in pairs:
            may_trade = board[a] == board[b] or target[homes[a]] is target[homes[b]] is None
            if may_trade and _detour(shape, homes, (a, b)) <= 0:
                homes[a], homes[b] = homes[b], homes[a]
    return homes


def evened(shape: Shape, board: Sequence[int], target: Target, homes: list[int]) -> list[int] | None:
    """The homes as an even permutation, by the cheapest trade that the target allows, if any."""
    if not is_odd(homes):
        return homes
    if not (pairs := _pairs_alike(board, target, homes)):
        return None
    first, second = min(pairs, key=lambda pair: _detour(shape, homes, pair))
    traded = list(homes)
    traded[first], traded[second] = homes[second], homes[first]
    return traded
