"""Backtracking for any fill: narrow the domains, split one, and go on. Huge ranges are halved, not listed.

Each rule becomes propagators, which remove only values that no fill can have. The parts of a split domain
cover it and do not overlap. So the search comes to every fill just once. It may also come to boards that the
propagators were too weak to rule out, so each finished board is put to the rules themselves.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise

from gridproof.models import values
from gridproof.models.problem import FillProblem
from gridproof.models.reductions import totals
from gridproof.models.rules import tree
from gridproof.models.structure.elimination import eliminate, search_order
from gridproof.models.structure.linear import Row, as_limit, as_row
from gridproof.solvers.backends.drivers import fill_engine
from gridproof.solvers.fill import propagators
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import Meter, Outlook

_MOST_LISTED = 2500  # values; more are kept as a range
_MOST_ELIMINATED = 200  # equations
_MOST_ITEMS_IN_ALL_PAIRS = 8
_MOST_TRIED_IN_TURN = 64  # values; a larger domain is halved
_MOST_RUNS_PER_PROPAGATOR = 20  # on average, at one node: huge ranges can shrink by a single value a run

_Domains = list[values.Values]


def _equal_pairs(items: Sequence[tree.Node]) -> Iterable[tuple[tree.Node, tree.Node]]:
    """Pairs of items that are all equal just if the items are."""
    *others, last = items
    if isinstance(last, tree.Const):
        return [(item, last) for item in others]
    # Elimination relates linear items that are not paired. Others are compared only if they are paired.
    if len(items) <= _MOST_ITEMS_IN_ALL_PAIRS and not as_row(items[0], items[1]):
        return combinations(items, 2)
    return pairwise(items)


def _simple_tests(problem: FillProblem, has_totals: bool) -> Iterator[tree.Node]:
    """The conditions with the givens filled in, and long equalities cut into pairs."""
    conditions = list(problem.conditions)
    if has_totals:
        conditions += totals.implied_conditions(problem)
    for condition in conditions:
        for test in tree.conjuncts(problem.with_givens(condition.test)):
            if isinstance(test, tree.Equal):
                yield from map(tree.Equal, _equal_pairs(test.items))
            else:
                yield test


def _is_plain_distinct(test: tree.Node) -> bool:
    """Whether it is `distinct` of nothing but cells and constants."""
    if not isinstance(test, tree.Distinct):
        return False
    return all(isinstance(item, tree.Cell | tree.Const) for item in test.items)


class _Constraints:
    """The propagators of a fill, and what they say about which cell to split next."""

    def __init__(self, problem: FillProblem, has_totals: bool) -> None:
        self._problem = problem
        self._lists_values = values.size(problem.values) <= _MOST_LISTED
        self._is_hopeless = not all(problem.domains)
        self._equations: list[Row] = []
        self._propagators: list[propagators.Propagator] = []
        self._free_cells: list[int] = []  # of the equations, in the order in which to split them
        for test in _simple_tests(problem, has_totals):
            self._add_test(test)
        if len(self._equations) <= _MOST_ELIMINATED:
            self._eliminate()
        self._propagators += [propagators.linear(row, is_equation=True) for row in self._equations]
        self._watchers: dict[int, list[int]] = defaultdict(list)  # by cell: the propagators that read it
        for index, propagator in enumerate(self._propagators):
            for cell in propagator.cells:
                self._watchers[cell].append(index)

    def _add_test(self, test: tree.Node) -> None:
        equation = as_row(test.items[0], test.items[1]) if isinstance(test, tree.Equal) else None
        limit = as_limit(test)
        if isinstance(test, tree.Const):  # it is false, since `conjuncts` leaves out what is true
            self._is_hopeless = True
        elif equation:
            self._equations.append(equation)
        elif limit:
            self._propagators.append(propagators.linear(limit, is_equation=False))
        elif self._lists_values and _is_plain_distinct(test):
            self._add_distinct(tree.children(test))
        else:
            self._propagators.append(propagators.general(test))

    def _add_distinct(self, items: Sequence[tree.Node]) -> None:
        cells = [item.index for item in items if isinstance(item, tree.Cell)]
        constants = [item.value for item in items if isinstance(item, tree.Const)]
        if len(set(cells)) < len(cells):
            self._is_hopeless = True
        self._propagators.append(propagators.all_different(cells, constants))

    def _eliminate(self) -> None:
        """Find the free cells, and add the equations by which they decide the others."""
        order = search_order(self._equations)
        decided = eliminate(self._equations, order)
        if decided is None:
            self._is_hopeless = True
            return
        self._equations += [row for row in decided.values() if row not in self._equations]
        self._free_cells = [cell for cell in order if cell not in decided]

    def first_domains(self, meter: Meter) -> _Domains | None:
        """What the cells may hold before any split. None if that already shows that there is no fill."""
        if self._is_hopeless:
            return None
        every = tuple(self._problem.values) if self._lists_values else self._problem.values
        domains: _Domains = [every if given is None else (given,) for given in self._problem.givens]
        return domains if self._narrow(domains, range(len(self._propagators)), meter) else None

    def after_split(self, before: _Domains, cell: int, part: values.Values, meter: Meter) -> _Domains | None:
        """What the cells may hold if this cell keeps to this part. None if some cell has nothing left."""
        domains = before.copy()
        domains[cell] = part
        return domains if self._narrow(domains, self._watchers[cell], meter) else None

    def _narrow(self, domains: _Domains, woken: Iterable[int], meter: Meter) -> bool:
        """Run these propagators, and those that they wake in turn. False if a domain empties."""
        queue = deque(woken)
        queued = set(queue)
        for _ in range(_MOST_RUNS_PER_PROPAGATOR * len(self._propagators)):
            if not queue:
                break
            index = queue.popleft()
            meter.spend(self._propagators[index].steps)
            queued.remove(index)
            for cell, domain in self._propagators[index].run(domains):
                if not domain:
                    return False
                if domain != domains[cell]:
                    domains[cell] = domain
                    asleep = [other for other in self._watchers[cell] if other not in queued]
                    queue.extend(asleep)
                    queued.update(asleep)
        return True

    def cell_to_split(self, domains: _Domains) -> int | None:
        """A cell with two values; else the next free cell; else the narrowest. None if the board is full."""
        open_sizes = {cell: size for cell, size in enumerate(map(values.size, domains)) if size > 1}
        if not open_sizes:
            return None
        narrowest = min(open_sizes, key=open_sizes.__getitem__)
        if open_sizes[narrowest] == 2:
            return narrowest
        return next((cell for cell in self._free_cells if cell in open_sizes), narrowest)


def _parts(domain: values.Values) -> list[values.Values]:
    """The parts to split a domain into, in the order in which to try them."""
    size = values.size(domain)
    if size <= _MOST_TRIED_IN_TURN:
        return [(value,) for value in domain]
    lower = domain[: size // 2]
    upper = domain[size // 2 :]
    return [lower, upper] if upper[0] > 0 else [upper, lower]  # people expect numbers near zero first


def fills(problem: FillProblem, request: Request, meter: Meter) -> Iterator[tuple[int, ...]]:
    """Every fill, whatever it costs. Each node and each run of a propagator counts toward the effort."""
    constraints = _Constraints(problem, totals.NAME not in request.settings.left_out)
    root = constraints.first_domains(meter)
    if root is None:
        return
    # A node is its parent's domains, a cell, and a part of that cell's domain. The root takes all of cell 0.
    stack = [(root, 0, root[0])]
    while stack:
        parent, cell, part = stack.pop()
        meter.spend()
        domains = constraints.after_split(parent, cell, part, meter)
        if domains is None:
            continue
        chosen = constraints.cell_to_split(domains)
        if chosen is not None:
            stack += [(domains, chosen, part) for part in reversed(_parts(domains[chosen]))]
            continue
        board = tuple(domain[0] for domain in domains)
        if not problem.broken_condition(board):
            yield board


ENGINE = fill_engine(fills, outlook=Outlook.FAIR, outdone_by=["lo-shu", "counter", "enumeration"])
