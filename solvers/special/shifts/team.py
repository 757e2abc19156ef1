"""The planners and the prover that know shifts, as `anytime` takes them.

They see only the moves and the target, whatever else the puzzle asks.
"""

from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple, Protocol

from gridproof.models.findings import Bound, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.arguments import length_bound
from gridproof.models.reductions.parity import length_parity
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.goal import relaxed
from gridproof.models.structure.shifts import Shift, Shifts, find_shifts
from gridproof.solvers.search.anytime import Planner, Prover
from gridproof.solvers.search.pace import Pace
from gridproof.solvers.special.shifts import weave
from gridproof.solvers.special.shifts.beam_planner import BeamPlanner
from gridproof.solvers.special.shifts.colours import ColourPlanner, has_few_colours
from gridproof.solvers.special.shifts.exact import MOST_MOVES, ShiftSearch

_FEW_STRAYS = 10  # with no more tiles than this out of place, weaving may beat the beam
_NODES_A_SECOND = 3e6  # a guess at the speed of the exact search
_BRANCHING = 7  # how the exact search grows with each further move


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


class _ShiftPlanner(Protocol):
    """Like a `Planner`, but its plans are lines and amounts, and `to_beat` is a length."""

    speed: float
    least_seconds: float

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[list[Shift]]: ...


class _Named:
    """A shift planner, whose plans are spelled in the allowed moves. Each move costs at least `least`."""

    def __init__(self, planner: _ShiftPlanner, shifts: Shifts, least: int) -> None:
        self._planner = planner
        self._shifts = shifts
        self._least = least
        self.speed = planner.speed
        self.least_seconds = planner.least_seconds

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[Sequence[str]]:
        too_long = None if to_beat is None else _moves_for(to_beat, self._least)
        for plan in self._planner.plans(pace, seed, too_long):
            yield [self._shifts.names[shift] for shift in self._shifts.spelled(plan)]


def _moves_for(cost: int, least: int) -> int:
    """The fewest moves that surely cost so much. -(-a // b) is a / b rounded up."""
    return -(-cost // least)


def _is_like_training_boards(problem: MoveProblem, shifts: Shifts) -> bool:
    """The beam's score was fitted on well shuffled boards of distinct tiles, with no line locked."""
    strays = sum(problem.start[cell] != tile for cell, tile in problem.wanted)
    return shifts.is_free and len(problem.tiles) == problem.shape.size and strays > _FEW_STRAYS


def _planners(problem: MoveProblem, shifts: Shifts, threads: int) -> list[_ShiftPlanner]:
    """The beam is best on small boards and weaving on large ones; between, the two work together."""
    shape = problem.shape
    if 1 in (shape.height, shape.width) or not _LARGE.holds(shifts):
        return []
    weaver = weave.Weaver(problem, shifts)
    beam = BeamPlanner(problem, shifts, threads, weaver, is_small=_SMALL.holds(shifts))
    planners: list[_ShiftPlanner] = []
    if has_few_colours(problem):
        planners.append(ColourPlanner(problem, shifts, threads, weaver, beam.speed))
    if shape.size <= _MEDIUM.most_cells(shifts):
        planners.append(beam)
    if not _MEDIUM.holds(shifts) or not _is_like_training_boards(problem, shifts):
        planners.append(weaver)
    return planners


def planners(problem: MoveProblem, threads: int) -> list[Planner]:
    """None unless the moves are shifts."""
    bare = relaxed(problem)
    shifts = find_shifts(bare)
    if shifts is None:
        return []
    return [_Named(planner, shifts, least_cost(problem)) for planner in _planners(bare, shifts, threads)]


class _ShiftProver:
    """IDA* on the moves and the target. Each length that has no plan raises the bound."""

    def __init__(self, bare: MoveProblem, shifts: Shifts, search: ShiftSearch, least: int) -> None:
        self._shifts = shifts
        self._search = search
        self._least = least
        self._length = length_bound(bare).cost  # no plan is shorter
        self._stride = 2 if length_parity(bare) == self._length % 2 else 1  # between the lengths of plans
        self.speed = _NODES_A_SECOND
        self.opening_seconds = 0.0
        self.is_spent = self._length == 0

    def findings(self, pace: Pace, bound: int, best: int | None) -> Iterator[Bound | Plan]:
        search = self._search
        while not self.is_spent and pace.progress < 1:
            yield Bound(self._length * self._least)
            if best is not None and best <= self._length * self._least:
                return
            if self._length > MOST_MOVES:
                self.is_spent = True
                return
            if search.length != self._length:
                search.begin(self._length)
            if not search.is_over:
                pace.spend(search.proceed(max(1, pace.steps_left)))
            if search.plan is not None:
                self.is_spent = True
                yield Plan(tuple(self._shifts.names[shift] for shift in self._shifts.spelled(search.plan)))
            elif search.is_over:
                self._length += self._stride
                yield Bound(self._length * self._least)

    def log_nodes_to_prove(self, cost: int) -> float:
        moves_to_go = _moves_for(cost, self._least) - self._stride - self._search.length
        return log(1 + self._search.nodes) + moves_to_go * log(_BRANCHING)


def provers(problem: MoveProblem, cores: int) -> Iterator[Prover]:
    """None unless the moves are shifts."""
    bare = relaxed(problem)
    shifts = find_shifts(bare)
    if shifts is None or 1 in (bare.shape.height, bare.shape.width) or length_bound(bare).cost > MOST_MOVES:
        return
    search = ShiftSearch.of(bare, cores)
    if search:
        yield _ShiftProver(bare, shifts, search, least_cost(problem))
