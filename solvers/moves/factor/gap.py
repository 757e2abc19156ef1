"""Plans where one tile, the *gap*, must take part in every move.

Such moves form no group, since each can be played only with the gap in the right place. But the *round
trips* do: the sequences that take the gap from its home and bring it back. So the gap first goes home, and
the board is then factorised into round trips.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from random import Random

from gridproof.models.frontier import Frontier
from gridproof.models.moves import Move, played, without_detours
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import group
from gridproof.models.structure import fact
from gridproof.models.structure.moves import find_gap
from gridproof.solvers.moves.factor import planner as factor
from gridproof.solvers.moves.planning import planner_engine
from gridproof.solvers.schedule.engine import TARGET, Need
from gridproof.solvers.schedule.meter import Pace

_SAMPLES = 2000  # of moves on shuffled boards
_LEAST_ALLOWED_SAMPLES = 20


@fact
def likely_gap(problem: MoveProblem) -> int | None:
    """The cell in which the gap starts, if there is a gap.

    Where the guard sees more than two tiles, that is judged by samples. A mistake only loses plans.
    """
    if problem.is_guarded_by_pairs:
        gap = find_gap(problem)
        return None if gap is None else problem.start.index(gap)
    random = Random(0)
    board = list(problem.start)
    allowed = []
    for move in random.choices(problem.moves, k=_SAMPLES):
        origins = random.sample(range(len(board)), len(move.cells))
        for cell, origin in zip(move.cells, origins):
            board[cell] = problem.start[origin]
        if problem.may_play(move, board):
            allowed.append(set(origins))
    if len(allowed) < _LEAST_ALLOWED_SAMPLES:
        return None
    return min(set.intersection(*allowed), default=None)


def _as_one_move(name: str, moves: Sequence[Move], size: int) -> Move:
    sources = played(range(size), moves)
    onward = {source: cell for cell, source in enumerate(sources) if source != cell}
    cycles = []
    while onward:
        cycle = [min(onward)]
        while (cell := onward.pop(cycle[-1])) != cycle[0]:
            cycle.append(cell)
        cycles.append(tuple(cycle))
    return Move(name, tuple(cycles))


class _RoundTripPlanner:
    def __init__(self, problem: MoveProblem) -> None:
        self._problem = problem
        self._gap = likely_gap(problem) or 0
        self._steps: dict[int, dict[int, Move]] = {cell: {} for cell in range(problem.shape.size)}
        for move in problem.moves:
            for source, end in move.trips:
                self._steps[source].setdefault(end, move)
        self._orbit = list(Frontier([self._gap], self._steps.__getitem__))
        # Its home is where the target wants it, or else the nearest cell in which any tile will do.
        target = problem.target or ()
        tiles = problem.start[self._gap], None
        self._home = next((cell for tile in tiles for cell in self._orbit if target[cell] == tile), self._gap)
        self.speed = factor.STEPS_A_SECOND
        self.least_seconds = factor.LEAST_SECONDS

    def _way(self, source: int, end: int) -> list[Move]:
        """The fewest moves that take the gap from one cell to another of its orbit."""
        frontier = Frontier([source], self._steps.__getitem__)
        cells = frontier.way_back(next(cell for cell in frontier if cell == end))
        return [self._steps[cell][onward] for cell, onward in pairwise(reversed(cells))]

    @cached_property
    def _trips(self) -> dict[str, list[Move]]:
        """Out to a cell, one move, and back. All other round trips are products of these."""
        trips = [
            [*self._way(self._home, source), move, *self._way(end, self._home)]
            for move in self._problem.moves
            for source, end in move.trips
            if source in self._orbit
        ]
        return {str(number): trip for number, trip in enumerate(sorted(trips, key=len))}

    @cached_property
    def _factoriser(self) -> factor.FactorPlanner:
        problem = self._problem
        start = played(problem.start, self._way(self._gap, self._home))
        allowed = {name: _as_one_move(name, trip, len(start)) for name, trip in self._trips.items()}
        by_trips = replace(problem, start=start, allowed=allowed, conditions=(), always=())
        return factor.FactorPlanner(by_trips)

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[Sequence[str]]:
        for trips in self._factoriser.plans(pace, seed, to_beat):
            moves = self._way(self._gap, self._home)
            moves += [move for name in trips for move in self._trips[name]]
            yield [move.name for move in without_detours(self._problem.start, moves, self._problem.is_goal)]


def _has_gap(problem: MoveProblem) -> bool:
    return bool(problem.guards and problem.moves) and likely_gap(problem) is not None


ENGINE = planner_engine(
    _RoundTripPlanner,
    None,
    setup_seconds=0.05,
    needs=[TARGET, factor.NOT_ONLY_SWAPS, Need(_has_gap, "it needs a tile that takes part in every move")],
    relies_on=[group.NAME],
)
