"""Plans to a goal that rules describe: find layouts of the tiles that meet the rules, and route to one.

A layout is found by annealing, with a pull on each tile toward the cell that it starts in. The pull grows
while layouts are still found, so later ones lie nearer. The nearest that the moves can reach then becomes a
target, for whichever planners suit that. If annealing finds none, a model is asked for any.
"""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, chain
from random import Random
from statistics import fmean

from gridproof.models.errors import Unsupported
from gridproof.models.findings import Stage
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import arrangement, classes, group, parity
from gridproof.models.reductions.arguments import by_parity, can_reach
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.rules import build, tree
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.structure.moves import cell_distances, find_orbits
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.backends.drivers import Late
from gridproof.solvers.moves.planning import Planner, Tries, planner_engine
from gridproof.solvers.moves.route import layouts_kernel as kernel
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import GOAL_OF_RULES, Need
from gridproof.solvers.schedule.meter import OutOfEffort, Pace
from gridproof.solvers.schedule.registry import ANYTIME, ENGINES
from gridproof.solvers.search.program import assemble, room_for
from gridproof.solvers.search.shortfall import shortfall, small_tests

_TRADES_A_SECOND = 4e6
_LEAST_SECONDS = 0.02
_ANNEALING_SHARE = 0.65  # of a try
_STAGES = 24  # of one cooling
_FIRST_TRADES_A_CELL = 30  # in a stage
_LAST_TEMPERATURE = 0.5
_FIRST_PULL = 0.6
_PULL_AFTER_SUCCESS, _PULL_AFTER_FAILURE = 1.15, 0.98  # these balance where one try in eight succeeds
_PULL_UNTIL_FIRST_SUCCESS = 0.93
_LEAST_COOLINGS = 25  # in a share
_MOST_PULL = 8.0
_LONGER_AFTER_FAILURE = 1.15
_SAMPLES = 30  # of trades, from which the first temperature is set
_MODELS_EFFORT_A_FAILURE = 2000
_FAILURES_BEFORE_A_MODEL = 40

_anneal = kernels.Compiled(kernel.anneal, "the search for layouts")

_find_fill = Late("gridproof.solvers.backends.cpsat.findings", "find_fill")

Layout = tuple[int, ...]


def _distances(problem: MoveProblem) -> "array[int]":
    """The fewest moves that take a tile from one cell to another, by the one and then the other."""
    size = problem.shape.size
    return array("h", [far.get(end, 0) for far in cell_distances(problem) for end in range(size)])


class _Annealer:
    """Finds layouts. It learns from its tries how hard to pull, and how slowly to cool."""

    def __init__(self, problem: MoveProblem) -> None:
        self._problem = problem
        at_target = [build.equal([tree.Cell(cell), tree.Const(tile)]) for cell, tile in problem.wanted]
        trees = [*map(shortfall, small_tests(problem)), *map(build.negation, at_target)]
        self._shortfalls = list(map(evaluator, trees))
        watchers: list[list[int]] = [[] for _ in problem.start]
        for routine, node in enumerate(trees):
            for cell in tree.cells_of(node):
                watchers[cell].append(routine)
        orbits = [orbit.cells for orbit in find_orbits(problem)]
        firsts = accumulate(map(len, orbits), initial=0)
        self._tables = kernel.Tables(
            program=assemble(trees, problem.tiles),
            first_watcher=array("i", accumulate(map(len, watchers), initial=0)),
            watchers=array("i", chain(*watchers)),
            distances=_distances(problem),
            free_cells=array("i", chain(*orbits)),
            first_partner=array("i", [first for first, cells in zip(firsts, orbits) for _ in cells]),
            partners=array("i", [len(cells) for cells in orbits for _ in cells]),
        )
        self._first_temperature = max(self._usual_change() / 2, 2 * _LAST_TEMPERATURE)
        self._pull = _FIRST_PULL
        self._trades = float(_FIRST_TRADES_A_CELL * len(problem.start))
        self._has_succeeded = False
        self.failures = 0

    def _usual_change(self) -> float:
        """About how much one trade changes the shortfall."""
        random = Random(0)
        board = list(self._problem.start)
        changes = []
        for _ in range(_SAMPLES):
            one, other = random.choices(range(len(board)), k=2)
            first, stop = self._tables.first_watcher[one], self._tables.first_watcher[one + 1]
            touched = [self._shortfalls[routine] for routine in self._tables.watchers[first:stop]]
            before = sum(value(board) for value in touched)
            board[one], board[other] = board[other], board[one]
            changes.append(abs(sum(value(board) for value in touched) - before))
        return fmean(changes)

    def _state(self, random: Random) -> kernel.State:
        start = self._problem.start
        places = {tile: place for place, tile in enumerate(self._problem.tiles)}
        routines = len(self._shortfalls)
        slots, items = room_for(self._tables.program)
        return kernel.State(
            board=array("h", [places[tile] for tile in start]),
            origins=array("h", range(len(start))),
            shortfalls=array("q", [int(value(start)) for value in self._shortfalls]),
            trial=zeros("q", routines),
            touched=zeros("i", routines),
            is_touched=zeros("B", routines),
            slots=slots,
            items=items,
            chance=array("q", [random.getrandbits(63)]),
        )

    def layouts(self, pace: Pace, random: Random) -> Iterator[tuple[int, Layout]]:
        """Layouts, each after the distance that its tiles must go in all. One cooling gives at most one."""
        problem = self._problem
        size = problem.shape.size
        while pace.progress < 1:
            state = self._state(random)
            if self._cool(state, pace):
                self._has_succeeded = True
                self._pull = min(self._pull * _PULL_AFTER_SUCCESS, _MOST_PULL)
                distances = self._tables.distances
                distance = sum(distances[origin * size + cell] for cell, origin in enumerate(state.origins))
                yield distance, tuple(problem.start[origin] for origin in state.origins)
            else:
                self.failures += 1
                self._pull *= _PULL_AFTER_FAILURE if self._has_succeeded else _PULL_UNTIL_FIRST_SUCCESS
                most = max(self._trades, pace.size_in_steps / (_LEAST_COOLINGS * _STAGES))
                self._trades = min(self._trades * _LONGER_AFTER_FAILURE, most)

    def _cool(self, state: kernel.State, pace: Pace) -> bool:
        """Whether the state ends as a layout."""
        anneal = _anneal.given(self._tables, state)
        trades = max(int(self._trades), len(state.board))
        for stage in range(_STAGES):
            cooled = (_LAST_TEMPERATURE / self._first_temperature) ** (stage / (_STAGES - 1))
            pace.spend(trades)
            if anneal(trades, self._first_temperature * cooled, self._pull) == 0:
                return True
        return False


def _routers(routed: MoveProblem) -> list[Planner]:
    """The planners of the table that suit a puzzle whose goal is a target, but for those that are outdone."""
    able = {
        entry.name: entry.engine
        for entry in ENGINES
        if entry.backend == ANYTIME and entry.refusal(routed, Request()) is None
    }
    rivals = set() if routed.has_terms else able.keys()
    return [
        engine.solve.make(routed)
        for engine in able.values()
        if isinstance(engine.solve, Tries) and rivals.isdisjoint(engine.outdone_by)
    ]


class _LayoutPlanner:
    """Its tries share what they have learnt."""

    def __init__(self, problem: MoveProblem) -> None:
        self._problem = merge_classes(problem)
        self._nearest: list[tuple[int, MoveProblem]] = []  # the best targets so far, after their distances
        self.speed = _TRADES_A_SECOND
        self.least_seconds = _LEAST_SECONDS

    @cached_property
    def _annealer(self) -> _Annealer | None:
        """None if the kernel cannot take the rules."""
        with suppress(Unsupported):
            return _Annealer(self._problem)
        return None

    def _consider(self, distance: int, layout: Layout, most: int) -> None:
        """Keep the nearest layouts against which no argument speaks, so many at most."""
        is_full = len(self._nearest) == most
        if (is_full and distance >= self._nearest[-1][0]) or any(
            layout == to.target for _, to in self._nearest
        ):
            return
        routed = replace(self._problem, target=layout, conditions=())
        if not by_parity(routed) and can_reach(routed, layout) is not False:
            ranked = sorted([*self._nearest, (distance, routed)], key=lambda entry: entry[0])
            self._nearest = ranked[:most]

    def _ask_a_model(self, seed: int, failures: int) -> None:
        request = Request().but(workers=1, seed=seed % 2**31, effort=_MODELS_EFFORT_A_FAILURE * failures)
        with suppress(OutOfEffort, Unsupported):
            layout = _find_fill(arrangement.arrangement(self._problem), request)
            if layout:
                self._consider(len(layout) ** 2, layout, most=1)

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[Sequence[str] | Stage]:
        annealer = self._annealer
        if annealer:
            for distance, layout in annealer.layouts(pace.part(_ANNEALING_SHARE, self.speed), Random(seed)):
                self._consider(distance, layout, most=pace.threads)
        failures = annealer.failures if annealer else _FAILURES_BEFORE_A_MODEL
        if not self._nearest and failures >= _FAILURES_BEFORE_A_MODEL:
            self._ask_a_model(seed, failures)
        if not self._nearest:
            return
        _, routed = self._nearest[seed % len(self._nearest)]
        routers = _routers(routed)
        for router in routers:
            yield from router.plans(
                pace.part((1 - _ANNEALING_SHARE) / len(routers), router.speed), seed, to_beat
            )


def _can_move(problem: MoveProblem) -> bool:
    return bool(problem.moves)


ENGINE = planner_engine(
    _LayoutPlanner,
    _anneal,
    setup_seconds=0.05,
    needs=[GOAL_OF_RULES, Need(_can_move, "there is no move")],
    relies_on=[arrangement.NAME, classes.NAME, group.NAME, parity.NAME],
    outdone_by=["swap-beam"],
)
