"""Every reading of a rule shares the regions and the moves, so they are pinned here by literal values."""

import pytest

from gridproof.models import regions, values
from gridproof.models.errors import InputError
from gridproof.models.kinds import KINDS, allowed_moves
from gridproof.models.primes import is_prime, primes_below
from gridproof.models.shape import Shape
from tests import oracle

SQUARE, WIDE = Shape(3, 3), Shape(2, 3)


def test_lines():
    rows, cols = [(0, 1, 2), (3, 4, 5), (6, 7, 8)], [(0, 3, 6), (1, 4, 7), (2, 5, 8)]
    assert regions.lines(SQUARE) == [*rows, *cols, (0, 4, 8), (2, 4, 6)]
    assert regions.lines(WIDE) == [(0, 1, 2), (3, 4, 5), (0, 3), (1, 4), (2, 5)]
    assert regions.broken_diagonals(SQUARE) == [
        (0, 4, 8),
        (1, 5, 6),
        (2, 3, 7),
        (0, 5, 7),
        (1, 3, 8),
        (2, 4, 6),
    ]


def test_neighbours_blocks_and_windows():
    assert regions.neighbours(WIDE) == [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)]
    assert regions.blocks(Shape(2, 4), 2, 2) == [(0, 1, 4, 5), (2, 3, 6, 7)]
    assert regions.windows(WIDE, 2, 2, wrap=False) == [(0, 1, 3, 4), (1, 2, 4, 5)]
    assert regions.windows(WIDE, 1, 2, wrap=True) == [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3)]


def test_symmetries():
    assert list(regions.symmetries(WIDE)) == [
        (0, 1, 2, 3, 4, 5),
        (2, 1, 0, 5, 4, 3),
        (3, 4, 5, 0, 1, 2),
        (5, 4, 3, 2, 1, 0),
    ]
    assert len(regions.symmetries(SQUARE)) == 8
    assert (6, 3, 0, 7, 4, 1, 8, 5, 2) in regions.symmetries(SQUARE)


@pytest.mark.parametrize("kind", [*KINDS, {"turn": ["r1c1", "r1c2", "r2c2"]}])
@pytest.mark.parametrize("height, width", [(2, 2), (3, 4), (5, 2)])
def test_moves_match_the_oracle(kind, height, width):
    cells, expected = tuple(range(height * width)), oracle.moves({"moves": kind}, height, width)
    found = allowed_moves(Shape(height, width), kind)
    assert found.keys() == expected.keys()
    for name, move in found.items():
        move.play(board := list(cells))
        assert tuple(board) == oracle.played(cells, expected[name])


def test_forbid_takes_any_spelling_and_no_strangers():
    assert allowed_moves(Shape(1, 3), "swap", ["R1C2-r1c1"]).keys() == {"r1c2-r1c3"}
    with pytest.raises(InputError, match="'L9' is not a move"):
        allowed_moves(SQUARE, "shift", ["L9"])


@pytest.mark.parametrize("numbers", [range(-7, 9, 3), range(9, -4, -2), range(0), (-3, 0, 8)])
def test_between(numbers):
    for low in range(-9, 11):
        for high in range(-9, 11):
            inside = values.between(values.ascending(numbers), low, high)
            assert list(inside) == sorted(number for number in numbers if low <= number <= high)


def test_primes():
    expected = [number for number in range(3000) if oracle.is_prime(number)]
    assert primes_below(3000) == expected == [number for number in range(-5, 3000) if is_prime(number)]
    assert is_prime(2**61 - 1)
    assert not is_prime(3825123056546413051)  # passes Miller-Rabin on every prime base up to 23
