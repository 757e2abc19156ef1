"""The gallery in examples/gallery. Python's own reading of the rules judges each answer."""

import re
import shlex
import tomllib
from itertools import product
from xml.etree import ElementTree

import pytest

import gridproof
from tests import oracle
from tests.support import EXAMPLES

GALLERY = EXAMPLES / "gallery"
PAGE = (GALLERY / "README.md").read_text()
WITH_CLUES = ["killer", "jigsaw", "kakuro", "nonogram", "star-battle", "hitori", "hidato"]
WITHOUT_CLUES = {"knight": 6, "hexagon": 5, "franklin": 8, "most-perfect": 8}  # and the side of each


def rows_of(text):
    def tile(word):
        if word == ".":
            return None
        return int(word) if word.isdigit() else word

    return [list(map(tile, line.split())) for line in text.splitlines()]


def instance_of(name):
    path = GALLERY / f"{name}-1.toml"
    return tomllib.loads(path.read_text()) if path.exists() else {}


def obeys(name, board):
    keys = tomllib.loads((GALLERY / f"{name}.toml").read_text())
    params = instance_of(name).get("params", {})
    side = len(board)

    def boxes(height, width, corners):
        steps = list(product(range(height), range(width)))
        return [[board[(r + y) % side][(c + x) % side] for y, x in steps] for r, c in corners]

    keys["params"] = {
        **{key: rows_of(value) if isinstance(value, str) else value for key, value in params.items()},
        "blocks": lambda h, w: boxes(h, w, product(range(0, side, h), range(0, side, w))),
        "windows": lambda h, w, wrap=False: boxes(h, w, product(range(side if wrap else side - 1), repeat=2)),
    }
    rules = [*keys["rules"], f"set(cells) <= set({keys['values']})"]
    return all(oracle.holds(rule, oracle.flat(board), len(board[0]), keys=keys) for rule in rules)


@pytest.mark.parametrize("name", WITH_CLUES)
def test_a_puzzle_with_clues_has_one_solution_and_its_picture_shows_it(name):
    result = gridproof.solve(GALLERY / f"{name}.toml", GALLERY / f"{name}-1.toml", backend="sat", unique=True)
    assert result.unique and obeys(name, result.board)
    givens = oracle.flat(rows_of(instance_of(name).get("board", "")))
    assert all(given in (None, tile) for given, tile in zip(givens, oracle.flat(result.board)))
    assert result._repr_svg_() == (GALLERY / f"{name}.svg").read_text()


@pytest.mark.parametrize("name", WITHOUT_CLUES)
def test_a_puzzle_without_clues_has_the_solution_of_its_picture(name):
    """All but the last two rows are given, as to fill an empty board takes seconds."""
    side = WITHOUT_CLUES[name]
    path = GALLERY / f"{name}-1.txt"
    empty = rows_of(path.read_text()) if path.exists() else [[None] * side] * side
    picture = ElementTree.parse(GALLERY / f"{name}.svg")
    drawn = iter(int(element.text) for element in picture.iter() if element.get("font-size") == "16")
    board = [[tile or next(drawn) for tile in row] for row in empty]
    assert obeys(name, board)
    result = gridproof.solve(GALLERY / f"{name}.toml", board[:-2] + empty[-2:], backend="cpsat")
    assert obeys(name, result.board)


def test_the_counts_are_the_published_ones(cli, tmp_path):
    """There is one hexagon, in 12 positions, and there are 48 most-perfect squares, in 8 each."""
    assert "hexagon-1.txt\n12\n" in PAGE and "--size 4\n384\n" in PAGE
    for path in GALLERY.iterdir():
        (tmp_path / path.name).symlink_to(path)
    examples = re.findall(r"^\$ gridproof (.*)\n(.*)", PAGE, re.MULTILINE)
    assert len(examples) == 4
    for typed, shown in examples:
        first_line = cli(*shlex.split(typed))[1].splitlines()[0]
        assert re.fullmatch(re.escape(shown).replace(re.escape("..."), ".*"), first_line)


def test_the_page_lists_every_file_as_it_is():
    listings = dict(re.findall(r"^\[(\S+)\]\(\1\)\n\n```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
    files = [path for path in GALLERY.iterdir() if path.suffix in (".toml", ".txt")]
    assert listings == {path.name: path.read_text() for path in files}
    pictures = set(re.findall(r"\]\((\S+)\.svg\)", PAGE))
    assert pictures == {path.stem for path in GALLERY.glob("*.svg")} == {*WITH_CLUES, *WITHOUT_CLUES}
    assert all((GALLERY / link).exists() for link in re.findall(r"\]\(([^)#]+)", PAGE))
