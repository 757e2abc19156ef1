"""Try every fill of a small space, whatever its rules and its cost, compiled and on every core.

The blanks are filled in a fixed order. After each, the search runs what the rules can say so far, and a lower
bound on the cost. Cells that must differ are kept apart by marks, and elimination adds equations that decide
a blank early. Each rule is checked in full by its last blank, so the search ends just on the fills.
"""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, compress
from math import log10
from typing import NamedTuple

from gridproof.models import values
from gridproof.models.errors import Unsupported
from gridproof.models.findings import NO_FILL, Bound, Complete, Fill, Finding, Tally
from gridproof.models.problem import FillProblem
from gridproof.models.reductions import totals
from gridproof.models.rules import build, tree
from gridproof.models.rules.bounds import bounds
from gridproof.models.structure import fact
from gridproof.models.structure.elimination import eliminate, search_order
from gridproof.models.structure.linear import CONSTANT, Row, linear_form, with_givens
from gridproof.models.structure.tiles import all_cells_differ, cells_that_differ, givens_clash
from gridproof.models.values import Values
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.backends.drivers import listed
from gridproof.solvers.fill import enumeration_kernel as kernel
from gridproof.solvers.fill.sums.count_kernel import FILLS, WRITTEN
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import Engine, Need
from gridproof.solvers.schedule.meter import Meter, Outlook
from gridproof.solvers.search import depth_first
from gridproof.solvers.search.program import assemble, room_for
from gridproof.solvers.search.shortfall import equalities_in_pairs


@dataclass(frozen=True)
class PartBoard:
    """The `filled` cells, of which `newest` is one. Any other holds something of its domain.

    What it makes of a test holds on every board that passes the test.
    """

    filled: frozenset[int]
    newest: int
    domains: Sequence[Values]

    def _is_known(self, node: tree.Node) -> bool:
        return tree.cells_of(node) <= self.filled

    def least(self, node: tree.Node) -> tree.Node:
        """A lower bound on the node, over the filled cells. Each term that is open counts as its least."""
        pairs, constant = tree.terms(node)
        known = []
        for weight, item in pairs:
            if self._is_known(item):
                known.append((weight, item))
            else:
                constant += min(weight * end for end in bounds(item, self.domains))
        return build.weighted(known, constant)

    def _may_be_at_most(self, left: tree.Node, right: tree.Node, less: int = 0) -> Iterator[tree.Node]:
        """What is left of `left <= right - less`, unless that can never fail."""
        excess = self.least(build.weighted([(1, left), (-1, right)], less))
        _, most = bounds(excess, self.domains)
        if most > 0:
            yield build.at_most(excess, tree.Const(0))

    def news(self, test: tree.Node) -> Iterator[tree.Node]:
        """The tests that the newest cell makes possible. Once all its cells are filled, they say it all."""
        if self.newest not in tree.cells_of(test):
            return
        match test:
            case tree.Distinct(items):
                yield from self._new_differences(items)
            case _ if self._is_known(test):
                yield test
            case tree.Equal((left, right)):
                yield from self._may_be_at_most(left, right)
                yield from self._may_be_at_most(right, left)
            case tree.AtMost(left, right):
                yield from self._may_be_at_most(left, right)
            case tree.Not(tree.AtMost(left, right)):
                yield from self._may_be_at_most(right, left, less=1)

    def _new_differences(self, items: Sequence[tree.Node]) -> Iterator[tree.Node]:
        """Each item that has just become known is none of those before it."""
        known = list(filter(self._is_known, items))
        earlier = [item for item in known if self.newest not in tree.cells_of(item)]
        for item in known:
            if self.newest in tree.cells_of(item):
                yield build.equal([build.find(earlier, item), tree.Const(len(earlier))])
                earlier.append(item)


_LEAST_DIGITS, _MOST_DIGITS = 3.7, 9  # of the number of boards. Fewer are not worth loading a kernel for
_MOST_BLANKS = 40
_MOST_VALUES = 2000
_MOST_RULE_NODES = 20_000
_NO_LIMIT = 2**62
_SPLIT_STEP = 2
_FILLS_AT_ONCE = 1024

_search = kernels.Compiled(depth_first.search_of(kernel.TREE), "the enumeration of fills")


class _Space(NamedTuple):
    order: list[int]  # of the blanks
    tests: list[tree.Node]  # over the blanks: all that the rules say, but for the groups
    groups: list[frozenset[int]]  # of cells that differ
    decided: dict[int, Row]  # the blanks that earlier ones decide, each with its equation


def _as_test(row: Row) -> tree.Node:
    pairs = [(weight, tree.Cell(cell)) for cell, weight in row.items() if cell != CONSTANT]
    return build.equal([build.weighted(pairs, row.get(CONSTANT, 0)), tree.Const(0)])


def _order(problem: FillProblem, equations: list[Row], tests: Sequence[tree.Node]) -> list[int]:
    """Those of the equations first, and then so as to complete one test, or item of a test, after another."""
    parts = chain.from_iterable(test.items if isinstance(test, tree.Distinct) else [test] for test in tests)
    in_parts = search_order([dict.fromkeys(tree.cells_of(part), 1) for part in parts])
    return list(dict.fromkeys([*search_order(equations), *in_parts, *problem.blanks]))


@fact
def _space(problem: FillProblem) -> _Space:
    whole_tests = list(equalities_in_pairs(problem))
    groups = [frozenset(tree.cells_of(test)) for test in whole_tests if cells_that_differ(test)]
    over_blanks = (problem.with_givens(test) for test in whole_tests if not cells_that_differ(test))
    tests = list(chain.from_iterable(map(tree.conjuncts, over_blanks)))
    equations = [with_givens(row, problem.givens) for row in linear_form(problem).equations]
    order = _order(problem, equations, tests)
    decided = eliminate(equations, order)
    if decided is None:
        return _Space(order, [tree.FALSE], groups, {})
    return _Space(order, tests, groups, decided)


def _is_small(problem: FillProblem) -> bool:
    blanks = problem.givens.count(None)
    count = values.size(problem.values)
    trees = [condition.test for condition in problem.conditions] + [problem.cost or tree.TRUE]
    if not 0 < blanks <= _MOST_BLANKS or count > _MOST_VALUES or not tree.is_within(trees, _MOST_RULE_NODES):
        return False
    if blanks * log10(count) < _LEAST_DIGITS or not all(problem.domains):
        return False
    taken = problem.shape.size - blanks
    choices = [count - taken - step if all_cells_differ(problem) else count for step in range(blanks)]
    digits = [log10(max(1, choice)) for choice in choices]
    if sum(digits[len(linear_form(problem).equations) :]) > _MOST_DIGITS:
        return False  # even if every equation decided a blank, so that none need be solved to see that
    space = _space(problem)
    is_free = [cell not in space.decided for cell in space.order]
    if sum(compress(digits, is_free)) > _MOST_DIGITS:
        return False
    try:
        _steps(problem)
    except Unsupported:
        return False
    return True


@fact
def _steps(problem: FillProblem) -> kernel.Steps:
    space = _space(problem)
    derived = [_as_test(row) for row in space.decided.values()]
    cost = problem.with_givens(problem.cost or tree.Const(0))
    routines = []
    for step, cell in enumerate(space.order):
        board = PartBoard(frozenset(space.order[: step + 1]), cell, problem.domains)
        complete = [test for test in derived if tree.cells_of(test) <= board.filled]
        checks = [news for test in [*complete, *space.tests] for news in board.news(test)]
        if step == 0 and (
            tree.FALSE in space.tests or any(givens_clash(problem, group) for group in space.groups)
        ):
            checks = [tree.FALSE]
        routines.append([*dict.fromkeys(check for check in checks if check != tree.TRUE), board.least(cost)])
    groups = [[number for number, group in enumerate(space.groups) if cell in group] for cell in space.order]
    return kernel.Steps(
        program=assemble(chain(*routines), problem.values),
        cells=array("i", space.order),
        first_routine=array("i", accumulate(map(len, routines), initial=0)),
        first_group=array("i", accumulate(map(len, groups), initial=0)),
        groups=array("i", chain(*groups)),
        most_cost=array("q", [_NO_LIMIT]),
    )


class _Enumeration:
    """Walks over the share `settings.part` of the fills, on so many cores. Each keeps up to `room` boards."""

    def __init__(
        self, problem: FillProblem, request: Request, meter: Meter, cores: int, room: int, stops: bool
    ) -> None:
        self._problem = problem
        self._meter = meter
        meter.wait_for(_search)
        self.steps = _steps(problem)._replace(most_cost=array("q", [_NO_LIMIT]))
        self.paths = [self._path(room, stops) for _ in range(cores)]
        length = len(self.steps.cells)
        self._walks = depth_first.start_each(self.paths, length, _SPLIT_STEP, request.settings.part)

    def _path(self, room: int, stops: bool) -> kernel.Path:
        problem = self._problem
        places = {value: place for place, value in enumerate(problem.values)}
        board = array("h", [0 if given is None else places[given] for given in problem.givens])
        groups = _space(problem).groups
        is_used = zeros("B", len(groups) * len(places))
        for number, group in enumerate(groups):
            for cell in group:
                if problem.givens[cell] is not None:
                    is_used[number * len(places) + board[cell]] = 1
        slots, items = room_for(self.steps.program)
        fills = zeros("h", room * len(board))
        return kernel.Path(board, zeros("i", len(board)), is_used, slots, items, fills, stops, zeros("q", 2))

    def __iter__(self) -> Iterator[tuple[kernel.Path, tuple[int, ...]]]:
        """Each board that a path has kept, with that path."""
        tiles = self.steps.program.tiles
        size = self._problem.shape.size
        walks = depth_first.Walks(_search.given(self.steps), self._walks)
        for _ in walks.rounds(self._meter, nodes_a_step=500):
            for path in self.paths:
                for first in range(0, path.totals[WRITTEN], size):
                    yield path, tuple(tiles[place] for place in path.fills[first : first + size])
                path.totals[WRITTEN] = 0


def solve(problem: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """A fill, and then cheaper ones until none is left."""
    search = _Enumeration(problem, request, meter, request.budget.cores, room=1, stops=True)
    if problem.cost is not None:
        yield Bound(bounds(problem.cost, problem.domains)[0])
    best = None
    for _, board in search:
        cost = problem.cost_of(board)
        if cost is None:
            yield Fill(board)
            return
        if best is None or cost < best:
            best = cost
            search.steps.most_cost[0] = cost - 1
            yield Fill(board)
    yield NO_FILL if best is None else Bound(best)


def fills(problem: FillProblem, request: Request, meter: Meter) -> Iterator[tuple[int, ...]]:
    """It keeps to one core, so that their order is the same on every machine."""
    search = _Enumeration(problem, request, meter, cores=1, room=_FILLS_AT_ONCE, stops=True)
    return (board for _, board in search)


def list_answers(problem: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Every fill."""
    return listed(map(Fill, fills(problem, request, meter)))


def count(problem: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """Tallies that add up to the fills in the share `settings.part`."""
    for path, example in _Enumeration(problem, request, meter, request.budget.cores, room=1, stops=False):
        yield Tally(path.totals[FILLS], example)
        path.totals[FILLS] = 0
    yield Complete()


def _outlook(problem: FillProblem, request: Request) -> Outlook:
    """Only with a cost, whose bound it has at every step, does it beat the counter."""
    return Outlook.SURE if problem.cost is not None else Outlook.FAIR


ENGINE = Engine(
    solve=solve,
    list_answers=list_answers,
    count=count,
    needs=[Need(_is_small, "it needs few blanks and few values")],
    relies_on=[totals.NAME],
    outlook=_outlook,
    outdone_by=["lo-shu"],
)
