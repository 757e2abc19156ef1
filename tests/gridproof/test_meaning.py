"""What is solved is the puzzle that was meant. Where that is in doubt, the input is refused."""

import warnings
from itertools import product

import numpy as np
import pytest

import gridproof
from gridproof import InputError
from gridproof.api.request import start_search
from gridproof.io.boards import Reading
from gridproof.io.instances import Instance
from gridproof.io.puzzles import load
from gridproof.models.grounding import ground_puzzle
from gridproof.proving.certify import certified
from gridproof.proving.claims import Demand

SHIFTED = "1 2 3\n6 4 5\n7 8 9"  # L2 sorts it, and without L2 it takes R2 twice
OBLONG = "1 4 2\n3 5 6"


def cost(puzzle, board, **options):
    return gridproof.solve(puzzle, board, **options).cost


@pytest.mark.parametrize(
    "options",
    [
        {"guard": "move != 'L2'"},
        {"guard": "'l2' != move"},
        {"guard": "move not in ['u1', 'L2x1']"},
        {"guard": "move not in 'l2 u1'"},
        {"guard": "all(move != name for name in banned)", "params": {"banned": ["l2"]}},
        {"move_cost": "9 if move == 'l2' else 1"},
        {"move_cost": "price[move] if move in price else 1", "params": {"price": {"l2": 9}}},
        {"guard": "move != 'L1'", "notation": "codewars"},
        {"guard": "move not in banned", "params": {"banned": ["L1"]}, "notation": "codewars"},
        {"guard": "move != '-1R1'", "notation": "loopover"},
        {"guard": 'move != "-R1\'"', "notation": "loopover"},
        {"forbid": "-1R1'", "notation": "loopover"},
        {"guard": "move[0] != 'L'"},
    ],
)
def test_a_guard_or_a_cost_names_a_move_as_forbid_does(options, tmp_path):
    assert cost("shiftit", SHIFTED, **options) == 2
    if "guard" in options and "notation" not in options:
        gridproof.prove("shiftit", SHIFTED, output=tmp_path / "c.zip", **options)
        assert gridproof.verify(tmp_path / "c.zip").cost == 2


def test_a_puzzle_file_keeps_our_names_under_a_notation():
    puzzle = load("shiftit").replace(guard="move != 'L2'")
    assert cost(puzzle, SHIFTED, notation="codewars") == 2


@pytest.mark.parametrize(
    "options, words",
    [
        ({"guard": "move != 'R22'"}, "guard: 'R22' is not a move on a 3x3 board; did you mean"),
        ({"move_cost": "2 if move in ['R1', 'R4'] else 1"}, "move_cost: 'R4' is not a move"),
        ({"guard": "move not in banned", "params": {"banned": ["X1"]}}, "parameter 'banned': 'X1' is not"),
        ({"guard": "move != 'L1,R1'"}, "'L1,R1' is not a move"),
        ({"guard": "move not in ['L1 R1']"}, "'L1 R1' is not a move"),
        ({"guard": "move != 1"}, "move is a name"),
        ({"guard": "move[0] != 'l'"}, "did you mean 'L'"),
        ({"guard": "'-' not in move", "notation": "loopover"}, "only with whole names"),
        ({"guard": "move != 'R3'", "notation": "codewars"}, "'R3' is not a move"),
        ({"guard": "move != 'L2'", "notation": "loopover"}, "'L2' is not a shift in loopover"),
    ],
)
def test_a_name_that_is_no_move_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        gridproof.solve("shiftit", SHIFTED, **options)


@pytest.mark.parametrize(
    "board",
    [
        "$5 $10\n$20 $100",
        "2 11\n1O 3",
        "a9 a10\na11 a12",
        "5% 10%\n20% 30%",
        "-2 -1\nx y",
        '"$1,500","$20,000"\n"$3,000","$100,000"',
        np.array([["$5", "$10"]]),
        [[2, 11], ["1O", 3]],
    ],
)
def test_tiles_whose_numbers_are_out_of_text_order_are_refused(board):
    with pytest.raises(InputError, match="--target"):
        gridproof.solve("swapgame", board)


@pytest.mark.filterwarnings("ignore:.*sorted as text")
def test_quotes_a_target_or_an_alphabet_settle_the_order():
    as_text = [["$10", "$100"], ["$20", "$5"]]
    assert gridproof.solve("swapgame", '"$5" "$10"\n"$20" "$100"').board == as_text
    assert gridproof.solve("swapgame", [["$5", "$10"], ["$20", "$100"]]).board == as_text
    assert cost("swapgame", "$5 $10\n$20 $100", target="$5 $10\n$20 $100") == 0
    assert (
        cost("shiftit", "89\nAB") == cost("swapgame", "08 09\n0A 10") == cost("swapgame", "a1 a2\nb1 b2") == 0
    )


def test_a_rule_does_not_order_such_tiles_as_text_either():
    puzzle = gridproof.Puzzle(moves="swap", rules=["r1c1 < r1c2"])
    with pytest.raises(InputError, match=r"'10\.5' comes before '2\.5'"):
        gridproof.solve(puzzle, "2.5 10.5\n3.5 4.5")
    assert cost(puzzle.replace(rules=["r1c1 == '10.5'"]), "2.5 10.5\n3.5 4.5") == 1


@pytest.mark.parametrize(
    "board", ["1.5 2.5\n3.5 10.5", "-2.5 -1\n.5 10", "1,5;2,25\n3;10,5", "1/3 1/2\n2 10"]
)
def test_numbers_that_are_not_integers_are_sorted_by_value(board, tmp_path):
    assert gridproof.prove("swapgame", board, output=tmp_path / "c.zip").cost == 0
    assert gridproof.verify(tmp_path / "c.zip", puzzle="swapgame", board=board).verified
    assert gridproof.verify(tmp_path / "c.zip", board=board).verified


def test_equal_numbers_in_two_spellings_have_no_order():
    with pytest.raises(InputError, match=r"'1\.5' and '1\.50' are equal"):
        gridproof.solve("swapgame", "1.5 1.50\n2 3")


@pytest.mark.parametrize(
    "puzzle, board",
    [
        ("latin", "0 1 2\n1 2 0\n2 0 1"),
        ("latin", "0 1 .\n. . .\n. . 1"),
        ("magic", "7 0 5\n2 4 6\n3 8 1"),
        ("magic", "0 1 2\n3 4 5\n6 7 8"),
        ("repair", "0 1 2\n3 4 5\n6 7 8"),
    ],
)
def test_a_board_that_counts_from_zero_is_refused(puzzle, board):
    with pytest.raises(InputError, match=r"--values .range.[39].*--blank 0"):
        gridproof.solve(puzzle, board)


@pytest.mark.parametrize(
    "puzzle, board, options",
    [
        ("latin", "0 1 2\n1 2 0\n2 0 1", {"blank": "0"}),
        ("latin", "0 1 2\n1 2 0\n2 0 1", {"values": "range(3)"}),
        ("latin", "1 0 0\n0 0 0\n0 0 0", {}),
        ("latin", "0 0\n0 0", {}),
        ("magic", "8 1 6\n3 5 7\n4 0 2", {}),
    ],
)
def test_zeros_that_can_only_mean_one_thing(puzzle, board, options):
    assert gridproof.solve(puzzle, board, **options).status == "solved"


@pytest.mark.parametrize(
    "rule, words",
    [
        ("all(sum(d) == 1000 for d in diagonals)", "only a square has diagonals"),
        ("equal([sum(d) for d in list(diagonals)])", "only a square has diagonals"),
        ("not any(diagonals)", "only a square has diagonals"),
        ("number([1, 12]) == 22", "can be 12"),
        ("number(2 * x for x in rows[0]) > 0", "can be 12"),
        ("number(x - 2 for x in rows[0] if x > 0) > 0", "can be -1"),
    ],
)
def test_a_rule_that_cannot_mean_what_it_says_is_refused(rule, words):
    with pytest.raises(InputError, match=words):
        gridproof.solve("swapgame", OBLONG, rule=rule)


@pytest.mark.parametrize(
    "rule",
    [
        "all(sum(line) > 0 for line in lines)",
        "all(sum(line) > 0 for line in rows + cols + diagonals)",
        "len(diagonals) == 0",
        "height != width or all(sum(d) == 0 for d in diagonals)",
        "number(rows[0]) == 123",
        "number(2 * x for x in rows[1] if x < 5) == 8",
    ],
)
def test_a_rule_near_those_is_taken(rule):
    assert gridproof.solve("swapgame", OBLONG, rule=rule).board == [[1, 2, 3], [4, 5, 6]]


def test_each_board_of_a_batch_is_judged_by_its_own_tiles():
    entries = gridproof.batch(
        "swapgame", ["2 1\n3 4", "2 1\n3 14", "1 2\n3 4"], rule="number(rows[0]) > 0", workers=1
    )
    assert [entry.status for entry in entries] == ["optimal", "error", "optimal"]


@pytest.mark.parametrize(
    "keys, rows",
    [
        ({"guard": "move != 'r1c1-r1c9'"}, [[2, 1, 3]]),
        ({"rules": ["all(sum(d) == 1000 for d in diagonals)"]}, [[2, 1, 3]]),
        ({"rules": ["number(rows[0]) == 144"]}, [[14, 1, 3]]),
        ({}, [["2.5", "10.5"]]),
    ],
)
def test_a_certificate_keeps_the_meaning_that_it_had(keys, rows, tmp_path):
    """It is made as an earlier release made it, from the puzzle as it stands."""
    puzzle = load("swapgame").replace(**keys)
    instance = Instance(puzzle, Reading(rows), ground_puzzle(puzzle, rows))
    result, certificate = certified(instance, start_search({}), Demand())
    (tmp_path / "c.zip").write_bytes(certificate.data)
    for given_puzzle, given_board in product([None, puzzle], [None, rows]):
        with warnings.catch_warnings(record=True, action="always") as caught:
            verified = gridproof.verify(tmp_path / "c.zip", puzzle=given_puzzle, board=given_board)
        is_warned = any("as it stands" in str(warning.message) for warning in caught)
        assert is_warned == bool(given_puzzle or given_board)
        assert verified.verified and verified.cost == result.cost > 0


@pytest.mark.parametrize(
    "puzzle, game_id, rows",
    [
        ("shiftit", "3x2:2,3,1,4,5,6", [[2, 3, 1], [4, 5, 6]]),
        ("shiftit", "https://example.org/js/sixteen.html#2x3m4:2,1,3,4,5,6\n", [[2, 1], [3, 4], [5, 6]]),
        ("shiftit", '"3x2:2,3,1,4,5,6,"', [[2, 3, 1], [4, 5, 6]]),
        ("8puzzle", "3x3:1,2,3,4,5,6,7,0,8", [[1, 2, 3], [4, 5, 6], [7, 0, 8]]),
        ("twiddle", "3x2n2:4,1,3,5,2,6", [[4, 1, 3], [5, 2, 6]]),
        ("twiddle", "3x2n2r:2,1,1,2,1,2", [[2, 1, 1], [2, 1, 2]]),
    ],
)
def test_a_game_id_is_read(puzzle, game_id, rows):
    assert gridproof.apply(puzzle, game_id, plan=[]).board == rows


@pytest.mark.parametrize(
    "puzzle, game_id, words",
    [
        ("shiftit", "3x3:1,2,3,4,5,6,7,0,8", "game ID of Fifteen"),
        ("swapgame", "2x2:2,1,3,4", "game ID of Sixteen"),
        ("shiftit", "3x2n2:4,1,3,5,2,6", "game ID of Twiddle"),
        ("twiddle", "3x3n3:1,2,3,4,5,6,7,8,9", "blocks of 3x3"),
        ("twiddle", "2x2n2o:1u2l3d4u", "have a direction"),
        ("shiftit", "2x2:2,1,\n3,4", "for 4 tiles, and has 2"),
        ("shiftit", "3x2:2,3,1,4,5,6 # mine", "alone on one line"),
        ("shiftit", "4x4#123456", "random seed"),
        ("shiftit", "2x2:1,2,3", "for 4 tiles, and has 3"),
    ],
)
def test_another_game_or_variant_is_refused(puzzle, game_id, words):
    with pytest.raises(InputError, match=words):
        gridproof.solve(puzzle, game_id)


def test_a_batch_takes_a_game_id_on_each_line(tmp_path):
    (tmp_path / "ids.txt").write_text("3x2:2,3,1,4,5,6\n3x3:1,2,3,4,5,6,7,8,9\n")
    assert [entry.cost for entry in gridproof.batch("shiftit", tmp_path / "ids.txt", workers=1)] == [1, 0]
