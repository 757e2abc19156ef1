"""Near misses that chance seldom draws. Each is just past one condition that a recogniser must look at."""

from random import Random

import pytest

from tests.drawing import fold, seeds
from tests.trials.cases import Case
from tests.trials.judging import METHODS, WORKERS, trial
from tests.trials.recognisers import RECOGNISERS

_ROW = [[None] * 4]
_SQUARE = [[None] * 2] * 2
_NEAR = "abs(where({0})[1] - where({1})[1]) == 1"
_ROUND = "(where({1})[1] - where({0})[1]) % 4 in [1, 3]"
_ROWS_AND_COLUMNS = "[sum(line) for line in rows + cols]"
_ALONG_A_ROW = {"left": ["r1c1", "r1c2"], "middle": ["r1c2", "r1c3"], "right": ["r1c3", "r1c4"]}
_AROUND_A_SQUARE = {
    "top": ["r1c1", "r1c2"],
    "bottom": ["r2c1", "r2c2"],
    "left": ["r1c1", "r2c1"],
    "right": ["r1c2", "r2c2"],
}


def _each_once(*rules, size=4):
    return {"values": str(range(1, size + 1)), "rules": ["distinct(cells)", *rules]}


def _along_a_row(*rules):
    return {"moves": _ALONG_A_ROW, "rules": list(rules)}


FINE_LINES = {
    "a step names a third cell": (
        "path by neighbours",
        _each_once(
            "r1c1 == 4 or r1c1 + 1 == r1c2",
            "r1c2 == 4 or r1c2 + 1 == r1c1 or r1c2 + 1 == r1c3",
            "r1c3 == 4 or r1c3 + 1 == r1c2 or r1c3 + 1 == r1c4",
            "r1c4 == 4 or r1c4 + 1 == r1c3 + r1c1",
        ),
        _ROW,
    ),
    "one test of every step closes the path, and another does not": (
        "path by places",
        _each_once(
            *(_NEAR.format(value, value % 4 + 1) for value in range(1, 5)),
            *(_ROUND.format(value, value + 1) for value in range(1, 4)),
        ),
        _ROW,
    ),
    "an equal sum has a constant": ("totals", _each_once("equal([r1c1 + r1c2 + 2, r2c1 + r2c2])"), _SQUARE),
    "a distinct sum has a constant": (
        "totals",
        _each_once("distinct([r1c1 + r1c2 + 1, r2c1 + r2c2, r1c1 + r2c2])"),
        _SQUARE,
    ),
    "a distinct sum has a weight": (
        "totals",
        _each_once("distinct([r1c1 + 2 * r1c2, r2c1 + r2c2, r1c1 + r2c2])"),
        _SQUARE,
    ),
    "a test of a given is false whichever way a choice goes": (
        "maxima",
        {"values": "range(3)", "rules": ["r1c2 < 0 or (r1c1 if r1c2 >= 0 else r1c1) in [0, 1]"]},
        [[2, None]],
    ),
    "one diagonal is left out": (
        "lo shu",
        _each_once(f"equal({_ROWS_AND_COLUMNS} + [r1c1 + r2c2 + r3c3])", size=9),
        fold([None, 9, 1, None, None, 6, None, None, None], 3),
    ),
    "one cell has fewer values": (
        "symmetries of fills",
        _each_once("r1c1 + r1c2 == 5", "r2c1 + r2c2 == 5", "r1c1 != 1"),
        _SQUARE,
    ),
    "mirrored sums differ in a constant": (
        "symmetries of fills",
        _each_once(
            "r1c1 + r1c2 + 1 != 2 * r2c1 + 2 * r2c2",
            "r2c1 + r2c2 - 1 != 2 * r1c1 + 2 * r1c2",
            "(r1c1 + r1c2 + 1) % 3 != 0",
            "(r2c1 + r2c2 + 2) % 3 != 0",
        ),
        _SQUARE,
    ),
    "a line has a weight": ("cuts", _along_a_row("2 * r1c1 % 5 == 1", "r1c2 % 5 == 1"), [[1, 2, 3, 4]]),
    "a line has a constant": (
        "cuts",
        {"moves": _AROUND_A_SQUARE, "rules": ["(r1c1 + r1c2 + 1) % 3 == 0"]},
        [[1, 2], [3, 4]],
    ),
    "lines have other moduli": ("cuts", _along_a_row("r1c1 % 2 == 1", "r1c2 % 3 == 1"), [[1, 2, 3, 4]]),
    "a move crosses a row and a column": (
        "cuts",
        {
            "moves": _AROUND_A_SQUARE | {"slant": ["r1c1", "r2c2"]},
            "rules": ["r1c1 + r1c2 == 3", "r1c1 + r2c1 == 4"],
        },
        [[1, 2], [3, 4]],
    ),
    "a maximum stands under the modulus": (
        "classes",
        _along_a_row("max(r1c1, r1c2) % 2 == 0"),
        [[1, 2, 3, 4]],
    ),
    "a line turns in another order": (
        "shifts",
        {"moves": {"turn": ["r1c1", "r1c3", "r1c2", "r1c4"]}, "target": [[1, 2, 3, 4]]},
        [[3, 4, 2, 1]],
    ),
    "one line goes by two": (
        "shifts",
        {"moves": "shift-any", "forbid": ["R1", "L1"], "target": [[1, 1, 2, 3], [1, 1, 1, 1]]},
        [[2, 3, 1, 1], [1, 1, 1, 1]],
    ),
    "a rule looks at a free cell": (
        "shifts",
        {"moves": "shift", "target": [[1, None], [None, None]], "rules": ["r1c2 == 4"]},
        [[1, 2], [3, 4]],
    ),
    "mirrored moves differ in cost": (
        "blocks and mirrors",
        {"moves": _ALONG_A_ROW, "move_cost": "5 if move == 'left' else 1", "target": [[1, 2, 3, 4]]},
        [[2, 1, 4, 3]],
    ),
    "the gap ends off the mirror's axis": (
        "gap",
        {"moves": _AROUND_A_SQUARE, "guard": "0 in moved", "target": [[1, 0], [2, 3]]},
        [[2, 1], [3, 0]],
    ),
    "only one order of two moves keeps a rule": (
        "blocks and mirrors",
        {"moves": _ALONG_A_ROW, "always": ["r1c1 + 2 * r1c3 != 8"], "target": [[2, 1, 4, 3]]},
        [[1, 2, 3, 4]],
    ),
    "two short moves cost less than the long one": (
        "shifts",
        {"moves": "shift-any", "move_cost": "5 if 'x' in move else 1", "target": [[1, 2, 3, 4, 5]]},
        [[3, 4, 5, 1, 2]],
    ),
    "the second plan costs just one less": (
        "blocks and mirrors",
        {"moves": _ALONG_A_ROW, "move_cost": "11 if move == 'left' else 10", "rules": ["r1c2 == 1"]},
        [[1, 2, 1, 3]],
    ),
}


@pytest.mark.parametrize("name", FINE_LINES)
def test_every_method_keeps_to_the_right_side(name):
    recogniser, keys, board = FINE_LINES[name]
    case = Case(keys, board)
    outcomes = []
    for seed in seeds(2):
        random = Random(seed)
        RECOGNISERS[recogniser].check(case, random)
        outcomes += [trial(method, case, random, random.choice(WORKERS)) for method in METHODS]
    assert sum(map(bool, outcomes)) >= 8
