"""Whatever the reader leaves out is named, and what is in doubt is warned of."""

import warnings

import pytest

import gridproof

SQUARE = "8 . 6\n. 5 .\n4 . .\n"
FILLED = "8 1 6\n3 5 7\n4 9 2\n"


@pytest.mark.parametrize(
    "text, named",
    [
        (f"Sunday special\n{SQUARE}", "line 1: left out 'Sunday special'"),
        (f"{SQUARE}# from a book", "line 4: left out '# from a book'"),
        ("8 . 6  # the top\n. 5 .\n4 . .", "line 1: left out '# the top'"),
        (",A,B,C\n1,8,,6\n2,,5,\n3,4,,", "line 1: left out 'A B C 1 2 3'"),
        ("1) 8 . 6\n2) . 5 .\n3) 4 . .", "line 1: left out '1) 2) 3)'"),
        ("n = 3;\nq = [| 8,0,6 | 0,5,0 | 4,0,0 |];", "line 1: left out 'n = 3;'"),
        (">>> show(b)\n[[8, 0, 6], [0, 5, 0], [4, 0, 0]]", "line 1: left out '>>> show(b)'"),
    ],
)
def test_what_is_surely_no_tile_is_named_but_python_is_not_warned(text, named, cli):
    code, out, err = cli("solve", "magic", "b", b=text)
    assert (code, out) == (0, FILLED) and f"warning: b, {named}\n" in err
    with warnings.catch_warnings(action="error"):
        [entry] = gridproof.batch("magic", [text], workers=1)
        gridproof.solve("magic", text)
    assert named in entry.warning


@pytest.mark.parametrize(
    "puzzle, text, words",
    [
        ("magic", "8,,6,\n,5,,\n4,,,", "line 1: left out 1 empty column"),
        ("magic", f"{SQUARE}BYE", "line 4: left out 'BYE'"),
        ("latin", "0 1 .\n1 . 0\n. 0 3", "line 1: read 0 as a blank.*--values"),
        ("swapgame", "2 2\n1 2\n4 3", "line 1: read '2 2' as the size"),
        ("swapgame", "*a* b\nc d", r"line 1: read '\*a\*' as 'a'"),
        ("swapgame", "2 1\nl 3", "line 2: 'l' is not an integer, so all tiles are sorted as text"),
    ],
)
def test_what_is_in_doubt_is_a_warning(puzzle, text, words):
    with pytest.warns(UserWarning, match=words):
        gridproof.solve(puzzle, text)


@pytest.mark.parametrize(
    "text", [SQUARE, f"3\n{SQUARE}", f"```\n{SQUARE}```", "|8| |6|\n|---|---|---|\n| |5| |\n|4| | |"]
)
def test_syntax_is_not_remarked_on(text, cli):
    code, out, err = cli("solve", "magic", "b", b=text)
    assert (code, out) == (0, FILLED) and "warning" not in err


def test_what_is_left_out_of_a_target_or_an_answer_is_named(cli):
    _, _, err = cli("solve", "swapgame", "b", "--target", "t", b="2 1\n3 4", t="The goal is this\n1 2\n3 4")
    assert "the target, line 1: left out 'The goal is this'" in err
    code, _, err = cli("check", "magic", "b", "a", b=SQUARE, a=f"My answer\n{FILLED}")
    assert code == 0 and "the answer, line 1: left out 'My answer'" in err
