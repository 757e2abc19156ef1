"""The time-expanded model in waves of swaps, which `gridproof.models.reductions.waves` argues for.

It has the layers of the plan model, but a step plays up to one swap across each cut. `errors[cut][e]` says
that the cut's sum is off by e.
"""

from itertools import product

from ortools.sat.python.cp_model import IntVar, LinearExpr

from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.cuts import Cut
from gridproof.models.reductions.waves import Waves
from gridproof.solvers.cpsat.layers import Layers


class WaveModel(Layers):
    def __init__(self, problem: MoveProblem, horizon: int, waves: Waves) -> None:
        super().__init__(problem, horizon, plain=False)
        model, extra = self.rules.model, list[IntVar]()
        errors = [{cut.error(problem.start): model.new_constant(1)} for cut in waves.cuts]
        slack = horizon - sum(0 not in error for error in errors)
        for step in range(1, horizon + 1):
            played = [model.new_bool_var(f"wave {step} plays {move.name}") for move in problem.moves]
            for before in self.played[-1:]:
                for swap, enablers in enumerate(waves.enablers):
                    model.add_bool_or([~played[swap], *(before[other] for other in enablers)])
                    model.add_bool_or([~played[swap], ~before[swap]])
            extra += [played[swap] for swap in waves.free]
            for at, (cut, error) in enumerate(zip(waves.cuts, errors)):
                crossed = self.one_of([played[swap] for swap in cut.crossing])
                errors[at] = self._next_error(cut, error, played, crossed)
                for condition in [~errors[at][0], *([error[0]] if 0 in error else [])]:
                    extra.append(model.new_bool_var(""))
                    model.add_bool_or([~crossed, ~condition, extra[-1]])
            self.add_layer(played)
        for error in errors:
            model.add_bool_or([error[0]] if 0 in error else [])
        model.add(LinearExpr.sum(extra) <= slack)
        self.require_goal()

    def _next_error(
        self, cut: Cut, error: dict[int, IntVar], played: list[IntVar], crossed: IntVar
    ) -> dict[int, IntVar]:
        model, board = self.rules.model, self.boards[-1]
        flow, after = ({value: model.new_bool_var("") for value in range(cut.modulus)} for _ in range(2))
        model.add_exactly_one(flow.values())
        model.add_exactly_one(after.values())
        model.add_bool_or([crossed, flow[0]])
        for swap in cut.crossing:
            inside, outside = sorted(self.problem.moves[swap].cycle, key=lambda cell: cell not in cut.cells)
            self.spend(len(board[inside]) * len(board[outside]))
            for (leaving, leaves), (coming, comes) in product(board[inside].items(), board[outside].items()):
                if leaving != coming:
                    model.add_bool_or(
                        [~played[swap], ~leaves, ~comes, flow[(coming - leaving) % cut.modulus]]
                    )
        for (value, was), (amount, flows) in product(error.items(), flow.items()):
            now = after[(value + amount) % cut.modulus]
            model.add_bool_or([~was, ~flows, now])
            model.add_bool_or([~was, ~now, flows])
        return after
