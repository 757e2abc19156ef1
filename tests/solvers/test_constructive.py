from itertools import combinations, product
from random import Random

import pytest

from gridproof.solvers.moves.shifts import construction
from tests import oracle
from tests.drawing import seeds
from tests.support import ground, solve_here

SHIFT = {"moves": "shift", "target": "sorted"}


def shuffled(random, height, width, tiles=None):
    cells = random.sample(tiles or range(height * width), height * width)
    return [cells[at : at + width] for at in range(0, len(cells), width)]


def is_solvable(board):
    cells = oracle.flat(board)
    if 1 in (len(board), len(board[0])):
        return any(list(cells[turn:] + cells[:turn]) == sorted(cells) for turn in range(len(cells)))
    return len(cells) % 2 == 0 or sum(a > b for a, b in combinations(cells, 2)) % 2 == 0


def solves(keys, board):
    result = solve_here("constructive", ground(keys, board))
    return result.moves is not None and oracle.is_goal(keys, oracle.replay(keys, board, result.moves), board)


@pytest.mark.parametrize("seed", seeds(20))
def test_the_contest_board(seed):
    random = Random(seed)
    for board in (shuffled(random, 6, 6) for _ in range(10)):
        plan = solve_here("constructive", ground(SHIFT, board)).moves
        assert oracle.replay(SHIFT, board, plan) == tuple(range(36)) and len(plan) < 200


@pytest.mark.parametrize("height, width", list(product(range(1, 10), repeat=2))[1:])
def test_every_shape(height, width):
    for seed in seeds(4):
        board = shuffled(Random(seed), height, width)
        if is_solvable(board):
            assert solves(SHIFT, board)
        else:
            result = solve_here("constructive", ground(SHIFT, board))
            assert (result.status, result.evidence) == ("impossible", "parity")
            assert ("only rotates" if 1 in (height, width) else "parity") in result.reason


@pytest.mark.parametrize("seed", seeds(100))
def test_repeated_tiles_wildcards_and_other_moves(seed):
    random = Random(seed)
    height, width = random.randint(2, 5), random.randint(2, 5)
    tiles = [0, 0, *random.choices(range(random.choice([3, 99])), k=height * width - 2)]
    board, target = shuffled(random, height, width, tiles), shuffled(random, height, width, tiles)
    keys = {
        "moves": random.choice(["shift", "shift-any", "swap", "swap-torus"]),
        "target": [[None if random.random() < seed % 3 / 6 else tile for tile in row] for row in target],
    }
    if "shift" in keys["moves"]:
        keys["forbid"] = random.sample(["L1", "L2", "U1", "D2"], 2)
    assert solves(keys, board)


@pytest.mark.parametrize("side", [4, 6, 30])
@pytest.mark.parametrize("is_vertical", [False, True])
def test_one_swap_disturbs_only_its_line(side, is_vertical):
    cells, other = list(range(side * side)), side + (side if is_vertical else 1)
    cells[side], cells[other] = cells[other], cells[side]
    board = [cells[at : at + side] for at in range(0, len(cells), side)]
    assert solves(SHIFT, board) and solve_here("constructive", ground(SHIFT, board)).cost <= 2 * side + 1


def test_two_wildcards_mend_parity():
    assert solves(
        {"moves": "shift", "target": [[1, 2, 3], [4, 5, 6], [7, None, None]]},
        [[2, 1, 3], [4, 5, 6], [7, 8, 9]],
    )


def test_a_large_board_is_built_by_the_compiled_loop():
    tiles = Random(0).sample(range(50 * 53), 50 * 53)
    problem = ground("shiftit", [tiles[first : first + 53] for first in range(0, len(tiles), 53)])
    assert [tile for row in solve_here("constructive", problem).board for tile in row] == sorted(tiles)
    assert construction._compiled_fill_ring.is_loaded
