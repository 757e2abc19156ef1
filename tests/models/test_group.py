"""The group of the moves, against published orders and brute force."""

from collections import Counter
from dataclasses import replace
from math import factorial

import pytest

from gridproof.models import chain
from gridproof.models.reductions.arguments import by_group, by_parity, can_reach
from gridproof.models.reductions.group import group_size, parity_says_all
from gridproof.verify.certificate import Certificate, Proof
from tests import oracle
from tests.groups import M11, M12, RUBIK, RUBIK_COLOURS, TOPSPIN, drawn, row_puzzle, scrambled
from tests.support import ground
from tests.verify.forging import verdict


def by_invariant(problem):
    return by_parity(problem) or by_group(problem)


def sorted_row(generators, size):
    tiles = list(range(1, size + 1))
    return ground(row_puzzle(generators, tiles), [tiles])


@pytest.mark.parametrize(
    "generators, size, order",
    [(M11, 11, 7920), (M12, 12, 95_040), (TOPSPIN, 20, factorial(20)), (RUBIK, 48, 43252003274489856000)],
)
def test_published_orders(generators, size, order):
    problem = sorted_row(generators, size)
    assert group_size(problem) == order
    assert parity_says_all(problem) == (order == factorial(size))


def test_the_group_decides_as_brute_force_does():
    seen = Counter()
    for seed in range(400):
        keys, board = drawn(seed)
        problem = ground(keys, board)
        reached = {cells for _, cells in oracle.cheapest(keys, board)}
        is_solvable = any(oracle.is_goal(keys, cells, board) for cells in reached)
        assert (by_invariant(problem) is None) == is_solvable, keys
        in_order = tuple(sorted(problem.start))
        assert can_reach(problem, in_order) == (in_order in reached), keys
        claim = {
            "format": 1,
            "status": "impossible",
            "proofs": (Proof(evidence="parity", reductions=["group@1"]),),
        }
        is_verified = verdict(Certificate(puzzle=keys, start=board, **claim)).verified
        assert is_verified == (not is_solvable and not by_parity(problem)), keys
        seen[is_solvable, is_verified, len(problem.tiles) == len(problem.start)] += 1
    assert len(seen) == 6 and min(seen.values()) >= 10


@pytest.mark.parametrize("tiles", [range(1, 49), RUBIK_COLOURS], ids=["distinct", "coloured"])
@pytest.mark.parametrize("piece", [(1, 9, 35), (2, 34)], ids=["corner", "edge"])
def test_a_cube_with_one_piece_turned(tiles, piece):
    keys = row_puzzle(RUBIK, tiles, guard="moved[0] != 3")
    board = scrambled(keys, 1)
    assert by_invariant(ground(keys, board)) is None
    turned = oracle.replay(row_puzzle([[piece]], tiles), board, ["A"])
    assert by_group(ground(keys, [list(turned)])).reductions == ("group@1",)


def test_equal_tiles_in_one_orbit_do_not_hide_a_fault_in_another():
    """The last four cells are the corners of a square, which keeps its opposite corners opposite."""
    generators = [[range(1, 13)], [(1, 2)], [(13, 14, 15, 16)], [(13, 15)]]
    keys = row_puzzle(generators, [9] * 12 + [1, 2, 3, 4])
    assert by_group(ground(keys, [[9] * 12 + [2, 1, 3, 4]]))
    assert not by_group(ground(keys, [[9] * 12 + [2, 1, 4, 3]]))


def test_a_search_that_is_cut_short_shows_nothing(monkeypatch):
    problem = sorted_row(M12, 12)
    exchanged = (2, 1, *range(3, 11), 12, 11)
    assert can_reach(problem, exchanged) is False  # only the identity of M12 fixes five cells
    monkeypatch.setattr(chain, "_MOST_TRIED", 3)
    assert can_reach(problem, exchanged) is None
    assert by_group(replace(problem, start=exchanged)) is None
