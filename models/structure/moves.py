"""How the moves connect the cells, and what the guard asks of them."""

from collections import Counter, defaultdict
from itertools import combinations

from gridproof.models.problem import MoveProblem
from gridproof.models.structure import fact

_MOST_GUARDED_TILES = 400


@fact
def find_orbits(problem: MoveProblem) -> list[tuple[list[int], list[tuple[int, ...]]]]:
    """Each orbit's cells, and the cycles that move them."""
    cycles = list({move.cycle for move in problem.moves})
    through = defaultdict(list)
    for index, cycle in enumerate(cycles):
        for cell in cycle:
            through[cell].append(index)
    orbits, seen = [], set()
    for first in range(problem.shape.size):
        if first in seen:
            continue
        seen.add(first)
        cells, used = [first], set[int]()
        for cell in cells:
            for index in set(through[cell]) - used:
                used.add(index)
                cells += [other for other in cycles[index] if other not in seen]
                seen.update(cycles[index])
        orbits.append((sorted(cells), [cycles[index] for index in used]))
    return orbits


@fact
def find_hole(problem: MoveProblem) -> int | None:
    """The tile, if there is one, that stands once on the board and that the guard needs in every swap."""
    if problem.guard is None or len(problem.tiles) > _MOST_GUARDED_TILES:
        return None
    stock = Counter(problem.start)
    holes = {tile for tile in stock if stock[tile] == 1}
    for pair in [*combinations(stock, 2), *((tile, tile) for tile in stock if stock[tile] > 1)]:
        if problem.may_swap(*pair):
            holes &= set(pair)
    return min(holes, default=None)


def swaps_make_every_order(problem: MoveProblem) -> bool:
    """Whether unguarded swaps connect every cell."""
    if problem.guard is not None or not all(move.is_swap for move in problem.moves):
        return False
    return len(find_orbits(problem)) == 1
