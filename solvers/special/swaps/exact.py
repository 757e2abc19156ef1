"""IDA* on a swap puzzle with linear rules, compiled and on every core."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from gridproof.models.findings import Finding
from gridproof.models.moves import Move
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.cuts import Cut, find_cuts
from gridproof.models.structure.linear import CONSTANT, MOST_SUM, swap_sums
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search import depth_first, plans
from gridproof.solvers.special.sums import counter
from gridproof.solvers.special.swaps import exact_kernel as kernel
from gridproof.solvers.special.swaps.exact_kernel import FRAME, MOST_SWAPS, MOVE, WORDS, WRONG

_MOST_CUTS = 62  # so that a set of them fits a word
_NODES_AT_ONCE = 300_000

_search = kernels.Compiled(depth_first.search_of(kernel.TREE), "the search for fewest swaps")


def _mask(members: Iterable[int]) -> "array[int]":
    return array("q", sum(1 << member for member in members).to_bytes(8 * WORDS, "little"))


def _swap_table(moves: Sequence[Move], cuts: Sequence[Cut]) -> "array[int]":
    """A swap that crosses no cut is given an extra one, which is always right."""
    crossed = {swap: number for number, cut in enumerate(cuts) for swap in cut.crossing}
    table = array("q")
    for swap, move in enumerate(moves):
        first, second = move.cells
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
        swappable=array("b", [a != b and problem.may_swap(a, b) for a, b in product(tiles, repeat=2)]),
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

    def _path(self, length: int) -> kernel.Path:
        frames = zeros("q", FRAME * (length + 1))
        frames[:WORDS] = _mask(range(len(self._problem.moves)))  # at first, every swap is awake
        frames[WRONG] = len(self._errors) - self._errors.count(0)
        return kernel.Path(
            board=self._board[:],
            errors=self._errors[:],
            frames=frames,
            gained=zeros("q", len(self._board)),
            waiting=zeros("q", WORDS),
        )

    def find(self, length: int, meter: Meter) -> tuple[str, ...] | None:
        """A plan of exactly this length, which must be a lower bound, and at least 1."""
        problem = self._problem
        walks = [
            depth_first.start(self._path(length), length, 1, part, self._cores) for part in range(self._cores)
        ]
        for path in depth_first.Walks(self._search, walks).finds(meter, _NODES_AT_ONCE):
            if problem.is_goal([problem.tiles[at] for at in path.board]):
                return tuple(problem.moves[path.frames[depth * FRAME + MOVE]].name for depth in range(length))
        return None


def _usable_cuts(problem: MoveProblem) -> list[Cut]:
    cuts = find_cuts(problem)
    return [cut for cut in cuts if cut.modulus == cuts[0].modulus][:_MOST_CUTS]


def _fits(problem: MoveProblem) -> bool:
    problem = merge_classes(problem)
    if not problem.has_plain_moves or len(problem.moves) > MOST_SWAPS or not swap_sums(problem):
        return False
    if max(map(abs, problem.tiles)) * problem.shape.size >= MOST_SUM:
        return False
    cuts = _usable_cuts(problem)
    return cuts[0].modulus < MOST_SUM if cuts else not problem.target


FITS = Need(_fits, "it needs few plain swaps, rules that are sums, and cuts or no target to be guided by")


def _prepare(problem: MoveProblem, cores: int) -> plans.FindExactly:
    return SwapSearch(problem, cores).find


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Bounds, and then a shortest plan."""
    return plans.solve(problem, options, counter.find_fill, _prepare)
