"""All the fills of a rational problem, by exact elimination; or else a contradiction."""

from collections.abc import Mapping
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from gridproof.models.errors import CheckFailed, Unsupported
from gridproof.models.rationals import RationalProblem
from gridproof.models.rules import tree
from gridproof.models.structure import fact
from gridproof.models.structure.elimination import reduced
from gridproof.models.structure.linear import CONSTANT, Row, linear_difference

Premise = tuple[int, int]
"""A condition, and the place of the item that it sets equal to its last."""


class Solutions(NamedTuple):
    """Any values of the `free` cells make a fill. Each other blank is a linear function of them."""

    free: list[int]
    decided: Mapping[int, Mapping[int, Fraction]]


class Contradiction(NamedTuple):
    """These multiples of premises add up to `weights` of given cells, which the givens do not make zero."""

    multiples: dict[Premise, int]
    weights: Row


def equations(test: tree.Node) -> list[Row] | None:
    """Each item less the last. None unless the test is a linear equation."""
    if test == tree.FALSE:
        return [{CONSTANT: 1}]
    if not isinstance(test, tree.Equal):
        return None
    rows = [linear_difference(item, test.items[-1]) for item in test.items[:-1]]
    return None if None in rows else [row or {} for row in rows]


def _premises(problem: RationalProblem) -> dict[Premise, Row]:
    premises: dict[Premise, Row] = {}
    for rule, condition in enumerate(problem.conditions):
        rows = equations(condition.test)
        if rows is None:
            raise Unsupported("over the rationals, every rule must be a linear equation")
        premises |= {(rule, place): row for place, row in enumerate(rows)}
    return premises


def _contradiction(
    premises: Mapping[Premise, Row], multiples: dict[Premise, int], known: Mapping[int, Fraction]
) -> Contradiction:
    """The sum is taken anew, so that no verdict rests on the elimination."""
    total: Row = {}
    for premise, times in multiples.items():
        for key, weight in premises[premise].items():
            total[key] = total.get(key, 0) + times * weight
    weights = {key: weight for key, weight in total.items() if weight}
    if not weights.keys() <= known.keys() or not sum(weight * known[key] for key, weight in weights.items()):
        raise CheckFailed("the equations that elimination calls contradictory are not")
    return Contradiction(multiples, {cell: weight for cell, weight in weights.items() if cell != CONSTANT})


@fact
def solutions(problem: RationalProblem) -> Solutions | Contradiction:
    """The blanks that come first are the free ones."""
    premises = _premises(problem)
    known = {cell: Fraction(given) for cell, given in enumerate(problem.givens) if given is not None}
    known[CONSTANT] = Fraction(1)
    scale = lcm(*(number.denominator for number in known.values()))  # of the blanks, so that rows are whole
    whole = {key: int(scale * number) for key, number in known.items()}
    keys = {CONSTANT - 1 - number: premise for number, premise in enumerate(premises)}
    rows = []
    for key, row in zip(keys, premises.values()):
        constant = sum(weight * whole[cell] for cell, weight in row.items() if cell in whole)
        blanks = {cell: weight for cell, weight in row.items() if cell not in whole}
        rows.append({**blanks, **({CONSTANT: constant} if constant else {}), key: 1})
    decided, spent = reduced(rows, problem.blanks)
    false_rows = [row for row in spent if CONSTANT in row]
    if false_rows:
        multiples = {keys[key]: times for key, times in min(false_rows, key=len).items() if key in keys}
        return _contradiction(premises, multiples, known)

    def solved_for(cell: int, row: Row) -> dict[int, Fraction]:
        others = {
            key: Fraction(-weight, row[cell])
            for key, weight in row.items()
            if key not in keys and key != cell
        }
        return {**others, CONSTANT: others.get(CONSTANT, Fraction()) / scale}

    free = [cell for cell in problem.blanks if cell not in decided]
    return Solutions(free, {cell: solved_for(cell, decided[cell]) for cell in sorted(decided)})
