"""Puzzle files and answers as people paste them."""

import json

import pytest

import gridproof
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
