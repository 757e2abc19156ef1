"""The fill model: an integer variable for each cell, over the values that it may hold, under the rules.

Its solutions are exactly the fills. It also states what a search without presolve would be slow to find, all
of which holds on every fill:

- A blank loses the values that are given in any group of cells that differ, and only the blanks of a group
  need be told to differ.
- Sums that cover a board of known tiles add up to the tiles' total. If they are equal, `totals` gives each.
- A path is a circuit, which leaves no need to say that its cells differ.
"""

from collections.abc import Container, Iterable, Sequence
from enum import Enum, auto

from ortools.sat.python import cp_model

from gridproof.models import values
from gridproof.models.cpsat import structures
from gridproof.models.cpsat.rules import RuleModel, Solution
from gridproof.models.errors import Unsupported
from gridproof.models.problem import FillProblem
from gridproof.models.reductions import totals
from gridproof.models.rules import build, tree
from gridproof.models.structure.linear import has_few_equations, linear_form
from gridproof.models.structure.path import Path, find_path, values_on_path
from gridproof.models.structure.tiles import all_cells_differ, cells_that_differ, holds_a_range, known_tiles

_MOST_CELLS = 40_000
_MOST_LISTED = 256  # values; past this, CP-SAT gives no value a variable of its own
_LEAST_BLANKS_FOR_DIVING = 17
_MOST_VALUES_TRIED_SINGLY = 16  # with more, sums prune better than single values do


class Style(Enum):
    """How CP-SAT is to search."""

    FINDING = auto()  # with its defaults; the one style whose claims are not believed
    PROVING = auto()  # with several strategies side by side
    LIGHT = auto()  # at once, on one worker
    RESTARTING = auto()  # likewise, but starting over often, by turns with several ways to branch
    LINEAR = auto()  # likewise, but led by the linear relaxation, which sees what several sums imply
    DIVING = auto()  # at once, on every core, with one worker on the model's own decision strategy


def _without_given_values(problem: FillProblem) -> tuple[list[values.Values], list[tree.Node]]:
    """Domains and tests that have the problem's fills. Each group's givens have gone into the domains."""
    if values.size(problem.values) > _MOST_LISTED:
        return problem.domains, [condition.test for condition in problem.conditions]
    taken: list[set[int | None]] = [set() for _ in problem.givens]
    tests = []
    for condition in problem.conditions:
        group = cells_that_differ(condition.test)
        blanks = [cell for cell in group if problem.givens[cell] is None]
        givens = {problem.givens[cell] for cell in group} - {None}
        if givens and len(givens) + len(blanks) == len(group):
            for cell in blanks:
                taken[cell] |= givens
            tests.append(build.distinct(map(tree.Cell, blanks)))
        else:
            tests.append(condition.test)
    domains = [
        tuple(value for value in domain if value not in lost) if lost else domain
        for domain, lost in zip(problem.domains, taken)
    ]
    return domains, tests


def _plain_sums(trees: Iterable[tree.Node]) -> dict[frozenset[int], tree.Node]:
    """The sums of cells that must differ from one another, by their cells, in the order of the rules."""
    sums: dict[frozenset[int], tree.Node] = {}
    for test in trees:
        for item in test.items if isinstance(test, tree.Distinct) else ():
            if isinstance(item, tree.Sum):
                cells = frozenset(term.index for term in item.items if isinstance(term, tree.Cell))
                if len(cells) == len(item.items) and set(item.weights) == {1} and not item.constant:
                    sums.setdefault(cells, item)
    return sums


def _covers(parts: Iterable[frozenset[int]], size: int) -> list[list[frozenset[int]]]:
    """Sets of parts that hold each cell just once. Each part joins the first set that has room for it."""
    families: list[tuple[set[int], list[frozenset[int]]]] = []
    for part in parts:
        family = next((family for family in families if family[0].isdisjoint(part)), None)
        if family is None:
            families.append((set(part), [part]))
        else:
            family[0].update(part)
            family[1].append(part)
    return [members for covered, members in families if len(covered) == size]


class FillModel:
    """The model of one fill problem. If it is `for_listing`, each fill is just one solution."""

    def __init__(
        self, problem: FillProblem, plain: bool, without: Container[str], for_listing: bool = False
    ) -> None:
        if problem.shape.size > _MOST_CELLS:
            raise Unsupported(f"the board has more than {_MOST_CELLS:,} cells")
        self.rules = RuleModel(for_listing)
        self.model = self.rules.model
        self._problem = problem
        self._plain = plain
        self._has_totals = totals.NAME not in without
        self._has_givens = any(given is not None for given in problem.givens)
        self._cells: list[cp_model.IntVar] = []
        self._path = None if self._plain else find_path(problem)
        if self._plain:
            self._add_cells(problem.domains)
            self._require(condition.test for condition in problem.conditions)
        elif self._path:
            self._add_path(self._path)
        else:
            self._add_with_structure()
        if problem.cost is not None:
            self.model.minimize(self.cost())

    def cost(self) -> cp_model.LinearExpr:
        """As a sum and not one variable, so that the search by cores can take it apart."""
        return self.rules.linear(self._with_givens(self._problem.cost or tree.Const(0)))

    def _with_givens(self, node: tree.Node) -> tree.Node:
        return self._problem.with_givens(node) if self._has_givens else node

    def _add_cells(self, domains: Sequence[values.Values]) -> None:
        for cell, domain in enumerate(domains):
            # A variable needs some value; an empty clause says that there is no fill.
            self._cells.append(self.rules.add_cell(cell, domain or (0,), self._problem.shape.name(cell)))
        if not all(domains):
            self.model.add_bool_or([])

    def _require(self, tests: Iterable[tree.Node]) -> None:
        for test in tests:
            self.rules.require(self._with_givens(test))

    def _add_path(self, path: Path) -> None:
        domains = values_on_path(self._problem, path)
        self._add_cells(domains)
        structures.require_path(self.model, self._cells, domains, self._problem.values[0], path)
        tests = [condition.test for condition in path.others if not cells_that_differ(condition.test)]
        self._require(tests)
        self._add_totals(tests)

    def _add_with_structure(self) -> None:
        problem = self._problem
        domains, tests = _without_given_values(problem)
        self._add_cells(domains)
        nodes = tree.nodes_of([*tests, problem.cost or tree.TRUE])
        if holds_a_range(problem) and any(isinstance(node, tree.Find) for node in nodes):
            cells = tuple(self._with_givens(tree.Cell(cell)) for cell in range(problem.shape.size))
            self.rules.add_inverse(cells, problem.values[0])
        self._require(tests)
        self._add_totals(tests)

    def _add_totals(self, tests: list[tree.Node]) -> None:
        """What the total of the tiles implies, if they are known."""
        tiles = known_tiles(self._problem)
        if tiles is None or not self._has_totals:
            return
        self._require(condition.test for condition in totals.implied_conditions(self._problem))
        sums = _plain_sums(tests)
        for cover in _covers(sums, len(tiles)):
            parts = [self._with_givens(sums[cells]) for cells in cover]
            self.rules.require_total(parts, sum(tiles))

    @property
    def brief_styles(self) -> list[Style]:
        """The searches that are worth a brief try, the likeliest first. A repeat is to take another seed."""
        has_many_values = values.size(self._problem.values) > _MOST_VALUES_TRIED_SINGLY
        if self._path or not has_many_values or not self.rules.has_long_sums:
            return [Style.LIGHT, Style.RESTARTING, Style.LINEAR]
        if self._suits_diving():
            return []  # diving needs no presolve, and is sooner done than any of these
        return [Style.LINEAR, Style.LINEAR, Style.RESTARTING, Style.LINEAR]

    def prepare_long_search(self, hint: tuple[int, ...] | None) -> Style:
        """Add what guides a long search, and say which style suits it. A hint is a board to try."""
        for variable, value in zip(self._cells, hint or ()):
            self.model.add_hint(variable, value)
        if not self._suits_diving():
            return Style.FINDING
        blanks = [self._cells[cell] for cell in self._problem.blanks]
        self.model.add_decision_strategy(blanks, cp_model.CHOOSE_MIN_DOMAIN_SIZE, cp_model.SELECT_RANDOM_HALF)
        return Style.DIVING

    def _suits_diving(self) -> bool:
        """Whether it has many blanks that all differ, under few sums, as a magic square has."""
        problem = self._problem
        if self._plain or values.size(problem.values) > _MOST_LISTED or not all_cells_differ(problem):
            return False
        has_many_blanks = problem.givens.count(None) >= _LEAST_BLANKS_FOR_DIVING
        return has_many_blanks and has_few_equations(problem) and not linear_form(problem).others

    def board(self, solution: Solution) -> tuple[int, ...]:
        """The fill that a solution stands for."""
        return tuple(solution.value(cell) for cell in self._cells)

    def boards(self) -> list[list[cp_model.IntVar]]:
        """There is one, as a fill has no steps."""
        return [self._cells]
