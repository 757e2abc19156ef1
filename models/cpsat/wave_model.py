"""The time-expanded model in waves of swaps, which `gridproof.models.reductions.waves` argues for.

It has the layers of the plan model, but a step plays up to one swap across each cut. A cut's *error* is by
how much its sum is off. It is followed from wave to wave, and must end at zero.

A plan has one swap for each cut that is wrong at the start, and *extra* swaps: each swap counts once if it
leaves its cut wrong, and once if it finds its cut right or crosses none. The horizon limits the extra swaps.
"""

from collections.abc import Container
from itertools import product

from ortools.sat.python.cp_model import IntVar, LinearExpr, LiteralT

from gridproof.models.cpsat.layers import Layers
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.cuts import Cut
from gridproof.models.reductions.waves import Waves

_Residue = dict[int, IntVar]
"""A number modulo a cut's modulus: for each value that it may have, whether it does."""


class WaveModel(Layers):
    """Layers with a wave of swaps a step, and at most `horizon` swaps in all."""

    def __init__(self, problem: MoveProblem, horizon: int, waves: Waves, without: Container[str]) -> None:
        super().__init__(problem, horizon, without)
        self._waves = waves
        first_errors = [cut.error(problem.start) for cut in waves.cuts]
        self._errors: list[_Residue] = [{error: self.model.new_constant(1)} for error in first_errors]
        self._extra_swaps: list[IntVar] = []
        for wave in range(1, horizon + 1):
            self._add_wave(wave)
        for error in self._errors:
            self.require_value(error, 0)
        wrong_at_start = sum(1 for error in first_errors if error)
        self.model.add(LinearExpr.sum(self._extra_swaps) <= horizon - wrong_at_start)
        self.require_goal()

    def _add_wave(self, wave: int) -> None:
        played = [self.model.new_bool_var(f"wave {wave} plays {move.name}") for move in self.problem.moves]
        if self.played:
            self._require_enablers(self.played[-1], played)
        self._extra_swaps += [played[swap] for swap in self._waves.free]
        next_errors = []
        for cut, error in zip(self._waves.cuts, self._errors):
            is_crossed = self.one_of([played[swap] for swap in cut.crossing])
            next_error = self._next_error(cut, error, played, is_crossed)
            self._count_as_extra(is_crossed, ~next_error[0])  # it leaves the cut wrong
            if 0 in error:
                self._count_as_extra(is_crossed, error[0])  # it finds the cut right
            next_errors.append(next_error)
        self._errors = next_errors
        self.add_layer(played)

    def _require_enablers(self, before: list[IntVar], played: list[IntVar]) -> None:
        """A swap is played only if something in the wave before made it wait, and never twice running."""
        for swap, enablers in enumerate(self._waves.enablers):
            self.model.add_bool_or([~played[swap], *(before[other] for other in enablers)])
            self.model.add_bool_or([~played[swap], ~before[swap]])

    def _count_as_extra(self, is_crossed: IntVar, condition: LiteralT) -> None:
        """A swap across a cut is an extra one under this condition."""
        is_extra = self.model.new_bool_var("")
        self.model.add_bool_or([~is_crossed, ~condition, is_extra])
        self._extra_swaps.append(is_extra)

    def _new_residue(self, cut: Cut) -> _Residue:
        residue = {value: self.model.new_bool_var("") for value in range(cut.modulus)}
        self.model.add_exactly_one(residue.values())
        return residue

    def _next_error(self, cut: Cut, error: _Residue, played: list[IntVar], is_crossed: IntVar) -> _Residue:
        """The error, plus the change that the wave makes to the cut's sum."""
        change = self._new_residue(cut)
        next_error = self._new_residue(cut)
        self.model.add_bool_or([is_crossed, change[0]])
        for swap in cut.crossing:
            self._require_change(cut, swap, played[swap], change)
        for (value, was), (amount, changes) in product(error.items(), change.items()):
            now = next_error[(value + amount) % cut.modulus]
            self.model.add_bool_or([~was, ~changes, now])
            self.model.add_bool_or([~was, ~now, changes])
        return next_error

    def _require_change(self, cut: Cut, swap: int, playing: IntVar, change: _Residue) -> None:
        """If this swap is played, the change is the tile that comes into the cut less the one that leaves."""
        inside, outside = self.problem.moves[swap].cells
        if inside not in cut.cells:
            inside, outside = outside, inside
        board = self.boards[-1]
        self.count_links(len(board[inside]) * len(board[outside]))
        for (leaving, leaves), (coming, comes) in product(board[inside].items(), board[outside].items()):
            if leaving != coming:
                amount = (coming - leaving) % cut.modulus
                self.model.add_bool_or([~playing, ~leaves, ~comes, change[amount]])
