"""The CNF reading of a rule tree, over cells that are already numbers of a formula."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import combinations

from gridproof.models.cnf import lists, pieces
from gridproof.models.cnf.formula import Formula, Literal
from gridproof.models.cnf.numbers import Arithmetic, Binary, Number, Table, constant, ends, flag
from gridproof.models.primes import is_prime, primes_between
from gridproof.models.rules import tree


class RuleEncoder:
    """Adds rules to a formula. A subtree that several rules share is encoded once."""

    def __init__(self, formula: Formula, cells: Sequence[Number]) -> None:
        self.formula = formula
        self.cells = cells
        self.arithmetic = Arithmetic(formula)
        self._known: dict[tree.Node, Number] = {}
        self._sorted: dict[tuple[tree.Node, ...], list[Number]] = {}

    def require(self, test: tree.Node) -> None:
        """Add clauses that hold just when the test does."""
        if isinstance(test, tree.Distinct):
            numbers = [self.number(item) for item in test.items]
            tables = [number for number in numbers if isinstance(number, dict)]
            if len(tables) == len(numbers):
                self._require_distinct(tables)
                return
        self.formula.add(self.holds(test))

    def _require_distinct(self, tables: list[Table]) -> None:
        holders = defaultdict(list)
        for table in tables:
            for value, literal in table.items():
                holders[value].append(literal)
        # With no value to spare, each must be taken, which a solver would be slow to see for itself.
        takes_every_value = len(holders) <= len(tables)
        for literals in holders.values():
            if takes_every_value:
                self.formula.exactly_one(literals)
            else:
                self.formula.at_most_one(literals)

    def holds(self, test: tree.Node) -> Literal:
        """A literal that is true just when the test holds."""
        return self.arithmetic.equal(self.number(test), constant(1))

    def number(self, node: tree.Node) -> Number:
        """The value of a node. That of a test is 0 or 1."""
        if isinstance(node, tree.Cell):
            return self.cells[node.index]
        number = self._known.get(node)
        if number is None:
            number = flag(self._test(node)) if isinstance(node, tree.Test) else self._value(node)
            self._known[node] = number
        return number

    def _parts(self, node: tree.Node) -> tuple[list[tuple[int, Number]], int]:
        """The node as a sum: its (weight, number) pairs and its constant."""
        pairs, offset = tree.terms(node)
        return [(weight, self.number(item)) for weight, item in pairs], offset

    def _value(self, node: tree.Node) -> Number:
        arithmetic = self.arithmetic
        match node:
            case tree.Const() | tree.Sum():
                return arithmetic.total(*self._parts(node))
            case tree.Product(items):
                first = self.number(items[0])
                is_power = items.count(items[0]) == len(items)
                if is_power and isinstance(first, dict):
                    return arithmetic.mapped(first, lambda value: int(value ** len(items)))
                return reduce(arithmetic.product, map(self.number, items))
            case tree.Quotient(item, divisor):
                quotient, _ = arithmetic.divided(self.number(item), divisor)
                return quotient
            case tree.Remainder(item, divisor):
                return arithmetic.total_modulo(*self._parts(item), divisor)
            case tree.Max(items):
                return reduce(arithmetic.greater, map(self.number, items))
            case tree.Element(index, items):
                return lists.element(arithmetic, self.number(index), list(map(self.number, items)))
            case tree.Find(items, value):
                return lists.find(arithmetic, list(map(self.number, items)), self.number(value))
            case tree.Ranked(items, rank):
                if items not in self._sorted:
                    self._sorted[items] = lists.in_order(arithmetic, list(map(self.number, items)))
                return self._sorted[items][rank]
        assert isinstance(node, tree.If)
        return arithmetic.choice(self.holds(node.test), self.number(node.then), self.number(node.otherwise))

    def _test(self, node: tree.Test) -> Literal:
        formula = self.formula
        arithmetic = self.arithmetic
        match node:
            case tree.Equal(items):
                *others, last = map(self.number, items)
                return formula.all_of([arithmetic.equal(number, last) for number in others])
            case tree.Distinct(items):
                numbers = list(map(self.number, items))
                binaries = sum(1 for number in numbers if isinstance(number, Binary))
                formula.expect(len(items) ** 2 + 20 * binaries**2)
                return formula.all_of([-arithmetic.equal(a, b) for a, b in combinations(numbers, 2)])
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
            case tree.Runs(items, lengths):
                return lists.has_runs(formula, [self.holds(item) for item in items], lengths)
            case tree.Connected(items, edges):
                return pieces.is_one_piece(formula, [self.holds(item) for item in items], edges)
