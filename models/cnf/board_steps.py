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
    """The later steps encode the fill of laying out the tiles, which has no cost."""
    encoding.before_cells()
    encoding.problem = arrangement(encoding.move_problem())
    encoding.limit = None


def _new_cell(arithmetic: Arithmetic, name: str, domain: values.Values) -> Number:
    """A blank has a variable for each value, exactly one of them true; with many values, it has bits."""
    formula = arithmetic.formula
    formula.about(f"the value of {name}")
    if not domain:
        formula.add(FALSE)
        return constant(0)
    if values.size(domain) == 1:
        return constant(domain[0])
    if values.size(domain) <= _MOST_TABLE_VALUES:
        table = {value: formula.new(f"{name} = {value}") for value in domain}
        formula.exactly_one(list(table.values()))
        return table
    number = arithmetic.fresh(name, domain[0], domain[-1])
    formula.add(arithmetic.member(number, domain))
    return number


def fill_1(encoding: Encoding) -> None:
    """Each cell of a fill holds one of the values that it may."""
    encoding.before_cells()
    problem = encoding.fill_problem()
    formula = encoding.formula
    literals = sum(size for size in map(values.size, problem.domains) if size <= _MOST_TABLE_VALUES)
    clauses_per_literal = 8 if all_cells_differ(problem) else 4
    formula.expect(literals * clauses_per_literal)
    arithmetic = Arithmetic(formula)
    cells = [
        _new_cell(arithmetic, problem.shape.name(cell), domain) for cell, domain in enumerate(problem.domains)
    ]
    encoding.final = RuleEncoder(formula, cells)


def rules_1(encoding: Encoding) -> None:
    """The finished board meets every condition."""
    for number, condition in enumerate(encoding.problem.conditions, 1):
        encoding.formula.about(f"condition {number}")
        encoding.finished().require(condition.test)


def target_1(encoding: Encoding) -> None:
    """The finished board has each tile that the target names in its place."""
    for cell, tile in encoding.move_problem().wanted:
        encoding.finished().require(build.equal([tree.Cell(cell), tree.Const(tile)]))


def cost_1(encoding: Encoding) -> None:
    """The fill costs no more than the limit."""
    cost = need(encoding.fill_problem().cost, "a cost to minimize")
    limit = encoding.cost_limit()
    encoding.formula.about("the cost")
    encoding.finished().require(build.at_most(cost, tree.Const(limit)))


def totals_1(encoding: Encoding) -> None:
    """Equal sums that cover the board each have their share of its total."""
    implied = need(implied_conditions(encoding.problem), "equal sums that cover a known total")
    encoding.formula.about("the implied sums")
    for condition in implied:
        encoding.finished().require(condition.test)
