"""IDA* on a shift puzzle, compiled and on every core. A search of one length can pause and go on."""

from array import array
from collections.abc import Iterator, Sequence

from gridproof.models.findings import Finding
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.arcs import Ring, find_rings
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.shifts import Shift, Shifts, find_shifts
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search import backtrack, depth_first, plans
from gridproof.solvers.special.shifts import exact_kernel as kernel
from gridproof.solvers.special.shifts.exact_kernel import BOUNDS, CHILD, FRAME
from gridproof.solvers.special.shifts.exact_tables import MOST_MOVES as MOST_MOVES
from gridproof.solvers.special.shifts.exact_tables import make_tables, root_frame

_MOST_CHANGES = 400_000
_MOST_KINDS_OF_MOVE = 800
_NODES_AT_ONCE = 200_000

_search = kernels.Compiled(depth_first.search_of(kernel.TREE), "the search for shortest plans")


class ShiftSearch:
    """Use `of`. `bound` is the arcs' bound on the start, and `length` that of the plans now sought."""

    def __init__(self, problem: MoveProblem, shifts: Shifts, rings: Sequence[Ring], cores: int) -> None:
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
        self.plan: list[Shift] | None = None

    @classmethod
    def of(cls, problem: MoveProblem, cores: int) -> "ShiftSearch | None":
        """None if it is no shift puzzle, or its tables would be too large. It must have a goal board."""
        shifts = find_shifts(problem)
        if shifts is None or not _fits(problem):
            return None
        return cls(problem, shifts, find_rings(problem) or (), cores)

    @property
    def nodes(self) -> int:
        """How many nodes a core has visited for this length."""
        return self._walks.nodes

    @property
    def is_over(self) -> bool:
        """Whether the search of this length has found a plan, or shown that there is none."""
        return self.plan is not None or self._walks.is_over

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

    def begin(self, length: int) -> None:
        """`length` is a lower bound, from 1 to MOST_MOVES."""
        self.length = length
        self.plan = None
        self._walks = self._walks_of(range(self._cores) if length >= self.bound else [])

    def proceed(self, nodes: int) -> int:
        """Visit up to so many nodes on each core. Returns the most that one visited."""
        visited = self._walks.proceed(nodes)
        if self._walks.found:
            self.plan = self._plan_of(self._walks.found[0])
        return max(visited)

    def _plan_of(self, path: kernel.Path) -> list[Shift]:
        allowed = sorted(self._shifts.names)
        halves: tuple[list[Shift], list[Shift]] = [], []
        for depth in range(self.length):
            move, end = kernel.move_played(path, depth)
            halves[end].append(allowed[move % len(allowed)])
        return halves[0] + halves[1][::-1]

    def find(self, length: int, meter: Meter) -> tuple[str, ...] | None:
        """A plan of exactly this length, which must be a lower bound."""
        return next(self.plans(length, meter), None)

    def plans(self, length: int, meter: Meter) -> Iterator[tuple[str, ...]]:
        """Each such plan that the search comes to."""
        self.begin(length)
        for path in self._walks.finds(meter, _NODES_AT_ONCE):
            yield tuple(self._shifts.names[shift] for shift in self._plan_of(path))


def _fits(problem: MoveProblem) -> bool:
    shifts = find_shifts(problem)
    if shifts is None or len(shifts.names) > _MOST_KINDS_OF_MOVE:
        return False
    longest = max(problem.shape.height, problem.shape.width)
    amounts = 2 if shifts.is_by_one else longest
    return problem.shape.size * longest * amounts <= _MOST_CHANGES


FITS = Need(_fits, "it needs shifts, on a board whose tables are not too large")


def _prepare(problem: MoveProblem, cores: int) -> plans.FindExactly:
    search = ShiftSearch.of(problem, cores)

    def find(length: int, meter: Meter) -> tuple[str, ...] | None:
        if search and length <= MOST_MOVES:
            return search.find(length, meter)
        return next(plans.DepthFirst(problem, (), meter).plans(length), None)

    return find


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Bounds, and then a shortest plan."""
    return plans.solve(problem, options, backtrack.find_fill, _prepare)
