"""Say where and why a board breaks a rule."""

from collections.abc import Sequence

from gridproof.models.errors import clipped
from gridproof.models.problem import Condition, Problem
from gridproof.models.rationals import RationalProblem
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import Board, evaluate, evaluator


def describe_fault(problem: Problem, board: Board) -> str | None:
    """The first broken condition in words, or None if all hold."""
    condition = problem.broken_condition(board)
    return describe_broken(problem, condition, board) if condition else None


def describe_broken(problem: Problem, condition: Condition, board: Board) -> str:
    """How the board fails this condition."""
    rule = f"`{clipped(condition.rule, 200)}`"
    if isinstance(condition.test, tree.Const):
        return f"{rule} holds on no board"
    return f"{_detail(problem, condition.test, board)}, against {rule}"


def _detail(problem: Problem, test: tree.Node, board: Board) -> str:
    """The one or two values on the board that best show why the test fails."""

    def value(item: tree.Node) -> str:
        number = evaluator(item)(board)
        is_tile = isinstance(item, tree.Cell) or isinstance(problem, RationalProblem)
        return str(problem.tile(number)) if is_tile else problem.show(tree.Const(int(number)))

    if isinstance(test, tree.Not | tree.AnyOf):
        return f"{problem.show(test)} is false"
    items = telling_items(test, board)
    if isinstance(test, tree.Distinct) and _first_repeat(items, board):
        a, b = items
        return f"{problem.show(a)} and {problem.show(b)} are both {value(b)}"
    return " and ".join(f"{problem.show(item)} is {value(item)}" for item in items)


def telling_items(test: tree.Node, board: Board) -> list[tree.Node]:
    """The one or two items of a broken test that best show why it fails."""
    items: list[tree.Node] = [item for item in tree.children(test) if not isinstance(item, tree.Const)]
    if isinstance(test, tree.Distinct):
        items = list(_first_repeat(items, board) or items)
    if isinstance(test, tree.Equal):
        items = items[:1] + [item for item in items if evaluator(item)(board) != evaluator(items[0])(board)]
    return items[:2]


def _first_repeat(items: Sequence[tree.Node], board: Board) -> tuple[tree.Node, tree.Node] | None:
    """The first two items that have the same value on the board."""
    first_by_value: dict[int, tree.Node] = {}
    for item in items:
        first = first_by_value.setdefault(evaluate(item, board), item)
        if first is not item:
            return first, item
    return None
