"""The table of methods. A back end runs the first of its methods that serves a request and takes the problem.

So a special method stands above the general one that it speeds up. `gridproof.solvers.portfolio` says when
each back end gets its turn.
"""

from collections.abc import Iterator
from functools import partial

from gridproof.models.findings import Finding
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import (
    arcs,
    arrangement,
    classes,
    cuts,
    distance,
    group,
    order,
    parity,
    totals,
)
from gridproof.solvers import cpsat, sat
from gridproof.solvers.method import Method, Yields
from gridproof.solvers.needs import (
    BARE_TARGET,
    DISTINCT,
    FILL,
    FREE_SHIFTS,
    HAS_COST,
    MOVES,
    SEARCHABLE,
    UNIT_COSTS,
    cells_up_to,
)
from gridproof.solvers.options import Options
from gridproof.solvers.search import backtrack, breadth_first, cheapest, enumeration, exact, factor, plans
from gridproof.solvers.special.shifts import construction as shift_construction
from gridproof.solvers.special.shifts import exact as shift_search
from gridproof.solvers.special.sums import counter, lo_shu, local, squares
from gridproof.solvers.special.swaps import beam as swap_beam
from gridproof.solvers.special.swaps import construction as swap_construction
from gridproof.solvers.special.swaps import exact as swap_search

CPSAT = "cpsat"
SAT = "sat"
DIRECT = "direct"  # searches that share no encoding with the models, and so can check them
CONSTRUCTIVE = "constructive"  # an answer with no search
LOCAL = "local"  # quick answers to large puzzles
ANYTIME = "anytime"  # ever better answers and bounds, on every core

ANSWERS, OPTIMUM, LIST, COUNT = Yields.ANSWERS, Yields.OPTIMUM, Yields.LIST, Yields.COUNT

_BUILDABLE = [MOVES, BARE_TARGET, cells_up_to(40_000)]  # the plan for a 200×200 board has millions of moves
_PLANNABLE = [MOVES, SEARCHABLE]
_BY_LENGTH = [*_PLANNABLE, UNIT_COSTS]
_FILLABLE = [FILL, cells_up_to(2500)]

_FOR_SWAPS = [classes.NAME, cuts.NAME, totals.NAME]
_FOR_SHIFTS = [arcs.NAME, distance.NAME, order.NAME]
_FOR_ANY_MOVES = [*_FOR_SWAPS, distance.NAME, order.NAME, parity.NAME]
_by_sums = partial(Method, relies_on=[totals.NAME], reduces=True)
_lo_shu = partial(_by_sums, name="lo-shu")
_counter = partial(_by_sums, name="counter")
_enumeration = partial(_by_sums, name="enumeration")

# To see whether the goal can be laid out at all, the general search borrows the quickest search for a fill.
_solve_compiled = partial(exact.solve, find_fill=counter.find_fill)
_solve_any_moves = partial(plans.solve, find_fill=counter.find_fill)
_solve_any_costs = partial(cheapest.solve, find_fill=counter.find_fill)


def _solve_anytime(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Its many planners are imported late, as only a worker runs them."""
    from gridproof.solvers import team

    return team.solve(problem, options)


METHODS = [
    Method(CPSAT, OPTIMUM, cpsat.solve),
    Method(CPSAT, LIST, cpsat.list_answers),
    Method(CPSAT, Yields.PLANS, cpsat.list_plans, [MOVES]),
    Method(SAT, OPTIMUM, sat.solve),
    Method(SAT, LIST, sat.list_answers),
    Method(SAT, Yields.PLANS, sat.list_plans, [MOVES]),
    # Fills
    Method(CONSTRUCTIVE, ANSWERS, squares.solve, [FILL, squares.EMPTY_SQUARE], at_once=FILL),
    _by_sums(LOCAL, ANSWERS, local.solve, [FILL, DISTINCT, local.EQUALITIES]),
    _lo_shu(DIRECT, OPTIMUM, lo_shu.solve, [FILL, lo_shu.MAGIC_3X3]),
    _lo_shu(DIRECT, LIST, lo_shu.list_answers, [FILL, lo_shu.MAGIC_3X3]),
    _enumeration(DIRECT, OPTIMUM, enumeration.solve, [FILL, HAS_COST, enumeration.SMALL]),
    _counter(DIRECT, OPTIMUM, counter.solve, [FILL, counter.EQUATIONS]),
    _counter(DIRECT, LIST, counter.list_answers, [FILL, counter.EQUATIONS]),
    _counter(DIRECT, COUNT, counter.count, [FILL, counter.COUNTABLE]),
    _enumeration(DIRECT, OPTIMUM, enumeration.solve, [FILL, enumeration.SMALL]),
    _enumeration(DIRECT, LIST, enumeration.list_answers, [FILL, enumeration.SMALL]),
    _enumeration(DIRECT, COUNT, enumeration.count, [FILL, enumeration.SMALL]),
    Method(DIRECT, OPTIMUM, backtrack.solve, _FILLABLE),
    Method(DIRECT, LIST, backtrack.list_answers, _FILLABLE),
    # Moves
    Method(
        CONSTRUCTIVE,
        ANSWERS,
        shift_construction.solve,
        [*_BUILDABLE, FREE_SHIFTS],
        relaxes=True,
        at_once=cells_up_to(900),
    ),
    Method(
        CONSTRUCTIVE,
        ANSWERS,
        swap_construction.solve,
        [*_BUILDABLE, swap_construction.CONNECTED],
        relaxes=True,
    ),
    Method(
        CONSTRUCTIVE,
        ANSWERS,
        factor.solve,
        [*_BUILDABLE, factor.FITS],
        relies_on=[group.NAME],
        relaxes=True,
        in_anytime=True,
    ),
    Method(LOCAL, ANSWERS, swap_beam.solve, [MOVES, swap_beam.SUMS], reduces=True, relies_on=_FOR_SWAPS),
    Method(
        ANYTIME,
        OPTIMUM,
        _solve_anytime,
        [MOVES],
        reduces=True,
        relies_on=[*_FOR_ANY_MOVES, *_FOR_SHIFTS, group.NAME, arrangement.NAME],
    ),
    Method(
        DIRECT,
        OPTIMUM,
        breadth_first.solve,
        [MOVES, UNIT_COSTS, breadth_first.FEW_BOARDS],
        name="breadth-first",
        relies_on=[classes.NAME],
        reduces=True,
        at_once=breadth_first.TINY,
    ),
    Method(
        DIRECT,
        OPTIMUM,
        shift_search.solve,
        [*_BY_LENGTH, shift_search.FITS],
        "shift-search",
        _FOR_SHIFTS,
        reduces=True,
    ),
    Method(
        DIRECT,
        OPTIMUM,
        swap_search.solve,
        [*_PLANNABLE, swap_search.FITS],
        "swap-search",
        [*_FOR_SWAPS, order.NAME],
        reduces=True,
    ),
    Method(
        DIRECT,
        OPTIMUM,
        _solve_compiled,
        [*_PLANNABLE, exact.FITS],
        "pattern-search",
        _FOR_ANY_MOVES,
        reduces=True,
    ),
    Method(DIRECT, OPTIMUM, _solve_any_moves, _BY_LENGTH),
    Method(DIRECT, OPTIMUM, _solve_any_costs, _PLANNABLE, at_once=breadth_first.TINY),
    Method(DIRECT, LIST, plans.list_answers, _BY_LENGTH),
    Method(DIRECT, LIST, cheapest.list_answers, _PLANNABLE),
    Method(DIRECT, Yields.PLANS, cheapest.list_plans, _PLANNABLE),
]


SLOW_IMPORTS = {CPSAT: cpsat.load}  # half a second, in which another back end may well finish


def load_libraries(backend: str) -> None:
    """Import now what the back end would import on its first run."""
    if backend == CPSAT:
        cpsat.load()
    elif backend == SAT:
        sat.load()
