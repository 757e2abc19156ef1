"""Models with no time in them, which choose only where each tile ends.

Their arguments are those of `gridproof.models.reductions.ends` and `gridproof.models.reductions.cycles`.
"""

from collections import defaultdict
from collections.abc import Container, Sequence

from ortools.sat.python.cp_model import IntVar, LinearExpr

from gridproof.models.cpsat.rules import RuleModel, Solution
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import ends, totals
from gridproof.models.structure.moves import cell_distances

_MOST_PATHS = 2000  # of one length, from which the short cycles are listed


class _Ends:
    """`goes[cell][end]` says that the tile which starts in the cell ends there. The goal holds at the end."""

    def __init__(self, problem: MoveProblem, without: Container[str]) -> None:
        self.problem = problem
        self.rules = RuleModel(for_listing=False)
        self.model = self.rules.model
        self.goes: list[dict[int, IntVar]] = []
        name = problem.shape.name
        target = problem.target or [None] * problem.shape.size
        for cell, (tile, reached) in enumerate(zip(problem.start, cell_distances(problem))):
            places = [end for end in reached if target[end] in (None, tile)]
            self.goes.append(
                {end: self.model.new_bool_var(f"{name(cell)} goes to {name(end)}") for end in places}
            )
            self.model.add_exactly_one(self.goes[cell].values())
        self.rules.read_cells([self._last_tile(end) for end in range(problem.shape.size)])
        implied = [] if totals.NAME in without else totals.implied_conditions(problem)
        for condition in (*problem.conditions, *implied):
            self.rules.require(condition.test)

    def _last_tile(self, end: int) -> IntVar:
        sources = [cell for cell, goes in enumerate(self.goes) if end in goes]
        arrivals = [self.goes[cell][end] for cell in sources]
        self.model.add_exactly_one(arrivals)
        tile = self.rules.new_cell(self.problem.tiles, self.problem.shape.name(end))
        self.model.add(
            tile == LinearExpr.weighted_sum(arrivals, [self.problem.start[cell] for cell in sources])
        )
        return tile

    def ends(self, solution: Solution) -> tuple[int, ...]:
        """Where the tile of each cell ends."""
        return tuple(next(end for end in goes if solution.value(goes[end])) for goes in self.goes)


class TravelModel(_Ends):
    """It minimizes `travel`, the sum of each tile's weight times the hops to its end."""

    def __init__(self, problem: MoveProblem, without: Container[str]) -> None:
        super().__init__(problem, without)
        self._weights, self._scale = ends.find_weights(problem)
        trips = [(cell, end) for cell, goes in enumerate(self.goes) for end in goes]
        lengths = [self._travel_of(cell, end) for cell, end in trips]
        self.rules.admit(sum(lengths))
        self.travel = LinearExpr.weighted_sum([self.goes[cell][end] for cell, end in trips], lengths)
        self.model.minimize(self.travel)

    def _travel_of(self, cell: int, end: int) -> int:
        return self._weights[self.problem.start[cell]] * cell_distances(self.problem)[cell][end]

    def travel_to(self, ends: Sequence[int]) -> int:
        return sum(self._travel_of(cell, end) for cell, end in enumerate(ends))

    def cost_of(self, travel: int) -> int:
        """No plan that travels so far costs less."""
        return -(-travel // self._scale)

    def beat(self, cost: int) -> None:
        """Allow only the ends to which a plan might cost less than this."""
        self.model.add(self.travel <= self._scale * (cost - 1))

    def rule_out(self, board: Sequence[int]) -> None:
        """Allow any final board but this."""
        start = self.problem.start
        brings_another = [
            is_chosen
            for cell, goes in enumerate(self.goes)
            for end, is_chosen in goes.items()
            if start[cell] != board[end]
        ]
        self.model.add_bool_or(brings_another)


class CycleModel(_Ends):
    """It minimizes the number of cells less the number of cycles."""

    def __init__(self, problem: MoveProblem, without: Container[str]) -> None:
        super().__init__(problem, without)
        size = problem.shape.size
        cycles = self.model.new_int_var(0, size, "the cycles")
        self.model.add(cycles <= LinearExpr.sum(self._leaders()))
        self._limit_by_short_cycles(cycles)
        self.model.minimize(size - cycles)

    def _leaders(self) -> list[IntVar]:
        """A cycle has one at most, since its cells share a label, and a leader's is its own number."""
        model = self.model
        labels = [model.new_int_var(0, cell, "") for cell in range(len(self.goes))]
        leaders = [model.new_bool_var("") for _ in labels]
        for cell, goes in enumerate(self.goes):
            model.add(labels[cell] == cell).only_enforce_if(leaders[cell])
            for end, is_chosen in goes.items():
                model.add(labels[cell] == labels[end]).only_enforce_if(is_chosen)
        return leaders

    def _short_cycles(self) -> tuple[list[tuple[int, ...]], int]:
        """The cycles of different tiles that are shorter than some length, and that length."""
        start = self.problem.start
        cycles = []
        paths: list[tuple[int, ...]] = [(cell,) for cell in range(len(start))]
        length = 1
        while 0 < len(paths) <= _MOST_PATHS:
            cycles += [path for path in paths if path[0] in self.goes[path[-1]]]
            paths = [
                (*path, end)
                for path in paths
                for end in self.goes[path[-1]]
                if end > path[0] and all(start[end] != start[cell] for cell in path)
            ]
            length += 1
        return cycles, length

    def _limit_by_short_cycles(self, cycles: IntVar) -> None:
        """Any other cycle takes many cells. The solver's linear relaxation sees this, and not the labels."""
        short, longer = self._short_cycles()
        are_chosen = [self.model.new_bool_var("") for _ in short]
        through = defaultdict(list)
        for cycle, is_chosen in zip(short, are_chosen):
            for trip in zip(cycle, (*cycle[1:], cycle[0])):
                through[trip].append(is_chosen)
        for (cell, end), chosen in through.items():
            self.model.add_at_most_one([~self.goes[cell][end], *chosen])
        cells_saved = LinearExpr.weighted_sum(are_chosen, [longer - len(cycle) for cycle in short])
        self.model.add(longer * cycles <= len(self.goes) + cells_saved)
