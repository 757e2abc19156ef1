"""Costs and `always` in both models, and in their exports."""

import pytest
from ortools.sat.python import cp_model
from pysat.formula import CNF
from pysat.solvers import Solver

import gridproof
from gridproof.models.errors import InputError
from tests import oracle
from tests.support import ground, list_here, solve_here

MODELS = ["cpsat", "sat"]

# The shortest plans have 3 swaps, and the cheapest has 5.
LONGER_IS_CHEAPER = {"moves": "swap-any", "target": "sorted", "move_cost": "a + b"}
LINE = [[1, 8, 9, 7, 6]]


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
