"""Guards, costs, `always` and moves of several cycles, on the direct searches, against a plain Dijkstra."""

from collections import Counter
from itertools import permutations

import pytest

import gridproof
from tests import oracle
from tests.drawing import seeds
from tests.mixed import mixed_puzzle
from tests.support import census_sizes, ground, solve_here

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
            sizes = census_sizes(problem)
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


# The far swap costs as much as two near ones. Either way brings the 1 to the end, but on another board.
SHORTCUT = gridproof.Puzzle(
    board=[[1, 2, 3]],
    moves={"far": ["r1c1", "r1c3"], "x": ["r1c1", "r1c2"], "y": ["r1c2", "r1c3"]},
    move_cost="2 if move == 'far' else 1",
    target=[[None, None, 1]],
)


@pytest.mark.parametrize("backend", ["auto", "direct", "cpsat", "sat"])
def test_final_boards_keep_to_the_limit_on_moves(backend):
    assert gridproof.list(SHORTCUT, backend=backend, max_moves=1).boards == [[[3, 2, 1]]]
    assert gridproof.solve(SHORTCUT, backend=backend, max_moves=1, unique=True).unique
    assert sorted(gridproof.list(SHORTCUT, backend=backend, max_moves=2).boards) == [[[2, 3, 1]], [[3, 2, 1]]]


@pytest.mark.parametrize("claim", [{"count": True}, {"unique": True}])
def test_a_claim_that_needs_the_limit_on_moves_is_not_certified(claim, tmp_path):
    result = gridproof.prove(SHORTCUT, output=tmp_path / "c.zip", max_moves=1, **claim)
    assert (result.status, result.certificate) == ("unknown", None) and "--max-moves" in result.reason
    assert gridproof.prove(SHORTCUT, output=tmp_path / "c.zip", max_moves=2, count=True).count == 2
