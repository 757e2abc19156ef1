"""Ever shorter plans for a swap puzzle with linear rules, from ever wider beams.

The beam prefers the boards with the fewest wrong sums. A board with none may still break a rule that is no
sum, so each such board is tested against the whole goal.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, product

from gridproof.models import regions
from gridproof.models.errors import Unsupported
from gridproof.models.findings import Finding, GaveUp, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.cuts import Cut, find_cuts
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.linear import CONSTANT, Row, swap_sums
from gridproof.runtime import kernels
from gridproof.runtime.threads import on_each
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search.beam import Beam, Scorer, as_moves, draw_keys
from gridproof.solvers.search.beam_kernel import Board
from gridproof.solvers.special.swaps import beam_kernel as kernel

Sum = tuple[Row, int]
"""A row that a goal has at zero, and its modulus, or 0 if it is exact."""

_MOST_CELLS = 10_000
_MOST_SWAPS = 50_000
_MOST_CLASSES = 1000
_MOST_BYTES = 300 * 2**20  # for the beams of all cores together

# A swap puts at most one cut right, but may put other sums right in passing, so those cost less.
_CUT_PRICE = 16
_SUM_PRICE = 10

_FIRST_WIDTH = 16
_GROWTH = 4  # of the width, from one round to the next
_PATIENCE = 25  # layers
_BINS = 256
_SEEN = 2**16
_OTHER_BYTES = 200  # an allowance for a board's score, hash and links

_advance = kernels.Compiled(kernel.advance, "the beam search for swaps")


def _sums_beyond_cuts(problem: MoveProblem, cuts: list[Cut]) -> list[Sum]:
    """Cuts stand in for the rows and columns, since a swap changes two lines but only one cut."""
    moduli = {cut.cells: cut.modulus for cut in cuts}
    replaced = set()
    for lines in regions.rows(problem.shape), regions.cols(problem.shape):
        cells_so_far = frozenset[int]()
        for line in lines:
            cells_so_far = cells_so_far.union(line)
            replaced.add((frozenset(line), moduli.get(cells_so_far)))
    targets = [({cell: 1, CONSTANT: -tile}, 0) for cell, tile in problem.wanted]
    sums = swap_sums(problem) + targets
    return [(row, modulus) for row, modulus in sums if (frozenset(row) - {CONSTANT}, modulus) not in replaced]


def _error(row: Row, modulus: int, board: Sequence[int]) -> int:
    error = row.get(CONSTANT, 0)
    error += sum(weight * board[cell] for cell, weight in row.items() if cell != CONSTANT)
    return error % modulus if modulus else error


def _swap_effects(problem: MoveProblem, cuts: list[Cut], sums: list[Sum]) -> kernel.Swaps:
    """What each swap does to the cuts, which are numbered first, and to the other sums."""
    crossed_cut = {swap: number for number, cut in enumerate(cuts) for swap in cut.crossing}
    weights: dict[int, dict[int, int]] = defaultdict(dict)  # by cell, and then by sum
    for number, (row, _) in enumerate(sums, len(cuts)):
        for cell, weight in row.items():
            weights[cell][number] = weight

    swaps = kernel.Swaps(array("q"), array("q"), array("q", [0]), array("q"), array("q"))
    for swap, move in enumerate(problem.moves):
        first, second = move.cells
        effects = {}
        if swap in crossed_cut:
            number = crossed_cut[swap]
            effects[number] = 1 if first in cuts[number].cells else -1
        for number, _ in weights[first].items() ^ weights[second].items():
            effects[number] = weights[first].get(number, 0) - weights[second].get(number, 0)
        swaps.first_cells.append(first)
        swaps.second_cells.append(second)
        swaps.effect_sums.extend(effects.keys())
        swaps.effect_weights.extend(effects.values())
        swaps.first_effect.append(len(swaps.effect_sums))
    return swaps


def _tables(problem: MoveProblem, cuts: list[Cut], sums: list[Sum]) -> kernel.Tables:
    moduli = [cut.modulus for cut in cuts] + [modulus for _, modulus in sums]
    prices = [_CUT_PRICE] * len(cuts) + [_SUM_PRICE] * len(sums)
    pairs = product(problem.tiles, repeat=2)
    return kernel.Tables(
        kernel.Sums(array("q", moduli), array("q", prices)),
        _swap_effects(problem, cuts, sums),
        values=array("q", problem.tiles),
        may_swap=array("b", [a != b and (not problem.guards or problem.may_swap(a, b)) for a, b in pairs]),
    )


class _Planner:
    """What the beams of one puzzle share."""

    def __init__(self, problem: MoveProblem) -> None:
        self._problem = problem
        cuts = find_cuts(problem)
        sums = _sums_beyond_cuts(problem, cuts)
        tables = _tables(problem, cuts, sums)
        self._scorer = Scorer(_advance.given(tables), note_type="q", bins=_BINS, seen=_SEEN)
        self._moves = as_moves((move.cells, move.cells[::-1]) for move in problem.moves)

        number_of = {tile: number for number, tile in enumerate(problem.tiles)}
        tiles = [number_of[tile] for tile in problem.start]
        errors = [cut.error(problem.start) for cut in cuts]
        errors += [_error(row, modulus, problem.start) for row, modulus in sums]
        score = sum(kernel.penalty(tables.sums, number, error) for number, error in enumerate(errors))
        # With no one goal to recognise, hashes are compared only with each other and may start anywhere.
        self._start = Board(tiles, errors, score, hash=0)
        # Two layers of tiles and of errors, and a bin for each child.
        self.bytes_per_board = 4 * len(tiles) + 20 * len(errors) + len(problem.moves) + _OTHER_BYTES

    def plan(self, width: int, to_beat: int | None, seed: int) -> tuple[tuple[str, ...] | None, int]:
        """A plan if one beam finds it, and how many boards that beam expanded."""
        beam = Beam(self._scorer, self._moves, draw_keys(self._start.tiles, seed), self._start, width)
        expanded = 0
        while beam.should_go_on(_PATIENCE, to_beat):
            expanded += beam.count
            beam.advance(width)
            goal = self._find_goal(beam)
            if goal is not None:
                way = beam.way_to(beam.depth, goal)
                return tuple(self._problem.moves[swap].name for swap in way), expanded
        return None, expanded

    def _find_goal(self, beam: Beam) -> int | None:
        """The index of the layer's first board that meets every rule."""
        if beam.best_score > 0:
            return None
        values = self._problem.tiles
        for index in range(beam.count):
            if beam.layer.scores[index] > 0:
                continue
            if self._problem.is_goal([values[tile] for tile in beam.tiles(index)]):
                return index
        return None


def _has_sums(problem: MoveProblem) -> bool:
    return not problem.always and problem.is_guarded_by_pairs and bool(swap_sums(problem))


SUMS = Need(
    _has_sums, "it needs swaps, rules that are sums, no `always`, and no guard but one on `a` and `b`"
)


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Ever shorter plans, until one meets the bound or a wider beam would not fit in memory."""
    if problem.shape.size > _MOST_CELLS or len(problem.moves) > _MOST_SWAPS:
        raise Unsupported("it swaps the tiles of a board of moderate size")
    bound = options.lower_bound // least_cost(problem)  # it counts moves, and the ledger their costs
    problem = merge_classes(problem)
    if bound == 0 or len(problem.tiles) > _MOST_CLASSES or not swap_sums(problem):
        raise Unsupported("it needs rules that are sums, and at most a thousand kinds of tile")
    planner = _Planner(problem)
    meter = Meter(options.effort)
    seeds = count(2**32 * options.seed)  # so that the runs of two seeds share no beam
    best: int | None = None
    width = _FIRST_WIDTH
    while (best is None or best > bound) and width * options.cores * planner.bytes_per_board < _MOST_BYTES:
        round_seeds = [next(seeds) for _ in range(options.cores)]
        for plan, expanded in on_each(partial(planner.plan, width, best), round_seeds):
            if plan is not None and (best is None or len(plan) < best) and options.allows(len(plan)):
                best = len(plan)
                yield Plan(plan)
            meter.spend(expanded)
        width *= _GROWTH
    yield GaveUp("a local search does not show that a plan is the shortest")
