"""The steps that work a fill out, in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from gridproof.models.deductions import Deduction, tests_of
from gridproof.models.errors import listed
from gridproof.models.problem import FillProblem
from gridproof.models.reductions.totals import implied_conditions
from gridproof.models.rules import tree

_ALL = 10**6  # a step leaves nothing out


def _place(problem: FillProblem, items: Sequence[tree.Node]) -> str | None:
    """Such as "row 1", if the items are cells."""
    if not all(isinstance(item, tree.Cell) for item in items):
        return None
    name = problem.show.region(items) or " + ".join(map(problem.show, items))
    return "the board" if name == "cells" else name


def _summed(problem: FillProblem, node: tree.Node) -> str | None:
    is_plain = isinstance(node, tree.Sum) and set(node.weights) == {1} and not node.constant
    return _place(problem, tree.children(node)) if is_plain else None


def _demand(problem: FillProblem, test: tree.Node) -> tuple[str, str]:
    """What the test is about, and what it asks of that. The second is empty if there are no plain words."""
    match test:
        case tree.Equal((item, tree.Const(total))) if place := _summed(problem, item):
            return place, f"must total {total}"
        case tree.Equal(items) if all(places := [_summed(problem, item) or "" for item in items]):
            return listed(places, most=_ALL), "must have the same total"
        case tree.Distinct(items) if (place := _place(problem, items)) and "+" not in place:
            return place, "must have no repeat"
    return f"`{problem.show(test)}`", ""


def _sentence(problem: FillProblem, board: Sequence[int], step: Deduction) -> str:
    name = problem.shape.name
    conclusion = f"{name(step.cell)} is {problem.tile(board[step.cell])}"
    if step.rules is None:
        return f"No short step was found here, so a search is needed. It shows that {conclusion}."
    demands = [_demand(problem, condition.test) for condition in tests_of(step.rules)]
    if len(step.rules) == len(demands) == 1 and demands[0][1] and step.cells:
        [(place, demand)] = demands
        tiles = listed([str(problem.tile(board[cell])) for cell in step.cells], most=_ALL)
        reason = f"{place} has {tiles}, and {demand}"
    else:
        places: dict[str, list[str]] = {}
        for place, demand in demands:
            places.setdefault(demand or "must hold", []).append(place)
        clauses = [
            f"{listed(own, most=_ALL)} {demand}" for demand, own in places.items() if "same" not in demand
        ]
        clauses += [f"{place} {demand}" for place, demand in demands if "same" in demand]
        known = [f"{name(cell)} = {problem.tile(board[cell])}" for cell in step.cells]
        reason = ", and ".join(clauses) or "there is just one value"
        reason = f"with {listed(known, most=_ALL)}, {reason}" if known else reason
    opening = reason[0].upper() if reason.partition(" ")[0].isalpha() else reason[0]
    return f"{opening}{reason[1:]}, so {conclusion}."


def described(problem: FillProblem, board: Sequence[int], step: Deduction) -> dict[str, Any]:
    """The step as JSON. One that `needs_search` follows from all the rules."""
    tests = [problem.show(condition.test) for condition in tests_of(step.rules or ())]
    every_rule = list(dict.fromkeys(condition.rule for condition in problem.conditions))
    return {
        "cell": problem.shape.name(step.cell),
        "value": problem.tile(board[step.cell]),
        "rules": every_rule if step.rules is None else tests,
        "cells": list(map(problem.shape.name, step.cells)),
        "needs_search": step.rules is None,
        "text": _sentence(problem, board, step),
    }


def preamble(problem: FillProblem, steps: Sequence[Deduction]) -> Iterator[str]:
    """Where the totals come from that the steps use, and that no rule states."""
    used = {rule.text for step in steps for rule in step.rules or ()}
    for argument in dict.fromkeys(condition.rule for condition in implied_conditions(problem)):
        if argument in used:
            yield f"{argument[0].upper()}{argument[1:]}."
