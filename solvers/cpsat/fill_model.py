"""The fill model: an integer variable for each cell, over the values that it may hold, under the rules.

Its solutions are exactly the fills. The implied sums of `totals` hold on every fill, so they lose none.
Where all cells differ, the blanks lose the given values, and only they need be told to differ.
"""

from ortools.sat.python import cp_model

from gridproof.models import values
from gridproof.models.errors import Unsupported
from gridproof.models.problem import FillProblem
from gridproof.models.reductions.totals import implied_conditions
from gridproof.models.rules import build, tree
from gridproof.models.structure.linear import linear_form
from gridproof.models.structure.tiles import all_cells_differ
from gridproof.solvers.cpsat.rules import RuleModel
from gridproof.solvers.cpsat.search import Solution, Style

_MOST_CELLS = 40_000
_MOST_LISTED = 256  # values; past this, CP-SAT gives no value a variable of its own
_FEW_BLANKS = 16


def _values_left(problem: FillProblem) -> tuple[int, ...] | None:
    """What the blanks may hold, if all cells differ and the givens do not already clash."""
    givens = [given for given in problem.givens if given is not None]
    if values.size(problem.values) > _MOST_LISTED or not all_cells_differ(problem):
        return None
    left = tuple(sorted(set(problem.values) - set(givens)))
    return left if left and len(left) + len(givens) == len(problem.values) else None


class FillModel:
    def __init__(self, problem: FillProblem, plain: bool, hint: tuple[int, ...] | None = None) -> None:
        if problem.shape.size > _MOST_CELLS:
            raise Unsupported(f"the board has more than {_MOST_CELLS:,} cells")
        self.rules, left = RuleModel(), None if plain else _values_left(problem)
        model, name = self.rules.model, problem.shape.name
        self._cells = [
            self.rules.add_cell(cell, left if left and given is None else domain or (0,), name(cell))
            for cell, (given, domain) in enumerate(zip(problem.givens, problem.domains))
        ]
        for variable, value in zip(self._cells, hint or ()):
            model.add_hint(variable, value)
        if not all(problem.domains):
            model.add_bool_or([])
        for condition in [*problem.conditions, *([] if plain else implied_conditions(problem))]:
            test = condition.test
            if left and isinstance(test, tree.Distinct) and all(isinstance(x, tree.Cell) for x in test.items):
                test = build.distinct(x for x in test.items if isinstance(problem.with_givens(x), tree.Cell))
            self.rules.require(problem.with_givens(test))
        if problem.cost is not None:
            self.rules.model.minimize(self.rules.variable(problem.with_givens(problem.cost)))
        self.style: Style = "thorough"
        blanks = [variable for variable, given in zip(self._cells, problem.givens) if given is None]
        if (
            left
            and len(blanks) > _FEW_BLANKS
            and (form := linear_form(problem)).equations
            and not form.others
        ):
            model.add_decision_strategy(blanks, cp_model.CHOOSE_MIN_DOMAIN_SIZE, cp_model.SELECT_RANDOM_HALF)
            self.style = "diving"

    def board(self, solution: Solution) -> tuple[int, ...]:
        return tuple(solution.value(cell) for cell in self._cells)
