"""The time-expanded model: is there a plan of at most `horizon` moves that costs at most `limit`?

A step plays one move or idles, and idle steps come last, so every shorter plan fits too. The reductions
`order`, `cuts` and `arcs` add constraints that some cheapest plan meets. Each has its argument in
`gridproof.models.reductions`.
"""

from collections.abc import Container
from itertools import pairwise

from ortools.sat.python.cp_model import IntVar, LinearExpr

from gridproof.models import regions
from gridproof.models.cpsat.layers import Layers
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import arcs, cuts, order
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.terms import costs_on_board, guards_on_board, has_fixed_costs

_TILES_PER_SHIFT = 2  # across the ends of an arc: one goes in, and one comes out


class PlanModel(Layers):
    """Layers with at most one move a step. With `every_plan`, no reduction drops a cheapest plan.

    `limit` is for moves that have costs. Where they have none, the horizon is the limit.
    """

    def __init__(
        self,
        problem: MoveProblem,
        horizon: int,
        without: Container[str],
        limit: int | None = None,
        every_plan: bool = False,
    ) -> None:
        super().__init__(problem, horizon, without)
        self._limit = limit if problem.costs else None
        self._idle: list[IntVar] = []
        self._surplus: IntVar | int = 0  # what the moves so far cost beyond the least cost of each
        for step in range(1, horizon + 1):
            self._add_step(step)
        self._limit_cost()
        self.require_goal()
        if order.NAME not in without and not every_plan:
            self._order_moves()
        if cuts.NAME not in without:
            self._cross_cuts()
        if arcs.NAME not in without:
            self._cross_arcs()

    def _add_step(self, step: int) -> None:
        model = self.model
        played = [model.new_bool_var(f"step {step} plays {move.name}") for move in self.problem.moves]
        idle = model.new_bool_var(f"step {step} idles")
        model.add_exactly_one([*played, idle])
        if self._idle:
            model.add_implication(self._idle[-1], idle)
        self._idle.append(idle)
        self._require_guards(played)
        self._add_surplus(played, idle)
        self.add_layer(played)
        self._require_always(idle)

    def _require_guards(self, played: list[IntVar]) -> None:
        """A move is played only if its guard holds. The layers see to a guard on pairs."""
        if self.problem.is_guarded_by_pairs or not self.read_last_board():
            return
        for guard, playing in zip(guards_on_board(self.problem), played):
            self.model.add_bool_or([self.rules.literal(guard)]).only_enforce_if(playing)

    def _require_always(self, idle: IntVar) -> None:
        """An idle step is exempt, since its board may still be the start."""
        if not self.problem.always or not self.read_last_board():
            return
        for condition in self.problem.always:
            self.model.add_bool_or([self.rules.literal(condition.test)]).only_enforce_if(~idle)

    def _add_surplus(self, played: list[IntVar], idle: IntVar) -> None:
        """Keep a running total, so that what is learnt of a board holds however it was reached."""
        if self._limit is None:
            return
        if not has_fixed_costs(self.problem) and not self.read_last_board():
            return
        model = self.model
        least = least_cost(self.problem)
        step = len(self._idle)
        added = self.rules.new_integer((0, self._limit), f"the surplus of step {step}")
        model.add(added == 0).only_enforce_if(idle)
        for cost, playing in zip(costs_on_board(self.problem), played):
            model.add(added + least == self.rules.linear(cost)).only_enforce_if(playing)
        total = self.rules.new_integer((0, self._limit), f"the surplus up to step {step}")
        model.add(total == self._surplus + added)
        self._surplus = total

    def _limit_cost(self) -> None:
        """A plan of n moves costs n times the least cost, and its surplus."""
        if self._limit is None:
            return
        least = least_cost(self.problem)
        for step, idle in enumerate(self._idle, 1):
            self.model.add(self._surplus <= self._limit - step * least).only_enforce_if(~idle)

    def _order_moves(self) -> None:
        """No move is followed by one that it blocks."""
        if len(self.problem.moves) > order.MOST_MOVES:
            return
        blocks = [order.members(mask) for mask in order.move_order(self.problem).blocks]
        for played, played_next in pairwise(self.played):
            for playing, blocked in zip(played, blocks):
                self.model.add_at_most_one([playing, *(played_next[move] for move in blocked)])

    def _cross_cuts(self) -> None:
        """Each wrong cut has a first crossing, and no step can be the first crossing of two."""
        by_cut = [self._first_crossing(cut) for cut in cuts.wrong_cuts(self.problem)]
        for step in range(len(self.played)):
            self.model.add_at_most_one([is_first[step] for is_first in by_cut])

    def _first_crossing(self, cut: cuts.Cut) -> list[IntVar]:
        """For each step, whether it is the first to cross the cut. One must be."""
        crosses = [self.one_of([played[move] for move in cut.crossing]) for played in self.played]
        is_first = [self.model.new_bool_var("") for _ in crosses]
        self.model.add_exactly_one(is_first)
        for step, first in enumerate(is_first):
            none_before = [~earlier for earlier in crosses[:step]]
            self.model.add_bool_and([crosses[step], *none_before]).only_enforce_if(first)
        return is_first

    def _cross_arcs(self) -> None:
        """Shifts of rows carry tiles round the ring of columns, and the others round the ring of rows."""
        rings = arcs.find_rings(self.problem)
        if rings is None:
            return
        ring_of_columns, ring_of_rows = rings
        rows = set(regions.rows(self.problem.shape))
        row_shifts = [index for index, move in enumerate(self.problem.moves) if move.cells in rows]
        column_shifts = [index for index, move in enumerate(self.problem.moves) if move.cells not in rows]
        self._leave_enough_shifts(ring_of_columns, row_shifts)
        self._leave_enough_shifts(ring_of_rows, column_shifts)

    def _leave_enough_shifts(self, ring: arcs.Ring, shifts: list[int]) -> None:
        """Before every step, enough of these shifts are still to come for the tiles astray of each arc."""
        steps = len(self.played)
        after_step: IntVar | int = 0
        for step in reversed(range(steps)):
            to_come = self.model.new_int_var(0, steps, "")
            in_step = LinearExpr.sum([self.played[step][shift] for shift in shifts])
            self.model.add(to_come == after_step + in_step)
            for astray in self._astray_by_arc(ring, step):
                self.model.add(astray <= _TILES_PER_SHIFT * to_come)
            after_step = to_come

    def _astray_by_arc(self, ring: arcs.Ring, steps: int) -> list[LinearExpr]:
        """For each arc, how many tiles are astray after so many steps."""
        placements = [
            (ring.astray(tile, line), is_there)
            for line, holds in zip(ring.line, self.boards[steps])
            for tile, is_there in holds.items()
        ]
        return [
            LinearExpr.sum([is_there for astray_of, is_there in placements if astray_of >> arc & 1])
            for arc in range(ring.arcs)
        ]
