"""The shortcuts for swap puzzles with linear rules, each on and off, against brute force."""

from contextlib import suppress
from itertools import pairwise
from random import Random

import pytest

import gridproof
from gridproof.models.errors import Unsupported
from gridproof.models.findings import Plan
from gridproof.solvers.schedule.meter import OutOfEffort
from tests import oracle
from tests.drawing import seeds
from tests.support import HARDEST_SANSU, MODELS_AND_DIRECT, asked, findings_here, ground, solve_here


def sansu(side, seed):
    tiles = Random(seed).sample(range(1, side * side + 1), side * side)
    keys = {"moves": "swap", "rules": [f"all(sum(line) % {side} == 0 for line in lines)"]}
    return keys, [tiles[at : at + side] for at in range(0, len(tiles), side)]


def solves(keys, board, plan):
    return oracle.is_goal(keys, oracle.replay(keys, board, plan), board)


def local_findings(problem):
    found = []
    with suppress(OutOfEffort, Unsupported):
        found.extend(findings_here("local", problem, asked(workers=2, effort=3000)))
    return found


@pytest.mark.parametrize("side, seed", [*((4, seed) for seed in seeds(8)), (5, 0), (5, 1), (6, 0)])
def test_three_methods_agree_on_larger_boards(side, seed):
    problem = ground(*sansu(side, seed))
    results = [solve_here(backend, problem) for backend in MODELS_AND_DIRECT[side > 5 :]]
    assert len({(result.status, result.cost) for result in results}) == 1 and results[0].status == "optimal"


def test_a_board_too_large_to_prove_gets_a_plan_and_a_bound():
    keys, board = sansu(20, 0)
    plans = [found.moves for found in local_findings(ground(keys, board)) if isinstance(found, Plan)]
    assert all(len(later) < len(earlier) for earlier, later in pairwise(plans))
    result = gridproof.solve(gridproof.Puzzle(**keys), board, effort=3000, workers=1)
    assert result.status == "solved" and solves(keys, board, result.moves)
    assert 30 <= result.lower_bound < result.cost <= 60


def test_a_model_starts_from_the_bound_that_it_is_handed():
    assert solve_here("sat", ground("sansu", HARDEST_SANSU), max_moves=6, bound=7).status == "unknown"
