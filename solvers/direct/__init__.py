"""The `direct` back end: searches that share no encoding with the models, and so can check them."""

from collections.abc import Iterator

from gridproof.models.errors import Unsupported
from gridproof.models.findings import Complete, Fill, Finding, Plan
from gridproof.models.orderings import count_orderings
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.shifts import find_shifts
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search import backtrack, breadth_first
from gridproof.solvers.search.drivers import argued, deepen, descend
from gridproof.solvers.search.plans import DepthFirst
from gridproof.solvers.special.shifts.exact import MOST_MOVES, ShiftSearch
from gridproof.solvers.special.sums import lo_shu
from gridproof.solvers.special.sums.counter import Counter
from gridproof.solvers.special.sums.linear_fill import as_linear_fill
from gridproof.solvers.special.swaps.exact import SwapSearch

_MOST_FILL_CELLS = 2500
_MOST_MOVES_BY_CELLS = 2_000_000
_MOST_STORED = 3_000_000  # about 400 MB
_FEW_STORED, _FEW_CELLS = 5_000, 16


def _refuse_if_large(problem: Problem) -> None:
    if isinstance(problem, FillProblem) and problem.shape.size > _MOST_FILL_CELLS:
        raise Unsupported(f"the board has more than {_MOST_FILL_CELLS:,} cells")
    if isinstance(problem, MoveProblem) and len(problem.moves) * problem.shape.size > _MOST_MOVES_BY_CELLS:
        raise Unsupported(
            f"{len(problem.moves):,} moves on {problem.shape.size:,} cells are too many to search"
        )


def _fills(problem: FillProblem, options: Options, is_one_enough: bool = False) -> Iterator[tuple[int, ...]]:
    if not options.plain and lo_shu.applies(problem):
        return lo_shu.fills(problem)
    # With no equation to follow, a fixed order of blanks loses to propagation.
    if not options.plain and (fill := as_linear_fill(problem)) and fill.equations:
        return Counter(fill, by_symmetry=is_one_enough).fills(options, is_one_enough)
    return backtrack.fills(problem, options)


def _find_fill(problem: FillProblem, options: Options) -> tuple[int, ...] | None:
    return next(_fills(problem, options, is_one_enough=True), None)


def _shortest_plan(problem: MoveProblem, options: Options, bound: int) -> Iterator[Finding]:
    """Breadth-first while the boards fit in memory, as only that can show impossibility; then IDA*."""
    problem = problem if options.plain else merge_classes(problem)
    meter = Meter(options.effort)
    if problem.shape.size <= _FEW_CELLS and count_orderings(problem.start) <= _FEW_STORED:
        yield from breadth_first.search(problem, options, meter, _MOST_STORED, bound)
        return
    search = DepthFirst(problem, options.plain, meter)
    shifts = None if options.plain else find_shifts(problem)
    meets_in_middle = only_goal(problem) is not None and problem.shape.size <= 16
    is_solvable = options.is_solvable or (shifts is not None and shifts.is_free)  # no argument was against it
    is_brief = is_solvable or (search.is_guided and not meets_in_middle and problem.guard is None)
    most = min(_FEW_STORED if is_brief else _MOST_STORED, 40 * _MOST_STORED // problem.shape.size)
    if (explored := (yield from breadth_first.search(problem, options, meter, most, bound))) is None:
        return
    by_shifts = ShiftSearch.of(problem, options.cores) if shifts else None
    by_swaps = None if options.plain else SwapSearch.of(problem, options.cores)

    def find_plan(problem: MoveProblem, length: int, options: Options) -> tuple[str, ...] | None:
        if by_shifts and length <= MOST_MOVES:
            return by_shifts.find(length, meter)
        return by_swaps.find(length, meter) if by_swaps else next(search.plans(length), None)

    yield from deepen(problem, options, explored, find_plan, _find_fill)


def solve(problem: Problem, options: Options) -> Iterator[Finding]:
    _refuse_if_large(problem)
    if (bound := (yield from argued(problem, options))) is None:
        return
    if isinstance(problem, FillProblem):
        yield from descend(problem, options, _find_fill)
    else:
        yield from _shortest_plan(problem, options, bound)


def list_answers(problem: Problem, options: Options) -> Iterator[Finding]:
    _refuse_if_large(problem)
    if (yield from argued(problem, options)) is None:
        return
    if isinstance(problem, FillProblem):
        yield from map(Fill, _fills(problem, options))
    else:
        yield from map(
            Plan, DepthFirst(problem, options.plain, Meter(options.effort)).plans(options.max_moves or 0)
        )
    yield Complete()


def tally(problem: FillProblem, options: Options) -> Iterator[Finding]:
    """Count the fills without listing them."""
    if (fill := as_linear_fill(problem)) is None:
        raise Unsupported("only fills under linear rules are counted without a list")
    if (yield from argued(problem, options)) is not None:
        yield from Counter(fill, by_symmetry=True).tallies(options)
        yield Complete()
