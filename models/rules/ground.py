"""Grounding: walk a parsed expression on one board, unrolling its loops, to leave a rule tree."""

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import TypeVar

from gridproof.models.errors import InputError
from gridproof.models.rules import build, laziness, lookups, operators, tree
from gridproof.models.rules.board import shape_of_map
from gridproof.models.rules.limits import TreeLimits
from gridproof.models.rules.operands import (
    Guarded,
    Mistake,
    NoSuchItem,
    Operand,
    as_guarded,
    as_list,
    as_node,
    as_test,
    check_bits,
    describe_kind,
    is_list,
    length,
)
from gridproof.models.rules.parser import Source
from gridproof.models.rules.scope import Scope

T = TypeVar("T")
Locals = dict[str, Operand]  # the names that the enclosing loops have bound

_STEP = 8  # what one step of the walk costs, in list items
_CALLS_KEPT = 256  # forms of call that are known to fit


def ground(source: Source, scope: Scope, finish: Callable[[Operand], T], is_rule: bool = False) -> T:
    """Ground an expression. `finish` turns its operand into what the caller needs, or raises Mistake.

    What the expression needs, so as to raise no error in Python, is by then in `scope.context.needs`.
    """
    try:
        return finish(_Walker(source, scope, is_rule).visit(source.root, {}))
    except _Raised as raised:
        raise raised.error from None
    except Mistake as mistake:
        raise source.error(source.root, str(mistake)) from None
    except RecursionError:
        raise source.error(source.root, "this nests too deeply") from None


def ground_test(source: Source, scope: Scope, limits: TreeLimits) -> tree.Node:
    """Ground a condition, which is false wherever Python would raise an error."""

    def with_needs(operand: Operand) -> tree.Node:
        return limits.admit(build.all_of([scope.context.take_needs(0), as_test(operand)]))

    return ground(source, scope, with_needs, is_rule=True)


class _Raised(Exception):
    """Python raises IndexError on every board that gets here. If all boards do, `error` is the message."""

    def __init__(self, error: InputError) -> None:
        self.error = error


class _Walker:
    """Walks one expression. Each kind of syntax has a method of its name, as `_binop` for `ast.BinOp`."""

    def __init__(self, source: Source, scope: Scope, is_rule: bool) -> None:
        self.source = source
        self.scope = scope
        self.context = scope.context
        self._demanded = set(laziness.demanded(source.root)) if is_rule else set()

    def visit(self, node: ast.expr, names: Locals) -> Operand:
        """What the node stands for. A mistake in it becomes an error that points at it."""
        try:
            self.context.spend(_STEP)
            method = getattr(self, f"_{type(node).__name__.lower()}")
            return self._noted(node, method(node, names))
        except NoSuchItem as mistake:
            raise _Raised(self.source.error(node, str(mistake))) from None
        except Mistake as mistake:
            raise self.source.error(node, str(mistake)) from None

    def _noted(self, node: ast.expr, operand: Operand) -> Operand:
        if node in self.context.watched:
            self.context.watched[node].append(operand)
        return operand

    def _lazily(self, steps: Iterable[T], stops: Callable[[T], tree.Node]) -> list[T]:
        """Take the steps. What one needs counts only where no earlier step `stops` the evaluation."""
        context = self.context
        kept = len(context.needs)
        taken = []
        needs = []
        raised = None
        try:
            for step in steps:
                taken.append(step)
                needs.append(context.take_needs(kept))
        except _Raised as error:
            raised = error
            context.need(tree.FALSE)
        needs.append(context.take_needs(kept))
        if any(need is not tree.TRUE for need in needs):
            context.spend(len(needs) * len(needs).bit_length())
            need = laziness.until_stopped(needs, list(map(stops, taken)))
            if raised and need == tree.FALSE:
                raise raised
            context.need(need)
        return taken

    def _only_if(self, is_reached: tree.Node, steps: Iterator[T]) -> Iterator[T]:
        """Take the steps. What they need counts only where they are reached."""
        context = self.context
        kept = len(context.needs)
        try:
            for step in steps:
                context.need(self._where_reached(is_reached, kept))
                yield step
                kept = len(context.needs)
        except _Raised:
            context.need(tree.FALSE)
        context.need(self._where_reached(is_reached, kept))

    def _where_reached(self, is_reached: tree.Node, kept: int) -> tree.Node:
        need = self.context.take_needs(kept)
        return need if need is tree.TRUE else build.implication(is_reached, need)

    def _visits(self, nodes: Iterable[ast.expr], names: Locals) -> Iterator[Operand]:
        return (self.visit(node, names) for node in nodes)

    def _constant(self, node: ast.Constant, names: Locals) -> Operand:
        if isinstance(node.value, int):
            check_bits(node.value.bit_length())
        return self.context.text(node.value) if isinstance(node.value, str) else node.value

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
                items += self.context.sequence(self.visit(node.value, names))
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
        items = self.context.not_none(self.visit(node.value, names))
        index = node.slice
        if isinstance(index, ast.Slice):
            parts = [part and self.visit(part, names) for part in (index.lower, index.upper, index.step)]
            return lookups.part_of(self.context, items, *parts)
        if isinstance(index, ast.Tuple):
            raise Mistake("take one index at a time, as in grid[0][1]")
        try:
            return lookups.item_at(self.context, items, self.context.not_none(self.visit(index, names)))
        except NoSuchItem:
            self._require_no_misfit_map(node, names)
            raise

    def _require_no_misfit_map(self, node: ast.expr, names: Locals) -> None:
        """An index off a map that has not the board's shape is a fault of the map, wherever it is reached."""
        while isinstance(node, ast.Subscript):
            node = node.value
        if not isinstance(node, ast.Name) or node.id in names:
            return
        found = shape_of_map(self.scope.parameters.get(node.id))
        shape = self.scope.shape
        if found and found != (shape.height, shape.width):
            raise Mistake(f"this is off {node.id}, which is {found[0]}x{found[1]}; the board is {shape}")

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
        arguments = [self.context, *self._arguments(node, names)]
        keywords = {keyword.arg or "**": self.visit(keyword.value, names) for keyword in node.keywords}
        self.context.spend(3 * _STEP)
        _check_arguments(name, function, arguments, keywords)
        try:
            return function(*arguments, **keywords)
        except InputError as error:
            raise Mistake(str(error)) from None

    def _arguments(self, call: ast.Call, names: Locals) -> list[Operand]:
        match call:
            case ast.Call(ast.Name("any"), [ast.GeneratorExp() as items]):
                return [self._searched(items, names, as_test)]
            case ast.Call(ast.Name("all"), [ast.GeneratorExp() as items]) if call not in self._demanded:
                return [self._searched(items, names, lambda item: build.negation(as_test(item)))]
            case ast.Call(ast.Name("zip" | "enumerate")):
                return self._items(call.args, names)
            case ast.Call(_, [ast.GeneratorExp() as items, *others]):  # the function uses it up
                return [self._noted(items, self._listcomp(items, names)), *self._items(others, names)]
        return self._items(call.args, names)

    def _searched(
        self, node: ast.GeneratorExp, names: Locals, is_sought: Callable[[Operand], tree.Node]
    ) -> Operand:
        """The items of a generator that Python follows only as far as the first that is sought."""

        def stops(step: Guarded) -> tree.Node:
            present, item = step
            return build.all_of([present, is_sought(item)])

        return as_list(self._lazily(self._turns(node, names), stops))

    def _binop(self, node: ast.BinOp, names: Locals) -> Operand:
        # a + b + c leans left. That side is walked in a loop, so that a long sum needs no deep recursion.
        chain = [node]
        while isinstance(chain[-1].left, ast.BinOp):
            chain.append(chain[-1].left)
        result = self.visit(chain[-1].left, names)
        for link in reversed(chain):
            right = self.visit(link.right, names)
            try:
                result = operators.arithmetic(self.context, link.op, result, right)
            except Mistake as mistake:
                raise self.source.error(link, str(mistake)) from None
        return result

    def _unaryop(self, node: ast.UnaryOp, names: Locals) -> Operand:
        operand = self.visit(node.operand, names)
        if isinstance(node.op, ast.Not):
            return build.negation(as_test(operand))
        number = as_node(self.context.not_none(operand))
        if isinstance(node.op, ast.USub):
            return operators.charge_for(self.context, build.negative(number))
        return number

    def _boolop(self, node: ast.BoolOp, names: Locals) -> Operand:
        """As in Python, the value is that of the operand which decides."""
        is_and = isinstance(node.op, ast.And)

        def decides(operand: Operand) -> tree.Node:
            return build.negation(as_test(operand)) if is_and else as_test(operand)

        def reached() -> Iterator[Operand]:
            for operand in self._visits(node.values, names):
                yield operand
                if as_test(operand) == (tree.FALSE if is_and else tree.TRUE):
                    return

        is_eager = is_and and node in self._demanded
        *earlier, result = reached() if is_eager else self._lazily(reached(), decides)
        undecided = [operand for operand in earlier if not isinstance(as_test(operand), tree.Const)]
        self.context.spend(2 * _STEP * len(undecided))
        operands = [*undecided, result]
        if undecided and all(map(build.is_test, operands)):
            return build.all_of(operands) if is_and else build.any_of(operands)
        for operand in reversed(undecided):
            if is_and:
                result = lookups.choose(self.context, as_test(operand), result, operand)
            else:
                result = lookups.choose(self.context, as_test(operand), as_guarded(operand)[1], result)
        return result

    def _compare(self, node: ast.Compare, names: Locals) -> Operand:
        """As in Python, a chain such as a < b < c stops at the first comparison that fails."""
        links = self._links(node, names)
        is_eager = len(node.ops) == 1 or node in self._demanded
        tests = list(links) if is_eager else self._lazily(links, build.negation)
        return build.all_of(tests) if len(tests) > 1 else tests[0]

    def _links(self, node: ast.Compare, names: Locals) -> Iterator[tree.Node]:
        left = self.visit(node.left, names)
        for operator, part in zip(node.ops, node.comparators):
            if isinstance(operator, ast.In | ast.NotIn) and isinstance(part, ast.GeneratorExp):
                right = self._searched(part, names, partial(operators.same, self.context, left))
            else:
                right = self.visit(part, names)
            test = operators.compare(self.context, operator, left, right)
            yield test
            if test == tree.FALSE:
                return
            left = right

    def _ifexp(self, node: ast.IfExp, names: Locals) -> Operand:
        test = as_test(self.visit(node.test, names))
        if isinstance(test, tree.Const):
            return self.visit(node.body if test.value else node.orelse, names)
        self.context.spend(4 * _STEP)
        branches = [
            *self._only_if(test, self._visits([node.body], names)),
            *self._only_if(build.negation(test), self._visits([node.orelse], names)),
        ]
        if not branches:
            raise NoSuchItem("both of these have an index that is out of range")
        return lookups.choose(self.context, test, *branches) if len(branches) == 2 else branches[0]

    def _listcomp(self, node: ast.ListComp | ast.GeneratorExp, names: Locals) -> Operand:
        return as_list(list(self._turns(node, names)))

    def _generatorexp(self, node: ast.GeneratorExp, names: Locals) -> Operand:
        """A generator that no function uses up at once. How far Python would follow it is not worked out."""
        kept = len(self.context.needs)
        items = self._listcomp(node, names)
        if len(self.context.needs) > kept:
            raise Mistake("an index in this generator may be out of range; write it in square brackets")
        return items

    def _turns(self, node: ast.ListComp | ast.GeneratorExp, names: Locals) -> Iterator[Guarded]:
        """The body of a comprehension for each turn of its loops, with the test that the turn is taken."""
        self.context.spend(len(names))
        return self._unroll(node.elt, node.generators, dict(names), tree.TRUE)

    def _unroll(
        self, body: ast.expr, loops: list[ast.comprehension], names: Locals, outer: tree.Node
    ) -> Iterator[Guarded]:
        """`outer` is the test of the enclosing turn."""
        if not loops:
            yield outer, self.visit(body, names)
            return
        loop, *inner_loops = loops
        items = self.context.not_none(self.visit(loop.iter, names))
        if isinstance(items, range):
            self.context.spend(2 * length(items))

        def rest_of_turn(tests: list[tree.Node], filters: list[ast.expr]) -> Iterator[Guarded]:
            if filters:
                yield from past(as_test(self.visit(filters[0], names)), tests, filters[1:])
            else:
                yield from self._unroll(body, inner_loops, names, build.all_of(tests) if tests else tree.TRUE)

        def past(test: tree.Node, tests: list[tree.Node], filters: list[ast.expr]) -> Iterator[Guarded]:
            """What follows a test that each turn must pass."""
            if not isinstance(test, tree.Const):
                yield from self._only_if(test, rest_of_turn([*tests, test], filters))
            elif test.value:
                yield from rest_of_turn(tests, filters)

        for present, item in self.context.guarded(items):
            self._bind(loop.target, item, names)
            yield from past(present, [] if outer is tree.TRUE else [outer], loop.ifs)

    def _bind(self, target: ast.expr, item: Operand, names: Locals) -> None:
        """Give an item to a loop's variable, or unpack it into several."""
        self.context.spend(4)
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
    count = len(arguments)
    if inspect.ismethod(function):  # caching a bound method would keep its scope alive
        count += 1
        function = function.__func__
    _check_signature(name, function, count, tuple(keywords))


@lru_cache(_CALLS_KEPT)
def _check_signature(
    name: str, function: Callable[..., Operand], count: int, keywords: tuple[str, ...]
) -> None:
    signature = inspect.signature(function)
    try:
        signature.bind(*range(count), **dict.fromkeys(keywords))
    except TypeError as error:
        message = f"{name}(): {error}"
        if _has_extra_arguments(signature, count, keywords):
            message += f"; did you mean {name}([a, b])?"
        raise Mistake(message) from None


def _has_extra_arguments(signature: inspect.Signature, count: int, keywords: tuple[str, ...]) -> bool:
    """Whether the first fault of a call is that it has too many positional arguments."""
    parameters = signature.parameters.values()
    if any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        return False
    positional = [parameter.name for parameter in parameters if parameter.kind is not parameter.KEYWORD_ONLY]
    is_any_given_twice = any(name in keywords for name in positional)
    return count > len(positional) and not is_any_given_twice
