"""Count or list the fills of a linear puzzle, compiled and on every core.

A count splits into parts that need nothing of each other: the same puzzle gives the same parts on any
machine, and their counts add up exactly.
"""

from collections.abc import Iterator
from itertools import chain, repeat

from gridproof.models.findings import Complete, Fill, Fills, Finding, Tally
from gridproof.models.problem import FillProblem
from gridproof.models.reductions import totals
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.backends.drivers import descend, listed
from gridproof.solvers.fill import backtrack
from gridproof.solvers.fill.sums import count_kernel as kernel
from gridproof.solvers.fill.sums.count_kernel import FILLS, WRITTEN
from gridproof.solvers.fill.sums.count_steps import make_steps, plan_order
from gridproof.solvers.fill.sums.fill_symmetry import symmetry_group, tie_breaks
from gridproof.solvers.fill.sums.linear_fill import as_linear_fill
from gridproof.solvers.request import Request, Wanted
from gridproof.solvers.schedule.engine import Engine, Need
from gridproof.solvers.schedule.meter import Meter, Outlook
from gridproof.solvers.search import depth_first

_MOST_BLANKS_WITHOUT_EQUATIONS = 25
_SPLIT_STEP = 4
_NODES_INTERPRETED = 3000  # so small a search is not worth compiling for
_FILLS_AT_ONCE = 1024

_interpreted = depth_first.search_of(kernel.TREE)
_compiled = kernels.Compiled(_interpreted, "the search for fills")


class Counter:
    """With `by_symmetry` it visits one fill of each class, which serves for counting but not for listing."""

    def __init__(self, problem: FillProblem, by_symmetry: bool) -> None:
        fill = as_linear_fill(problem)
        assert fill is not None
        self._fill = fill
        self._order, derived = plan_order(fill)
        group = symmetry_group(fill) if by_symmetry else set()
        self._class_size = len(group) or 1
        self._steps = make_steps(fill, self._order, derived, [*fill.limits, *tie_breaks(group, self._order)])

    def _path(self, fills: int, stops_when_full: bool) -> kernel.Path:
        size = len(self._order)
        return kernel.Path(
            chosen=zeros("q", size),
            bits=zeros("q", size),
            untried=zeros("q", size),
            used=zeros("q", len(self._fill.groups)),
            fills=zeros("q", fills * size),
            stops_when_full=stops_when_full,
            totals=zeros("q", 2),
        )

    def _rounds(
        self, paths: list[kernel.Path], share: tuple[int, int], meter: Meter
    ) -> Iterator[kernel.Path]:
        """Search this share, and give each path after each round. The first few nodes are interpreted."""
        walks = depth_first.start_each(paths, len(self._order), _SPLIT_STEP, share)
        each_interpreted = _NODES_INTERPRETED // len(walks) + 1
        is_compiled = _compiled.is_loaded and meter.effort is None

        def search(walk: depth_first.Walk, nodes: int) -> int:
            if is_compiled:
                return _compiled(self._steps, walk, nodes)
            return _interpreted(self._steps, walk, min(nodes, each_interpreted))

        going = depth_first.Walks(search, walks)
        for _ in going.rounds(meter, nodes_a_step=1000):
            yield from paths
            if not is_compiled and going.nodes >= each_interpreted and not going.is_over:
                meter.wait_for(_compiled)
                is_compiled = True

    def _take_boards(self, path: kernel.Path) -> list[tuple[int, ...]]:
        """The fills that the path has kept, which makes room for more."""
        size = len(self._order)
        step_of = {cell: step for step, cell in enumerate(self._order)}
        written = path.totals[WRITTEN]
        path.totals[WRITTEN] = 0
        by_cell = [
            path.fills[step_of[cell] : written : size] if cell in step_of else repeat(given or 0)
            for cell, given in enumerate(self._fill.givens)
        ]
        return list(zip(*by_cell))

    def tallies(self, request: Request, meter: Meter) -> Iterator[Tally]:
        """What is found of one part, bit by bit. Each core takes a share of the part."""
        paths = [self._path(fills=1, stops_when_full=False) for _ in range(request.budget.cores)]
        for path in self._rounds(paths, request.settings.part, meter):
            for example in self._take_boards(path):
                yield Tally(path.totals[FILLS] * self._class_size, example)
            path.totals[FILLS] = 0

    def fills(self, request: Request, meter: Meter, is_one_enough: bool) -> Iterator[list[tuple[int, ...]]]:
        """Some at a time. A listing keeps to one core, so that its order is the same on every machine."""
        cores = request.budget.cores if is_one_enough else 1
        at_once = 1 if is_one_enough else _FILLS_AT_ONCE
        paths = [self._path(at_once, stops_when_full=True) for _ in range(cores)]
        for path in self._rounds(paths, (0, 1), meter):
            if path.totals[WRITTEN]:
                yield self._take_boards(path)


def _has_equations(problem: FillProblem) -> bool:
    """With no equation to follow, a fixed order of blanks loses to propagation."""
    fill = as_linear_fill(problem)
    return fill is not None and bool(fill.equations)


def _is_linear(problem: FillProblem) -> bool:
    return as_linear_fill(problem) is not None


def _outlook(problem: FillProblem, request: Request) -> Outlook | None:
    """With no equation, it is worth while only to go through all the fills of few blanks."""
    is_few = problem.givens.count(None) <= _MOST_BLANKS_WITHOUT_EQUATIONS
    wants_all = request.settings.wanted is not Wanted.OPTIMUM and not request.settings.most_answers
    return Outlook.GOOD if _has_equations(problem) or (wants_all and is_few) else None


def is_suited(problem: FillProblem, request: Request) -> bool:
    """Whether it is the way to search for these fills."""
    return totals.NAME not in request.settings.left_out and _has_equations(problem)


def find_fill(problem: FillProblem, request: Request, meter: Meter) -> tuple[int, ...] | None:
    """A fill, or None. Where the rules are no sums, as a limit on a cost may not be, it backtracks."""
    if not is_suited(problem, request):
        return next(backtrack.fills(problem, request, meter), None)
    batches = Counter(problem, by_symmetry=True).fills(request, meter, is_one_enough=True)
    return next(chain.from_iterable(batches), None)


def solve(problem: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """A fill, and then cheaper ones until none is left."""
    return descend(problem, request, lambda question: find_fill(question, request, meter))


def every_fill(problem: FillProblem, request: Request, meter: Meter) -> Iterator[list[tuple[int, ...]]]:
    """Some at a time."""
    return Counter(problem, by_symmetry=False).fills(request, meter, is_one_enough=False)


def list_answers(problem: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Every fill. Where only a few are wanted, they come one by one."""
    batches = every_fill(problem, request, meter)
    return listed(
        map(Fill, chain.from_iterable(batches)) if request.settings.most_answers else map(Fills, batches)
    )


def count(problem: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Tallies that add up to the fills in the share `settings.part`."""
    yield from Counter(problem, by_symmetry=True).tallies(request, meter)
    yield Complete()


ENGINE = Engine(
    solve=solve,
    list_answers=list_answers,
    count=count,
    needs=[Need(_is_linear, "it needs rules that are sums")],
    relies_on=[totals.NAME],
    outlook=_outlook,
    outdone_by=["lo-shu"],
)
