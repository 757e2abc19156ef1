"""The plain reading of a rule: its value on a finished board. Every answer is judged by this one."""

from collections.abc import Callable, Sequence
from math import prod
from operator import itemgetter, mul

from gridproof.models.primes import is_prime
from gridproof.models.rules import tree
from gridproof.models.values import contains

Board = Sequence[int]
Evaluator = Callable[[Board], int]


def _gatherer(items: Sequence[tree.Node]) -> Callable[[Board], Sequence[int]]:
    """A function that gives the values of all the items on a board."""
    cells = [item.index for item in items if isinstance(item, tree.Cell)]
    if len(items) > 1 and len(cells) == len(items):  # with one index, itemgetter gives no tuple
        return itemgetter(*cells)
    parts = [evaluator(item) for item in items]
    return lambda board: [part(board) for part in parts]


def evaluator(node: tree.Node) -> Evaluator:
    """The tree as a function of the board, built once since searches call it often."""
    match node:
        case tree.Const(value):
            return lambda board: value
        case tree.Cell(index):
            return itemgetter(index)
        case tree.Sum(items, weights, constant):
            gather = _gatherer(items)
            return lambda board: sum(map(mul, weights, gather(board)), constant)
        case tree.Product(items):
            gather = _gatherer(items)
            return lambda board: prod(gather(board))
        case tree.Quotient(item, divisor):
            inner = evaluator(item)
            return lambda board: inner(board) // divisor
        case tree.Remainder(item, divisor):
            inner = evaluator(item)
            return lambda board: inner(board) % divisor
        case tree.Max(items):
            gather = _gatherer(items)
            return lambda board: max(gather(board))
        case tree.If():
            test, then, otherwise = map(evaluator, tree.children(node))
            return lambda board: then(board) if test(board) else otherwise(board)
        case tree.Equal(items):
            gather = _gatherer(items)
            return lambda board: len(set(gather(board))) <= 1
        case tree.Distinct(items):
            gather = _gatherer(items)
            return lambda board: len(set(gather(board))) == len(items)
        case tree.AtMost():
            left, right = map(evaluator, tree.children(node))
            return lambda board: left(board) <= right(board)
        case tree.Member(item, values):
            inner = evaluator(item)
            return lambda board: contains(values, inner(board))
        case tree.Prime(item):
            inner = evaluator(item)
            return lambda board: is_prime(inner(board))
        case tree.Not(item):
            inner = evaluator(item)
            return lambda board: not inner(board)
        case tree.AllOf(items):
            parts = [evaluator(item) for item in items]
            return lambda board: all(part(board) for part in parts)
        case tree.AnyOf(items):
            parts = [evaluator(item) for item in items]
            return lambda board: any(part(board) for part in parts)


def evaluate(node: tree.Node, board: Board) -> int:
    """The value of the tree on one board. For many boards, use `evaluator`."""
    return int(evaluator(node)(board))
