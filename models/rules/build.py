"""Constructors for the rule tree that fold constants and keep it in normal form."""

from collections.abc import Callable, Iterable, Sequence
from math import prod
from typing import Any

from gridproof.models import values
from gridproof.models.primes import is_prime
from gridproof.models.rules.evaluate import evaluate
from gridproof.models.rules.tree import (
    FALSE,
    TRUE,
    AllOf,
    AnyOf,
    AtMost,
    Cell,
    Connected,
    Const,
    Distinct,
    Element,
    Equal,
    Find,
    If,
    Max,
    Member,
    Node,
    Not,
    Prime,
    Product,
    Quotient,
    Ranked,
    Remainder,
    Runs,
    Sum,
    Test,
    children,
)


def weighted(pairs: Iterable[tuple[int, Node]], constant: int = 0) -> Node:
    """The sum of weight × node over the pairs, plus the constant. Inner sums are flattened into it."""
    # Like terms are merged by identity, since comparing trees could cost more than the rule is charged.
    # The key of a cell is negative, so that it is never the id of another node.
    items: dict[int, Node] = {}
    weights: dict[int, int] = {}
    for factor, node in pairs:
        if isinstance(node, Const):
            constant += factor * node.value
            continue
        terms: Iterable[tuple[int, Node]]
        if isinstance(node, Sum):
            constant += factor * node.constant
            terms = zip(node.weights, node.items)
        else:
            terms = [(1, node)]
        for weight, item in terms:
            key = -1 - item.index if isinstance(item, Cell) else id(item)
            items[key] = item
            weights[key] = weights.get(key, 0) + factor * weight
    kept = [key for key, weight in weights.items() if weight]
    if not kept:
        return Const(constant)
    if len(kept) == 1 and weights[kept[0]] == 1 and constant == 0:
        return items[kept[0]]
    return Sum(tuple([items[key] for key in kept]), tuple([weights[key] for key in kept]), constant)


def total(items: Iterable[Node]) -> Node:
    """The sum of the items."""
    nodes = [item for item in items if type(item) is not Const or item.value]
    cells = {node.index for node in nodes if type(node) is Cell}
    if len(nodes) > 1 and len(cells) == len(nodes):
        # The commonest sum is that of a line, which has no like terms to merge.
        return Sum(tuple(nodes), (1,) * len(nodes), 0)
    return weighted((1, node) for node in nodes)


def negative(item: Node) -> Node:
    return weighted([(-1, item)])


def difference(left: Node, right: Node) -> Node:
    return weighted([(1, left), (-1, right)])


def _split(items: Iterable[Node]) -> tuple[list[int], list[Node]]:
    """The values of the constants, and the rest."""
    constants = []
    rest: list[Node] = []
    for item in items:
        if isinstance(item, Const):
            constants.append(item.value)
        else:
            rest.append(item)
    return constants, rest


def product(items: Iterable[Node]) -> Node:
    """The product of the items. Inner products are flattened into it, and constants become its weight."""
    constants, rest = _split(items)
    factors: list[Node] = []
    for item in rest:
        factors += item.items if isinstance(item, Product) else [item]
    if not factors:
        return Const(prod(constants))
    unweighted = Product(tuple(factors)) if len(factors) > 1 else factors[0]
    return weighted([(prod(constants), unweighted)])


def quotient(item: Node, divisor: int) -> Node:
    """Python's `item // divisor`, written with a positive divisor."""
    if divisor < 0:
        return quotient(negative(item), -divisor)
    return Const(item.value // divisor) if isinstance(item, Const) else Quotient(item, divisor)


def remainder(item: Node, divisor: int) -> Node:
    """Python's `item % divisor`, written with a positive divisor."""
    if divisor < 0:
        return negative(remainder(negative(item), -divisor))
    return Const(item.value % divisor) if isinstance(item, Const) else Remainder(item, divisor)


def greatest(items: Iterable[Node]) -> Node:
    """The greatest of one or more items."""
    constants, rest = _split(items)
    if constants:
        rest.append(Const(max(constants)))
    return Max(tuple(rest)) if len(rest) > 1 else rest[0]


def least(items: Iterable[Node]) -> Node:
    """The least of one or more items. The tree has no node for it, so it is a negated maximum."""
    return negative(greatest(map(negative, items)))


def absolute(item: Node) -> Node:
    # The 0 changes no value, but tells a reader of bounds that the result is not negative.
    return greatest([item, negative(item), Const(0)])


def is_test(item: object) -> bool:
    """Whether the item is a node that stands for 0 or 1."""
    return isinstance(item, Test) or item in (TRUE, FALSE)


def truth(item: Node) -> Node:
    """The test that Python makes of a number: that it is not 0."""
    if isinstance(item, Const):
        return Const(int(item.value != 0))
    return item if isinstance(item, Test) else distinct([item, Const(0)])


def choice(test: Node, then: Node, otherwise: Node) -> Node:
    """`then if test else otherwise`. A choice between two tests is itself a test."""
    if isinstance(test, Const):
        return then if test.value else otherwise
    if is_test(then) and is_test(otherwise):
        return all_of([any_of([negation(test), then]), any_of([test, otherwise])])
    return If(truth(test), then, otherwise)


def _folded(node: Node) -> Node:
    """The node's value, if all its children are constants, and else the node."""
    is_constant = all(isinstance(child, Const) for child in children(node))
    return Const(evaluate(node, ())) if is_constant else node


def element(index: Node, items: Sequence[Node]) -> Node:
    """One of one or more items. An index past either end picks the item at that end."""
    if isinstance(index, Const):
        return items[max(0, min(index.value, len(items) - 1))]
    is_one_item = all(item is items[0] or (isinstance(item, Const) and item == items[0]) for item in items)
    return items[0] if is_one_item else Element(index, tuple(items))


def find(items: Sequence[Node], value: Node) -> Node:
    """The index of the first item that equals the value, or the number of items if none does."""
    return _folded(Find(tuple(items), value)) if items else Const(0)


def ranked(items: Sequence[Node], rank: int) -> Node:
    """`sorted(items)[rank]`."""
    return _folded(Ranked(tuple(items), rank)) if len(items) > 1 else items[0]


def runs(flags: Iterable[Node], lengths: Sequence[int]) -> Node:
    """The test that the runs of flags that hold have just these lengths."""
    tests = tuple(map(truth, flags))
    room_needed = sum(lengths) + len(lengths) - 1
    if min(lengths, default=1) < 1 or room_needed > len(tests):
        return FALSE
    return _folded(Runs(tests, tuple(lengths)))


def connected(flags: Iterable[Node], edges: Sequence[tuple[int, ...]]) -> Node:
    """The test that the flags that hold form at most one piece of the graph."""
    return _folded(Connected(tuple(map(truth, flags)), tuple(edges)))


def equal(items: Iterable[Node]) -> Node:
    """The test that all the items are equal."""
    constants, rest = _split(items)
    if len(set(constants)) > 1:
        return FALSE
    if constants:
        rest.append(Const(constants[0]))
    return Equal(tuple(rest)) if len(rest) > 1 else TRUE


def distinct(items: Iterable[Node]) -> Node:
    """The test that no two items are equal."""
    constants, rest = _split(items)
    if len(set(constants)) < len(constants):
        return FALSE
    if not rest or len(rest) + len(constants) == 1:
        return TRUE
    return Distinct((*rest, *map(Const, constants)))


def at_most(left: Node, right: Node) -> Node:
    """The test `left <= right`."""
    if isinstance(left, Const) and isinstance(right, Const):
        return Const(int(left.value <= right.value))
    return AtMost(left, right)


def member(item: Node, choices: values.Values) -> Node:
    """The test that the item is one of the choices."""
    if isinstance(item, Const):
        return Const(int(values.contains(choices, item.value)))
    return Member(item, choices) if choices else FALSE


def prime(item: Node) -> Node:
    """The test that the item is prime."""
    return Const(int(is_prime(item.value))) if isinstance(item, Const) else Prime(item)


def negation(item: Node) -> Node:
    """The test `not item`."""
    test = truth(item)
    match test:
        case Const(value):
            return Const(1 - value)
        case Not(inner):
            return inner
        case Equal((_, _) as pair):
            return Distinct(pair)
        case Distinct((_, _) as pair):
            return Equal(pair)
    return Not(test)


def implication(premise: Node, conclusion: Node) -> Node:
    """The test that the conclusion holds wherever the premise does."""
    return any_of([negation(premise), conclusion])


def all_of(items: Iterable[Node]) -> Node:
    """The test that every item is true."""
    constants, rest = _split(map(truth, items))
    if not all(constants):
        return Const(0)
    if not rest:
        return Const(1)
    return AllOf(tuple(rest)) if len(rest) > 1 else rest[0]


def any_of(items: Iterable[Node]) -> Node:
    """The test that some item is true."""
    constants, rest = _split(map(truth, items))
    if any(constants):
        return Const(1)
    if not rest:
        return Const(0)
    return AnyOf(tuple(rest)) if len(rest) > 1 else rest[0]


def substitute(node: Node, replacement: Callable[[int], Node]) -> Node:
    """The tree with each cell replaced, and folded again."""
    if isinstance(node, Cell):
        return replacement(node.index)
    return rebuilt(node, [substitute(child, replacement) for child in children(node)])


_REBUILDERS: dict[type, Callable[[Any, list[Node]], Node]] = {
    Const: lambda node, _: node,
    Sum: lambda node, parts: weighted(zip(node.weights, parts), node.constant),
    Product: lambda _, parts: product(parts),
    Quotient: lambda node, parts: quotient(parts[0], node.divisor),
    Remainder: lambda node, parts: remainder(parts[0], node.divisor),
    Max: lambda _, parts: greatest(parts),
    If: lambda _, parts: choice(*parts),
    Element: lambda _, parts: element(parts[0], parts[1:]),
    Find: lambda _, parts: find(parts[:-1], parts[-1]),
    Ranked: lambda node, parts: ranked(parts, node.rank),
    Equal: lambda _, parts: equal(parts),
    Distinct: lambda _, parts: distinct(parts),
    AtMost: lambda _, parts: at_most(*parts),
    Member: lambda node, parts: member(parts[0], node.values),
    Prime: lambda _, parts: prime(*parts),
    Not: lambda _, parts: negation(*parts),
    AllOf: lambda _, parts: all_of(parts),
    AnyOf: lambda _, parts: any_of(parts),
    Runs: lambda node, parts: runs(parts, node.lengths),
    Connected: lambda node, parts: connected(parts, node.edges),
}


def rebuilt(node: Node, parts: list[Node]) -> Node:
    """A node like this one over other children, folded again."""
    return _REBUILDERS[type(node)](node, parts)
