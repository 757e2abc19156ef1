"""Weaving: plans for boards too large for the beam to finish, and for repeated tiles, in three stages.

A narrow beam drafts a plan that leaves the tiles near their homes (see `draft`). Simulated annealing then
edits the draft in its middle (see `weave_kernel`), with moves at an ever lower price against the tiles'
misses. Mending brings the last few tiles home (see `mend`).

A *miss* is the penalty for a tile's ending in some cell. It grows with the way to a cell that wants it.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from math import log
from operator import eq
from random import Random

from gridproof.models.permutations import is_odd
from gridproof.models.problem import MoveProblem
from gridproof.models.structure.shifts import Shift, Shifts
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.moves.shifts import weave_kernel as kernel
from gridproof.solvers.moves.shifts.draft import Drafter
from gridproof.solvers.moves.shifts.homes import evened, moves_along, nearest_homes
from gridproof.solvers.moves.shifts.mend import mend
from gridproof.solvers.moves.shifts.packed import AMOUNTS, move_costs, pack, unpack
from gridproof.solvers.moves.shifts.tables import is_odd_shift
from gridproof.solvers.moves.shifts.weave_kernel import SIZE
from gridproof.solvers.schedule.meter import Pace

_MISS = 20  # for any wrong cell
_MISS_A_MOVE = 20  # and for each move that the tile would need from there


def _misses_around_origin(shifts: Shifts) -> list["array[int]"]:
    """Row by row, for a tile that only the first cell wants."""
    height, width = shifts.shape.height, shifts.shape.width
    downs = [moves_along(shifts, y, height) for y in range(height)]
    acrosses = [moves_along(shifts, x, width) for x in range(width)]
    rows = [array("h", [_MISS + _MISS_A_MOVE * (down + across) for across in acrosses]) for down in downs]
    rows[0][0] = 0
    return rows


def _rolled(rows: list["array[int]"], down: int, across: int) -> "array[int]":
    """The rows moved round the torus, and laid end to end."""
    cells = array("h")
    for row in rows[-down:] + rows[:-down]:
        cells += row[-across:] + row[:-across]
    return cells


def _least(tables: list["array[int]"]) -> "array[int]":
    return tables[0] if len(tables) == 1 else array("h", map(min, *tables))


def find_misses(problem: MoveProblem, shifts: Shifts) -> "array[int]":
    """For each of the problem's tiles in turn: its miss in each cell."""
    around_origin = _misses_around_origin(shifts)
    wanting = defaultdict(list)
    for cell, tile in problem.wanted:
        wanting[tile].append(divmod(cell, shifts.shape.width))
    free_cells = [cell for cell, tile in enumerate(problem.target or ()) if tile is None]
    copies = Counter(problem.start)

    misses = array("h")
    for tile in problem.tiles:
        if wanting[tile]:
            by_cell = _least([_rolled(around_origin, y, x) for y, x in wanting[tile]])
        else:
            by_cell = array("h", [_MISS + _MISS_A_MOVE]) * shifts.shape.size
        if copies[tile] > len(wanting[tile]):  # a copy that no cell wants may end wherever any tile may
            for cell in free_cells:
                by_cell[cell] = 0
        misses += by_cell
    return misses


MOST_CELLS = 2500
MOST_SIDE = AMOUNTS

# The price of a move, in misses, falls by the same factor in each stage of the annealing.
_STAGES = 48
_FIRST_PRICE = 70
_LAST_PRICE = 7
_PRICE_PER_DEGREE = 4.2  # sets the temperature. Much hotter, and the plan grows without end
_LEAST_SWEEPS = 2  # in a stage
_ANNEALED_BY = 0.85  # of the pace, which leaves the rest for mending
_FRESH = 24  # in so many of 256 steps, a sweep offers a new move
_NOISE_DRAWS = 1024
_ROOM_A_CELL = 16  # how many moves the annealing may add

# A step of the pace is to try two amounts of wrap on one move, at every place of its line.
_STEPS_A_SWEEP = 100  # what a sweep costs besides
_LINE_STEPS_A_SECOND = 6e7  # a guess at the speed, times the number of lines
_CELLS_IN_A_SECOND = 1000  # a board of this size needs a second for the briefest try
_LEAST_SECONDS = 0.01

SWEEP = kernels.Compiled(kernel.sweep, "the weaving of plans")


def _gumbel(random: Random) -> float:
    return -log(random.expovariate(1) + 1e-9)


def _run_stage(state: kernel.State, price: float, gumbels: list[float], pace: Pace, until: float) -> bool:
    """Sweep at one price until the pace has made this progress. Returns whether every tile ends at home."""
    temperature = price / _PRICE_PER_DEGREE
    noise = array("h", [round(temperature * gumbel) for gumbel in gumbels])
    sweeps = 0
    while sweeps < _LEAST_SWEEPS or pace.progress < until:
        missed = SWEEP(state, round(price), noise, _FRESH)
        sweeps += 1
        pace.spend(state.done[SIZE] * len(state.amounts) // 2 + _STEPS_A_SWEEP)
        if missed == 0:
            return True
    return False


class Weaver:
    """Makes plans by weaving, and finishes the drafts of other planners."""

    def __init__(self, problem: MoveProblem, shifts: Shifts) -> None:
        self._problem = problem
        self._shifts = shifts
        self._target = problem.target or ()
        self.homes = nearest_homes(shifts.shape, problem.start, self._target)
        self.speed = _LINE_STEPS_A_SECOND / len(shifts.lines)
        self.least_seconds = max(_LEAST_SECONDS, (shifts.shape.size / _CELLS_IN_A_SECOND) ** 1.5)

    @cached_property
    def _drafter(self) -> Drafter:
        return Drafter(self._shifts, self.homes)

    @cached_property
    def misses(self) -> "array[int]":
        """For each of the problem's tiles in turn: the penalty for its ending in each cell."""
        return find_misses(self._problem, self._shifts)

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[list[Shift]]:
        """One try, sized to the pace."""
        return self.complete(self._drafter.draft(pace, seed), pace, seed)

    def complete(self, draft: list[Shift], pace: Pace, seed: int) -> Iterator[list[Shift]]:
        """One plan from the draft, unless locked lines are in the way."""
        shifts = self._shifts
        if len(self._problem.tiles) == shifts.shape.size:  # with repeated tiles, parity does not bind
            draft = draft + self._parity_move(shifts.play(self.homes, draft), seed)
        plan = self._anneal(draft, pace, seed)
        final = shifts.play(self._problem.start, plan)
        homes = evened(shifts.shape, final, self._target, nearest_homes(shifts.shape, final, self._target))
        if homes is None:
            return
        mended = mend(shifts, plan, homes)
        if mended is not None:
            yield mended

    def _parity_move(self, homes: list[int], seed: int) -> list[Shift]:
        """No later edit changes the parity, so an odd board gets the odd move that leaves most tiles home."""
        if not is_odd(homes):
            return []

        def tiles_home_after(shift: Shift) -> int:
            return sum(map(eq, self._shifts.play(homes, [shift]), range(len(homes))))

        odd_shifts = [shift for shift in self._shifts.names if is_odd_shift(self._shifts, shift)]
        Random(seed).shuffle(odd_shifts)  # to break ties
        return [max(odd_shifts, key=tiles_home_after)] if odd_shifts else []

    def _anneal(self, plan: list[Shift], pace: Pace, seed: int) -> list[Shift]:
        random = Random(seed)
        state = self._state_after(plan, random.getrandbits(63))
        gumbels = [_gumbel(random) for _ in range(_NOISE_DRAWS)]
        began = pace.progress
        for stage in range(1, _STAGES + 1):
            price = _FIRST_PRICE * (_LAST_PRICE / _FIRST_PRICE) ** (stage / _STAGES)
            until = began + (_ANNEALED_BY - began) * stage / _STAGES
            is_solved = _run_stage(state, price, gumbels, pace, until)
            if is_solved:
                break
        return [unpack(move) for move in state.done[1 : state.done[SIZE] + 1]]

    def _state_after(self, plan: list[Shift], seed: int) -> kernel.State:
        """The kernel's state, with the cursor at the end of the plan."""
        shifts = self._shifts
        shape = shifts.shape
        misses_row = {tile: number * shape.size for number, tile in enumerate(self._problem.tiles)}
        final = shifts.play(self._problem.start, plan)
        stack = array("i", [len(plan)] + [pack(line, amount) for line, amount in plan])
        room = len(plan) + _ROOM_A_CELL * shape.size
        longest = max(shape.height, shape.width)
        return kernel.State(
            shape.height,
            shape.width,
            move_costs(shifts),
            amounts=array("q", (1, -1) if shifts.is_by_one else range(1, longest)),
            misses=self.misses,
            routes=array("q", [kernel.route(misses_row[tile], cell) for cell, tile in enumerate(final)]),
            done=stack + zeros("i", room),
            todo=zeros("i", room),
            before=zeros("q", len(shifts.lines)),
            after=zeros("q", len(shifts.lines)),
            spare=zeros("q", 2 * longest),
            random=array("q", [seed]),
        )
