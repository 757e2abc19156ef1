"""Grounding: walk a parsed expression on one board, unrolling its loops, to leave a rule tree."""

import ast
import inspect
from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeVar

from gridproof.models.errors import InputError
from gridproof.models.rules import build, operators, tree
from gridproof.models.rules.operands import (
    Filtered,
    Guarded,
    Mistake,
    Operand,
    as_int,
    as_node,
    as_test,
    check_bits,
    kind,
    length,
)
from gridproof.models.rules.parser import Source
from gridproof.models.rules.scope import Scope

T = TypeVar("T")
Locals = dict[str, Operand]

_STEP = 8  # what one step of the walk costs, in list items
_signature = cache(inspect.signature)


def ground(source: Source, scope: Scope, finish: Callable[[Operand], T]) -> T:
    """`finish` turns the operand into what the caller needs, or raises Mistake."""
    try:
        return finish(_Grounder(source, scope).visit(source.root, {}))
    except Mistake as mistake:
        raise source.error(source.root, str(mistake)) from None
    except RecursionError:
        raise source.error(source.root, "this nests too deeply") from None


class _Grounder:
    def __init__(self, source: Source, scope: Scope) -> None:
        self.source, self.scope, self.budget = source, scope, scope.budget

    def visit(self, node: ast.expr, names: Locals) -> Operand:
        try:
            self.budget.spend(_STEP)
            return getattr(self, f"_{type(node).__name__.lower()}")(node, names)
        except Mistake as mistake:
            raise self.source.error(node, str(mistake)) from None

    def _constant(self, node: ast.Constant, names: Locals) -> Operand:
        if isinstance(node.value, int):
            check_bits(node.value.bit_length())
        return self.scope.text(node.value) if isinstance(node.value, str) else node.value

    def _name(self, node: ast.Name, names: Locals) -> Operand:
        operand = names[node.id] if node.id in names else self.scope.lookup(node.id, names)
        if callable(operand):
            raise Mistake(f"{node.id} is a function; did you mean {node.id}(...)?")
        return operand

    def _items(self, nodes: list[ast.expr], names: Locals) -> list[Operand]:
        items: list[Operand] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items += self.budget.sequence(self.visit(node.value, names))
            else:
                items.append(self.visit(node, names))
        return items

    def _list(self, node: ast.List | ast.Tuple | ast.Set, names: Locals) -> Operand:
        return self._items(node.elts, names)

    _tuple = _set = _list  # the parser allows braces only where their order and repeats cannot matter

    def _starred(self, node: ast.expr, names: Locals) -> Operand:
        raise Mistake("this cannot stand here")

    _slice = _starred

    def _subscript(self, node: ast.Subscript, names: Locals) -> Operand:
        items = self.visit(node.value, names)
        if not isinstance(items, list | tuple | range):
            self.budget.sequence(items)
        if isinstance(node.slice, ast.Slice):
            parts = node.slice.lower, node.slice.upper, node.slice.step
            ends = [part and as_int(self.visit(part, names), "a slice") for part in parts]
            if ends[2] == 0:
                raise Mistake("the step of a slice cannot be zero")
            part = items[slice(*ends)]
            return part if isinstance(part, range) else self.budget.sequence(part)
        if isinstance(node.slice, ast.Tuple):
            raise Mistake("take one index at a time, as in grid[0][1]")
        index, count = as_int(self.visit(node.slice, names), "an index"), length(items)
        if not -count <= index < count:
            raise Mistake(f"there is no item {index} in a list of {count}; indices count from 0")
        return items[index]

    def _call(self, node: ast.Call, names: Locals) -> Operand:
        if not isinstance(node.func, ast.Name):
            raise Mistake("only a function's name can be called; is an operator missing?")
        name = node.func.id
        try:
            function = names[name] if name in names else self.scope.lookup(name, names)
        except Mistake as mistake:
            raise self.source.error(node.func, str(mistake)) from None
        if not callable(function):
            raise Mistake(f"{name} is {kind(function)}, not a function; for an item, write {name}[0]")
        arguments = self._items(node.args, names)
        keywords = {keyword.arg or "**": self.visit(keyword.value, names) for keyword in node.keywords}
        self.budget.spend(3 * _STEP)
        try:
            _signature(getattr(function, "__func__", function)).bind(
                *[None] * (1 + inspect.ismethod(function)), *arguments, **keywords
            )
        except TypeError as error:
            advice = f"; did you mean {name}([a, b])?" if "too many" in str(error) else ""
            raise Mistake(f"{name}(): {error}{advice}") from None
        try:
            return function(self.budget, *arguments, **keywords)
        except InputError as error:
            raise Mistake(str(error)) from None

    def _binop(self, node: ast.BinOp, names: Locals) -> Operand:
        chain = [node]  # walked in a loop, so that a long sum needs no deep recursion
        while isinstance(chain[-1].left, ast.BinOp):
            chain.append(chain[-1].left)
        result = self.visit(chain[-1].left, names)
        for link in reversed(chain):
            try:
                result = operators.arithmetic(self.budget, link.op, result, self.visit(link.right, names))
            except Mistake as mistake:
                raise self.source.error(link, str(mistake)) from None
        return result

    def _unaryop(self, node: ast.UnaryOp, names: Locals) -> Operand:
        operand = self.visit(node.operand, names)
        if isinstance(node.op, ast.Not):
            return build.negation(as_test(operand))
        number = as_node(operand)
        return (
            operators.paid(self.budget, build.negative(number)) if isinstance(node.op, ast.USub) else number
        )

    def _boolop(self, node: ast.BoolOp, names: Locals) -> Operand:
        """As in Python, the value is that of the operand which decides."""
        is_and = isinstance(node.op, ast.And)
        undecided = []
        for part in node.values:
            result = self.visit(part, names)
            test = as_test(result)
            if part is node.values[-1] or test == (tree.FALSE if is_and else tree.TRUE):
                break
            if not isinstance(test, tree.Const):
                undecided.append(result)
        self.budget.spend(2 * _STEP * len(undecided))
        if undecided and all(map(build.is_test, [*undecided, result])):
            return (build.all_of if is_and else build.any_of)([*undecided, result])
        for operand in reversed(undecided):
            test = as_test(operand)
            result = operators.choose(test, *((result, operand) if is_and else (operand, result)))
        return result

    def _compare(self, node: ast.Compare, names: Locals) -> Operand:
        left, tests = self.visit(node.left, names), []
        for operator, part in zip(node.ops, node.comparators):
            right = self.visit(part, names)
            tests.append(operators.compare(self.budget, operator, left, right))
            if tests[-1] == tree.FALSE:
                break
            left = right
        return build.all_of(tests) if len(tests) > 1 else tests[0]

    def _ifexp(self, node: ast.IfExp, names: Locals) -> Operand:
        test = as_test(self.visit(node.test, names))
        if isinstance(test, tree.Const):
            return self.visit(node.body if test.value else node.orelse, names)
        self.budget.spend(4 * _STEP)
        return operators.choose(test, self.visit(node.body, names), self.visit(node.orelse, names))

    def _listcomp(self, node: ast.ListComp | ast.GeneratorExp, names: Locals) -> Operand:
        self.budget.spend(len(names))
        items = list(self._unroll(node.elt, node.generators, dict(names), tree.TRUE))
        return [item for _, item in items] if all(test is tree.TRUE for test, _ in items) else Filtered(items)

    _generatorexp = _listcomp

    def _unroll(
        self, body: ast.expr, loops: list[ast.comprehension], names: Locals, outer: tree.Node
    ) -> Iterator[Guarded]:
        if not loops:
            yield outer, self.visit(body, names)
            return
        items = self.visit(loops[0].iter, names)
        if isinstance(items, range):
            self.budget.spend(2 * length(items))
        for present, item in self.budget.guarded(items):
            self._bind(loops[0].target, item, names)
            tests = [test for test in (outer, present) if test is not tree.TRUE]
            for condition in loops[0].ifs:
                if (test := as_test(self.visit(condition, names))) == tree.FALSE:
                    break
                tests += [test] * (test != tree.TRUE)
            else:
                yield from self._unroll(body, loops[1:], names, build.all_of(tests) if tests else tree.TRUE)

    def _bind(self, target: ast.expr, item: Operand, names: Locals) -> None:
        self.budget.spend(4)
        if isinstance(target, ast.Name):
            names[target.id] = item
        elif not isinstance(target, ast.Tuple | ast.List):
            raise self.source.error(target, "a loop binds a name, or several as in 'for a, b in neighbours'")
        elif not isinstance(item, list | tuple | range) or length(item) != len(target.elts):
            raise self.source.error(target, f"each item must be a list of {len(target.elts)} to match this")
        else:
            for part, value in zip(target.elts, item):
                self._bind(part, value, names)
