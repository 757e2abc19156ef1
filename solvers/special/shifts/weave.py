"""Plans for boards too large for the beam to finish, and for repeated tiles, in three stages.

A narrow beam draws every tile toward its home, while that is cheap. Annealing then edits this draft in its
middle (see `weave_kernel`), with moves at an ever lower price. Mending brings the last few tiles home.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from math import log, sqrt
from operator import eq
from random import Random

from gridproof.models.orderings import is_odd
from gridproof.models.problem import MoveProblem
from gridproof.models.structure.shifts import Shift, Shifts
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.special.shifts import weave_kernel as kernel
from gridproof.solvers.special.shifts.beam import Beam, Tables
from gridproof.solvers.special.shifts.homes import evened, nearest_homes
from gridproof.solvers.special.shifts.mend import mend, move_costs
from gridproof.solvers.special.shifts.pace import Pace
from gridproof.solvers.special.shifts.score import Score, signed
from gridproof.solvers.special.shifts.weave_kernel import AMOUNTS, STRAND

MOST_CELLS = 2500
MOST_SIDE = AMOUNTS

_DRAFT_SHARE, _ANNEALED_BY = 0.12, 0.85
_MOVES_A_STEP = 0.33  # what it costs later to bring a tile one step nearer; the draft stops at that price
_PATIENCE = 20
_MISS, _MISS_A_STEP = 20, 20
_FIRST_PRICE, _LAST_PRICE = 70, 7
_PRICE_PER_DEGREE = 4.2  # much hotter, and the plan grows without end
_FRESH = 24
_STAGES = 48
_LEAST_SWEEPS = 2  # in a stage

_sweep = kernels.Compiled(kernel.sweep, "the weaving of plans")


class Weaver:
    def __init__(self, problem: MoveProblem, shifts: Shifts) -> None:
        self._problem, self._shifts, self._target = problem, shifts, problem.target or ()
        self._homes = nearest_homes(shifts.shape, problem.start, self._target)
        self._is_distinct = len(problem.tiles) == shifts.shape.size
        self.speed = 6e7 / len(shifts.lines)
        self.least_seconds = max(0.01, (shifts.shape.size / 1000) ** 1.5)

    def _steps(self, amount: int, side: int) -> int:
        return abs(signed(amount, side)) if self._shifts.is_by_one else int(amount % side > 0)

    @cached_property
    def _pull(self) -> Score:
        """Each tile's squared distance from home."""
        side = max(self._shifts.shape.height, self._shifts.shape.width) | 1
        squares = [self._steps(amount, side) ** 2 for amount in range(side)]
        scale = 2 if self._shifts.is_by_one else 20
        return Score(self._shifts.shape, {"tile": [[scale * (y + x) for x in squares] for y in squares]})

    @cached_property
    def _tables(self) -> Tables:
        return Tables(self._shifts, self._pull)

    @cached_property
    def misses(self) -> "array[int]":
        """For each of the problem's tiles in turn: the penalty for its ending in each cell."""
        height, width = self._shifts.shape.height, self._shifts.shape.width
        penalties = [
            array(
                "h",
                [
                    _MISS * (y + x > 0) + _MISS_A_STEP * (self._steps(y, height) + self._steps(x, width))
                    for x in range(width)
                ],
            )
            for y in range(height)
        ]
        wanting = defaultdict(list)
        for cell, tile in self._problem.wanted:
            wanting[tile].append(divmod(cell, width))
        free = [cell for cell, tile in enumerate(self._target) if tile is None]
        misses = array("h")
        for tile in self._problem.tiles:
            around = [
                array(
                    "h", b"".join((row[-x:] + row[:-x]).tobytes() for row in penalties[-y:] + penalties[:-y])
                )
                for y, x in wanting[tile]
            ] or [array("h", [_MISS + _MISS_A_STEP]) * len(self._target)]
            nearest = array("h", map(min, *around)) if len(around) > 1 else around[0]
            for cell in free if self._problem.start.count(tile) > len(wanting[tile]) else ():
                nearest[cell] = 0
            misses += nearest
        return misses

    def _draft(self, pace: Pace, seed: int) -> list[Shift]:
        shape, size = self._shifts.shape, len(self._homes)
        work = 1 + size // 40  # of a board in the beam, in steps of the annealing
        width = max(4, min(2000, int(_DRAFT_SHARE * pace.steps_left / (1.5 * size * work))))
        beam = Beam(self._tables, self._homes, width, seed)
        pairs = (
            (divmod(cell, shape.width), divmod(home, shape.width)) for cell, home in enumerate(self._homes)
        )
        start = sum(self._pull.tile(y - home_y, x - home_x) for (y, x), (home_y, home_x) in pairs)
        best = (_MOVES_A_STEP * sqrt(size * start), 0, 0)
        while beam.count and not beam.is_home and beam.depth < best[1] + _PATIENCE:
            beam.advance(width)
            pace.spend(width * work)
            rest = _MOVES_A_STEP * sqrt(size * max(0, start + beam.best_score))
            best = min(best, (beam.depth + rest, beam.depth, beam.best)) if beam.count else best
        return beam.way_to(*best[1:])

    def _anneal(self, plan: list[Shift], pace: Pace, seed: int) -> list[Shift]:
        shape, random = self._shifts.shape, Random(seed)
        rows = {tile: number * shape.size for number, tile in enumerate(self._problem.tiles)}
        final = self._shifts.play(self._problem.start, plan)
        room, longest = len(plan) + 16 * shape.size, max(shape.height, shape.width)
        loom = kernel.Loom(
            shape.height,
            shape.width,
            move_costs(self._shifts),
            wraps=array("q", (1, -1) if self._shifts.is_by_one else range(1, longest)),
            misses=self.misses,
            strands=array("q", [rows[tile] * STRAND + cell for cell, tile in enumerate(final)]),
            done=array("i", [len(plan), *(line * AMOUNTS + by for line, by in plan)]) + zeros("i", room),
            todo=zeros("i", room),
            nets=zeros("q", 2 * len(self._shifts.lines)),
            spare=zeros("q", 2 * longest),
            random=array("q", [random.getrandbits(63)]),
        )
        gumbel, began = [-log(random.expovariate(1) + 1e-9) for _ in range(1024)], pace.progress
        for stage in range(1, _STAGES + 1):
            price = _FIRST_PRICE * (_LAST_PRICE / _FIRST_PRICE) ** (stage / _STAGES)
            noise = array("h", [round(price / _PRICE_PER_DEGREE * draw) for draw in gumbel])
            sweeps = 0
            while sweeps < _LEAST_SWEEPS or pace.progress < began + (_ANNEALED_BY - began) * stage / _STAGES:
                missed, sweeps = _sweep(loom, round(price), noise, _FRESH), sweeps + 1
                pace.spend(loom.done[0] * len(loom.wraps) // 2 + 100)
                if not missed:
                    break
            if not missed:
                break
        return [divmod(move, AMOUNTS) for move in loom.done[1 : loom.done[0] + 1]]

    def _parity_move(self, homes: list[int], seed: int) -> list[Shift]:
        """No later edit changes the parity, so an odd board gets the odd move that leaves most tiles home."""
        shifts = self._shifts
        odd = [(line, by) for line, by in shifts.names if (len(shifts.lines[line]) - 1) * by % 2]
        Random(seed).shuffle(odd)
        odd.sort(key=lambda shift: -sum(map(eq, shifts.play(homes, [shift]), range(len(homes)))))
        return odd[:1] if is_odd(homes) else []

    def complete(self, draft: list[Shift], pace: Pace, seed: int) -> Iterator[list[Shift]]:
        """One plan, unless locked lines are in the way."""
        shifts = self._shifts
        if self._is_distinct:
            draft = draft + self._parity_move(shifts.play(self._homes, draft), seed)
        plan = self._anneal(draft, pace, seed)
        final = shifts.play(self._problem.start, plan)
        homes = evened(shifts.shape, final, self._target, nearest_homes(shifts.shape, final, self._target))
        if homes is not None and (mended := mend(shifts, plan, homes)) is not None:
            yield mended

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[list[Shift]]:
        return self.complete(self._draft(pace, seed), pace, seed)
