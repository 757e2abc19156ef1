"""classes@1: tiles that nothing tells apart share one value.

Argument. The rules, `always`, the guards and the costs look at tiles only through *probes*: their largest
subtrees over one cell, taken modulo m where only sums and products stand between the probe and a `% m`. The
target looks at whether a tile is one that it names. Two tiles that agree on every probe and that the target
does not name can stand in for each other on any board. So a plan solves the reduced problem exactly when it
solves the real one, and at the same cost.

Side condition: none. Where everything is told apart, nothing changes.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import NamedTuple

from gridproof.models.problem import MoveProblem
from gridproof.models.rules import build, tree
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.structure import fact

NAME = "classes@1"


class _Probe(NamedTuple):
    function: tree.Node  # of cell 0
    modulus: int  # 0 if the whole value is seen


_THE_TILE_ITSELF = _Probe(tree.Cell(0), 0)


def _collect(node: tree.Node, modulus: int, probes: set[_Probe]) -> None:
    """Add the probes of a node whose value matters only modulo `modulus`, unless that is 0."""
    if len(tree.cells_of(node)) == 1:
        probes.add(_Probe(build.substitute(node, lambda cell: tree.Cell(0)), modulus))
        return
    if isinstance(node, tree.Remainder):
        modulus = node.divisor
    elif not isinstance(node, tree.Sum | tree.Product):
        modulus = 0
    for child in tree.children(node):
        _collect(child, modulus, probes)


@lru_cache(64)  # a batch asks about the same rules on every board
def _probes(test: tree.Node) -> frozenset[_Probe]:
    probes: set[_Probe] = set()
    _collect(test, 0, probes)
    return frozenset(probes)


def classifier(problem: MoveProblem) -> Callable[[int], Hashable] | None:
    """What the problem's trees and its target see of a tile. None if a tree sees the tile itself."""
    probes = frozenset[_Probe]().union(*map(_probes, problem.tests))
    if _THE_TILE_ITSELF in probes:
        return None
    readers = [(evaluator(probe.function), probe.modulus) for probe in probes]
    named = {tile for _, tile in problem.wanted}

    def class_of(tile: int) -> Hashable:
        if tile in named:
            return tile
        return tuple(read([tile]) % modulus if modulus else read([tile]) for read, modulus in readers)

    return class_of


@fact
def merge_classes(problem: MoveProblem) -> MoveProblem:
    """The problem with each tile replaced by the least of its class. The same object if none changes."""
    class_of = classifier(problem)
    if class_of is None:
        return problem
    least_of_class: dict[Hashable, int] = {}
    replacement = {}
    for tile in problem.tiles:  # in rising order
        replacement[tile] = least_of_class.setdefault(class_of(tile), tile)
    if len(least_of_class) == len(problem.tiles):
        return problem
    return replace(problem, start=tuple(replacement[tile] for tile in problem.start))


def real_tiles(
    board: Sequence[int], merged_start: Sequence[int], start: Sequence[int], random: Random | None = None
) -> list[int]:
    """One of the real boards for which a board of classes stands: the least, or a random one."""
    members = defaultdict(list)
    for merged, tile in sorted(zip(merged_start, start), reverse=True):
        members[merged].append(tile)
    if random:
        for tiles in members.values():
            random.shuffle(tiles)
    return [members[merged].pop() for merged in board]


def merged(problem: MoveProblem, without: Container[str]) -> MoveProblem:
    """The problem over classes of tiles, unless those are left out."""
    return problem if NAME in without else merge_classes(problem)
