"""ends@1 and cycles@1, the models with no time in them, against brute force."""

from itertools import permutations
from random import Random

import pytest

from gridproof.models.findings import Bound, Plan
from gridproof.models.reductions import cycles, ends
from gridproof.solvers.backends import routes
from gridproof.solvers.backends.cpsat.findings import solve_by_route
from gridproof.solvers.backends.sat import findings as sat
from gridproof.solvers.moves.exact import goal_search
from gridproof.solvers.schedule.meter import Meter
from tests import oracle
from tests.drawing import seeds
from tests.models.draws import Draw, draws, needing_moves
from tests.models.structured import equal_sums_puzzle, line_sum_puzzle, target_puzzle
from tests.support import asked, solve_here

COSTS = ["a + b + 3", "1 + abs(a - b)", "1 + a * a * b * b", "2 + max(a, b)", "7 - (a == b) - (a + b) % 3"]
NO_CLIQUES = {
    "a swap is missing": {"forbid": ["r1c1-r1c3"]},
    "a cost": {"move_cost": "a + b"},
    "a guard": {"guard": "a + b != 4"},
    "a rule for every board": {"always": ["r1c1 != 2"]},
    "neighbours": {"moves": "swap"},
}


def _changed(some, **keys):
    return [Draw({**draw.keys, **keys}, draw.board) for draw in some]


@pytest.mark.parametrize("cost", COSTS)
def test_no_swap_costs_less_than_its_tiles_weigh(cost):
    for seed in seeds(20):
        tiles = Random(seed).choices(range(6), k=4)
        weights, scale = ends.find_weights(
            Draw({"moves": "swap", "move_cost": cost, "target": [tiles]}, [tiles]).problem
        )
        for a, b in permutations(tiles, 2):
            assert 0 <= weights[a] <= weights[a] + weights[b] <= scale * eval(cost, {"a": a, "b": b})


def test_under_a_plus_b_a_tile_weighs_its_value():
    keys = {"moves": "swap", "move_cost": "a + b", "target": "sorted"}
    weights, scale = ends.find_weights(Draw(keys, [[4, 1, 9]]).problem)
    assert {tile: weight / scale for tile, weight in weights.items()} == {1: 1, 4: 4, 9: 9}


@pytest.mark.parametrize(
    "moves, cost", [*(("swap", cost) for cost in COSTS[:4]), ("shift", None), ("cycles", "2")]
)
def test_goal_by_goal_the_bounds_rise_to_the_optimum(moves, cost):
    some = draws(line_sum_puzzle, 8, moves=moves, shapes=((2, 2), (2, 3)))
    reached = needing_moves(_changed(some, move_cost=cost) if cost else some)
    for draw in reached:
        findings = list(solve_by_route(draw.problem, asked(workers=1), Meter()))
        costs = [
            oracle.cost_of(draw.keys, draw.board, each.moves) for each in findings if isinstance(each, Plan)
        ]
        assert min(costs) == max(each.cost for each in findings if isinstance(each, Bound)) == draw.optimum, (
            draw
        )
    assert len(reached) >= 3


@pytest.mark.parametrize(
    "generator, options",
    [
        (target_puzzle, {}),
        (target_puzzle, {"tiles": "repeated"}),
        (target_puzzle, {"tiles": "two zeros", "blanks": 2}),
        (line_sum_puzzle, {}),
    ],
)
def test_cycles_give_the_optimum(generator, options):
    reached = needing_moves(draws(generator, 14, moves="swap-any", **options))
    for draw in reached:
        assert cycles.applies(draw.problem)
        result = solve_here("cpsat", draw.problem)
        assert (result.status, result.cost) == ("optimal", draw.optimum), draw
    assert len(reached) >= 8


def test_a_list_of_the_goals_gives_the_optimum():
    some = draws(equal_sums_puzzle, 20, rule="equal(sum(row) for row in rows)", kind="swap")
    reached = needing_moves(_changed(some, moves="swap-any"))
    for draw in reached:
        *_, plan, bound = goal_search.solve(draw.problem, asked(), Meter())
        assert oracle.cost_of(draw.keys, draw.board, plan.moves) == bound.cost == draw.optimum, draw
    assert len(reached) >= 8


def test_swaps_within_each_row_are_counted_row_by_row():
    rows = [[f"r{row}c{column}" for column in (1, 2, 3)] for row in (1, 2)]
    moves = {f"{a}-{b}": [a, b] for row in rows for a, b in permutations(row, 2) if a < b}
    draw = Draw({"moves": moves, "target": [[1, 2, 2], [2, 1, 3]]}, [[2, 2, 1], [3, 2, 1]])
    assert cycles.applies(draw.problem) and solve_here("cpsat", draw.problem).cost == draw.optimum == 3


@pytest.mark.parametrize("miss", NO_CLIQUES)
def test_a_near_miss_is_not_counted_by_cycles(miss):
    draw = Draw({"moves": "swap-any", "target": [[1, 2, 3]], **NO_CLIQUES[miss]}, [[3, 2, 1]])
    assert not cycles.applies(draw.problem)
    assert solve_here("cpsat", draw.problem).cost == draw.optimum


@pytest.mark.parametrize("moves", ["swap", "shift", "swap-king"])
def test_stages_of_one_tile_reach_the_target(moves, monkeypatch):
    monkeypatch.setattr(routes, "_MOST_MOVES_OF_A_STAGE", 0)
    reached = needing_moves(draws(target_puzzle, 8, moves=moves, shapes=((2, 3),), tiles="two zeros"))
    for draw in reached:
        [plan] = sat.solve_by_route(draw.problem, asked(), Meter())
        assert oracle.solves(draw.keys, draw.board, plan.moves), draw
    assert len(reached) >= 6
