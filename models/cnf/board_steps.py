"""The steps that make the cells of a fill, and that state the goal on any finished board."""

from gridproof.models import values
from gridproof.models.cnf.encoding import Encoding, need
from gridproof.models.cnf.formula import FALSE
from gridproof.models.cnf.numbers import Arithmetic, Number, constant
from gridproof.models.cnf.rules import RuleEncoder
from gridproof.models.reductions.arrangement import arrangement
from gridproof.models.reductions.totals import implied_conditions
from gridproof.models.rules import build, tree
from gridproof.models.structure.tiles import all_cells_differ

_MOST_TABLE_VALUES = 1024


def arrangement_1(encoding: Encoding) -> None:
    encoding.before_cells()
    encoding.problem, encoding.limit = arrangement(encoding.move_problem()), None


def fill_1(encoding: Encoding) -> None:
    """A blank has a variable for each value, exactly one of them true; with many values, it has bits."""
    encoding.before_cells()
    problem, formula = encoding.fill_problem(), encoding.formula
    arithmetic = Arithmetic(formula)
    literals = sum(size for domain in problem.domains if (size := values.size(domain)) <= _MOST_TABLE_VALUES)
    formula.expect(literals * (8 if all_cells_differ(problem) else 4))
    cells: list[Number] = []
    for cell, domain in enumerate(problem.domains):
        name = problem.shape.name(cell)
        formula.about(f"the value of {name}")
        if not domain:
            formula.add(FALSE)
            cells.append(constant(0))
        elif values.size(domain) == 1:
            cells.append(constant(domain[0]))
        elif values.size(domain) <= _MOST_TABLE_VALUES:
            cells.append(table := {value: formula.new(f"{name} = {value}") for value in domain})
            formula.exactly_one(list(table.values()))
        else:
            cells.append(arithmetic.fresh(name, domain[0], domain[-1]))
            formula.add(arithmetic.member(cells[-1], domain))
    encoding.final = RuleEncoder(formula, cells)


def rules_1(encoding: Encoding) -> None:
    for number, condition in enumerate(encoding.problem.conditions, 1):
        encoding.formula.about(f"condition {number}")
        encoding.finished().require(condition.test)


def target_1(encoding: Encoding) -> None:
    for cell, tile in encoding.move_problem().wanted:
        encoding.finished().require(build.equal([tree.Cell(cell), tree.Const(tile)]))


def cost_1(encoding: Encoding) -> None:
    cost = need(encoding.fill_problem().cost, "a cost to minimize")
    need(encoding.limit is not None, "a claim about the cost")
    encoding.formula.about("the cost")
    encoding.finished().require(build.at_most(cost, tree.Const(encoding.limit or 0)))


def totals_1(encoding: Encoding) -> None:
    encoding.formula.about("the implied sums")
    for condition in need(implied_conditions(encoding.problem), "equal sums that cover a known total"):
        encoding.finished().require(condition.test)
