"""The steps that state the terms on which moves are played: guards, `always` and costs.

Each says only what is true of every plan within the limit, so it can stand beside any reduction. To leave one
out only lets more plans through. An idle step costs nothing, and asks nothing of its board.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from math import prod

from gridproof.models.cnf.encoding import Encoding, Timeline, need
from gridproof.models.cnf.formula import TRUE, Formula, Literal
from gridproof.models.cnf.numbers import Arithmetic, Number, Table, constant
from gridproof.models.cnf.rules import RuleEncoder
from gridproof.models.problem import MoveProblem
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.structure.costs import least_cost

GUARDS = "guards@1"
ALWAYS = "always@1"
COSTS = "costs@1"

_MOST_UNARY_CLAUSES = 1_000_000  # past this, costs are added up in bits
_MOST_CASES = 400  # choices of tiles for which a cost is worked out one by one

_Cases = Sequence[tuple[int, tuple[Literal, ...]]]
"""Each value that a cost may have, with literals that together give it that value."""
_AtLeast = Mapping[int, Literal]
"""By amount, in rising order: a literal that is forced true if a number is at least that."""


def _layered(encoding: Encoding) -> tuple[MoveProblem, Timeline]:
    problem, timeline = encoding.planned()
    need(timeline.boards, "the board after each step")
    return problem, timeline


def guards_1(encoding: Encoding) -> None:
    """A step plays a move only if its guard holds on the board before."""
    problem, timeline = _layered(encoding)
    need(problem.guards, "a guard")
    formula = encoding.formula
    for step, (board, played) in enumerate(zip(timeline.boards, timeline.played), 1):
        formula.about(f"the guards of step {step}")
        formula.expect(len(played))
        reader = RuleEncoder(formula, board)
        for guard, playing in zip(problem.guards_on_board, played):
            formula.add(-playing, reader.holds(guard))


def always_1(encoding: Encoding) -> None:
    """Unless a step idles, the board after it meets every condition of `always`."""
    problem, timeline = _layered(encoding)
    need(problem.always, "rules that always hold")
    formula = encoding.formula
    for step, (board, idle) in enumerate(zip(timeline.boards[1:], timeline.idle), 1):
        formula.about(f"what holds after step {step}")
        formula.expect(len(problem.always))
        reader = RuleEncoder(formula, board)
        for condition in problem.always:
            formula.add(idle, reader.holds(condition.test))


def costs_1(encoding: Encoding) -> None:
    """The moves that are played cost no more than the limit together."""
    problem, timeline = encoding.planned()
    need(problem.costs, "a cost of moves")
    limit = encoding.cost_limit()
    if not problem.has_fixed_costs:  # fixed costs need no boards, so they go with tracks too
        _layered(encoding)
    formula = encoding.formula
    formula.about("the cost of the plan")
    boards = timeline.boards[:-1] or [[] for _ in timeline.played]
    readers = [RuleEncoder(formula, board) for board in boards]
    costs = problem.costs_on_board
    cases = _cases_by_step(readers, boards, costs, limit)
    if cases is None:
        _limit_in_bits(formula, timeline, [list(map(reader.number, costs)) for reader in readers], limit)
    else:
        _limit_in_unary(formula, timeline, cases, least_cost(problem), limit)


def _cases_by_step(
    readers: Sequence[RuleEncoder], boards: Sequence[Sequence[Table]], costs: Sequence[tree.Node], limit: int
) -> list[list[_Cases]] | None:
    """What each move could cost at each step. None if the costs are too many to count in unary."""
    by_step = []
    amounts: set[int] = set()
    count = 0
    for reader, board in zip(readers, boards):
        by_move = []
        for cost in costs:
            cases = _cases(reader, board, cost)
            if cases is None:
                return None
            count += len(cases)
            reader.formula.expect(count)
            amounts.update(amount for amount, _ in cases)
            by_move.append(cases)
        if len(readers) * limit * len(amounts) > _MOST_UNARY_CLAUSES:
            return None
        by_step.append(by_move)
    return by_step


def _cases(reader: RuleEncoder, board: Sequence[Table], cost: tree.Node) -> _Cases | None:
    """A cost of few tiles is worked out for each choice of them, with no gates. None if it has bits."""
    cells = sorted(tree.cells_of(cost))
    tables = [board[cell] for cell in cells]
    if prod(map(len, tables)) > _MOST_CASES:
        number = reader.number(cost)
        return [(amount, (holds,)) for amount, holds in number.items()] if isinstance(number, dict) else None
    value = evaluator(cost)
    laid_out = [0] * len(board)
    cases = []
    for tiles in product(*tables):
        for cell, tile in zip(cells, tiles):
            laid_out[cell] = tile
        cases.append((int(value(laid_out)), tuple(table[tile] for table, tile in zip(tables, tiles))))
    return cases


def _limit_in_bits(
    formula: Formula, timeline: Timeline, costs: Sequence[Sequence[Number]], limit: int
) -> None:
    """Each step pays at least what its move costs, and the payments add up to at most the limit."""
    arithmetic = Arithmetic(formula)
    payments: list[tuple[int, Number]] = []
    for step, (played, of_step) in enumerate(zip(timeline.played, costs), 1):
        payment = arithmetic.fresh(f"what step {step} pays", 0, limit)
        for playing, cost in zip(played, of_step):
            formula.add(-playing, arithmetic.at_most(cost, payment))
        payments.append((1, payment))
    formula.add(arithmetic.at_most(arithmetic.total(payments), constant(limit)))


def _limit_in_unary(
    formula: Formula, timeline: Timeline, costs: Sequence[Sequence[_Cases]], least: int, limit: int
) -> None:
    """Add up each move's *surplus* over the least cost. For n moves, it is at most limit - n × least."""
    total: _AtLeast = {0: TRUE}
    for step, (played, of_step) in enumerate(zip(timeline.played, costs), 1):
        surplus = _surplus(formula, played, of_step, least, step)
        total = _add_surplus(formula, total, surplus, limit - step * least, step)
    for step, idle in enumerate(timeline.idle, 1):
        too_much = [is_reached for amount, is_reached in total.items() if amount > limit - step * least]
        if too_much:
            formula.add(idle, -too_much[0])


def _at_least(formula: Formula, amounts: set[int], meaning: str) -> dict[int, Literal]:
    """A literal for each of these positive amounts, which implies those for the lesser ones."""
    literals = {amount: formula.new(f"{meaning} is at least {amount}") for amount in sorted(amounts)}
    for lesser, greater in pairwise(literals.values()):
        formula.add(-greater, lesser)
    return literals


def _surplus(
    formula: Formula, played: Sequence[Literal], costs: Sequence[_Cases], least: int, step: int
) -> _AtLeast:
    """By how much the move of this step costs more than the least."""
    formula.expect(sum(map(len, costs)))
    amounts = {cost - least for cases in costs for cost, _ in cases if cost > least}
    surplus = _at_least(formula, amounts, f"the surplus of step {step}")
    for playing, cases in zip(played, costs):
        for cost, literals in cases:
            if cost > least:
                formula.add(-playing, *(-literal for literal in literals), surplus[cost - least])
    return surplus


def _add_surplus(formula: Formula, total: _AtLeast, surplus: _AtLeast, spare: int, step: int) -> _AtLeast:
    """The total after one more step. One with a surplus does not idle, so the sum must fit in `spare`."""
    formula.expect(len(total) * (len(surplus) + 2))
    sums = {before + added for before in total for added in surplus if before + added <= spare}
    after = _at_least(formula, (sums | total.keys()) - {0}, f"the surplus up to step {step}")
    for before, was_reached in total.items():
        if before:
            formula.add(-was_reached, after[before])
        for added, is_added in surplus.items():
            if before + added > spare:
                formula.add(-was_reached, -is_added)
                break  # a greater surplus implies this one
            formula.add(-was_reached, -is_added, after[before + added])
    return {0: TRUE, **after}
