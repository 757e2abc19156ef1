"""Equations that every finished board meets, and their sums.

The *premises* are the equalities among the rules, the givens or the target, and the total of the tiles. Each
is linear in integer unknowns, if whatever is not a sum counts as an unknown, and x % m as x - m × (x // m).
A witness lists whole multiples of premises. Their sum holds on every finished board, and so it does modulo
any number.
"""

import operator
from collections import Counter
from collections.abc import Mapping, Sequence
from math import gcd
from typing import Any, NamedTuple

from gridproof.models import values
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.rules import tree
from gridproof.verify.question import index
from gridproof.verify.replay import Rejected

_MOST_EXPONENT = 4096


class Premise(NamedTuple):
    """`left` equals `right`. The witness takes it so many `times`, and `kind` says why it holds."""

    times: int
    kind: str
    left: tree.Node
    right: tree.Node


class Equation(NamedTuple):
    """Σ weight × unknown = total, modulo `modulus` unless that is 0. No weight is zero.

    It is the sum of the premises, divided by `divisor`.
    """

    weights: dict[tree.Node, int]
    total: int
    modulus: int
    premises: list[Premise]
    divisor: int


def _all_tiles(problem: Problem) -> Sequence[int]:
    """The tiles that every finished board holds: those of the start, or each value once."""
    if isinstance(problem, MoveProblem):
        return problem.start
    cells = set(map(tree.Cell, range(problem.shape.size)))
    tests = [condition.test for condition in problem.conditions]
    all_differ = any(isinstance(test, tree.Distinct) and cells <= set(test.items) for test in tests)
    if not all_differ or values.size(problem.values) != len(cells):
        raise Rejected("it uses the total of the tiles, which the rules do not fix")
    return problem.values


def _sides(problem: Problem, kind: str, number: int, item: int = 0) -> tuple[tree.Node, tree.Node]:
    """The two sides of a premise. Its number is that of a condition, or of a cell, or an exponent."""
    if kind == "rule":
        test = problem.conditions[index(number, len(problem.conditions), "a rule")].test
        if isinstance(test, tree.Equal):
            return test.items[item], test.items[-1]
    elif kind == "given":
        fixed = problem.givens if isinstance(problem, FillProblem) else problem.target or ()
        tile = fixed[index(number, len(fixed), "a cell")]
        if tile is not None:
            return tree.Cell(number), tree.Const(tile)
    elif kind == "total" and index(number, _MOST_EXPONENT, "an exponent"):
        cells = map(tree.Cell, range(problem.shape.size))
        powers = tuple(cell if number == 1 else tree.Product((cell,) * number) for cell in cells)
        total = sum(tile**number for tile in _all_tiles(problem))
        return tree.Sum(powers, (1,) * len(powers), 0), tree.Const(total)
    raise Rejected("it uses an equation that the puzzle does not give")


def _add(weights: Counter[tree.Node], node: tree.Node, times: int) -> int:
    """Add so many times the node to the weights, and return the constant that goes with them."""
    pairs, constant = tree.terms(node)
    constant *= times
    for weight, item in pairs:
        if isinstance(item, tree.Remainder):
            constant += _add(weights, item.item, times * weight)
            weights[tree.Quotient(item.item, item.divisor)] -= times * weight * item.divisor
        else:
            weights[item] += times * weight
    return constant


def summed(problem: Problem, step: Mapping[str, Any]) -> Equation:
    """The sum of the premises that a step of a witness lists, in lowest terms."""
    modulus = abs(operator.index(step["modulus"]))
    weights = Counter[tree.Node]()
    total = 0
    premises = []
    for times, kind, *place in step["premises"]:
        premise = Premise(operator.index(times), kind, *_sides(problem, kind, *place))
        total -= _add(weights, premise.left, premise.times)
        total -= _add(weights, premise.right, -premise.times)
        premises.append(premise)

    divisor = gcd(modulus, total, *weights.values()) or 1

    def reduced(number: int) -> int:
        return (number % modulus if modulus else number) // divisor

    left = {unknown: reduced(weight) for unknown, weight in weights.items() if reduced(weight)}
    return Equation(left, reduced(total), modulus // divisor, premises, divisor)


def cell_weights(equation: Equation) -> dict[int, int]:
    """The weight of each cell. Raises Rejected if the equation has any other unknown."""
    cells = {node.index: weight for node, weight in equation.weights.items() if isinstance(node, tree.Cell)}
    if len(cells) < len(equation.weights):
        raise Rejected("its equation is not about cells alone")
    return cells
