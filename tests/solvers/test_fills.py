"""The shortcuts for fills with linear rules, each on and off, against brute force and published counts."""

from random import Random

import pytest

import gridproof
from gridproof.solvers.fill.sums.counter import Counter
from gridproof.solvers.fill.sums.fill_symmetry import symmetry_group
from gridproof.solvers.fill.sums.linear_fill import as_linear_fill
from gridproof.solvers.schedule.meter import Meter
from tests import oracle
from tests.drawing import linear_puzzle, seeds
from tests.support import asked, empty, ground, list_here, solve_here


def is_magic(rows):
    side = len(rows)
    diagonals = [[row[at] for at, row in enumerate(rows)], [row[-1 - at] for at, row in enumerate(rows)]]
    sums = {sum(line) for line in [*rows, *zip(*rows), *diagonals]}
    return sorted(oracle.flat(rows)) == list(range(1, side * side + 1)) and len(sums) == 1


def counted(counter, cores=1, part=0, parts=1):
    return sum(tally.fills for tally in counter.tallies(asked(workers=cores, part=(part, parts)), Meter()))


@pytest.mark.parametrize(
    "puzzle, options, boards",
    [
        ("magic", {"size": 4}, 7040),
        ("magic", {"size": 4, "up_to_symmetry": True}, 880),  # OEIS A006052
        ("pandiagonal", {"size": 5, "up_to_symmetry": True}, 3600),  # A027567
        ("associative", {"size": 5, "up_to_symmetry": True}, 48544),  # A081262
        ("semimagic", {"size": 4, "up_to_symmetry": True}, 68688),  # A271103
        ("latin", {"size": 5}, 161280),  # A002860
        ("magic", {"size": 4, "rule": "cells[0] < cells[3]"}, 3520),  # a mirror pairs them off
    ],
)
def test_published_counts(puzzle, options, boards):
    assert gridproof.count(puzzle, **options).count == boards


def test_the_parts_of_a_count_add_up():
    counter = Counter(ground("magic", empty(4)), by_symmetry=True)
    parts = [counted(counter, 1 + part % 2, part, 7) for part in range(7)]
    assert sum(parts) == 7040 and all(parts)


@pytest.mark.parametrize("rule, members", [(None, 32), ("cells[0] == 1", 4), ("cells[1] < cells[2] + 5", 1)])
def test_only_symmetries_that_keep_the_rules_are_used(rule, members):
    puzzle = gridproof.load("magic")
    fill = as_linear_fill(ground(puzzle.replace(rules=[*puzzle.rules, rule or "True"]).to_dict(), empty(4)))
    assert members <= len(symmetry_group(fill)) <= 2 * members


def test_an_unfinished_count_is_unknown():
    result = gridproof.count("magic", size=5, effort=100)
    assert (result.status, result.count) == ("unknown", None) and "effort" in result.reason


@pytest.mark.parametrize("side", [1, *range(3, 31)])
def test_every_order_but_2_is_built(side):
    result = gridproof.solve("magic", size=side)
    assert is_magic(result.board) and (result.backend == "constructive" or side == 1)


@pytest.mark.parametrize("puzzle, side", [("pandiagonal", 8), ("pandiagonal", 11), ("associative", 12)])
def test_a_construction_serves_stricter_rules_that_it_meets(puzzle, side):
    assert gridproof.solve(puzzle, size=side).backend == "constructive"


def test_a_construction_yields_to_a_rule_that_it_breaks():
    assert gridproof.solve("magic", size=2).status == "impossible"
    result = gridproof.solve("magic", size=7, rule="grid[3][3] == 1")
    assert is_magic(result.board) and result.board[3][3] == 1
    with pytest.raises(gridproof.InputError, match="classical"):
        gridproof.solve("magic", size=7, rule="grid[3][3] == 1", backend="constructive")


def completion(side, share):
    random = Random(side)
    return [
        [tile if random.random() < share else None for tile in row]
        for row in gridproof.solve("magic", size=side).board
    ]


@pytest.mark.parametrize("side, share", [(9, 0.3), (21, 0.5), (31, 0.3)])
def test_completions_repeat(side, share):
    board = completion(side, share)
    first, again = (gridproof.solve("magic", board, workers=1, seed=3, effort=10**7) for _ in range(2))
    assert first.backend == "local" and is_magic(first.board) and first.board == again.board
    assert all(given in (None, tile) for given, tile in zip(oracle.flat(board), oracle.flat(first.board)))


@pytest.mark.parametrize("workers", [1, 2])
def test_cpsat_completes_and_refutes(workers):
    assert is_magic(gridproof.solve("magic", completion(6, 0.3), backend="cpsat", workers=workers).board)
    board = [[1, 2, 3, None, None], *empty(5)[1:]]  # the two largest values leave the row short of 65
    assert gridproof.solve("magic", board, backend="cpsat", workers=workers).status == "impossible"


def test_local_search_leaves_impossibility_to_others():
    result = gridproof.solve("magic", [[1, 2, 3, None, None], *empty(5)[1:]])
    assert result.status == "impossible" and result.backend != "local"


def test_a_wrong_hint_changes_no_verdict():
    assert is_magic(solve_here("cpsat", ground("magic", empty(4)), hint=(1,) * 16).board)


@pytest.mark.parametrize("share", [0, 0.3])
def test_a_large_square_is_seen_not_to_be_unique(share):
    result = gridproof.solve("magic", completion(12, share), unique=True)
    assert result.unique is False and is_magic(result.second) and result.second != result.board


@pytest.mark.parametrize("seed", seeds(30))
def test_a_count_up_to_symmetry_uses_just_the_mirrors_that_keep_the_fills(seed):
    keys, board = linear_puzzle(seed)
    fills, width = set(oracle.fills(keys, board)), len(board[0])

    def images(cells):
        rows = [cells[at : at + width] for at in range(0, len(cells), width)]
        views = [rows, list(zip(*rows))] if len(rows) == width else [rows]
        return [
            oracle.flat([row[::x] for row in view[::y]]) for view in views for y in (1, -1) for x in (1, -1)
        ]

    kept = [at for at, mirrored in enumerate(zip(*map(images, fills))) if set(mirrored) == fills]
    classes = {min(images(cells)[at] for at in kept) for cells in fills}
    assert gridproof.count(gridproof.Puzzle(**keys), board, up_to_symmetry=True).count == len(classes)


@pytest.mark.parametrize(
    "rule",
    [
        "max(map_sums) - min(map_sums) <= 1",
        "2 * max(cells[:2]) + abs(cells[2] - cells[3]) < cells[0] + 4",
        "max(cells) >= 3 + min(cells)",
    ],
)
def test_a_bound_on_maxima_has_the_same_fills_item_by_item(rule):
    keys = {"values": "range(4)", "rules": [rule.replace("map_sums", "[sum(line) for line in rows + cols]")]}
    listed = list_here("cpsat", ground(keys, empty(2)))
    assert sorted(listed) == sorted(oracle.fills(keys, empty(2)))
    assert 0 < len(listed) < 4**4
