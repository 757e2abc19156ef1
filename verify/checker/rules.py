"""What a rule means. Its text is parsed, and never run as Python: `Scope.value` says all that it can do.

A rule is first evaluated with a term for each cell. That gives a term, which is quick to test and shows how
the rule is built. Where that fails, as when a tile is used as an index, it is evaluated anew on each board.
"""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial, reduce
from typing import Any

from .basics import Table, Unreadable, require
from .terms import (
    ARRANGING,
    FUNCTIONS,
    OPERATORS,
    Board,
    Term,
    listed,
    plus,
    reader,
    spend,
    terms_in,
    times,
    work,
)

_ERRORS = (LookupError, TypeError, ValueError, ArithmeticError, NameError)
unknown: Any = partial(require, False, kind=NameError)  # what a name that nothing defines stands for
_CHOICES: dict[type, Any] = {
    ast.And: lambda *values: reduce(lambda left, right: left and right, values),
    ast.Or: lambda *values: reduce(lambda left, right: left or right, values),
    ast.IfExp: lambda test, then, otherwise: then if test else otherwise,
}


@lru_cache(256)
def parsed(text: str) -> ast.expr:
    try:
        return ast.parse("(" + re.sub(r"[\t\f\xa0]", " ", text) + "\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Unreadable(f"{text[:100]!a} is not an expression") from None


def names_in(node: ast.expr) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _key(items: Any, key: Any) -> Any:
    """The keys of a table are texts, but a number finds the key that has its digits."""
    return str(int(key)) if isinstance(items, dict) and isinstance(key, int) else key


def _among(item: Any, items: Any) -> bool:
    return (isinstance(item, int) or not isinstance(items, range)) and _key(items, item) in items


def _applied(op: Any, *parts: Any) -> Any:
    """The value, or a term for it. A term is never a list or a blank, so no later use of it can fail."""
    hands_on = op in (plus, times, *_CHOICES.values())
    if (hands_on and not any(isinstance(part, Term) for part in parts)) or not terms_in(parts):
        return op(*parts)
    is_single = not hands_on or all(isinstance(part, int | str | Term) for part in parts)
    require(is_single and op not in (FUNCTIONS["sorted"], FUNCTIONS["runs"]), "this needs a board", TypeError)
    return Term(op, *parts)


def _joined(op: type, operands: Iterator[Any]) -> Any:
    """`and` and `or` go no further than the first operand that decides."""
    kept = []
    for operand in operands:
        kept.append(operand)
        if not isinstance(operand, Term) and bool(operand) == (op is ast.Or):
            break
    return _applied(_CHOICES[op], *kept) if kept[1:] else kept[0]


def _bound(target: Any, item: Any) -> Table:
    if isinstance(target, ast.Name):
        return {target.id: item}
    parts = zip(getattr(target, "elts", ()), listed(item), strict=True)
    return {name: value for part in parts for name, value in _bound(*part).items()}


class Scope(dict[str, Any]):
    """What some names stand for. `outer` gives the others."""

    def __init__(self, names: Table, outer: Callable[[str], Any] = unknown, has_terms: bool = False) -> None:
        super().__init__(names)
        self._outer, self._has_terms = outer, has_terms

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, self._outer(name))

    def value(self, node: Any) -> Any:
        """A tuple or a set is the same as a list."""
        spend(10)
        match node:
            case ast.Name(name):
                return self[name]
            case ast.Constant(int() | str() | None as constant):
                return constant
            case ast.Subscript(whole, ast.Slice(start, stop, step)):
                items = self.value(whole)
                ends: Any = [end and self.value(end) for end in (start, stop, step)]
                return (listed(items) if isinstance(items, dict) else items)[slice(*ends)]
            case ast.Subscript(whole, index):
                items = self.value(whole)
                return items[_key(items, self._known(index))]
            case ast.Compare():
                return _joined(ast.And, self._links(node))
            case ast.Call():
                return self._call(node)
            case ast.BinOp(_, ast.Add() | ast.Sub(), _):
                added = []  # a + b - c leans left, and may be too long for recursion
                while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
                    added += [ast.UnaryOp(ast.USub(), node.right) if type(node.op) is ast.Sub else node.right]
                    node = node.left
                return _applied(plus, *map(self.value, [node, *reversed(added)]))
            case ast.BinOp(left, op, right) if type(op) in OPERATORS:
                return _applied(OPERATORS[type(op)], self.value(left), self.value(right))
            case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
                return _applied(OPERATORS[type(op)], self.value(operand))
            case ast.BoolOp(op, operands):
                return _joined(type(op), map(self.value, operands))
            case ast.IfExp(test, then, otherwise):
                if isinstance(holds := self.value(test), Term):
                    return _applied(_CHOICES[ast.IfExp], holds, self.value(then), self.value(otherwise))
                return self.value(then if holds else otherwise)
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                lists = (self.value(x.value) if type(x) is ast.Starred else [self.value(x)] for x in parts)
                return plus([], *lists)
            case ast.ListComp(body, loops) | ast.GeneratorExp(body, loops):
                return [inner.value(body) for inner in self._turns(loops)]
        raise Unreadable(f"{ast.unparse(node)[:100]!a} is not part of the rule language")

    def _known(self, node: ast.expr) -> Any:
        require(not isinstance(value := self.value(node), Term), "this needs a board", TypeError)
        return value

    def _turns(self, loops: Sequence[ast.comprehension]) -> Iterator["Scope"]:
        for item in listed(self.value(loops[0].iter)):
            inner = Scope(_bound(loops[0].target, item), self.__getitem__, self._has_terms)
            if all(map(inner._known, loops[0].ifs)):
                yield from inner._turns(loops[1:]) if loops[1:] else [inner]

    def _searched(self, node: ast.expr) -> Any:
        """On a board, `all`, `any` and `in` follow a generator only as far as they must."""
        if isinstance(node, ast.GeneratorExp) and not self._has_terms:
            return (inner.value(node.elt) for inner in self._turns(node.generators))
        return self.value(node)

    def _links(self, node: ast.Compare) -> Iterator[Any]:
        left = self.value(node.left)
        for op, operand in zip(map(type, node.ops), node.comparators):
            right = self.value(operand) if op in OPERATORS else self._searched(operand)
            if op in OPERATORS:
                yield _applied(OPERATORS[op], *[listed(x) if type(x) is range else x for x in (left, right)])
            else:
                yield _applied(bool if op is ast.In else operator.not_, _applied(_among, left, right))
            left = right

    def _call(self, node: ast.Call) -> Any:
        function = self.value(node.func)
        keywords: Any = {keyword.arg: self._known(keyword.value) for keyword in node.keywords}
        if function in (FUNCTIONS["all"], FUNCTIONS["any"]) and len(node.args) == 1:
            return _applied(function, self._searched(node.args[0]))
        parts = self.value(ast.List(node.args))
        only_arranges = function in ARRANGING.values() or isinstance(function, partial)  # as the board's do
        if not only_arranges and not keywords:
            return _applied(function, *parts)
        seen = parts if only_arranges else terms_in([*parts, *keywords.values()])
        require(Term not in map(type, seen), "this needs a board", TypeError)
        return function(*parts, **keywords)

    def term(self, node: ast.expr) -> Term:
        """Its value is None where Python finds no such item, or meets a blank. A rule is then false."""
        with suppress(*_ERRORS):
            value = self.value(node)
            return value if isinstance(value, Term) else Term("constant", value, on=reader(value))
        used = {}
        for name in names_in(node):
            with suppress(NameError):  # it may be the variable of a loop in the node
                used[name] = Term(partial, x.func, *x.args) if isinstance(x := self[name], partial) else x
        readers = {name: reader(value) for name, value in used.items()}

        def on(board: Board) -> Any:
            work["items"] = 0
            try:
                return Scope({name: read(board) for name, read in readers.items()}).value(node)
            except _ERRORS as error:
                has_no_value = isinstance(error, LookupError) or "NoneType" in str(error)
                require(has_no_value, f"a rule of its puzzle has a mistake: {error}", Unreadable)

        return Term("unknown", *used.values(), on=on)

    def conditions(self, test: Any) -> list[Term]:
        """The tests that must each hold for a rule, or a part of one, to hold."""
        match test:
            case ast.BoolOp(ast.And(), parts):
                return [each for part in parts for each in self.conditions(part)]
            case ast.Call(ast.Name("all"), [ast.GeneratorExp(body, loops) | ast.ListComp(body, loops)], []):
                with suppress(*_ERRORS):
                    return [each for inner in self._turns(loops) for each in inner.conditions(body)]
            case Term(op=op, parts=items) if op is _CHOICES[ast.And]:
                return [each for item in items for each in self.conditions(item)]
            case Term(op=operator.eq, parts=(list(left), list(right))) if len(left) == len(right):
                return [x for pair in zip(left, right) for x in self.conditions(_applied(operator.eq, *pair))]
            case Term():
                return [] if test.op == "constant" and test.parts[0] else [test]
        return self.conditions(self.term(test if isinstance(test, ast.expr) else ast.Constant(test)))
