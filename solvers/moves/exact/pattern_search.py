"""IDA* for any moves, guards, costs and goal, compiled, on every core.

A pass looks for a plan within a limit on the cost. If it finds none, then no plan costs less than the
cheapest promise that it cut off, and that is the new bound. Where costs make the passes grow slowly, the
limit runs ahead of the bound. A plan then only lowers the limit, and is the cheapest once the pass is over.
"""

from array import array
from collections.abc import Iterator
from math import ceil, log

from gridproof.models.findings import Bound, Claim, Finding, GaveUp, Impossible, Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import classes, cuts, distance, order, parity, totals
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.parity import length_parity
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.goal import goal_is_target
from gridproof.runtime.kernels import Compiled, zeros
from gridproof.solvers.moves.exact import estimates
from gridproof.solvers.moves.exact import pattern_search_kernel as kernel
from gridproof.solvers.moves.exact.pattern_rules import MOST_COST, rules_of
from gridproof.solvers.moves.exact.pattern_search_kernel import (
    COST,
    IDLE,
    INDICES,
    MOVE,
    NOTHING_CUT,
    ROOT,
    Estimate,
)
from gridproof.solvers.moves.exact.pieces import find_pieces
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import COMPILED, Engine, Need
from gridproof.solvers.schedule.meter import Meter, Outlook
from gridproof.solvers.search import depth_first
from gridproof.solvers.search.program import room_for

_MOST_CELLS = 256
_MOST_MOVES = 2000
_MOST_CELLS_BY_TRIPS = 1_000_000  # the steps that it takes to find each piece's distances
_MOST_NODE_WORDS = 2**22  # on one thread's path

_SUBTREES_A_CORE = 1000
_PADDING = 16  # items after a thread's small array, so that no other thread writes to its cache line
_LEAST_GROWTH = 2  # from one pass to the next, or the limit runs further ahead
_NODES_BEFORE_TABLES = 2000
_LOG_FEW_PLACEMENTS = log(1e14)

_NO_WAY = Impossible("every sequence of moves comes to a dead end, or to a board that it has passed")
_search = Compiled(kernel.search, "the exact search")


def _fits(problem: MoveProblem) -> bool:
    size = problem.shape.size
    if size > _MOST_CELLS or not 0 < len(problem.moves) <= _MOST_MOVES:
        return False
    tiles = [*problem.tiles, *[tile for _, tile in problem.wanted]]
    if max(*map(abs, tiles), least_cost(problem)) > MOST_COST:
        return False
    return size * sum(len(move.cells) for move in problem.moves) <= _MOST_CELLS_BY_TRIPS


class PatternSearch:
    """Raises Unsupported if the rules cannot be compiled."""

    def __init__(self, problem: MoveProblem, cores: int, meter: Meter) -> None:
        problem = merge_classes(problem)
        self._problem = problem
        self._cores = cores
        self._meter = meter
        pieces, self._origins = find_pieces(problem)
        tiles = [problem.start[cell] for cell in self._origins]
        self._board = [self._origins.index(cell) for cell in range(len(tiles))]
        self._rules = rules_of(problem, tiles)
        self._parity = None if problem.costs else length_parity(problem)
        self._most_children = len(problem.moves)
        if self._rules.gaps:
            most_at_a_cell = max(
                sum(cell in move.cells for move in problem.moves) for cell in range(len(tiles))
            )
            self._most_children = min(self._most_children, len(self._rules.gaps) * most_at_a_cell)

        self._stages = estimates.stages_of(problem)
        self._stage = 0
        self._tables_see_all = bool(self._rules.gaps) or not problem.is_restricted
        self._is_within_reach = goal_is_target(problem) and self._stages.log_placements < _LOG_FEW_PLACEMENTS
        self._prices: dict[int, float] | None = None  # of the stages
        by_cuts = None if pieces.followed else estimates.by_cuts(problem, tiles)
        self._estimate = by_cuts or self._stages.estimate(0, meter)

        self._walks: depth_first.Walks | None = None  # of the pass that is under way
        self._paths: list[kernel.Path] = []
        self._length = 0  # of its walks
        self._limit = 0  # with which it began
        self._falling_limit = zeros("q", 1)  # which its threads read, and each plan lowers
        self._lead = 0  # of the limit on the bound
        self._passes: list[tuple[int, int]] = []  # the limit and the nodes of each that is over
        self._cheapest: int | None = None  # of the plans that were found here
        self._nodes = 0
        self.bound = 0
        self.is_spent = False
        self._use(self._estimate)

    def _use(self, estimate: Estimate) -> None:
        """Any pass begins again, as its nodes hold the lookups of the old estimate."""
        self._estimate = estimate
        self._walks = None
        self._passes.clear()
        self._raise_bound(estimates.value(estimate, self._board))

    def _raise_bound(self, cost: int) -> None:
        self.bound = max(self.bound, cost)
        if self._parity is not None and self.bound % 2 != self._parity:
            self.bound += 1

    def _take_best_stage(self) -> None:
        """A run that must repeat takes no account of what earlier runs have left."""
        stages = self._stages
        must_repeat = self._meter.effort is not None
        nodes = self._nodes if must_repeat else stages.nodes
        stage = self._stage if must_repeat else max(self._stage, stages.ready)
        if self._nodes >= _NODES_BEFORE_TABLES:
            if self._prices is None:
                self._prices = stages.prices(self._origins, not must_repeat, self._meter.seconds_left)
            stage = max([stage, *[each for each, price in self._prices.items() if price <= nodes]])
        if stage > self._stage:
            self._stage = stage
            self._use(stages.estimate(stage, self._meter))

    def _path(self, length: int, room: int) -> kernel.Path:
        def room_of(size: int) -> "array[int]":
            return zeros("q", size + _PADDING)

        nodes = room_of((length + 1) * room)
        nodes[MOVE] = ROOT
        nodes[INDICES : INDICES + self._estimate.lookups] = array(
            "q", estimates.indices(self._estimate, self._board)
        )
        slots, items = room_for(self._rules.program)
        return kernel.Path(
            board=array("q", self._board) + room_of(0),
            cell_of=array("q", self._origins) + room_of(0),
            nodes=nodes,
            chosen=room_of(length + 1),
            untried=room_of(length + 1),
            blocked=room_of((length + 1) * self._rules.words),
            least_cut=array("q", [NOTHING_CUT]) + room_of(0),
            held=room_of(len(self._board)),
            slots=room_of(len(slots)),
            items=room_of(len(items)),
        )

    def _begin_pass(self, best: int | None) -> depth_first.Walks | None:
        """None if its plans would be too long to hold."""
        self._limit = self.bound + self._lead
        if best is not None:
            self._limit = min(self._limit, best - 1)
        length = self._limit // self._rules.least + 1
        room = self._most_children * (INDICES + self._estimate.lookups)
        if length * room > _MOST_NODE_WORDS or self._limit > MOST_COST:
            return None
        branching = max(1.5, self._most_children / 2)
        split = min(ceil(log(_SUBTREES_A_CORE * self._cores, branching)), length // 2)
        self._length = length
        self._falling_limit[0] = self._limit
        self._paths = [self._path(length, room) for _ in range(self._cores)]
        walks = depth_first.start_each(self._paths, length, split)
        tables = kernel.Tables(self._rules, self._estimate, room, self._falling_limit)
        return depth_first.Walks(_search.given(tables), walks)

    def _note_plan(self, path: kernel.Path) -> Iterator[Plan]:
        """The plan on the path, if it is the cheapest so far. Only cheaper ones are then looked for."""
        nodes = path.chosen[1 : self._length + 1]
        cost = path.nodes[nodes[-1] + COST]
        if self._cheapest is not None and cost >= self._cheapest:
            return
        self._cheapest = cost
        self._falling_limit[0] = cost - 1
        moves = [path.nodes[node + MOVE] for node in nodes]
        yield Plan(tuple(self._problem.moves[move].name for move in moves if move != IDLE))

    def _end_pass(self, nodes: int) -> Iterator[Impossible]:
        self._walks = None
        least_cut = min(path.least_cut[0] for path in self._paths)
        if self._cheapest is not None:
            self._raise_bound(min(self._cheapest, least_cut))
            return
        if least_cut == NOTHING_CUT:
            self.is_spent = True
            yield _NO_WAY
            return
        self._raise_bound(least_cut)
        if self._problem.costs and self._passes:
            grows_slowly = nodes < _LEAST_GROWTH * self._passes[-1][1]
            self._lead = (
                min(self._lead + self._lead // 4 + 1, self.bound // 4) if grows_slowly else self._lead // 2
            )
        self._passes.append((self._limit, nodes))

    def advance(self, bound: int, best: int | None) -> Iterator[Claim | Plan]:
        """One round, from a bound that is known, in search of a plan that costs less than `best`."""
        self._raise_bound(bound)
        if self.bound > self._limit and self._cheapest is None:
            self._walks = None
        visited = [0]
        self._take_best_stage()
        best = min((cost for cost in (best, self._cheapest) if cost is not None), default=None)
        has_risen = self.bound > bound  # the caller must hear of that first, as it may pass a limit
        if not has_risen and (best is None or self.bound < best):
            walks = self._walks = self._walks or self._begin_pass(best)
            if walks is None:
                self.is_spent = True
            else:
                visited = walks.proceed(self._meter.grant(depth_first.ROUND))
                self._nodes += sum(visited)
                self._stages.nodes += sum(visited)
                for path in walks.found:
                    yield from self._note_plan(path)
                if walks.is_over:
                    yield from self._end_pass(walks.nodes)
        if self.bound > bound:
            yield Bound(self.bound)
        if best is not None and best <= self.bound:
            self.is_spent = True
        self._meter.spend(max(1, sum(visited)))

    def _is_pass_too_long(self, best: int) -> bool:
        """Whether the nodes of the one under way leave no hope, even if later ones grow as slowly as any."""
        if self._walks is None or self._problem.costs:
            return False
        log_nodes = log(1 + self._walks.nodes) + log(_LEAST_GROWTH) * (best - 1 - self._limit) / 2
        return self._meter.outlook_for(log_nodes, COMPILED) is Outlook.POOR

    def outlook(self, best: int | None) -> Outlook:
        """By how the last passes grew. But where tables put every board within reach, there is hope.

        Tables do not see guards, which make some plans many times as long as any bound.
        """
        is_plan_near = best is not None and best <= 2 * self.bound
        if self._is_within_reach and (self._tables_see_all or is_plan_near):
            return Outlook.GOOD
        if best is None:
            return Outlook.FAIR
        if len(self._passes) < 2:
            return Outlook.POOR if self._is_pass_too_long(best) else Outlook.FAIR
        (earlier_limit, earlier_nodes), (limit, nodes) = self._passes[-2:]
        growth = log(max(2, nodes / (1 + earlier_nodes))) / (limit - earlier_limit)
        # A plan from elsewhere is seldom the cheapest, and a pass that finds a cheaper one ends there.
        return self._meter.outlook_for(
            log(1 + nodes) + growth * (min(best, MOST_COST) - 1 - limit) / 2, COMPILED
        )


def solve(problem: MoveProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Bounds and plans, until they meet."""
    known = request.known
    meter.wait_for(_search)
    search = PatternSearch(problem, request.budget.cores, meter)
    meter.outlook = lambda: search.outlook(known.best_cost)
    while not search.is_spent:
        yield from search.advance(known.lower_bound, known.best_cost)
    yield GaveUp("the cheapest plan is too long for the compiled search, or longer than is allowed")


ENGINE = Engine(
    solve=solve,
    needs=[Need(_fits, "the board is too large for the compiled search")],
    relies_on=[classes.NAME, cuts.NAME, totals.NAME, distance.NAME, order.NAME, parity.NAME],
    outdone_by=["shift-search", "swap-search"],
    speed=COMPILED,
)
