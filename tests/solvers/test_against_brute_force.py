"""Random puzzles: every back end, with reductions on and off, must match brute force."""

from itertools import permutations

import pytest

from gridproof.models.errors import Unsupported
from gridproof.models.orderings import count_orderings
from gridproof.solvers.options import Meter, Options
from gridproof.solvers.search.census import layers
from gridproof.solvers.search.plans import DepthFirst
from tests import oracle
from tests.drawing import fill_puzzle, move_puzzle, seeds, wide_fill_puzzle
from tests.support import MODELS_AND_DIRECT, ground, list_here, solve_here


def compare_fills(keys, board, plain):
    expected, problem = oracle.fills(keys, board), ground(keys, board)
    status = "impossible" if not expected else "optimal" if "minimize" in keys else "solved"
    least = min(expected.values()) if status == "optimal" else None
    for backend in MODELS_AND_DIRECT:
        try:
            listed, result = (
                list_here(backend, problem, plain=plain),
                solve_here(backend, problem, plain=plain),
            )
        except Unsupported as refusal:
            assert backend == "cpsat" and ("62 bits" in str(refusal) or "refuses the model" in str(refusal))
            continue
        assert sorted(listed) == sorted(expected), (backend, keys, board)
        assert (result.status, result.cost) == (status, least), (backend, keys, board)


@pytest.mark.parametrize("seed", seeds(300))
def test_fills(seed):
    compare_fills(*fill_puzzle(seed), plain=seed % 3 == 0)


@pytest.mark.parametrize("seed", seeds(20))
def test_fills_over_a_wide_range(seed):
    compare_fills(*wide_fill_puzzle(seed), plain=False)


@pytest.mark.parametrize("seed", seeds(200))
def test_plans(seed):
    keys, board = move_puzzle(seed)
    (optimum, goals), problem, plain = oracle.nearest_goals(keys, board), ground(keys, board), seed % 3 == 0
    for backend in MODELS_AND_DIRECT:
        if optimum is None:
            result = solve_here(backend, problem, plain=plain, max_moves=None if backend == "direct" else 5)
            assert result.status == "impossible" or (backend != "direct" and result.status == "unknown")
            continue
        result = solve_here(backend, problem, plain=plain)
        assert (result.status, result.cost) == ("optimal", optimum), (backend, keys, board)
        assert oracle.replay(keys, board, result.moves) in goals
        if optimum <= 5:
            assert set(list_here(backend, problem, plain=plain, optimum=optimum)) == goals, (
                backend,
                keys,
                board,
            )


@pytest.mark.parametrize("seed", seeds(150))
def test_depth_first_search_reaches_every_nearest_goal(seed):
    """`direct` settles tiny boards breadth-first, so its IDA* is put to them here."""
    keys, board = move_puzzle(seed)
    optimum, goals = oracle.nearest_goals(keys, board)
    search = DepthFirst(ground(keys, board), without=(), meter=Meter(None))
    length = min(6, 6 if optimum is None else optimum)
    found = {oracle.replay(keys, board, plan) for plan in search.plans(length)}
    assert found == (goals if length == optimum else set())


@pytest.mark.parametrize("seed", seeds(60))
def test_census(seed):
    keys, board = move_puzzle(seed)
    problem, allowed = ground(keys, board), oracle.moves(keys, len(board), len(board[0]))
    left = {cells: set(oracle.neighbours(keys, cells, allowed)) for cells in permutations(oracle.flat(board))}
    assert len(left) == count_orderings(problem.start)
    rings = [{cells for cells in left if oracle.is_goal(keys, cells, board)}]
    while rings[-1]:
        left = {cells: near for cells, near in left.items() if cells not in rings[-1]}
        rings.append({cells for cells, near in left.items() if near & rings[-1]})
    found = layers(problem, Options())
    assert found.sizes == [len(ring) for ring in rings[:-1]]
    assert found.farthest in (rings[-2] if found.sizes else [None])
