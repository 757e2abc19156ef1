"""The CNF reading of a rule tree, over cells that are already numbers of a formula."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import combinations

from gridproof.models.cnf.formula import Formula, Literal
from gridproof.models.cnf.numbers import Arithmetic, Binary, Number, constant, ends, flag
from gridproof.models.primes import is_prime, primes_between
from gridproof.models.rules import tree


class RuleEncoder:
    def __init__(self, formula: Formula, cells: Sequence[Number]) -> None:
        self.formula, self.cells = formula, cells
        self.arithmetic = Arithmetic(formula)
        self._known: dict[tree.Node, Number] = {}

    def require(self, test: tree.Node) -> None:
        if isinstance(test, tree.Distinct):
            numbers = [self.number(item) for item in test.items]
            tables = [number for number in numbers if isinstance(number, dict)]
            if len(tables) == len(numbers):
                self._require_distinct(tables)
                return
        self.formula.add(self.holds(test))

    def _require_distinct(self, tables: list[dict[int, Literal]]) -> None:
        holders = defaultdict(list)
        for table in tables:
            for value, literal in table.items():
                holders[value].append(literal)
        # With no value to spare, each must be taken, which a solver would be slow to see for itself.
        each = self.formula.exactly_one if len(holders) <= len(tables) else self.formula.at_most_one
        for literals in holders.values():
            each(literals)

    def holds(self, test: tree.Node) -> Literal:
        return self.arithmetic.equal(self.number(test), constant(1))

    def number(self, node: tree.Node) -> Number:
        if isinstance(node, tree.Cell):
            return self.cells[node.index]
        if (number := self._known.get(node)) is None:
            number = self._known[node] = (
                flag(self._test(node)) if isinstance(node, tree.Test) else self._value(node)
            )
        return number

    def _parts(self, node: tree.Node) -> tuple[list[tuple[int, Number]], int]:
        pairs, offset = tree.terms(node)
        return [(weight, self.number(item)) for weight, item in pairs], offset

    def _value(self, node: tree.Node) -> Number:
        arithmetic = self.arithmetic
        match node:
            case tree.Const() | tree.Sum():
                return arithmetic.total(*self._parts(node))
            case tree.Product(items):
                first = self.number(items[0])
                if isinstance(first, dict) and items.count(items[0]) == len(items):
                    return arithmetic.mapped(first, lambda value: int(value ** len(items)))
                return reduce(arithmetic.product, map(self.number, items))
            case tree.Quotient(item, divisor):
                return arithmetic.divided(self.number(item), divisor)[0]
            case tree.Remainder(item, divisor):
                return arithmetic.total_modulo(*self._parts(item), divisor)
            case tree.Max(items):
                return reduce(arithmetic.greater, map(self.number, items))
        assert isinstance(node, tree.If)
        return arithmetic.choice(self.holds(node.test), self.number(node.then), self.number(node.otherwise))

    def _test(self, node: tree.Test) -> Literal:
        formula, arithmetic = self.formula, self.arithmetic
        match node:
            case tree.Equal(items):
                *others, last = map(self.number, items)
                return formula.all_of([arithmetic.equal(number, last) for number in others])
            case tree.Distinct(items):
                numbers = list(map(self.number, items))
                formula.expect(len(items) ** 2 + 20 * sum(isinstance(n, Binary) for n in numbers) ** 2)
                pairs = combinations(numbers, 2)
                return formula.all_of([-arithmetic.equal(a, b) for a, b in pairs])
            case tree.AtMost(left, right):
                return arithmetic.at_most(self.number(left), self.number(right))
            case tree.Member(item, choices):
                return arithmetic.member(self.number(item), choices)
            case tree.Prime(item):
                number = self.number(item)
                if isinstance(number, dict):
                    return formula.any_of(literal for value, literal in number.items() if is_prime(value))
                return arithmetic.member(number, primes_between(*ends(number)))
            case tree.Not(item):
                return -self.holds(item)
            case tree.AllOf(items):
                return formula.all_of([self.holds(item) for item in items])
            case tree.AnyOf(items):
                return formula.any_of([self.holds(item) for item in items])
