"""Boards as people paste them. Each reads as the clean one, or is refused."""

import json
from contextlib import suppress
from random import Random

import numpy
import pytest

import gridproof
from gridproof.api.request import reader_for
from gridproof.io.boards import Reading, read_like, read_tiles
from gridproof.io.files import decode
from gridproof.io.writing import spaced
from gridproof.models.errors import InputError
from gridproof.models.shape import Shape
from tests.drawing import seeds
from tests.gridproof.forms import FORMS, WRAPPINGS, drawn, joined
from tests.support import EXAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ANY_FILL = gridproof.Puzzle(values="range(1, 5000)", rules=["cells[0] > 0"])


def read(puzzle, board, **keywords):
    return reader_for(puzzle, keywords).instance(board).reading.rows


def read_or_fault(puzzle, board):
    try:
        return read(puzzle, board)
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_in_every_wrapping_reads_as_the_clean_board(form):
    for seed in seeds(2):
        random = Random(seed)
        for puzzle, side in ("magic", 3), ("magic", 4), ("sansu", 3), ("shiftit", 5):
            board = drawn(random, side, blanks=puzzle == "magic")
            for name, wrap in WRAPPINGS.items():
                if name == "bare" or not form.startswith(
                    ("python, p", "python s", "ipython", "triple", "json o")
                ):
                    text = decode(wrap(FORMS[form](board)).encode(random.choice(["utf-8", "utf-16"])))
                    assert read_or_fault(puzzle, text) == board, (name, text)


@pytest.mark.parametrize(
    "text",
    [
        "Sample\n{}",
        "MONDAYSPUZZLE\n{}",
        "Input\nCopy\n{}",
        "# sample 1\n{}\nGood luck!",
        "6\n{}",
        "$ cat board.txt\n{}",
        "<pre>{}</pre>",
    ],
)
def test_rows_of_single_characters(text):
    rows = (EXAMPLES / "shiftit.txt").read_text().split()
    assert read("shiftit", text.format("\n".join(rows))) == list(map(list, rows))
    assert read("shiftit", repr(rows)) == read("shiftit", "/".join(rows)) == list(map(list, rows))


@pytest.mark.parametrize(
    "text",
    [
        "1 . | . 4\n. 4 | 1 .\n----+----\n. . | . .\n4 . | . 1",
        "1.|.4\n.4|1.\n--+--\n..|..\n4.|.1",
        "1. .4\n.4 1.\n\n.. ..\n4. .1",
        "1__4\n_41_\n____\n4__1",
        "1**4\n*41*\n****\n4**1",
        "1_ _4\n_4 1_\n__ __\n4_ _1",
        "1 --- --- 4\n--- 4 1 ---\n--- --- --- ---\n4 --- --- 1",
        "1--4\n-41-\n----\n4--1",
        "1 -- -- 4\n-- 4 1 --\n-- -- -- --\n4 -- -- 1",
        "|1|-|-|4|\n|-|4|1|-|\n|-|-|-|-|\n|4|-|-|1|",
        "1\t\t\t4\n\t4\t1\t\n\t\t\t\n4\t\t\t1",
        "1,,,4\n,4,1,\n,,,\n4,,,1",
        "1 . . 4  # the top row\n. 4 1 .\n. . . .\n4 . . 1 // and the last",
        "１ . . ４\n. ４ １ .\n. . . .\n４ . . １",
        "- 1 . . 4\n- . 4 1 .\n- . . . .\n- 4 . . 1",
        "1 | 1 . . 4\n2 | . 4 1 .\n3 | . . . .\n4 | 4 . . 1",
    ],
)
def test_a_row_of_blanks_and_the_boxes_of_a_sudoku(text):
    assert read("latin", text) == [[1, None, None, 4], [None, 4, 1, None], [None] * 4, [4, None, None, 1]]


@pytest.mark.parametrize(
    "puzzle, text, words, size, height",
    [
        ("swapgame", "A,B\n3,1\n2,4", "a 3x2 board or a 2x2 board with labels", "2x2", 2),
        ("swapgame", "0,1,2\n2,0,1\n5,4,3\n6,7,8", "a 4x3 board or a 3x3 board with labels", "3x3", 3),
        ("swapgame", "My board\nred blue\nblue red", "a 3x2 board or a 2x2 board with a title", "2x2", 2),
        ("latin", ",1,2\n1,,2\n2,2,", "a 3x3 board or a 2x2 board with labels", "3x3", 3),
        ("magic", "8,,6,\n,5,,\n4,,1,\n,,,\n,,,", "a 4x4 board or a smaller one", "3x3", 3),
        (ANY_FILL, "7,\n,2\n,", "a 3x2 board or a 2x2 board with empty rows", "3x2", 3),
        (ANY_FILL, "- 1 2\n- 3 4", "a 2x3 board or a 2x2 board with bullets", "2x3", 2),
    ],
)
def test_two_readings_are_named_with_the_flag_that_decides(puzzle, text, words, size, height):
    with pytest.raises(InputError, match=f"line .: this may be {words}.*; say which with --size"):
        read(puzzle, text)
    assert len(read(puzzle, text, size=size)) == height


@pytest.mark.parametrize(
    "text, board",
    [
        ("[[1, 2, 3, 4]]", [[1, 2, 3, 4]]),
        ("[[10], [20]]", [[10], [20]]),
        ("[[3, 2], [1, 2], [3, 4], [5, 6]]", [[3, 2], [1, 2], [3, 4], [5, 6]]),
        ("[10, 20]", [[10, 20]]),
        ("1 2 3\n4 5 6\n7 8 9\n10 11 12", [[1, 2, 3], [4, 5, 6], [7, 8, 9], [10, 11, 12]]),
        ("1 2 1\n2 1 2", [[1, 2, 1], [2, 1, 2]]),
        ("A B C\nD E F\nG H I\nJ K L", [list("ABC"), list("DEF"), list("GHI"), list("JKL")]),
        ("# a\nb #", [["#", "a"], ["b", "#"]]),
        ("# AA BB\nCC DD EE\nFF GG HH", [["#", "AA", "BB"], ["CC", "DD", "EE"], ["FF", "GG", "HH"]]),
        ("a # red\nb c d\ne f g", [["a", "#", "red"], list("bcd"), list("efg")]),
        ('"*a*",a\n"<br>","–"', [["*a*", "a"], ["<br>", "–"]]),
        ("#ab\nc#d\nef#", [list("#ab"), list("c#d"), list("ef#")]),
        ("> <\n> >", [[">", "<"], [">", ">"]]),
        ("New York,Rome\nOslo,Cape Town", [["New York", "Rome"], ["Oslo", "Cape Town"]]),
        ('"a b" c\nd "e,f"', [["a b", "c"], ["d", "e,f"]]),
        ('"1,234",5\n"1,000",7', [[1234, 5], [1000, 7]]),
        ("1, 2\n3 4", [[1, 2], [3, 4]]),
        ("2\nred blue\nblue red", [["red", "blue"], ["blue", "red"]]),
        ("2x2\nred blue\nblue red", [["red", "blue"], ["blue", "red"]]),
        ("PUZZLE\nred blue\nblue red", [["red", "blue"], ["blue", "red"]]),
        ("#ff0000 #00ff00\n#00ff00 #ff0000", [["#ff0000", "#00ff00"], ["#00ff00", "#ff0000"]]),
        ("X+O\n+-+\nO-X", [list("X+O"), list("+-+"), list("O-X")]),
        ("~~~\n~#~\n#~~", [list("~~~"), list("~#~"), list("#~~")]),
        ("⬜️⬛️\n⬛️⬜️", [["⬜️", "⬛️"], ["⬛️", "⬜️"]]),
        ("Puzzle 3\n1. A B C\n2. F E D", [list("ABC"), list("FED")]),
        ("(A B)\n(D C)", [list("AB"), list("DC")]),
        ("1) red,blue\n2) tan,red", [["red", "blue"], ["tan", "red"]]),
        ("col1,col2\nA,B\nD,C", [list("AB"), list("DC")]),
        ("col1,col2\n3,1\n4,2", [[3, 1], [4, 2]]),
        ("col1,col2,col3\n3,1,2\n6,4,5", [[3, 1, 2], [6, 4, 5]]),
    ],
)
def test_what_only_looks_like_a_decoration_is_kept(text, board):
    assert read("swapgame", text) == board


@pytest.mark.parametrize(
    "puzzle, text, words",
    [
        ("sansu", "1 2 3\n4 5 6\n7 eight", "line 3"),
        ("sansu", "1 2 3\n4 5 6\nseven 8", "line 3"),
        ("sansu", "1 2 5\n3 4 8\n6 9 7 thanks for any help", "line 3"),
        ("sansu", "lO 2 5 11\n3 4 8 12\n6 9 7 13", "line 1: 'lO'"),
        ("sansu", "1,2,5,\n3,4,8,\nsix,9,7,", "line 3: 'six'"),
        ("sansu", "1\t2\t#REF!\n4\t5\t#REF!\n7\t8\t#REF!", "line 1: '#REF!'"),
        ("sansu", "1,2,\n3,4,\n6,9,", "a 3x3 board that lacks tiles or a 3x2 board"),
        ("sansu", "1.23E+10 2\n3 4", "'1.23E+10' is not an integer"),
        ("shiftit", "A B C\nD E F\nG IH", "line 3"),
        ("shiftit", "AB C\nD E F\nG H I", "line 1"),
        ("shiftit", "A B C\nD E F\nGHI", "line 3"),
        ("shiftit", "Here is my board\n\nA B C D\nE F H G\nL K J I", "a 3x4 board with a title"),
        ("swapgame", "RGB\nGBR\nBR G", "line 3"),
        ("swapgame", "AS KH\n2C 3D 4H\n5S 6S 7C", "line 1"),
        ("swapgame", "red red red\nblue blue\ngreen green", "line 1"),
        ("swapgame", "red blue\nblue red\n?", "line 3"),
        ("latin", "1,,,\n,,,four\n,,,\n,,,", "line 2: 'four'"),
        ("latin", "1\t\t\t\n\t\t\tfour\n\t\t\t\n\t\t\t", "line 2: 'four'"),
        ("swapgame", "1 2\n3 " + "4" * 1000, "past the limit of ±2**61"),
        ("latin", "1 .\n. " + "4" * 1000, "past the limit of ±2**61"),
        ("loopover", "RG\nGR", "the target is 4x4, but the board is 2x2"),
        ("magic", "8,,\n,,7\n", "say which with --size"),
        ("latin", "1,,\n,2,\n,,\n,,3", "say which with --size"),
        ("sansu", "1\n" * 300_000, "past the limit of 500x500"),
        ("magic", ("," * 1000 + "\n") * 1000, "past the limit of 500x500"),
        ("sansu", "one two three\n4 5 6\n7 8 9", "line 1: 'one' is not an integer"),
        ("sansu", "1.000 2\n3 4", "line 1: 1.000 may be 1 or 1000"),
        ("sansu", "[[1, 2], [3, 4]", "brackets do not match"),
        ("sansu", "[[1, 2], [3, 4]]\n5 6", "line 2: this stands outside the rows"),
        ("sansu", "3\n[[1, 2], [3, 4]]", "line 1: it gives a size, but the rows are 2x2"),
        ("sansu", "[[1, 2],\n [3]]", "line 2: a row has 1 tiles"),
        ("sansu", '{"board": [[1]]}\n{"board": [[2]]}', "line 2: more follows the JSON object"),
        ("sansu", str(numpy.arange(10_000).reshape(100, 100)), "left out of the print"),
        ("sansu", "1,2,3\n4,,6\n7,8,9", "line 2: a tile is missing"),
        ("magic", "8\t.\t6\n.\t5\n4\t.\t.", "line 2: it has 2 tiles"),
        ("magic", "3,,\n,5,\n4,,\n,,", "line 1: this may be a 3x3 board or"),
        ("magic", ",,\n,5,\n,,\n,,", "write the blanks as '.'"),
        ("sansu", ("1 " * 501 + "\n") * 501, "past the limit of 500x500"),
        ("sansu", ("1 " * 2000 + "\n") * 2000, "past the limit of 500x500"),
        ("sansu", ("a" * 2000 + "\n") * 2000, "past the limit of 500x500"),
        ("sansu", json.dumps([[1] * 501] * 501), "past the limit of 500x500"),
        ("magic", "100000 0", "past the limit of 500x500"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_name_their_place(puzzle, text, words):
    with pytest.raises(InputError) as raised:
        read(puzzle, text)
    assert words in str(raised.value)


@pytest.mark.parametrize("seed", seeds(10))
def test_a_plain_board_is_read_as_it_stands_or_refused(seed):
    """With the shape known, as for an answer or a target, it is never refused."""
    random = Random(seed)
    for _ in range(100):
        shape = Shape(random.randint(2, 5), random.randint(2, 5))
        tiles = random.choice([range(4), range(1, 13), "ABC", "abc1", ["red", "blue"], ["R", "G", "10"]])
        board = shape.fold(random.choices(tiles, k=shape.size))
        model = read_tiles(board, None)
        assert read_like(spaced(board), Reading(model.rows, first_text=model.first_text)).rows == model.rows
        is_size_line = shape.width == 2 and model.rows[0] == [shape.height - 1, 2]
        with suppress(InputError):
            assert read("swapgame", spaced(board)) == model.rows[is_size_line and shape.height == 3 :]


@pytest.mark.parametrize("seed", seeds(10))
def test_a_mangled_text_is_read_or_refused_and_never_crashes(seed):
    random, outcomes = Random(seed), set()
    for _ in range(150):
        puzzle = random.choice(["magic", "sansu", "swapgame", ANY_FILL])
        text = random.choice(list(FORMS.values()))(drawn(random, random.randint(2, 4), random.random() < 0.5))
        letters = list(random.choice(list(WRAPPINGS.values()))(text))
        for _ in range(random.randint(1, 6)):
            at = random.randrange(len(letters) + 1)
            letters[at : at + random.choice([0, 1, 1, 9, 99])] = random.choices(
                "\n\t ,;|[](){}\"'#.-09aZ\\\0", k=at % 3
            )
        try:
            Shape.of(read(puzzle, "".join(letters), size=random.choice([None, None, 3])))
            outcomes.add("read")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("blank", "._*-x0")
def test_the_boxes_of_a_full_sudoku(blank):
    board = read("sudoku", EXAMPLES / "sudoku.txt")
    board[4] = [None] * 9
    rows = joined(board, "", blank).split()
    for gap in "", " ", "|":
        assert read("sudoku", "\n".join(gap.join([row[:3], row[3:6], row[6:]]) for row in rows)) == board
