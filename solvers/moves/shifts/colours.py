"""A beam for few kinds of tile, or colours.

No tile has a home. Each is scored by its distance to the nearest cell that wants its colour, so every goal
has the same score, which is the least.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from gridproof.models.problem import MoveProblem
from gridproof.models.structure.shifts import Shift, Shifts
from gridproof.solvers.moves.shifts.beam import paced_beam
from gridproof.solvers.moves.shifts.beam_kernel import CENTRE, OWN, as_change
from gridproof.solvers.moves.shifts.score import Score
from gridproof.solvers.moves.shifts.tables import Tables
from gridproof.solvers.moves.shifts.weave import Weaver
from gridproof.solvers.schedule.meter import Pace

_MISSES_A_POINT = 5  # scales the weaver's penalties to the beam's scores
_NO_WEIGHTS = {"tile": [[0, 0, 0], [0, 0, 0], [0, 0, 0]]}


def has_few_colours(problem: MoveProblem) -> bool:
    """Whether a colour has two tiles or more on average, and the colours' codes fit the kernel's tables."""
    size = problem.shape.size
    return len(problem.tiles) <= min(size // 2, CENTRE // (2 * size))


class _ColourTables(Tables):
    """`points` is by colour, and then by cell.

    The colours' codes lie so far apart that a place less a code names both the cell and the colour.
    """

    def __init__(self, shifts: Shifts, points: Sequence[Sequence[int]]) -> None:
        super().__init__(shifts, Score(shifts.shape, _NO_WEIGHTS))
        self.codes = [2 * shifts.shape.size * colour for colour in range(len(points))]
        for number, line in enumerate(shifts.lines):
            axis = self.rows if number < shifts.shape.height else self.cols
            for code, points_in in zip(self.codes, points):
                for at, cell in enumerate(line):
                    forth = points_in[line[(at + 1) % len(line)]] - points_in[cell]
                    back = points_in[line[at - 1]] - points_in[cell]
                    axis.changes[OWN + CENTRE + self.places[cell] - code] = as_change(forth, back)


class ColourPlanner:
    """Plans from the beam for few colours. It borrows the weaver's penalties as its score."""

    least_seconds = 0.004

    def __init__(
        self, problem: MoveProblem, shifts: Shifts, threads: int, weaver: Weaver, speed: float
    ) -> None:
        self._shifts = shifts
        self._threads = threads
        self._weaver = weaver
        self.speed = speed
        colour_of = {tile: colour for colour, tile in enumerate(problem.tiles)}
        self._colours = [colour_of[tile] for tile in problem.start]

    @cached_property
    def _points(self) -> list[list[int]]:
        """What a tile adds to the score, by its colour and then by its cell."""
        points = [miss // _MISSES_A_POINT for miss in self._weaver.misses]
        size = self._shifts.shape.size
        return [points[first : first + size] for first in range(0, len(points), size)]

    @cached_property
    def _tables(self) -> Tables:
        return _ColourTables(self._shifts, self._points)

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[list[Shift]]:
        """One try, sized to the pace."""
        start_points = sum(self._points[colour][cell] for cell, colour in enumerate(self._colours))
        goal_score = -start_points  # a beam's scores count from the start's
        beam = paced_beam(self._tables, self._colours, pace, self._threads, seed, to_beat, goal_score)
        if beam.is_home:
            yield beam.plan_to_best(beam.depth)
