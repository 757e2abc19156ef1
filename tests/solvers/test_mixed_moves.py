"""Guards, costs, `always` and moves of several cycles, on the direct searches, against a plain Dijkstra."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest

import gridproof
from gridproof.models.findings import Plan
from gridproof.models.moves import effect_of
from gridproof.models.reductions.arguments import lower_bound
from gridproof.solvers.method import Yields
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search import census
from gridproof.solvers.search.plans import DepthFirst
from gridproof.solvers.special.swaps import exact as swap_search
from tests import oracle
from tests.drawing import seeds
from tests.mixed import mixed_puzzle
from tests.support import findings_here, ground, list_here, solve_here

FEATURES = "guard", "move_cost", "always", "forbid"


@pytest.fixture(scope="module")
def draws():
    return [
        (keys, board, optimum, ground(keys, board)) for keys, board, optimum in map(mixed_puzzle, seeds(240))
    ]


def test_the_draws_mix_the_features(draws):
    pairs = Counter(pair for keys, *_ in draws for pair in permutations(set(keys) & set(FEATURES), 2))
    assert len(pairs) == 12 and min(pairs.values()) >= 3
    assert sum(any(len(move.cycles) > 1 for move in problem.moves) for *_, problem in draws) > 15
    assert sum(optimum is None for _, _, optimum, _ in draws) > 8


@pytest.mark.parametrize("plain", [False, True])
def test_the_optimum(draws, plain):
    for keys, board, optimum, problem in draws:
        result = solve_here("direct", problem, plain=plain)
        assert (result.status, result.cost) == ("impossible" if optimum is None else "optimal", optimum), keys
        assert (
            optimum is None
            or oracle.cost_of(keys, board, result.moves) == optimum >= lower_bound(problem).cost
        )


def test_the_final_boards_and_the_plans(draws):
    several = 0
    for keys, board, optimum, problem in draws:
        if optimum is None or optimum > 12:
            continue
        assert set(list_here("direct", problem, optimum=optimum)) == oracle.nearest_goals(keys, board)[1], (
            keys
        )
        first_names = {effect_of(move): move.name for move in problem.moves}
        expected = {
            tuple(first_names[effect_of(problem.allowed[name])] for name in plan)
            for plan in oracle.optimal_plans(keys, board)
        }
        findings = findings_here("direct", problem, Options(optimum=optimum), Yields.PLANS)
        assert sorted(found.moves for found in findings if isinstance(found, Plan)) == sorted(expected), keys
        several += len(expected) > 1
    assert several > 50


def test_the_ordered_depth_first_search_misses_no_goal(draws):
    searched = 0
    for keys, board, optimum, problem in draws:
        if optimum and not problem.costs:
            plans = DepthFirst(problem, (), Meter(None)).plans(optimum)
            assert {oracle.replay(keys, board, plan) for plan in plans} == oracle.nearest_goals(keys, board)[
                1
            ]
            searched += problem.is_restricted
    assert searched > 25


def cheapest_within(keys, board, length):
    allowed, costs, best = oracle.moves(keys, len(board), len(board[0])), {oracle.flat(board): 0}, []
    for _ in range(length + 1):
        best += [cost for cells, cost in costs.items() if oracle.is_goal(keys, cells, board)]
        steps = [
            (cost + price, after)
            for cells, cost in costs.items()
            for _, price, after in oracle.steps(keys, cells, allowed, board)
        ]
        costs = {after: cost for cost, after in sorted(steps, reverse=True)}
    return min(best, default=None)


def test_a_limit_on_moves_is_no_limit_on_cost(draws):
    outcomes = Counter()
    for keys, board, optimum, problem in draws:
        if optimum and problem.costs:
            result = solve_here("direct", problem, max_moves=2)
            assert result.cost == cheapest_within(keys, board, 2) and result.lower_bound <= optimum
            assert (result.status == "optimal") == (result.cost == optimum)
            outcomes[result.status] += 1
    assert outcomes["optimal"] > 20 and outcomes["unknown"] > 20


def test_the_census(draws):
    counted = 0
    for keys, board, _, problem in draws:
        if problem.shape.size <= 4:
            starts = set(permutations(oracle.flat(board)))
            optima = Counter(oracle.nearest_goals(keys, board, start)[0] for start in starts)
            del optima[None]
            sizes = census.layers(problem, Options(workers=1)).sizes
            assert sizes == [optima[cost] for cost in range(max(optima, default=-1) + 1)], keys
            counted += not problem.has_plain_moves
    assert counted > 60


def test_the_cheapest_plan_may_be_longer_than_the_shortest():
    """Borrowing the 1 costs 7 + 8 + 10 + 9 + 7. Three swaps within the cycle cost at least 13 + 15 + 14."""
    puzzle = gridproof.Puzzle(moves="swap-any", target="sorted", move_cost="a + b")
    cheapest = gridproof.solve(puzzle, [[1, 8, 9, 7, 6]])
    assert (cheapest.status, cheapest.cost, len(cheapest.moves)) == ("optimal", 41, 5)
    shortest = gridproof.solve(puzzle, [[1, 8, 9, 7, 6]], max_moves=3, backend="direct")
    assert (shortest.status, shortest.cost, shortest.lower_bound) == ("solved", 42, 41)


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"moves": {"F": ["r1c1", "r1c2", "r1c1"]}}, "move 'F': .*r1c1 stands twice"),
        ({"moves": {"F": [["r1c1", "r1c2"], ["r2c1", "r3c1"]]}}, "move 'F': r3c1 is off the 2x2 board"),
        ({"moves": {"F": [["r1c1", "r1c2"], []]}}, "move 'F': a cycle must list two or more"),
        (
            {"moves": {"F": ["r1c1", "r1c2"], "F'": ["r2c1", "r2c2"]}, "inverses": True},
            "move 'F': its inverse",
        ),
        (
            {"moves": "swap", "move_cost": "a - b"},
            "move_cost: the move r1c1-r1c2 costs -3 on the tiles 1 and 4",
        ),
        ({"moves": "shift", "move_cost": "0 if move == 'D2' else 1"}, "move_cost: the move D2 costs 0"),
        (
            {"moves": "turn", "guard": "a == 1"},
            "guard, for the move cw-r1c1: a is only for a move of two cells",
        ),
        ({"moves": "swap", "guard": "move == a"}, "the text 'r1c1-r1c2' meets a number"),
        ({"moves": "swap", "forbid": ["r3c1"]}, "forbid: r3c1 is off"),
        ({"moves": ["swap", "twist"]}, "unknown kind of moves 'twist'"),
    ],
)
def test_bad_moves_are_named(keys, words):
    with pytest.raises(gridproof.InputError, match=words):
        gridproof.solve(gridproof.Puzzle(**keys, target="sorted"), "2 1\n3 4")


@pytest.mark.parametrize("seed", seeds(3))
def test_the_compiled_search_for_cheap_swaps(seed, monkeypatch):
    """The brief search that comes first is cut short, so that the kernel must find the optimum."""
    monkeypatch.setattr(swap_search, "_BRIEF_EFFORT", 1)
    random, longer = Random(seed), 0
    for _ in range(15):
        tiles = random.sample(range(1, 10), 6)
        goal = random.sample(tiles, 6)
        rules = [f"sum(cols[{at}]) % 4 == {(goal[at] + goal[at + 3]) % 4}" for at in range(3)]
        rules.append(f"sum(rows[0]) % 4 == {sum(goal[:3]) % 4}")
        keys = {
            "moves": "swap",
            "rules": rules,
            "move_cost": random.choice(["a * b", "a", "abs(a - b) ** 2"]),
        }
        board = [tiles[:3], tiles[3:]]
        problem = ground(keys, board)
        assert swap_search.FITS.holds(problem)
        result = solve_here("direct", problem)
        assert (result.status, result.cost) == ("optimal", oracle.nearest_goals(keys, board)[0]), keys
        longer += len(result.moves) > oracle.nearest_goals({"moves": "swap", "rules": rules}, board)[0]
    assert longer >= 1
