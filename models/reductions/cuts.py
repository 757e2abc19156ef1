"""cuts@1: some boundaries between rows or columns must be crossed.

Argument. A cut is the cells on one side of such a boundary. If the rules fix the sum of each line on that
side, exactly or modulo some number, they fix the cut's sum. Only a move that crosses the boundary can
change it. So each cut whose sum is wrong takes a move of its own.

Side condition: the rules on the lines hold at the top level, and no allowed move crosses two cuts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import gcd
from typing import NamedTuple

from gridproof.models import regions
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import totals
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import Board
from gridproof.models.structure import fact

NAME = "cuts@1"
_MOST_CELLS = 10_000  # cuts are held cell by cell


class FixedSum(NamedTuple):
    """What an equality says of some cells. `rule` numbers its condition, unless `totals` implies it."""

    total: int
    modulus: int  # 0 if the sum is exact
    rule: int | None
    place: int  # of the item among those of the equality
    item: tree.Node


@dataclass(frozen=True)
class Cut:
    """On a finished board the cells sum to `total`, modulo `modulus` unless that is 0."""

    word: str  # "row" or "column"
    number: int  # of the lines on its first side, which is 0 for a seam
    cells: frozenset[int]
    total: int
    modulus: int
    crossing: tuple[int, ...]  # indices into problem.moves
    lines: tuple[FixedSum, ...]

    @property
    def name(self) -> str:
        return f"the cut after {self.word} {self.number}" if self.number else f"the seam of the {self.word}s"

    def error(self, board: Board) -> int:
        """By how much the cut's sum is off on this board: 0 if it is right."""
        excess = sum(board[cell] for cell in self.cells) - self.total
        return excess % self.modulus if self.modulus else excess


def _counts_once(weight: int, modulus: int) -> bool:
    return (weight - 1) % modulus == 0 if modulus else weight == 1


@fact
def fixed_sums(problem: MoveProblem) -> dict[frozenset[int], FixedSum]:
    """The sets of cells whose plain sum a rule fixes."""
    fixed: dict[frozenset[int], FixedSum] = {}
    implied = [(None, condition) for condition in totals.implied_conditions(problem)]
    for rule, condition in [*enumerate(problem.conditions), *implied]:
        if not isinstance(condition.test, tree.Equal):
            continue
        *items, stated = condition.test.items
        if not isinstance(stated, tree.Const):
            continue
        for place, item in enumerate(items):
            summed, modulus = (item.item, item.divisor) if isinstance(item, tree.Remainder) else (item, 0)
            pairs, constant = tree.terms(summed)
            cells = [
                term.index
                for weight, term in pairs
                if isinstance(term, tree.Cell) and _counts_once(weight, modulus)
            ]
            if len(cells) == len(pairs):
                fixed.setdefault(
                    frozenset(cells), FixedSum(stated.value - constant, modulus, rule, place, item)
                )
    return fixed


def _crossing_moves(
    problem: MoveProblem, lines: Sequence[regions.Region], count: int
) -> list[list[int]] | None:
    """The moves across the boundary after each of the first `count` lines. None if one crosses two."""
    line_of = {cell: line for line, cells in enumerate(lines) for cell in cells}
    crossing: list[list[int]] = [[] for _ in range(count)]
    for index, move in enumerate(problem.moves):
        touched = [line_of[cell] for cell in move.cells]
        crossed = range(min(touched), min(max(touched), count))
        if len(crossed) > 1:
            return None
        if crossed:
            crossing[crossed[0]].append(index)
    return crossing


def _parallel_cuts(
    problem: MoveProblem,
    word: str,
    lines: Sequence[regions.Region],
    fixed: Mapping[frozenset[int], FixedSum],
) -> list[Cut] | None:
    """The cuts after these lines, as far as every line so far has a fixed sum. None if a move crosses two."""
    leading = []
    for line in map(frozenset, lines[:-1]):
        if line not in fixed:
            break
        leading.append(line)
    crossing = _crossing_moves(problem, lines, len(leading))
    if crossing is None:
        return None
    cuts = []
    cells = frozenset[int]()
    total = modulus = 0
    for number, (line, moves) in enumerate(zip(leading, crossing), 1):
        cells |= line
        total += fixed[line].total
        modulus = gcd(modulus, fixed[line].modulus)
        sums = tuple(fixed[each] for each in leading[:number])
        cuts.append(Cut(word, number, cells, total, modulus, tuple(moves), sums))
    return cuts


@fact
def find_cuts(problem: MoveProblem) -> list[Cut]:
    """Every cut, whether or not its sum is wrong at the start. Empty if the side condition fails."""
    if problem.shape.size > _MOST_CELLS:
        return []
    fixed = fixed_sums(problem)
    if not fixed:
        return []
    row_cuts = _parallel_cuts(problem, "row", regions.rows(problem.shape), fixed)
    column_cuts = _parallel_cuts(problem, "column", regions.cols(problem.shape), fixed)
    if row_cuts is None or column_cuts is None:
        return []
    cuts = row_cuts + column_cuts
    crossings = [move for cut in cuts for move in cut.crossing]
    a_move_crosses_two = len(set(crossings)) < len(crossings)
    return [] if a_move_crosses_two else cuts


def wrong_cuts(problem: MoveProblem) -> list[Cut]:
    """The cuts whose sum is wrong at the start. Each takes a move of its own."""
    return [cut for cut in find_cuts(problem) if cut.error(problem.start)]
