"""The functions of the rule language. Each takes the budget, then its arguments."""

from collections.abc import Callable
from itertools import combinations

from gridproof.models import primes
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
    comparable,
    length,
    like,
)
from gridproof.models.rules.operators import paid, same


def _numbers(budget: Budget, items: Operand, neutral: int) -> list[tree.Node]:
    """The items as trees, with `neutral` standing in where one is filtered out."""
    if isinstance(items, Filtered):
        nodes = [build.choice(t, as_node(item), tree.Const(neutral)) for t, item in budget.guarded(items)]
    else:
        nodes = list(map(as_node, budget.sequence(items)))
    budget.spend(sum(3 * len(n.items) if isinstance(n, tree.Sum | tree.Product) else 1 for n in nodes))
    return nodes


def _sum(budget: Budget, items: Operand, start: Operand = 0) -> Operand:
    return paid(budget, build.total([*_numbers(budget, items, 0), as_node(start)]))


def _prod(budget: Budget, items: Operand) -> Operand:
    factors = _numbers(budget, items, 1)
    check_bits(sum(max(f.value.bit_length() - 1, 0) for f in factors if isinstance(f, tree.Const)))
    return paid(budget, build.product(factors))


def _number(budget: Budget, digits: Operand) -> Operand:
    nodes = _numbers(budget, budget.sequence(digits), 0)
    check_bits(3 * len(nodes))
    return paid(budget, build.weighted((10 ** (len(nodes) - at), node) for at, node in enumerate(nodes, 1)))


def _extreme(pick: Callable[[list[tree.Node]], tree.Node]) -> Callable[..., Operand]:
    def function(budget: Budget, first: Operand, *more: Operand, default: Operand = None) -> Operand:
        items = budget.sequence([first, *more] if more else first)
        if not items and default is None:
            raise Mistake("this list is empty, so it has no least or greatest item")
        nodes = comparable(items or [default])
        budget.spend(sum(10 + 3 * len(tree.children(node)) for node in nodes))
        return like(items[0] if items else default, pick(nodes))

    return function


def _all(budget: Budget, items: Operand) -> Operand:
    if not isinstance(items, Filtered):
        budget.spend(2 * length(budget.sequence(items)))
        return build.all_of(map(as_test, items))
    return build.all_of(build.any_of([build.negation(t), as_test(item)]) for t, item in budget.guarded(items))


def _any(budget: Budget, items: Operand) -> Operand:
    pairs = budget.guarded(items)
    budget.spend(10 * len(pairs))
    return build.any_of(build.all_of([test, as_test(item)]) for test, item in pairs)


def _len(budget: Budget, items: Operand) -> Operand:
    if isinstance(items, Filtered):
        return build.total(test for test, _ in budget.guarded(items))
    return length(items if isinstance(items, list | tuple | range) else budget.sequence(items))


def _pairwise(whole: Callable[[list[tree.Node]], tree.Node], alike: bool) -> Callable[..., Operand]:
    """distinct and equal stay whole over plain tiles; over lists or filtered items they go pair by pair."""

    def function(budget: Budget, items: Operand) -> Operand:
        pairs = budget.guarded(items)
        if not isinstance(items, Filtered) and not any(isinstance(i, list | tuple | None) for i in items):
            budget.spend(2 * len(pairs))
            return whole(comparable(items))
        budget.spend(10 * len(pairs) ** 2)
        tests = []
        for (first, a), (second, b) in combinations(pairs, 2):
            holds = same(budget, a, b) if alike else build.negation(same(budget, a, b))
            tests.append(build.any_of([build.negation(first), build.negation(second), holds]))
        return build.all_of(tests)

    return function


def _range(budget: Budget, first: Operand, stop: Operand = None, step: Operand = 1) -> Operand:
    ends = [as_int(end, "the end of a range") for end in ([0, first] if stop is None else [first, stop])]
    if (stride := as_int(step, "the step of a range")) == 0:
        raise Mistake("the step of a range cannot be zero")
    return range(ends[0], ends[1], stride)


def _zip(budget: Budget, *lists: Operand) -> Operand:
    shortest = min((_len(budget, items) for items in lists if not isinstance(items, Filtered)), default=0)
    budget.spend(2 * shortest)
    return list(zip(*(budget.sequence(i[:shortest] if isinstance(i, range) else i) for i in lists)))


def _enumerate(budget: Budget, items: Operand, start: Operand = 0) -> Operand:
    budget.spend(3 * length(budget.sequence(items)))
    return list(enumerate(items, as_int(start, "the first number")))


def _is_prime(budget: Budget, number: Operand) -> Operand:
    if isinstance(node := as_node(number), tree.Const):
        budget.spend(10 * node.value.bit_length())
    return build.prime(node)


def _primes(budget: Budget, limit: Operand) -> Operand:
    if (below := as_int(limit, "the limit")) > primes.MAX_SIEVE:
        raise Mistake(f"primes() takes a limit up to {primes.MAX_SIEVE:,}; use is_prime for larger numbers")
    budget.spend(max(below, 0) // 8)
    return primes.primes_below(below)


FUNCTIONS: dict[str, Callable[..., Operand]] = {
    "sum": _sum,
    "prod": _prod,
    "min": _extreme(build.least),
    "max": _extreme(build.greatest),
    "abs": lambda budget, number: build.absolute(paid(budget, as_node(number))),
    "all": _all,
    "any": _any,
    "len": _len,
    "range": _range,
    "zip": _zip,
    "enumerate": _enumerate,
    "reversed": lambda budget, items: (items if isinstance(items, range) else budget.sequence(items))[::-1],
    "distinct": _pairwise(build.distinct, alike=False),
    "equal": _pairwise(build.equal, alike=True),
    "number": _number,
    "is_prime": _is_prime,
    "primes": _primes,
}
