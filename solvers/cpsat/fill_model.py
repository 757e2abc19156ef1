"""The fill model: an integer variable for each cell, over the values that it may hold, under the rules.

Its solutions are exactly the fills. The implied sums of `totals` hold on every fill, so they lose none.
Where all cells differ, the blanks lose the given values, and only they need be told to differ.
"""

from collections.abc import Iterable

from ortools.sat.python import cp_model

from gridproof.models import values
from gridproof.models.errors import Unsupported
from gridproof.models.problem import Condition, FillProblem
from gridproof.models.reductions.totals import implied_conditions
from gridproof.models.rules import build, tree
from gridproof.models.structure.linear import linear_form
from gridproof.models.structure.path import find_path
from gridproof.models.structure.tiles import all_cells_differ, holds_a_range
from gridproof.solvers.cpsat import structures
from gridproof.solvers.cpsat.rules import RuleModel
from gridproof.solvers.cpsat.search import Solution, Style

_MOST_CELLS = 40_000
_MOST_LISTED = 256  # values; past this, CP-SAT gives no value a variable of its own
_LEAST_BLANKS_FOR_DIVING = 17


def _values_left(problem: FillProblem) -> tuple[int, ...] | None:
    """What the blanks may hold, if all cells differ and the givens do not already clash."""
    if values.size(problem.values) > _MOST_LISTED or not all_cells_differ(problem):
        return None
    givens = [given for given in problem.givens if given is not None]
    left = tuple(sorted(set(problem.values) - set(givens)))
    each_given_uses_a_value = len(left) + len(givens) == len(problem.values)
    return left if left and each_given_uses_a_value else None


def _among_blanks(test: tree.Node, problem: FillProblem) -> tree.Node:
    """A test that cells differ, without the given ones. Any other test stays as it is."""
    if not isinstance(test, tree.Distinct):
        return test
    cells = [item for item in test.items if isinstance(item, tree.Cell)]
    if len(cells) < len(test.items):
        return test
    return build.distinct(cell for cell in cells if problem.givens[cell.index] is None)


def _seeks_places(conditions: Iterable[Condition], cost: tree.Node | None) -> bool:
    """Whether a rule or the cost asks where a value is."""
    trees = [condition.test for condition in conditions] + [cost or tree.TRUE]
    return any(isinstance(node, tree.Find) for node in tree.nodes_of(trees))


class FillModel:
    """The model of one fill problem, and the `style` of search that suits it. A hint is a board to try."""

    def __init__(self, problem: FillProblem, plain: bool, hint: tuple[int, ...] | None = None) -> None:
        if problem.shape.size > _MOST_CELLS:
            raise Unsupported(f"the board has more than {_MOST_CELLS:,} cells")
        self.rules = RuleModel()
        self.model = self.rules.model
        self._problem = problem
        self._values_left = None if plain else _values_left(problem)
        self._cells = [self._add_cell(cell) for cell in range(problem.shape.size)]
        for variable, value in zip(self._cells, hint or ()):
            self.model.add_hint(variable, value)
        if not all(problem.domains):
            self.model.add_bool_or([])
        if plain:
            self._require(problem.conditions)
        else:
            self._require_with_structure()
        if problem.cost is not None:
            # As a sum and not one variable, so that the search by cores can take it apart.
            self.model.minimize(self.rules.linear(problem.with_givens(problem.cost)))
        self.style = Style.DIVING if self._suits_diving() else Style.FINDING
        if self.style is Style.DIVING:
            self._add_diving_strategy()

    def _add_cell(self, cell: int) -> cp_model.IntVar:
        problem = self._problem
        domain = problem.domains[cell]
        if self._values_left and problem.givens[cell] is None:
            domain = self._values_left
        if not domain:
            domain = (0,)  # a variable needs some value; an empty clause says that there is no fill
        return self.rules.add_cell(cell, domain, problem.shape.name(cell))

    def _require_with_structure(self) -> None:
        """A path becomes a circuit, and the places of values become the inverse of the board."""
        problem = self._problem
        path = find_path(problem)
        conditions = path.others if path else problem.conditions
        if path:
            structures.require_path(self.model, self._cells, problem.values[0], path)
        if holds_a_range(problem) and _seeks_places(conditions, problem.cost):
            cells = tuple(problem.with_givens(tree.Cell(cell)) for cell in range(problem.shape.size))
            self.rules.add_inverse(cells, problem.values[0])
        self._require([*conditions, *implied_conditions(problem)])

    def _require(self, conditions: Iterable[Condition]) -> None:
        for condition in conditions:
            test = condition.test
            if self._values_left:
                test = _among_blanks(test, self._problem)
            self.rules.require(self._problem.with_givens(test))

    def _suits_diving(self) -> bool:
        """Whether it has many blanks that all differ, under sums, as a magic square has."""
        if not self._values_left or self._problem.givens.count(None) < _LEAST_BLANKS_FOR_DIVING:
            return False
        form = linear_form(self._problem)
        return bool(form.equations) and not form.others

    def _add_diving_strategy(self) -> None:
        blanks = [variable for variable, given in zip(self._cells, self._problem.givens) if given is None]
        self.model.add_decision_strategy(blanks, cp_model.CHOOSE_MIN_DOMAIN_SIZE, cp_model.SELECT_RANDOM_HALF)

    def board(self, solution: Solution) -> tuple[int, ...]:
        """The fill that a solution stands for."""
        return tuple(solution.value(cell) for cell in self._cells)
