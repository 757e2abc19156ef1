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
    Text,
    as_int,
    as_node,
    as_test,
    check_bits,
    check_list,
    describe_kind,
    is_list,
    length,
    word_of,
)
from gridproof.models.rules.parser import Source
from gridproof.models.rules.scope import Scope

T = TypeVar("T")
Locals = dict[str, Operand]  # the names that the enclosing loops have bound

_STEP = 8  # what one step of the walk costs, in list items
_signature = cache(inspect.signature)


def ground(source: Source, scope: Scope, finish: Callable[[Operand], T]) -> T:
    """Ground an expression. `finish` turns its operand into what the caller needs, or raises Mistake."""
    try:
        return finish(_Walker(source, scope).visit(source.root, {}))
    except Mistake as mistake:
        raise source.error(source.root, str(mistake)) from None
    except RecursionError:
        raise source.error(source.root, "this nests too deeply") from None


class _Walker:
    """Walks one expression. Each kind of syntax has a method of its name, as `_binop` for `ast.BinOp`."""

    def __init__(self, source: Source, scope: Scope) -> None:
        self.source = source
        self.scope = scope
        self.budget = scope.budget

    def visit(self, node: ast.expr, names: Locals) -> Operand:
        """What the node stands for. A mistake in it becomes an error that points at it."""
        try:
            self.budget.spend(_STEP)
            method = getattr(self, f"_{type(node).__name__.lower()}")
            return method(node, names)
        except Mistake as mistake:
            raise self.source.error(node, str(mistake)) from None

    def _constant(self, node: ast.Constant, names: Locals) -> Operand:
        if isinstance(node.value, int):
            check_bits(node.value.bit_length())
        return self.scope.text(node.value) if isinstance(node.value, str) else node.value

    def _lookup(self, name: str, names: Locals) -> Operand:
        return names[name] if name in names else self.scope.lookup(name, names)

    def _name(self, node: ast.Name, names: Locals) -> Operand:
        operand = self._lookup(node.id, names)
        if callable(operand):
            raise Mistake(f"{node.id} is a function; did you mean {node.id}(...)?")
        return operand

    def _items(self, nodes: list[ast.expr], names: Locals) -> list[Operand]:
        """The items of a list or the arguments of a call, with each `*list` spread out."""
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
        word = word_of(items)
        if word is None:
            return self._part_of(items, node, names)
        return Text(None, "".join(self._part_of(list(word), node, names)))  # as in move[0]

    def _part_of(self, items: Operand, node: ast.Subscript, names: Locals) -> Operand:
        check_list(items)
        if isinstance(node.slice, ast.Slice):
            part = items[self._slice_of(node.slice, names)]
            return part if isinstance(part, range) else self.budget.sequence(part)
        if isinstance(node.slice, ast.Tuple):
            raise Mistake("take one index at a time, as in grid[0][1]")
        index = as_int(self.visit(node.slice, names), "an index")
        count = length(items)
        if not -count <= index < count:
            raise Mistake(f"there is no item {index} in a list of {count}; indices count from 0")
        return items[index]

    def _slice_of(self, node: ast.Slice, names: Locals) -> slice:
        start, stop, step = [
            None if part is None else as_int(self.visit(part, names), "a slice")
            for part in (node.lower, node.upper, node.step)
        ]
        if step == 0:
            raise Mistake("the step of a slice cannot be zero")
        return slice(start, stop, step)

    def _call(self, node: ast.Call, names: Locals) -> Operand:
        if not isinstance(node.func, ast.Name):
            raise Mistake("only a function's name can be called; is an operator missing?")
        name = node.func.id
        try:
            function = self._lookup(name, names)
        except Mistake as mistake:
            raise self.source.error(node.func, str(mistake)) from None
        if not callable(function):
            kind = describe_kind(function)
            raise Mistake(f"{name} is {kind}, not a function; for an item, write {name}[0]")
        arguments = [self.budget, *self._items(node.args, names)]
        keywords = {keyword.arg or "**": self.visit(keyword.value, names) for keyword in node.keywords}
        self.budget.spend(3 * _STEP)
        _check_arguments(name, function, arguments, keywords)
        try:
            return function(*arguments, **keywords)
        except InputError as error:
            raise Mistake(str(error)) from None

    def _binop(self, node: ast.BinOp, names: Locals) -> Operand:
        # a + b + c leans left. That side is walked in a loop, so that a long sum needs no deep recursion.
        chain = [node]
        while isinstance(chain[-1].left, ast.BinOp):
            chain.append(chain[-1].left)
        result = self.visit(chain[-1].left, names)
        for link in reversed(chain):
            right = self.visit(link.right, names)
            try:
                result = operators.arithmetic(self.budget, link.op, result, right)
            except Mistake as mistake:
                raise self.source.error(link, str(mistake)) from None
        return result

    def _unaryop(self, node: ast.UnaryOp, names: Locals) -> Operand:
        operand = self.visit(node.operand, names)
        if isinstance(node.op, ast.Not):
            return build.negation(as_test(operand))
        number = as_node(operand)
        if isinstance(node.op, ast.USub):
            return operators.charge_for(self.budget, build.negative(number))
        return number

    def _boolop(self, node: ast.BoolOp, names: Locals) -> Operand:
        """As in Python, the value is that of the operand which decides."""
        is_and = isinstance(node.op, ast.And)
        deciding = tree.FALSE if is_and else tree.TRUE
        undecided = []  # the operands before `result` that decide on some boards only
        for part in node.values:
            result = self.visit(part, names)
            test = as_test(result)
            if part is node.values[-1] or test == deciding:
                break
            if not isinstance(test, tree.Const):
                undecided.append(result)
        self.budget.spend(2 * _STEP * len(undecided))
        operands = [*undecided, result]
        if undecided and all(map(build.is_test, operands)):
            return build.all_of(operands) if is_and else build.any_of(operands)
        for operand in reversed(undecided):
            if is_and:
                result = operators.choose(as_test(operand), result, operand)
            else:
                result = operators.choose(as_test(operand), operand, result)
        return result

    def _compare(self, node: ast.Compare, names: Locals) -> Operand:
        """As in Python, a chain such as a < b < c stops at the first comparison that is known to fail."""
        left = self.visit(node.left, names)
        tests = []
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
        if all(present is tree.TRUE for present, _ in items):
            return [item for _, item in items]
        return Filtered(items)

    _generatorexp = _listcomp

    def _unroll(
        self, body: ast.expr, loops: list[ast.comprehension], names: Locals, outer: tree.Node
    ) -> Iterator[Guarded]:
        """The body for each turn of the loops, with its test. `outer` is the test of the enclosing turn."""
        if not loops:
            yield outer, self.visit(body, names)
            return
        loop, *inner_loops = loops
        items = self.visit(loop.iter, names)
        if isinstance(items, range):
            self.budget.spend(2 * length(items))
        for present, item in self.budget.guarded(items):
            self._bind(loop.target, item, names)
            filters = self._filters(loop.ifs, names)
            if filters is None:
                continue
            tests = [test for test in (outer, present) if test is not tree.TRUE] + filters
            yield from self._unroll(body, inner_loops, names, build.all_of(tests) if tests else tree.TRUE)

    def _filters(self, conditions: list[ast.expr], names: Locals) -> list[tree.Node] | None:
        """The tests of a loop's `if` clauses that depend on the board, or None if one always fails."""
        tests = []
        for condition in conditions:
            test = as_test(self.visit(condition, names))
            if test == tree.FALSE:
                return None
            if test != tree.TRUE:
                tests.append(test)
        return tests

    def _bind(self, target: ast.expr, item: Operand, names: Locals) -> None:
        """Give an item to a loop's variable, or unpack it into several."""
        self.budget.spend(4)
        if isinstance(target, ast.Name):
            names[target.id] = item
        elif not isinstance(target, ast.Tuple | ast.List):
            raise self.source.error(target, "a loop binds a name, or several as in 'for a, b in neighbours'")
        elif not is_list(item) or length(item) != len(target.elts):
            raise self.source.error(target, f"each item must be a list of {len(target.elts)} to match this")
        else:
            for part, value in zip(target.elts, item):
                self._bind(part, value, names)


def _check_arguments(
    name: str, function: Callable[..., Operand], arguments: list[Operand], keywords: dict[str, Operand]
) -> None:
    """Refuse a call that does not fit the function's signature."""
    if inspect.ismethod(function):  # caching a bound method would keep its scope alive
        arguments = [function.__self__, *arguments]
        function = function.__func__
    signature = _signature(function)
    try:
        signature.bind(*arguments, **keywords)
    except TypeError as error:
        message = f"{name}(): {error}"
        if _has_extra_arguments(signature, arguments, keywords):
            message += f"; did you mean {name}([a, b])?"
        raise Mistake(message) from None


def _has_extra_arguments(
    signature: inspect.Signature, arguments: list[Operand], keywords: dict[str, Operand]
) -> bool:
    """Whether the first fault of a call is that it has too many positional arguments."""
    parameters = signature.parameters.values()
    if any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        return False
    positional = [parameter.name for parameter in parameters if parameter.kind is not parameter.KEYWORD_ONLY]
    is_any_given_twice = any(name in keywords for name in positional)
    return len(arguments) > len(positional) and not is_any_given_twice
