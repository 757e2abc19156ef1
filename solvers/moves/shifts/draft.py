"""The first stage of weaving: a narrow beam draws every tile toward its home, for as long as that is cheap.

The beam's score is the sum of the tiles' squared distances from home. The draft ends at the depth where its
own moves, and a guess at those that the later stages will need, are fewest together.
"""

from collections.abc import Sequence
from functools import cached_property
from math import sqrt

from gridproof.models.structure.shifts import Shift, Shifts
from gridproof.solvers.moves.shifts.beam import ShiftBeam
from gridproof.solvers.moves.shifts.homes import moves_along
from gridproof.solvers.moves.shifts.score import Score
from gridproof.solvers.moves.shifts.tables import ScoreTables
from gridproof.solvers.schedule.meter import Pace
from gridproof.solvers.search.beam import Room

_SHARE = 0.12  # of the pace
_MOVES_A_STEP = 0.33  # what it costs later to bring a tile one step nearer
_PATIENCE = 20  # layers
_LEAST_WIDTH = 4
_MOST_WIDTH = 2000
_LAYERS_A_CELL = 1.5  # a guess at the draft's length
_CELLS_A_STEP = 40  # a board costs the beam one step of the annealing, and one more for so many cells

# The weight of a squared distance. Where a move may go any way along a line, distances are only 0 or 1.
_WEIGHT_BY_ONE = 2
_WEIGHT_BY_ANY = 20


def _squared_distances(shifts: Shifts) -> Score:
    side = max(shifts.shape.height, shifts.shape.width)
    if side % 2 == 0:  # so that the table reaches as far back as forth
        side += 1
    squares = [moves_along(shifts, amount, side) ** 2 for amount in range(side)]
    weight = _WEIGHT_BY_ONE if shifts.is_by_one else _WEIGHT_BY_ANY
    return Score(shifts.shape, {"tile": [[weight * (y + x) for x in squares] for y in squares]})


class _DraftBeam(ShiftBeam):
    def __init__(
        self, tables: ScoreTables, homes: Sequence[int], width: int, seed: int, start_score: int
    ) -> None:
        self._cells = len(homes)
        self._start_score = start_score
        super().__init__(tables, homes, Room(width), seed)

    def estimate(self) -> float:
        """The length of the whole plan, if the draft ends here."""
        squares = max(0, self._start_score + self.best_score)
        return self.depth + _MOVES_A_STEP * sqrt(self._cells * squares)


class Drafter:
    """Makes drafts for one board. `homes` says in which cell each cell's tile is to end."""

    def __init__(self, shifts: Shifts, homes: Sequence[int]) -> None:
        self._shifts = shifts
        self._homes = homes
        self._score = _squared_distances(shifts)

    @cached_property
    def _tables(self) -> ScoreTables:
        return ScoreTables(self._shifts, self._score)

    def _start_score(self) -> int:
        total = 0
        for cell, home in enumerate(self._homes):
            y, x = divmod(cell, self._shifts.shape.width)
            home_y, home_x = divmod(home, self._shifts.shape.width)
            total += self._score.tile(y - home_y, x - home_x)
        return total

    def draft(self, pace: Pace, seed: int) -> list[Shift]:
        """A plan that leaves the tiles near their homes. The pace counts steps of the annealing."""
        cells = len(self._homes)
        steps_a_board = 1 + cells // _CELLS_A_STEP
        affordable = int(_SHARE * pace.steps_left / (_LAYERS_A_CELL * cells * steps_a_board))
        width = max(_LEAST_WIDTH, min(_MOST_WIDTH, affordable))
        beam = _DraftBeam(self._tables, self._homes, width, seed, self._start_score())
        while beam.should_go_on(_PATIENCE):
            beam.advance(width)
            pace.spend(width * steps_a_board)
        return beam.plan_to_best(beam.record_depth)
