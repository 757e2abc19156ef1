"""totals@1: where the whole board's total is known, it fixes what equal lines must sum to.

Argument. If the cells must be distinct and there are just as many values as cells, every fill holds each
value once; a move puzzle always holds the tiles of its start. Then the total T of the cells is known, and
likewise that of their squares, cubes and so on. If a rule makes several sums equal, and k of those sums
cover each cell exactly once, each sum is T / k.

Side condition: the tiles are known as above, and the rule holds at the top level.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from gridproof.models import regions
from gridproof.models.problem import Condition, Problem
from gridproof.models.rules import build, tree
from gridproof.models.structure import fact
from gridproof.models.structure.tiles import known_tiles

NAME = "totals@1"


@dataclass(frozen=True)
class SharedSum:
    """Each of `sums` equals `total / parts`. `subject` names the parts, as in 'the rows'."""

    sums: tuple[tree.Node, ...]
    total: int
    parts: int
    subject: str

    def __str__(self) -> str:
        if self.total % self.parts:
            return f"{self.subject} total {self.total}, which {self.parts} equal sums cannot share"
        return f"{self.subject} total {self.total}, so each is {self.total // self.parts}"


def power_of_cell(node: tree.Node) -> tuple[int, int] | None:
    """(cell, exponent), if the node is that."""
    factors = node.items if isinstance(node, tree.Product) else (node,)
    if isinstance(first := factors[0], tree.Cell) and factors.count(first) == len(factors):
        return first.index, len(factors)
    return None


def _as_power_sum(node: tree.Node) -> tuple[frozenset[int], int] | None:
    """(cells, exponent), if the node is the plain sum of one power of those cells."""
    pairs, constant = tree.terms(node)
    powers = [power for weight, item in pairs if weight == 1 and (power := power_of_cell(item))]
    cells, exponents = frozenset(cell for cell, _ in powers), {exponent for _, exponent in powers}
    is_plain = constant == 0 and len(cells) == len(pairs) and len(exponents) == 1
    return (cells, exponents.pop()) if is_plain else None


def _subject(problem: Problem, parts: set[frozenset[int]], exponent: int) -> str:
    named = {"the columns": regions.cols(problem.shape), "the rows": regions.rows(problem.shape)}
    subject = {frozenset(map(frozenset, lines)): name for name, lines in named.items()}.get(
        frozenset(parts), f"{len(parts)} sums that cover the board"
    )
    return subject if exponent == 1 else f"with each cell to the power {exponent}, {subject}"


def shared_sums(problem: Problem) -> Iterator[SharedSum]:
    if (tiles := known_tiles(problem)) is None:
        return
    for condition in problem.conditions:
        if not isinstance(condition.test, tree.Equal):
            continue
        sums = list(filter(None, map(_as_power_sum, condition.test.items)))
        uncovered, parts = set(range(problem.shape.size)), set()
        for cells, exponent in sums:
            if exponent == sums[0][1] and cells <= uncovered:
                uncovered -= cells
                parts.add(cells)
        if not uncovered:
            total = sum(tile ** sums[0][1] for tile in tiles)
            yield SharedSum(condition.test.items, total, len(parts), _subject(problem, parts, sums[0][1]))


@fact
def implied_conditions(problem: Problem) -> list[Condition]:
    implied = []
    for shared in shared_sums(problem):
        each, spare = divmod(shared.total, shared.parts)
        tests = [tree.FALSE] if spare else [build.equal([item, tree.Const(each)]) for item in shared.sums]
        implied += [Condition(test, str(shared)) for test in tests if test != tree.TRUE]
    return implied
