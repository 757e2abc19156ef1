"""Plans from a beam under the fitted score.

Where the beam stalls, or wanders as it does near the end on a large board, the weaver takes over from some
point on its way. On a small board, an odd seed solves the inverse permutation, which is as far from home
and yet quite another search.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from random import Random

from gridproof.models.problem import MoveProblem
from gridproof.models.structure.shifts import Shift, Shifts
from gridproof.solvers.moves.shifts.beam import ShiftBeam, paced_beam
from gridproof.solvers.moves.shifts.beam_kernel import CENTRE, OWN, as_change
from gridproof.solvers.moves.shifts.homes import within_reach
from gridproof.solvers.moves.shifts.score import Score, score_for
from gridproof.solvers.moves.shifts.tables import ScoreTables
from gridproof.solvers.moves.shifts.weave import Weaver
from gridproof.solvers.schedule.meter import Pace

_CELLS_A_SECOND = 7e7  # a guess at the beam's speed, under shifts by one
_LEAST_SECONDS = 0.004  # on a small board
_LEAST_CAPACITY_TO_WEAVE = 300  # a narrower beam that stalls is not worth finishing
_WEAVING_SHARE = 0.25  # of a try
_WEAVINGS = 10  # in a try
_KEPT_FRACTIONS = (0.68, 0.98)  # the least and the most of the beam's way that a weaving starts from


class BeamPlanner:
    """A small board is one that the beam can be expected to finish alone."""

    def __init__(self, problem: MoveProblem, shifts: Shifts, weaver: Weaver, is_small: bool) -> None:
        self._homes = within_reach(problem, weaver.homes)
        self._shifts = shifts
        self._weaver = weaver
        self._is_small = is_small
        self._score = score_for(shifts, problem.target or ())
        self.speed = _CELLS_A_SECOND / shifts.shape.size
        if not shifts.is_by_one:  # each line is scored at every amount
            self.speed /= len(shifts.lines) / 3
        self.least_seconds = _LEAST_SECONDS if is_small else 2 * weaver.least_seconds

    @cached_property
    def _tables(self) -> ScoreTables:
        return ScoreTables(self._shifts, self._score)

    @cached_property
    def _inverse_tables(self) -> ScoreTables:
        backwards = self._shifts.backwards()
        if backwards.names.keys() == self._shifts.names.keys():
            return self._tables
        return ScoreTables(backwards, self._score)

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[list[Shift]]:
        """One try, sized to the pace."""
        if self._is_small and seed % 2 == 1 and not self._score.is_striped:
            yield from self._plans_by_inverse(pace, seed, to_beat)
            return
        beam_pace = pace if self._is_small else pace.part(1 - _WEAVING_SHARE, self.speed)
        beam = paced_beam(self._tables, self._homes, beam_pace, seed, to_beat)
        if beam.is_home:
            yield beam.plan_to_best(beam.depth)
        has_stalled = not beam.is_home and beam.depth + 1 != to_beat
        if not self._is_small or (has_stalled and beam.capacity >= _LEAST_CAPACITY_TO_WEAVE):
            yield from self._woven_plans(beam, pace, Random(seed))

    def _plans_by_inverse(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[list[Shift]]:
        """A plan for the inverse, undone from its last move to its first, solves the board."""
        inverse = sorted(range(len(self._homes)), key=self._homes.__getitem__)
        beam = paced_beam(self._inverse_tables, inverse, pace, seed, to_beat)
        if beam.is_home:
            yield [self._shifts.undoing(shift) for shift in reversed(beam.plan_to_best(beam.depth))]

    def _woven_plans(self, beam: ShiftBeam, pace: Pace, random: Random) -> Iterator[list[Shift]]:
        for _ in range(_WEAVINGS):
            depth = int(random.uniform(*_KEPT_FRACTIONS) * (beam.record_depth + 1))
            share = pace.part(_WEAVING_SHARE / _WEAVINGS, self._weaver.speed)
            yield from self._weaver.complete(beam.plan_to_best(depth), share, random.getrandbits(32))
            if pace.progress >= 1:
                return


_MISSES_A_POINT = 5  # scales the weaver's penalties to the beam's scores
_NO_WEIGHTS = {"tile": [[0, 0, 0], [0, 0, 0], [0, 0, 0]]}


def has_few_colours(problem: MoveProblem) -> bool:
    """Whether a colour has two tiles or more on average, and the colours' codes fit the kernel's tables."""
    size = problem.shape.size
    return len(problem.tiles) <= min(size // 2, CENTRE // (2 * size))


class _ColourTables(ScoreTables):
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
    """Plans from a beam for few kinds of tile, or colours.

    No tile has a home. Each is scored by the weaver's penalty for its distance to the nearest cell that wants
    its colour, so every goal has the same score, which is the least.
    """

    least_seconds = 0.004

    def __init__(self, problem: MoveProblem, shifts: Shifts, weaver: Weaver, speed: float) -> None:
        self._shifts = shifts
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
    def _tables(self) -> ScoreTables:
        return _ColourTables(self._shifts, self._points)

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[list[Shift]]:
        """One try, sized to the pace."""
        start_points = sum(self._points[colour][cell] for cell, colour in enumerate(self._colours))
        goal_score = -start_points  # a beam's scores count from the start's
        beam = paced_beam(self._tables, self._colours, pace, seed, to_beat, goal_score)
        if beam.is_home:
            yield beam.plan_to_best(beam.depth)
