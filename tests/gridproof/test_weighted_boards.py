"""`generate`, `batch`, `crosscheck` and pictures, on puzzles with cycles, guards, costs and `always`."""

import json
from itertools import permutations
from random import Random

import pytest

import gridproof
from gridproof.crosschecking.samples import all_boards
from gridproof.generating.walks import walk_back
from tests import oracle
from tests.gridproof.test_pictures import texts
from tests.gridproof.test_returned import REMOTE, plant, with_keys
from tests.mixed import mixed_puzzle
from tests.support import ground

WEIGHTED = {"moves": "swap", "target": "sorted", "move_cost": "a + b"}


def test_a_walk_back_can_be_played_forwards_within_its_budget():
    restricted = 0
    for seed in range(120):
        keys, model, _ = mixed_puzzle(seed)
        problem = ground(keys, model)
        if "start" in str(keys):
            continue
        board = list(problem.start)
        plan = walk_back(problem, board, 5, Random(seed), budget=9)
        back_to_model = keys | {"target": model, "rules": []}
        assert oracle.cost_of(back_to_model, problem.rows(board), plan) <= 9
        restricted += problem.is_restricted and len(plan) > 1
    assert restricted > 15


@pytest.mark.parametrize(
    "seed", [seed for seed in range(1, 12) if seed != 6 and "start" not in str(mixed_puzzle(seed)[0])]
)
def test_boards_lie_at_the_cost_that_was_asked(seed):
    keys, model, optimum = mixed_puzzle(seed)
    for options in {}, {"scramble": 3}, {"distance": optimum}:
        board = gridproof.generate(gridproof.Puzzle(**keys), model, seed=seed, **options).board
        cost, _ = oracle.nearest_goals(keys, board)
        assert cost is not None and cost == options.get("distance", cost)


def test_a_cost_is_climbed_to_where_the_boards_are_too_many_for_a_census():
    keys = {"moves": "turn", "target": "sorted", "move_cost": "2 + moved[0] % 2", "always": ["cells[0] < 6"]}
    board = gridproof.generate(gridproof.Puzzle(**keys), size="3x4", distance=7).board
    assert oracle.nearest_goals(keys, board)[0] == 7


def test_a_goal_is_chosen_that_a_move_may_end_on():
    keys = {"moves": "swap", "rules": ["cells[3] == 4"], "always": ["cells[0] == 2"]}
    for made in gridproof.generate(gridproof.Puzzle(**keys), size=2, scramble=1, count=4):
        assert oracle.nearest_goals(keys, made.board)[0] == 1


@pytest.mark.parametrize(
    "more",
    [
        {"move_cost": "1 + (a > 2) + 2 * (b > 2)"},
        {"guard": "moved[0] != 3"},
        {"always": ["cells[1] != 3"]},
        {"always": ["cells[1] != start[0]"]},
    ],
)
def test_a_batch_shares_no_answer_between_boards_that_a_move_tells_apart(more):
    keys = {"moves": "swap", "rules": ["cells[0] % 2 == 0", "cells[1] % 2 == 1", "cells[2] % 2 == 1"], **more}
    boards = [[list(tiles)] for tiles in permutations([1, 2, 3, 5])]
    results = gridproof.batch(gridproof.Puzzle(**keys), boards, workers=1)
    assert [result.cost for result in results] == [oracle.nearest_goals(keys, board)[0] for board in boards]


@pytest.mark.parametrize("keys, code", [({}, 0), ({"cost": 1, "lower_bound": 1}, 4)])
def test_a_cluster_must_return_the_cost_and_not_the_length(keys, code, monkeypatch, cli):
    plant(monkeypatch, with_keys(**keys))
    board = json.dumps({"board": [[1, 3, 2]]})
    assert cli("batch", "swapgame", "b", "--move-cost", "a + b", *REMOTE, b=board)[0] == code


def test_crosscheck_tallies_costs():
    """Each pair of tiles swaps once, for 3 + 4 + 5."""
    report = gridproof.crosscheck(gridproof.Puzzle(**WEIGHTED), [[3, 2, 1]])
    assert report.agree and report.compared == 1 and report.distances == [0] * 12 + [1]


def test_no_tiles_are_alike_to_a_rule_that_names_the_start():
    problem = ground({"moves": "swap", "rules": ["cells[0] != start[0]"]}, [[1, 2, 3]])
    assert len(list(all_boards(problem, names_start=True))) == 6


def test_a_picture_gives_each_cost_and_the_total():
    drawn = texts(gridproof.solve(gridproof.Puzzle(**WEIGHTED), [[3, 1, 2]])._repr_svg_())
    assert [text for text in drawn if "total" in text] == ["cost 4, total 4", "cost 5, total 9"]


def test_a_chart_of_costs_leaves_out_the_gaps():
    drawn = texts(gridproof.census(gridproof.Puzzle(**WEIGHTED), [[1, 2]])._repr_svg_())
    assert drawn == ["Boards by the least cost that solves them", "0", "1", "3", "1"]


def test_there_is_no_census_if_always_names_start():
    puzzle = gridproof.Puzzle(moves="swap", target="sorted", always=["cells[0] == start[0]"])
    with pytest.raises(gridproof.InputError, match="`always` names `start`"):
        gridproof.census(puzzle, size="2x2")


@pytest.mark.parametrize(
    "keys", [WEIGHTED, {"moves": "swap", "target": "sorted", "always": ["cells[0] < 4"]}]
)
def test_an_answer_that_shows_only_its_board_is_told_to_list_its_moves(keys):
    judgement = gridproof.check(gridproof.Puzzle(**keys), [[2, 1], [3, 4]], "3\n1 2\n3 4\n")
    assert judgement.verdict == "invalid"
    assert "lists its moves" in judgement.reason
