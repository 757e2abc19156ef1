"""Turn rule trees into a program for `program_kernel`."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from math import prod

from gridproof.models import values
from gridproof.models.errors import Unsupported
from gridproof.models.primes import primes_between
from gridproof.models.rules import tree
from gridproof.models.rules.bounds import Interval, combine
from gridproof.runtime.kernels import Ints, zeros
from gridproof.solvers.search import program_kernel as kernel
from gridproof.solvers.search.program_kernel import Program

_MOST_MAGNITUDE = 2**61  # so that nothing wraps, not even the difference of two values
_MOST_ARGUMENTS = 2_000_000

_PLAIN_OPERATIONS: dict[type, int] = {
    tree.Product: kernel.PRODUCT,
    tree.Max: kernel.MAX,
    tree.If: kernel.IF,
    tree.Element: kernel.ELEMENT,
    tree.Find: kernel.FIND,
    tree.Equal: kernel.EQUAL,
    tree.Distinct: kernel.DISTINCT,
    tree.AtMost: kernel.AT_MOST,
    tree.AllOf: kernel.MIN,
    tree.AnyOf: kernel.MAX,
}


def room_for(program: Program) -> tuple[Ints, Ints]:
    """The `slots` and `items` that one thread needs to run any of its routines."""
    most_items = max((end - first for first, end in pairwise(program.first_argument)), default=0)
    return zeros("q", len(program.operations) + 1), zeros("q", most_items + 1)


def _membership(choices: values.Values, item: Interval) -> tuple[int, Sequence[int]]:
    reachable = values.between(choices, *item)
    if isinstance(reachable, range) and len(reachable[:2]) == 2:
        return kernel.IN_RANGE, (reachable[0], reachable[-1], reachable.step)
    return kernel.IN_LIST, reachable


def _instruction(node: tree.Node, parts: Sequence[Interval]) -> tuple[int, Sequence[int]]:
    """The operation and the details of a node, whose children have these bounds."""
    match node:
        case tree.Const(value):
            return kernel.SUM, [value]
        case tree.Sum(_, weights, constant):
            return kernel.SUM, [*weights, constant]
        case tree.Not():
            return kernel.SUM, [-1, 1]
        case tree.Quotient(_, divisor):
            return kernel.QUOTIENT, [divisor]
        case tree.Remainder(_, divisor):
            return kernel.REMAINDER, [divisor]
        case tree.Ranked(_, rank):
            return kernel.RANKED, [rank]
        case tree.Member(_, choices):
            return _membership(choices, parts[0])
        case tree.Prime():
            return _membership(primes_between(*parts[0]), parts[0])
        case tree.Runs(_, lengths):
            return kernel.RUNS, lengths
        case tree.Connected(_, edges):
            return kernel.CONNECTED, list(chain.from_iterable(edges))
    return _PLAIN_OPERATIONS[type(node)], []


def _largest_on_the_way(node: tree.Node, parts: Sequence[Interval]) -> int:
    """A partial sum or product may be larger than the whole."""
    sizes = [max(-low, high, 1) for low, high in parts]
    if isinstance(node, tree.Sum):
        return abs(node.constant) + sum(abs(weight) * size for weight, size in zip(node.weights, sizes))
    return prod(sizes) if isinstance(node, tree.Product) else max(sizes, default=0)


def assemble(trees: Iterable[tree.Node], tiles: Sequence[int]) -> Program:
    """A routine for each tree, on boards that hold places in `tiles`. Raises Unsupported if too large."""
    tile_bounds = min(tiles), max(tiles)
    known: dict[int, tuple[int, Interval]] = {}  # in this routine, by id: a node's slot and bounds
    program = Program(
        tiles=array("q", tiles),
        first_instruction=array("i", [0]),
        operations=array("B"),
        first_argument=array("i", [0]),
        arguments=array("i"),
        first_detail=array("i", [0]),
        details=array("q"),
    )

    def add(node: tree.Node) -> tuple[int, Interval]:
        """The argument that stands for the node, and its bounds."""
        if isinstance(node, tree.Cell):
            return -1 - node.index, tile_bounds
        if id(node) in known:
            return known[id(node)]
        added = [add(child) for child in tree.children(node)]
        parts = [bounds for _, bounds in added]
        operation, details = _instruction(node, parts)
        if max([_largest_on_the_way(node, parts), *map(abs, details)]) > _MOST_MAGNITUDE:
            raise Unsupported("its numbers can pass the 64 bits that a compiled search works in")
        known[id(node)] = len(program.operations), combine(node, parts)
        program.operations.append(operation)
        program.arguments.extend(argument for argument, _ in added)
        program.first_argument.append(len(program.arguments))
        program.details.extend(details)
        program.first_detail.append(len(program.details))
        if len(program.arguments) + len(program.details) > _MOST_ARGUMENTS:
            raise Unsupported("its rules are too large for a compiled search")
        return known[id(node)]

    for root in trees:
        known.clear()
        add(tree.Sum((root,), (1,), 0) if isinstance(root, tree.Cell) else root)
        program.first_instruction.append(len(program.operations))
    return program
