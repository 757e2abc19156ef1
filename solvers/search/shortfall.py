"""By how much a board misses a test: a guide for searches, which is 0 just where the test holds."""

from collections.abc import Iterator
from itertools import combinations, pairwise

from gridproof.models.problem import Problem
from gridproof.models.reductions.totals import implied_conditions, shared_sums
from gridproof.models.rules import build, tree

_MOST_PAIRED = 40  # items of a `distinct`


def shortfall(test: tree.Node) -> tree.Node:
    """The gap between the sides of a comparison, and else 1 for a test that fails."""
    match test:
        case tree.Equal((tree.Remainder(), _)):  # a near miss of a remainder is no nearer than a far one
            pass
        case tree.Equal(items):
            return build.total(build.absolute(build.difference(a, b)) for a, b in pairwise(items))
        case tree.AtMost(left, right):
            return build.greatest([build.difference(left, right), tree.Const(0)])
        case tree.Not(tree.AtMost(left, right)):
            return build.greatest([build.weighted([(1, right), (-1, left)], 1), tree.Const(0)])
        case tree.AllOf(items):
            return build.total(map(shortfall, items))
        case tree.AnyOf(items):
            return build.least(map(shortfall, items))
    return build.negation(test)


def equalities_in_pairs(problem: Problem) -> Iterator[tree.Node]:
    """Tests that together say what the conditions do, among which each equality has just two sides."""
    yield from (condition.test for condition in implied_conditions(problem))
    valued = {id(shared.sums) for shared in shared_sums(problem)}
    for condition in problem.conditions:
        match condition.test:
            case tree.Equal(items) if id(items) in valued:
                pass  # the implied conditions give all its items one value
            case tree.Equal((*others, tree.Const() as last)):
                yield from (tree.Equal((item, last)) for item in others)
            case tree.Equal(items):
                yield from map(tree.Equal, pairwise(items))
            case test:
                yield test


def small_tests(problem: Problem) -> Iterator[tree.Node]:
    """The same, with each `distinct` of not too many items taken pair by pair too."""
    for test in equalities_in_pairs(problem):
        if isinstance(test, tree.Distinct) and len(test.items) <= _MOST_PAIRED:
            yield from map(build.distinct, combinations(test.items, 2))
        else:
            yield test
