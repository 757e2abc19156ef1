"""cuts@1: some boundaries between rows or columns must be crossed.

Argument. A cut is the cells on one side of such a boundary. If the rules fix the sum of each line on that
side, exactly or modulo some number, they fix the cut's sum. Only a move that crosses the boundary can
change it. So each cut whose sum is wrong takes a move of its own.

Side condition: the rules on the lines hold at the top level, and no allowed move crosses two cuts.
"""

from dataclasses import dataclass
from itertools import takewhile
from math import gcd

from gridproof.models import regions
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import totals
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import Board
from gridproof.models.structure import fact

NAME = "cuts@1"
_MOST_CELLS = 10_000  # cuts are held cell by cell


@dataclass(frozen=True)
class Cut:
    """On a finished board the cells sum to `total`, modulo `modulus` unless that is 0."""

    name: str
    cells: frozenset[int]
    total: int
    modulus: int
    crossing: tuple[int, ...]  # indices into problem.moves

    def error(self, board: Board) -> int:
        excess = sum(board[cell] for cell in self.cells) - self.total
        return excess % self.modulus if self.modulus else excess


def _fixed_sums(problem: MoveProblem) -> dict[frozenset[int], tuple[int, int]]:
    """For each set of cells whose sum a rule fixes: that sum, and its modulus or 0."""
    fixed: dict[frozenset[int], tuple[int, int]] = {}
    for condition in [*problem.conditions, *totals.implied_conditions(problem)]:
        test = condition.test
        if not (isinstance(test, tree.Equal) and isinstance(last := test.items[-1], tree.Const)):
            continue
        for item in test.items[:-1]:
            inner, modulus = (item.item, item.divisor) if isinstance(item, tree.Remainder) else (item, 0)
            pairs, constant = tree.terms(inner)
            # gcd(x, 0) is |x|, so an exact sum needs weights of exactly 1.
            plain = [c.index for w, c in pairs if isinstance(c, tree.Cell) and gcd(w - 1, modulus) == modulus]
            if len(plain) == len(pairs):
                fixed.setdefault(frozenset(plain), (last.value - constant, modulus))
    return fixed


@fact
def find_cuts(problem: MoveProblem) -> list[Cut]:
    """Every cut, whether or not its sum is wrong at the start. Empty if the side condition fails."""
    if problem.shape.size > _MOST_CELLS or not (fixed := _fixed_sums(problem)):
        return []
    cuts = []
    for word, lines in ("row", regions.rows(problem.shape)), ("column", regions.cols(problem.shape)):
        numbers = {cell: number for number, line in enumerate(lines, 1) for cell in line}
        last = sum(1 for _ in takewhile(fixed.__contains__, map(frozenset, lines[:-1])))
        crossing: list[list[int]] = [[] for _ in lines]
        for index, move in enumerate(problem.moves):
            touched = [numbers[cell] for cell in move.cycle]
            if len(crossed := range(min(touched), min(max(touched), last + 1))) > 1:
                return []
            for number in crossed:
                crossing[number].append(index)
        cells, total, modulus = frozenset[int](), 0, 0
        for number, line in enumerate(map(frozenset, lines[:last]), 1):
            cells, total, modulus = cells | line, total + fixed[line][0], gcd(modulus, fixed[line][1])
            cuts.append(Cut(f"the cut after {word} {number}", cells, total, modulus, tuple(crossing[number])))
    crossings = [index for cut in cuts for index in cut.crossing]
    return cuts if len(set(crossings)) == len(crossings) else []


def wrong_cuts(problem: MoveProblem) -> list[Cut]:
    return [cut for cut in find_cuts(problem) if cut.error(problem.start)]
