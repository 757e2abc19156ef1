"""The layers of a time-expanded model.

`boards[t][cell][tile]` says that the cell holds the tile after t steps, and `played[t][m]` that step t + 1
plays move m. The moves of a step share no cell. A cell takes its tile from where a move brings it, and
otherwise keeps its own. A tile has a variable only where it can have got to, and, with `distance`, from where
it can still get home.
"""

from collections import defaultdict
from collections.abc import Container, Iterable

from ortools.sat.python.cp_model import IntVar, LinearExpr

from gridproof.models.cpsat.rules import RuleModel, Solution
from gridproof.models.errors import Unsupported
from gridproof.models.findings import Plan
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import distance, order, totals

_MOST_LINKS = 1_000_000

_Holds = dict[int, IntVar]
"""For each tile that a cell may hold, whether it does."""
_Sources = dict[int, IntVar]
"""For each cell that a cell's next tile may come from, itself included, whether it does."""


class Layers:
    """The boards and the moves between them. A subclass says which moves each step may play."""

    def __init__(self, problem: MoveProblem, horizon: int, without: Container[str]) -> None:
        self.problem = problem
        self.rules = RuleModel()
        self.model = self.rules.model
        self.horizon = horizon
        self.without = without
        self._distance = None if distance.NAME in without else distance.find_distance(problem)
        self._links = 0
        self.count_links(horizon * sum(len(move.cells) for move in problem.moves))
        self.boards: list[list[_Holds]] = [[{tile: self.model.new_constant(1)} for tile in problem.start]]
        self.played: list[list[IntVar]] = []
        self._cells_read: list[IntVar] = []
        self._board_read: list[_Holds] | None = None

    def count_links(self, links: int) -> None:
        """Reckon the size of a part before it is built. Raises Unsupported if the model grows too large."""
        self._links += links
        if self._links > _MOST_LINKS:
            raise Unsupported(f"the model would have more than {_MOST_LINKS:,} links between its layers")

    def one_of(self, exclusive: list[IntVar]) -> IntVar:
        """Whether one of these is true. It also requires that no two are."""
        if len(exclusive) == 1:
            return exclusive[0]
        either = self.model.new_bool_var("")
        self.model.add_exactly_one([~either, *exclusive])
        return either

    def require_value(self, choices: dict[int, IntVar], value: int) -> None:
        """Require the variable for this value. If it has none, the model has no solution."""
        self.model.add_bool_or([choices[value]] if value in choices else [])

    def add_layer(self, played: list[IntVar]) -> None:
        """Add a step with a variable for each of the problem's moves, and the board after it."""
        self.played.append(played)
        self._limit_swaps(played)
        board = [self._next_cell(cell, sources) for cell, sources in enumerate(self._sources(played))]
        self.boards.append(board)

    def _limit_swaps(self, played: list[IntVar]) -> None:
        """A swap must pass a guard on pairs. And by `order`, it need never trade equal tiles."""
        board = self.boards[-1]
        for move, playing in zip(self.problem.moves, played):
            if not move.is_swap:
                continue
            here, there = (board[cell] for cell in move.cells)
            if self.problem.guards and self.problem.is_guarded_by_pairs:
                self._require_guard(playing, here, there)
            if order.NAME not in self.without:
                for tile in here.keys() & there.keys():
                    self.model.add_bool_or([~playing, ~here[tile], ~there[tile]])

    def _require_guard(self, playing: IntVar, here: _Holds, there: _Holds) -> None:
        self.count_links(len(here) * len(there))
        for tile, holds in here.items():
            partners = [there[other] for other in there if self.problem.may_swap(tile, other)]
            self.model.add_bool_or([~playing, ~holds, *partners])

    def _sources(self, played: list[IntVar]) -> list[_Sources]:
        """Each cell takes its tile from just one source. So no two moves of the step share a cell."""
        # By cell and then by source: the moves that bring a tile from the source to the cell.
        bringing: list[dict[int, list[IntVar]]] = [defaultdict(list) for _ in self.problem.start]
        for move, playing in zip(self.problem.moves, played):
            for source, cell in move.trips:
                bringing[cell][source].append(playing)
        by_cell = []
        for cell, moves_from in enumerate(bringing):
            sources = {source: self.one_of(moves) for source, moves in moves_from.items()}
            sources[cell] = self.model.new_bool_var("")
            self.model.add_exactly_one(sources.values())
            by_cell.append(sources)
        return by_cell

    def _next_cell(self, cell: int, sources: _Sources) -> _Holds:
        """What the cell holds after the step, which is what its source held before."""
        before = self.boards[-1]
        tiles = sorted({tile for source in sources for tile in before[source]})
        self.count_links(len(tiles) * len(sources))
        holds = self._new_cell(cell, tiles)
        for source, is_source in sources.items():
            for tile in tiles:
                self._require_alike(is_source, before[source].get(tile), holds.get(tile))
        return holds

    def _new_cell(self, cell: int, tiles: Iterable[int]) -> _Holds:
        """After the latest step, the cell holds just one of these tiles, and one that can still get home."""
        step = len(self.played)
        steps_left = self.horizon - step
        name = self.problem.shape.name(cell)
        holds = {
            tile: self.model.new_bool_var(f"{name} = {self.problem.tile(tile)} after step {step}")
            for tile in tiles
            if self._distance is None or self._distance.of_tile(tile, cell) <= steps_left
        }
        self.model.add_exactly_one(holds.values())
        return holds

    def _require_alike(self, condition: IntVar, first: IntVar | None, second: IntVar | None) -> None:
        """Under the condition, both are true or both false. None stands for false."""
        if first is not None and second is not None:
            self.model.add_bool_or([~condition, ~first, second])
            self.model.add_bool_or([~condition, ~second, first])
        elif first is not None:
            self.model.add_bool_or([~condition, ~first])
        elif second is not None:
            self.model.add_bool_or([~condition, ~second])

    def read_last_board(self) -> bool:
        """Let `rules` read trees on the latest board. False if a cell has no tile, and so no plan fits."""
        last = self.boards[-1]
        if not all(last):
            return False
        if self._board_read is not last:
            self._board_read = last
            self.rules.forget_cells()
            self._cells_read = []
            for cell, holds in enumerate(last):
                tiles = tuple(holds)
                value = self.rules.add_cell(cell, tiles, self.problem.shape.name(cell))
                self.model.add(value == LinearExpr.weighted_sum(list(holds.values()), tiles))
                self._cells_read.append(value)
        return True

    def require_goal(self) -> None:
        """The last board matches the target and meets the conditions."""
        problem = self.problem
        last = self.boards[-1]
        for cell, tile in problem.wanted:
            self.require_value(last[cell], tile)
        if not problem.conditions or not self.read_last_board():
            return
        conditions = list(problem.conditions)
        if totals.NAME not in self.without:
            conditions += totals.implied_conditions(problem)
        for condition in conditions:
            self.rules.require(condition.test)

    def moves(self, solution: Solution) -> tuple[str, ...]:
        """The plan that a solution stands for."""
        return tuple(
            move.name
            for played in self.played
            for move, playing in zip(self.problem.moves, played)
            if solution.value(playing)
        )

    def finding(self, solution: Solution) -> Plan:
        return Plan(self.moves(solution))

    def final_cells(self) -> list[IntVar]:
        """The tile of each cell after the last step. Where no plan fits, any variable will do."""
        if self.read_last_board():
            return self._cells_read
        return [self.model.new_constant(tile) for tile in self.problem.start]
