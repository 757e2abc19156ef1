"""totals@1: where the whole board's total is known, it fixes what equal lines must sum to.

Argument. If the cells must be distinct and there are just as many values as cells, every fill holds each
value once; a move puzzle always holds the tiles of its start. Then the total T of the cells is known, and
likewise that of their squares, cubes and so on. If a rule makes several sums equal, and k of those sums
cover each cell exactly once, each sum is T / k.

Side condition: the tiles are known as above, and the rule holds at the top level.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gridproof.models import regions
from gridproof.models.problem import Condition, Problem
from gridproof.models.rules import build, tree
from gridproof.models.structure import fact
from gridproof.models.structure.tiles import known_tiles

NAME = "totals@1"


@dataclass(frozen=True)
class SharedSum:
    """Each of `sums` equals `total / parts`. `subject` names the parts, as in 'the rows'.

    They are the items of the condition numbered `rule`, and those at `covering` cover the board.
    """

    sums: tuple[tree.Node, ...]
    total: int
    subject: str
    rule: int
    covering: list[int]
    exponent: int

    @property
    def parts(self) -> int:
        return len(self.covering)

    def premises(self, item: tree.Node, times: int = 1) -> list[list[object]]:
        """For a witness: multiples of equations whose sum is `times` × (`parts` × item = `total`)."""
        return [
            [times, "total", self.exponent],
            [times * self.parts, "rule", self.rule, self.sums.index(item)],
            *([-times, "rule", self.rule, part] for part in self.covering),
        ]

    @property
    def each(self) -> int | None:
        """What each sum must be. None if the total cannot be shared equally."""
        return None if self.total % self.parts else self.total // self.parts

    def __str__(self) -> str:
        if self.each is None:
            return f"{self.subject} total {self.total}, which {self.parts} equal sums cannot share"
        return f"{self.subject} total {self.total}, so each is {self.each}"


class _PowerSum(NamedTuple):
    cells: frozenset[int]
    exponent: int


def _power_of_cell(node: tree.Node) -> tuple[int, int] | None:
    """(cell, exponent), if the node is a power of one cell."""
    factors = node.items if isinstance(node, tree.Product) else (node,)
    first = factors[0]
    if isinstance(first, tree.Cell) and factors.count(first) == len(factors):
        return first.index, len(factors)
    return None


def _as_power_sum(node: tree.Node) -> _PowerSum | None:
    """None unless the node is the plain sum of one power of some cells."""
    pairs, constant = tree.terms(node)
    cells, exponents = set(), set()
    for weight, item in pairs:
        power = _power_of_cell(item)
        if weight != 1 or power is None:
            return None
        cell, exponent = power
        cells.add(cell)
        exponents.add(exponent)
    is_plain = constant == 0 and len(cells) == len(pairs) and len(exponents) == 1
    return _PowerSum(frozenset(cells), exponents.pop()) if is_plain else None


def _exact_cover(sums: dict[int, _PowerSum], exponent: int, size: int) -> list[int] | None:
    """The places of sums of this power that hold each cell exactly once, if a greedy choice finds such."""
    uncovered = set(range(size))
    covering = []
    for place, power_sum in sums.items():
        if power_sum.exponent == exponent and power_sum.cells <= uncovered:
            uncovered -= power_sum.cells
            covering.append(place)
    return None if uncovered else covering


def _subject(problem: Problem, parts: set[frozenset[int]], exponent: int) -> str:
    if parts == set(map(frozenset, regions.rows(problem.shape))):
        subject = "the rows"
    elif parts == set(map(frozenset, regions.cols(problem.shape))):
        subject = "the columns"
    else:
        subject = f"{len(parts)} sums that cover the board"
    return subject if exponent == 1 else f"with each cell to the power {exponent}, {subject}"


def shared_sums(problem: Problem) -> Iterator[SharedSum]:
    """One for each condition whose equal sums cover a board of known tiles."""
    tiles = known_tiles(problem)
    if tiles is None:
        return
    for rule, condition in enumerate(problem.conditions):
        if not isinstance(condition.test, tree.Equal):
            continue
        items = condition.test.items
        sums = {place: power_sum for place, power_sum in enumerate(map(_as_power_sum, items)) if power_sum}
        if not sums:
            continue
        exponent = sums[min(sums)].exponent
        covering = _exact_cover(sums, exponent, problem.shape.size)
        if covering:
            total = sum(tile**exponent for tile in tiles)
            subject = _subject(problem, {sums[place].cells for place in covering}, exponent)
            yield SharedSum(items, total, subject, rule, covering, exponent)


@fact
def implied_conditions(problem: Problem) -> list[Condition]:
    """Conditions that give each shared sum its value. Every finished board meets them."""
    implied = []
    for shared in shared_sums(problem):
        if shared.each is None:
            implied.append(Condition(tree.FALSE, str(shared)))
            continue
        tests = [build.equal([item, tree.Const(shared.each)]) for item in shared.sums]
        implied += [Condition(test, str(shared)) for test in tests if test != tree.TRUE]
    return implied
