"""IDA* on a shift puzzle, compiled and on every core.

It sees only the moves and the target. Whatever else the puzzle asks can only make a plan longer, so its
bounds hold, and its plan is worth a try.
"""

from array import array
from collections.abc import Iterator, Sequence
from math import log

from gridproof.models.findings import Bound, Finding, GaveUp, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import arcs, distance, order, parity
from gridproof.models.reductions.arcs import find_rings
from gridproof.models.reductions.arguments import length_bound
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.goal import only_goal, relaxed
from gridproof.models.structure.shifts import Shift, find_shifts
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.moves.shifts import exact_kernel as kernel
from gridproof.solvers.moves.shifts.exact_kernel import BOUNDS, CHILD, FRAME
from gridproof.solvers.moves.shifts.exact_tables import MOST_MOVES, make_tables, root_frame
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import COMPILED, Engine
from gridproof.solvers.schedule.meter import Meter, Outlook
from gridproof.solvers.schedule.needs import Need
from gridproof.solvers.search import depth_first

_MOST_CHANGES = 400_000
_MOST_KINDS_OF_MOVE = 800
_NODES_AT_ONCE = 100_000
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
        self._walks = self._walks_of([])
        self.bound = self._root[BOUNDS] + self._root[BOUNDS + 1]
        self.length = 0

    @property
    def nodes(self) -> int:
        """How many nodes a core has visited for this length."""
        return self._walks.nodes

    def _walks_of(self, parts: Sequence[int]) -> depth_first.Walks:
        walks = [
            depth_first.start(self._path(), self.length, self.length // 4, part, self._cores)
            for part in parts
        ]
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
        self._walks = self._walks_of(range(self._cores) if length >= self.bound else [])
        for path in self._walks.finds(meter, _NODES_AT_ONCE):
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
        moves_to_go = (best - 1) // least + 1 - stride - search.length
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
