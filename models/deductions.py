"""A step of working a fill out: the value of one cell follows from a few rules and known cells."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from gridproof.models.problem import Condition, FillProblem
from gridproof.models.reductions.totals import implied_conditions
from gridproof.models.rules import tree

_MOST_SHARING = 64  # items of an equality that count as rules of their own


class Rule(NamedTuple):
    """A test. Or, if it has a `group`, an item that equals the others of that group."""

    node: tree.Node
    text: str
    group: int | None = None


class Deduction(NamedTuple):
    """With None for its rules, nothing short was found, and it takes a search."""

    cell: int
    rules: list[Rule] | None
    cells: list[int]


def rules_of(problem: FillProblem) -> list[Rule]:
    """The conditions, in parts as small as a person would name. Equal sums get any known total."""
    implied = implied_conditions(problem)
    with_total = {
        tree.children(condition.test)[0] for condition in implied if isinstance(condition.test, tree.Equal)
    }
    rules = [Rule(condition.test, condition.rule) for condition in implied]
    for group, condition in enumerate(problem.conditions):
        test = condition.test
        if not isinstance(test, tree.Equal) or not 2 < len(test.items) <= _MOST_SHARING:
            rules.append(Rule(test, condition.rule))
        elif isinstance(test.items[-1], tree.Const):
            rules += [Rule(tree.Equal((item, test.items[-1])), condition.rule) for item in test.items[:-1]]
        elif not with_total.issuperset(test.items):
            rules += [Rule(item, condition.rule, group) for item in test.items]
    return rules


def tests_of(rules: Iterable[Rule]) -> list[Condition]:
    """What the rules say together."""
    tests = []
    groups = defaultdict(list)
    for node, text, group in rules:
        if group is None:
            tests.append(Condition(node, text))
        else:
            groups[group, text].append(node)
    return tests + [
        Condition(tree.Equal(tuple(items)), text) for (_, text), items in groups.items() if items[1:]
    ]


def given_only(
    problem: FillProblem, board: Sequence[int], rules: Iterable[Rule], cells: Iterable[int]
) -> FillProblem:
    """The puzzle that has just these rules, and just these cells of the board."""
    known = set(cells)
    givens = tuple(tile if cell in known else None for cell, tile in enumerate(board))
    return replace(problem, conditions=tuple(tests_of(rules)), givens=givens)
