"""The census of random puzzles against brute force, with and without symmetries, and when it is cut short."""

from collections import Counter
from itertools import islice
from random import Random

import pytest

import gridproof
from gridproof.solvers.census import ranked
from gridproof.solvers.census.layers import goals_of, tallies
from gridproof.solvers.census.symmetry import symmetries
from gridproof.solving.search import Search, Unfinished
from tests import oracle
from tests.drawing import fold, move_puzzle, seeds
from tests.support import asked, census_sizes, ground

SANSU = ["all(sum(line) % 3 == 0 for line in lines)"]
_RULES = [
    "all(sum(line) % 3 == 0 for line in cols)",
    "all(a != b for a, b in neighbours)",
    "all(equal(row) for row in rows)",
    "sum(rows[0]) == sum(rows[-1])",
    "r1c1 < r1c2",
    "r1c1 == 0",
]


def _require_true(keys, board):
    problem, distances = ground(keys, board), oracle.distances(keys, board)
    *found, end = tallies(problem, asked())
    assert end is None
    assert {tally.distance: tally.boards for tally in found} == Counter(distances.values()), (keys, board)
    assert all(distances[tally.example] == tally.distance for tally in found)
    return problem


@pytest.mark.parametrize("seed", seeds(60))
def test_census(seed):
    _require_true(*move_puzzle(seed))


def _nearly_symmetric(random):
    """Regular moves and goals, of which a guard, a forbidden cell or one-way moves may spoil the symmetry."""
    height, width = random.choice([(2, 2), (2, 3), (3, 2), (1, 5), (1, 6)])
    kinds = random.choice([2, 3, 6])
    board = fold(sorted(place % kinds for place in range(height * width)), width)
    keys = {"moves": random.choice(["swap", "swap-torus", "swap-king", "shift", "shift", "flip"])}
    keys |= random.choice([{"target": "sorted"}, {"rules": [random.choice(_RULES)]}])
    if keys["moves"].startswith("swap"):
        keys |= random.choice([{}, {"guard": "a == 0"}, {"guard": "a + b != 1"}, {"forbid": ["r1c1"]}])
    elif keys["moves"] == "shift":
        keys |= random.choice([{}, {"forbid": ["L1"]}, {"forbid": ["R1", "L1"]}])
    return keys, board


@pytest.mark.parametrize("most_interpreted", [0, 10**6], ids=["compiled", "interpreted"])
def test_symmetries_change_no_count(most_interpreted, monkeypatch):
    monkeypatch.setattr(ranked, "MOST_INTERPRETED", most_interpreted)
    seen = Counter()
    for random in map(Random, seeds(150)):
        problem = _require_true(*_nearly_symmetric(random))
        found = symmetries(problem, goals_of(problem, asked()))
        seen["none"] += not found
        seen["renaming"] += any(tile != name for each in found for tile, name in each.names.items())
        seen["guarded"] += bool(found and problem.guards)
    assert min(seen.values()) >= 10, seen


def test_the_census_of_4x4_sansu():
    """The classes modulo 4, as a plain breadth-first search in C counts them."""
    classes = [2720, 45824, 399200, 2272512, 8751360, 20680832, 23249416, 7410768, 250272, 96]
    found = gridproof.census("sansu", size=4, params={"modulus": 4})
    assert found.distances == [24**4 * count for count in classes]


def test_plain_takes_no_symmetry_and_counts_the_same():
    problem = ground({"moves": "shift", "target": "sorted"}, fold(range(8), 4))
    assert census_sizes(problem) == census_sizes(problem, plain=True)


def test_a_census_that_is_cut_short_gives_the_layers_that_it_finished(cli, monkeypatch):
    def cut_short(search, name, function, *arguments):
        yield from islice(function(*arguments), 3)
        raise Unfinished("the time limit of 1 s was reached")

    monkeypatch.setattr(Search, "stream", cut_short)
    found = gridproof.census("sansu")
    assert (found.status, found.cost, found.unreachable) == ("unknown", 2, None)
    assert found.distances == [216 * classes for classes in (24, 216, 516)]
    assert oracle.nearest_goals({"moves": "swap", "rules": SANSU}, found.board)[0] == 2
    code, out, err = cli("census", "sansu")
    assert code == 3 and "2 111456\nunfinished\nfarthest\n" in out and "the time limit" in err


@pytest.mark.parametrize(
    "keys, why",
    [
        (
            {"rules": ["all(sum(row) % 2 == 0 for row in rows)", "sum(cols[0]) == 9"]},
            "no board of these tiles",
        ),
        ({"rules": ["r1c1 * r1c2 == 5"]}, "a search of them all finds none"),
        ({"rules": ["all(sum(row) % 4 == 0 for row in rows)"]}, "the tiles total 10"),
    ],
)
def test_a_census_with_no_goal_says_why(keys, why):
    found = gridproof.census(gridproof.Puzzle(moves="swap", **keys), [[1, 2], [3, 4]])
    assert (found.distances, found.unreachable) == ([], 24) and why in found.reason
