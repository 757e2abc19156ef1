"""Say where and why a board breaks a rule."""

from gridproof.models.errors import clipped
from gridproof.models.problem import Problem
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import Board, evaluate


def describe_fault(problem: Problem, board: Board) -> str | None:
    """The first broken condition in words, or None if all hold."""
    condition = problem.broken_condition(board)
    if condition is None:
        return None
    rule = f"`{clipped(condition.rule, 200)}`"
    if isinstance(condition.test, tree.Const):
        return f"{rule} holds on no board"
    return f"{_detail(problem, condition.test, board)}, against {rule}"


def _detail(problem: Problem, test: tree.Node, board: Board) -> str:
    def value(item: tree.Node) -> str:
        number = evaluate(item, board)
        return str(problem.tile(number)) if isinstance(item, tree.Cell) else problem.show(tree.Const(number))

    items = [item for item in tree.children(test) if not isinstance(item, tree.Const)]
    if isinstance(test, tree.Distinct):
        first: dict[int, tree.Node] = {}
        for item in items:
            if (twin := first.setdefault(evaluate(item, board), item)) is not item:
                return f"{problem.show(twin)} and {problem.show(item)} are both {value(item)}"
    if isinstance(test, tree.Equal):
        items = items[:1] + [item for item in items if value(item) != value(items[0])][:1]
    if isinstance(test, tree.Not | tree.AnyOf):
        return f"{problem.show(test)} is false"
    return " and ".join(f"{problem.show(item)} is {value(item)}" for item in items[:2])
