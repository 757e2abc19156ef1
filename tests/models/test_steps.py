"""The steps that make cells and state the goal, and whole recipes, against brute force."""

import pytest
from pysat.solvers import Solver

from gridproof.models.cnf.encoding import StepRefused
from gridproof.models.cnf.formula import Formula
from gridproof.models.cnf.recipe import choose_recipe, encode
from gridproof.models.reductions import EVERY
from tests import oracle
from tests.drawing import fill_puzzle, move_puzzle
from tests.models.draws import Draw, check_optimum, draws, encoded_boards, is_satisfiable, solvable
from tests.models.structured import layout_puzzle, stock_puzzle, target_puzzle
from tests.support import HARDEST_SANSU, ground

SANSU = {"moves": "swap", "rules": ["all(sum(line) % 3 == 0 for line in lines)"]}


@pytest.mark.parametrize("generator", [fill_puzzle, stock_puzzle])
def test_the_models_of_a_fill_are_its_answers(generator):
    answered = 0
    for draw in draws(generator, 60):
        fills = set(draw.finished_boards)
        assert encoded_boards(draw.problem, None, ["fill@1", "rules@1"]) == fills, draw
        if fills:
            answered += 1
    assert answered >= 20


@pytest.mark.parametrize("values", ["range(1025)", "range(-700, 1349)", "range(-3000, 3001, 3)"])
def test_a_blank_in_bits_takes_its_values_up_to_both_ends(values):
    listed = oracle.value_of(values, [0], 1)
    near_an_end = f"cells[0] < {listed[3]} or cells[0] > {listed[-4]}"
    draw = Draw({"values": values, "rules": [near_an_end]}, [[None]])
    assert encoded_boards(draw.problem, None, ["fill@1", "rules@1"]) == set(draw.finished_boards)


def test_a_cost_limit_keeps_just_the_fills_within_it():
    recipe = ["fill@1", "rules@1", "cost@1"]
    reached = [draw for draw in draws(fill_puzzle, 60) if "minimize" in draw.keys and draw.finished_boards]
    for draw in reached:
        optimum = min(draw.finished_boards.values())
        cheapest = {cells for cells, cost in draw.finished_boards.items() if cost == optimum}
        assert encoded_boards(draw.problem, optimum, recipe) == cheapest, draw
        assert not is_satisfiable(draw.problem, optimum - 1, recipe), draw
        above_all = max(draw.finished_boards.values()) + 1
        assert encoded_boards(draw.problem, above_all, recipe) == set(draw.finished_boards), draw
    assert len(reached) >= 12


@pytest.mark.parametrize(
    "options", [{}, {"moves": "cycles"}, {"moves": "shift", "tiles": "repeated"}, {"guard": "a < b - 1"}]
)
def test_the_last_layer_holds_the_boards_within_the_horizon(options):
    for draw in draws(target_puzzle, 5, **options):
        for horizon in range(3):
            boards = oracle.boards_within(draw.keys, draw.board, horizon)
            assert encoded_boards(draw.problem, horizon, ["layers@1"]) == boards, draw


@pytest.mark.parametrize("tiles", ["distinct", "two zeros", "repeated"])
def test_the_models_of_an_arrangement_are_the_goals_in_any_order_of_the_tiles(tiles):
    some = draws(layout_puzzle, 40, tiles=tiles)
    for draw in some:
        boards = encoded_boards(draw.problem, None, ["arrangement@1", "fill@1", "rules@1"])
        assert boards == draw.finished_boards, draw
    possible = sum(1 for draw in some if draw.finished_boards)
    assert possible >= 20
    assert len(some) - possible >= 6


def test_the_chosen_recipes_keep_the_optimum_on_puzzles_of_no_set_form():
    reached = solvable(draws(move_puzzle, 60))
    for draw in reached:
        problem = draw.problem
        assert is_satisfiable(problem, None, choose_recipe(problem, None)), draw
        for choice in {}, {"without": EVERY}, {"listing": True}:
            check_optimum(draw, choose_recipe(problem, draw.optimum, **choice), slacks=[0])
    assert len(reached) >= 40


@pytest.mark.parametrize(
    "recipe",
    [
        ["layers@1", "parity@1"],
        ["layers@1", "distance@1"],
        ["order@1"],
        ["tracks@1"],
        ["waves@1", "order@1"],
        ["layers@1", "waves@1"],
        ["layers@1", "arcs@1"],
        ["layers@1", "classes@1"],
        ["layers@1", "arrangement@1"],
        ["fill@1"],
        ["x@1"],
    ],
)
def test_a_step_that_does_not_apply_is_refused(recipe):
    with pytest.raises(StepRefused):
        encode(ground(SANSU, HARDEST_SANSU), 3, recipe)


def test_a_horizon_cannot_stand_for_impossibility():
    with pytest.raises(StepRefused, match="cannot show"):
        encode(ground(SANSU, HARDEST_SANSU), None, ["layers@1", "rules@1"])


@pytest.mark.parametrize(
    "size, limit, models", [(5, 2, 16), (4, 0, 1), (3, 5, 8), (3, -1, 0), (30, None, 31)]
)
def test_counters_have_the_right_number_of_models(size, limit, models):
    formula = Formula()
    literals = [formula.new("x") for _ in range(size)]
    formula.at_most_one(literals) if limit is None else formula.at_most(limit, literals)
    with Solver(bootstrap_with=[*formula.clauses, *([x, -x] for x in literals)]) as solver:
        assert sum(1 for _ in solver.enum_models()) == models
