"""The encoding in waves of swaps, against brute force."""

import pytest
from pysat.solvers import Solver

from gridproof.models.cnf.recipe import choose_recipe, encode
from gridproof.models.reductions.waves import find_waves
from tests import oracle
from tests.drawing import seeds, swap_puzzle
from tests.support import MODELS_AND_DIRECT, ground, solve_here


@pytest.mark.parametrize("seed", seeds(80))
def test_waves_keep_the_optimum(seed):
    keys, board = swap_puzzle(seed)
    optimum, problem = oracle.nearest_goals(keys, board)[0], ground(keys, board)
    if optimum is None or not find_waves(problem):
        return
    for horizon in optimum - 1, optimum, optimum + 2:
        formula = encode(problem, horizon, choose_recipe(problem, horizon)).formula
        with Solver(bootstrap_with=formula.clauses) as solver:
            assert solver.solve() == (horizon >= optimum)
    for backend in MODELS_AND_DIRECT:
        result = solve_here(backend, problem, plain=seed % 5 == 0 and optimum < 6)
        assert (result.status, result.cost) == ("optimal", optimum)
        assert oracle.is_goal(keys, oracle.replay(keys, board, result.moves), board)
