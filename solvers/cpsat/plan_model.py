"""The time-expanded model: is there a plan of at most `horizon` moves?

`boards[t][cell][tile]` says that the cell holds the tile after t steps, and `played[t][m]` that step t + 1
plays move m. A step plays one move or idles, and idle steps come last, so every shorter plan fits too. A
cell takes its tile from where the move brings it, and otherwise keeps its own. A tile has a variable only
where it can have got to, and, with `distance`, from where it can still get home.
"""

from collections import defaultdict
from itertools import product

from ortools.sat.python.cp_model import IntVar, LinearExpr, LiteralT

from gridproof.models import regions
from gridproof.models.errors import Unsupported
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import arcs, cuts, order, totals
from gridproof.models.reductions.distance import find_distance
from gridproof.solvers.cpsat.rules import RuleModel
from gridproof.solvers.cpsat.search import Solution

_MOST_LINKS = 1_000_000

_Board = list[dict[int, IntVar]]


class PlanModel:
    def __init__(self, problem: MoveProblem, horizon: int, plain: bool) -> None:
        self._problem, self.rules = problem, RuleModel()
        self._model = model = self.rules.model
        self._distance = None if plain else find_distance(problem)
        self._links = 0
        self._spend(horizon * sum(len(move.cycle) for move in problem.moves))
        self._boards: list[_Board] = [[{tile: model.new_constant(1)} for tile in problem.start]]
        self._played: list[list[IntVar]] = []
        was_idle = None
        for step in range(1, horizon + 1):
            played = [model.new_bool_var(f"step {step} plays {move.name}") for move in problem.moves]
            idle = model.new_bool_var(f"step {step} idles")
            model.add_exactly_one([*played, idle])
            if was_idle is not None:
                model.add_implication(was_idle, idle)
            self._limit_swaps(played, allow_equal=plain)
            self._boards.append(self._next_board(played, step, horizon - step))
            self._played.append(played)
            was_idle = idle
        self._require_goal(plain)
        if not plain:
            self._order_moves()
            self._cross_cuts()
            self._cross_arcs()

    def _spend(self, links: int) -> None:
        self._links += links
        if self._links > _MOST_LINKS:
            raise Unsupported(f"the model would have more than {_MOST_LINKS:,} links between its layers")

    def _limit_swaps(self, played: list[IntVar], allow_equal: bool) -> None:
        problem, board = self._problem, self._boards[-1]
        for move, playing in zip(problem.moves, played):
            if not move.is_swap:
                continue
            here, there = (board[cell] for cell in move.cycle)
            if problem.guard is not None:
                self._spend(len(here) * len(there))
                for tile, holds in here.items():
                    partners = [there[other] for other in there if problem.may_swap(tile, other)]
                    self._model.add_bool_or([~playing, ~holds, *partners])
            for tile in () if allow_equal else here.keys() & there.keys():
                self._model.add_bool_or([~playing, ~here[tile], ~there[tile]])

    def _sources(self, played: list[IntVar]) -> list[dict[int, IntVar]]:
        """For each cell, a variable for each cell that its next tile may come from, itself included."""
        bringing: list[dict[int, list[IntVar]]] = [defaultdict(list) for _ in self._problem.start]
        for move, playing in zip(self._problem.moves, played):
            for source, cell in move.trips:
                bringing[cell][source].append(playing)
        sources = []
        for cell, ways in enumerate(bringing):
            chosen = {source: self._one_of(moves) for source, moves in ways.items()}
            chosen[cell] = self._model.new_bool_var("")
            self._model.add_exactly_one(chosen.values())
            sources.append(chosen)
        return sources

    def _one_of(self, exclusive: list[IntVar]) -> IntVar:
        if len(exclusive) == 1:
            return exclusive[0]
        either = self._model.new_bool_var("")
        self._model.add_exactly_one([~either, *exclusive])
        return either

    def _next_board(self, played: list[IntVar], step: int, steps_left: int) -> _Board:
        model, before, after = self._model, self._boards[-1], []
        for cell, sources in enumerate(self._sources(played)):
            tiles = sorted({tile for source in sources for tile in before[source]})
            self._spend(len(tiles) * len(sources))
            name = self._problem.shape.name(cell)
            holds = {
                tile: model.new_bool_var(f"{name} = {self._problem.tile(tile)} after step {step}")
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

    def _require_goal(self, plain: bool) -> None:
        problem, model, last = self._problem, self._model, self._boards[-1]
        for cell, tile in problem.wanted:
            model.add_bool_or([last[cell][tile]] if tile in last[cell] else [])
        if not problem.conditions or not all(last):
            return
        for cell, holds in enumerate(last):
            value = self.rules.add_cell(cell, tuple(holds), problem.shape.name(cell))
            model.add(value == LinearExpr.weighted_sum(list(holds.values()), list(holds)))
        for condition in [*problem.conditions, *([] if plain else totals.implied_conditions(problem))]:
            self.rules.require(condition.test)

    def _order_moves(self) -> None:
        if len(self._problem.moves) > order.MOST_MOVES:
            return
        blocks = [order.members(mask) for mask in order.move_order(self._problem.moves).blocks]
        for before, played in zip(self._played, self._played[1:]):
            for playing, blocked in zip(before, blocks):
                self._model.add_at_most_one([playing, *(played[move] for move in blocked)])

    def _cross_cuts(self) -> None:
        """Each wrong cut has a first crossing, and no step can be the first crossing of two."""
        model = self._model
        firsts: list[list[LiteralT]] = [[] for _ in self._played]
        for cut in cuts.wrong_cuts(self._problem):
            crossings = [self._one_of([played[move] for move in cut.crossing]) for played in self._played]
            is_first = [model.new_bool_var("") for _ in crossings]
            model.add_exactly_one(is_first)
            for step, first in enumerate(is_first):
                model.add_bool_and([crossings[step], *(~c for c in crossings[:step])]).only_enforce_if(first)
                firsts[step].append(first)
        for candidates in firsts:
            model.add_at_most_one(candidates)

    def _cross_arcs(self) -> None:
        """After every step, enough shifts of each kind remain for the tiles astray of each arc."""
        problem, model = self._problem, self._model
        rows = set(regions.rows(problem.shape))
        for axis, ring in enumerate(arcs.find_rings(problem) or ()):
            crossing = [at for at, move in enumerate(problem.moves) if (move.cycle in rows) == (axis == 0)]
            later: LinearExpr | int = 0
            for board, played in zip(self._boards[-2::-1], self._played[::-1]):
                left = model.new_int_var(0, len(self._played), "")
                model.add(left == later + LinearExpr.sum([played[at] for at in crossing]))
                masks = [
                    (ring.astray(t, line), x)
                    for line, holds in zip(ring.line, board)
                    for t, x in holds.items()
                ]
                for arc in range(ring.arcs):
                    model.add(LinearExpr.sum([x for mask, x in masks if mask >> arc & 1]) <= 2 * left)
                later = left

    def moves(self, solution: Solution) -> tuple[str, ...]:
        steps = (zip(self._problem.moves, played) for played in self._played)
        return tuple(move.name for step in steps for move, playing in step if solution.value(playing))
