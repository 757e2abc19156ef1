"""IDA* on a swap puzzle with linear rules, compiled and on every core."""

from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from gridproof.models.findings import Finding
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.cuts import Cut, find_cuts
from gridproof.models.structure.linear import CONSTANT, MOST_SUM, Row, swap_sums
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.runtime.threads import on_each
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search import plans
from gridproof.solvers.special.sums import counter
from gridproof.solvers.special.swaps import exact_kernel as kernel
from gridproof.solvers.special.swaps.exact_kernel import FRAME, MOST_SWAPS, MOVE, NODES, WORDS, WRONG

_MOST_CUTS = 62
_NODES_ALONE, _NODES_AT_ONCE = 5000, 300_000

_search = kernels.Compiled(kernel.search, "the search for fewest swaps")


def _mask(members: Sequence[int]) -> "array[int]":
    return array("q", sum(1 << member for member in members).to_bytes(8 * WORDS, "little"))


class SwapSearch:
    """Use `of`. Rules that are not sums are left to the evaluator, on each board that meets the sums."""

    def __init__(
        self, problem: MoveProblem, sums: list[tuple[Row, int]], cuts: list[Cut], cores: int
    ) -> None:
        self._problem, self._cores = problem, cores
        moves, tiles, modulus = problem.moves, problem.tiles, cuts[0].modulus if cuts else 0
        swaps = [[*move.cycle, len(cuts), 0] for move in moves]  # an extra cut, always right, takes the rest
        for number, cut in enumerate(cuts):
            for at in cut.crossing:
                swaps[at][2:] = number, 1 if swaps[at][0] in cut.cells else -1
        touching, terms, heads = array("q"), array("q"), array("q")
        for move in moves:
            cells = set(move.cycle)
            touching += _mask(
                [at for at, m in enumerate(moves) if m is not move and not cells.isdisjoint(m.cycle)]
            )
        for row, divisor in sums:
            terms.extend(number for term in row.items() if term[0] != CONSTANT for number in term)
            heads.extend((row.get(CONSTANT, 0), divisor, len(terms)))
        self._rules = kernel.Rules(
            modulus,
            residues=array("q", [tile % modulus if modulus else tile for tile in tiles]),
            swappable=array("b", [a != b and problem.may_swap(a, b) for a, b in product(tiles, repeat=2)]),
            swaps=array("q", [number for swap in swaps for number in swap]),
            touching=touching,
            values=array("q", tiles),
            sums=heads,
            terms=terms,
        )
        self._board = array("h", map(tiles.index, problem.start))
        self._errors = array("q", [*(cut.error(problem.start) for cut in cuts), 0])

    @classmethod
    def of(cls, problem: MoveProblem, cores: int) -> "SwapSearch | None":
        """None unless the puzzle has sums, and cuts or no target to be guided by."""
        return cls(problem, swap_sums(problem), _usable_cuts(problem), cores) if _fits(problem) else None

    def _walk(self, length: int, part: int) -> kernel.Walk:
        frames = _mask(range(len(self._problem.moves))) + zeros("q", FRAME * (length + 1))
        frames[WRONG] = len(self._errors) - self._errors.count(0)
        scratch = zeros("q", WORDS + len(self._board)), zeros("q", 3)
        return kernel.Walk(
            length, min(1, length - 1), part, self._cores, self._board[:], self._errors[:], frames, *scratch
        )

    def _advance(self, nodes: int, walk: kernel.Walk) -> int:
        return _search(self._rules, walk, nodes)

    def find(self, length: int, meter: Meter) -> tuple[str, ...] | None:
        """A plan of exactly this length, which must be a lower bound, and at least 1."""
        problem, nodes = self._problem, _NODES_ALONE
        walks = [self._walk(length, part) for part in range(self._cores)]
        while walks:
            before = sum(walk.state[NODES] for walk in walks)
            outcomes = on_each(
                partial(self._advance, meter.grant(nodes)), walks, is_brief=nodes == _NODES_ALONE
            )
            for walk, outcome in zip(walks, outcomes):
                if outcome == kernel.FOUND and problem.is_goal([problem.tiles[at] for at in walk.board]):
                    return tuple(problem.moves[move].name for move in walk.frames[MOVE::FRAME][:length])
            visited = sum(walk.state[NODES] for walk in walks) - before
            walks = [walk for walk, outcome in zip(walks, outcomes) if outcome != kernel.EXHAUSTED]
            meter.spend(visited if walks else 0)
            nodes = _NODES_ALONE if kernel.FOUND in outcomes else _NODES_AT_ONCE
        return None


def _usable_cuts(problem: MoveProblem) -> list[Cut]:
    cuts = find_cuts(problem)
    return [cut for cut in cuts if cut.modulus == cuts[0].modulus][:_MOST_CUTS]


def _fits(problem: MoveProblem) -> bool:
    if len(problem.moves) > MOST_SWAPS or not swap_sums(problem):
        return False
    if max(map(abs, problem.tiles)) * problem.shape.size >= MOST_SUM:
        return False
    cuts = _usable_cuts(problem)
    return cuts[0].modulus < MOST_SUM if cuts else not problem.target


def _classes_fit(problem: MoveProblem) -> bool:
    return _fits(merge_classes(problem))


FITS = Need(_classes_fit, "it needs few swaps, rules that are sums, and cuts or no target to be guided by")


def _prepare(problem: MoveProblem, cores: int) -> plans.FindExactly:
    return SwapSearch(problem, swap_sums(problem), _usable_cuts(problem), cores).find


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Bounds, and then a shortest plan."""
    return plans.solve(problem, options, counter.find_fill, _prepare)
