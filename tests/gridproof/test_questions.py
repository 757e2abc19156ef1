"""count, list, --unique, --least and the reasons for impossibility."""

import re
from itertools import combinations

import pytest

import gridproof
from gridproof import Puzzle
from tests import oracle
from tests.drawing import fill_puzzle, seeds
from tests.support import HARDEST_SANSU, MODELS_AND_DIRECT


def images(cells, width):
    rows = [cells[at : at + width] for at in range(0, len(cells), width)]
    views = [rows, list(zip(*rows))] if len(rows) == width else [rows]
    return [oracle.flat(row[::b] for row in view[::a]) for view in views for a in (1, -1) for b in (1, -1)]


@pytest.mark.parametrize("seed", seeds(100))
def test_questions_about_random_fills(seed):
    keys, board = fill_puzzle(seed)
    fills, puzzle, width = oracle.fills(keys, board), Puzzle(**keys), len(board[0])
    assert sorted(map(oracle.flat, gridproof.list(puzzle, board))) == sorted(fills)
    if not fills:
        return
    views = [images(cells, width) for cells in fills]
    group = [turn for turn in range(len(views[0])) if all(view[turn] in fills for view in views)]
    classes = {min(view[turn] for turn in group) for view in views}
    assert gridproof.count(puzzle, board, up_to_symmetry=True).count == len(classes)

    least = min(cost or 0 for cost in fills.values())
    best = sorted(cells for cells, cost in fills.items() if (cost or 0) == least)
    result = gridproof.solve(puzzle, board, least=True, unique=True)
    assert (oracle.flat(result.board), result.unique) == (best[0], len(best) == 1)
    assert result.unique or oracle.flat(result.second) in best[1:]


@pytest.mark.parametrize("backend", MODELS_AND_DIRECT)
def test_the_final_boards_of_optimal_plans_hold_real_tiles(backend):
    keys = {"moves": "swap", "rules": ["all(sum(line) % 3 == 0 for line in lines)"]}
    listing = gridproof.list("sansu", HARDEST_SANSU, backend=backend)
    assert (listing.cost, set(map(oracle.flat, listing))) == oracle.nearest_goals(keys, HARDEST_SANSU)
    assert listing.count == len(listing.boards) and listing.complete


@pytest.mark.parametrize("target", ["1 ? ?", [[1, None, None]]])
def test_a_census_takes_its_shape_from_the_target(target):
    assert gridproof.census("swapgame", target=target).distances == [2, 2, 2]


def test_a_limit_or_the_clock_ends_a_count():
    listing = gridproof.list("magic", size=4, limit=3)
    assert (len(listing.boards), listing.count, listing.complete) == (3, 3, False)
    unfinished = gridproof.count("magic", size=5, time_limit=1)
    assert (unfinished.status, unfinished.count) == ("unknown", None)


def test_symmetry_is_judged_by_the_answers_and_not_by_the_wording():
    lopsided = ["sum(rows[0]) == 15", "grid[0][1] != 2"]  # true of every magic square
    assert gridproof.count("magic", size=3, rules=lopsided, up_to_symmetry=True).count == 1
    assert gridproof.count("magic", size=3, rule="grid[0][0] != 2", up_to_symmetry=True).count == 3


@pytest.mark.parametrize("backend", ["auto", *MODELS_AND_DIRECT])
def test_huge_ranges_are_not_expanded(backend):
    puzzle = Puzzle(values="range(-10**17, 10**17)", rules=["equal(sum(line) for line in lines)"])
    board = [[None, 10**15, 6], [5, None, 10**15 + 2], [2 * 10**15 - 3, 7, None]]
    if backend == "sat":
        board[1][1] = 10**15 // 2
    assert gridproof.solve(puzzle, board, backend=backend).status == "impossible"
    board = [[None, 10**15 + 3, 10**15 + 6], [10**15 + 5, None, 10**15 + 5], [10**15 + 4, 10**15 + 7, None]]
    assert gridproof.solve(puzzle, board, backend=backend).board[1][1] == 10**15 + 5


def test_a_back_end_says_why_it_cannot_and_auto_finds_one_that_can():
    puzzle = Puzzle(
        size="1x2", values="range(10**18)", rules=["cells[0] * cells[1] == 10**20", "cells[0] == 10**10"]
    )
    with pytest.raises(gridproof.InputError, match=r"cpsat back end cannot take.*62 bits"):
        gridproof.solve(puzzle, backend="cpsat")
    with pytest.raises(gridproof.InputError, match="constructive back end cannot take"):
        gridproof.solve("sansu", HARDEST_SANSU, backend="constructive")
    assert gridproof.solve(puzzle).board == [[10**10, 10**10]]


def test_a_repeated_given_is_named():
    assert gridproof.solve("magic", "8\n3 4\n4 9").reason.startswith("4 is given twice, at r2c3 and r3c1")


@pytest.mark.parametrize("backend", ["auto", *MODELS_AND_DIRECT])
def test_a_clash_is_shrunk_to_the_givens_and_rules_that_make_it(backend):
    result = gridproof.solve("latin", "1 2 . .\n. . 3 .\n. . 4 .\n2 . . 1", backend=backend)
    assert result.reason == (
        "no fill has r1c1 = 1, r1c2 = 2, r2c3 = 3 and r3c3 = 4 "
        "and meets `distinct(row 1)` and `distinct(column 3)`"
    )


@pytest.mark.parametrize("seed", seeds(10))
def test_reasons_are_minimal(seed):
    rules = [
        f"cells[{a}] {'<' if (seed + a * b) % 3 else '>'} cells[{b}]" for a, b in combinations(range(4), 2)
    ]
    keys, board = {"values": "range(4)", "rules": rules}, [[None, seed % 4, None, (seed + 1) % 4]]
    if oracle.fills(keys, board):
        board = [[None, 1, 1, None]]
    reason = gridproof.solve(Puzzle(**keys), board).reason
    givens = [f"cells[{int(c) - 1}] == {v}" for c, v in re.findall(r"r1c(\d) = (\d)", reason)]
    core = givens + re.findall(r"`(.*?)`", reason)
    assert not oracle.fills({**keys, "rules": core}, [[None] * 4])
    assert all(
        oracle.fills({**keys, "rules": rest}, [[None] * 4]) for rest in combinations(core, len(core) - 1)
    )


def test_a_move_puzzle_says_whether_the_rules_or_the_moves_are_to_blame():
    clash = gridproof.solve("sansu", HARDEST_SANSU, rules=["cells[0] > 8", "cells[1] > 8"])
    assert clash.reason == "no arrangement of these tiles meets `cells[0] > 8` and `cells[1] > 8`"
    stuck = gridproof.solve("sansu", HARDEST_SANSU, guard="a + b == 3")
    assert stuck.reason == "the moves reach only 2 boards, and none is a goal"
