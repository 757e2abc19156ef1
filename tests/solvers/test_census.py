"""The census of random puzzles, against brute force."""

from itertools import permutations

import pytest

from gridproof.models.permutations import count_orderings
from gridproof.solvers.census.layers import layers
from tests import oracle
from tests.drawing import move_puzzle, seeds
from tests.support import asked, ground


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
    found = layers(problem, asked())
    assert found.sizes == [len(ring) for ring in rings[:-1]]
    assert found.farthest in (rings[-2] if found.sizes else [None])
