"""Ever shorter plans for a swap puzzle with linear rules, from ever wider beams."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import count, product
from random import Random

from gridproof.models import regions
from gridproof.models.errors import Unsupported
from gridproof.models.findings import Finding, GaveUp, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.cuts import Cut, find_cuts
from gridproof.models.structure.linear import CONSTANT, Row, swap_sums
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.runtime.threads import on_each
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.special.swaps import beam_kernel as kernel

_MOST_CELLS, _MOST_SWAPS, _MOST_CLASSES = 10_000, 50_000, 1000
_CUT_PRICE, _SUM_PRICE = 16, 10  # a swap mends at most one cut, but may mend other sums in passing
_FIRST_WIDTH, _GROWTH = 16, 4
_MOST_BYTES = 300 * 2**20
_PATIENCE = 25
_SEEN = 2**16

_advance = kernels.Compiled(kernel.advance, "the beam search for swaps")


def _beyond_cuts(problem: MoveProblem, cuts: list[Cut]) -> list[tuple[Row, int]]:
    """Cuts stand in for the rows and columns, since a swap changes two lines but only one cut."""
    sums = swap_sums(problem) + [({cell: 1, CONSTANT: -tile}, 0) for cell, tile in problem.wanted]
    moduli, bounded = {cut.cells: cut.modulus for cut in cuts}, set()
    for lines in regions.rows(problem.shape), regions.cols(problem.shape):
        above = frozenset[int]()
        for line in lines:
            above = above.union(line)
            bounded.add((frozenset(line), moduli.get(above)))
    return [(row, modulus) for row, modulus in sums if (frozenset(row) - {CONSTANT}, modulus) not in bounded]


class _Beams:
    def __init__(self, problem: MoveProblem) -> None:
        self._problem, tiles, cuts = problem, problem.tiles, find_cuts(problem)
        sums = _beyond_cuts(problem, cuts)
        self._errors = array("q", [cut.error(problem.start) for cut in cuts])
        crossed = {swap: gauge for gauge, cut in enumerate(cuts) for swap in cut.crossing}
        weights: dict[int, dict[int, int]] = defaultdict(dict)
        for gauge, (row, modulus) in enumerate(sums, len(cuts)):
            error = sum(w * (1 if cell == CONSTANT else problem.start[cell]) for cell, w in row.items())
            self._errors.append(error % modulus if modulus else error)
            for cell, weight in row.items():
                weights[cell][gauge] = weight
        swaps, effects = array("q"), array("q")
        for swap, move in enumerate(problem.moves):
            first, second = (weights[cell] for cell in move.cycle)
            swaps.extend((*move.cycle, len(effects)))
            if swap in crossed:
                effects.extend((crossed[swap], 1 if move.cycle[0] in cuts[crossed[swap]].cells else -1))
            for gauge in sorted({gauge for gauge, _ in first.items() ^ second.items()}):
                effects.extend((gauge, first.get(gauge, 0) - second.get(gauge, 0)))
        pairs = product(tiles, repeat=2)
        self._gauges = partial(
            kernel.Gauges,
            array("q", [cut.modulus for cut in cuts] + [modulus for _, modulus in sums]),
            array("q", [_CUT_PRICE] * len(cuts) + [_SUM_PRICE] * len(sums)),
            array("q", tiles),
            array("b", [a != b and (not problem.guard or problem.may_swap(a, b)) for a, b in pairs]),
            swaps + array("q", (0, 0, len(effects))),
            effects,
        )
        self._start = array("h", map({tile: at for at, tile in enumerate(tiles)}.__getitem__, problem.start))
        self.bytes_per_board = 4 * len(self._start) + 20 * len(self._errors) + len(problem.moves) + 200

    def plan(self, width: int, to_beat: int | None, seed: int) -> tuple[tuple[str, ...] | None, int]:
        """A plan if it finds one, and how many boards it expanded."""
        problem, size, random, moves = self._problem, len(self._start), Random(seed), self._problem.moves
        keys = (array("q", random.randbytes(8 * number)) for number in (size, len(problem.tiles)))
        gauges = self._gauges(*keys)
        sizes = width * size, width * len(self._errors), width, width
        layer, spare = (kernel.Layer(*map(zeros, "hqqq", sizes)) for _ in range(2))
        layer.boards[:size], layer.errors[: len(self._errors)] = self._start, self._errors
        layer.scores[0] = sum(kernel.penalty(gauges, *pair) for pair in enumerate(self._errors))
        advance = _advance.given(
            gauges, zeros("q", _SEEN), zeros("B", width * len(moves)), zeros("q", kernel.BINS)
        )
        links: list[array[int]] = []
        boards, record, expanded = 1, (layer.scores[0], 0), 0
        while boards and len(links) + 1 != to_beat and len(links) < record[1] + _PATIENCE:
            links.append(zeros("i", width))
            expanded += boards
            boards = advance(layer, boards, spare, links[-1])
            layer, spare = spare, layer
            record = min(record, (min(layer.scores[:boards], default=record[0]), len(links)))
            for index in range(boards if record[0] == 0 else 0):
                board = layer.boards[index * size : (index + 1) * size] if layer.scores[index] == 0 else None
                if board and problem.is_goal([problem.tiles[at] for at in board]):
                    names = []
                    for step in reversed(links):
                        index, move = divmod(step[index], len(moves))
                        names.append(moves[move].name)
                    return tuple(names[::-1]), expanded
        return None, expanded


def _has_sums(problem: MoveProblem) -> bool:
    return bool(swap_sums(problem))


SUMS = Need(_has_sums, "it needs swaps, and rules that are sums")


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Ever shorter plans, until one meets the bound or a wider beam would not fit in memory."""
    if problem.shape.size > _MOST_CELLS or len(problem.moves) > _MOST_SWAPS:
        raise Unsupported("it swaps the tiles of a board of moderate size")
    bound = options.lower_bound
    problem = merge_classes(problem)
    if bound == 0 or len(problem.tiles) > _MOST_CLASSES or not swap_sums(problem):
        raise Unsupported("it needs rules that are sums, and at most a thousand kinds of tile")
    beams, meter, best, width = _Beams(problem), Meter(options.effort), None, _FIRST_WIDTH
    seeds = count(2**32 * options.seed)
    while best != bound and width * options.cores * beams.bytes_per_board < _MOST_BYTES:
        tries = on_each(partial(beams.plan, width, best), [next(seeds) for _ in range(options.cores)])
        for plan, expanded in tries:
            if plan is not None and (best is None or len(plan) < best) and options.allows(len(plan)):
                best = len(plan)
                yield Plan(plan)
            meter.spend(expanded)
        width *= _GROWTH
    yield GaveUp("a local search does not show that a plan is the shortest")
