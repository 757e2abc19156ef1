"""Puzzle files and answers as people paste them."""

import json
import tracemalloc

import pytest

import gridproof
from gridproof.api.request import reader_for
from gridproof.io.answers import read_answer
from tests.gridproof.forms import FORMS
from tests.support import EXAMPLES, HARDEST_SANSU


@pytest.mark.parametrize(
    "text",
    [
        "moves = “swap”\r\ntarget = ‘sorted’\r\n",
        '[code]moves =\xa0"swap"\ntarget = "sorted"[/code]',
        'Try this:\n```toml\nmoves = "swap"\ntarget = "sorted"\n```\nIt works.',
        '> moves = "swap"\n> target = "sorted"',
        '\u200b~~~toml\n    moves = "swap"\n    target = "sorted"\n~~~',
    ],
)
def test_puzzle_files(text, tmp_path):
    (path := tmp_path / "p.toml").write_bytes(text.encode("utf-16"))
    assert gridproof.load(path) == gridproof.Puzzle(moves="swap", target="sorted")


def test_curly_quotes_in_a_sound_puzzle_file_stay(tmp_path):
    (path := tmp_path / "p.toml").write_text('description = "“Mine” – new"\nvalues = "range(3)"')
    assert gridproof.load(path).description == "“Mine” – new"


@pytest.mark.parametrize(
    "text",
    [
        "Output:\n2\nR2\nU3\n",
        "```\n2\r\nR2\r\nU3\r\n```",
        "# mine\n2\nr2, u3  # two moves",
        "> 2\n> R2\n> U3",
        '2;\n"R2";\n"U3";',
        "2\n['R2', 'U3']",
        "Answer: 2\nR2 U3",
        "2\n1. R2\n2. U3",
        '```json\n{"moves": ["R2", "U3"]}\n```',
        '{"status": "optimal", "moves": ["R2", "U3"], "cost": 2}',
    ],
)
def test_plans_as_answers(text):
    assert gridproof.check("shiftit", EXAMPLES / "shiftit.txt", text).verdict == "optimal"


@pytest.mark.parametrize("form", ["csv", "markdown, lettered", "ascii", "json", "numpy", "labels"])
def test_boards_as_answers(form):
    final, square = [[1, 5, 3], [6, 4, 8], [2, 9, 7]], [[8, 1, 6], [3, 5, 7], [4, 9, 2]]
    assert (
        gridproof.check("sansu", HARDEST_SANSU, f"My answer\n5,,\n{FORMS[form](final)}").verdict == "optimal"
    )
    assert gridproof.check("magic", "8 . . . . . . . .", FORMS[form](square)).verdict == "valid"


@pytest.mark.parametrize("text", ["2\nR2\nU3\nand then", "2\nR2\noops\nU3", "Output:\n", '{"moves": 3}'])
def test_words_among_the_moves_are_wrong_moves(text):
    assert gridproof.check("shiftit", EXAMPLES / "shiftit.txt", text).verdict == "invalid"


def test_a_json_answer_must_agree_with_itself():
    answer = {"cost": 2, "moves": ["L1", "L2"], "board": [[1, 2], [4, 3]]}
    assert "do not lead to its board" in gridproof.check("shiftit", "2 1\n4 3", json.dumps(answer)).reason


@pytest.mark.parametrize(
    "denial",
    [
        "NO",
        "No solution",
        "UNSAT",
        "Answer: none",
        "impossible",
        "-1",
        "# unsolvable",
        "Case #1: no",
        "NO WAY",
    ],
)
@pytest.mark.parametrize("layout", ["{denial}\n{answer}", "{answer}\n{denial}"])
def test_an_answer_that_denies_itself_is_invalid(denial, layout):
    for puzzle, board, answer in [
        ("magic", "8 . . . . . . . .", "8 1 6\n3 5 7\n4 9 2"),
        ("sansu", HARDEST_SANSU, "5\n1 5 3\n6 4 8\n2 9 7"),
        ("shiftit", EXAMPLES / "shiftit.txt", "2\nR2\nU3"),
    ]:
        assert gridproof.check(puzzle, board, answer).verdict != "invalid"
        assert (
            gridproof.check(puzzle, board, layout.format(denial=denial, answer=answer)).verdict == "invalid"
        )


def test_an_answer_past_the_limit_gets_no_verdict(cli):
    code, out, err = cli(
        "check", "shiftit", str(EXAMPLES / "shiftit.txt"), "a", a="6000000\n" + "R1\n" * 6_000_000
    )
    assert (code, out) == (2, "") and "past the limit of 16 MB" in err


@pytest.mark.parametrize("head, move", [("", "R1\n"), ("Output:\n", '"R1", ')])
def test_a_long_answer_takes_few_bytes_a_move(head, move):
    instance = reader_for("shiftit", {}).instance("1 2\n3 4")
    count = 50_000
    text = f"{head}{count}\n{move * count}"
    tracemalloc.start()
    claim = read_answer(text, instance.problem, instance.reading)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(claim.moves) == count and peak < 50 * count
