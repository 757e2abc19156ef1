import pytest

import gridproof
from tests.support import EXAMPLES, command

SAMPLE = EXAMPLES / "shiftit.txt"  # its answer is R2 U3 on Codeforces
TWICE = "3 4 5 1 2\n6 7 8 9 10"


@pytest.mark.parametrize(
    "notation, moves",
    [("codeforces", ["R2", "U3"]), ("codewars", ["R1", "U2"]), ("loopover", ["1R1", "-1C2"])],
)
def test_what_is_written_reads_back(notation, moves):
    printed = command("solve", "shiftit", SAMPLE, "--notation", notation).stdout
    assert printed.split() == ["2", *moves]
    assert gridproof.solve("shiftit", SAMPLE, notation=notation).moves == moves
    for answer in printed, " ".join(moves), str(moves), str(moves).replace("'", '"'):
        judged = gridproof.check("shiftit", SAMPLE, answer, notation=notation)
        assert (judged.verdict, judged.moves) == ("optimal", moves)


@pytest.mark.parametrize(
    "notation, answer, words",
    [
        (None, "2 R1 U2", "ends as"),
        ("codewars", "2 R2 U3", "ends as"),
        ("codewars", "2 R1 U6", "move 2, 'U6', is not an allowed move"),
        ("codeforces", "2 R0 U3", "move 1, 'R0', is not an allowed move"),
        ("codewars", "3 R1 U2", "announces 3 moves"),
        ("loopover", "2 R2 U3", "'U3' is not a shift in loopover notation"),
        ("loopover", "R-1", "'R-1' is not a shift"),
    ],
)
def test_a_notation_is_never_guessed(notation, answer, words):
    judged = gridproof.check("shiftit", SAMPLE, answer, notation=notation)
    assert judged.verdict == "invalid" and words in judged.reason


@pytest.mark.parametrize("moves, cost", [("shift", 2), ("shift-any", 1)])
def test_an_amount_costs_what_the_puzzle_says(moves, cost):
    judged = gridproof.check("shiftit", TWICE, "2R0", notation="loopover", moves=moves)
    assert (judged.verdict, judged.cost) == ("optimal", cost)


def test_forbidden_moves_are_read_in_the_notation():
    assert gridproof.solve("shiftit", "2 3 1", notation="codewars", forbid="R0").moves == ["L0", "L0"]


def test_only_shifts_have_a_notation():
    with pytest.raises(gridproof.InputError, match="not shifts"):
        gridproof.solve("sansu", EXAMPLES / "sansu.txt", notation="codewars")
    with pytest.raises(gridproof.InputError, match="codewars"):
        gridproof.solve("shiftit", SAMPLE, notation="codewar")
