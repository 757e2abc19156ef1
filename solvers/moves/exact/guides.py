"""Lower bounds that guide IDA*. Each is kept up to date move by move, without reading the whole board.

A guide's `start` sums up the problem's start. `after` gives the summary and the bound once a move is played.
"""

from collections.abc import Container, Sequence
from typing import NamedTuple

from gridproof.models.moves import Move
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.cuts import NAME as CUTS
from gridproof.models.reductions.cuts import Cut, find_cuts
from gridproof.models.reductions.distance import NAME as DISTANCE
from gridproof.models.reductions.distance import Axis, Distance, find_distance

Summary = tuple[int, ...]
"""What a guide must know of a board."""


def _hops(move: Move, axis: Axis) -> list[tuple[int, int, int]]:
    """Each cell whose tile changes its line, with the line that it leaves and the one that it reaches."""
    trips = [(start, axis.line[start], axis.line[end]) for start, end in move.trips]
    return [(cell, here, there) for cell, here, there in trips if here != there]


class _ByDistance:
    """Its summary is how many rows, and how many columns, the tiles must still cross in all."""

    def __init__(self, problem: MoveProblem, distance: Distance) -> None:
        self._distance = distance
        self._axes = distance.rows, distance.cols
        self._hops = [[_hops(move, axis) for axis in self._axes] for move in problem.moves]
        self.start = tuple(axis.total(problem.start) for axis in self._axes)

    def after(self, summary: Summary, move: int, board: Sequence[int]) -> tuple[Summary, int]:
        totals = []
        for total, axis, hops in zip(summary, self._axes, self._hops[move]):
            for cell, here, there in hops:
                needs = axis.hops[board[cell]]
                total += needs[there] - needs[here]
            totals.append(total)
        return tuple(totals), self._distance.of_totals(*totals)


class _Crossing(NamedTuple):
    """What a move does to the one cut that it crosses."""

    cut: int
    modulus: int
    flows: list[tuple[int, int]]  # a cell, with 1 if its tile enters the cut's cells and -1 if it leaves


class _ByCuts:
    """Its summary is the error of each cut. Each cut that is wrong needs a move of its own."""

    def __init__(self, problem: MoveProblem, cuts: Sequence[Cut]) -> None:
        self.start = tuple(cut.error(problem.start) for cut in cuts)
        self._crossings = {}
        for number, cut in enumerate(cuts):
            for move in cut.crossing:
                trips = problem.moves[move].trips
                flows = [(start, 1) for start, end in trips if start not in cut.cells and end in cut.cells]
                flows += [(start, -1) for start, end in trips if start in cut.cells and end not in cut.cells]
                self._crossings[move] = _Crossing(number, cut.modulus, flows)

    def after(self, summary: Summary, move: int, board: Sequence[int]) -> tuple[Summary, int]:
        if move in self._crossings:
            cut, modulus, flows = self._crossings[move]
            error = summary[cut]
            for cell, sign in flows:
                error += sign * board[cell]
            if modulus:
                error %= modulus
            summary = (*summary[:cut], error, *summary[cut + 1 :])
        return summary, len(summary) - summary.count(0)


def best_guide(problem: MoveProblem, without: Container[str] = ()) -> _ByDistance | _ByCuts:
    """The distances, unless the cuts promise more: about half of them are wrong on a typical board."""
    distance = None if DISTANCE in without else find_distance(problem)
    cuts = [] if CUTS in without else find_cuts(problem)
    if distance and distance.bound(problem.start) >= len(cuts) / 2:
        return _ByDistance(problem, distance)
    return _ByCuts(problem, cuts)  # with no cuts, that is no bound at all
