"""The linear part of a problem's rules, which is all that the compiled searches read.

They recognise no puzzle by name: whatever grounds to sums, remainders of sums and `distinct` is theirs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.reductions.totals import shared_sums
from gridproof.models.rules import build, tree
from gridproof.models.structure import fact
from gridproof.models.structure.tiles import cells_that_differ

MOST_SUM = 2**60  # so that no kernel wraps at 64 bits
CONSTANT = -1
Row = dict[int, int]
"""Σ weight × cell + row[CONSTANT]. No weight is zero."""


def _with_constant(weights: Row, constant: int) -> Row:
    return weights | {CONSTANT: constant} if constant else weights


def linear_difference(left: tree.Node, right: tree.Node, plus: int = 0) -> Row | None:
    """left - right + plus, if that is linear in the cells."""
    pairs, constant = tree.terms(build.difference(left, right))
    weights = {item.index: weight for weight, item in pairs if isinstance(item, tree.Cell)}
    return _with_constant(weights, constant + plus) if len(weights) == len(pairs) else None


def as_row(left: tree.Node, right: tree.Node, plus: int = 0) -> Row | None:
    """The same, if it reads one cell or more."""
    row = linear_difference(left, right, plus)
    return row if row and row.keys() != {CONSTANT} else None


def as_limit(test: tree.Node) -> Row | None:
    """The test as a row that is at most zero."""
    match test:
        case tree.AtMost(left, right):
            return as_row(left, right)
        case tree.Not(tree.AtMost(left, right)):
            return as_row(right, left, plus=1)
    return None


def _as_congruence(left: tree.Node, right: tree.Node) -> tuple[Row, int] | None:
    """left == right as a row and a modulus that divides it."""
    match left, right:
        case tree.Remainder(item, modulus), tree.Const(value) if 0 <= value < modulus:
            row = as_row(item, right)
        case tree.Remainder(item, modulus), tree.Remainder(other, divisor) if modulus == divisor:
            row = as_row(item, other)
        case _:
            return None
    return (row, modulus) if row else None


def with_givens(row: Row, givens: Sequence[int | None]) -> Row:
    """A new row over the blanks alone, with the givens added into its constant."""
    blanks = {}
    constant = row.get(CONSTANT, 0)
    for cell, weight in row.items():
        if cell == CONSTANT:
            continue
        given = givens[cell]
        if given is None:
            blanks[cell] = weight
        else:
            constant += weight * given
    return _with_constant(blanks, constant)


@dataclass
class LinearForm:
    """Every finished board meets all of this, and with `others` that is all that the conditions say."""

    equations: list[Row] = field(default_factory=list)  # each is zero
    limits: list[Row] = field(default_factory=list)  # each is at most zero
    congruences: list[tuple[Row, int]] = field(default_factory=list)  # each divides by its modulus
    groups: list[frozenset[int]] = field(default_factory=list)  # of cells that differ
    others: list[tree.Node] = field(default_factory=list)


def _add_equality(form: LinearForm, left: tree.Node, right: tree.Node) -> None:
    congruence = _as_congruence(left, right)
    if congruence:
        form.congruences.append(congruence)
        return
    equation = as_row(left, right)
    if equation:
        form.equations.append(equation)
    else:
        form.others.append(tree.Equal((left, right)))


def _add_test(form: LinearForm, test: tree.Node) -> None:
    if isinstance(test, tree.Equal):
        for item in test.items[:-1]:
            _add_equality(form, item, test.items[-1])
        return
    group = cells_that_differ(test)
    limit = as_limit(test)
    if group:
        form.groups.append(frozenset(group))
    elif limit:
        form.limits.append(limit)
    else:
        form.others.append(test)


def _tests(problem: Problem) -> Iterator[tree.Node]:
    """The conditions, with equal sums set equal to their value where `totals` knows it."""
    # The keys are identities, because hashing a large tree is slow.
    known = {id(shared.sums): shared.each for shared in shared_sums(problem) if shared.each is not None}
    for condition in problem.conditions:
        test = condition.test
        if isinstance(test, tree.Equal) and id(test.items) in known:
            yield tree.Equal((*test.items, tree.Const(known[id(test.items)])))
        else:
            yield test


@fact
def linear_form(problem: Problem) -> LinearForm:
    """The problem's conditions, sorted by their kind."""
    form = LinearForm()
    for test in _tests(problem):
        _add_test(form, test)
    return form


def has_few_equations(problem: Problem) -> bool:
    """Whether there are equations, but so few that they leave most cells free, as in a magic square."""
    return 0 < 2 * len(linear_form(problem).equations) <= problem.shape.size


@fact
def swap_sums(problem: MoveProblem) -> list[tuple[Row, int]]:
    """The sums that a goal has at zero, each with its modulus or 0. Empty unless the moves are swaps."""
    if problem.labels or not problem.moves or not all(move.is_swap for move in problem.moves):
        return []
    largest_tile = max(1, *map(abs, problem.tiles))

    def fits_kernel(row: Row, modulus: int) -> bool:
        largest_sum = largest_tile * sum(map(abs, row.values()))
        return max(modulus, largest_sum) < MOST_SUM

    form = linear_form(problem)
    sums = form.congruences + [(row, 0) for row in form.equations]
    return [(row, modulus) for row, modulus in sums if fits_kernel(row, modulus)]
