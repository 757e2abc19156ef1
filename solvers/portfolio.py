"""The only place that chooses among methods.

A back end that is asked for by name runs alone. Under `auto`, the structure of the problem decides which back
ends get a turn, in which order, and with what effort. Within a back end, the order of the table decides.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf

from gridproof.models.errors import InputError, Unsupported, clipped, suggest
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.structure.goal import goal_is_target
from gridproof.models.structure.linear import has_few_equations
from gridproof.models.structure.tiles import is_mostly_distinct
from gridproof.runtime import kernels
from gridproof.solvers.method import Method, Yields
from gridproof.solvers.methods import ANYTIME, CONSTRUCTIVE, CPSAT, DIRECT, LOCAL, METHODS, SAT
from gridproof.solvers.needs import FREE_SHIFTS
from gridproof.solvers.options import Options
from gridproof.solvers.search import enumeration
from gridproof.solvers.special.shifts import beam_kernel
from gridproof.solvers.special.swaps import exact as swap_search

AUTO = "auto"
NAMES = (AUTO, CPSAT, SAT, DIRECT, CONSTRUCTIVE)  # those that a user may ask for

_HEAD_START = 0.3  # seconds for the direct solvers, which settle most small boards before a model could load
_PATIENCE = 3.0  # seconds without a plan, after which a board may well have none
_MOST_BOARDS_AT_A_GLANCE = 2000  # in Python, which settles an easy board before a kernel could load
_WORK_OF_A_GLANCE = 400_000  # boards times moves times cells: about a tenth of a second
_TIME_TO_BEGIN = 0.5  # seconds in which a worker gets as far as compiling

_FEW_BLANKS, _MANY_BLANKS = 16, 1000  # between these, local search and the models both have a chance
_FEW_CELLS, _MANY_CELLS = 9, 144  # the same for swaps
_MOST_BLANKS_COUNTED_ALONE = 25  # with more, a model's propagation may beat the counter's fixed order


@dataclass(frozen=True)
class Turn:
    """A back end's turn: the methods to choose from, and a limit on the steps of each search."""

    backend: str
    methods: Sequence[Method]
    effort: int | None = None
    patience: float = inf  # see `Options`
    cores: int | None = None  # if it is to leave some to another lane
    why_empty: str = "it finds one plan, and cannot list them all"

    def choose(self, problem: Problem) -> Method:
        """The first method that takes the problem. Raises Unsupported, for the one that came nearest."""
        for method in self.methods:
            if method.takes(problem):
                return method
        if not self.methods:
            raise Unsupported(self.why_empty)
        nearest = max(self.methods, key=lambda method: method.needs_met(problem))
        raise Unsupported(nearest.needs[nearest.needs_met(problem)].refusal)

    def takes(self, problem: Problem) -> bool:
        """Whether one of its methods does."""
        return any(method.takes(problem) for method in self.methods)


Lane = list[Turn]
"""Each turn begins when the one before it gives up."""


@dataclass(frozen=True)
class Schedule:
    """Lanes that run side by side, each in a worker."""

    lanes: Sequence[Lane]
    head_start: float = _HEAD_START  # of each lane on the next
    extra_seconds: float = 0.0  # beyond the time limit


def require_backend(name: str) -> str:
    """The name, if a user may ask for it."""
    if name not in NAMES:
        raise InputError(f"unknown back end {clipped(repr(name))}; {suggest(str(name), NAMES)}")
    return name


def finds_only_answers(backend: str | None) -> bool:
    """Whether the back end is one of the quick ones, which never claim that an answer is the best."""
    return {method.yields for method in METHODS if method.backend == backend} == {Yields.ANSWERS}


@dataclass(frozen=True)
class Portfolio:
    """The choices for one problem. `backend` is a back end's name, or `auto`."""

    backend: str
    problem: Problem
    options: Options
    wanted: Yields = Yields.OPTIMUM

    def _turn(self, backend: str, effort: int | None = None) -> Turn:
        own = [method for method in METHODS if method.backend == backend]
        turn = Turn(backend, [method for method in own if method.serves(self.wanted, self.options)], effort)
        return replace(turn, why_empty="--without leaves it no method") if self.options.without else turn

    def _has(self, backend: str) -> bool:
        return self._turn(backend).takes(self.problem)

    def is_able(self) -> bool:
        """Whether any method that may be used yields what is wanted of the problem."""
        backends = {method.backend for method in METHODS} if self.backend == AUTO else {self.backend}
        return any(self._has(backend) for backend in backends)

    def at_once(self) -> Turn | None:
        """A turn that is over sooner than a worker starts, so that the shortest time limit has an answer.

        It runs in the caller's process, where nothing can stop it.
        """
        if self.options.plain or self.backend not in (AUTO, CONSTRUCTIVE):
            return None
        may_search = self.backend == AUTO and self.options.effort is None
        for backend in [DIRECT, CONSTRUCTIVE] if may_search else [CONSTRUCTIVE]:
            for method in self._turn(backend).methods:
                if method.at_once and method.takes(self.problem) and method.at_once.holds(self.problem):
                    return Turn(backend, [method])
        return None

    def schedule(self, after: Turn | None = None) -> Schedule:
        """What to run in workers, if the turn that was taken at once has not settled the problem."""
        if self.backend != AUTO:
            return Schedule([[self._turn(self.backend)]])
        is_built = after is not None and after.backend == CONSTRUCTIVE
        quick = [method for method in self._turn(CONSTRUCTIVE).methods if not method.in_anytime]
        construction = Turn(CONSTRUCTIVE, quick)
        building = [construction] if construction.takes(self.problem) and not is_built else []
        if isinstance(self.problem, MoveProblem):
            return self._for_moves(self.problem, building)
        if self.wanted is Yields.COUNT:
            return self._for_a_count(self.problem)
        # A plain run is to fill the board by search.
        return self._for_fills(self.problem, [] if self.options.plain else building)

    def _side_by_side(self, first: Lane, second: Lane) -> Schedule:
        if self.options.cores == 1:
            return Schedule([first + second])
        # A local search has to load its kernel before it can begin.
        return Schedule([first, second], 2 * _HEAD_START if first[0].backend == LOCAL else _HEAD_START)

    def _searches_for_plans(self, problem: MoveProblem) -> Lane:
        """Only a search of all its boards shows that some puzzles have no plan, so that gets turns too."""
        turn = self._turn
        anytime = turn(ANYTIME)
        work_of_a_board = max(1, len(problem.moves) * problem.shape.size)
        glance = turn(DIRECT, effort=min(_MOST_BOARDS_AT_A_GLANCE, 1 + _WORK_OF_A_GLANCE // work_of_a_board))
        return [
            glance,
            replace(anytime, patience=_PATIENCE),
            turn(DIRECT, effort=1_000_000),
            anytime,
            turn(DIRECT),
        ]

    def _for_moves(self, problem: MoveProblem, building: Lane) -> Schedule:
        turn = self._turn
        models = [turn(SAT), turn(CPSAT)]
        if not self._has(ANYTIME):
            return self._side_by_side([*building, turn(DIRECT)], models)
        if goal_is_target(problem):  # the anytime search uses every core, so it has no rival
            if not FREE_SHIFTS.holds(problem):
                return Schedule([[*building, *self._searches_for_plans(problem)]])
            extra_seconds = 0.0 if kernels.is_cached(beam_kernel.advance) else _TIME_TO_BEGIN
            return Schedule([[*building, turn(ANYTIME)]], extra_seconds=extra_seconds)
        if not self._has(LOCAL):
            return self._side_by_side([*building, *self._searches_for_plans(problem)], models)
        if problem.is_restricted and problem.shape.size > _FEW_CELLS:  # the beam for sums may well be stuck
            tries = [*building, turn(LOCAL, effort=30 * problem.shape.size**2)]
            return self._side_by_side([*tries, *self._searches_for_plans(problem)], models)

        if problem.shape.size <= _FEW_CELLS:
            return self._side_by_side([*building, turn(DIRECT)], models)
        if problem.shape.size > _MANY_CELLS:
            return Schedule([[*building, turn(LOCAL), turn(DIRECT)]])

        # Plans and bounds by turns, so that a run that is cut short has both.
        lane = [*building, turn(LOCAL, effort=500)]
        if swap_search.FITS.holds(problem):
            lane.append(turn(DIRECT, effort=2_000_000))
        lane += [turn(LOCAL, effort=30 * problem.shape.size**2), turn(DIRECT)]
        return self._side_by_side(lane, models)

    def _for_fills(self, problem: FillProblem, building: Lane) -> Schedule:
        turn = self._turn
        direct, sat, cpsat = turn(DIRECT), turn(SAT), turn(CPSAT)
        brief_direct = turn(DIRECT, effort=20_000)  # a few tenths of a second
        has_one_core = self.options.cores == 1
        blanks = problem.givens.count(None)
        has_few_blanks = blanks <= _FEW_BLANKS
        if self.wanted is Yields.OPTIMUM and not has_few_blanks and self._suits_local_search(problem):
            return self._with_local_search(blanks, building)

        # CP-SAT is the quickest on all but small boards and sudokus, which are done before it could load.
        favours_cpsat = not has_few_blanks and not is_mostly_distinct(problem)
        if has_one_core:
            first_try = turn(DIRECT, effort=4000) if favours_cpsat else brief_direct
            return Schedule([[*building, first_try, cpsat, sat, direct]])
        if self.wanted is Yields.LIST:
            lanes = [[direct], [cpsat, sat]]  # SAT is solved afresh for every fill, so it comes last
        elif problem.cost is not None and enumeration.SMALL.holds(problem):
            return Schedule([[*building, direct], [cpsat, sat]])
        else:
            lanes = [[*building, brief_direct, sat], [cpsat, direct]]
        return Schedule(lanes[::-1] if favours_cpsat and not building else lanes)

    def _suits_local_search(self, problem: FillProblem) -> bool:
        """Under many equations, nearly every swap breaks more of them than it mends."""
        if not self._has(LOCAL):
            return False
        return problem.givens.count(None) > _MANY_BLANKS or has_few_equations(problem)

    def _with_local_search(self, blanks: int, building: Lane) -> Schedule:
        turn = self._turn
        direct, sat, cpsat = turn(DIRECT), turn(SAT), turn(CPSAT)
        brief_direct = turn(DIRECT, effort=20_000)
        brief_local = turn(LOCAL, effort=200_000)  # half a second at order 9
        long_local = turn(LOCAL, effort=10_000_000)
        if blanks > _MANY_BLANKS:
            glance = turn(DIRECT, effort=500)
            return Schedule([[*building, brief_local, glance, turn(LOCAL), cpsat, sat, direct]])
        if self.options.cores == 1:
            tries = [brief_local, brief_direct, turn(CPSAT, effort=1500), long_local]
            return Schedule([[*building, *tries, cpsat, sat, direct]])
        beside_cpsat = replace(long_local, cores=self.options.cores - 1)
        return self._side_by_side([*building, brief_local, brief_direct, beside_cpsat, sat], [cpsat, direct])

    def _for_a_count(self, problem: FillProblem) -> Schedule:
        lanes = [[self._turn(DIRECT)]]
        is_whole = self.options.part == (0, 1)  # only the counter can take a share
        if is_whole and problem.givens.count(None) > _MOST_BLANKS_COUNTED_ALONE:
            lanes.append([replace(self, wanted=Yields.LIST)._turn(CPSAT)])
        return Schedule(lanes)
