"""The operators of the rule language, with Python's meaning."""

import ast
from collections.abc import Sequence

from gridproof.models.rules import build, tree
from gridproof.models.rules.operands import (
    Budget,
    Mistake,
    Operand,
    Text,
    as_int,
    as_node,
    check_bits,
    comparable,
    is_list,
    length,
    typed_like,
    word_of,
)
from gridproof.models.values import ascending

MAX_EXPONENT = 64


def charge_for(budget: Budget, node: tree.Node) -> tree.Node:
    """Charge for a node just made, hold its numbers to the limit, and give it back."""
    pairs, constant = tree.terms(node)
    bits = max([constant.bit_length(), *(weight.bit_length() for weight, _ in pairs)])
    check_bits(bits)
    budget.spend(len(tree.children(node)) * (2 + bits // 256))
    return node


def arithmetic(budget: Budget, operator: ast.operator, left: Operand, right: Operand) -> Operand:
    """Apply a binary operator. As in Python, + also joins lists and * also repeats one."""
    if isinstance(operator, ast.Add) and is_list(left) and is_list(right):
        return [*budget.sequence(left), *budget.sequence(right)]
    if isinstance(operator, ast.Mult) and is_list(left) != is_list(right):
        return _repeat(budget, left, right) if is_list(left) else _repeat(budget, right, left)
    budget.spend(10)
    return charge_for(budget, _on_numbers(operator, as_node(left), as_node(right)))


def _repeat(budget: Budget, items: Operand, times: Operand) -> list[Operand]:
    copies = max(as_int(times, "the number of copies"), 0)
    budget.spend(max(length(items), 1) * copies)
    return list(budget.sequence(items)) * copies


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
    divisor = as_int(right, "a divisor")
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


def same(budget: Budget, left: Operand, right: Operand) -> tree.Node:
    """The test `left == right`. Lists are compared item by item."""
    budget.spend(10)
    if left is None or right is None:
        return tree.Const(int(left is right))
    if word_of(left) is not None and word_of(right) is not None:
        return tree.Const(int(word_of(left) == word_of(right)))
    if is_list(left) and is_list(right):
        if length(left) != length(right):
            return tree.FALSE
        return build.all_of(same(budget, a, b) for a, b in zip(left, right))
    return build.equal(comparable([left, right]))


def _at_most(budget: Budget, left: Operand, right: Operand) -> tree.Node:
    budget.spend(10)
    if is_list(left) and is_list(right):
        return _list_at_most(budget, left, right)
    return build.at_most(*comparable([left, right]))


def _list_at_most(budget: Budget, left: Sequence[Operand], right: Sequence[Operand]) -> tree.Node:
    """Lists compare as words do: no item may be the first to differ and be the greater."""
    equal_so_far: list[tree.Node] = []
    tests = []
    for a, b in zip(left, right):
        budget.spend(4 * len(equal_so_far))
        differs_earlier = [build.negation(test) for test in equal_so_far]
        tests.append(build.any_of([*differs_earlier, _at_most(budget, a, b)]))
        equal_so_far.append(same(budget, a, b))
    if length(left) > length(right):
        tests.append(build.negation(build.all_of(equal_so_far)))
    return build.all_of(tests)


def _constants(operands: Sequence[Operand]) -> list[int] | None:
    """The values of the operands, or None if any depends on the board."""
    nodes = comparable(operands)
    numbers = [node.value for node in nodes if isinstance(node, tree.Const)]
    return numbers if len(numbers) == len(nodes) else None


def _among(budget: Budget, item: Operand, choices: Operand) -> tree.Node:
    """The test `item in choices`."""
    if isinstance(choices, range):
        return build.member(as_node(item), ascending(choices))
    word = word_of(item)
    if word is not None and isinstance(choices, Text) and choices.word is not None:
        return tree.Const(int(word in choices.word))
    if word is not None and is_list(choices) and None not in map(word_of, budget.sequence(choices)):
        return tree.Const(int(word in map(word_of, choices)))
    if isinstance(choices, Text):
        raise Mistake("'in' needs a list, such as ['R', 'G']")
    if isinstance(choices, list | tuple) and item is not None and not is_list(item):
        present = [choice for choice in budget.sequence(choices) if choice is not None]
        budget.spend(2 * len(present))
        numbers = _constants(present)
        if numbers is not None:
            # One choice is enough to check that text is not sought among numbers, or the reverse.
            node = comparable([item, *present[:1]])[0]
            return build.member(node, ascending(numbers))
    pairs = budget.guarded(choices)
    return build.any_of(build.all_of([test, same(budget, item, choice)]) for test, choice in pairs)


def compare(budget: Budget, operator: ast.cmpop, left: Operand, right: Operand) -> tree.Node:
    """The test that one comparison makes. Each is ==, `in` or <=, or the opposite of one of them."""
    match operator:
        case ast.Is() | ast.IsNot() if left is not None and right is not None:
            raise Mistake("'is' is only for None, a blank in start; did you mean ==?")
        case ast.Eq() | ast.Is() | ast.NotEq() | ast.IsNot():
            test = same(budget, left, right)
        case ast.In() | ast.NotIn():
            test = _among(budget, left, right)
        case ast.LtE() | ast.Gt():
            test = _at_most(budget, left, right)
        case _:  # >= and <
            test = _at_most(budget, right, left)
    is_opposite = isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn | ast.Gt | ast.Lt)
    return build.negation(test) if is_opposite else test


def choose(test: tree.Node, then: Operand, otherwise: Operand) -> Operand:
    """`then if test else otherwise`, where the branches are both numbers or both text."""
    branches = comparable([then, otherwise])
    return typed_like(then, build.choice(test, *branches))
