"""What an answer costs, as numbers of a formula. They are gates, and so rule out no answer."""

from itertools import pairwise

from gridproof.models.cnf.encoding import Encoding
from gridproof.models.cnf.formula import FALSE, Formula, Literal
from gridproof.models.cnf.numbers import Arithmetic, Number, Table, constant, flag
from gridproof.models.cnf.rules import RuleEncoder
from gridproof.models.problem import FillProblem
from gridproof.models.rules import tree

Parts = list[tuple[int, Number]]
"""Numbers with weights, to be added up."""


def _chosen(arithmetic: Arithmetic, idle: Literal, costs: dict[Literal, Number]) -> Number:
    """The cost of the move that is played, or 0."""
    tables = {playing: cost for playing, cost in costs.items() if isinstance(cost, dict)}
    cases = [
        (amount, arithmetic.formula.all_of([playing, is_amount]))
        for playing, table in tables.items()
        for amount, is_amount in table.items()
    ]
    others = [playing for playing in costs if playing not in tables]
    chosen: Number = arithmetic.grouped([*cases, (0, arithmetic.formula.any_of([idle, *others]))])
    for playing in others:
        chosen = arithmetic.choice(playing, costs[playing], chosen)
    return chosen


def cost_parts(encoding: Encoding) -> Parts:
    """A part for each step of a plan, or for each term of a fill's cost."""
    problem, formula = encoding.problem, encoding.formula
    formula.about("the cost")
    if isinstance(problem, FillProblem):
        terms, offset = tree.terms(problem.cost or tree.Const(0))
        return [
            (1, constant(offset)),
            *((weight, encoding.finished().number(item)) for weight, item in terms),
        ]
    if encoding.timeline is None:
        return [(1, flag(playing)) for wave in encoding.played for playing in wave]
    timeline = encoding.timeline
    if not problem.costs:
        return [(1, flag(-idle)) for idle in timeline.idle]
    parts: Parts = []
    for step, (played, idle) in enumerate(zip(timeline.played, timeline.idle)):
        reader = RuleEncoder(formula, timeline.boards[step] if timeline.boards else [])
        costs = dict(zip(played, map(reader.number, problem.costs_on_board)))
        parts.append((1, _chosen(reader.arithmetic, idle, costs)))
    return parts


def _steps_up(formula: Formula, amounts: Table) -> list[tuple[int, Literal]]:
    """That each amount is reached, weighted by its rise over the last. That suits a search by cores."""
    steps = []
    is_reached = FALSE
    for amount, lesser in pairwise(sorted(amounts, reverse=True)):
        is_reached = formula.any_of([is_reached, amounts[amount]])
        steps.append((amount - lesser, is_reached))
    return steps


def penalties(formula: Formula, parts: Parts) -> tuple[list[tuple[int, Literal]], int]:
    """The total as literals with positive weights, and an offset."""
    weighted = []
    offset = 0
    for weight, number in parts:
        if isinstance(number, dict):
            amounts = {weight * value: literal for value, literal in number.items()}
            weighted += _steps_up(formula, amounts)
            offset += min(amounts)
            continue
        offset += weight * (number.offset if weight > 0 else number.high)
        weighted += [
            (abs(weight) * own, literal if weight > 0 else -literal) for own, literal in number.terms
        ]
    return [(weight, literal) for weight, literal in weighted if weight], offset
