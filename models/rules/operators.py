"""The operators of the rule language, with Python's meaning."""

import ast
from collections.abc import Sequence

from gridproof.models.rules import build, lookups, tree
from gridproof.models.rules.context import Context
from gridproof.models.rules.operands import (
    NUMBER_TYPES,
    Filtered,
    Maybe,
    Mistake,
    Operand,
    Table,
    Text,
    as_guarded,
    as_int,
    as_node,
    check_bits,
    comparable,
    is_any_list,
    is_list,
    length,
    number_of,
    word_of,
)
from gridproof.models.rules.sequences import RunLengths, Sorted
from gridproof.models.values import ascending

MAX_EXPONENT = 64


def charge_for(context: Context, node: tree.Node) -> tree.Node:
    """Charge for a node just made, hold its numbers to the limit, and give it back."""
    pairs, constant = tree.terms(node)
    bits = max([constant.bit_length(), *(weight.bit_length() for weight, _ in pairs)])
    check_bits(bits)
    context.spend(len(tree.children(node)) * (2 + bits // 256))
    return node


def arithmetic(context: Context, operator: ast.operator, left: Operand, right: Operand) -> Operand:
    """Apply a binary operator. As in Python, + also joins lists and * also repeats one."""
    if isinstance(operator, ast.Add) and is_list(left) and is_list(right):
        return [*context.sequence(left), *context.sequence(right)]
    if isinstance(operator, ast.Add) and is_any_list(left) and is_any_list(right):
        return Filtered(context.guarded(left) + context.guarded(right))
    if isinstance(operator, ast.Mult) and is_list(left) != is_list(right):
        return _repeat(context, left, right) if is_list(left) else _repeat(context, right, left)
    context.spend(10)
    numbers = as_node(context.not_none(left)), as_node(context.not_none(right))
    return charge_for(context, _on_numbers(operator, *numbers))


def _repeat(context: Context, items: Operand, times: Operand) -> list[Operand]:
    copies = max(as_int(times, "the number of copies"), 0)
    context.spend(max(length(items), 1) * copies)
    return list(context.sequence(items)) * copies


def _on_numbers(operator: ast.operator, left: tree.Node, right: tree.Node) -> tree.Node:
    match operator:
        case ast.Add():
            return build.total([left, right])
        case ast.Sub():
            return build.difference(left, right)
        case ast.Mult():
            return build.product([left, right])
        case ast.Pow():
            return _power(left, as_int(right, "an exponent"))
    if not isinstance(right, tree.Const):
        raise Mistake(
            "a divisor must be a constant, not depend on the board; for a / b == k, write a == k * b"
        )
    divisor = right.value
    if divisor == 0:
        raise Mistake("this divides by zero")
    if isinstance(operator, ast.Mod):
        return build.remainder(left, divisor)
    return build.quotient(left, divisor)


def _power(base: tree.Node, exponent: int) -> tree.Node:
    if exponent < 0:
        raise Mistake("a negative exponent gives a fraction, and rules work on integers")
    if isinstance(base, tree.Const):
        check_bits((base.value.bit_length() - 1) * exponent)
        return tree.Const(base.value**exponent)
    factor_count = len(base.items) if isinstance(base, tree.Product) else 1
    if exponent * factor_count > MAX_EXPONENT:
        raise Mistake(f"the power of a cell is past the limit of {MAX_EXPONENT}")
    return build.product([base] * exponent)


def same(context: Context, left: Operand, right: Operand) -> tree.Node:
    """The test `left == right`. Lists are compared item by item."""
    context.spend(10)
    if type(left) is int and type(right) is int:  # as in the filters of loops, which make most comparisons
        return tree.TRUE if left == right else tree.FALSE
    if isinstance(left, Maybe) or isinstance(right, Maybe):
        return _same_or_both_none(context, left, right)
    if left is None or right is None:
        return tree.Const(int(left is right))
    if is_any_list(left) and is_any_list(right):
        return _same_lists(context, left, right)
    if isinstance(left, Text) or isinstance(right, Text):
        return _same_text(left, right)
    return build.equal([as_node(left), as_node(right)])


def _same_or_both_none(context: Context, left: Operand, right: Operand) -> tree.Node:
    has_left, left = as_guarded(left)
    has_right, right = as_guarded(right)
    both_none = build.negation(build.any_of([has_left, has_right]))
    return build.any_of([both_none, build.all_of([has_left, has_right, same(context, left, right)])])


def _same_text(left: Operand, right: Operand) -> tree.Node:
    """One of the two is text. A constant may meet one of the other kind, as a map's entries can be either."""
    words = [word_of(left), word_of(right)]
    if None not in words:
        return tree.Const(int(words[0] == words[1]))
    has_constant_number = number_of(left) is not None or number_of(right) is not None
    if has_constant_number and words != [None, None]:
        return tree.FALSE
    if isinstance(left, Text) and isinstance(right, Text) and None in (left.code, right.code):
        return tree.FALSE  # whatever depends on the board has a code
    return build.equal(comparable([left, right]))


def _same_lists(context: Context, left: Operand, right: Operand) -> tree.Node:
    for special, other in (left, right), (right, left):
        if isinstance(special, RunLengths | Sorted) and is_list(other):
            model = special[0] if isinstance(special, Sorted) and special else 0
            constants = _constants_like(model, context.sequence(other))
            if constants is not None:
                return special.equals(constants)
    if is_list(left) and is_list(right):
        if length(left) != length(right):
            return tree.FALSE
        return build.all_of(same(context, a, b) for a, b in zip(left, right))
    tests = [build.equal([lookups.count_of(context, left), lookups.count_of(context, right)])]
    for (present, a), (_, b) in zip(lookups.packed(context, left), lookups.packed(context, right)):
        tests.append(build.implication(present, same(context, a, b)))
    return build.all_of(tests)


def _at_most(context: Context, left: Operand, right: Operand) -> tree.Node:
    context.spend(10)
    if is_list(left) and is_list(right):
        return _list_at_most(context, left, right)
    if isinstance(left, Filtered) or isinstance(right, Filtered):
        raise Mistake("a list whose length depends on the board is compared only by ==, != and in")
    return build.at_most(*comparable([context.not_none(left), context.not_none(right)]))


def _list_at_most(context: Context, left: Sequence[Operand], right: Sequence[Operand]) -> tree.Node:
    """Lists compare as words do: no item may be the first to differ and be the greater."""
    equal_so_far: list[tree.Node] = []
    tests = []
    for a, b in zip(left, right):
        context.spend(4 * len(equal_so_far))
        differs_earlier = [build.negation(test) for test in equal_so_far]
        tests.append(build.any_of([*differs_earlier, _at_most(context, a, b)]))
        equal_so_far.append(same(context, a, b))
    if length(left) > length(right):
        tests.append(build.negation(build.all_of(equal_so_far)))
    return build.all_of(tests)


def _constants_like(model: Operand, operands: Sequence[Operand]) -> list[int] | None:
    """The values or codes of the operands, if all are constants of the model's kind."""
    if isinstance(model, Text):
        operands = [operand.code if isinstance(operand, Text) else None for operand in operands]
    numbers = [number for number in map(number_of, operands) if number is not None]
    return numbers if len(numbers) == len(operands) else None


def _in_text(context: Context, item: Operand, text: Text) -> tree.Node:
    """As in Python, `in` finds one text within another."""
    if text.word is None or not isinstance(item, Text):
        raise Mistake("'in' needs a list, such as ['R', 'G']")
    if item.word is not None:
        return tree.Const(int(item.word in text.word))
    context.spend(len(context.words) * (1 + len(text.word) // 100))
    codes = tuple(code for code, word in enumerate(context.words) if word in text.word)
    return build.member(comparable([item])[0], codes)


def _in_table(context: Context, item: Operand, table: Table) -> tree.Node:
    key = lookups.key_of(item)
    if key is not None:
        return tree.Const(int(key in table.entries))
    context.spend(4 * len(table))
    return build.member(comparable([item])[0], ascending(lookups.keys_like(table, item)))


def _among(context: Context, item: Operand, choices: Operand) -> tree.Node:
    """The test `item in choices`."""
    if isinstance(item, Maybe):
        cases = _among(context, item.item, choices), _among(context, None, choices)
        return build.choice(item.test, *cases)
    if item is None and isinstance(choices, range | Table):
        return tree.FALSE
    if isinstance(choices, range):
        return build.member(as_node(item), ascending(choices))
    if isinstance(choices, Text):
        return _in_text(context, item, choices)
    if isinstance(choices, Table):
        return _in_table(context, item, choices)
    is_coded = isinstance(item, NUMBER_TYPES) or (isinstance(item, Text) and item.code is not None)
    if is_coded and isinstance(choices, list | tuple):
        present = [choice for choice in context.sequence(choices) if choice is not None]
        context.spend(2 * len(present))
        numbers = _constants_like(item, present)
        if numbers is not None:
            return build.member(comparable([item])[0], ascending(numbers))
    pairs = context.guarded(choices)
    return build.any_of(build.all_of([test, same(context, item, choice)]) for test, choice in pairs)


def compare(context: Context, operator: ast.cmpop, left: Operand, right: Operand) -> tree.Node:
    """The test that one comparison makes. Each is ==, `in` or <=, or the opposite of one of them."""
    match operator:
        case ast.Is() | ast.IsNot() if left is not None and right is not None:
            raise Mistake("'is' is only for None, a blank or a hole; did you mean ==?")
        case ast.Eq() | ast.Is() | ast.NotEq() | ast.IsNot():
            test = same(context, left, right)
        case ast.In() | ast.NotIn():
            test = _among(context, left, right)
        case ast.LtE() | ast.Gt():
            test = _at_most(context, left, right)
        case _:  # >= and <
            test = _at_most(context, right, left)
    is_opposite = isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn | ast.Gt | ast.Lt)
    return build.negation(test) if is_opposite else test
