"""The functions of the rule language. Each takes the budget, then its arguments.

The names of the parameters are part of the language: a rule may use them as keywords, and messages show them.
"""

from collections.abc import Callable
from itertools import combinations
from math import isqrt
from types import NoneType

from gridproof.models import primes
from gridproof.models.errors import counted
from gridproof.models.rules import build, tree
from gridproof.models.rules.operands import (
    Budget,
    Filtered,
    Mistake,
    Operand,
    as_int,
    as_node,
    as_test,
    check_bits,
    check_list,
    comparable,
    length,
    typed_like,
)
from gridproof.models.rules.operators import charge_for, same

_NOT_TILES = (list, tuple, NoneType)


def _numbers(budget: Budget, items: Operand, neutral: int) -> list[tree.Node]:
    """The items as trees, with `neutral` standing in where one is filtered out."""
    if isinstance(items, Filtered):
        pairs = budget.guarded(items)
        nodes = [build.choice(present, as_node(item), tree.Const(neutral)) for present, item in pairs]
    else:
        nodes = list(map(as_node, budget.sequence(items)))
    # An inner sum or product may be flattened into the outer one, so its own items are charged for.
    flattened = (tree.Sum, tree.Product)
    budget.spend(sum(3 * len(node.items) if isinstance(node, flattened) else 1 for node in nodes))
    return nodes


def _sum(budget: Budget, items: Operand, start: Operand = 0) -> Operand:
    terms = _numbers(budget, items, neutral=0)
    return charge_for(budget, build.total([*terms, as_node(start)]))


def _prod(budget: Budget, items: Operand) -> Operand:
    factors = _numbers(budget, items, neutral=1)
    constants = [factor.value for factor in factors if isinstance(factor, tree.Const)]
    check_bits(sum(max(constant.bit_length() - 1, 0) for constant in constants))
    return charge_for(budget, build.product(factors))


def _number(budget: Budget, digits: Operand) -> Operand:
    """The number that the digits spell in base 10."""
    nodes = _numbers(budget, budget.sequence(digits), neutral=0)
    check_bits(3 * len(nodes))  # each digit adds more than three bits
    place_values = [10**place for place in reversed(range(len(nodes)))]
    return charge_for(budget, build.weighted(zip(place_values, nodes)))


def _abs(budget: Budget, number: Operand) -> Operand:
    return build.absolute(charge_for(budget, as_node(number)))


def _extreme(pick: Callable[[list[tree.Node]], tree.Node]) -> Callable[..., Operand]:
    """Make min or max. As in Python, it takes one list or several items."""

    def function(budget: Budget, first: Operand, *more: Operand, default: Operand = None) -> Operand:
        items = budget.sequence([first, *more] if more else first)
        if not items:
            if default is None:
                raise Mistake("this list is empty, so it has no least or greatest item")
            items = [default]
        nodes = comparable(items)
        budget.spend(sum(10 + 3 * len(tree.children(node)) for node in nodes))
        return typed_like(items[0], pick(nodes))

    return function


def _all(budget: Budget, items: Operand) -> Operand:
    if isinstance(items, Filtered):
        pairs = budget.guarded(items)
        return build.all_of(build.any_of([build.negation(present), as_test(item)]) for present, item in pairs)
    budget.spend(2 * length(budget.sequence(items)))
    return build.all_of(map(as_test, items))


def _any(budget: Budget, items: Operand) -> Operand:
    pairs = budget.guarded(items)
    budget.spend(10 * len(pairs))
    return build.any_of(build.all_of([present, as_test(item)]) for present, item in pairs)


def _len(budget: Budget, items: Operand) -> Operand:
    if isinstance(items, Filtered):
        return build.total(present for present, _ in budget.guarded(items))
    check_list(items)
    return length(items)


def _distinct(budget: Budget, items: Operand) -> Operand:
    return _every_pair(budget, items, alike=False)


def _equal(budget: Budget, items: Operand) -> Operand:
    return _every_pair(budget, items, alike=True)


def _every_pair(budget: Budget, items: Operand, alike: bool) -> tree.Node:
    """The test that every two items are alike, or that every two differ.

    Over plain tiles it is one node. Over lists, blanks or filtered items it goes pair by pair.
    """
    guarded = budget.guarded(items)
    is_plain = not isinstance(items, Filtered) and not any(isinstance(item, _NOT_TILES) for item in items)
    if is_plain:
        budget.spend(2 * len(guarded))
        nodes = comparable(items)
        return build.equal(nodes) if alike else build.distinct(nodes)
    budget.spend(10 * len(guarded) ** 2)
    tests = []
    for (a_present, a), (b_present, b) in combinations(guarded, 2):
        holds = same(budget, a, b) if alike else build.negation(same(budget, a, b))
        tests.append(build.any_of([build.negation(a_present), build.negation(b_present), holds]))
    return build.all_of(tests)


def _range(budget: Budget, first: Operand, stop: Operand = None, step: Operand = 1) -> Operand:
    if stop is None:
        first, stop = 0, first
    begin = as_int(first, "the end of a range")
    end = as_int(stop, "the end of a range")
    stride = as_int(step, "the step of a range")
    if stride == 0:
        raise Mistake("the step of a range cannot be zero")
    return range(begin, end, stride)


def _zip(budget: Budget, *lists: Operand) -> Operand:
    lengths = [_len(budget, items) for items in lists if not isinstance(items, Filtered)]
    shortest = min(lengths, default=0)
    budget.spend(2 * shortest)
    # A range may be huge, so only the part that is used is charged for.
    used = [items[:shortest] if isinstance(items, range) else items for items in lists]
    return list(zip(*map(budget.sequence, used)))


def _enumerate(budget: Budget, items: Operand, start: Operand = 0) -> Operand:
    budget.spend(3 * length(budget.sequence(items)))
    return list(enumerate(items, as_int(start, "the first number")))


def _reversed(budget: Budget, items: Operand) -> Operand:
    if isinstance(items, range):  # reversing a range makes no items, so it is free
        return items[::-1]
    return budget.sequence(items)[::-1]


def _is_prime(budget: Budget, number: Operand) -> Operand:
    node = as_node(number)
    if isinstance(node, tree.Const):
        budget.spend(10 * node.value.bit_length())
    return build.prime(node)


def _primes(budget: Budget, limit: Operand) -> Operand:
    below = as_int(limit, "the limit")
    if below > primes.MAX_SIEVE:
        raise Mistake(f"primes() takes a limit up to {primes.MAX_SIEVE:,}; use is_prime for larger numbers")
    budget.spend(max(below, 0) // 8)
    return primes.primes_below(below)


def _squarest(budget: Budget, area: Operand) -> Operand:
    """The height and the width of the squarest rectangle of that many cells. It is no taller than wide."""
    cells = as_int(area, "the area")
    tallest = isqrt(max(cells, 0))
    budget.spend(tallest)
    for height in range(tallest, 1, -1):
        if cells % height == 0:
            return [height, cells // height]
    raise Mistake(f"no box of at least 2x2 holds exactly {counted(cells, 'cell')}")


FUNCTIONS: dict[str, Callable[..., Operand]] = {
    "sum": _sum,
    "prod": _prod,
    "min": _extreme(build.least),
    "max": _extreme(build.greatest),
    "abs": _abs,
    "all": _all,
    "any": _any,
    "len": _len,
    "range": _range,
    "zip": _zip,
    "enumerate": _enumerate,
    "reversed": _reversed,
    "distinct": _distinct,
    "equal": _equal,
    "number": _number,
    "is_prime": _is_prime,
    "primes": _primes,
    "squarest": _squarest,
}
