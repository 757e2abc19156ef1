"""The grounded rule: a frozen tree over cells, with Python's arithmetic.

Every node stands for an integer. A test stands for 0 or 1, and only tests stand under Not, AllOf, AnyOf,
Runs and Connected, or choose in If. The constructors in `build` keep that so.

Every node has a value on every board. Where Python would raise an error, grounding adds a test of its own.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from gridproof.models.values import Values


class _Node:
    __slots__: tuple[str, ...] = ()

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Trees go to a worker with every search, and a dataclass's own way is several times slower."""
        return type(self), tuple([getattr(self, name) for name in self.__slots__])


@dataclass(frozen=True, slots=True)
class Const(_Node):
    value: int


@dataclass(frozen=True, slots=True)
class Cell(_Node):
    """The tile in a cell. Cells are numbered from 0, row by row."""

    index: int


@dataclass(frozen=True, slots=True)
class Sum(_Node):
    """The constant, plus each item times its weight."""

    items: tuple["Node", ...]
    weights: tuple[int, ...]
    constant: int


@dataclass(frozen=True, slots=True)
class Product(_Node):
    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Quotient(_Node):
    """`item // divisor`, which rounds down."""

    item: "Node"
    divisor: int  # positive


@dataclass(frozen=True, slots=True)
class Remainder(_Node):
    """`item % divisor`, which is never negative."""

    item: "Node"
    divisor: int  # positive


@dataclass(frozen=True, slots=True)
class Max(_Node):
    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class If(_Node):
    test: "Node"
    then: "Node"
    otherwise: "Node"


@dataclass(frozen=True, slots=True)
class Element(_Node):
    """`items[index]`. An index past either end picks the item at that end."""

    index: "Node"
    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Find(_Node):
    """The index of the first item that equals the value, or the number of items if none does."""

    items: tuple["Node", ...]
    value: "Node"

    def __hash__(self) -> int:
        return hash(self.value)  # the items are mostly the whole board, which is slow to hash


@dataclass(frozen=True, slots=True)
class Ranked(_Node):
    """`sorted(items)[rank]`."""

    items: tuple["Node", ...]
    rank: int


@dataclass(frozen=True, slots=True)
class Equal(_Node):
    """All the items are equal."""

    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Distinct(_Node):
    """No two items are equal."""

    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class AtMost(_Node):
    """`left <= right`."""

    left: "Node"
    right: "Node"


@dataclass(frozen=True, slots=True)
class Member(_Node):
    """The item is one of the values."""

    item: "Node"
    values: Values


@dataclass(frozen=True, slots=True)
class Prime(_Node):
    item: "Node"


@dataclass(frozen=True, slots=True)
class Not(_Node):
    item: "Node"


@dataclass(frozen=True, slots=True)
class AllOf(_Node):
    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class AnyOf(_Node):
    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Runs(_Node):
    """The runs of items that hold have just these lengths, in this order."""

    items: tuple["Node", ...]
    lengths: tuple[int, ...]  # positive


@dataclass(frozen=True, slots=True)
class Connected(_Node):
    """The items that hold form at most one piece of a graph. An edge joins two items, by their indices."""

    items: tuple["Node", ...]
    edges: tuple[tuple[int, ...], ...]


Test = Equal | Distinct | AtMost | Member | Prime | Not | AllOf | AnyOf | Runs | Connected
Node = Const | Cell | Sum | Product | Quotient | Remainder | Max | If | Element | Find | Ranked | Test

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
        case Element():
            return node.index, *node.items
        case Find():
            return *node.items, node.value
    return node.items


def adjacency(graph: Connected) -> list[list[int]]:
    """For each item, the items that an edge joins it to."""
    beside: list[list[int]] = [[] for _ in graph.items]
    for a, b in graph.edges:
        beside[a].append(b)
        beside[b].append(a)
    return beside


def nodes_of(trees: Iterable[Node]) -> Iterator[Node]:
    """Every node of these trees. One that they share comes once."""
    seen = set()
    waiting = list(trees)
    while waiting:
        node = waiting.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node
            waiting += children(node)


def cells_of(node: Node) -> set[int]:
    """The cells that the tree reads."""
    return {part.index for part in nodes_of([node]) if isinstance(part, Cell)}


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


def disjuncts(test: Node) -> Iterator[Node]:
    """The tests of which one must hold for this one to hold."""
    if isinstance(test, AnyOf):
        for item in test.items:
            yield from disjuncts(item)
    else:
        yield test


def terms(node: Node) -> tuple[list[tuple[int, Node]], int]:
    """Any node read as a sum: its (weight, item) pairs and its constant."""
    if isinstance(node, Sum):
        return list(zip(node.weights, node.items)), node.constant
    if isinstance(node, Const):
        return [], node.value
    return [(1, node)], 0
