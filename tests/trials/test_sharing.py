"""Every search that shares its work covers each leaf just once, also while its bound falls."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import chain, islice, product
from random import Random
from types import SimpleNamespace

import pytest

from gridproof.counting import parts
from gridproof.models.reductions.classes import merge_classes
from gridproof.runtime.clock import Clock
from gridproof.solvers.fill import enumeration
from gridproof.solvers.fill.sums import counter
from gridproof.solvers.fill.sums.linear_fill import as_linear_fill
from gridproof.solvers.moves.exact import pattern_search as exact
from gridproof.solvers.moves.exact.pattern_search_kernel import COST, IDLE, MOVE
from gridproof.solvers.moves.shifts import exact as shift_search
from gridproof.solvers.moves.swaps import exact as swap_search
from gridproof.solvers.request import AUTO
from gridproof.solvers.schedule.meter import Meter, OutOfEffort
from gridproof.solvers.search import depth_first
from gridproof.solving.search import Search
from tests import oracle
from tests.drawing import seeds
from tests.support import asked, ground
from tests.trials.families import shared_cases
from tests.trials.judging import WORKERS

_NODES_A_ROUND = 7


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    monkeypatch.setattr(depth_first, "BRIEF", 2)
    monkeypatch.setattr(enumeration, "_LEAST_DIGITS", 0)
    monkeypatch.setattr(depth_first, "ROUND", _NODES_A_ROUND)


def some(is_fill, is_wanted, count=20):
    """So many of the shared cases that have answers."""
    cases = islice(shared_cases(is_fill), 100 * len(seeds(count)))
    able = (case for case in cases if case.problem and not case.is_large)
    chosen = list(islice((case for case in able if is_wanted(case) and case.answers), len(seeds(count))))
    assert len(chosen) == len(seeds(count))
    return chosen


def require_each_once(found, needed):
    assert set(found) >= set(needed) and len(set(found)) == len(found)


def _digit_tree(limit):
    """Strings of digits, of which those that add up to more than the limit are pruned."""

    def expand(tables, path, depth, left):
        path.untried[depth:] = [list(range(4))]

    def next_child(tables, path, depth):
        path.untried[depth] = [digit for digit in path.untried[depth] if sum(path.digits) + digit <= limit[0]]
        return path.untried[depth].pop() if path.untried[depth] else depth_first.NO_CHILD

    def enter(tables, path, depth, digit):
        path.digits.append(digit)

    def leave(tables, path, depth):
        path.digits.pop()

    return depth_first.Tree(expand, next_child, enter, leave, lambda tables, path: True)


@pytest.mark.parametrize("workers, split", list(product(WORKERS, range(5))))
def test_any_tree(workers, split):
    limit = [12]
    search = partial(depth_first.search_of(_digit_tree(limit)), None)
    paths = [SimpleNamespace(digits=[], untried=[]) for _ in range(workers)]
    walks = [depth_first.start(path, 4, split, part, workers) for part, path in enumerate(paths)]
    found = []
    for path in depth_first.Walks(search, walks).finds(Meter()):
        found.append(tuple(path.digits))
        limit[0] = max(5, limit[0] - 1)
    require_each_once(found, [digits for digits in product(range(4), repeat=4) if sum(digits) <= 5])
    assert len(found) < 4**4 / 2


@pytest.mark.parametrize("workers", WORKERS)
def test_the_enumeration_of_fills(workers):
    pruned = 0
    for case in some(True, lambda case: case.problem.cost and enumeration._is_small(replace(case.problem))):
        costs = sorted(case.answers.values())
        floor = costs[len(costs) // 4]
        search = enumeration._Enumeration(case.problem, asked(), Meter(), workers, room=1, stops=True)
        found = []
        for _, board in search:
            found.append(case.cells(board))
            search.steps.most_cost[0] = max(
                floor, min(search.steps.most_cost[0], case.answers[found[-1]]) - 1
            )
        require_each_once(found, [cells for cells, cost in case.answers.items() if cost <= floor])
        pruned += len(found) < len(costs)
    assert pruned >= 5


@pytest.mark.parametrize("workers", WORKERS)
def test_the_counter(workers):
    for case in some(True, lambda case: as_linear_fill(case.problem) and len(case.answers) > 5):
        search = counter.Counter(case.problem, by_symmetry=False)
        batches = search.fills(asked(workers=workers), Meter(), is_one_enough=True)
        found = map(case.cells, chain.from_iterable(batches))
        assert Counter(found) == Counter(list(case.answers))


def _is_short(case):
    return case.optimum and case.optimum <= 5


def _plans_of_a_pass(case, workers, first_limit, last_limit):
    """Each plan with its cost. Every find lowers the limit by one."""
    search = exact.PatternSearch(case.problem, workers, Meter())
    search._raise_bound(first_limit)
    first_limit = search.bound
    moves = merge_classes(case.problem).moves
    found = []
    for path in search._begin_pass(None).finds(Meter()):
        nodes = path.chosen[1 : search._length + 1]
        plan = tuple(moves[path.nodes[node + MOVE]].name for node in nodes if path.nodes[node + MOVE] != IDLE)
        found.append((plan, path.nodes[nodes[-1] + COST]))
        search._falling_limit[0] = max(last_limit, search._falling_limit[0] - 1)
    return found


@pytest.mark.parametrize("workers", WORKERS[1:])
def test_the_search_for_any_moves(workers):
    several = 0
    for case in some(False, lambda case: exact._fits(case.problem) and _is_short(case)):
        floor = case.optimum + 1
        alone = [(plan, cost) for plan, cost in _plans_of_a_pass(case, 1, floor, floor) if cost <= floor]
        assert all(oracle.cost_of(case.keys, case.board, plan) == cost for plan, cost in alone) and alone
        require_each_once(_plans_of_a_pass(case, workers, floor + 2, floor), alone)
        several += len(alone) > 2
    assert several >= 5


def _has_a_small_tree(case):
    if case.problem.costs or not _is_short(case):
        return False
    return len(case.problem.moves) ** case.optimum <= 300_000


def _swap_leaves(case, workers):
    search = swap_search.SwapSearch(merge_classes(case.problem), workers)
    return Counter(search.plans(case.optimum + 2, Meter(None)))


def _shift_leaves(case, workers):
    search = shift_search.ShiftSearch(case.problem, workers)
    return Counter(search.plans(case.optimum + 2, Meter(None)))


@pytest.mark.parametrize(
    "leaves, fits",
    [
        (_swap_leaves, swap_search._fits),
        (_shift_leaves, lambda problem: not problem.tests and shift_search._fits(problem)),
    ],
    ids=["swaps", "shifts"],
)
def test_the_searches_of_one_length(leaves, fits):
    """Their bound is the length, which stays as it is. Two moves past the optimum, they have many leaves."""
    total = 0
    for case in some(False, lambda case: fits(case.problem) and _has_a_small_tree(case)):
        alone = leaves(case, 1)
        assert all(oracle.solves(case.keys, case.board, plan) for plan in alone)
        assert all(leaves(case, workers) == alone for workers in WORKERS[1:])
        total += alone.total()
    assert total >= 100


def test_the_slices_of_a_count_share_no_fill_and_miss_none():
    for seed, case in enumerate(some(True, lambda case: len(case.answers) > 5, count=40)):
        slices = parts.narrowings(case.problem, Random(seed).choice([2, 3, 7, 32]))
        narrowed = [parts._narrowed(case.problem, part) for part in slices]
        for board in map(case.codes, case.answers):
            keeping = [each for each in narrowed if all(g in (None, t) for g, t in zip(each.givens, board))]
            assert sum(not each.broken_condition(board) for each in keeping) == 1


class _Here:
    """Stands for a cluster, and runs its jobs in this process, last first."""

    capacity = 1

    def run(self, jobs, clock):
        for job in reversed(list(jobs)):
            yield job, job.function(*job.arguments)


@pytest.mark.parametrize("backend", [AUTO, "sat"])
def test_a_count_in_parts(backend):
    """`auto` gives each part a share of one tree, and `sat` a slice of the values."""
    for case in some(True, lambda case: as_linear_fill(case.problem) and 5 < len(case.answers) < 99, count=4):
        search = Search(asked(backend=backend, clock=Clock(600)))
        assert parts._count_on(_Here(), case.problem, search, False, None).count == len(case.answers)


def test_an_effort_ends_a_row_of_searches_that_each_take_one_round():
    keys = {"moves": "swap", "forbid": ["r1c2-r1c3"], "move_cost": "1 + (a + b) % 2"}
    keys["rules"] = ["(r1c1 * r1c3 + 3 * r1c4) % 2 == 1", "(r1c1 + r1c2) % 2 == 0"]
    search = swap_search.SwapSearch(merge_classes(ground(keys, [[0, -1, -2, 6]])), 1)
    meter = Meter(100)
    with pytest.raises(OutOfEffort):
        for length in range(1, 200):
            assert search.find(length, meter) is None
