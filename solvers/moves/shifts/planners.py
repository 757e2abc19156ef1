"""The planners that know shifts. They see only the moves and the target, whatever else the puzzle asks.

The beam is best on small boards, and weaving on large ones. Between, the two work together.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import arcs, distance, order
from gridproof.models.structure import fact
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.goal import relaxed
from gridproof.models.structure.shifts import Shifts, find_shifts
from gridproof.runtime.kernels import Compiled
from gridproof.solvers.moves.planning import planner_engine
from gridproof.solvers.moves.shifts import beam, weave
from gridproof.solvers.moves.shifts.beam_planner import BeamPlanner, ColourPlanner, has_few_colours
from gridproof.solvers.schedule.engine import Engine, Need
from gridproof.solvers.schedule.meter import Pace

_FEW_STRAYS = 10  # with no more tiles than this out of place, weaving may beat the beam


class _Size(NamedTuple):
    """A limit on a board's cells, which depends on its moves, and on its longer side."""

    cells_by_one: int
    cells_by_any: int
    side: int

    def most_cells(self, shifts: Shifts) -> int:
        return self.cells_by_one if shifts.is_by_one else self.cells_by_any

    def holds(self, shifts: Shifts) -> bool:
        shape = shifts.shape
        return shape.size <= self.most_cells(shifts) and max(shape.height, shape.width) <= self.side


_SMALL = _Size(cells_by_one=64, cells_by_any=36, side=8)  # the beam finishes such a board alone
_MEDIUM = _Size(cells_by_one=170, cells_by_any=50, side=13)  # the beam goes most of the way
_LARGE = _Size(cells_by_one=weave.MOST_CELLS, cells_by_any=weave.MOST_CELLS, side=weave.MOST_SIDE)


_ShiftPlanner = BeamPlanner | ColourPlanner | weave.Weaver


class _Named:
    """A shift planner's plans are lines and amounts, and its `to_beat` is a length. This spells them out."""

    def __init__(self, planner: _ShiftPlanner, shifts: Shifts, least: int) -> None:
        self._planner = planner
        self._shifts = shifts
        self._least = least
        self.speed = planner.speed
        self.least_seconds = planner.least_seconds

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[Sequence[str]]:
        too_long = None if to_beat is None else (to_beat - 1) // self._least + 1
        for plan in self._planner.plans(pace, seed, too_long):
            yield [self._shifts.names[shift] for shift in self._shifts.spelled(plan)]


def _has_colours(bare: MoveProblem, shifts: Shifts) -> bool:
    return has_few_colours(bare)


def _suits_beam(bare: MoveProblem, shifts: Shifts) -> bool:
    return bare.shape.size <= _MEDIUM.most_cells(shifts)


def _suits_weaving(bare: MoveProblem, shifts: Shifts) -> bool:
    """The beam's score was fitted on well shuffled boards of distinct tiles, with no line locked."""
    strays = sum(bare.start[cell] != tile for cell, tile in bare.wanted)
    is_like_training = shifts.is_free and len(bare.tiles) == bare.shape.size and strays > _FEW_STRAYS
    return not (_MEDIUM.holds(shifts) and is_like_training)


@fact
def _weaver(bare: MoveProblem) -> weave.Weaver:
    """The planners of one problem share its tables."""
    shifts = find_shifts(bare)
    assert shifts is not None
    return weave.Weaver(bare, shifts)


def _beam(bare: MoveProblem, shifts: Shifts) -> BeamPlanner:
    return BeamPlanner(bare, shifts, _weaver(bare), is_small=_SMALL.holds(shifts))


def _colours(bare: MoveProblem, shifts: Shifts) -> ColourPlanner:
    return ColourPlanner(bare, shifts, _weaver(bare), _beam(bare, shifts).speed)


def _engine(
    suits: Callable[[MoveProblem, Shifts], bool],
    make: Callable[[MoveProblem, Shifts], _ShiftPlanner],
    kernel: Compiled,
) -> Engine:
    def takes(problem: MoveProblem) -> bool:
        bare = relaxed(problem)
        shifts = find_shifts(bare)
        is_one_line = 1 in (bare.shape.height, bare.shape.width)
        return shifts is not None and not is_one_line and _LARGE.holds(shifts) and suits(bare, shifts)

    def planner(problem: MoveProblem) -> _Named:
        bare = relaxed(problem)
        shifts = find_shifts(bare)
        assert shifts is not None
        return _Named(make(bare, shifts), shifts, least_cost(problem))

    needs = [Need(takes, "it needs shifts to a target, on a board of its size")]
    return planner_engine(planner, kernel, needs=needs, relies_on=[arcs.NAME, distance.NAME, order.NAME])


COLOURS = _engine(_has_colours, _colours, beam.ADVANCE)
BEAM = _engine(_suits_beam, _beam, beam.ADVANCE)
WEAVING = _engine(_suits_weaving, lambda bare, _: _weaver(bare), weave.SWEEP)
