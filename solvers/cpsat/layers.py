"""The layers of a time-expanded model.

`boards[t][cell][tile]` says that the cell holds the tile after t steps, and `played[t][m]` that step t + 1
plays move m. The moves of a step share no cell. A cell takes its tile from where a move brings it, and
otherwise keeps its own. A tile has a variable only where it can have got to, and, with `distance`, from where
it can still get home.
"""

from collections import defaultdict
from itertools import product

from ortools.sat.python.cp_model import IntVar, LinearExpr

from gridproof.models.errors import Unsupported
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import totals
from gridproof.models.reductions.distance import find_distance
from gridproof.solvers.cpsat.rules import RuleModel
from gridproof.solvers.cpsat.search import Solution

_MOST_LINKS = 1_000_000

_Board = list[dict[int, IntVar]]


class Layers:
    def __init__(self, problem: MoveProblem, horizon: int, plain: bool) -> None:
        self.problem, self.rules, self._horizon, self._plain = problem, RuleModel(), horizon, plain
        self._model, self._links = self.rules.model, 0
        self._distance = None if plain else find_distance(problem)
        self.spend(horizon * sum(len(move.cycle) for move in problem.moves))
        self.boards: list[_Board] = [[{tile: self._model.new_constant(1)} for tile in problem.start]]
        self.played: list[list[IntVar]] = []

    def add_layer(self, played: list[IntVar]) -> None:
        self.played.append(played)
        self._limit_swaps(played)
        self.boards.append(self._next_board(played, len(self.played), self._horizon - len(self.played)))

    def spend(self, links: int) -> None:
        self._links += links
        if self._links > _MOST_LINKS:
            raise Unsupported(f"the model would have more than {_MOST_LINKS:,} links between its layers")

    def _limit_swaps(self, played: list[IntVar]) -> None:
        problem, board = self.problem, self.boards[-1]
        for move, playing in zip(problem.moves, played):
            if not move.is_swap:
                continue
            here, there = (board[cell] for cell in move.cycle)
            if problem.guard is not None:
                self.spend(len(here) * len(there))
                for tile, holds in here.items():
                    partners = [there[other] for other in there if problem.may_swap(tile, other)]
                    self._model.add_bool_or([~playing, ~holds, *partners])
            for tile in () if self._plain else here.keys() & there.keys():
                self._model.add_bool_or([~playing, ~here[tile], ~there[tile]])

    def _sources(self, played: list[IntVar]) -> list[dict[int, IntVar]]:
        """For each cell, a variable for each cell that its next tile may come from, itself included."""
        bringing: list[dict[int, list[IntVar]]] = [defaultdict(list) for _ in self.problem.start]
        for move, playing in zip(self.problem.moves, played):
            for source, cell in move.trips:
                bringing[cell][source].append(playing)
        sources = []
        for cell, ways in enumerate(bringing):
            chosen = {source: self.one_of(moves) for source, moves in ways.items()}
            chosen[cell] = self._model.new_bool_var("")
            self._model.add_exactly_one(chosen.values())
            sources.append(chosen)
        return sources

    def one_of(self, exclusive: list[IntVar]) -> IntVar:
        if len(exclusive) == 1:
            return exclusive[0]
        either = self._model.new_bool_var("")
        self._model.add_exactly_one([~either, *exclusive])
        return either

    def _next_board(self, played: list[IntVar], step: int, steps_left: int) -> _Board:
        model, before, after = self._model, self.boards[-1], []
        for cell, sources in enumerate(self._sources(played)):
            tiles = sorted({tile for source in sources for tile in before[source]})
            self.spend(len(tiles) * len(sources))
            name = self.problem.shape.name(cell)
            holds = {
                tile: model.new_bool_var(f"{name} = {self.problem.tile(tile)} after step {step}")
                for tile in tiles
                if self._distance is None or self._distance.of_tile(tile, cell) <= steps_left
            }
            model.add_exactly_one(holds.values())
            for (source, chosen), tile in product(sources.items(), tiles):
                then, now = before[source].get(tile), holds.get(tile)
                for cause, effect in (then, now), (now, then):
                    if cause is not None:
                        model.add_bool_or([~chosen, ~cause, *([] if effect is None else [effect])])
            after.append(holds)
        return after

    def require_goal(self) -> None:
        problem, model, last = self.problem, self._model, self.boards[-1]
        for cell, tile in problem.wanted:
            model.add_bool_or([last[cell][tile]] if tile in last[cell] else [])
        if not problem.conditions or not all(last):
            return
        for cell, holds in enumerate(last):
            value = self.rules.add_cell(cell, tuple(holds), problem.shape.name(cell))
            model.add(value == LinearExpr.weighted_sum(list(holds.values()), list(holds)))
        for condition in [*problem.conditions, *([] if self._plain else totals.implied_conditions(problem))]:
            self.rules.require(condition.test)

    def moves(self, solution: Solution) -> tuple[str, ...]:
        steps = (zip(self.problem.moves, played) for played in self.played)
        return tuple(move.name for step in steps for move, playing in step if solution.value(playing))
