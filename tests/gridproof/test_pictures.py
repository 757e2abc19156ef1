import dataclasses
import json
import pickle
from xml.etree import ElementTree

import pytest

import gridproof
from tests.support import EXAMPLES, HARDEST_SANSU, ROOT

SPACE = "{http://www.w3.org/2000/svg}"


def texts(svg):
    root = ElementTree.fromstring(svg)
    assert {element.tag.removeprefix(SPACE) for element in root.iter()} <= {
        "svg",
        "title",
        "g",
        "path",
        "rect",
        "text",
    }
    return [element.text for element in root.iter(f"{SPACE}text")]


def test_a_fill_with_its_givens_and_sums(cli, tmp_path):
    assert cli("solve", "magic", str(EXAMPLES / "magic.txt"), "--svg", "m.svg")[:2] == (0, "8 6\n5\n2\n")
    svg = (tmp_path / "m.svg").read_text()
    assert texts(svg)[-18:] == [*"816357492", *["15"] * 8, "solved"]
    assert [e.text for e in ElementTree.fromstring(svg).iter() if e.get("font-weight")] == list("13749")


def test_users_text_stays_text():
    puzzle = gridproof.load("swapgame").replace(description="</title><script>\x00\x1b&amp;\ud800")
    shown = texts(gridproof.solve(puzzle, [["<b>", "]]>"], ["&lt;", '"/>']])._repr_svg_())
    assert {"<b>", "]]>", "&lt;", '"/>', "</title><script>\\x00\\x1b&amp;\\ud800"} <= set(shown)


def test_results_draw_themselves(tmp_path):
    proved = gridproof.prove("sansu", HARDEST_SANSU, output=tmp_path / "c.zip")
    for result, expected in [
        (gridproof.solve("shiftit", EXAMPLES / "shiftit.txt", notation="codewars"), "1. R1"),
        (gridproof.solve("magic", "1 1 . . . . . . ."), "start"),
        (proved, "optimal, 5 moves, by exhaustion"),
        (gridproof.verify(tmp_path / "c.zip"), "optimal, 5 moves, by exhaustion"),
        (gridproof.census("sansu"), "134,784"),
        (gridproof.list("magic", size=3), "8."),
        (gridproof.generate("shiftit"), "9"),
    ]:
        assert expected in texts(result._repr_svg_())
        assert pickle.loads(pickle.dumps(result)) == result
        assert json.dumps(dataclasses.asdict(result)) == json.dumps(result.to_dict())
    assert gridproof.count("magic", size=3)._repr_svg_() is None


def test_each_command_that_draws(cli, tmp_path):
    board = str(EXAMPLES / "sansu.txt")
    for words in (
        ["prove", "sansu", board, "-o", "c.zip"],
        ["verify", "c.zip"],
        ["census", "sansu"],
        ["generate", "latin"],
    ):
        code, _, err = cli(*words, "--svg", f"{words[0]}.svg")
        assert (
            code == 0 and f"wrote {words[0]}.svg" in err and texts((tmp_path / f"{words[0]}.svg").read_text())
        )


def test_the_readmes_picture_is_what_the_command_draws(tmp_path):
    gridproof.prove("sansu", EXAMPLES / "sansu.txt", output=tmp_path / "c.zip", svg=tmp_path / "s.svg")
    assert (tmp_path / "s.svg").read_text() == (ROOT / "docs/sansu.svg").read_text()


@pytest.mark.parametrize(
    "words, text",
    [
        (["--size", "3", "--svg", "nowhere/m.svg"], "no folder nowhere"),
        (["--size", "3", "--svg", "m", "--html", "m"], "m is named twice"),
        (["--size", "101", "--html", "m.html"], "up to 10,000 cells"),
    ],
)
def test_what_cannot_be_written_is_refused_before_the_search(words, text, cli):
    code, out, err = cli("solve", "magic", *words)
    assert (code, out) == (2, "") and text in err


def test_no_output_destroys_an_input_or_another_output(cli, tmp_path):
    (tmp_path / "link").symlink_to("b")
    for words in (
        ["solve", "--svg", "link"],
        ["prove", "-o", "b"],
        ["export", "-o", "b"],
        ["prove", "-o", "c", "--html", "c"],
    ):
        code, _, err = cli(words[0], "sansu", "b", *words[1:], b="1 2 3 4 5 6 7 8 9")
        assert code == 2 and "is named twice" in err and (tmp_path / "b").read_text() == "1 2 3 4 5 6 7 8 9"
    with pytest.raises(gridproof.InputError, match="is named twice"):
        gridproof.prove("sansu", tmp_path / "b", output="b")
