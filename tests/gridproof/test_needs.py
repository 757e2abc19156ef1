"""What the wording of a puzzle shows of its board agrees with grounding, and the reader grounds nothing."""

from itertools import product

import pytest

import gridproof
from gridproof import InputError, Puzzle
from gridproof.api.request import reader_for
from gridproof.io.needs import Needs
from gridproof.models.grounding import Grounder, ground_puzzle
from gridproof.models.shape import Shape


def grounds(puzzle, board):
    try:
        ground_puzzle(puzzle, board)
    except InputError:
        return False
    return True


@pytest.mark.parametrize(
    "keys, takes_text",
    [
        ({"rules": "all(sum(line) % 3 == 0 for line in rows + cols)"}, False),
        ({"rules": "all(abs(x - y) > 1 for x, y in neighbours)"}, False),
        ({"rules": "all(prod(box) > 1 for box in windows(1, 2))"}, False),
        ({"rules": "r1c1 + grid[1][0] == 3"}, False),
        ({"rules": "0 < rows[0][1:][0]"}, False),
        ({"rules": "is_prime(cells[0])"}, False),
        ({"rules": "max(rows[0]) > 2"}, False),
        ({"guard": "a == 0"}, False),
        ({"guard": "1 in moved"}, False),
        ({"move_cost": "1 + sum(moved)"}, False),
        ({"rules": "all(sum(x == row[0] for x in row) == 2 for row in rows)"}, True),
        ({"rules": "all(at + 1 > 0 for at, x in enumerate(cells))"}, True),
        ({"rules": "rows[0] == sorted(cells)[:2]"}, True),
        ({"rules": "all(a > 0 for a in range(1, 3))"}, True),
        ({"rules": "sum(cells) > 0", "params": {"cells": [1, 2]}}, True),
        ({"rules": "sum(cells) > 0 if height > 5 else distinct(cells)"}, True),
        ({"guard": "a == 'x'"}, True),
    ],
)
def test_whether_tiles_may_be_texts(keys, takes_text):
    puzzle = Puzzle(moves="swap", target="sorted", **keys)
    assert Needs(puzzle).takes_text() == takes_text
    assert grounds(puzzle, [["w", "x"], ["y", "z"]]) == takes_text


@pytest.mark.parametrize(
    "keys",
    [
        {"values": "range(n)"},
        {"size": "2x3"},
        {"rules": "r2c3 > 0"},
        {"rules": "all(distinct(cage) for _, cage in regions(cages))", "params": {"cages": [[1, 1, 2]]}},
        {"rules": "all(n >= 0 for n in cells)"},
        {"rules": "height != width or r1c1 < n"},
        {"rules": "r1c1 < n", "params": {"n": 2}},
        {"rules": "r1c1 < most", "defaults": {"most": "n"}},
        {"rules": "r1c1 < most", "defaults": {"most": "n"}, "params": {"most": 2}},
    ],
)
def test_which_shapes_a_fill_takes(keys):
    puzzle = Puzzle(**{"values": "range(3)", **keys})
    for height, width in product(range(1, 5), repeat=2):
        shape = Shape(height, width)
        assert Needs(puzzle).takes_shape(shape) == grounds(puzzle, shape.fold([None] * shape.size))


@pytest.mark.parametrize(
    "puzzle, text",
    [
        ("sansu", "A,B,C\n1,2,5\n3,4,8\n6,9,7"),
        ("sansu", "input data\n1 2 5\n3 4 8\n6 9 7"),
        ("magic", "8,,6,\n,5,,\n4,,,"),
        ("magic", "- 8 . 6\n- . 5 .\n- 4 . ."),
    ],
)
def test_a_doubt_is_settled_without_grounding(puzzle, text, monkeypatch):
    monkeypatch.delattr(Grounder, "__call__")
    assert reader_for(puzzle, {}).read(text).shape == Shape(3, 3)


def test_a_need_that_is_overlooked_leaves_the_choice_to_the_user():
    puzzle = gridproof.load("swapgame").replace(rules="price[r1c1] > 0", params={"price": [1] * 9})
    with pytest.raises(InputError, match="a 3x2 board or a 2x2 board with labels; say which with --size"):
        reader_for(puzzle, {}).instance("A,B\n3,1\n2,4")
