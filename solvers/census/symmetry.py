"""The symmetries of a census: maps of the cells, each with a renaming of the tiles, that keep all distances.

A map keeps them if it takes the moves to the moves, and the goals to the goals, and if the guard cannot tell
the renamed tiles from the old ones. The candidates are the turns and reflections of the board, each with
every shift round the torus. Those form a group, and so do the ones among them that pass.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from operator import itemgetter
from typing import NamedTuple

from gridproof.models import regions
from gridproof.models.problem import MoveProblem

Board = tuple[int, ...]

_MOST_CELLS = 64  # with more, there are many maps to try, and few boards for each to spare
_MOST_WORK = 20_000_000  # goals times candidates


class Symmetry(NamedTuple):
    sources: Sequence[int]  # by cell: the cell whose tile comes there
    names: dict[int, int]  # by tile: the tile that it becomes

    def image(self, board: Board) -> Board:
        return tuple([self.names[board[source]] for source in self.sources])


def _maps_of_cells(problem: MoveProblem) -> Iterator[Board]:
    shape = problem.shape
    shifts = [(0, 0)] if shape.holes else product(range(shape.height), range(shape.width))
    for (down, across), turned in product(shifts, regions.symmetries(shape)):
        places = [
            ((row + down) % shape.height, (column + across) % shape.width) for row, column in shape.places
        ]
        yield tuple(turned[shape.places.index(place)] for place in places)


def _keeps_moves(problem: MoveProblem, sources: Board) -> bool:
    moves = {frozenset(move.trips) for move in problem.moves}
    return all(frozenset((sources[start], sources[end]) for start, end in trips) in moves for trips in moves)


def _keeps_guard(problem: MoveProblem, names: dict[int, int]) -> bool:
    pairs = product(names, repeat=2)
    return all(problem.may_swap(a, b) == problem.may_swap(names[a], names[b]) for a, b in pairs)


def _pattern(board: Board) -> Board:
    """What two boards share if one is the other with its tiles renamed."""
    return tuple(map(board.index, board))


def symmetries(problem: MoveProblem, goals: Sequence[Board]) -> list[Symmetry]:
    """For plain moves. The identity is left out, and so are all if they are too much work to find."""
    if not goals or not 1 < problem.shape.size <= _MOST_CELLS:
        return []
    alike = defaultdict(list)
    for goal in goals:
        alike[_pattern(goal)].append(goal)
    candidates = []
    for sources in sorted(set(_maps_of_cells(problem))):
        if _keeps_moves(problem, sources):
            moved = itemgetter(*sources)(goals[0])  # its renaming must be a goal
            candidates += [Symmetry(sources, dict(zip(moved, goal))) for goal in alike[_pattern(moved)]]
    if len(candidates) * len(goals) > _MOST_WORK:
        return []
    every_goal = set(goals)
    identity = Symmetry(tuple(range(problem.shape.size)), {tile: tile for tile in problem.tiles})
    return [
        each
        for each in candidates
        if each != identity
        and _keeps_guard(problem, each.names)
        and all(each.image(goal) in every_goal for goal in goals)
    ]
