"""The choice that `auto` makes among the back ends, by the structure of the problem."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from gridproof.models.findings import Fill, Finding
from gridproof.models.orderings import count_orderings
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.rules import tree
from gridproof.models.structure.linear import swap_sums
from gridproof.models.structure.shifts import find_shifts
from gridproof.models.structure.tiles import all_cells_differ
from gridproof.runtime import kernels
from gridproof.solvers import constructive, direct
from gridproof.solvers.backends import BACKENDS, CONSTRUCTIVE, CPSAT, DIRECT, SAT, Backend, Lanes
from gridproof.solvers.options import Options
from gridproof.solvers.special.sums import squares
from gridproof.solvers.special.swaps.exact_kernel import MOST_SWAPS

ANYTIME = Backend("anytime", "gridproof.solvers.special.shifts.anytime:solve")
LOCAL_FILLS = Backend("local", "gridproof.solvers.special.sums.local:solve")
LOCAL_SWAPS = Backend("local", "gridproof.solvers.special.swaps.beam:solve")
COUNTER = replace(DIRECT, list_answers="gridproof.solvers.direct:tally")

_QUICK, _GLANCE = replace(DIRECT, effort=20_000), replace(DIRECT, effort=5000)
_FEW_BLANKS, _MANY_BLANKS = 16, 1000  # between these, local search and the models both have a chance
_FEW_CELLS, _MANY_CELLS = 9, 144  # the same for swaps
_LOCAL_EFFORTS = 200_000, 10_000_000  # at order 9, half a second and twenty
_CELLS_AT_ONCE = 900
_BOARDS_AT_ONCE, _MOVES_AT_ONCE, _NODES_AT_ONCE = 2000, 100, 300
_TIME_TO_BEGIN = 0.5


def _side_by_side(first: list[Backend], second: list[Backend], options: Options) -> Lanes:
    return [first, second] if options.cores > 1 else [first + second]


def _is_built_at_once(problem: Problem) -> bool:
    shifts = find_shifts(problem) if problem.shape.size <= _CELLS_AT_ONCE else None
    return shifts is not None and shifts.is_free


def _for_moves(problem: MoveProblem, options: Options, is_plain: bool) -> Lanes:
    shape = problem.shape
    if not is_plain and 1 not in (shape.height, shape.width) and (shifts := find_shifts(problem)):
        # One lane, since `anytime` uses every core. Where lines are not free, the board may be unsolvable.
        if not shifts.is_free:
            return [[_GLANCE, ANYTIME, DIRECT]]
        return [[ANYTIME] if _is_built_at_once(problem) else [CONSTRUCTIVE, ANYTIME]]
    if is_plain or shape.size <= _FEW_CELLS or not swap_sums(problem):
        return _side_by_side([CONSTRUCTIVE, DIRECT], [SAT, CPSAT], options)
    if shape.size > _MANY_CELLS:
        return [[LOCAL_SWAPS, DIRECT]]
    # Plans and bounds by turns, so that a run that is cut short has both.
    brief, longer = (replace(LOCAL_SWAPS, effort=effort) for effort in (500, 30 * shape.size**2))
    compiled = [replace(DIRECT, effort=2_000_000)] * (len(problem.moves) <= MOST_SWAPS)
    return _side_by_side([brief, *compiled, longer, DIRECT], [SAT, CPSAT], options)


def _for_fills(problem: FillProblem, options: Options, is_plain: bool) -> Lanes:
    blanks = problem.givens.count(None)
    if is_plain or blanks <= _FEW_BLANKS or not all_cells_differ(problem):
        return [[_QUICK, SAT], [CPSAT, DIRECT]] if options.cores > 1 else [[_QUICK, CPSAT, SAT, DIRECT]]
    brief, long = (replace(LOCAL_FILLS, effort=effort) for effort in _LOCAL_EFFORTS)
    if blanks > _MANY_BLANKS:
        return [[brief, replace(DIRECT, effort=500), LOCAL_FILLS, CPSAT, SAT, DIRECT]]
    if options.cores == 1:
        return [[brief, _QUICK, long, CPSAT, SAT, DIRECT]]
    return [[long, _QUICK, SAT], [_QUICK, CPSAT, DIRECT]]


def choose_lanes(name: str, problem: Problem, options: Options, listing: bool) -> Lanes:
    if name != "auto":
        return [[BACKENDS[name]]]
    if isinstance(problem, MoveProblem):
        return _for_moves(problem, options, listing or options.plain)
    if listing and options.cores > 1:
        return [[DIRECT], [CPSAT, SAT]]  # SAT is solved afresh for every fill, so it comes last
    return _for_fills(problem, options, listing or options.plain)


def _is_searched_at_once(problem: Problem, options: Options) -> bool:
    """So few boards and so short rules that even a search that nothing can stop takes only milliseconds."""
    if not isinstance(problem, MoveProblem) or problem.shape.size > _FEW_CELLS or options.effort:
        return False
    if len(problem.allowed) > _MOVES_AT_ONCE or not tree.is_within(problem.tests, _NODES_AT_ONCE):
        return False
    return count_orderings(merge_classes(problem).start) <= _BOARDS_AT_ONCE


def at_once(name: str, problem: Problem, options: Options) -> Iterator[tuple[str, Finding]]:
    """What is found sooner than a worker starts, so that even the shortest time limit has an answer."""
    may_build = name in ("auto", CONSTRUCTIVE.name) and not options.plain
    if may_build and isinstance(problem, FillProblem) and squares.is_empty_square(problem):
        yield from ((CONSTRUCTIVE.name, Fill(board)) for board in islice(squares.fills(problem), 1))
    elif may_build and name == "auto" and _is_searched_at_once(problem, options):
        yield from ((DIRECT.name, finding) for finding in direct.solve(problem, options))
    elif may_build and _is_built_at_once(problem):
        yield from ((CONSTRUCTIVE.name, finding) for finding in constructive.solve(problem, options))


def first_run_allowance(lanes: Lanes) -> float:
    """Extra seconds while a kernel is missing, so that even a very short run gets as far as compiling it."""
    if not any(ANYTIME in lane for lane in lanes):
        return 0
    from gridproof.solvers.special.shifts.beam_kernel import advance

    return 0 if kernels.is_cached(advance) else _TIME_TO_BEGIN
