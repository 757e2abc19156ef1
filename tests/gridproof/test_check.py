from itertools import product

import pytest

import gridproof
from gridproof import Puzzle
from tests import oracle
from tests.support import EXAMPLES, RANDOM_SHIFT

NEAR, SOLVED = "1 2 3\n4 5 6\n7 9 8", "1 2 3\n4 5 6\n7 8 9"
SHIFT, MAGIC = EXAMPLES / "shiftit.txt", "1\n3 7\n4 9"


@pytest.mark.parametrize(
    "puzzle, board, answer, verdict, gap",
    [
        ("sansu", NEAR, f"1\n{SOLVED}", "optimal", 0),
        ("sansu", NEAR, f"301\n{SOLVED}", "valid", 300),
        ("sansu", NEAR, "1\nr3c3-r3c2", "optimal", 0),
        ("shiftit", SHIFT, "2\r\nr2 U3\r\n", "optimal", 0),
        ("shiftit", SHIFT, "4\nL1\nR1\nR2\nU3", "valid", 2),
        ("shiftit", "2 1 3\n4 5 6\n7 8 9", "impossible", "optimal", None),
        ("magic", MAGIC, "8 6\n5\n2", "valid", None),
        ("magic", MAGIC, [[8, 1, 6], [3, 5, 7], [4, 9, 2]], "valid", None),
        ("magic", MAGIC, "8 6\n5\n2 9", "valid", None),
        ("magic", MAGIC, "8 1 6\n3 5 7\n4 9 2", "valid", None),
        ("repair", "5 3 4\n1 5 8\n6 4 2", "8 3 4\n1 5 9\n6 7 2", "optimal", 0),
        ("repair", "5 3 4\n1 5 8\n6 4 2", "8 1 6\n3 5 7\n4 9 2", "valid", 10),
    ],
)
def test_accepted(puzzle, board, answer, verdict, gap):
    judgement = gridproof.check(puzzle, board, answer)
    assert (judgement.verdict, judgement.gap) == (verdict, gap)


@pytest.mark.parametrize(
    "puzzle, board, answer, words",
    [
        ("sansu", NEAR, f"2\n{SOLVED}", "an odd number"),
        ("sansu", NEAR, "1\n7 8 9\n4 5 6\n1 2 3", "cannot be reached"),
        ("sansu", NEAR, f"0\n{NEAR}", "sum(column 2) % 3 is 1"),
        ("sansu", NEAR, "1\n1 2 3\n1 2 3\n1 2 3", "lost a tile 4"),
        ("sansu", NEAR, "1\n1 2 3\n4 5\n7 8 9", "line 3"),
        ("sansu", NEAR, "impossible", "has an answer"),
        ("sansu", NEAR, "", "empty"),
        ("sansu", NEAR, f"1\nWrong answer sorry\n{SOLVED}", "cannot be read"),
        ("shiftit", SHIFT, "2\nU2\nR2", "r1c2 ends as 2"),
        ("shiftit", SHIFT, "2\nR2\nU7", "move 2, 'U7'"),
        ("shiftit", SHIFT, "3\nR2\nU3", "announces 3 moves, and lists 2"),
        ("shiftit", SHIFT, "R2\nU3", "number of moves"),
        ("8puzzle", "2 1 3\n4 5 6\n7 8 0", "1\nr1c1-r1c2", "guard forbids"),
        ("magic", MAGIC, "6 8\n5\n2", "sum(row 1) is 15 and sum(column 1) is 13"),
        ("magic", MAGIC, "6 1 8\n7 5 3\n2 9 4", "3 is given"),
        ("magic", MAGIC, "8 6\n5\n20", "the values are 1 to 9"),
    ],
)
def test_invalid(puzzle, board, answer, words):
    judgement = gridproof.check(puzzle, board, answer)
    assert judgement.verdict == "invalid" and words in judgement.reason


def test_stricter_judging():
    longer = "4\nL1\nR1\nR2\nU3"
    assert gridproof.check("shiftit", SHIFT, longer, require_optimal=True).verdict == "invalid"
    assert gridproof.check("shiftit", SHIFT, longer, max_moves=3).verdict == "invalid"


def test_where_the_optimum_is_out_of_reach_the_gap_is_to_the_bound():
    plan = gridproof.solve("shiftit", RANDOM_SHIFT, backend="constructive")
    judgement = gridproof.check("shiftit", RANDOM_SHIFT, f"{plan.cost}\n{' '.join(plan.moves)}", time_limit=2)
    assert (judgement.verdict, judgement.evidence) == ("valid", None)
    assert judgement.gap == plan.cost - judgement.lower_bound > 0


@pytest.mark.parametrize("start", [(1, 2, 3, 4), (1, 2, 1, 2), (1, 2, 3, 1), (1, 1, 2, 3)])
@pytest.mark.parametrize("guard", ["True", "a != b", "a + b == 5"])
def test_reachable_in_exactly_that_many_swaps(start, guard):
    keys = {"moves": "swap", "rules": ["True"], "guard": guard, "size": "1x4"}
    walks, allowed = [{start}], oracle.moves(keys, 1, 4)
    for _ in range(5):
        walks.append({after for cells in walks[-1] for after in oracle.neighbours(keys, cells, allowed)})
    for end, count in product([start, start[::-1], tuple(sorted(start)), (*start[1:], start[0])], range(6)):
        judgement = gridproof.check(Puzzle(**keys), start, f"{count}\n{' '.join(map(str, end))}")
        assert judgement.verdict in (("optimal", "valid") if end in walks[count] else ("invalid",))
