"""The plain reading of a rule: its value on a finished board. Every answer is judged by this one."""

from collections.abc import Callable, Sequence
from itertools import groupby
from math import prod
from operator import itemgetter, mul

from gridproof.models.frontier import Frontier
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


def _element(index: int, items: Sequence[Evaluator], board: Board) -> int:
    return items[max(0, min(index, len(items) - 1))](board)


def _find(items: Sequence[int], value: int) -> int:
    return items.index(value) if value in items else len(items)


def _runs(flags: Sequence[int]) -> tuple[int, ...]:
    return tuple(len(list(run)) for holds, run in groupby(flags) if holds)


def are_joined(needed: Sequence[int], usable: Sequence[int], beside: Sequence[Sequence[int]]) -> bool:
    """Whether the items that `needed` flags are joined through those that `usable` flags."""
    chosen = [item for item, holds in enumerate(needed) if holds]
    piece = Frontier(chosen[:1], lambda item: [other for other in beside[item] if usable[other]])
    return set(piece).issuperset(chosen)


def _is_one_piece(flags: Sequence[int], beside: Sequence[Sequence[int]]) -> bool:
    return are_joined(flags, flags, beside)


def evaluator(node: tree.Node) -> Evaluator:
    """The tree as a function of the board, built once since searches call it often."""
    match node:
        case tree.Cell(index):
            return itemgetter(index)
        case tree.Const(value):
            return lambda board: value
        case tree.Equal(items):
            gather = _gatherer(items)
            return lambda board: len(set(gather(board))) <= 1
        case tree.Distinct(items):
            gather = _gatherer(items)
            return lambda board: len(set(gather(board))) == len(items)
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
        case tree.Element(index, items):
            inner = evaluator(index)
            parts = [evaluator(item) for item in items]
            return lambda board: _element(inner(board), parts, board)
        case tree.Find(items, sought):
            gather = _gatherer(items)
            inner = evaluator(sought)
            return lambda board: _find(gather(board), inner(board))
        case tree.Ranked(items, rank):
            gather = _gatherer(items)
            return lambda board: sorted(gather(board))[rank]
        case tree.Runs(items, lengths):
            gather = _gatherer(items)
            return lambda board: _runs(gather(board)) == lengths
        case tree.Connected(items):
            gather = _gatherer(items)
            beside = tree.adjacency(node)
            return lambda board: _is_one_piece(gather(board), beside)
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
