"""Items and slices of lists, where the index, or the list's length, may depend on the board."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest

from gridproof.models.errors import clipped, suggest
from gridproof.models.rules import build, tree
from gridproof.models.rules.context import Context
from gridproof.models.rules.operands import (
    Filtered,
    Guarded,
    Maybe,
    Mistake,
    NoSuchItem,
    Operand,
    Table,
    Text,
    as_guarded,
    as_int,
    as_known_list,
    as_list,
    as_node,
    comparable,
    is_any_list,
    length,
    number_of,
    typed_like,
    word_of,
)
from gridproof.models.values import ascending

Pick = Callable[[Sequence[tree.Node]], tree.Node]
"""Makes the tree that picks one of several, by whatever it knows of the board."""

_ABSENT: Guarded = (tree.FALSE, None)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")  # as Python writes one


def one_of(context: Context, options: Sequence[Operand], pick: Pick) -> Operand:
    """The option that is picked. Options that are lists are picked from item by item."""
    context.spend(2 * len(options))
    if any(option is None or isinstance(option, Maybe) for option in options):
        present, item = _one_of_guarded(context, list(map(as_guarded, options)), pick)
        return None if present == tree.FALSE else Maybe(present, item)
    if all(isinstance(option, Table) for option in options):
        return _one_of_tables(context, options, pick)
    if all(map(is_any_list, options)):
        columns = zip_longest(*map(context.guarded, options), fillvalue=_ABSENT)
        items = [_one_of_guarded(context, column, pick) for column in columns]
        is_packed = all(option.is_packed for option in options if isinstance(option, Filtered))
        return as_list([item for item in items if item[0] != tree.FALSE], is_packed)
    return typed_like(options[0], pick(comparable(options)))


def _one_of_guarded(context: Context, options: Sequence[Guarded], pick: Pick) -> Guarded:
    """Where an option is absent, its item does not matter, and any other stands in."""
    items = [item for present, item in options if present != tree.FALSE]
    if not items:
        return _ABSENT
    filled = [items[0] if present == tree.FALSE else item for present, item in options]
    return build.truth(pick([present for present, _ in options])), one_of(context, filled, pick)


def _one_of_tables(context: Context, tables: Sequence[Table], pick: Pick) -> Table:
    keys = tables[0].entries.keys()
    if any(table.entries.keys() != keys for table in tables):
        raise Mistake("the board chooses among these tables, so they must all have the same keys")
    entries = {key: one_of(context, [table.entries[key] for table in tables], pick) for key in keys}
    return Table(tables[0], entries)


def choose(context: Context, test: tree.Node, then: Operand, otherwise: Operand) -> Operand:
    """`then if test else otherwise`."""
    return one_of(context, [then, otherwise], lambda branches: build.choice(test, *branches))


def by_number(
    context: Context, number: tree.Node, low: int, high: int, option: Callable[[int], Operand]
) -> Operand:
    """`option(number)`, where a number past `low` or `high` counts as that end."""
    first, last = (max(low, min(end, high)) for end in context.bounds(number))
    context.spend(last - first)
    options = [option(value) for value in range(first, last + 1)]
    if len(options) == 1:
        return options[0]
    return one_of(context, options, partial(build.element, build.weighted([(1, number)], -first)))


def counts_before(context: Context, items: Filtered) -> list[tree.Node]:
    """For each item, how many of those before it are there, and last how many are in all."""
    tests = [present for present, _ in context.guarded(items)]
    context.spend(len(tests) ** 2)
    return [build.total(tests[:end]) for end in range(len(tests) + 1)]


def count_of(context: Context, items: Operand) -> tree.Node:
    """The length of any list."""
    if isinstance(items, Filtered):
        return build.total(present for present, _ in context.guarded(items))
    return tree.Const(length(context.sequence(items) if isinstance(items, Text) else as_known_list(items)))


def packed(context: Context, items: Operand) -> list[Guarded]:
    """Any list, rearranged so that the items that are there come first."""
    pairs = context.guarded(items)
    if not isinstance(items, Filtered) or items.is_packed:
        return pairs
    _, *counts = counts_before(context, items)
    result = []
    for index in range(len(pairs)):
        place = build.find(counts[index:], tree.Const(index + 1))  # where the count first gets so far
        options = [item for _, item in pairs[index:]]
        is_there = build.at_most(tree.Const(index + 1), counts[-1])
        result.append((is_there, one_of(context, options, partial(build.element, place))))
    return result


def item_at(context: Context, items: Operand, index: Operand) -> Operand:
    """`items[index]`."""
    if isinstance(items, Table):
        return _entry(context, items, index)
    number = as_node(index)
    if isinstance(items, Filtered):
        return _item_of_filtered(context, items, number)
    if isinstance(items, Text):
        items = context.sequence(items)
    count = length(as_known_list(items))
    if isinstance(number, tree.Const):
        if not -count <= number.value < count:
            raise NoSuchItem(f"there is no item {number.value} in a list of {count}; indices count from 0")
        return items[number.value]
    if count == 0:
        raise NoSuchItem("this list is empty")
    low, high = context.bounds(number)
    if low < -count or high >= count:
        context.need(build.member(number, range(-count, count)))
    return by_number(context, number, -count, count - 1, items.__getitem__)


def _item_of_filtered(context: Context, items: Filtered, index: tree.Node) -> Operand:
    options = [item for _, item in packed(context, items)]
    if not options:
        raise NoSuchItem("this list is empty")
    count = count_of(context, items)
    low, _ = context.bounds(index)
    if low < 0:
        is_negative = build.at_most(index, tree.Const(-1))
        index = build.choice(is_negative, build.total([index, count]), index)
        context.need(build.at_most(tree.Const(0), index))
    context.need(build.negation(build.at_most(count, index)))
    return by_number(context, index, 0, len(options) - 1, options.__getitem__)


def key_of(operand: Operand) -> str | None:
    """The key that a constant stands for. Keys are texts, so a number is looked up by its digits."""
    number = number_of(operand)
    return word_of(operand) if number is None else str(number)


def keys_like(table: Table, key: Operand) -> dict[int, str]:
    """The keys that an operand of this kind can be, by the number or the code that stands for each."""
    if isinstance(key, Text):
        return {as_int(text.code, "a key"): word for text, word in zip(table, table.entries)}
    return {int(word): word for word in table.entries if _INTEGER.fullmatch(word)}


def _entry(context: Context, table: Table, key: Operand) -> Operand:
    word = key_of(key)
    if word is not None:
        if word not in table.entries:
            raise Mistake(f"this table has no entry for {clipped(word)!r}; {suggest(word, table.entries)}")
        return table.entries[word]
    [node] = comparable([key])
    low, high = context.bounds(node)
    context.spend(4 * len(table))
    keys = {code: word for code, word in keys_like(table, key).items() if low <= code <= high}
    if not keys:
        raise Mistake("this table has no entry for anything that can stand here")
    codes = ascending(keys)
    if len(codes) <= high - low:
        context.need(build.member(node, codes))
    place = build.find([tree.Const(code) for code in codes], node)
    return by_number(context, place, 0, len(codes) - 1, lambda at: table.entries[keys[codes[at]]])


def _is_before(index: tree.Node, count: tree.Node, end: tree.Node) -> tree.Node:
    """Whether an index comes before the end of a slice. A negative end counts back from the list's end."""
    is_negative = build.at_most(end, tree.Const(-1))
    by_count = build.negation(build.at_most(build.total([end, count]), index))
    return build.any_of([build.negation(build.at_most(end, index)), build.all_of([is_negative, by_count])])


def part_of(context: Context, items: Operand, start: Operand, stop: Operand, step: Operand) -> Operand:
    """`items[start:stop:step]`, in which None is an end that is left out."""
    stride = 1 if step is None else as_int(step, "the step of a slice")
    if stride == 0:
        raise Mistake("the step of a slice cannot be zero")
    first, last = (None if end is None else as_node(end) for end in (start, stop))
    has_fixed_ends = all(end is None or isinstance(end, tree.Const) for end in (first, last))
    if has_fixed_ends and not isinstance(items, Filtered):
        span = slice(number_of(first), number_of(last), stride)
        word = word_of(items)
        if word is not None:
            return context.text(word[span])
        part = as_known_list(items)[span]
        return part if isinstance(part, range) else context.sequence(part)
    if stride == -1 and first is None and last is None:
        return Filtered(context.guarded(items)[::-1])
    if stride != 1:
        raise Mistake("a slice whose ends or whose list depend on the board cannot have a step")
    return _between(context, items, first, last)


def _between(context: Context, items: Operand, first: tree.Node | None, last: tree.Node | None) -> Filtered:
    pairs = context.guarded(items)
    context.spend(40 * len(pairs))
    is_packed = not isinstance(items, Filtered) or items.is_packed
    indices = (
        [tree.Const(index) for index in range(len(pairs))] if is_packed else counts_before(context, items)
    )
    count = count_of(context, items)
    kept = []
    for index, (present, item) in zip(indices, pairs):
        tests = [present]
        if first is not None:
            tests.append(build.negation(_is_before(index, count, first)))
        if last is not None:
            tests.append(_is_before(index, count, last))
        kept.append((build.all_of(tests), item))
    return Filtered(kept, is_packed and first is None)
