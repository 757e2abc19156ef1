"""Files and values as people have them."""

import io
import os
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

import gridproof
from gridproof import InputError
from gridproof.io import answers
from gridproof.models.cnf.formula import Formula
from gridproof.solvers.backends.sat.oracles import Oracle, require_solver
from tests.support import asked, ground

LO_SHU = [[8, 1, 6], [3, 5, 7], [4, 9, 2]]
SUDOKU = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLVED = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"


def rows_of(text, puzzle="swapgame", **options):
    return gridproof.apply(puzzle, text, plan=[], **options).board


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_every_file_has_the_same_decoder(encoding, tmp_path):
    def file(name, text):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    board, lines = (
        file("b.csv", "é;€\r\nb;a\r\n"),
        file("b.jsonl", '{"board": [["é", "€"], ["b", "a"]]}\n' * 2),
    )
    puzzle = file("p.toml", 'description = "Café"\nmoves = "swap"\ntarget = "sorted"\n')
    goal = [["a", "b"], ["é", "€"]]
    assert gridproof.solve(puzzle, board).board == goal
    assert [entry.board for entry in gridproof.batch(puzzle, [board, lines], workers=1)] == [goal] * 3
    script = f"import sys; sys.stdout.buffer.write('3 a b é €'.encode('{encoding}'))"
    [ruling] = gridproof.judge(puzzle, board, [sys.executable, "-c", script], time_limit=30)
    assert ruling.verdict == "accepted"


def test_a_workbook_is_to_be_saved_as_csv(tmp_path):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    (tmp_path / "b.xlsx").write_bytes(data.getvalue())
    with pytest.raises(InputError, match=r"b\.xlsx: .*save the sheet as CSV"):
        gridproof.solve("magic", tmp_path / "b.xlsx")
    assert "save the sheet as CSV" in gridproof.batch("magic", tmp_path, workers=1)[0].reason


@pytest.mark.parametrize(
    "form", ["Easy 1 {}", "easy_1\t{}", "Monday: {}", "7,{}", "{}:1:" + SOLVED, "a1 {} 2.5"]
)
def test_a_sudoku_line_with_other_fields(form, tmp_path):
    line = form.format(SUDOKU)
    (tmp_path / "set.txt").write_text(f"{line}\n" * 3)
    results = [gridproof.solve("sudoku", line), *gridproof.batch("sudoku", tmp_path / "set.txt", workers=1)]
    assert ["".join(map(str, np.ravel(result.board))) for result in results] == [SOLVED] * 4


@pytest.mark.parametrize(
    "text",
    [
        "x = array2d(-1..0, -1..6, [{}]);",
        "n = 2; x = array2d(0..n-1, -n..5, [{}]);",
        "x = array2d(1..2, COLS, [{}]);",
        "ROWS = 1..2; x = array2d(ROWS, COLS, [{}]);",
    ],
)
def test_the_ranges_of_minizinc_give_the_shape(text):
    assert rows_of(text.format(str(list(range(16)))[1:-1])) == [list(range(8)), list(range(8, 16))]


def test_unknown_ranges_are_not_taken_for_a_square():
    text = f"x = array2d(ROWS, COLS, {list(range(16))});"
    with pytest.raises(InputError, match="--size"):
        rows_of(text)
    assert len(rows_of(text, size="2x8")) == 2


@pytest.mark.parametrize(
    "text", ["&amp; b\n&lt; d", "&amp; b / &lt; d", "&amp;,b\n&lt;,d", '"&amp;" b\n&lt; d']
)
def test_an_entity_keeps_its_semicolon(text):
    assert rows_of(text) == [["&amp;", "b"], ["&lt;", "d"]]


def test_answers_in_a_folder_are_skipped_in_any_case(tmp_path):
    (tmp_path / "1.IN").write_text("2 1\n3 4")
    (tmp_path / "1.ANS").write_text("1\n1 2\n3 4")
    assert [entry.cost for entry in gridproof.batch("swapgame", tmp_path, workers=1)] == [1]


GAPS = pd.DataFrame([[8, None, 6], [None, 5, None], [4, None, None]])


@pytest.mark.parametrize("board", [GAPS, GAPS.astype("Int64"), GAPS.astype("Int64").to_numpy().tolist()])
def test_the_missing_values_of_pandas_are_blanks(board):
    assert gridproof.solve("magic", board).board == LO_SHU
    assert gridproof.batch("magic", [board], workers=1)[0].board == LO_SHU


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"name": ["a", "b"], "board": ["2 1\n3 4", [[1, 2], [3, 4]]], "size": [None, "2x2"]}),
        pd.DataFrame({"puzzle": ["2 1\n3 4", "1 2\n3 4"]}),
        pd.DataFrame([[2, 1, 3, 4], [1, 2, 3, 4]]),
        pd.DataFrame([[7, 2, 1, 3, 4], [8, 1, 2, 3, 4]], columns=["id", *"abcd"]),
        pd.Series(["2 1\n3 4", "1 2\n3 4"]),
        np.array([[[2, 1], [3, 4]], [[1, 2], [3, 4]]]),
    ],
)
def test_a_frame_of_boards(frame):
    assert [entry.cost for entry in gridproof.batch("swapgame", frame, workers=1)] == [1, 0]


def test_a_frame_must_tell_which_column_has_the_boards():
    with pytest.raises(InputError, match="'quizzes' and 'solutions'"):
        gridproof.batch("sudoku", pd.DataFrame({"quizzes": [SUDOKU], "solutions": [SOLVED]}))


@pytest.mark.parametrize(
    "target",
    [
        np.array([[2, 1], [3, 4]]),
        np.array([[2.0, np.nan], [3, 4]]),
        [np.array([2, 1]), np.array([3, 4])],
        pd.DataFrame([[2, None], [3, 4]], dtype="Int64"),
    ],
)
def test_an_array_as_a_target(target):
    assert gridproof.solve("swapgame", "1 2\n3 4", target=target).board == [[2, 1], [3, 4]]


def test_a_whole_number_among_decimals_may_be_spelled_either_way():
    assert gridproof.solve("swapgame", [[2.5, 1]], target=np.array([[1, 2.5]])).cost == 1
    assert gridproof.solve("swapgame", np.array([[2.5, 1]]), target="1 2.5").cost == 1


@pytest.mark.parametrize("plan", [np.array(["L1", "R1", "L1"]), pd.Series(["L1", "R1", "L1"])])
def test_an_array_as_a_plan(plan):
    board = "3 1 2\n4 5 6"
    assert gridproof.apply("shiftit", board, plan=plan).reaches_goal
    assert gridproof.solve("shiftit", board, from_plan=plan).cost == 1
    assert gridproof.check("shiftit", board, plan).gap == 2


def test_an_answer_may_grow_with_its_board(tmp_path, monkeypatch):
    large = ground("shiftit", np.arange(80 * 500).reshape(80, 500).tolist())
    assert (
        answers.most_bytes(large) > 100 << 20 and answers.most_bytes(ground("shiftit", [[1, 2]])) == 16 << 20
    )
    (tmp_path / "a").write_text("1\nL1" + " " * (17 << 20))
    monkeypatch.setattr(answers, "_BYTES_A_STEP", 1 << 20)
    assert gridproof.check("shiftit", "3 1 2\n4 5 6", tmp_path / "a", strict=True).verdict == "optimal"


@pytest.mark.parametrize(
    "written, ours, moves",
    [
        ("1R1'", "R2", "shift"),  # of three rows, the one before the last
        ("R", "R1", "shift"),
        ("-C'", "U4", "shift"),
        ("C2", "D3", "shift"),
        ("-2R0'", "L3 L3", "shift"),
        ("0R1 2C3'", "D1x2", "shift-any"),
        ("5R0 3C0", "R1", "shift-any"),
    ],
)
def test_every_form_of_loopover_notation(written, ours, moves):
    theirs = gridproof.apply("shiftit", size="3x4", plan=written, notation="loopover", moves=moves)
    assert theirs.board == gridproof.apply("shiftit", size="3x4", plan=ours, moves=moves).board


@pytest.mark.skipif(sys.platform == "win32", reason="a script is no program there")
def test_a_solver_on_the_path_wins_over_that_of_pysat(tmp_path, monkeypatch):
    for name in "cryptominisat5", "kissat", "mc":
        (tmp_path / name).write_text("#!/bin/sh\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert require_solver("cryptominisat5", has_effort=False) == str(tmp_path / "cryptominisat5")
    assert require_solver("kissat", has_effort=True) == "kissat404"
    assert require_solver("mc", has_effort=False) == "minicard"


def test_a_solver_that_keeps_no_statistics(monkeypatch):
    def refuse(solver):
        raise NotImplementedError

    monkeypatch.setattr("pysat.solvers.Solver.accum_stats", refuse)
    formula = Formula()
    literal = formula.new("x")
    formula.clauses.append([literal])
    assert literal in Oracle(formula, asked()).solve()
