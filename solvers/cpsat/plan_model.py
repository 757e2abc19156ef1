"""The time-expanded model: is there a plan of at most `horizon` moves?

A step plays one move or idles, and idle steps come last, so every shorter plan fits too.
"""

from ortools.sat.python.cp_model import LinearExpr, LiteralT

from gridproof.models import regions
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import arcs, cuts, order
from gridproof.solvers.cpsat.layers import Layers


class PlanModel(Layers):
    def __init__(self, problem: MoveProblem, horizon: int, plain: bool) -> None:
        super().__init__(problem, horizon, plain)
        model, was_idle = self.rules.model, None
        for step in range(1, horizon + 1):
            played = [model.new_bool_var(f"step {step} plays {move.name}") for move in problem.moves]
            idle = model.new_bool_var(f"step {step} idles")
            model.add_exactly_one([*played, idle])
            if was_idle is not None:
                model.add_implication(was_idle, idle)
            self.add_layer(played)
            was_idle = idle
        self.require_goal()
        if not plain:
            self._order_moves()
            self._cross_cuts()
            self._cross_arcs()

    def _order_moves(self) -> None:
        if len(self.problem.moves) > order.MOST_MOVES:
            return
        blocks = [order.members(mask) for mask in order.move_order(self.problem.moves).blocks]
        for before, played in zip(self.played, self.played[1:]):
            for playing, blocked in zip(before, blocks):
                self.rules.model.add_at_most_one([playing, *(played[move] for move in blocked)])

    def _cross_cuts(self) -> None:
        """Each wrong cut has a first crossing, and no step can be the first crossing of two."""
        model = self.rules.model
        firsts: list[list[LiteralT]] = [[] for _ in self.played]
        for cut in cuts.wrong_cuts(self.problem):
            crossings = [self.one_of([played[move] for move in cut.crossing]) for played in self.played]
            is_first = [model.new_bool_var("") for _ in crossings]
            model.add_exactly_one(is_first)
            for step, first in enumerate(is_first):
                model.add_bool_and([crossings[step], *(~c for c in crossings[:step])]).only_enforce_if(first)
                firsts[step].append(first)
        for candidates in firsts:
            model.add_at_most_one(candidates)

    def _cross_arcs(self) -> None:
        """After every step, enough shifts of each kind remain for the tiles astray of each arc."""
        problem, model = self.problem, self.rules.model
        rows = set(regions.rows(problem.shape))
        for axis, ring in enumerate(arcs.find_rings(problem) or ()):
            crossing = [at for at, move in enumerate(problem.moves) if (move.cycle in rows) == (axis == 0)]
            later: LinearExpr | int = 0
            for board, played in zip(self.boards[-2::-1], self.played[::-1]):
                left = model.new_int_var(0, len(self.played), "")
                model.add(left == later + LinearExpr.sum([played[at] for at in crossing]))
                masks = [
                    (ring.astray(t, line), x)
                    for line, holds in zip(ring.line, board)
                    for t, x in holds.items()
                ]
                for arc in range(ring.arcs):
                    model.add(LinearExpr.sum([x for mask, x in masks if mask >> arc & 1]) <= 2 * left)
                later = left
