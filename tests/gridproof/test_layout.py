"""Holes, regions and clues in pictures. Each expected drawing follows from its puzzle by hand."""

import io
import re
from xml.etree import ElementTree

import pytest

import gridproof
from gridproof.api.observer import Observer, observed_by
from gridproof.render.terminal import Terminal

CAGES = gridproof.Puzzle(
    values="range(1, 5)",
    rules=[
        "all(sum(cage) == totals[name] for name, cage in regions(cages))",
        "all(distinct(box) for box in blocks(1, 2))",
    ],
    params={"cages": [list("abbc"), list("addd")], "totals": {"a": 4, "b": 5, "c": 4, "d": 7}},
)
RING = gridproof.Puzzle(moves="shift", holes="#", target="sorted")


@pytest.fixture
def drawn(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "80")
    pieces = []

    def draw(puzzle, board=None, encoding="utf-8", **options):
        class Drawer(Observer):
            def answered(self, scene):
                terminal = Terminal(io.TextIOWrapper(io.BytesIO(), encoding))
                pieces[:] = terminal.answer(scene, has_steps=True)

        with observed_by(Drawer()):
            gridproof.solve(puzzle, board, backend="direct", **options)
        return pieces[0].splitlines()

    return draw


def test_boxes_have_walls_and_cages_light_lines(drawn):
    board = "1 2 3 4\n3 4 1 2"
    assert drawn(CAGES, board) == [
        "┏4━━━━┯5━━━━┳━━━━━┯4━━━━┓",
        "┃ [1] │ [2] ╏ [3] │ [4] ┃",
        "┣╍╍╍╍╍┿7━━━━╋━━━━━┷━━━━━┫",
        "┃ [3] │ [4] ╏ [1]   [2] ┃",
        "┗━━━━━┷━━━━━┻━━━━━━━━━━━┛",
    ]
    assert drawn(CAGES, board, "ascii")[1:3] == ["# [1] | [2] : [3] | [4] #", "#~~~~~#7====#=====#=====#"]


def test_a_shift_passes_over_a_hole(drawn):
    assert drawn(RING, [[2, "#", 1]])[2].split("   │") == ["│ 2 │░░░│ 1 │", " 1* │░░░░│ 2* │"]


def test_a_line_of_holes_has_no_total(drawn):
    puzzle = gridproof.Puzzle(values="[2]", holes="#", rules=["all(sum(row) <= 4 for row in rows)"])
    lines = drawn(puzzle, [[None, None], ["#", "#"]])
    assert (lines[1], lines[3]) == ("│ 2 │ 2 │ = 4", "│░░░│░░░│")


def test_the_sum_of_a_stretch_stands_before_it(drawn):
    rules = ["[sum(part) for part in across] == [2, 4]"]
    lines = drawn(gridproof.Puzzle(values="[1, 2]", holes="#", rules=rules), [[None, None, "#", None, None]])
    assert lines[1] == "2 │  1 │  1 │░\\4░│  2 │  2 │"


def test_zero_and_one_are_shaded_and_runs_are_clues(drawn):
    rules = ["runs(rows[0]) == [1, 1]", "runs(rows[1]) == []", "runs(cols[0]) == [1]"]
    lines = drawn(gridproof.Puzzle(values="[0, 1]", rules=rules), size="2x3")
    assert (lines[0], lines[2], lines[4]) == ("      1", "1 1 │███│ · │███│", "  0 │ · │ · │ · │")


def test_text_values_keep_their_givens(drawn):
    puzzle = gridproof.Puzzle(values="'AB'", rules=["distinct(cells)"])
    assert drawn(puzzle, [["B", None]])[1] == "│ [B] │  A  │"


def test_the_walls_of_an_svg_lie_between_the_boxes():
    for result in gridproof.generate("sudoku", size=4), gridproof.list("sudoku", size=4, limit=1):
        [walls] = ElementTree.fromstring(result._repr_svg_()).findall(".//{*}path")
        segments = [tuple(map(int, ends)) for ends in re.findall(r"M(\d+) (\d+)L(\d+) (\d+)", walls.get("d"))]
        upright = {(x, y) for x, y, other_x, _ in segments if x == other_x}
        assert upright == {(38 * column, 38 * row) for column in (0, 2, 4) for row in range(4)}


def test_a_hole_is_no_tile_of_an_svg():
    svg = gridproof.list(RING, [[2, "#", 1]])._repr_svg_()
    assert [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")] == ["1", "2"]
