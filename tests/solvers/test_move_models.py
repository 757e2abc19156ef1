"""Both models against Dijkstra's algorithm, on puzzles that mix cycles, guards, costs and `always`."""

import pytest
from ortools.sat.python import cp_model
from pysat.formula import CNF
from pysat.solvers import Solver

import gridproof
from gridproof.models.errors import InputError
from gridproof.models.findings import Complete, Plan
from gridproof.solvers.method import Yields
from gridproof.solvers.options import Options
from tests import oracle
from tests.drawing import seeds
from tests.mixed import with_each_feature
from tests.support import findings_here, ground, list_here, solve_here

MODELS = ["cpsat", "sat"]
DEAREST = 6  # dearer draws take most of the time

# The shortest plans have 3 swaps, and the cheapest has 5.
LONGER_IS_CHEAPER = {"moves": "swap-any", "target": "sorted", "move_cost": "a + b"}
LINE = [[1, 8, 9, 7, 6]]


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("backend", MODELS)
def test_optimum_final_boards_and_plans(backend, plain):
    for keys, board, optimum in with_each_feature(len(seeds(2 if plain else 4)), DEAREST):
        problem = ground(keys, board)
        result = solve_here(backend, problem, plain=plain)
        assert (result.status, result.cost) == ("optimal", optimum), (keys, board)
        assert oracle.cost_of(keys, board, result.moves) == optimum, (keys, board)

        _, goals = oracle.nearest_goals(keys, board)
        assert set(list_here(backend, problem, plain=plain, optimum=optimum)) == goals, (keys, board)

        names = {move.name for move in problem.moves}
        plans = [plan for plan in oracle.optimal_plans(keys, board) if names.issuperset(plan)]
        *found, last = findings_here(backend, problem, Options(plain=plain, optimum=optimum), Yields.PLANS)
        assert isinstance(last, Complete)
        assert sorted(plan.moves for plan in found if isinstance(plan, Plan)) == sorted(plans), (keys, board)


@pytest.mark.parametrize("backend", MODELS)
def test_the_cheapest_plan_may_be_longer(backend):
    result = solve_here(backend, ground(LONGER_IS_CHEAPER, LINE))
    assert (result.status, result.cost, len(result.moves)) == ("optimal", 41, 5)


@pytest.mark.parametrize("backend", MODELS)
def test_large_costs_are_exact(backend):
    """The CNF adds these up in bits."""
    keys, board = LONGER_IS_CHEAPER | {"move_cost": "100_000 * (a + b) + a"}, [[3, 1, 2]]
    result = solve_here(backend, ground(keys, board))
    assert (result.status, result.cost) == ("optimal", oracle.nearest_goals(keys, board)[0])


@pytest.mark.parametrize("backend", MODELS)
def test_the_best_within_max_moves_is_not_called_optimal(backend):
    result = solve_here(backend, ground(LONGER_IS_CHEAPER, LINE), max_moves=3)
    assert (result.status, result.cost) == ("solved", 42)  # the 6 goes round: (6 + 9) + (6 + 7) + (6 + 8)


@pytest.mark.parametrize("backend", MODELS)
def test_a_start_that_is_a_goal_need_not_meet_always(backend):
    problem = ground({"moves": "swap", "target": "sorted", "always": ["cells[0] != 1"]}, [[1, 2]])
    assert list_here(backend, problem, optimum=2) == [(1, 2)]  # both steps idle


def is_satisfiable(text, to):
    if to == "dimacs":
        with Solver(bootstrap_with=CNF(from_string=text).clauses) as solver:
            return solver.solve()
    model = cp_model.CpModel()
    model.proto.parse_text_format(text)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.cp_model_presolve = False
    solver.parameters.linearization_level = 0
    return solver.solve(model) == cp_model.OPTIMAL


@pytest.mark.parametrize("to", ["dimacs", "cpsat"])
def test_an_export_keeps_to_both_limits(to):
    """To swap the 3 and the 1 costs 9 by itself. Three swaps of neighbours do the same for 3."""
    keys = {"moves": "swap-any", "target": "sorted", "move_cost": "9 if move == 'r1c1-r1c3' else 1"}
    puzzle = gridproof.Puzzle(**keys)
    for limits, has_plan in [
        ({}, True),
        ({"max_cost": 2}, False),
        ({"max_moves": 1}, True),
        ({"max_moves": 2, "max_cost": 8}, False),
        ({"max_moves": 2, "max_cost": 9}, True),
    ]:
        assert is_satisfiable(gridproof.export(puzzle, [[3, 2, 1]], to=to, **limits), to) == has_plan, limits
    with pytest.raises(InputError, match="less than 0"):
        gridproof.export(puzzle, [[1, 2, 3]], to=to, max_cost=-1)
