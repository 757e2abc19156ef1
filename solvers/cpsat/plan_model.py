"""The time-expanded model: is there a plan of at most `horizon` moves?

A step plays one move or idles, and idle steps come last, so every shorter plan fits too. The reductions
`order`, `cuts` and `arcs` add constraints that some shortest plan meets. Each has its argument in
`gridproof.models.reductions`.
"""

from itertools import pairwise

from ortools.sat.python.cp_model import IntVar, LinearExpr

from gridproof.models import regions
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import arcs, cuts, order
from gridproof.solvers.cpsat.layers import Layers

_TILES_PER_SHIFT = 2  # across the ends of an arc: one goes in, and one comes out


class PlanModel(Layers):
    """Layers with at most one move a step."""

    def __init__(self, problem: MoveProblem, horizon: int, plain: bool) -> None:
        super().__init__(problem, horizon, plain)
        self._add_steps(horizon)
        self.require_goal()
        if not plain:
            self._order_moves()
            self._cross_cuts()
            self._cross_arcs()

    def _add_steps(self, horizon: int) -> None:
        model = self.model
        was_idle = None
        for step in range(1, horizon + 1):
            played = [model.new_bool_var(f"step {step} plays {move.name}") for move in self.problem.moves]
            idle = model.new_bool_var(f"step {step} idles")
            model.add_exactly_one([*played, idle])
            if was_idle is not None:
                model.add_implication(was_idle, idle)
            self.add_layer(played)
            was_idle = idle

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
