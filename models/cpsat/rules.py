"""The CP-SAT reading of a rule tree.

Every node that is not a sum becomes a variable, defined in both directions, so the cells decide all of
them. A test that must hold needs no variable, and is stated directly where CP-SAT has a constraint for it.
Nor does a test need one if it only negates another, or only asks whether a cell of 0 or 1 is set.
Sums are formed in Python's integers and checked first, because CP-SAT's own wrap silently.
"""

from collections.abc import Sequence
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import Domain, IntVar, LinearExpr
from ortools.sat.python.cp_model_helper import Literal

from gridproof.models import values
from gridproof.models.cpsat import structures
from gridproof.models.errors import Unsupported
from gridproof.models.primes import primes_between
from gridproof.models.rules import build, tree
from gridproof.models.rules.bounds import Interval, combine, multiply

Solution = cp_model.CpSolver | cp_model.CpSolverSolutionCallback
MOST_MAGNITUDE = 2**62 - 1
_MOST_LISTED = 10_000  # values of a range with gaps; a longer one is stated by its ends and a remainder
_MOST_PAIRS = 200_000  # of a `distinct` inside another rule, which is stated pair by pair
_MOST_CHOICES = 200  # of an item from each maximum in an inequality


class _InDomain(NamedTuple):
    """The test that an expression lies in a domain, which is the form of CP-SAT's linear constraint."""

    expression: tree.Node
    domain: Domain


def _magnitude(bounds: Interval) -> int:
    return max(abs(bounds[0]), abs(bounds[1]))


def _in_parts(test: tree.Node) -> list[tree.Node]:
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


def _without_maxima(test: tree.Node) -> list[tree.Node]:
    """An inequality that bounds maxima from above, as one for each choice of their items; or else nothing.

    So `max(sums) - min(sums) <= 1` bounds each sum by each other, which CP-SAT learns from far sooner.
    """
    if not isinstance(test, tree.AtMost):
        return []
    terms, constant = tree.terms(build.difference(test.left, test.right))
    maxima = [(weight, item) for weight, item in terms if weight > 0 and isinstance(item, tree.Max)]
    if not maxima or prod(len(maximum.items) for _, maximum in maxima) > _MOST_CHOICES:
        return []
    others = [term for term in terms if term not in maxima]
    choices = product(*[[(weight, item) for item in maximum.items] for weight, maximum in maxima])
    return [tree.AtMost(build.weighted([*chosen, *others]), tree.Const(-constant)) for chosen in choices]


def _domain_of(choices: values.Values) -> Domain | None:
    """None if the choices are a long range with gaps."""
    if isinstance(choices, range) and choices and choices.step == 1:
        return Domain(choices[0], choices[-1])
    if isinstance(choices, tuple) or values.size(choices) <= _MOST_LISTED:
        return Domain.from_values(list(choices))
    return None


def _as_sum(node: tree.Node) -> tuple[list[tuple[int, tree.Node]], int]:
    """Like `tree.terms`, but a choice between two constants is a multiple of its test."""
    terms, constant = tree.terms(node)
    pairs = []
    for weight, item in terms:
        match item:
            case tree.If(test, tree.Const(then), tree.Const(otherwise)):
                pairs.append((weight * (then - otherwise), test))
                constant += weight * otherwise
            case _:
                pairs.append((weight, item))
    return pairs, constant


def _under_abs(node: tree.Node) -> tree.Node | None:
    """The item of which the node is the absolute value, if it is one."""
    match node:
        case tree.Max((item, opposite, tree.Const(0))) if opposite == build.negative(item):
            return item
    return None


def _tells_cells_apart(test: tree.Node) -> bool:
    """Such a test is stated as all-different, even of two cells: a search without presolve needs that."""
    return isinstance(test, tree.Distinct) and all(isinstance(item, tree.Cell) for item in test.items)


class RuleModel:
    """A CP-SAT model that takes rule trees. Add the cells before any tree that reads them.

    Unless it is `for_listing`, a board may stand for several solutions, where that makes the model simpler.
    """

    def __init__(self, for_listing: bool = True) -> None:
        self._for_listing = for_listing
        self.model = cp_model.CpModel()
        self.largest = 0  # the greatest magnitude that any expression of the model can reach
        self.has_long_sums = False  # whether any adds up more than two numbers
        self._variables: dict[tree.Node, IntVar] = {}
        self._literals: dict[tree.Node, Literal] = {}
        self._bounds: dict[tree.Node, Interval] = {}

    def admit(self, magnitude: int) -> None:
        """Note that some expression can be so large. Raises Unsupported if CP-SAT cannot hold that."""
        self.largest = max(self.largest, magnitude)
        if magnitude > MOST_MAGNITUDE:
            raise Unsupported("its numbers can pass the 62 bits that CP-SAT works in")

    def new_integer(self, bounds: Interval, name: str = "") -> IntVar:
        """A variable within these bounds. Raises Unsupported if CP-SAT cannot hold them."""
        self.admit(_magnitude(bounds))
        return self.model.new_int_var(*bounds, name)

    def new_cell(self, tiles: Sequence[int], name: str) -> IntVar:
        """A variable for one of these tiles, which are in rising order."""
        self.admit(_magnitude((tiles[0], tiles[-1])))
        return self.model.new_int_var_from_domain(Domain.from_values(tiles), name)

    def read_cells(self, cells: Sequence[IntVar]) -> None:
        """Turn to another board. What is already stated stays, and later trees read these cells."""
        self._literals.clear()
        self._variables = {tree.Cell(cell): variable for cell, variable in enumerate(cells)}
        self._bounds = {
            node: (cell.domain.min(), cell.domain.max()) for node, cell in self._variables.items()
        }

    def add_cell(self, cell: int, domain: values.Values, name: str) -> IntVar:
        """The variable of a cell that may hold these values, of which there must be at least one."""
        node = tree.Cell(cell)
        self._bounds[node] = domain[0], domain[-1]
        self.admit(_magnitude(self._bounds[node]))
        stated = _domain_of(domain)
        if stated is None:
            self._variables[node] = self.new_integer(self._bounds[node], name)
            self.require(tree.Member(node, domain))
        else:
            self._variables[node] = self.model.new_int_var_from_domain(stated, name)
        return self._variables[node]

    def bounds(self, node: tree.Node) -> Interval:
        """An interval that holds every value of the node."""
        if isinstance(node, tree.Test):
            return 0, 1
        found = self._bounds.get(node)
        if found is None:
            found = self._bounds[node] = combine(node, [self.bounds(child) for child in tree.children(node)])
        return found

    def linear(self, node: tree.Node) -> LinearExpr:
        """The node as a weighted sum of variables."""
        pairs, constant = _as_sum(node)
        # A weight must fit even if its item is always zero.
        largest_terms = [abs(weight) * max(1, _magnitude(self.bounds(item))) for weight, item in pairs]
        self.admit(abs(constant) + sum(largest_terms))
        if sum(not isinstance(item, tree.Test) for _, item in pairs) > 2:
            self.has_long_sums = True
        variables = [self._term(item) for _, item in pairs]
        return LinearExpr.weighted_sum(variables, [weight for weight, _ in pairs]) + constant

    def _term(self, item: tree.Node) -> Literal:
        return self.literal(item) if isinstance(item, tree.Test) else self.variable(item)

    def variable(self, node: tree.Node) -> IntVar:
        """The variable that equals the node. Equal trees share one."""
        result = self._variables.get(node)
        if result is None:
            # It is recorded before it is defined, because a quotient and its remainder define each other.
            result = self._variables[node] = self.new_integer(self.bounds(node))
            self._define_number(result, node)
        return result

    def literal(self, test: tree.Node) -> Literal:
        """What is true just if the test holds. The test may have folded to a constant."""
        result = self._literals.get(test)
        if result is None:
            result = self._literals[test] = self._new_literal(test)
        return result

    def _new_literal(self, test: tree.Node) -> Literal:
        match test:
            case tree.Const(value):
                return self.model.new_constant(value)
            case tree.Not() | tree.Distinct((_, _)):
                return ~self.literal(build.negation(test))
            case tree.Equal((item, tree.Const(0 | 1 as value))) if self._is_flag(item):
                return self._term(item) if value else ~self._term(item)
        result = self.model.new_bool_var("")
        self._define_test(result, test)
        return result

    def _is_flag(self, node: tree.Node) -> bool:
        return isinstance(node, tree.Test) or (isinstance(node, tree.Cell) and self.bounds(node) == (0, 1))

    def _define_number(self, result: IntVar, node: tree.Node) -> None:
        model = self.model
        match node:
            case tree.Product(items):
                self._define_product(result, items)
            case tree.Quotient(item, divisor):
                # Stated as a linear equation, since CP-SAT's own division truncates and Python's floors.
                gap = build.weighted([(divisor, node), (1, tree.Remainder(item, divisor)), (-1, item)])
                model.add(self.linear(gap) == 0)
            case tree.Remainder(item, divisor):
                self.variable(tree.Quotient(item, divisor))  # its equation defines both
            case tree.Max(items):
                needed = items if _under_abs(node) is None else items[:2]  # the bounds say the rest
                model.add_max_equality(result, [self._shared(item) for item in needed])
            case tree.If(test, then, otherwise):
                model.add(result == self.linear(then)).only_enforce_if(self.literal(test))
                model.add(result == self.linear(otherwise)).only_enforce_if(~self.literal(test))
            case tree.Element(index, items):
                self._define_element(result, index, items)
            case tree.Find(items, value):
                self._define_find(result, items, value)
            case tree.Ranked(items, rank):
                # Only the item of this rank has so many items at or below it, and so many at or above.
                at_or_below = build.total(tree.AtMost(item, node) for item in items)
                at_or_above = build.total(tree.AtMost(node, item) for item in items)
                model.add(self.linear(at_or_below) >= rank + 1)
                model.add(self.linear(at_or_above) >= len(items) - rank)
            case _:
                model.add(result == self.linear(node))

    def _shared(self, node: tree.Node) -> LinearExpr:
        """The node by its variable, or its opposite's, if there is one. Rules then share their bounds."""
        if node in self._variables:
            return self.variable(node)
        opposite = build.negative(node)
        return -self.variable(opposite) if opposite in self._variables else self.linear(node)

    def _define_element(self, result: IntVar, index: tree.Node, items: tuple[tree.Node, ...]) -> None:
        low, high = self.bounds(index)
        if low < 0:
            index = build.greatest([index, tree.Const(0)])
        if high >= len(items):
            index = build.least([index, tree.Const(len(items) - 1)])
        self.model.add_element(self.variable(index), [self._affine(item) for item in items], result)

    def _affine(self, node: tree.Node) -> IntVar | int:
        if isinstance(node, tree.Const):
            self.admit(abs(node.value))
            return node.value
        return self.variable(node)

    def _define_find(self, result: IntVar, items: tuple[tree.Node, ...], value: tree.Node) -> None:
        """The item at the index matches, and no earlier one does. One past the end always matches."""
        matches = [self.literal(build.equal([item, value])) for item in items]
        self.model.add_element(result, [*matches, 1], 1)
        for index, match in enumerate(matches):
            self.model.add(result <= index).only_enforce_if(match)

    def add_inverse(self, items: tuple[tree.Node, ...], first: int) -> None:
        """Require that the items are the numbers from `first` on, each once.

        A later `Find` among these items then needs no definition of its own.
        """
        indices = [self.new_integer((0, len(items) - 1)) for _ in items]
        shifted = [self.variable(build.weighted([(1, item)], -first)) for item in items]
        self.model.add_inverse(shifted, indices)
        for value, index in enumerate(indices, first):
            node = tree.Find(items, tree.Const(value))
            self._variables[node] = index
            self._bounds[node] = 0, len(items) - 1

    def _define_product(self, result: IntVar, items: tuple[tree.Node, ...]) -> None:
        """Two factors at a time, with a variable for each partial product."""
        first, *middle, last = items
        so_far = self.variable(first)
        bounds = self.bounds(first)
        for item in middle:
            bounds = multiply(bounds, self.bounds(item))
            partial = self.new_integer(bounds)
            self.model.add_multiplication_equality(partial, [so_far, self.variable(item)])
            so_far = partial
        self.model.add_multiplication_equality(result, [so_far, self.variable(last)])

    def _as_domain(self, test: tree.Node) -> _InDomain | None:
        """The test as 'this expression lies in that domain', where it has that form."""
        match test:
            case tree.Equal((left, tree.Const(value))) if value >= 0 and _under_abs(left):
                return self._as_member(tree.children(left)[0], values.ascending([-value, value]))
            case tree.Equal((left, right)):
                return _InDomain(build.difference(left, right), Domain(0, 0))
            case tree.Distinct((left, right)):
                return _InDomain(build.difference(left, right), Domain(0, 0).complement())
            case tree.AtMost(left, right):
                return _InDomain(build.difference(left, right), Domain(-MOST_MAGNITUDE, 0))
            case tree.Not(tree.AtMost(left, right)):
                return _InDomain(build.difference(left, right), Domain(1, MOST_MAGNITUDE))
            case tree.Prime(item):
                return self._as_member(item, primes_between(*self.bounds(item)))
            case tree.Member(item, choices):
                return self._as_member(item, choices)
        return None

    def _as_member(self, item: tree.Node, choices: values.Values) -> _InDomain | None:
        """None if the choices that the item can reach are a long range with gaps."""
        bounds = self.bounds(item)
        self.admit(_magnitude(bounds))
        domain = _domain_of(values.between(choices, *bounds))
        return None if domain is None else _InDomain(item, domain)

    def _literals_of(self, tests: Sequence[tree.Node]) -> list[Literal]:
        return [self.literal(test) for test in tests]

    def _add_in_domain(self, expression: LinearExpr, domain: Domain) -> cp_model.Constraint:
        if domain.is_empty():  # for a constant expression, OR-Tools would add no constraint at all
            return self.model.add(False)
        return self.model.add_linear_expression_in_domain(expression, domain)

    def _define_test(self, result: IntVar, test: tree.Node) -> None:
        model = self.model
        stated = self._as_domain(test)
        if stated is not None:
            expression = self.linear(stated.expression)
            domain = stated.domain
            self._add_in_domain(expression, domain).only_enforce_if(result)
            self._add_in_domain(expression, domain.complement()).only_enforce_if(~result)
        elif isinstance(test, tree.Runs):
            structures.define_runs(model, result, self._literals_of(test.items), test.lengths)
        elif isinstance(test, tree.Connected):
            structures.define_connected(model, result, self._literals_of(test.items), tree.adjacency(test))
        elif isinstance(test, tree.AnyOf):
            parts = self._literals_of(test.items)
            model.add_bool_or(parts).only_enforce_if(result)
            model.add_bool_and([~part for part in parts]).only_enforce_if(~result)
        else:
            parts = self._literals_of(_in_parts(test))
            model.add_bool_and(parts).only_enforce_if(result)
            model.add_bool_or([~part for part in parts]).only_enforce_if(~result)

    def require_total(self, parts: Sequence[tree.Node], total: int) -> None:
        """The parts' own variables add up to the total, which bounds each of them by the others."""
        self.admit(abs(total) + sum(_magnitude(self.bounds(part)) for part in parts))
        self.model.add(LinearExpr.sum([self.variable(part) for part in parts]) == total)

    def require(self, test: tree.Node) -> None:
        """Allow only the solutions in which the test holds."""
        for part in _without_maxima(test) or [test]:
            self._require_whole(part)

    def _require_whole(self, test: tree.Node) -> None:
        model = self.model
        stated = None if _tells_cells_apart(test) else self._as_domain(test)
        if stated is not None:
            self._add_in_domain(self.linear(stated.expression), stated.domain)
            return
        match test:
            case tree.Distinct(items):
                model.add_all_different([self.variable(item) for item in items])
            case tree.Equal() | tree.Member() | tree.AllOf():
                for part in _in_parts(test):
                    self.require(part)
            case tree.Not(tree.AnyOf(items)):
                for item in items:
                    self.require(build.negation(item))
            case tree.Not(tree.AllOf(items)):
                model.add_bool_or([~part for part in self._literals_of(items)])
            case tree.AnyOf():
                model.add_bool_or(self._literals_of(list(tree.disjuncts(test))))
            case tree.Runs(items, lengths):
                structures.require_runs(model, self._literals_of(items), lengths)
            case tree.Connected(items) if not self._for_listing:
                structures.require_connected(model, self._literals_of(items), tree.adjacency(test))
            case _:
                model.add_bool_or([self.literal(test)])
