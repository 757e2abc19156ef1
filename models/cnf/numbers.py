"""Integers in CNF.

A Table has a literal for each value, exactly one of them true. It propagates well, and serves while there
are few values. A Binary is a weighted sum of literals, added up into bits only when it is compared.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product, zip_longest
from operator import add, mul

from gridproof.models import values
from gridproof.models.cnf.formula import FALSE, TRUE, Formula, Literal

Table = dict[int, Literal]
_Term = tuple[int, Literal]  # a weight, which counts if the literal is true

_MOST_PAIRS = 400  # two tables are combined value by value up to this many pairs
_MOST_RESIDUES = 32  # a sum modulo up to this is a table of residues


@dataclass(frozen=True)
class Binary:
    """The offset, plus the weight of each term whose literal is true."""

    offset: int
    terms: tuple[_Term, ...]  # positive weights

    @property
    def high(self) -> int:
        """The value if every literal is true."""
        return self.offset + sum(weight for weight, _ in self.terms)


Number = Table | Binary


def constant(value: int) -> Table:
    """The number that always has this value."""
    return {value: TRUE}


def flag(literal: Literal) -> Table:
    """The number that is 1 if the literal is true, and else 0."""
    cases = {0: -literal, 1: literal}
    return {value: holds for value, holds in cases.items() if holds != FALSE}


def ends(number: Number) -> tuple[int, int]:
    """The least and the greatest value that the number can have."""
    return (number.offset, number.high) if isinstance(number, Binary) else (min(number), max(number))


def require_same(formula: Formula, condition: Literal, known: Table, table: Table) -> None:
    """Under the condition, the table has the value of the known one."""
    for value, has_value in table.items():
        is_known = known.get(value, FALSE)
        formula.add(-condition, -is_known, has_value)
        formula.add(-condition, is_known, -has_value)


def require_sum(formula: Formula, before: Table, change: Table, after: Table) -> None:
    """`after` has a new variable for each residue, and is the sum. Any two of the three decide the third."""
    formula.exactly_one(list(after.values()))
    for (value, was), (amount, changes) in product(before.items(), change.items()):
        now = after[(value + amount) % len(after)]
        formula.add(-was, -changes, now)
        formula.add(-was, -now, changes)
        formula.add(-changes, -now, was)


def _weighted_sum(offset: int, terms: Iterable[_Term]) -> Binary:
    """The Binary of terms that may have any weight, and constants for literals."""
    kept = []
    for weight, literal in terms:
        if weight < 0:  # w × x is w - w × (not x)
            offset += weight
            weight, literal = -weight, -literal
        if literal == TRUE:
            offset += weight
        elif literal != FALSE and weight:
            kept.append((weight, literal))
    return Binary(offset, tuple(kept))


def _from_bits(offset: int, bits: Iterable[Literal]) -> Binary:
    """The offset, plus the number that has these bits, lowest first."""
    return _weighted_sum(offset, ((1 << place, bit) for place, bit in enumerate(bits)))


def _stays_small(tables: Sequence[Table]) -> bool:
    """Whether adding these up in order never combines too many pairs of values."""
    sums = {0}
    for table in tables:
        one_is_constant = min(len(sums), len(table)) <= 1
        if not one_is_constant and len(sums) * len(table) > _MOST_PAIRS:
            return False
        sums = {a + b for a in sums for b in table}
    return True


class Arithmetic:
    """Operations on numbers. Each adds to the formula the clauses that define its result."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self._bits: dict[tuple[_Term, ...], list[Literal]] = {}

    # Tables

    def grouped(self, cases: Iterable[tuple[int, Literal]]) -> Table:
        """The table of (value, literal) cases of which exactly one holds."""
        ways = defaultdict(list)
        for value, literal in cases:
            if literal != FALSE:
                ways[value].append(literal)
        if len(ways) <= 1:  # none at all happens only where the formula is already unsatisfiable
            return constant(next(iter(ways), 0))
        return {value: self.formula.any_of(ways[value]) for value in sorted(ways)}

    def mapped(self, table: Table, function: Callable[[int], int]) -> Table:
        """Any function of one table."""
        return self.grouped((function(value), literal) for value, literal in table.items())

    def _paired(self, left: Table, right: Table, function: Callable[[int, int], int]) -> Table:
        """A commutative function of two tables. Here x says that one is a, and y that the other is b."""
        if len(right) == 1:
            return self.grouped((function(a, b), x) for a, x in left.items() for b in right)
        if len(left) == 1:
            return self.grouped((function(a, b), y) for a in left for b, y in right.items())
        formula = self.formula
        formula.expect(2 * len(left) * len(right))
        outcomes = sorted({function(a, b) for a in left for b in right})
        result = {value: formula.helper() for value in outcomes}
        for (a, x), (b, y) in product(left.items(), right.items()):
            formula.add(-x, -y, result[function(a, b)])
        for own, other in (left, right), (right, left):  # the result and one side narrow the other side
            for a, x in own.items():
                partners = defaultdict(list)
                for b, y in other.items():
                    partners[function(a, b)].append(y)
                for value, is_result in result.items():
                    formula.add(-x, -is_result, *partners[value])
        formula.exactly_one(list(result.values()))
        return result

    # Bits

    def fresh(self, name: str, low: int, high: int) -> Binary:
        """A new number, in bits, that may be anything from low to high."""
        places = range((high - low).bit_length())
        number = _from_bits(low, [self.formula.new(f"bit {place} of {name} - {low}") for place in places])
        self.formula.add(self.at_most(number, constant(high)))
        return number

    def binary(self, number: Number) -> Binary:
        """The same number as a Binary. A bit of a table is true if one of the values with that bit is."""
        if isinstance(number, Binary):
            return number
        low, high = ends(number)
        bits = [
            self.formula.any_of(literal for value, literal in number.items() if (value - low) >> place & 1)
            for place in range((high - low).bit_length())
        ]
        return _from_bits(low, bits)

    def bits(self, number: Binary) -> list[Literal]:
        """The bits of the number less its offset, lowest first."""
        if number.terms not in self._bits:
            self._bits[number.terms] = self._add_columns(number)
        return self._bits[number.terms]

    def _add_columns(self, number: Binary) -> list[Literal]:
        """Long addition: full and half adders shrink each column of equal weight to one bit."""
        formula = self.formula
        formula.expect(14 * sum(weight.bit_count() for weight, _ in number.terms))
        width = (number.high - number.offset).bit_length()
        columns: list[deque[Literal]] = [deque() for _ in range(width + 1)]  # the last only takes carries
        for weight, literal in number.terms:
            for place in range(weight.bit_length()):
                if weight >> place & 1:
                    columns[place].append(literal)
        for column, next_column in pairwise(columns):
            while len(column) > 1:
                inputs = [column.popleft() for _ in range(min(3, len(column)))]
                column.append(formula.odd(inputs))
                carry = formula.two_of(inputs) if len(inputs) == 3 else formula.all_of(inputs)
                next_column.append(carry)
        return [column[0] if column else FALSE for column in columns[:width]]

    def _added_up(self, number: Number) -> Binary:
        """The same number with at most one term for each bit."""
        binary = self.binary(number)
        return _from_bits(binary.offset, self.bits(binary))

    # Operations on any numbers

    def total(self, parts: Sequence[tuple[int, Number]], offset: int = 0) -> Number:
        """The offset, plus weight × number for each part."""
        tables = [
            {weight * value: literal for value, literal in number.items()}
            for weight, number in parts
            if isinstance(number, dict)
        ]
        if len(tables) == len(parts) and _stays_small(tables):
            result = constant(offset)
            for table in tables:
                result = self._paired(result, table, add)
            return result
        terms = []
        for weight, number in parts:
            binary = self.binary(number)
            offset += weight * binary.offset
            terms += [(weight * own_weight, literal) for own_weight, literal in binary.terms]
        return _weighted_sum(offset, terms)

    def product(self, left: Number, right: Number) -> Number:
        """Value by value for small tables, and else by long multiplication."""
        if isinstance(left, dict) and isinstance(right, dict) and len(left) * len(right) <= _MOST_PAIRS:
            return self._paired(left, right, mul)
        left = self._added_up(left)
        right = self._added_up(right)
        self.formula.expect(17 * len(left.terms) * len(right.terms))
        left_terms = [(left.offset, TRUE), *left.terms]
        right_terms = [(right.offset, TRUE), *right.terms]
        terms = [(a * b, self.formula.all_of([x, y])) for a, x in left_terms for b, y in right_terms]
        return _weighted_sum(0, terms)

    def divided(self, number: Number, divisor: int) -> tuple[Number, Number]:
        """Python's divmod, for a positive divisor."""
        if isinstance(number, dict):
            quotients = self.mapped(number, lambda value: value // divisor)
            remainders = self.mapped(number, lambda value: value % divisor)
            return quotients, remainders
        quotient = self.fresh("a quotient", number.offset // divisor, number.high // divisor)
        remainder = self.fresh("a remainder", 0, divisor - 1)
        self.formula.add(self.equal(number, self.total([(divisor, quotient), (1, remainder)])))
        return quotient, remainder

    def total_modulo(self, parts: Sequence[tuple[int, Number]], offset: int, modulus: int) -> Number:
        """The remainder of a total. A small modulus reduces each part first, so no large sum is built."""
        if modulus > _MOST_RESIDUES:
            _, remainder = self.divided(self.total(parts, offset), modulus)
            return remainder
        tables = []
        for weight, number in parts:
            if isinstance(number, Binary):
                offset += weight * number.offset
                tables += [(weight * own_weight, flag(literal)) for own_weight, literal in number.terms]
            else:
                tables.append((weight, number))
        result = constant(offset % modulus)
        for weight, table in tables:
            residues = self.grouped((weight * value % modulus, literal) for value, literal in table.items())
            result = self._paired(result, residues, lambda a, b: (a + b) % modulus)
        return result

    def choice(self, test: Literal, then: Number, otherwise: Number) -> Number:
        """The number `then` if the test is true, and `otherwise` if it is not."""
        formula = self.formula
        if isinstance(then, dict) and isinstance(otherwise, dict):
            cases = [(value, formula.all_of([test, literal])) for value, literal in then.items()]
            cases += [(value, formula.all_of([-test, literal])) for value, literal in otherwise.items()]
            return self.grouped(cases)
        then = self.binary(then)
        otherwise = self.binary(otherwise)
        low = min(then.offset, otherwise.offset)

        def bits_above_low(number: Binary) -> list[Literal]:
            return self.bits(Binary(0, ((number.offset - low, TRUE), *number.terms)))

        pairs = zip_longest(bits_above_low(then), bits_above_low(otherwise), fillvalue=FALSE)
        return _from_bits(low, [formula.either(test, x, y) for x, y in pairs])

    def greater(self, left: Number, right: Number) -> Number:
        """The greater of two numbers."""
        if isinstance(left, dict) and isinstance(right, dict) and len(left) * len(right) <= _MOST_PAIRS:
            return self._paired(left, right, max)
        return self.choice(self.at_most(left, right), right, left)

    # Comparisons

    def at_most(self, left: Number, right: Number) -> Literal:
        """True when left ≤ right."""
        formula = self.formula
        slack = self.total([(1, right), (-1, left)])
        if isinstance(slack, dict):
            return formula.any_of(literal for value, literal in slack.items() if value >= 0)
        if slack.offset >= 0:
            return TRUE
        if slack.high < 0:
            return FALSE
        needed = -slack.offset
        enough = TRUE  # the bits so far make at least as much as the same bits of `needed`
        for place, bit in enumerate(self.bits(slack)):
            is_needed = needed >> place & 1
            enough = formula.all_of([bit, enough]) if is_needed else formula.any_of([bit, enough])
        return enough

    def equal(self, left: Number, right: Number) -> Literal:
        """True when the two numbers are equal."""
        formula = self.formula
        if isinstance(left, dict) and isinstance(right, dict):
            agreements = [formula.all_of([left[value], right[value]]) for value in left if value in right]
            return formula.any_of(agreements)
        difference = self.binary(self.total([(1, self._added_up(left)), (-1, self._added_up(right))]))
        if not difference.offset <= 0 <= difference.high:
            return FALSE
        needed = -difference.offset
        bits = self.bits(difference)
        return formula.all_of([bit if needed >> place & 1 else -bit for place, bit in enumerate(bits)])

    def member(self, number: Number, choices: values.Values) -> Literal:
        """True when the number is one of the choices."""
        formula = self.formula
        if isinstance(number, dict):
            chosen = [literal for value, literal in number.items() if values.contains(choices, value)]
            return formula.any_of(chosen)
        choices = values.between(choices, number.offset, number.high)
        if not choices:
            return FALSE
        if isinstance(choices, tuple):
            bits = self.bits(number)
            formula.expect(len(choices) * len(bits))
            return formula.any_of([self.equal(number, constant(choice)) for choice in choices])
        first, last = choices[0], choices[-1]
        tests = [self.at_most(constant(first), number), self.at_most(number, constant(last))]
        if choices.step > 1:
            off_step = self.total_modulo([(1, number)], -first, choices.step)
            tests.append(self.equal(off_step, constant(0)))
        return formula.all_of(tests)
