"""Boards as collections publish them, and as other programs save them."""

import pytest

from gridproof.models.errors import InputError
from tests.gridproof.test_pasted import read, reader_for

SUDOKU = "..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3.."
ROWS = [SUDOKU[at : at + 9] for at in range(0, 81, 9)]
DIAGONAL = [[1, None, None], [None, 2, None], [None, None, None]]


def boxed(bar, ruler):
    lines = [bar.join([row[:3], row[3:6], row[6:]]) for row in ROWS]
    return "\n".join([*lines[:3], ruler, *lines[3:6], ruler, *lines[6:]]) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{SUDOKU} Easter Monster",
        f"{SUDOKU}\tED=1.2/1.2/1.2",
        f"{SUDOKU},2.5",
        f"Level 2 (hard)\n\n{SUDOKU}\n\nSource: a book",
        boxed("!", "---!---!---"),
        boxed("|", "-----------").replace(".", "X"),
        ".---.---.---.\n" + boxed("|", ":---+---+---:") + "'---'---'---'",
    ],
)
def test_sudokus(text):
    assert read("sudoku", text) == [[None if cell == "." else int(cell) for cell in row] for row in ROWS]


@pytest.mark.parametrize(
    "text",
    [
        "n=3; s=[|1,0,0|0,2,0|0,0,0|]; k=2; % the end",
        "%comment\n%------\n% 2008\ns = [| 1,0,0 % first row\n | 0,2,0 % 2nd\n | 0,0,0 |];",
        "/* a square */\nint: n = 3;\narray[1..n,1..n] of opt int: s = [| 1,<>,<> | <>,2,<> | <>,<>,<> |];",
        "s = array2d(1..n, 1..n,\n[1,_,_,_,\n2,_,_,_,_,\n]);\nn = 3;",
        "> m\n     [,1] [,2] [,3]\n[1,] 1 NA NA\n[2,] NA 2 NA\n[3,] NA NA NA\n> ",
        ",0,1,2\n0,1.0,,\n1,,2.0,\n2,,,\n",
        "0,1,2\n1.0,,\n,2.0,\n,,\n",
        "My square,,\n1,,\n,2,\n,,\n",
    ],
)
def test_minizinc_r_and_pandas(text):
    assert read("latin", text) == DIAGONAL


@pytest.mark.parametrize(
    "text, board",
    [
        ("w = 4; a = array2d(0..0, 1..w, [4, 3, 2, 1]);", [[4, 3, 2, 1]]),
        ("a = array2d(1..2, 1..3, [6, 5, 4, 3, 2, 1]);", [[6, 5, 4], [3, 2, 1]]),
        ('a = array2d(1..2, 1..1, ["5%", "a,b"]);', [["5%"], ["a,b"]]),
        ("A = [AS KH; KH AS];", [["AS", "KH"], ["KH", "AS"]]),
    ],
)
def test_an_array_has_the_shape_that_it_states(text, board):
    assert read("swapgame", text) == board


@pytest.mark.parametrize(
    "puzzle, text, words",
    [
        ("latin", "n = 3;\ns = array2d(1..n, 1..n, [1,0,0,0]);", "line 2: the array is 3x3, but has 4 tiles"),
        ("latin", "s = array2d(3..1, 3..1, [1, 2, z, 1]);", "'z' is not an integer"),
        ("sudoku", SUDOKU[1:].replace(".", "0"), "line 1: it has 80 cells in a line, but a 9x9 board has 81"),
        ("latin", "s = [| 1,0\n | %,2 |];", "'%' is not an integer"),
        ("latin", "Not sure,,,\n,1,,\n,,,\n,,,", "line 1: 'Not sure' is not an integer"),
        ("latin", "1,,,\n,,,\n,,,\nNot sure,,,", "line 4: 'Not sure' is not an integer"),
        ("sudoku", boxed("|", "-----------").replace("3.5", "35"), "line 2: it has 8 tiles"),
        ("swapgame", "# Aa Bb\nCC DD EE\nFF GG HH", "a 3x3 board or a 2x3 board with a comment"),
        ("swapgame", '"V1","V2"\n"a","b"\n"d","c"', "a 3x2 board or a 2x2 board with labels"),
    ],
)
def test_a_slip_or_a_doubt_is_named(puzzle, text, words):
    with pytest.raises(InputError, match=words):
        read(puzzle, text)


@pytest.mark.parametrize(
    "puzzle, text, words",
    [("latin", "1 -1\n-1 -1", "--blank -1"), ("swapgame", "10\n11\n13\n12", "--size 2x2")],
)
def test_a_warning_names_the_flag_for_the_other_reading(puzzle, text, words):
    instance = reader_for(puzzle, {}).instance(text)
    assert instance.is_in_doubt and words in instance.warning


@pytest.mark.parametrize("blank", ["-1", "-1.0"])
def test_a_quasigroup_with_holes(blank):
    text = "order 4\n" + "0 _ _ _\n_ 2 _ _\n_ _ _ _\n_ _ _ _\n".replace("_", blank)
    instance = reader_for("latin", {"blank": -1, "values": "range(n)"}).instance(text)
    assert instance.reading.rows[:2] == [[0, None, None, None], [None, 2, None, None]]
    assert not instance.is_in_doubt
