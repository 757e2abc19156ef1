"""Count or list the fills of a linear puzzle, compiled and on every core.

A count splits into parts that need nothing of each other: the same puzzle gives the same parts on any
machine, and their counts add up exactly.
"""

from collections.abc import Iterator

from gridproof.models.findings import Complete, Fill, Finding, Tally
from gridproof.models.problem import FillProblem
from gridproof.models.reductions import totals
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search import backtrack, depth_first
from gridproof.solvers.search.drivers import descend, listed
from gridproof.solvers.special.sums import count_kernel as kernel
from gridproof.solvers.special.sums.count_kernel import FILLS, WRITTEN
from gridproof.solvers.special.sums.count_steps import make_steps, plan_order
from gridproof.solvers.special.sums.fill_symmetry import symmetry_group, tie_breaks
from gridproof.solvers.special.sums.linear_fill import LinearFill, as_linear_fill

_MOST_BLANKS_WITHOUT_EQUATIONS = 25
_SPLIT_STEP = 4
_NODES_INTERPRETED = 3000  # so small a search is not worth compiling for
_NODES_AT_ONCE = 5_000_000
_FILLS_AT_ONCE = 32
_NODES_A_STEP = 1000  # so that an effort buys about as much time here as in the backtracking

_interpreted = depth_first.search_of(kernel.TREE)
_compiled = kernels.Compiled(_interpreted, "the search for fills")


class Counter:
    """With `by_symmetry` it visits one fill of each class, which serves for counting but not for listing."""

    def __init__(self, fill: LinearFill, by_symmetry: bool) -> None:
        self._fill = fill
        self._order, derived = plan_order(fill)
        group = symmetry_group(fill) if by_symmetry else set()
        self._class_size = len(group) or 1
        self._steps = make_steps(fill, self._order, derived, [*fill.limits, *tie_breaks(group, self._order)])

    def _walk(self, part: int, parts: int, fills: int, stops_when_full: bool) -> depth_first.Walk:
        size = len(self._order)
        path = kernel.Path(
            chosen=zeros("q", size),
            bits=zeros("q", size),
            untried=zeros("q", size),
            used=zeros("q", len(self._fill.groups)),
            fills=zeros("q", fills * size),
            stops_when_full=stops_when_full,
            totals=zeros("q", 2),
        )
        return depth_first.start(path, size, _SPLIT_STEP, part, parts)

    def _rounds(self, walks: list[depth_first.Walk], options: Options) -> Iterator[object]:
        """Take the walks to their ends, with a pause now and then."""
        each_interpreted = _NODES_INTERPRETED // len(walks) + 1

        def search(walk: depth_first.Walk, nodes: int) -> int:
            if walk.progress[depth_first.NODES] < each_interpreted and not _compiled.is_loaded:
                return _interpreted(self._steps, walk, min(nodes, each_interpreted))
            return _compiled(self._steps, walk, nodes)

        meter = Meter(options.effort and options.effort * _NODES_A_STEP)
        return depth_first.Walks(search, walks).rounds(meter, _NODES_AT_ONCE)

    def _take_boards(self, path: kernel.Path) -> Iterator[tuple[int, ...]]:
        """The fills that the path has kept, which makes room for more."""
        board = list(self._fill.givens)
        size = len(self._order)
        for first in range(0, path.totals[WRITTEN], size):
            for cell, value in zip(self._order, path.fills[first : first + size]):
                board[cell] = value
            yield tuple(value or 0 for value in board)
        path.totals[WRITTEN] = 0

    def tallies(self, options: Options) -> Iterator[Tally]:
        """What is found of one part, bit by bit. Each core takes a share of the part."""
        part, parts = options.part
        walks = [
            self._walk(part + parts * core, parts * options.cores, fills=1, stops_when_full=False)
            for core in range(options.cores)
        ]
        for _ in self._rounds(walks, options):
            for walk in walks:
                for example in self._take_boards(walk.path):
                    yield Tally(walk.path.totals[FILLS] * self._class_size, example)
                walk.path.totals[FILLS] = 0

    def fills(self, options: Options, is_one_enough: bool) -> Iterator[tuple[int, ...]]:
        """A listing keeps to one core, so that its order is the same on every machine."""
        cores = options.cores if is_one_enough else 1
        at_once = 1 if is_one_enough else _FILLS_AT_ONCE
        walks = [self._walk(core, cores, at_once, stops_when_full=True) for core in range(cores)]
        for _ in self._rounds(walks, options):
            for walk in walks:
                yield from self._take_boards(walk.path)


def _has_equations(problem: FillProblem) -> bool:
    """With no equation to follow, a fixed order of blanks loses to propagation."""
    fill = as_linear_fill(problem)
    return fill is not None and bool(fill.equations)


def _is_countable(problem: FillProblem) -> bool:
    fill = as_linear_fill(problem)
    return fill is not None and (bool(fill.equations) or len(fill.domains) <= _MOST_BLANKS_WITHOUT_EQUATIONS)


EQUATIONS = Need(_has_equations, "it needs rules that are sums, with an equation among them")
COUNTABLE = Need(_is_countable, "only fills under linear rules are counted without a list")


def _counter(problem: FillProblem, by_symmetry: bool) -> Counter:
    fill = as_linear_fill(problem)
    assert fill is not None
    return Counter(fill, by_symmetry)


def find_fill(problem: FillProblem, options: Options) -> tuple[int, ...] | None:
    """A fill, or None. Where the rules are no sums, as a limit on a cost may not be, it backtracks."""
    if totals.NAME in options.left_out or not _has_equations(problem):
        return backtrack.find_fill(problem, options)
    return next(_counter(problem, by_symmetry=True).fills(options, is_one_enough=True), None)


def solve(problem: FillProblem, options: Options) -> Iterator[Finding]:
    """A fill, and then cheaper ones until none is left."""
    return descend(problem, options, find_fill)


def list_answers(problem: FillProblem, options: Options) -> Iterator[Finding]:
    """Every fill."""
    return listed(map(Fill, _counter(problem, by_symmetry=False).fills(options, is_one_enough=False)))


def count(problem: FillProblem, options: Options) -> Iterator[Finding]:
    """Tallies that add up to the fills in the share `options.part`."""
    yield from _counter(problem, by_symmetry=True).tallies(options)
    yield Complete()
