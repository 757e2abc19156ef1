"""IDA* on a shift puzzle, compiled and on every core.

It sees only the moves and the target. Whatever else the puzzle asks can only make a plan longer, so its
bounds hold, and its plan is worth a try.
"""

from array import array
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from math import log

from gridproof.models.findings import Bound, Finding, GaveUp, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import arcs, distance, order, parity
from gridproof.models.reductions.arcs import MOST_ARCS, Ring, find_rings
from gridproof.models.reductions.arguments import length_bound
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.goal import only_goal, relaxed
from gridproof.models.structure.shifts import Shift, Shifts, find_shifts
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.moves.shifts import exact_kernel as kernel
from gridproof.solvers.moves.shifts.exact_kernel import (
    BOUNDS,
    CHILD,
    FRAME,
    LAST,
    MOST_ASTRAY,
    TALLIES,
    Tables,
)
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import COMPILED, Engine, Need
from gridproof.solvers.schedule.meter import Meter, Outlook
from gridproof.solvers.search import depth_first

MOST_MOVES = MOST_ASTRAY // 2  # in a plan


@cache
def _tally(arcs: int) -> tuple[int, int]:
    """A mask of arcs as two words, with a byte for each arc."""
    spread = sum((arcs >> arc & 1) << 8 * arc for arc in range(MOST_ARCS))
    high, low = divmod(spread, 2**64)
    return low, high


def root_frame(rings: Sequence[Ring], board: Sequence[int]) -> "array[int]":
    """The frame of the start. Its tallies are left out if they might not fit, as no search then begins."""
    frame = zeros("q", FRAME)
    frame[LAST] = frame[LAST + 1] = -1
    for axis, ring in enumerate(rings):
        frame[BOUNDS + axis] = ring.bound(board)
    if frame[BOUNDS] + frame[BOUNDS + 1] > MOST_MOVES:
        return frame
    for axis, ring in enumerate(rings):
        for tile, line in zip(board, ring.line):
            low, high = _tally(ring.astray(tile, line))
            frame[TALLIES + 2 * axis] += low
            frame[TALLIES + 2 * axis + 1] += high
    return frame


def _may_follow(shifts: Shifts, first: Shift, second: Shift) -> bool:
    """Parallel shifts go in order of line and amount, and two of a line stand only if no better two do."""
    line, amount = first
    next_line, next_amount = second
    if line != next_line:
        is_row_after_column = next_line < shifts.shape.height <= line
        return line < next_line or is_row_after_column
    length = len(shifts.lines[line])
    together = (amount + next_amount) % length
    if together == 0 or (line, together) in shifts.names:
        return False
    rivals = ({(line, less), (line, (together - less) % length)} for less in range(1, amount))
    return not any(pair <= shifts.names.keys() for pair in rivals)


def _follows(shifts: Shifts, allowed: Sequence[Shift], ends: int) -> "array[int]":
    """At the far end, where the plan grows backwards, the table is transposed."""
    at_first = [True] * len(allowed)
    forwards = [[_may_follow(shifts, first, second) for second in allowed] for first in allowed]
    rows = [at_first, *forwards, *zip(*forwards)]
    return array("b", b"".join(bytes(row) * ends for row in rows))


def _changes(ring: Ring, amount: int, tiles: Sequence[int], size: int) -> "array[int]":
    """What each tile adds to the tally by going so far from each place. A place has `size` entries."""
    changes = array("q")
    length = len(ring.holding)
    for here in range(length):
        for tile in tiles:
            old_low, old_high = _tally(ring.astray(tile, here))
            new_low, new_high = _tally(ring.astray(tile, (here + amount) % length))
            changes.extend((new_low - old_low, new_high - old_high))
        changes += zeros("q", 2 * (size - len(tiles)))
    return changes


def make_tables(
    shifts: Shifts, rings: Sequence[Ring], tiles: Sequence[int], target: Sequence[int], ends: int
) -> Tables:
    """Each end has the allowed shifts in sorted order. At the far end they are played undone."""
    height = shifts.shape.height
    allowed = sorted(shifts.names)
    played = allowed if ends == 1 else allowed + [shifts.undoing(shift) for shift in allowed]
    kinds = [(0 if line < height else 1, amount) for line, amount in played]

    changes = array("q")
    first_change = {}
    for axis, amount in set(kinds):
        first_change[axis, amount] = len(changes)
        changes += _changes(rings[axis], amount, tiles, len(target))

    of_rows = sum(line < height for line, _ in allowed)
    return Tables(
        height,
        shifts.shape.width,
        ends,
        firsts=array("q", accumulate([of_rows, len(allowed) - of_rows] * 2, initial=0)),
        lines=array("q", [shifts.lines[line][0] for line, _ in played]),
        amounts=array("q", [amount for _, amount in played]),
        first_change=array("q", [first_change[kind] for kind in kinds]),
        changes=changes,
        follows=_follows(shifts, allowed, ends),
        target=array("h", target),
    )


_MOST_CHANGES = 400_000
_MOST_KINDS_OF_MOVE = 800
_BRANCHING = 7  # how the search grows with each further move

_search = kernels.Compiled(depth_first.search_of(kernel.TREE), "the search for shortest plans")


class ShiftSearch:
    """`bound` is the arcs' bound on the start, and `length` that of the plans now sought."""

    def __init__(self, problem: MoveProblem, cores: int) -> None:
        shifts = find_shifts(problem)
        assert shifts is not None
        rings = find_rings(problem) or ()
        self._shifts = shifts
        self._cores = cores
        size = problem.shape.size
        goal = only_goal(problem) if len(problem.tiles) == size else None
        tiles = goal or problem.tiles  # a tile's number is its home, where it has just one
        numbers = {tile: number for number, tile in enumerate(tiles)}
        start = [numbers[tile] for tile in problem.start]
        inverse = sorted(range(size), key=start.__getitem__)
        target = [-1 if tile is None else numbers[tile] for tile in goal or problem.target or ()]

        self._boards = array("h", start + inverse)
        self._root = root_frame(rings, problem.start)
        self._tables = make_tables(shifts, rings, tiles, target, ends=2 if goal else 1)
        self.bound = self._root[BOUNDS] + self._root[BOUNDS + 1]
        self.length = 0
        self._walks = self._walks_on(cores=0)

    @property
    def nodes(self) -> int:
        """How many nodes a core has visited for this length."""
        return self._walks.nodes

    def _walks_on(self, cores: int) -> depth_first.Walks:
        walks = depth_first.start_each([self._path() for _ in range(cores)], self.length, self.length // 4)
        return depth_first.Walks(_search.given(self._tables), walks)

    def _path(self) -> kernel.Path:
        most_children = 2 * (len(self._tables.lines) + 1)  # of one node, which may list both ends
        return kernel.Path(
            boards=self._boards[:],
            frames=self._root + zeros("q", FRAME * self.length),
            children=zeros("q", CHILD * most_children * (self.length + 1)),
            line=zeros("q", 2 * len(self._boards)),
        )

    def _plan_of(self, path: kernel.Path) -> list[Shift]:
        allowed = sorted(self._shifts.names)
        halves: tuple[list[Shift], list[Shift]] = [], []
        for depth in range(self.length):
            move, end = kernel.move_played(path, depth)
            halves[end].append(allowed[move % len(allowed)])
        return halves[0] + halves[1][::-1]

    def plans(self, length: int, meter: Meter) -> Iterator[tuple[str, ...]]:
        """Plans of exactly this length, which must be a lower bound, from 1 to MOST_MOVES."""
        self.length = length
        self._walks = self._walks_on(self._cores if length >= self.bound else 0)
        for path in self._walks.finds(meter):
            yield tuple(self._shifts.names[shift] for shift in self._plan_of(path))


def _fits(problem: MoveProblem) -> bool:
    bare = relaxed(problem)
    shifts = find_shifts(bare)
    height, width = problem.shape.height, problem.shape.width
    if shifts is None or len(shifts.names) > _MOST_KINDS_OF_MOVE or 1 in (height, width):
        return False
    amounts = 2 if shifts.is_by_one else max(height, width)
    has_room = problem.shape.size * max(height, width) * amounts <= _MOST_CHANGES
    return has_room and 0 < length_bound(bare).cost <= MOST_MOVES


def solve(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Each length that has no plan raises the bound."""
    bare = relaxed(problem)
    least = least_cost(problem)
    meter.wait_for(_search)
    search = ShiftSearch(bare, request.budget.cores)
    first = length_bound(bare).cost
    stride = 2 if parity.length_parity(bare) == first % 2 else 1  # between the lengths of plans

    def outlook() -> Outlook:
        best = request.known.best_cost
        if best is None:
            return Outlook.FAIR
        moves_to_go = min((best - 1) // least + 1, 2 * MOST_MOVES) - stride - search.length
        return meter.outlook_for(log(1 + search.nodes) + moves_to_go * log(_BRANCHING), COMPILED)

    meter.outlook = outlook
    for length in range(first, MOST_MOVES + 1, stride):
        yield Bound(length * least)
        plan = next(search.plans(length, meter), None)
        if plan is not None:
            yield Plan(plan)
            break
    yield GaveUp("the search for shifts sees only the moves and the target")


ENGINE = Engine(
    solve=solve,
    needs=[Need(_fits, "it needs shifts, on a board whose tables are not too large")],
    relies_on=[arcs.NAME, distance.NAME, order.NAME, parity.NAME],
    is_partial=True,
    speed=COMPILED,
)
