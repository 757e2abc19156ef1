"""The fill model: an integer variable for each cell, over the values that it may hold, under the rules.

Its solutions are exactly the fills. The implied sums of `totals` hold on every fill, so they lose none.
"""

from gridproof.models.errors import Unsupported
from gridproof.models.problem import FillProblem
from gridproof.models.reductions.totals import implied_conditions
from gridproof.solvers.cpsat.rules import RuleModel
from gridproof.solvers.cpsat.search import Solution

_MOST_CELLS = 40_000


class FillModel:
    def __init__(self, problem: FillProblem, plain: bool) -> None:
        if problem.shape.size > _MOST_CELLS:
            raise Unsupported(f"the board has more than {_MOST_CELLS:,} cells")
        self.rules = RuleModel()
        self._cells = [
            self.rules.add_cell(cell, domain or (0,), problem.shape.name(cell))
            for cell, domain in enumerate(problem.domains)
        ]
        if not all(problem.domains):
            self.rules.model.add_bool_or([])
        for condition in [*problem.conditions, *([] if plain else implied_conditions(problem))]:
            self.rules.require(problem.with_givens(condition.test))
        if problem.cost is not None:
            self.rules.model.minimize(self.rules.variable(problem.with_givens(problem.cost)))

    def board(self, solution: Solution) -> tuple[int, ...]:
        return tuple(solution.value(cell) for cell in self._cells)
