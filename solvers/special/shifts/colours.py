"""A beam for few kinds of tile. No tile has a home: each is scored by the nearest cell that wants it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from gridproof.models.problem import MoveProblem
from gridproof.models.structure.shifts import Shift, Shifts
from gridproof.solvers.special.shifts.beam import Tables
from gridproof.solvers.special.shifts.beam_kernel import CENTRE, OWN
from gridproof.solvers.special.shifts.beams import paced_beam
from gridproof.solvers.special.shifts.pace import Pace
from gridproof.solvers.special.shifts.score import Score
from gridproof.solvers.special.shifts.weave import Weaver

_MISSES_A_POINT = 5


def has_few_colours(problem: MoveProblem) -> bool:
    return len(problem.tiles) <= min(problem.shape.size // 2, CENTRE // (2 * problem.shape.size))


class _ColourTables(Tables):
    """Codes lie so far apart that a place less a code names both the cell and the colour."""

    def __init__(self, shifts: Shifts, misses: Sequence[int]) -> None:
        super().__init__(shifts, Score(shifts.shape, {"tile": [[0] * 3] * 3}))
        size = shifts.shape.size
        self.codes = list(range(0, 2 * len(misses), 2 * size))
        for number, line in enumerate(shifts.lines):
            changes = (self.rows if number < shifts.shape.height else self.cols).changes
            for code in self.codes:
                points = [misses[code // 2 + cell] // _MISSES_A_POINT for cell in line]
                for at, cell in enumerate(line):
                    forth, back = points[(at + 1) % len(line)] - points[at], points[at - 1] - points[at]
                    changes[OWN + CENTRE + self.places[cell] - code] = forth + (back << 16)


class Colours:
    least_seconds = 0.004

    def __init__(
        self, problem: MoveProblem, shifts: Shifts, threads: int, weaver: Weaver, speed: float
    ) -> None:
        self._shifts, self._threads, self._weaver, self.speed = shifts, threads, weaver, speed
        self._colours = list(
            map({tile: at for at, tile in enumerate(problem.tiles)}.__getitem__, problem.start)
        )

    @cached_property
    def _tables(self) -> Tables:
        return _ColourTables(self._shifts, self._weaver.misses)

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[list[Shift]]:
        misses, size = self._weaver.misses, len(self._colours)
        points = sum(
            misses[colour * size + cell] // _MISSES_A_POINT for cell, colour in enumerate(self._colours)
        )
        beam, _ = paced_beam(
            self._tables, self._colours, pace, self._threads, seed, to_beat, goal_score=-points
        )
        if beam.is_home:
            yield beam.way_to(beam.depth, beam.best)
