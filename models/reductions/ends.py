"""ends@1: forget the moves, and ask how far the tiles must travel to the nearest goal.

Argument. Give each tile a *weight*, so that the tiles of any move weigh at most `scale` times its cost
together. A move takes each of them one hop. So a plan costs at least the sum of each tile's weight times the
hops from its first cell to its last, divided by the scale. The least of that over all goals is a lower bound.

Side condition: none. Where moves are swaps with one cost, the weights follow that, so that under `a + b` a
tile weighs its value. Elsewhere every tile weighs the least cost of a move.
"""

from collections.abc import Mapping
from typing import NamedTuple

from gridproof.models.moves import cost_for
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.detours import distances_home
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.structure.costs import least_cost

NAME = "ends@1"


class Weights(NamedTuple):
    by_tile: Mapping[int, int]
    scale: int


def _swap_weights(problem: MoveProblem) -> Weights:
    """Each tile starts from the cost of a swap with its like. Then each takes what the others leave."""
    cost = evaluator(problem.costs[0])
    tiles = problem.tiles
    weights = {tile: max(0, cost_for(cost, (tile, tile))) for tile in tiles}

    def twice_cost(tile: int, other: int) -> int:
        return 2 * max(least_cost(problem), min(cost_for(cost, (tile, other)), cost_for(cost, (other, tile))))

    if any(weights[a] + weights[b] > twice_cost(a, b) for a in tiles for b in tiles if a != b):
        weights = dict.fromkeys(tiles, least_cost(problem))
    for tile in tiles:
        limits = [twice_cost(tile, other) - weights[other] for other in tiles if other != tile]
        if problem.start.count(tile) > 1:
            limits.append(twice_cost(tile, tile) // 2)
        weights[tile] = min(limits)
    return Weights(weights, 2)


def find_weights(problem: MoveProblem) -> Weights:
    """For a problem that has some move."""
    if len(problem.costs) == 1 and all(move.is_swap for move in problem.moves):
        return _swap_weights(problem)
    most_moved = max(len(move.trips) for move in problem.moves)
    return Weights(dict.fromkeys(problem.tiles, least_cost(problem)), most_moved)


def least_travel(problem: MoveProblem) -> int:
    """The bound for a problem with a target, in which each tile takes the nearest cell that may hold it."""
    weights, scale = find_weights(problem)
    home = distances_home(problem)
    return -(-sum(weights[tile] * home[tile][cell] for cell, tile in enumerate(problem.start)) // scale)
