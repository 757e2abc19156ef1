"""Holes and text values, in every form of a board."""

import json
from random import Random

import numpy
import pytest

import gridproof
from gridproof import InputError, Puzzle
from gridproof.api.request import reader_for
from gridproof.io.writing import final_board, written

FILL = Puzzle(values="range(1, 10)", rules=["sum(cells) > 0"])
MARKS = ["#", "X", "*", "-", "0", ".", "⬛", "_", "=", "+", "?", "~"]


def forms(rows, blank):
    cells = [[blank if tile is None else str(tile) for tile in row] for row in rows]

    def joined(mark, end="\n"):
        return end.join(mark.join(row) for row in cells)

    table = [f"| {' | '.join(row)} |" for row in cells]
    yield from (joined(mark) for mark in (" ", ",", "\t", ";"))
    if all(len(cell) == 1 for row in cells for cell in row):
        yield joined("")
        yield ["".join(row) for row in cells]
    yield joined(" ", "\r\n")
    yield f"```\n{joined(' ')}\n```"
    yield f"## Monday's puzzle\n{joined(' ')}"
    yield "\n".join([table[0], "|---" * len(rows[0]) + "|", *table[1:]])
    yield json.dumps(rows, ensure_ascii=False)
    yield json.dumps({"board": rows})
    yield rows
    yield numpy.array(rows, dtype=object)


def boards(random, tiles, mark):
    yield [[mark] * 4, [mark, *tiles[:3]], [*tiles[:3], mark], [mark] * 4]
    for _ in range(3):
        yield [[random.choice([mark, random.choice(tiles)]) for _ in range(4)] for _ in range(4)]


def assert_reads(reader, rows, blank="."):
    for form in forms(rows, blank):
        assert reader.read(form).rows == rows, form
    assert reader.read(written(rows, [reader.read])).rows == rows


@pytest.mark.parametrize("mark", MARKS)
def test_a_hole_is_read_in_every_form(mark):
    random = Random(1)
    for puzzle, tiles in (FILL, [None, 5, None, 7]), ("swapgame", [7, 5, 9]), ("swapgame", [*"QAZ"]):
        reader = reader_for(puzzle, {"holes": mark})
        for rows in boards(random, tiles, mark):
            assert_reads(reader, rows, "_" if mark == "." else ".")


@pytest.mark.parametrize(
    "values", ["ABC", "xoX", "*-+", "123", "0AF", ["red", "blue", "NA"], ["Red", "Green", "Blue"]]
)
def test_text_values_are_read_in_every_form(values):
    reader = reader_for(Puzzle(values=repr(values), holes="#"), {})
    for rows in boards(Random(2), [*values, None], "#"):
        assert_reads(reader, rows)


def test_a_comment_stays_a_comment():
    reading = reader_for(FILL, {"holes": "#"}).read("# a ring\n# . .  # the top\n. # .\n. . #")
    assert reading.rows == [["#", None, None], [None, "#", None], [None, None, "#"]]
    assert sorted(note.message for note in reading.notes) == ["left out '# a ring'", "left out '# the top'"]


@pytest.mark.parametrize(
    "board", ["# # #\n. . .\n. . .", "###\n...\n...", "# . .\n. . .\n. . .", "..#\n...", [[1, "#"], [2, 3]]]
)
def test_a_fill_with_a_hole_names_the_flag(board):
    with pytest.raises(InputError, match="--holes"):
        reader_for(FILL, {}).instance(board)


@pytest.mark.parametrize("board", ["1 2\n# 3", "###\n123\n456", "A B\nC #"])
def test_a_move_board_with_a_hole_names_the_flag(board):
    assert "--holes" in reader_for("swapgame", {}).instance(board).warning


@pytest.mark.parametrize(
    ("board", "options", "cause"),
    [
        ("A .\n. B", {}, "--values"),
        ("A .\n. Z", {"values": "'AB'"}, "line 2: 'Z' is not a blank or one of the values"),
        ("0 .\n. .", {"holes": "0", "values": "range(2)"}, "cannot be a value"),
        ("# #\n# #", {"holes": "#"}, "all holes"),
        ("# 1\n# 1 2\n# 1", {"holes": "#"}, "line 2"),
        pytest.param(("#" * 1000 + "\n") * 1000, {"holes": "#"}, "limit of 500x500", id="huge"),
        (". .", {"holes": "#", "blank": "#"}, "both a blank and a hole"),
    ],
)
def test_faults_are_named(board, options, cause):
    with pytest.raises(InputError, match=cause):
        reader_for(FILL, options).instance(board)


def test_answers_keep_their_holes():
    fill = Puzzle(values="['Red', 'Blue']", rules=["distinct(cells)"], holes="#")
    board = "# #\nRed ."
    assert gridproof.check(fill, board, "# #\nRed Blue").verdict == "valid"
    assert gridproof.check(fill, board, [["#", "#"], ["Red", "Blue"]]).verdict == "valid"
    assert "r1c2 is a hole" in gridproof.check(fill, board, "# Red\nRed Blue").reason
    assert "r2c2 is no hole" in gridproof.check(fill, board, "# #\nRed #").reason
    answer = "1\n" + final_board([["#", "#", "#"], [1, 2, 10]], "#")
    assert gridproof.check("swapgame", "# # #\n1 10 2", answer, holes="#").verdict == "optimal"


def test_targets_and_gaps_beside_holes():
    options = {"holes": "#", "target": "# 1\n2 ?"}
    assert gridproof.apply("swapgame", "# 3\n2 1", plan="r1c2-r2c2", **options).reaches_goal
    sliding = reader_for("swapgame", {"holes": "#", "guard": "a == 0"})
    assert sliding.read("# 1\n. 2").rows == [["#", 1], [0, 2]]


def test_several_holed_boards_in_a_text():
    text = "# # #\n# 1 .\n. . 2\n\n###\n#3.\n..#\n"
    pieces = reader_for(FILL, {"holes": "#"}).several_boards(text)
    assert [piece.text.strip() for piece in pieces] == text.strip().split("\n\n")
