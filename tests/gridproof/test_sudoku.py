"""Sudoku takes its boxes from the size, and what was stored when it did not still resumes."""

from pathlib import Path

import pytest

import gridproof
from gridproof.api.request import reader_for, start_search
from gridproof.generating.generator import read_template
from gridproof.models.rules import tree
from tests.support import empty, ground

GOLDEN = Path(__file__).with_name("golden")


def boxes(side, height, width):
    return {
        frozenset((top + down) * side + left + across for down in range(height) for across in range(width))
        for top in range(0, side, height)
        for left in range(0, side, width)
    }


def has_boxes(board, height, width):
    cells = [tile for row in board for tile in row]
    return all(len({cells[cell] for cell in box}) == len(board) for box in boxes(len(board), height, width))


@pytest.mark.parametrize("height, width", [(2, 2), (2, 3), (2, 4), (3, 3), (2, 5), (3, 4), (4, 4), (5, 5)])
def test_the_boxes_come_from_the_size(height, width):
    side = height * width
    conditions = ground("sudoku", empty(side)).conditions
    parts = {frozenset(tree.cells_of(condition.test)) for condition in conditions}
    assert parts == boxes(side, 1, side) | boxes(side, side, 1) | boxes(side, height, width)


def test_boxes_can_be_set_and_an_added_rule_can_name_them():
    assert has_boxes(gridproof.solve("sudoku", size=6, params={"box": [3, 2]}).board, 3, 2)
    assert gridproof.solve("sudoku", size=6, params={"box": [2, 2]}).status == "solved"  # a looser puzzle
    assert gridproof.solve("sudoku", size=6, rule="cells[:2] == box").board[0][:2] == [2, 3]


@pytest.mark.parametrize(
    "words, text",
    [
        (["--size", "7"], "no box of at least 2x2 holds exactly 7 cells"),
        (["--size", "4x6"], "this board is 4x6"),
        (["--size", "6", "--set", "boxs=2,3"], "did you mean 'box'?"),
    ],
)
def test_a_size_with_no_such_boxes_is_bad_input(words, text, cli):
    code, _, err = cli("solve", "sudoku", *words)
    assert code == 2 and text in err


def test_with_no_size_a_board_is_made_of_the_usual_size_if_the_boxes_allow():
    search = start_search({})
    for params, size in ({}, "9x9"), ({"box": [2, 3]}, "6x6"):
        reader = reader_for("sudoku", {"params": params})
        assert str(read_template(reader, None, search).problem.shape) == size
    assert str(reader_for("sudoku", {}).instance(None, needs_board=False).problem.shape) == "9x9"


def test_a_certificate_holds_the_default(tmp_path):
    gridproof.prove("sudoku", size=6, output=tmp_path / "c.zip")
    proved = gridproof.verify(tmp_path / "c.zip")
    assert proved.verified and has_boxes(proved.board, 2, 3)


@pytest.mark.parametrize(
    "name, params, kept, statuses",
    [
        ("sudoku-results.jsonl", {}, [0, 2], ["solved", "solved", "impossible", "solved"]),
        ("sudoku-results-2x3.jsonl", {"box": [2, 3]}, [0, 1, 2, 3], ["error", "solved", "error", "error"]),
    ],
)
def test_stored_results_resume_and_only_the_outdated_are_solved_again(name, params, kept, statuses, tmp_path):
    """The boards are 9x9, 6x6, an impossible 9x9 and 4x4. The golden files are never made again."""
    stored = (GOLDEN / name).read_text().splitlines()
    out = tmp_path / "out"
    out.write_text("\n".join(stored))
    for _ in range(2):  # the second time, the file may hold fingerprints of both texts
        results = gridproof.batch("sudoku", GOLDEN / "sudokus.jsonl", output=out, resume=True, params=params)
        assert [result.status for result in results] == statuses and has_boxes(results[1].board, 2, 3)
        lines = out.read_text().splitlines()
        assert len(lines) == 4 and lines[: len(kept)] == [stored[index] for index in kept]
    with pytest.raises(gridproof.InputError, match="for another board, puzzle or question"):
        gridproof.batch("sudoku", GOLDEN / "sudokus.jsonl", output=out, resume=True, rule="cells[0] > 0")
