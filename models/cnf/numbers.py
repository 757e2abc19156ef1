"""Integers in CNF.

A Table has a literal for each value, exactly one of them true. It propagates well, and serves while there
are few values. A Binary is a weighted sum of literals, added up into bits only when it is compared.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, product, zip_longest
from operator import add, mul

from gridproof.models import values
from gridproof.models.cnf.formula import FALSE, TRUE, Formula, Literal

Table = dict[int, Literal]

_MOST_PAIRS = 400  # two tables are combined value by value up to this many pairs
_MOST_RESIDUES = 32


@dataclass(frozen=True)
class Binary:
    offset: int
    terms: tuple[tuple[int, Literal], ...]  # positive weights

    @property
    def high(self) -> int:
        return self.offset + sum(weight for weight, _ in self.terms)


Number = Table | Binary


def constant(value: int) -> Table:
    return {value: TRUE}


def flag(literal: Literal) -> Table:
    return {value: holds for value, holds in ((0, -literal), (1, literal)) if holds != FALSE}


def ends(number: Number) -> tuple[int, int]:
    return (number.offset, number.high) if isinstance(number, Binary) else (min(number), max(number))


def weighted_literals(offset: int, terms: Iterable[tuple[int, Literal]]) -> Binary:
    kept = []
    for weight, literal in terms:
        if weight < 0:
            offset, weight, literal = offset + weight, -weight, -literal
        if literal == TRUE:
            offset += weight
        elif literal != FALSE and weight:
            kept.append((weight, literal))
    return Binary(offset, tuple(kept))


class Arithmetic:
    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self._bits: dict[tuple[tuple[int, Literal], ...], list[Literal]] = {}

    def fresh(self, name: str, low: int, high: int) -> Binary:
        places = range((high - low).bit_length())
        number = Binary(low, tuple((1 << k, self.formula.new(f"bit {k} of {name} - {low}")) for k in places))
        self.formula.add(self.at_most(number, constant(high)))
        return number

    def grouped(self, cases: Iterable[tuple[int, Literal]]) -> Table:
        """The table of cases of which exactly one holds."""
        ways = defaultdict(list)
        for value, literal in cases:
            if literal != FALSE:
                ways[value].append(literal)
        if len(ways) <= 1:  # none at all happens only where the formula is already unsatisfiable
            return constant(next(iter(ways), 0))
        return {value: self.formula.any_of(ways[value]) for value in sorted(ways)}

    def mapped(self, table: Table, function: Callable[[int], int]) -> Table:
        return self.grouped((function(value), literal) for value, literal in table.items())

    def _paired(self, left: Table, right: Table, function: Callable[[int, int], int]) -> Table:
        """The function must be commutative."""
        if len(left) == 1 or len(right) == 1:
            cases = (
                (function(a, b), x if len(right) == 1 else y)
                for a, x in left.items()
                for b, y in right.items()
            )
            return self.grouped(cases)
        formula = self.formula
        formula.expect(2 * len(left) * len(right))
        result = {value: formula.helper() for value in sorted({function(a, b) for a in left for b in right})}
        for (a, x), (b, y) in product(left.items(), right.items()):
            formula.add(-x, -y, result[function(a, b)])
        for own, other in (left, right), (right, left):  # the result and one side narrow the other side
            for a, x in own.items():
                partners = defaultdict(list)
                for b, y in other.items():
                    partners[function(a, b)].append(y)
                for value, z in result.items():
                    formula.add(-x, -z, *partners[value])
        formula.exactly_one(list(result.values()))
        return result

    def binary(self, number: Number) -> Binary:
        if isinstance(number, Binary):
            return number
        low, high = ends(number)
        places = range((high - low).bit_length())
        bits = (self.formula.any_of(x for value, x in number.items() if value - low >> k & 1) for k in places)
        return weighted_literals(low, ((1 << k, bit) for k, bit in zip(places, bits)))

    def bits(self, number: Binary) -> list[Literal]:
        """The bits of the number less its offset, lowest first, by adding each column of equal weight."""
        if number.terms not in self._bits:
            columns: list[deque[Literal]] = [
                deque() for _ in range((number.high - number.offset).bit_length() + 1)
            ]
            self.formula.expect(14 * sum(weight.bit_count() for weight, _ in number.terms))
            for weight, literal in number.terms:
                for place in range(weight.bit_length()):
                    if weight >> place & 1:
                        columns[place].append(literal)
            for column, carries in pairwise(columns):
                while len(column) > 1:
                    inputs = [column.popleft() for _ in range(min(3, len(column)))]
                    column.append(self.formula.odd(inputs))
                    carries.append(
                        self.formula.two_of(inputs) if len(inputs) == 3 else self.formula.all_of(inputs)
                    )
            self._bits[number.terms] = [column[0] if column else FALSE for column in columns[:-1]]
        return self._bits[number.terms]

    def _added_up(self, number: Number) -> Binary:
        binary = self.binary(number)
        return weighted_literals(binary.offset, ((1 << k, bit) for k, bit in enumerate(self.bits(binary))))

    def total(self, parts: Sequence[tuple[int, Number]], offset: int = 0) -> Number:
        tables = [{w * value: x for value, x in n.items()} for w, n in parts if isinstance(n, dict)]
        if len(tables) == len(parts) and _stays_small(tables):
            return reduce(lambda a, b: self._paired(a, b, add), tables, constant(offset))
        binaries = [(weight, self.binary(number)) for weight, number in parts]
        return weighted_literals(
            offset + sum(weight * binary.offset for weight, binary in binaries),
            ((weight * own, literal) for weight, binary in binaries for own, literal in binary.terms),
        )

    def product(self, left: Number, right: Number) -> Number:
        if isinstance(left, dict) and isinstance(right, dict) and len(left) * len(right) <= _MOST_PAIRS:
            return self._paired(left, right, mul)
        a, b = self._added_up(left), self._added_up(right)
        self.formula.expect(17 * len(a.terms) * len(b.terms))
        with_offset = [[(number.offset, TRUE), *number.terms] for number in (a, b)]
        pairs = ((v * w, self.formula.all_of([x, y])) for v, x in with_offset[0] for w, y in with_offset[1])
        return weighted_literals(0, pairs)

    def divided(self, number: Number, divisor: int) -> tuple[Number, Number]:
        """Python's divmod, for a positive divisor."""
        if isinstance(number, dict):
            return self.mapped(number, lambda v: v // divisor), self.mapped(number, lambda v: v % divisor)
        quotient = self.fresh("a quotient", number.offset // divisor, number.high // divisor)
        remainder = self.fresh("a remainder", 0, divisor - 1)
        self.formula.add(self.equal(number, self.total([(divisor, quotient), (1, remainder)])))
        return quotient, remainder

    def total_modulo(self, parts: Sequence[tuple[int, Number]], offset: int, modulus: int) -> Number:
        """With a small modulus each part is reduced first, so that no large sum is ever built."""
        if modulus > _MOST_RESIDUES:
            return self.divided(self.total(parts, offset), modulus)[1]
        tables = []
        for weight, number in parts:
            if isinstance(number, Binary):
                offset += weight * number.offset
                tables += [(weight * own, flag(literal)) for own, literal in number.terms]
            else:
                tables.append((weight, number))
        result = constant(offset % modulus)
        for weight, table in tables:
            residues = self.grouped((weight * value % modulus, x) for value, x in table.items())
            result = self._paired(result, residues, lambda a, b: (a + b) % modulus)
        return result

    def choice(self, test: Literal, then: Number, otherwise: Number) -> Number:
        formula = self.formula
        if isinstance(then, dict) and isinstance(otherwise, dict):
            branches = (test, then), (-test, otherwise)
            return self.grouped(
                (v, formula.all_of([t, x])) for t, table in branches for v, x in table.items()
            )
        a, b = self.binary(then), self.binary(otherwise)
        low = min(a.offset, b.offset)
        rows = [self.bits(Binary(0, ((number.offset - low, TRUE), *number.terms))) for number in (a, b)]
        bits = [formula.either(test, *pair) for pair in zip_longest(*rows, fillvalue=FALSE)]
        return weighted_literals(low, ((1 << place, bit) for place, bit in enumerate(bits)))

    def greater(self, left: Number, right: Number) -> Number:
        if isinstance(left, dict) and isinstance(right, dict) and len(left) * len(right) <= _MOST_PAIRS:
            return self._paired(left, right, max)
        return self.choice(self.at_most(left, right), right, left)

    def at_most(self, left: Number, right: Number) -> Literal:
        slack = self.total([(1, right), (-1, left)])
        if isinstance(slack, dict):
            return self.formula.any_of(x for value, x in slack.items() if value >= 0)
        if slack.offset >= 0 or slack.high < 0:
            return TRUE if slack.offset >= 0 else FALSE
        enough = TRUE  # the bits so far make at least the same bits of -offset
        for place, bit in enumerate(self.bits(slack)):
            enough = (self.formula.all_of if -slack.offset >> place & 1 else self.formula.any_of)(
                [bit, enough]
            )
        return enough

    def equal(self, left: Number, right: Number) -> Literal:
        formula = self.formula
        if isinstance(left, dict) and isinstance(right, dict):
            return formula.any_of(
                [formula.all_of([x, right[value]]) for value, x in left.items() if value in right]
            )
        gap = self.binary(self.total([(1, self._added_up(left)), (-1, self._added_up(right))]))
        if not gap.offset <= 0 <= gap.high:
            return FALSE
        return formula.all_of([bit if -gap.offset >> k & 1 else -bit for k, bit in enumerate(self.bits(gap))])

    def member(self, number: Number, choices: values.Values) -> Literal:
        formula = self.formula
        if isinstance(number, dict):
            return formula.any_of(x for value, x in number.items() if values.contains(choices, value))
        if not (choices := values.between(choices, number.offset, number.high)):
            return FALSE
        if isinstance(choices, tuple):
            formula.expect(len(choices) * len(self.bits(number)))
            return formula.any_of([self.equal(number, constant(choice)) for choice in choices])
        tests = [self.at_most(constant(choices[0]), number), self.at_most(number, constant(choices[-1]))]
        if choices.step > 1:
            tests.append(self.equal(self.total_modulo([(1, number)], -choices[0], choices.step), constant(0)))
        return formula.all_of(tests)


def _stays_small(tables: Sequence[Table]) -> bool:
    sums = {0}
    for table in tables:
        if min(len(sums), len(table)) > 1 and len(sums) * len(table) > _MOST_PAIRS:
            return False
        sums = {a + b for a in sums for b in table}
    return True
