import pytest

import gridproof
from gridproof.io.boards import read_tiles
from gridproof.io.files import decode
from gridproof.io.fills import FillReader
from gridproof.models.errors import InputError
from gridproof.models.shape import Shape

PART = [[8, None, 6], [None, 5, None], [4, None, None]]


def read_fill(board, **options):
    return FillReader(lambda shape: range(1, shape.size + 1), **options).read(board)


@pytest.mark.parametrize(
    "board",
    [
        "8 . 6\n. 5 .\n4 . .",
        "8 0 6\n_ 5 ?\n4 x -\n",
        "3\n8 . 6\n. 5 .\n4 . .\n",
        "3 3\n8 0 6\n0 5 0\n4 0 0\n",
        "8 0 6 0 5 0 4 0 0",
        "8.6\n.5.\n4..",
        "8.6.5.4..",
        "8\n0\n6\n0\n5\n0\n4\n0\n0\n",
        "My square\n3\n8\n.\n6\n.\n5\n.\n4\n.\n.\n",
        "8,,6\n,5,\n4,,",
        "8,.,6,\n.,5,.,\n4,.,.,",
        '"8";"";"6"\n"";"5";""\n"4";"";""',
        "8\t\t6\n\t5\t\n4\t\t\n",
        "8.0,,6.0\n,5.0,\n4.0,,",
        "| 8 |   | 6 |\n|---|---|---|\n|   | 5 |   |\n| 4 |   |   |",
        "+---+---+---+\n| 8 |   | 6 |\n+---+---+---+\n|   | 5 |   |\n| 4 |   |   |\n+---+---+---+",
        "My square\n\n# from a book\n8 ? 6\n\n? 5 ?\n4 ? ?\n\n",
        "[[8,null,6],[null,5,null],[4,null,null]]",
        "array([[8, 0, 6],\n       [0, 5, 0],\n       [4, 0, 0]])",
        "3 5\n1 1 8\n1 3 6\n2 2 5\n3 1 4\n1 1 8",
        '{"index": 0, "board": [[8, null, 6], [null, 5, null], [4, null, null]]}',
        "My magic square\n8 . 6\n. 5 .\n4 . .",
        PART,
        ["8 . 6", ". 5 .", "4 . ."],
        [8, 0, 6, 0, 5, 0, 4, 0, 0],
    ],
)
def test_forms_of_one_board(board):
    assert read_fill(board).rows == PART


def test_arrays():
    import numpy

    assert read_fill(numpy.array(PART, dtype=float)).rows == PART
    assert read_tiles(numpy.arange(4).reshape(2, 2), None).rows == [[0, 1], [2, 3]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_encodings(encoding):
    assert decode("1 α\r\n3 4\r".encode(encoding)) == "1 α\n3 4\n"


@pytest.mark.parametrize(
    "board, words",
    [
        ("", "no board"),
        ("[[],[3,4]]", "line 1: this row is empty"),
        ('{"rows": [[1]]}', "JSON object"),
        ("8 . 6\n. 5\n4 . .", "line 2: it has 2 tiles, but other rows have 3"),
        ("8 . 6\n\n. five .\n4 . .", "line 3: 'five' is not an integer"),
        ("8 one 6\n. 5 .\n4 . .", "line 1: 'one'"),
        ("8 . 6\n. 5.5 .\n4 . .", "'5.5'"),
        ("4\n8 . 6\n. 5 .\n4 . .", "line 2: it has 3 tiles, but a 4x4 board has 4"),
        ("3 3\n1 1 8\n1 3 6\n2 2 5", "--format grid|triples"),
        ("2\n1 2\n3 4", "--format grid|contest"),
        ("3 2\n1 2\n3 4\n5 6", "--size"),
        ("3 2\n1 1 8\n1 1 6", "line 3: r1c1 is given as 6, and before as 8"),
    ],
)
def test_faults_and_doubts(board, words):
    with pytest.raises(InputError) as raised:
        read_fill(board)
    assert words in str(raised.value)


def test_flags_decide():
    assert read_fill("3 3\n1 1 8\n1 3 6\n2 2 5", format="triples").rows[0] == [8, None, 6]
    assert read_fill("2\n1 2\n3 4", format="grid").rows == [[1, 2], [3, 4]]
    assert read_fill("3 2\n1 2\n3 4\n5 6", size=Shape(4, 2)).rows[0] == [3, 2]
    assert read_fill("1 #\n# 4", blank="#").rows == [[1, None], [None, 4]]
    assert read_tiles("3 4 1 2", Shape(1, 4)).rows == [[3, 4, 1, 2]]


def test_a_first_row_that_could_be_a_size_line_is_read_to_make_a_square():
    assert read_tiles("1 2\n3 4", None).rows == read_tiles("2 2\n1 2\n3 4", None).rows == [[1, 2], [3, 4]]
    assert read_tiles("1 2\n3 4", Shape(1, 2)).rows == [[3, 4]]


def test_a_row_of_words_is_never_dropped_as_a_title():
    with pytest.raises(InputError, match="line 1: this may be a 3x2 board or a 2x2 board with a title"):
        read_tiles("AB CD\nE F\nH G", None)
    assert read_tiles("AB CD\nE F\nH G", Shape(3, 2)).rows[0] == ["AB", "CD"]
    assert read_tiles("AB CD\nE F\nH G", Shape(2, 2)).rows[0] == ["E", "F"]


def test_a_flat_list_of_texts_is_tiles_or_rows():
    assert read_tiles(["10", "20", "30", "40"], None).rows == [[10, 20], [30, 40]]
    assert read_tiles(["10", "2", "3", "4"], None).rows == [[10, 2], [3, 4]]
    assert read_tiles(["12", "43"], None).rows == [[1, 2], [4, 3]]


@pytest.mark.parametrize("side", [2, 3, 4, 5, 10, 11])
def test_a_number_a_line_makes_a_square(side):
    numbers = range(1, side * side + 1)
    assert read_tiles("\n".join(map(str, numbers)), None).rows == Shape(side, side).fold(numbers)


def test_zero_is_a_given_where_it_is_a_value():
    assert FillReader(lambda shape: range(3)).read("0 .\n. 1").rows == [[0, None], [None, 1]]


def test_tiles_are_numbers_only_if_all_are():
    assert read_tiles("10 9\n-1 2", None).rows == [[10, 9], [-1, 2]]
    assert read_tiles("10\nA2", None).rows == [["1", "0"], ["A", "2"]]


def test_a_stray_word_is_blamed_on_its_line():
    with pytest.raises(InputError, match="line 2: 'five' is not an integer"):
        gridproof.solve("sansu", "1 2 3\n4 five 6\n7 8 9")
    with pytest.raises(InputError, match="line 3: '_' is not an integer"):
        gridproof.solve("sansu", "1 2 3\n4 5 6\n7 _ 8")


@pytest.mark.parametrize(
    "text", ["1 2 3 4 x 6 7 5 8", "1 2 3\n4 _ 6\n7 5 8", "1,2,3\n4,,6\n7,5,8", "123\n4.6\n758"]
)
def test_a_blank_is_the_gap_of_a_sliding_puzzle(text):
    assert gridproof.solve("8puzzle", text).moves == ["r2c2-r3c2", "r3c2-r3c3"]


def test_the_gap_is_the_tile_that_the_guard_names():
    result = gridproof.solve("8puzzle", "1 2\nx 3", guard="a == 4", target="1 2\n3 x")
    assert (result.cost, result.board) == (1, [[1, 2], [3, 4]])
    as_text = gridproof.solve("8puzzle", "1 2\nx 3", guard="a == 'x'", target="1 2\n3 x")
    assert as_text.board == [["1", "2"], ["3", "x"]]


def test_zeros_are_not_overwritten_beside_a_blank_that_was_named():
    board = "0 1 -1\n1 -1 0\n-1 0 1"
    with pytest.raises(InputError, match=r"line 1: 0 is neither .* --values"):
        gridproof.solve("latin", board, blank="-1")
    assert gridproof.solve("latin", board, blank="-1", values="range(n)").board == [
        [0, 1, 2],
        [1, 2, 0],
        [2, 0, 1],
    ]
