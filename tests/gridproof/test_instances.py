"""Maps, instances, and batches of them."""

import json

import pytest

import gridproof
from gridproof import InputError, Puzzle
from gridproof.api.request import reader_for
from gridproof.cli.options import _parameter
from gridproof.io.maps import read_map

CAGES = Puzzle(values="range(1, 4)", rules=["all(sum(cage) == totals[k] for k, cage in regions(cages))"])
PRODUCT = Puzzle(values="range(1, 10)", rules=["r1c1 * r1c2 == product", "r1c1 < r1c2"])
MONDAY = '[params]\ntotals = { a = 2, b = 6 }\ncages = """\na a\nb b\n"""\n'


@pytest.mark.parametrize(
    "text",
    [
        "a b c\n1 . c\n",
        "abc\n1?c",
        "\ufeff\r\n   a b c \r\n   1 . c\r\n\r\n",
        "\tabc\n\t1.c\n",
        "a\tb\tc\n1\t\tc\n",
        "\ta\tb\tc\n\t1\t.\tc\n",
        "a,b,c\n1.0,,c",
        '"a";"b";"c";\n"1";".";"c";',
        "| a | b | c |\n|---|:-:|---|\n| 1 |   | c |",
        "|   |   |   |\n|---|---|---|\n| a | b | c |\n| 1 | . | c |",
        "```\na b c\n1 . c\n```\n",
    ],
)
def test_a_map_reads_like_the_clean_one(text):
    assert read_map(text) == [["a", "b", "c"], ["1", None, "c"]]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1 2 3\n-4 . 10", [[1, 2, 3], [-4, None, 10]]),
        ("2 1\n\n3\n12", [[2, 1], [], [3], [1, 2]]),
        ("# 1\n# #", [["#", "1"], ["#", "#"]]),
        ("1,2 3,4\n. 5,6", [["1,2", "3,4"], [None, "5,6"]]),
        ("| - |\n> . <", [["|", "-", "|"], [">", None, "<"]]),
        ("1E+00,\n2,", [[1, None], [2, None]]),
        ("my map,\na,b\nc,d", [["my map", None], ["a", "b"], ["c", "d"]]),
        (",1\n,\n", [[None, 1], [None, None]]),
        ('a,"\nb,c', [["a", '"'], ["b", "c"]]),
        ('| "a|b" | c |\n|---|---|\n| d | e |', [["a|b", "c"], ["d", "e"]]),
    ],
)
def test_no_entry_of_a_map_is_left_out(text, rows):
    assert read_map(text) == rows


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("4", 4),
        ("2,3", (2, 3)),
        ("ABC", "ABC"),
        ("'12'", "12"),
        ("red,blue", ["red", "blue"]),
        ("{a=3, b=8}", {"a": 3, "b": 8}),
        ('{"a": [1, null]}', {"a": [1, None]}),
        ("1 2\n3 4", "1 2\n3 4"),
    ],
)
def test_set_takes_every_kind_of_value(text, value):
    assert _parameter(f"k={text}") == ("k", value)


def test_an_instance_takes_its_size_from_its_maps(tmp_path):
    (tmp_path / "monday.toml").write_text(MONDAY)
    (tmp_path / "cages.txt").write_text("b a\r\nb a")
    assert gridproof.solve(CAGES, tmp_path / "monday.toml").board == [[1, 1], [3, 3]]
    params = {"cages": tmp_path / "cages.txt"}
    assert gridproof.solve(CAGES, tmp_path / "monday.toml", params=params).board == [[3, 1], [3, 1]]


def test_options_win_over_the_instance_and_that_over_the_puzzle():
    puzzle = PRODUCT.replace(size="3x3", params={"product": 2})
    keys = {"size": "1x2", "params": {"product": 35}}
    own = reader_for(puzzle, {}).instance(keys).puzzle
    assert (own.size, own.params) == ("1x2", {"product": 35})
    flagged = reader_for(puzzle, {"size": 2, "params": {"product": 2}}).instance(json.dumps(keys)).puzzle
    assert (flagged.size, flagged.params) == ("2x2", {"product": 2})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sise = 2\n" + MONDAY, "x.toml: unknown key 'sise'; did you mean 'size'"),
        ('rules = "1"\n' + MONDAY, "belongs in the puzzle file"),
        (
            MONDAY.replace("totals", "total"),
            "x.toml: no rule uses .* 'total'; did you mean 'totals'",
        ),
        (MONDAY + "size = 2", "above the"),
        ("size = 2", "cages"),
        ("[params]\ntotals = 3", 'needs a "board" or a "size"'),
        ("size = ", "x.toml: this is not TOML"),
        ("size = 501", "limit"),
    ],
)
def test_a_fault_in_an_instance_is_named(tmp_path, text, cause):
    (tmp_path / "x.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        reader_for(CAGES, {}).instance(tmp_path / "x.toml")


def test_other_keys_beside_a_board_are_passed_over():
    reader = reader_for("sansu", {})
    assert reader.instance('{"board": [[1, 2], [3, 4]], "modulus": 4, "optimum": 1}').warning is None
    for size in 4, "small":
        assert reader.instance({"board": [[1, 2], [3, 4]], "size": size}).reading.rows == [[1, 2], [3, 4]]
    assert "'params'" in reader.instance('{"board": [[1, 2], [3, 4]], "param": {"modulus": 4}}').warning


def test_a_map_that_is_larger_than_the_board_is_warned_of():
    puzzle = Puzzle(values="range(9)", rules=["r1c1 == own[0][0]"], params={"own": "1 2\n3 4\n5 6"})
    assert "'own' is 3x2" in reader_for(puzzle, {}).instance(". .\n. .").warning
    assert reader_for(puzzle, {}).instance(". .\n. .\n. .").warning is None


def test_a_folder_of_instances_is_proved_and_resumed(tmp_path):
    folder = tmp_path / "week"
    folder.mkdir()
    (folder / "1.toml").write_text(MONDAY)
    keys = {"board": "# .\n. .", "params": {"totals": {"a": 3, "b": 7}, "cages": [["a", "a"], ["b", "b"]]}}
    (folder / "2.json").write_text(json.dumps(keys, indent=1))
    (folder / "genre.toml").write_text('size = 2\nvalues = "range(4)"')
    options = {"output": tmp_path / "out", "prove": tmp_path / "proofs", "holes": "#", "workers": 1}
    results = gridproof.batch(CAGES, folder, **options)
    assert [result.board for result in results] == [[[1, 1], [3, 3]], None]
    assert [gridproof.verify(result.certificate).status for result in results] == ["solved", "impossible"]
    assert gridproof.batch(CAGES, folder, resume=True, **options) == results


def test_a_result_for_a_line_s_own_parameter_is_not_one_for_the_option(tmp_path):
    puzzle = PRODUCT.replace(params={"product": 2})
    lines = [{"size": "1x2", "params": {"product": 35}}]
    assert gridproof.batch(puzzle, lines, output=tmp_path / "out", workers=1)[0].board == [[5, 7]]
    with pytest.raises(InputError, match="another board"):
        gridproof.batch(puzzle, lines, output=tmp_path / "out", resume=True, params={"product": 2})


def test_boards_share_a_search_only_under_the_same_parameters():
    board = [[1, 2, 5], [3, 4, 8], [6, 9, 7]]
    lines = [{"board": board, "params": {"modulus": modulus}} for modulus in (1, 2, 1)]
    assert [result.cost for result in gridproof.batch("sansu", lines, workers=1)] == [0, None, 0]
