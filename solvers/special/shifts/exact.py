"""IDA* on a shift puzzle, compiled and on every core. A search of one length can pause and go on."""

from array import array
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

from gridproof.models.findings import Finding
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.arcs import MOST_ARCS, Ring, find_rings
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.shifts import Shift, Shifts, find_shifts
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.runtime.threads import on_each
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search import backtrack, plans
from gridproof.solvers.special.shifts import exact_kernel as kernel
from gridproof.solvers.special.shifts.exact_kernel import (
    BOUNDS,
    CHILD,
    END,
    FRAME,
    LAST,
    NEXT,
    NODES,
    TALLIES,
)

MOST_MOVES = kernel.MOST_ASTRAY // 2  # in a plan
_MOST_CHANGES = 400_000
_MOST_KINDS_OF_MOVE = 800
_NODES_ALONE = 2000  # a search this small is over before threads could start
_NODES_AT_ONCE = 200_000

_search = kernels.Compiled(kernel.search, "the search for shortest plans")


@cache
def _bytes_of(mask: int) -> tuple[int, int]:
    """A set of arcs as a tally."""
    spread = sum((mask >> arc & 1) << 8 * arc for arc in range(MOST_ARCS))
    return spread % 2**64, spread >> 64


def _may_follow(shifts: Shifts, first: Shift, second: Shift) -> bool:
    """Parallel shifts go in order of line and amount, and two of a line stand only if no better two do."""
    (line, amount), (next_line, next_amount) = first, second
    if line != next_line:
        return line < next_line or next_line < shifts.shape.height <= line
    length = len(shifts.lines[line])
    together = (amount + next_amount) % length
    if together == 0 or (line, together) in shifts.names:
        return False
    rivals = ({(line, less), (line, (together - less) % length)} for less in range(1, amount))
    return not any(pair <= shifts.names.keys() for pair in rivals)


class ShiftSearch:
    """Use `of`. `bound` is the arcs' bound on the start."""

    def __init__(self, problem: MoveProblem, shifts: Shifts, rings: Sequence[Ring], cores: int) -> None:
        self._shifts, self._cores, size = shifts, cores, problem.shape.size
        goal = only_goal(problem) if len(problem.tiles) == size else None
        tiles = goal or problem.tiles  # a tile's number is its home, where it has just one
        numbers = {tile: number for number, tile in enumerate(tiles)}
        start = [numbers[tile] for tile in problem.start]
        self._boards = array("h", start + sorted(range(size), key=start.__getitem__))
        self._root = zeros("q", FRAME)
        self._root[LAST] = self._root[LAST + 1] = -1
        for axis, ring in enumerate(rings):
            self._root[BOUNDS + axis] = ring.bound(problem.start)
        self.bound = self._root[BOUNDS] + self._root[BOUNDS + 1]
        for axis, ring in enumerate(rings if self.bound <= MOST_MOVES else ()):
            words = zip(*map(_bytes_of, map(ring.astray, problem.start, ring.line)))
            self._root[TALLIES + 2 * axis : TALLIES + 2 * axis + 2] = array("q", map(sum, words))
        target = [-1 if tile is None else numbers[tile] for tile in goal or problem.target or ()]
        self._rules = self._make_rules(rings, tiles, target, ends=2 if goal else 1)
        self._walks: list[kernel.Walk] = []
        self.length, self.nodes = 0, 0
        self.plan: list[Shift] | None = None

    @classmethod
    def of(cls, problem: MoveProblem, cores: int) -> "ShiftSearch | None":
        """None if it is no shift puzzle, or its tables would be too large. It must have a goal board."""
        shifts = find_shifts(problem)
        if shifts is None or not _fits(problem):
            return None
        return cls(problem, shifts, find_rings(problem) or (), cores)

    def _make_rules(
        self, rings: Sequence[Ring], tiles: Sequence[int], target: list[int], ends: int
    ) -> kernel.Rules:
        shifts, height = self._shifts, self._shifts.shape.height
        allowed = sorted(shifts.names)
        self._moves = allowed * ends
        played = allowed + [shifts.undoing(shift) for shift in allowed] * (ends - 1)
        changes, tables = array("q"), {}
        for axis, amount in {(int(line >= height), amount) for line, amount in played}:
            tables[axis, amount], ring = len(changes), rings[axis]
            for here in range(length := len(ring.holding)):
                for tile in tiles:
                    old, new = (_bytes_of(ring.astray(tile, at % length)) for at in (here, here + amount))
                    changes.extend((new[0] - old[0], new[1] - old[1]))
                changes += zeros("q", 2 * (len(target) - len(tiles)))
        forth = [[_may_follow(shifts, first, second) for second in allowed] for first in allowed]
        rows = sum(line < height for line, _ in allowed)
        follows = [[True] * len(allowed), *forth, *zip(*forth)]
        return kernel.Rules(
            height,
            shifts.shape.width,
            ends,
            firsts=array("q", accumulate([rows, len(allowed) - rows] * 2, initial=0)),
            lines=array("q", [shifts.lines[line][0] for line, _ in played]),
            amounts=array("q", [amount for _, amount in played]),
            tables=array("q", [tables[line >= height, amount] for line, amount in played]),
            changes=changes,
            follows=array("b", b"".join(bytes(row) * ends for row in follows)),
            target=array("h", target),
        )

    @property
    def is_over(self) -> bool:
        """Whether the search of this length has found a plan, or shown that there is none."""
        return not self._walks

    def begin(self, length: int) -> None:
        """`length` is a lower bound, from 1 to MOST_MOVES."""
        self.length, self.nodes, self.plan = length, 0, None
        sizes = 2 * CHILD * (len(self._moves) + 1) * (length + 1), 2 * len(self._boards), 64
        self._walks = [
            kernel.Walk(
                length,
                length // 4,
                part,
                self._cores,
                self._boards[:],
                self._root + zeros("q", FRAME * length),
                *map(zeros, "qqq", sizes),
            )
            for part in range(self._cores * (length >= self.bound))
        ]

    def proceed(self, nodes: int) -> int:
        """Visit up to so many nodes on each core. Returns the most that one visited."""
        walks, before = self._walks, [walk.state[NODES] for walk in self._walks]
        nodes = nodes if self.nodes else min(nodes, _NODES_ALONE)
        outcomes = on_each(lambda walk: _search(self._rules, walk, nodes), walks, is_brief=not self.nodes)
        self._walks = [walk for walk, outcome in zip(walks, outcomes) if outcome == kernel.PAUSED]
        if kernel.FOUND in outcomes:
            self.plan, self._walks = self._plan_of(walks[outcomes.index(kernel.FOUND)]), []
        visited = max(walk.state[NODES] - earlier for walk, earlier in zip(walks, before))
        self.nodes += visited
        return visited

    def _plan_of(self, walk: kernel.Walk) -> list[Shift]:
        halves: tuple[list[Shift], list[Shift]] = [], []
        for frame in range(0, walk.length * FRAME, FRAME):
            halves[walk.frames[frame + END]].append(
                self._moves[walk.children[walk.frames[frame + NEXT] - CHILD]]
            )
        return halves[0] + halves[1][::-1]

    def find(self, length: int, meter: Meter) -> tuple[str, ...] | None:
        """A plan of exactly this length, which must be a lower bound."""
        self.begin(length)
        while not self.is_over:
            meter.spend(self.proceed(meter.grant(_NODES_AT_ONCE)))
        return None if self.plan is None else tuple(self._shifts.names[shift] for shift in self.plan)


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
        return next(plans.DepthFirst(problem, False, meter).plans(length), None)

    return find


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Bounds, and then a shortest plan."""
    return plans.solve(problem, options, backtrack.find_fill, _prepare)
