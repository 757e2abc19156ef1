"""Ever shorter plans for a swap puzzle with linear rules, from ever wider beams.

The beam prefers the boards with the fewest wrong sums. A board with none may still break a rule that is no
sum, so each such board is tested against the whole goal.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from gridproof.models import regions
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import classes, totals
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.cuts import NAME as CUTS
from gridproof.models.reductions.cuts import Cut, find_cuts
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.linear import CONSTANT, Row, swap_sums
from gridproof.runtime import kernels
from gridproof.solvers.moves.planning import planner_engine
from gridproof.solvers.moves.swaps import beam_kernel as kernel
from gridproof.solvers.schedule.engine import Need
from gridproof.solvers.schedule.meter import Pace
from gridproof.solvers.search.beam import Beam, Scorer, as_moves, draw_keys, room_within
from gridproof.solvers.search.beam_kernel import Board

Sum = tuple[Row, int]
"""A row that a goal has at zero, and its modulus, or 0 if it is exact."""

_MOST_SWAPS = 50_000
_MOST_CLASSES = 1000

# A swap puts at most one cut right, but may put other sums right in passing, so those cost less.
_CUT_PRICE = 16
_SUM_PRICE = 10

_LEAST_WIDTH = 16  # that is worth a try
_MOVES_A_SECOND = 5e7  # that it scores
_PATIENCE = 25  # layers
_BINS = 256
_SEEN = 2**16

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
        self._problem = problem = merge_classes(problem)
        cuts = find_cuts(problem)
        sums = _sums_beyond_cuts(problem, cuts)
        tables = _tables(problem, cuts, sums)
        self._scorer = Scorer(_advance.given(tables), note_type="q", bins=_BINS, most_seen=_SEEN)
        self._moves = as_moves(move.trips for move in problem.moves)

        number_of = {tile: number for number, tile in enumerate(problem.tiles)}
        tiles = [number_of[tile] for tile in problem.start]
        errors = [cut.error(problem.start) for cut in cuts]
        errors += [_error(row, modulus, problem.start) for row, modulus in sums]
        score = sum(kernel.penalty(tables.sums, number, error) for number, error in enumerate(errors))
        # With no one goal to recognise, hashes are compared only with each other and may start anywhere.
        self._start = Board(tiles, errors, score, hash=0)
        self._depth = 2 + len(errors) - errors.count(0)  # about that of a plan
        self.speed = _MOVES_A_SECOND / (len(problem.moves) + 50)  # boards
        self.least_seconds = _LEAST_WIDTH * self._depth / self.speed

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[Sequence[str]]:
        """One beam, with each layer as wide as the pace allows. It counts moves, whatever they cost."""
        too_long = None if to_beat is None else (to_beat - 1) // least_cost(self._problem) + 1
        depth = min(too_long or self._depth, 2 * self._depth)
        keys = draw_keys(self._start.tiles, seed)
        beam = Beam(self._scorer, self._moves, keys, self._start, room_within(pace, depth))
        while beam.should_go_on(_PATIENCE, too_long):
            beam.advance_within(pace, layers_left=max(depth - beam.depth, 4))
            goal = self._find_goal(beam)
            if goal is not None:
                yield [self._problem.moves[swap].name for swap in beam.way_to(beam.depth, goal)]
                return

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


def _takes(problem: MoveProblem) -> bool:
    if problem.always or not problem.is_guarded_by_pairs or len(problem.moves) > _MOST_SWAPS:
        return False
    merged = merge_classes(problem)
    return len(merged.tiles) <= _MOST_CLASSES and bool(swap_sums(merged))


ENGINE = planner_engine(
    _Planner,
    _advance,
    needs=[
        Need(_takes, "it needs swaps, rules that are sums, no `always`, and no guard but one on `a` and `b`")
    ],
    relies_on=[classes.NAME, CUTS, totals.NAME],
)
