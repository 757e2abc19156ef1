"""How the moves connect the cells, and what the guard asks of them."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import NamedTuple

from gridproof.models.frontier import Frontier
from gridproof.models.problem import MoveProblem
from gridproof.models.regions import Region
from gridproof.models.structure import fact

_MOST_GUARDED_TILES = 400


class Orbit(NamedTuple):
    """Cells that the moves connect, so that no tile enters or leaves them."""

    cells: tuple[int, ...]  # in rising order
    cycles: tuple[Region, ...]  # of the moves on those cells, each once


@fact
def find_orbits(problem: MoveProblem) -> tuple[Orbit, ...]:
    """The orbits, in the order of their first cells. A cell that nothing moves is an orbit of its own."""
    onward = defaultdict(list)
    cycles_from = defaultdict(list)
    for cycle in {cycle for move in problem.moves for cycle in move.cycles if len(cycle) > 1}:
        cycles_from[cycle[0]].append(cycle)
        for cell, following in zip(cycle, cycle[1:] + cycle[:1]):
            onward[cell].append(following)
    orbits = []
    seen: set[int] = set()
    for first in range(problem.shape.size):
        if first not in seen:
            cells = tuple(sorted(Frontier([first], onward.__getitem__)))
            seen.update(cells)
            orbits.append(Orbit(cells, tuple(cycle for cell in cells for cycle in cycles_from[cell])))
    return tuple(orbits)


@fact
def cell_distances(problem: MoveProblem) -> list[dict[int, int]]:
    """For each cell, the cells that a tile can go to from there, with the fewest moves that take it."""
    onward = defaultdict(set)
    for move in problem.moves:
        for source, end in move.trips:
            onward[source].add(end)
    distances: list[dict[int, int]] = [{} for _ in problem.start]
    for source, hops in enumerate(distances):
        frontier = Frontier([source], onward.__getitem__)
        for end in frontier:
            hops[end] = frontier.depth
    return distances


@fact
def find_gap(problem: MoveProblem) -> int | None:
    """The tile, if there is one, that stands once on the board and that the guard needs in every swap."""
    if not problem.guards or len(problem.tiles) > _MOST_GUARDED_TILES:
        return None
    if not all(move.is_swap for move in problem.allowed.values()):
        return None
    stock = Counter(problem.start)
    gaps = {tile for tile in stock if stock[tile] == 1}
    equal_pairs = [(tile, tile) for tile in stock if stock[tile] > 1]
    for pair in [*combinations(stock, 2), *equal_pairs]:
        if problem.may_swap(*pair):
            gaps &= set(pair)
    return min(gaps, default=None)


def swaps_make_every_order(problem: MoveProblem) -> bool:
    """Whether unguarded swaps connect every cell."""
    if problem.is_restricted or not all(move.is_swap for move in problem.moves):
        return False
    return len(find_orbits(problem)) == 1
