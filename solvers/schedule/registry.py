"""The table of engines. Of two that are due for a turn, the one that stands first goes first.

An entry holds only what must be known before the engine's module is imported. So a command imports little,
and a board that is too large for every engine is refused before any worker starts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pkgutil import resolve_name
from typing import Any

from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.problem import Problem
from gridproof.models.rationals import RationalProblem, require_integers
from gridproof.solvers.request import AUTO, Request, Settings, Wanted
from gridproof.solvers.schedule.engine import (
    FEW_STEP_CLAUSES,
    FILL,
    MOVES,
    SEARCHABLE,
    TINY,
    Engine,
    Need,
    cells_up_to,
    first_unmet,
)
from gridproof.solvers.schedule.meter import Outlook

CPSAT = "cpsat"
SAT = "sat"
DIRECT = "direct"  # searches that share no encoding with the models, and so can check them
CONSTRUCTIVE = "constructive"  # an answer with no search
LOCAL = "local"  # quick answers to large puzzles whose rules are sums
ANYTIME = "anytime"  # ever cheaper plans
BACKENDS = (AUTO, CPSAT, SAT, DIRECT, CONSTRUCTIVE)  # those that a user may ask for
PROVE_NOTHING = (CONSTRUCTIVE, LOCAL, ANYTIME)

_imported = cache(resolve_name)


@dataclass(frozen=True)
class Registered:
    """`place` is where the engine stands, below the package `gridproof`. Results credit its `backend`."""

    name: str
    backend: str
    place: str
    needs: Sequence[Need] = ()  # those that take no time to test
    at_once: Need | None = None  # where this holds, it ends sooner than a worker could start
    is_one_shot: bool = False  # it cannot pause, and so is best given a worker of its own

    @property
    def engine(self) -> Engine:
        engine: Engine = _imported(f"gridproof.{self.place if ':' in self.place else self.place + ':ENGINE'}")
        return engine

    @property
    def proves(self) -> bool:
        """Whether it can show that there is no answer, or no better one."""
        return self.backend not in PROVE_NOTHING

    def refusal(self, problem: Any, request: Request) -> str | None:
        """Why the engine cannot serve the request, if it cannot."""
        unmet = first_unmet(self.needs, problem)
        if unmet:
            return unmet.refusal
        if self.engine.run_for(request.settings.wanted) is None:
            return "it finds one answer, and cannot list them all"
        if not request.settings.left_out.isdisjoint(self.engine.relies_on):
            return "--without leaves it no engine"
        unmet = first_unmet(self.engine.needs, problem)
        return unmet.refusal if unmet else None

    def outlook_on(self, problem: Any, request: Request) -> Outlook | None:
        """Its chances before it begins. None if it cannot serve the request, or is not worth a turn."""
        if self.refusal(problem, request):
            return None
        outlook = self.engine.outlook
        return outlook if isinstance(outlook, Outlook) else outlook(problem, request)


_MOVABLE = [MOVES, cells_up_to(40_000)]  # the plan for a 200×200 board has millions of moves
_SEARCHABLE = [*_MOVABLE, SEARCHABLE]
_FILLABLE = [FILL, cells_up_to(2500)]
_MODELLED = [cells_up_to(40_000), FEW_STEP_CLAUSES]
_FACTORABLE = Need(
    cells_up_to(256).holds,
    "past 256 cells it needs swaps that connect up to 2,500, or shifts of every line of up to 40,000",
)

ENGINES = [
    # Fills
    Registered("squares", CONSTRUCTIVE, "solvers.fill.sums.squares", [FILL], at_once=FILL),
    Registered("value-swaps", LOCAL, "solvers.fill.sums.local", [FILL, cells_up_to(65_536)]),
    Registered("lo-shu", DIRECT, "solvers.fill.sums.lo_shu", _FILLABLE, at_once=TINY),
    Registered("set-count", DIRECT, "solvers.fill.sets.engines:COUNT", [FILL, cells_up_to(36)]),
    Registered("counter", DIRECT, "solvers.fill.sums.counter", [FILL]),
    Registered("enumeration", DIRECT, "solvers.fill.enumeration", [FILL]),
    Registered("set-search", DIRECT, "solvers.fill.sets.engines:SEARCH", [FILL, cells_up_to(64)]),
    Registered("backtracking", DIRECT, "solvers.fill.backtrack", _FILLABLE),
    # Exact searches for plans
    Registered("dijkstra", DIRECT, "solvers.moves.exact.dijkstra", _SEARCHABLE),
    Registered("shift-search", DIRECT, "solvers.moves.shifts.exact", _SEARCHABLE),
    Registered("swap-search", DIRECT, "solvers.moves.swaps.exact", _SEARCHABLE),
    Registered("pattern-search", DIRECT, "solvers.moves.exact.pattern_search", _SEARCHABLE),
    Registered("goal-search", DIRECT, "solvers.moves.exact.goal_search", [MOVES, cells_up_to(2500)]),
    Registered("glance", DIRECT, "solvers.moves.exact.deepening:GLANCE", [MOVES, cells_up_to(10_000)]),
    Registered("breadth-first", DIRECT, "solvers.moves.exact.breadth_first", _SEARCHABLE, at_once=TINY),
    Registered("deepening", DIRECT, "solvers.moves.exact.deepening", _SEARCHABLE),
    Registered("a-star", DIRECT, "solvers.moves.exact.cheapest", _SEARCHABLE, at_once=TINY),
    # Plans that are built
    Registered("shift-sort", CONSTRUCTIVE, "solvers.moves.shifts.construction", _MOVABLE, cells_up_to(900)),
    Registered("swap-sort", CONSTRUCTIVE, "solvers.moves.swaps.construction", [MOVES, cells_up_to(2500)]),
    Registered("product", CONSTRUCTIVE, "solvers.moves.factor.planner:CONSTRUCTION", [MOVES, _FACTORABLE]),
    # Short plans
    Registered("swap-beam", LOCAL, "solvers.moves.swaps.beam", [MOVES, cells_up_to(10_000)]),
    Registered("colour-beam", ANYTIME, "solvers.moves.shifts.planners:COLOURS", [MOVES, cells_up_to(2500)]),
    Registered("shift-beam", ANYTIME, "solvers.moves.shifts.planners:BEAM", [MOVES, cells_up_to(2500)]),
    Registered("weaving", ANYTIME, "solvers.moves.shifts.planners:WEAVING", [MOVES, cells_up_to(2500)]),
    Registered("route-beam", ANYTIME, "solvers.moves.route.planner", [MOVES, cells_up_to(1600)]),
    Registered("fitted-beam", ANYTIME, "solvers.moves.fitted.planner", [MOVES, cells_up_to(256)]),
    Registered("self-play", ANYTIME, "solvers.moves.fitted.planner:SELF_PLAY", [MOVES, cells_up_to(256)]),
    Registered("round-trips", ANYTIME, "solvers.moves.factor.gap", [MOVES, cells_up_to(256)]),
    Registered("factorising", ANYTIME, "solvers.moves.factor.planner", [MOVES, cells_up_to(256)]),
    Registered("layouts", ANYTIME, "solvers.moves.route.layouts", [MOVES, cells_up_to(900)]),
    # Models
    Registered(SAT, SAT, "solvers.backends.sat", [FEW_STEP_CLAUSES], is_one_shot=True),
    Registered(CPSAT, CPSAT, "solvers.backends.cpsat", _MODELLED, is_one_shot=True),
    Registered("sat-routes", SAT, "solvers.backends.sat:ROUTES", [MOVES, FEW_STEP_CLAUSES], is_one_shot=True),
    Registered("cpsat-routes", CPSAT, "solvers.backends.cpsat:ROUTES", [MOVES, *_MODELLED], is_one_shot=True),
]


_RATIONAL = Registered("elimination", DIRECT, "solvers.fill.rational")


def require_backend(name: str) -> str:
    """The name, if a user may ask for it."""
    if name not in BACKENDS:
        raise InputError(f"unknown back end {clipped(repr(name))}; {suggest(str(name), BACKENDS)}")
    return name


def allowed_by(settings: Settings) -> list[Registered]:
    """The entries of the back end that is asked for, or under `auto` of all, but for those left out."""
    return [
        entry
        for entry in ENGINES
        if settings.backend in (AUTO, entry.backend)
        and settings.without.isdisjoint([entry.name, entry.backend])
    ]


def entries_for(problem: Problem, settings: Settings) -> list[Registered]:
    """Those that are allowed. The table's engines search integers, so the rationals have their own."""
    if not isinstance(problem, RationalProblem):
        return allowed_by(settings)
    if settings.backend not in (AUTO, DIRECT):
        require_integers(problem, f"the {settings.backend} back end, which searches integers, cannot take it")
    return [replace(_RATIONAL, at_once=FILL) if settings.wanted is Wanted.OPTIMUM else _RATIONAL]


def refusal_by(entries: Sequence[Registered], problem: Any, request: Request, met: Mapping[str, str]) -> str:
    """Why none of these engines serves the request. `met` has the limits that back ends came to as they ran.

    Any other back end speaks through its most general engine for this kind of puzzle, which stands last.
    """
    reasons: dict[str, str | None] = {}
    for entry in entries:
        is_of_other_kind = first_unmet([need for need in entry.needs if need in (FILL, MOVES)], problem)
        is_named = entry.backend in (*BACKENDS, request.settings.backend)
        if is_named and not (is_of_other_kind and entry.backend in reasons):
            reasons[entry.backend] = entry.refusal(problem, request)
    refusals = [
        f"the {backend} back end cannot take this puzzle: {reason}"
        for backend, reason in {**reasons, **met}.items()
        if reason
    ]
    return "; ".join(refusals) or "--without leaves no engine that takes this puzzle"
