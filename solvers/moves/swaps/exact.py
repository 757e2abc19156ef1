"""IDA* on a swap puzzle with linear rules, compiled and on every core."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from gridproof.models.findings import Finding, Plan
from gridproof.models.moves import FIRST_MOVED, Move
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import classes, order, totals
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.cuts import NAME as CUTS
from gridproof.models.reductions.cuts import Cut, find_cuts
from gridproof.models.rules.bounds import bounds
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.linear import CONSTANT, MOST_SUM, swap_sums
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.backends.drivers import cheapen, deepen
from gridproof.solvers.moves.swaps import exact_kernel as kernel
from gridproof.solvers.moves.swaps.exact_kernel import (
    FORBIDDEN,
    FRAME,
    MOST_SWAPS,
    MOVE,
    SURPLUS,
    WORDS,
    WRONG,
)
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import COMPILED, Engine, Need
from gridproof.solvers.schedule.meter import Meter
from gridproof.solvers.search import depth_first

_MOST_CUTS = 62  # so that a set of them fits a word
_MOST_COST = 2**40

_search = kernels.Compiled(depth_first.search_of(kernel.TREE), "the search for fewest swaps")


def _mask(members: Iterable[int]) -> "array[int]":
    return array("q", sum(1 << member for member in members).to_bytes(8 * WORDS, "little"))


def _swap_table(moves: Sequence[Move], cuts: Sequence[Cut]) -> "array[int]":
    """A swap that crosses no cut is given an extra one, which is always right."""
    crossed = {swap: number for number, cut in enumerate(cuts) for swap in cut.crossing}
    table = array("q")
    for swap, move in enumerate(moves):
        first, second = sorted(move.cells)  # as a cost sees them
        if swap in crossed:
            sign = 1 if first in cuts[crossed[swap]].cells else -1
            table.extend((first, second, crossed[swap], sign))
        else:
            table.extend((first, second, len(cuts), 0))
    return table


def _touching(moves: Sequence[Move]) -> "array[int]":
    masks = array("q")
    for move in moves:
        cells = set(move.cells)
        masks += _mask(
            at for at, other in enumerate(moves) if other is not move and not cells.isdisjoint(other.cells)
        )
    return masks


def _surcharge(problem: MoveProblem, first: int, second: int) -> int:
    """What it costs, beyond the least, to swap these tiles. Equal ones need never be swapped."""
    if first == second or not problem.may_swap(first, second):
        return FORBIDDEN
    move = problem.moves[0]
    board = [second] * problem.shape.size
    board[min(move.cells)] = first
    return problem.cost_of_move(move, board) - least_cost(problem)


def _tables(problem: MoveProblem, cuts: Sequence[Cut]) -> kernel.Tables:
    sums = array("q")
    terms = array("q")
    for row, divisor in swap_sums(problem):
        for cell, weight in row.items():
            if cell != CONSTANT:
                terms.extend((cell, weight))
        sums.extend((row.get(CONSTANT, 0), divisor, len(terms)))
    tiles = problem.tiles
    modulus = cuts[0].modulus if cuts else 0
    return kernel.Tables(
        modulus,
        residues=array("q", [tile % modulus if modulus else tile for tile in tiles]),
        surcharges=array("q", [_surcharge(problem, a, b) for a, b in product(tiles, repeat=2)]),
        swaps=_swap_table(problem.moves, cuts),
        touching=_touching(problem.moves),
        values=array("q", tiles),
        sums=sums,
        terms=terms,
    )


class SwapSearch:
    """For a problem that fits. Rules that are not sums are tested on each board that meets the sums."""

    def __init__(self, problem: MoveProblem, cores: int) -> None:
        self._problem = problem
        self._cores = cores
        cuts = _usable_cuts(problem)
        self._search = _search.given(_tables(problem, cuts))
        self._board = array("h", map(problem.tiles.index, problem.start))
        self._errors = array("q", [cut.error(problem.start) for cut in cuts] + [0])

    def _path(self, length: int, surplus: int) -> kernel.Path:
        frames = zeros("q", FRAME * (length + 1))
        frames[:WORDS] = _mask(range(len(self._problem.moves)))  # at first, every swap is awake
        frames[WRONG] = len(self._errors) - self._errors.count(0)
        frames[SURPLUS] = surplus
        return kernel.Path(
            board=self._board[:],
            errors=self._errors[:],
            frames=frames,
            gained=zeros("q", len(self._board)),
            waiting=zeros("q", WORDS),
        )

    def find(self, length: int, meter: Meter, most_cost: int | None = None) -> tuple[str, ...] | None:
        """A plan of exactly this length, which is at least 1. No shorter plan may be within `most_cost`."""
        return next(self.plans(length, meter, most_cost), None)

    def plans(self, length: int, meter: Meter, most_cost: int | None = None) -> Iterator[tuple[str, ...]]:
        """Each such plan that the search comes to. Of those that differ only in order, that is one."""
        problem = self._problem
        surplus = FORBIDDEN - 1 if most_cost is None else most_cost - length * least_cost(problem)
        paths = [self._path(length, surplus) for _ in range(self._cores)]
        walks = depth_first.start_each(paths, length, split=1)
        for path in depth_first.Walks(self._search, walks).finds(meter):
            if problem.is_goal([problem.tiles[at] for at in path.board]):
                yield tuple(problem.moves[path.frames[depth * FRAME + MOVE]].name for depth in range(length))


def _usable_cuts(problem: MoveProblem) -> list[Cut]:
    cuts = find_cuts(problem)
    return [cut for cut in cuts if cut.modulus == cuts[0].modulus][:_MOST_CUTS]


def _have_one_price_list(problem: MoveProblem) -> bool:
    """Whether what a swap costs depends only on its tiles, and sums of such costs fit a word."""
    if not problem.costs:
        return True
    if len(problem.costs) > 1 or not all(move.is_swap for move in problem.allowed.values()):
        return False
    _, most = bounds(problem.costs[0], [problem.tiles] * (FIRST_MOVED + 2))
    return most < _MOST_COST


def _fits(problem: MoveProblem) -> bool:
    problem = merge_classes(problem)
    if problem.always or not problem.is_guarded_by_pairs or not _have_one_price_list(problem):
        return False
    if len(problem.moves) > MOST_SWAPS or not swap_sums(problem):
        return False
    if max(map(abs, problem.tiles)) * problem.shape.size >= MOST_SUM:
        return False
    cuts = _usable_cuts(problem)
    return cuts[0].modulus < MOST_SUM if cuts else not problem.target


def solve(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Bounds and plans, until they meet."""
    problem = merge_classes(problem)
    if problem.is_goal(problem.start):
        return iter([Plan(())])
    meter.wait_for(_search)
    search = SwapSearch(problem, request.budget.cores)
    if not problem.costs:
        return deepen(problem, request, lambda length: search.find(length, meter) if length else None)
    length = 1  # the limit on the cost only falls, so a length that has failed once need not be tried again

    def find_plan(horizon: int, most_cost: int | None) -> tuple[str, ...] | None:
        nonlocal length
        while length <= horizon:
            plan = search.find(length, meter, most_cost)
            if plan is not None:
                return plan
            length += 1
        return None

    return cheapen(problem, request, find_plan)


ENGINE = Engine(
    solve=solve,
    needs=[
        Need(_fits, "it needs few swaps, all on the same terms, rules that are sums, and cuts or no target")
    ],
    relies_on=[classes.NAME, CUTS, totals.NAME, order.NAME],
    speed=COMPILED,
)
