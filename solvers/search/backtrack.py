"""Backtracking for any fill: narrow the domains, split one, and go on. Huge ranges are halved, not listed."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise

from gridproof.models import values
from gridproof.models.findings import Fill, Finding
from gridproof.models.problem import FillProblem
from gridproof.models.reductions.totals import implied_conditions
from gridproof.models.rules import tree
from gridproof.models.structure.linear import Row, as_limit, as_row
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search import propagators
from gridproof.solvers.search.drivers import descend, listed
from gridproof.solvers.search.elimination import eliminate, search_order

_MOST_LISTED = 2500
_MOST_ELIMINATED = 200  # equations

_Domains = list[values.Values]


def _simple_tests(problem: FillProblem, plain: bool) -> Iterator[tree.Node]:
    """The conditions with the givens filled in, and long equalities cut into pairs."""
    for condition in [*problem.conditions, *([] if plain else implied_conditions(problem))]:
        for test in tree.conjuncts(problem.with_givens(condition.test)):
            if not isinstance(test, tree.Equal):
                yield test
            elif isinstance(test.items[-1], tree.Const):
                yield from (tree.Equal((item, test.items[-1])) for item in test.items[:-1])
            elif len(test.items) <= 8 and not as_row(test.items[0], test.items[1]):
                yield from map(tree.Equal, combinations(test.items, 2))
            else:
                yield from map(tree.Equal, pairwise(test.items))


class _Search:
    def __init__(self, problem: FillProblem, plain: bool) -> None:
        self.is_listed = values.size(problem.values) <= _MOST_LISTED
        self.equations: list[Row] = []
        self.propagators: list[propagators.Propagator] = []
        self.is_hopeless = not all(problem.domains)
        for test in _simple_tests(problem, plain):
            self._state(test)
        self.ordered = search_order(self.equations) if len(self.equations) <= _MOST_ELIMINATED else []
        dependent = eliminate(self.equations, self.ordered) if self.ordered else {}
        self.is_hopeless |= dependent is None
        derived = [row for row in (dependent or {}).values() if row not in self.equations]
        self.propagators += [propagators.linear(row, True) for row in self.equations + derived]
        self.ordered = [cell for cell in self.ordered if cell not in (dependent or {})]
        self.watchers = defaultdict(list)
        for index, propagator in enumerate(self.propagators):
            for cell in propagator.cells:
                self.watchers[cell].append(index)

    def _state(self, test: tree.Node) -> None:
        match test:
            case tree.Const():
                self.is_hopeless = True
            case tree.Equal((left, right)) if row := as_row(left, right):
                self.equations.append(row)
            case _ if row := as_limit(test):
                self.propagators.append(propagators.linear(row, False))
            case tree.Distinct(items) if self.is_listed and not any(map(tree.children, items)):
                cells = [item.index for item in items if isinstance(item, tree.Cell)]
                constants = [item.value for item in items if isinstance(item, tree.Const)]
                self.is_hopeless |= len(set(cells)) < len(cells)
                self.propagators.append(propagators.all_different(cells, constants))
            case _:
                self.propagators.append(propagators.general(test))

    def narrow(self, domains: _Domains, woken: Iterable[int], meter: Meter) -> bool:
        """False if a domain empties. It may stop early, as huge ranges can shrink by one value a round."""
        queue = deque(woken)
        queued = set(queue)
        for _ in range(20 * len(self.propagators)):
            if not queue:
                break
            meter.spend()
            queued.remove(index := queue.popleft())
            for cell, domain in self.propagators[index].run(domains):
                if not domain:
                    return False
                if domain != domains[cell]:
                    domains[cell] = domain
                    queue.extend(fresh := [other for other in self.watchers[cell] if other not in queued])
                    queued.update(fresh)
        return True

    def pick(self, domains: _Domains) -> int | None:
        """A cell that is nearly decided; else the next free cell of the equations; else the narrowest."""
        sizes = {cell: size for cell, domain in enumerate(domains) if (size := values.size(domain)) > 1}
        narrowest = min(sizes, key=sizes.__getitem__, default=None)
        if narrowest is None or sizes[narrowest] == 2:
            return narrowest
        return next((cell for cell in self.ordered if cell in sizes), narrowest)


def _parts(domain: values.Values) -> list[values.Values]:
    size = values.size(domain)
    if size <= 64:
        return [(value,) for value in domain]
    halves = [domain[: size // 2], domain[size // 2 :]]
    return halves if domain[size // 2] > 0 else halves[::-1]  # people expect small numbers first


def fills(problem: FillProblem, options: Options) -> Iterator[tuple[int, ...]]:
    search, meter = _Search(problem, options.plain), Meter(options.effort)
    listed = tuple(problem.values) if search.is_listed else problem.values
    root: _Domains = [listed if given is None else (given,) for given in problem.givens]
    if search.is_hopeless or not search.narrow(root, range(len(search.propagators)), meter):
        return
    stack = [(root, 0, root[0])]
    while stack:
        before, cell, part = stack.pop()
        meter.spend()
        domains = before.copy()
        domains[cell] = part
        if not search.narrow(domains, search.watchers[cell], meter):
            continue
        if (chosen := search.pick(domains)) is not None:
            stack += [(domains, chosen, part) for part in reversed(_parts(domains[chosen]))]
        elif not problem.broken_condition(board := tuple(domain[0] for domain in domains)):
            yield board


def find_fill(problem: FillProblem, options: Options) -> tuple[int, ...] | None:
    """A fill, or None if there is none."""
    return next(fills(problem, options), None)


def solve(problem: FillProblem, options: Options) -> Iterator[Finding]:
    """A fill, and then cheaper ones until none is left."""
    return descend(problem, options, find_fill)


def list_answers(problem: FillProblem, options: Options) -> Iterator[Finding]:
    """Every fill."""
    return listed(map(Fill, fills(problem, options)))
