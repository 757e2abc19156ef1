"""Which rotations and reflections really preserve a puzzle: those that map its answers onto its answers."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from gridproof.models.problem import FillProblem
from gridproof.models.regions import Region, symmetries
from gridproof.models.rules import build, tree
from gridproof.models.shape import Shape
from gridproof.solving.search import Search, Unfinished


def names(shape: Shape, group: Collection[Region]) -> list[str]:
    """What the group's symmetries are called, leaving out the identity."""
    _, *others = symmetries(shape).items()
    return [name for order, name in others if order in group]


def image(board: Sequence[int], order: Region) -> tuple[int, ...]:
    """The board turned or mirrored: `order` lists the cell that each cell takes its tile from."""
    return tuple(board[cell] for cell in order)


def least_image(board: Sequence[int], group: Sequence[Region]) -> tuple[int, ...]:
    """The board that stands for all those to which the group maps this one."""
    return min(image(board, order) for order in group)


def of_boards(shape: Shape, boards: Collection[tuple[int, ...]]) -> list[Region]:
    """The symmetries that map these boards onto themselves."""
    known = set(boards)
    return [order for order in symmetries(shape) if all(image(board, order) in known for board in known)]


def _form(node: tree.Node) -> object:
    """Equal for trees that differ only in the order of items whose order does not matter."""
    parts = [_form(child) for child in tree.children(node)]
    match node:
        case tree.Const() | tree.Cell():
            return node
        case tree.Sum(_, weights, constant):
            return frozenset(Counter(zip(weights, parts)).items()), constant
        case tree.Quotient(_, detail) | tree.Remainder(_, detail) | tree.Member(_, detail):
            return type(node), parts[0], detail
        case tree.Ranked(_, rank):
            return type(node), frozenset(Counter(parts).items()), rank
        case tree.Product() | tree.Max() | tree.Equal() | tree.Distinct() | tree.AllOf() | tree.AnyOf():
            return type(node), frozenset(Counter(parts).items())
        case tree.Connected(_, edges) if len(set(parts)) == len(parts):
            return type(node), frozenset(parts), frozenset(frozenset([parts[a], parts[b]]) for a, b in edges)
        case tree.Connected(_, detail) | tree.Runs(_, detail):
            return type(node), *parts, detail
    return type(node), *parts


def _preserves(order: Region, problem: FillProblem, search: Search) -> bool:
    """Most rules map onto rules. For the rest, ask whether any fill has an image that breaks one."""
    givens = [(cell, given) for cell, given in enumerate(problem.givens) if given is not None]
    tests = [build.equal([tree.Cell(cell), tree.Const(given)]) for cell, given in givens]
    tests += [condition.test for condition in problem.conditions]
    known = set(map(_form, tests))
    images = (build.substitute(test, lambda cell: tree.Cell(order[cell])) for test in tests)
    doubtful = [test for test in images if _form(test) not in known]
    if not doubtful:
        return True
    breaks_one = build.negation(build.all_of(doubtful))
    result = search.settle(replace(problem, cost=None).requiring(breaks_one, "symmetry"))
    if result.status == "unknown":
        raise Unfinished(result.reason)
    return result.status == "impossible"


def of_fills(problem: FillProblem, search: Search) -> list[Region]:
    """The symmetries that map every fill to a fill. Raises Unfinished if that cannot be settled."""
    return [order for order in symmetries(problem.shape) if _preserves(order, problem, search)]
