"""The functions of the rule language. Each takes the context, then its arguments.

The names of the parameters are part of the language: a rule may use them as keywords, and messages show them.
"""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from math import isqrt
from types import NoneType

from gridproof.models import primes
from gridproof.models.errors import counted, listed
from gridproof.models.rules import build, lookups, tree
from gridproof.models.rules.context import Context
from gridproof.models.rules.operands import (
    Filtered,
    Guarded,
    Maybe,
    Mistake,
    NoSuchItem,
    Operand,
    as_int,
    as_list,
    as_node,
    as_test,
    check_bits,
    comparable,
    is_any_list,
    length,
    typed_like,
)
from gridproof.models.rules.operators import charge_for, compare, same
from gridproof.models.rules.sequences import RunLengths, Sorted

_NOT_TILES = (list, tuple, NoneType, Maybe, Filtered)


def _if_present(context: Context, present: tree.Node, item: Operand, neutral: int) -> tree.Node:
    if isinstance(item, Maybe):
        context.need(build.implication(present, item.test))
        item = item.item
    return build.choice(present, as_node(item), tree.Const(neutral))


def _numbers(context: Context, items: Operand, neutral: int) -> list[tree.Node]:
    """The items as trees, with `neutral` standing in where one is filtered out."""
    if isinstance(items, Filtered):
        pairs = context.guarded(items)
        nodes = [_if_present(context, present, item, neutral) for present, item in pairs]
    else:
        nodes = [as_node(context.not_none(item)) for item in context.sequence(items)]
    # An inner sum or product may be flattened into the outer one, so its own items are charged for.
    flattened = (tree.Sum, tree.Product)
    context.spend(sum(3 * len(node.items) if isinstance(node, flattened) else 1 for node in nodes))
    return nodes


def _sum(context: Context, items: Operand, start: Operand = 0) -> Operand:
    terms = _numbers(context, items, neutral=0)
    return charge_for(context, build.total([*terms, as_node(start)]))


def _prod(context: Context, items: Operand) -> Operand:
    factors = _numbers(context, items, neutral=1)
    constants = [factor.value for factor in factors if isinstance(factor, tree.Const)]
    check_bits(sum(max(constant.bit_length() - 1, 0) for constant in constants))
    return charge_for(context, build.product(factors))


def _number(context: Context, digits: Operand) -> Operand:
    """The number that the digits spell in base 10."""
    if isinstance(digits, Filtered):
        last_first = Filtered(lookups.packed(context, _reversed(context, digits)), is_packed=True)
        nodes = _numbers(context, last_first, neutral=0)[::-1]
    else:
        nodes = _numbers(context, context.sequence(digits), neutral=0)
    check_bits(3 * len(nodes))  # each digit adds more than three bits
    place_values = [10**place for place in reversed(range(len(nodes)))]
    return charge_for(context, build.weighted(zip(place_values, nodes)))


def _abs(context: Context, number: Operand) -> Operand:
    return build.absolute(charge_for(context, as_node(context.not_none(number))))


def _extreme(pick: Callable[[list[tree.Node]], tree.Node], losing_end: int) -> Callable[..., Operand]:
    """Make min or max. As in Python, it takes one list or several items.

    An item that is filtered out counts as the `losing_end` of the bounds of all, so that it is never picked.
    """

    def function(context: Context, first: Operand, *more: Operand, default: Operand = None) -> Operand:
        pairs = context.guarded([first, *more] if more else first)
        if not pairs:
            if default is None:
                raise NoSuchItem("this list is empty, so it has no least or greatest item")
            return default
        items = [item for _, item in pairs]
        nodes = comparable(items)
        context.spend(sum(10 + 3 * len(tree.children(node)) for node in nodes))
        if not isinstance(first, Filtered):
            return typed_like(items[0], pick(nodes))
        result = typed_like(items[0], pick(_with_stand_in(context, pairs, nodes, losing_end)))
        has_items = build.any_of(present for present, _ in pairs)
        if default is None:
            context.need(has_items)
            return result
        return lookups.choose(context, has_items, result, default)

    return function


def _with_stand_in(
    context: Context, pairs: list[Guarded], nodes: list[tree.Node], end: int
) -> list[tree.Node]:
    """The items' trees. One that is filtered out counts as this end of the bounds of all."""
    lows, highs = zip(*map(context.bounds, nodes))
    stand_in = tree.Const(max(highs) if end else min(lows))
    return [build.choice(present, node, stand_in) for (present, _), node in zip(pairs, nodes)]


def _sorted(context: Context, items: Operand, *, reverse: Operand = False) -> Operand:
    pairs = context.guarded(items)
    options = [item for _, item in pairs]
    if not options:
        return []
    if any(map(is_any_list, options)):
        result = _sorted_lists(context, context.sequence(items))
    elif isinstance(items, Filtered):
        nodes = _with_stand_in(context, pairs, comparable(options), end=1)
        count = lookups.count_of(context, items)
        tests = [build.at_most(tree.Const(index + 1), count) for index in range(len(nodes))]
        result = Filtered(list(zip(tests, Sorted(context, nodes, options[0]))), is_packed=True)
    else:
        result = Sorted(context, comparable(options), options[0])
    return _reversed(context, result) if as_int(reverse, "reverse") else result


def _sorted_lists(context: Context, lists: Sequence[Operand]) -> Operand:
    """A list's rank is how many others come before it. Of two that are equal, the earlier does."""
    context.spend(40 * len(lists) ** 2)
    ranks = []
    for index, own in enumerate(lists):
        earlier = [compare(context, ast.LtE(), other, own) for other in lists[:index]]
        later = [compare(context, ast.Lt(), other, own) for other in lists[index + 1 :]]
        ranks.append(build.total(earlier + later))
    places = [build.find(ranks, tree.Const(rank)) for rank in range(len(lists))]
    return [lookups.by_number(context, place, 0, len(lists) - 1, lists.__getitem__) for place in places]


def _runs(context: Context, flags: Operand) -> Operand:
    """The lengths of the runs of conditions that hold."""
    pairs = lookups.packed(context, flags)
    context.spend(4 * len(pairs))
    return RunLengths(context, [build.all_of([present, as_test(flag)]) for present, flag in pairs])


def _list(context: Context, items: Operand) -> Operand:
    return items if isinstance(items, Filtered | range) else list(context.sequence(items))


def _all(context: Context, items: Operand) -> Operand:
    if isinstance(items, Filtered):
        pairs = context.guarded(items)
        return build.all_of(build.implication(present, as_test(item)) for present, item in pairs)
    items = context.sequence(items)
    context.spend(2 * length(items))
    return build.all_of(map(as_test, items))


def _any(context: Context, items: Operand) -> Operand:
    pairs = context.guarded(items)
    context.spend(10 * len(pairs))
    return build.any_of(build.all_of([present, as_test(item)]) for present, item in pairs)


def _distinct(context: Context, items: Operand) -> Operand:
    return _every_pair(context, items, alike=False)


def _equal(context: Context, items: Operand) -> Operand:
    return _every_pair(context, items, alike=True)


def _every_pair(context: Context, items: Operand, alike: bool) -> tree.Node:
    """The test that every two items are alike, or that every two differ.

    Over plain tiles it is one node. Over lists, blanks or filtered items it goes pair by pair.
    """
    guarded = context.guarded(items)
    is_plain = not isinstance(items, Filtered) and not any(
        isinstance(item, _NOT_TILES) for _, item in guarded
    )
    if is_plain:
        context.spend(2 * len(guarded))
        nodes = comparable([item for _, item in guarded])
        return build.equal(nodes) if alike else build.distinct(nodes)
    context.spend(len(guarded) ** 2)
    tests = []
    for (a_present, a), (b_present, b) in combinations(guarded, 2):
        holds = same(context, a, b) if alike else build.negation(same(context, a, b))
        if holds != tree.TRUE:
            context.spend(10)
            tests.append(build.any_of([build.negation(a_present), build.negation(b_present), holds]))
    return build.all_of(tests)


def _range(context: Context, first: Operand, stop: Operand = None, step: Operand = 1) -> Operand:
    if stop is None:
        first, stop = 0, first
    stride = as_int(step, "the step of a range")
    if stride == 0:
        raise Mistake("the step of a range cannot be zero")
    begin, end = as_node(first), as_node(stop)
    if isinstance(begin, tree.Const) and isinstance(end, tree.Const):
        return range(begin.value, end.value, stride)
    room = build.difference(end, begin) if stride > 0 else build.difference(begin, end)
    _, most = context.bounds(room)
    context.spend(20 * max(most, 0) // abs(stride))
    items = []
    for offset in range(0, most, abs(stride)):
        is_within = build.at_most(tree.Const(offset + 1), room)
        items.append((is_within, build.weighted([(1, begin)], offset if stride > 0 else -offset)))
    return Filtered(items, is_packed=True)


def _zip(context: Context, *lists: Operand, strict: Operand = False) -> Operand:
    counts = [lookups.count_of(context, items) for items in lists]
    lengths = [count.value for count in counts if isinstance(count, tree.Const)]
    if as_int(strict, "strict"):
        if len(set(lengths)) > 1:
            raise Mistake(
                f"these lists must be equally long, but have {listed(list(map(str, lengths)))} items"
            )
        context.need(build.equal(counts))
    # A range may be huge, so only the part that is used is charged for.
    most = [len(items.items) for items in lists if isinstance(items, Filtered)]
    shortest = min(lengths + most, default=0)
    context.spend(2 * shortest)
    used = [items[:shortest] if isinstance(items, range) else items for items in lists]
    if not most:
        return list(zip(*map(context.sequence, used)))
    columns = zip(*map(partial(lookups.packed, context), used))
    rows = [(build.all_of(test for test, _ in column), [item for _, item in column]) for column in columns]
    return as_list(rows, is_packed=True)


def _enumerate(context: Context, items: Operand, start: Operand = 0) -> Operand:
    first = as_int(start, "the first number")
    if isinstance(items, Filtered):
        return _zip(context, range(first, first + len(items.items)), items)
    items = context.sequence(items)
    context.spend(3 * length(items))
    return list(enumerate(items, first))


def _reversed(context: Context, items: Operand) -> Operand:
    if isinstance(items, range):  # reversing a range makes no items, so it is free
        return items[::-1]
    return as_list(context.guarded(items)[::-1])


def _is_prime(context: Context, number: Operand) -> Operand:
    node = as_node(number)
    if isinstance(node, tree.Const):
        context.spend(10 * node.value.bit_length())
    return build.prime(node)


def _primes(context: Context, limit: Operand) -> Operand:
    below = as_int(limit, "the limit")
    if below > primes.MAX_SIEVE:
        raise Mistake(f"primes() takes a limit up to {primes.MAX_SIEVE:,}; use is_prime for larger numbers")
    context.spend(max(below, 0) // 8)
    return primes.primes_below(below)


def _squarest(context: Context, area: Operand) -> Operand:
    """The height and the width of the squarest rectangle of that many cells. It is no taller than wide."""
    cells = as_int(area, "the area")
    tallest = isqrt(max(cells, 0))
    context.spend(tallest)
    for height in range(tallest, 1, -1):
        if cells % height == 0:
            return [height, cells // height]
    raise Mistake(f"no box of at least 2x2 holds exactly {counted(cells, 'cell')}")


FUNCTIONS: dict[str, Callable[..., Operand]] = {
    "sum": _sum,
    "prod": _prod,
    "min": _extreme(build.least, losing_end=1),
    "max": _extreme(build.greatest, losing_end=0),
    "abs": _abs,
    "all": _all,
    "any": _any,
    "len": lookups.count_of,
    "range": _range,
    "zip": _zip,
    "enumerate": _enumerate,
    "reversed": _reversed,
    "list": _list,
    "sorted": _sorted,
    "runs": _runs,
    "distinct": _distinct,
    "equal": _equal,
    "number": _number,
    "is_prime": _is_prime,
    "primes": _primes,
    "squarest": _squarest,
}
