"""Several boards in one text file."""

import json
import signal
import subprocess

import pytest

import gridproof
from gridproof.models.errors import InputError
from tests.gridproof.forms import FORMS, joined
from tests.support import COMMAND, RANDOM_SHIFT

SOLVED = [
    [[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 1]],
    [[2, 1, 4, 3], [4, 3, 2, 1], [1, 2, 3, 4], [3, 4, 1, 2]],
] * 2
BOARDS = [
    [[None if r == c else tile for c, tile in enumerate(row)] for r, row in enumerate(rows)]
    for rows in SOLVED[:3]
]


def packed(board):
    return joined(board, "", "0")


LAYOUTS = {
    "a board a line": lambda boards: "".join("".join(packed(board).split()) + "\n" for board in boards),
    "with a header": lambda boards: (
        "# easy\n" + "".join(" ".join(joined(b, " ").split()) + "\n" for b in boards)
    ),
    "titles": lambda boards: "".join(f"Grid {at:02}\n{packed(board)}" for at, board in enumerate(boards, 1)),
    "small titles": lambda boards: "".join(f"case {at}\n\n{joined(b, ' ')}\n" for at, b in enumerate(boards)),
    "gaps": lambda boards: "\r\n".join(joined(board, " ") for board in boards),
    "gaps and size lines": lambda boards: "\n".join(f"4\n{joined(board, ' ')}" for board in boards),
    "rulers": lambda boards: "========\n".join(map(packed, boards)),
    "old line ends": lambda boards: "\n".join(map(packed, boards)).replace("\n", "\r"),
    "comments": lambda boards: "".join(f"% {at}\n{packed(board)}" for at, board in enumerate(boards)),
    "stacked": lambda boards: "".join(map(packed, boards)),
    "stacked, with semicolons": lambda boards: "".join(joined(board, ";") for board in boards),
    "counted": lambda boards: "3\n" + "".join(f"4\n{joined(board, ' ')}" for board in boards),
    "counted, between gaps": lambda boards: "3\n\n" + "\n".join(joined(board, " ") for board in boards),
    "with closing words": lambda boards: "\n".join(map(packed, boards)) + "\n# from a book\n",
    "drawn, between gaps": lambda boards: "\n".join(map(FORMS["ascii"], boards)),
    "drawn, between rulers": lambda boards: "=====\n".join(map(FORMS["ascii"], boards)),
    "csv": lambda boards: "\n".join(map(FORMS["csv"], boards)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_batch_solves_each_and_solve_says_so(layout, tmp_path):
    path = tmp_path / "boards.txt"
    path.write_text(LAYOUTS[layout](BOARDS))
    assert [entry.board for entry in gridproof.batch("latin", path, workers=1)] == SOLVED[:3]
    with pytest.raises(InputError, match="several boards; use batch"):
        gridproof.solve("latin", path)


def test_a_faulty_board_costs_only_itself(tmp_path):
    path = tmp_path / "boards.txt"
    path.write_text(LAYOUTS["titles"](BOARDS).replace("0143", "014"))
    entries = gridproof.batch("latin", path, workers=1)
    assert [entry.status for entry in entries] == ["solved", "error", "solved"]
    assert entries[1].reason.startswith(f"{path}:6, line 2") and "left out 'Grid 03'" in entries[2].warning


@pytest.mark.parametrize("layout", ["titles", "a board a line", "gaps"])
def test_one_of_two_boards_may_be_faulty(layout, tmp_path):
    path = tmp_path / "boards.txt"
    path.write_text(LAYOUTS[layout](BOARDS[:2]).replace("2", "z", 1))
    assert [entry.status for entry in gridproof.batch("latin", path, workers=1)] == ["error", "solved"]


def test_a_last_title_without_its_board_is_reported(tmp_path):
    path = tmp_path / "boards.txt"
    path.write_text(LAYOUTS["titles"](BOARDS) + "Grid 04\n")
    assert [entry.status for entry in gridproof.batch("latin", path, workers=1)][2:] == ["solved", "error"]


def test_a_tall_board_with_a_slip_is_not_cut_into_squares():
    with pytest.raises(InputError, match="line 6: it has 1 tile"):
        gridproof.solve("swapgame", "1 2\n3 4\n5 6\n7 8\n9 10\n11")


def test_as_many_lines_as_each_has_cells_are_not_one_large_board(tmp_path):
    path = tmp_path / "boards.txt"
    path.write_text(LAYOUTS["a board a line"](BOARDS[:2] * 8))
    assert [entry.board for entry in gridproof.batch("latin", path, workers=1)] == SOLVED[:2] * 8


def test_lines_of_the_same_tiles_are_boards(tmp_path):
    path = tmp_path / "boards.txt"
    path.write_text("1 2 5 3 4 8 6 9 7\n8 1 6 3 5 7 4 9 2\n")
    assert [entry.cost for entry in gridproof.batch("sansu", path, workers=1)] == [5, 0]
    assert len(gridproof.solve("swapgame", path, size="2x9", backend="constructive").board) == 2


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("first_row", [".........", "........"])
def test_the_rows_of_one_board_are_not_boards(gap, first_row, tmp_path):
    path = tmp_path / "board.txt"
    path.write_text(gap.join([first_row, *["........."] * 8]))
    [entry] = gridproof.batch("latin", path, workers=1)
    assert entry.status == ("solved" if len(first_row) == 9 else "error")


def test_a_batch_that_is_stopped_leaves_no_copy_of_its_input(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    words = "batch", "shiftit", "-", "--backend", "direct", "--time-limit", "600", "--workers", "1"
    with subprocess.Popen(
        [*COMMAND, *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        process.stdin.write(f'{{"board": [[1]]}}\n{json.dumps({"board": RANDOM_SHIFT})}\n')
        process.stdin.close()
        assert json.loads(process.stdout.readline())["cost"] == 0
        process.send_signal(signal.SIGTERM)
    assert process.returncode != 0 and list(tmp_path.iterdir()) == []
