"""The CP-SAT reading of a rule tree.

Every node that is not a sum becomes a variable, defined in both directions, so the cells decide all of
them. Sums are formed in Python's integers and checked first, because CP-SAT's own wrap silently.
"""

from itertools import combinations

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import Domain, IntVar, LinearExpr

from gridproof.models import values
from gridproof.models.errors import Unsupported
from gridproof.models.primes import primes_between
from gridproof.models.rules import build, tree
from gridproof.models.rules.bounds import Interval, combine, multiply

MAX_MAGNITUDE = 2**62 - 1
_MOST_LISTED = 10_000
_MOST_PAIRS = 200_000


class RuleModel:
    """`largest` is the greatest magnitude that any expression of the model can reach."""

    def __init__(self) -> None:
        self.model = cp_model.CpModel()
        self.largest = 0
        self._variables: dict[tree.Node, IntVar] = {}
        self._bounds: dict[tree.Node, Interval] = {}

    def _admit(self, magnitude: int) -> None:
        self.largest = max(self.largest, magnitude)
        if magnitude > MAX_MAGNITUDE:
            raise Unsupported("its numbers can pass the 62 bits that CP-SAT works in")

    def _new(self, bounds: Interval, name: str = "") -> IntVar:
        self._admit(max(map(abs, bounds)))
        return self.model.new_int_var(*bounds, name)

    def add_cell(self, cell: int, domain: values.Values, name: str) -> IntVar:
        node = tree.Cell(cell)
        self._bounds[node] = domain[0], domain[-1]
        self._variables[node] = self._new(self._bounds[node], name)
        self.require(tree.Member(node, domain))
        return self._variables[node]

    def bounds(self, node: tree.Node) -> Interval:
        if node not in self._bounds:
            self._bounds[node] = combine(node, [self.bounds(child) for child in tree.children(node)])
        return self._bounds[node]

    def linear(self, node: tree.Node) -> LinearExpr:
        pairs, constant = tree.terms(node)
        self._admit(abs(constant) + sum(abs(w) * max(1, *map(abs, self.bounds(item))) for w, item in pairs))
        variables = [self.variable(item) for _, item in pairs]
        return LinearExpr.weighted_sum(variables, [weight for weight, _ in pairs]) + constant

    def variable(self, node: tree.Node) -> IntVar:
        if node not in self._variables:
            if isinstance(node, tree.Test):
                self._define_test(self._variables.setdefault(node, self.model.new_bool_var("")), node)
            else:
                self._define(self._variables.setdefault(node, self._new(self.bounds(node))), node)
        return self._variables[node]

    def _define(self, result: IntVar, node: tree.Node) -> None:
        model = self.model
        match node:
            case tree.Product((first, *middle, last)):
                so_far, bounds = self.variable(first), self.bounds(first)
                for item in middle:
                    partial = self._new(bounds := multiply(bounds, self.bounds(item)))
                    model.add_multiplication_equality(partial, [so_far, self.variable(item)])
                    so_far = partial
                model.add_multiplication_equality(result, [so_far, self.variable(last)])
            case tree.Quotient(item, divisor):
                # Stated as a linear equation, since CP-SAT's own division truncates and Python's floors.
                gap = build.weighted([(divisor, node), (1, tree.Remainder(item, divisor)), (-1, item)])
                model.add(self.linear(gap) == 0)
            case tree.Remainder(item, divisor):
                self.variable(tree.Quotient(item, divisor))
            case tree.Max(items):
                model.add_max_equality(result, [self.linear(item) for item in items])
            case tree.If(test, then, otherwise):
                model.add(result == self.linear(then)).only_enforce_if(self.variable(test))
                model.add(result == self.linear(otherwise)).only_enforce_if(~self.variable(test))
            case _:
                model.add(result == self.linear(node))

    def _as_domain(self, test: tree.Node) -> tuple[tree.Node, Domain] | None:
        """The test as 'this expression lies in that domain', where it has that form."""
        match test:
            case tree.Equal((left, right)):
                return build.difference(left, right), Domain(0, 0)
            case tree.Distinct((left, right)):
                return build.difference(left, right), Domain(0, 0).complement()
            case tree.AtMost(left, right):
                return build.difference(left, right), Domain(-MAX_MAGNITUDE, 0)
            case tree.Prime(item):
                return self._as_domain(tree.Member(item, primes_between(*self.bounds(item))))
            case tree.Member(item, choices):
                self._admit(max(map(abs, self.bounds(item))))
                choices = values.between(choices, *self.bounds(item))
                if isinstance(choices, range) and choices and choices.step == 1:
                    return item, Domain(choices[0], choices[-1])
                if isinstance(choices, tuple) or values.size(choices) <= _MOST_LISTED:
                    return item, Domain.from_values(list(choices))
        return None

    def _in_parts(self, test: tree.Node) -> list[tree.Node]:
        """Simpler tests that together make this one."""
        match test:
            case tree.Equal((*others, last)):
                return [tree.Equal((item, last)) for item in others]
            case tree.Distinct(items):
                if len(items) ** 2 > 2 * _MOST_PAIRS:
                    raise Unsupported(f"distinct() of {len(items):,} items is too large inside another rule")
                return [tree.Distinct(pair) for pair in combinations(items, 2)]
            case tree.Member(item, range(step=step) as choices):
                in_step = build.equal([build.remainder(item, step), tree.Const(choices[0] % step)])
                return [tree.Member(item, range(choices[0], choices[-1] + 1)), in_step]
        assert isinstance(test, tree.AllOf)
        return list(test.items)

    def _define_test(self, result: IntVar, test: tree.Node) -> None:
        model = self.model
        if stated := self._as_domain(test):
            expression, domain = self.linear(stated[0]), stated[1]
            model.add_linear_expression_in_domain(expression, domain).only_enforce_if(result)
            model.add_linear_expression_in_domain(expression, domain.complement()).only_enforce_if(~result)
        elif isinstance(test, tree.Not):
            model.add(result + self.variable(test.item) == 1)
        elif isinstance(test, tree.AnyOf):
            parts = [self.variable(item) for item in test.items]
            model.add_bool_or(parts).only_enforce_if(result)
            model.add_bool_and([~part for part in parts]).only_enforce_if(~result)
        else:
            parts = [self.variable(item) for item in self._in_parts(test)]
            model.add_bool_and(parts).only_enforce_if(result)
            model.add_bool_or([~part for part in parts]).only_enforce_if(~result)

    def require(self, test: tree.Node) -> None:
        if stated := self._as_domain(test):
            self.model.add_linear_expression_in_domain(self.linear(stated[0]), stated[1])
        elif isinstance(test, tree.Distinct):
            self.model.add_all_different([self.variable(item) for item in test.items])
        elif isinstance(test, tree.Equal | tree.Member | tree.AllOf):
            for part in self._in_parts(test):
                self.require(part)
        else:
            self.model.add(self.variable(test) == 1)
