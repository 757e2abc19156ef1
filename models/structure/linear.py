"""The linear part of a problem's rules, which is all that the compiled searches read.

They recognise no puzzle by name: whatever grounds to sums, remainders of sums and `distinct` is theirs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.reductions.totals import shared_sums
from gridproof.models.rules import build, tree
from gridproof.models.structure import fact

MOST_SUM = 2**60  # so that no kernel wraps at 64 bits
CONSTANT = -1
Row = dict[int, int]
"""Σ weight × cell + row[CONSTANT]. No weight is zero."""


def as_row(left: tree.Node, right: tree.Node, plus: int = 0) -> Row | None:
    """left - right + plus, if that is linear in one cell or more."""
    pairs, constant = tree.terms(build.difference(left, right))
    row = {item.index: weight for weight, item in pairs if isinstance(item, tree.Cell)}
    if not row or len(row) < len(pairs):
        return None
    return row | ({CONSTANT: constant + plus} if constant + plus else {})


def as_limit(test: tree.Node) -> Row | None:
    """The test as a row that is at most zero."""
    match test:
        case tree.AtMost(left, right):
            return as_row(left, right)
        case tree.Not(tree.AtMost(left, right)):
            return as_row(right, left, plus=1)
    return None


def with_givens(row: Row, givens: Sequence[int | None]) -> Row:
    blanks = {cell: weight for cell, weight in row.items() if cell != CONSTANT and givens[cell] is None}
    constant = sum(w if c == CONSTANT else w * (givens[c] or 0) for c, w in row.items() if c not in blanks)
    return blanks | ({CONSTANT: constant} if constant else {})


@dataclass
class LinearForm:
    """Every finished board meets all of this, and with `others` that is all that the conditions say."""

    equations: list[Row] = field(default_factory=list)  # each is zero
    limits: list[Row] = field(default_factory=list)  # each is at most zero
    congruences: list[tuple[Row, int]] = field(default_factory=list)  # each divides by its modulus
    groups: list[frozenset[int]] = field(default_factory=list)  # of cells that differ
    others: list[tree.Node] = field(default_factory=list)

    def _state_equal(self, left: tree.Node, right: tree.Node) -> None:
        match left, right:
            case tree.Remainder(item, modulus), tree.Const(value) if 0 <= value < modulus and (
                row := as_row(item, right)
            ):
                self.congruences.append((row, modulus))
            case tree.Remainder(item, modulus), tree.Remainder(other, divisor) if modulus == divisor and (
                row := as_row(item, other)
            ):
                self.congruences.append((row, modulus))
            case _ if row := as_row(left, right):
                self.equations.append(row)
            case _:
                self.others.append(tree.Equal((left, right)))

    def state(self, test: tree.Node) -> None:
        cells = {item.index for item in tree.children(test) if isinstance(item, tree.Cell)}
        if isinstance(test, tree.Equal):
            for item in test.items[:-1]:
                self._state_equal(item, test.items[-1])
        elif isinstance(test, tree.Distinct) and len(cells) == len(test.items):
            self.groups.append(frozenset(cells))
        elif row := as_limit(test):
            self.limits.append(row)
        else:
            self.others.append(test)


def _tests(problem: Problem) -> Iterator[tree.Node]:
    """The conditions, with equal sums set equal to their value where `totals` knows it."""
    known = {id(shared.sums): divmod(shared.total, shared.parts) for shared in shared_sums(problem)}
    for condition in problem.conditions:
        test = condition.test
        each, spare = known.get(id(tree.children(test)), (0, 1))
        yield test if spare else tree.Equal((*tree.children(test), tree.Const(each)))


@fact
def linear_form(problem: Problem) -> LinearForm:
    form = LinearForm()
    for test in _tests(problem):
        form.state(test)
    return form


@fact
def swap_sums(problem: MoveProblem) -> list[tuple[Row, int]]:
    """The sums that a goal has at zero, each with its modulus or 0. Empty unless the moves are swaps."""
    if problem.labels or not problem.moves or not all(move.is_swap for move in problem.moves):
        return []
    form, largest = linear_form(problem), max(1, *map(abs, problem.tiles))
    sums = [*form.congruences, *((row, 0) for row in form.equations)]
    return [(row, m) for row, m in sums if max(m, largest * sum(map(abs, row.values()))) < MOST_SUM]
