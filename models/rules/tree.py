"""The grounded rule: a frozen tree over cells, with Python's arithmetic.

Every node stands for an integer. A test stands for 0 or 1, and only tests stand under Not, AllOf and AnyOf
or choose in If. The constructors in `build` keep that so.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from gridproof.models.values import Values


@dataclass(frozen=True, slots=True)
class Const:
    value: int


@dataclass(frozen=True, slots=True)
class Cell:
    """The tile in a cell. Cells are numbered from 0, row by row."""

    index: int


@dataclass(frozen=True, slots=True)
class Sum:
    """The constant, plus each item times its weight."""

    items: tuple["Node", ...]
    weights: tuple[int, ...]
    constant: int


@dataclass(frozen=True, slots=True)
class Product:
    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Quotient:
    """`item // divisor`, which rounds down."""

    item: "Node"
    divisor: int  # positive


@dataclass(frozen=True, slots=True)
class Remainder:
    """`item % divisor`, which is never negative."""

    item: "Node"
    divisor: int  # positive


@dataclass(frozen=True, slots=True)
class Max:
    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class If:
    test: "Node"
    then: "Node"
    otherwise: "Node"


@dataclass(frozen=True, slots=True)
class Equal:
    """All the items are equal."""

    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Distinct:
    """No two items are equal."""

    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class AtMost:
    """`left <= right`."""

    left: "Node"
    right: "Node"


@dataclass(frozen=True, slots=True)
class Member:
    """The item is one of the values."""

    item: "Node"
    values: Values


@dataclass(frozen=True, slots=True)
class Prime:
    item: "Node"


@dataclass(frozen=True, slots=True)
class Not:
    item: "Node"


@dataclass(frozen=True, slots=True)
class AllOf:
    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    items: tuple["Node", ...]


Test = Equal | Distinct | AtMost | Member | Prime | Not | AllOf | AnyOf
Node = Const | Cell | Sum | Product | Quotient | Remainder | Max | If | Test

TRUE = Const(1)
FALSE = Const(0)


def children(node: Node) -> tuple[Node, ...]:
    """The nodes directly under this one, in order."""
    match node:
        case Cell() | Const():
            return ()
        case Quotient() | Remainder() | Member() | Prime() | Not():
            return (node.item,)
        case AtMost():
            return node.left, node.right
        case If():
            return node.test, node.then, node.otherwise
    return node.items


def cells_of(node: Node) -> set[int]:
    """The cells that the tree reads."""
    cells = set()
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Cell):
            cells.add(node.index)
        else:
            waiting += children(node)
    return cells


def is_within(nodes: Iterable[Node], most: int) -> bool:
    """Whether these trees have at most so many nodes together. It looks at no more than that."""
    found = list(islice(nodes, most + 1))
    for node in found:  # the list grows as it is walked
        if len(found) > most:
            return False
        found += children(node)
    return True


def conjuncts(test: Node) -> Iterator[Node]:
    """The tests that must each hold for this one to hold."""
    if isinstance(test, AllOf):
        for item in test.items:
            yield from conjuncts(item)
    elif test != TRUE:
        yield test


def terms(node: Node) -> tuple[list[tuple[int, Node]], int]:
    """Any node read as a sum: its (weight, item) pairs and its constant."""
    if isinstance(node, Sum):
        return list(zip(node.weights, node.items)), node.constant
    if isinstance(node, Const):
        return [], node.value
    return [(1, node)], 0
