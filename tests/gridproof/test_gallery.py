"""Each preset on its example board. The answers are published ones, or follow by hand from the givens."""

import tomllib
from collections import Counter
from itertools import takewhile

import pytest

import gridproof
from tests import oracle
from tests.support import EXAMPLES, MODELS_AND_DIRECT

SUDOKU = "534678912 672195348 198342567 859761423 426853791 713924856 961537284 287419635 345286179"
BOARDS = {
    "magic": [[8, 1, 6], [3, 5, 7], [4, 9, 2]],  # the Lo Shu
    "associative": [[16, 3, 2, 13], [5, 10, 11, 8], [9, 6, 7, 12], [4, 15, 14, 1]],  # Dürer, 1514
    "pandiagonal": [[1, 8, 13, 12], [14, 11, 2, 7], [4, 5, 16, 9], [15, 10, 3, 6]],  # Nārāyaṇa, 1356
    "multiplicative": [[2, 9, 12], [36, 6, 1], [3, 4, 18]],  # Sayles, 1913
    "semimagic": [[1, 5, 9], [6, 7, 2], [8, 3, 4]],
    "latin": [[1, 2, 3, 4], [2, 1, 4, 3], [3, 4, 1, 2], [4, 3, 2, 1]],  # the Klein group's table
    "sudoku": [list(map(int, row)) for row in SUDOKU.split()],  # Wikipedia's example
}
COSTS = {
    "sansu": 5,  # the greatest distance
    "shiftit": 2,  # Codeforces 74E
    "prime": 177,  # OEIS A164843
    "repair": 7,  # HackerRank, Forming a Magic Square
    "swapgame": 4,  # CSES 1670
    "loopover": 3,  # Kattis, Rubik's Revenge
    "8puzzle": 31,  # Reinefeld, 1993: one of the two hardest boards
    "15puzzle": 7,  # these three are checked by the oracle below
    "twiddle": 4,
    "pocket-cube": 4,
}
TOO_SLOW = {("8puzzle", "cpsat"), ("8puzzle", "sat")}


def test_every_preset_is_here():
    judged = {*BOARDS, *COSTS, "anymagic"}  # that one is in `test_rationals`
    assert gridproof.puzzles().keys() == judged == {path.stem for path in EXAMPLES.glob("*.txt")}


@pytest.mark.parametrize("backend", ["auto", *MODELS_AND_DIRECT])
@pytest.mark.parametrize("name", BOARDS)
def test_fills(name, backend):
    result = gridproof.solve(name, EXAMPLES / f"{name}.txt", backend=backend, unique=True)
    assert (result.status, result.board, result.unique) == ("solved", BOARDS[name], True)


@pytest.mark.parametrize(
    "name, backend", [(n, b) for n in COSTS for b in ["auto", *MODELS_AND_DIRECT] if (n, b) not in TOO_SLOW]
)
def test_optima(name, backend):
    result = gridproof.solve(name, EXAMPLES / f"{name}.txt", backend=backend, time_limit=120)
    assert (result.status, result.cost, result.lower_bound) == ("optimal", COSTS[name], COSTS[name])
    assert backend in ("auto", result.backend)


@pytest.mark.parametrize(
    "name, size, count, classes",
    [
        ("magic", 3, 8, 1),  # OEIS A006052
        ("semimagic", 3, 72, 9),  # A271103
        ("pandiagonal", 4, 384, 48),  # A027567
        ("associative", 4, 384, 48),  # A081262
        ("latin", 3, 12, 3),  # A002860
    ],
)
def test_published_counts(name, size, count, classes):
    assert gridproof.count(name, size=size).count == count
    assert gridproof.count(name, size=size, up_to_symmetry=True).count == classes


def as_rows(text):
    return [[int(tile) if tile.isdigit() else tile for tile in line.split()] for line in text.splitlines()]


def keys_of(name):
    keys = tomllib.loads(gridproof.puzzles()[name])
    return keys if keys["target"] == "sorted" else keys | {"target": as_rows(keys["target"])}


@pytest.mark.parametrize("name", ["15puzzle", "twiddle", "pocket-cube"])
def test_optima_by_brute_force(name):
    board = as_rows((EXAMPLES / f"{name}.txt").read_text())
    assert oracle.nearest_goals(keys_of(name), board)[0] == COSTS[name]


def test_the_positions_of_the_pocket_cube_by_quarter_turns():
    keys = keys_of("pocket-cube")
    near = takewhile(lambda found: found[0] <= 5, oracle.cheapest(keys, keys["target"]))
    assert list(Counter(turns for turns, _ in near).values()) == [1, 6, 27, 120, 534, 2256]  # as published


def test_a_cube_that_is_held_another_way_is_refused_and_not_called_impossible():
    with pytest.raises(gridproof.InputError, match="not one for this puzzle"):
        gridproof.solve("pocket-cube", [[colour] * 4 for colour in "WBRYGO"])


def test_the_census_of_the_8_puzzle():
    census = gridproof.census("8puzzle")  # OEIS A089473
    assert census.distances[:8] == [1, 2, 4, 8, 16, 20, 39, 62] and census.distances[29:] == [760, 221, 2]
    assert census.unreachable == sum(census.distances) == 181_440
    assert oracle.flat(census.board) in [(8, 6, 7, 2, 5, 4, 3, 0, 1), (6, 4, 7, 8, 5, 0, 3, 2, 1)]


def test_the_census_of_the_contest_puzzles():
    assert gridproof.census("shiftit", size=3).distances == [1, 12, 96, 736, 5208, 28674, 89497, 54741, 2475]
    census = gridproof.census("sansu")
    assert census.distances == [216 * boards for boards in (24, 216, 516, 624, 288, 12)]
    assert gridproof.solve("sansu", census.board, backend="sat").cost == census.cost == 5


def test_the_fifteen_puzzle_that_loyd_offered_a_prize_for():
    goal = [*range(1, 16), 0]
    result = gridproof.solve("8puzzle", [*range(1, 14), 15, 14, 0], target=goal)
    assert (result.status, result.evidence) == ("impossible", "parity")
