"""A slip changes one cell or is refused, and what gridproof prints is read back exactly."""

from collections import Counter
from random import Random

import pytest

import gridproof
from gridproof.api.request import reader_for
from gridproof.io.writing import final_board, written
from gridproof.models.errors import InputError
from gridproof.models.shape import Shape, flatten
from tests.drawing import seeds
from tests.gridproof.forms import FORMS, WRAPPINGS, joined

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ANY_FILL = gridproof.Puzzle(values="range(1, 5000)", rules=["cells[0] > 0"])
ALPHABETS = [
    ("magic", [*range(1, 10), None, None, None]),
    ("latin", [1, 2, 3, *[None] * 9]),
    (ANY_FILL, [*range(1, 30), *[None] * 9]),
    ("sansu", range(1, 30)),
    ("swapgame", range(1, 30)),
    ("swapgame", "DEFGHIJ"),
    ("swapgame", ["red", "blue", "tan"]),
    ("swapgame", ["AS", "KH", "2C", "10D"]),
]
SLIPS = [
    "four",
    "Four",
    "FOUR",
    "lO",
    "1O",
    "5.5",
    "#",
    "#REF!",
    "//",
    "?!",
    "a",
    "A",
    "-",
    "N/A",
    "1-2",
    "é",
    "Title:",
]
TEXT_FORMS = [
    *("spaces", "indented", "size as text", "csv", "quoted csv", "excel's hint", "tabs", "bars", "labels"),
    *("trailing commas", "blanks and trailing commas", "named rows", "numbered", "markdown", "ascii", "json"),
    *("markdown, lettered", "box drawing", "json rows", "parentheses", "minizinc", "r", "slashes"),
]
ODD_TILES = [
    *(
        "a",
        "B",
        "red",
        "Red",
        "#",
        "//",
        "-",
        ".",
        "x",
        "1",
        "07",
        "1.",
        "1)",
        "a b",
        "a,b",
        "|",
        ">",
        ">>>",
        "é",
    ),
    *(
        "[",
        "]",
        "[1]",
        "(a)",
        "{",
        '"',
        '""',
        '"a"',
        "'a'",
        "'",
        "*a*",
        "`",
        "```",
        "<br>",
        "[code]",
        "&nbsp;",
    ),
    *(
        "Title:",
        "---",
        "~~~",
        "–",
        "“",
        "\\",
        "\\n",
        "&",
        "$",
        "=",
        "/",
        ";",
        " a",
        "NO",
        "impossible",
        "None",
    ),
]


def as_texts(rows):
    return [[tile and str(tile) for tile in row] for row in rows]


def read_or_none(reader, text):
    try:
        return reader.read(text).rows
    except InputError:
        return None


@pytest.mark.parametrize("seed", seeds(8))
def test_a_slip_in_one_cell_changes_no_other_cell_nor_the_shape(seed):
    random, outcomes = Random(seed), Counter()
    readers = [(reader_for(puzzle, {}), puzzle, tiles) for puzzle, tiles in ALPHABETS]
    for _ in range(400):
        reader, puzzle, tiles = random.choice(readers)
        height = random.randint(3, 5)
        shape = Shape(height, height if puzzle in ("magic", "latin") else random.randint(3, 5))
        cells = random.choices(tiles, k=shape.size)
        form, wrap = FORMS[random.choice(TEXT_FORMS)], random.choice(list(WRAPPINGS.values()))
        if random.random() < 0.5:
            wrap = WRAPPINGS["bare"]
        if read_or_none(reader, wrap(form(shape.fold(cells))).rstrip("\x1a")) != shape.fold(cells):
            continue  # this form cannot say this board
        at = random.choice([0, shape.width - 1, shape.size - 1, random.randrange(shape.size)])
        slipped = [*cells[:at], random.choice(SLIPS), *cells[at + 1 :]]
        text = wrap(form(shape.fold(slipped))).rstrip("\x1a")
        rows = read_or_none(reader, text)
        outcomes["refused" if rows is None else "read"] += 1
        if rows is not None:
            assert Shape.of(rows) == shape, text
            found, given = flatten(as_texts(rows)), flatten(as_texts([slipped]))
            assert found[:at] + found[at + 1 :] == given[:at] + given[at + 1 :], text
    assert min(outcomes["refused"], outcomes["read"]) > 60


@pytest.mark.parametrize("seed", seeds(4))
def test_a_tile_that_is_lost_or_run_into_the_next_never_costs_a_row(seed):
    random = Random(seed)
    readers = [(reader_for(puzzle, {}), tiles) for puzzle, tiles in ALPHABETS]
    for _ in range(300):
        reader, tiles = random.choice(readers)
        shape = Shape(random.randint(3, 5), random.randint(4, 5))  # two numbers would be a size line
        rows = shape.fold([str(tile or ".") for tile in random.choices(tiles, k=shape.size)])
        row, at = random.choice([rows[0], rows[-1]]), random.randrange(shape.width - 1)
        row[at : at + 2] = random.choice([[row[at] + row[at + 1]], [row[at]]])
        text = joined(rows, random.choice([" ", ",", " | "]))
        assert read_or_none(reader, text) is None, text


def odd_board(random):
    shape = Shape(random.randint(1, 4), random.randint(1, 4))
    tiles = random.choices(random.sample(ODD_TILES, 3), k=shape.size)
    if all(tile.rstrip(".").isdigit() for tile in tiles):  # which would be numbers
        tiles[0] = "q"
    return shape.fold(tiles)


@pytest.mark.parametrize("seed", seeds(6))
def test_what_generate_writes_is_read_back(seed):
    random, plain = Random(seed), 0
    moves, fills = reader_for("swapgame", {}), reader_for(ANY_FILL, {})
    for _ in range(100):
        shape = Shape(random.randint(1, 4), random.randint(1, 4))
        numbers = shape.fold(random.choices([-12, 1, 2, 3, 4, 10, 2**60], k=shape.size))
        givens = shape.fold(random.choices([None, None, 1, 2, 3, 12], k=shape.size))
        for reader, board in (moves, numbers), (moves, odd_board(random)), (fills, givens):
            text = written(board, [reader.read], is_packed=random.random() < 0.3)
            assert reader.read(text).rows == board, text
            plain += not text.startswith("{")
    assert plain > 200


@pytest.mark.parametrize("seed", seeds(6))
def test_check_accepts_the_final_board_that_solve_prints(seed):
    random, quoted = Random(seed), 0
    anything_goes = gridproof.Puzzle(moves="swap", rules=["True"])
    for _ in range(100):
        board = odd_board(random)
        text = f"0\n{final_board(board)}\n"
        judgement = gridproof.check(anything_goes, board, text)
        assert (judgement.verdict, judgement.board) == ("optimal", board), text
        quoted += text.startswith('0\n"')
    assert quoted > 10


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_check_accepts_what_solve_prints(flags, cli):
    _, answer, _ = cli("solve", "swapgame", "b", *flags, b='[["[1]", "<br>"], ["\'a\'", "*a*"]]')
    assert cli("check", "swapgame", "b", "a", a=answer)[:2] == (
        0,
        "optimal: cost 3\n",
    )  # the tiles have six steps to go


def test_tiles_may_be_named_like_swaps():
    assert gridproof.check("swapgame", "z r1c1-r1c2", "1\nr1c1-r1c2 z", size="1x2").verdict == "optimal"
