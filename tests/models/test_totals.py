"""totals@1 against brute force."""

import pytest

from gridproof.models.reductions.totals import implied_conditions
from gridproof.models.rules.evaluate import evaluate
from tests import oracle
from tests.models.draws import check_optimum, draws, encoded_boards, needing_moves
from tests.models.structured import equal_sums_puzzle

ROWS = "equal(sum(row) for row in rows)"
RULES = {
    "rows": ROWS,
    "columns": "equal(sum(col) for col in cols)",
    "squares": "equal([sum(x**2 for x in cells[:2]), sum(x**2 for x in cells[2:])])",
    "uneven parts": "cells[0] == sum(cells[1:])",
    "a sum to spare": "equal([sum(cells[:2]), sum(cells[1:]), sum(cells[2:])])",
}
NEAR_MISSES = {
    "a weight": {"rule": "cells[0] + 2 * cells[1] == sum(cells[2:])"},
    "a constant": {"rule": "sum(cells[:2]) == sum(cells[2:]) + 2"},
    "mixed powers": {"rule": "sum(x**2 for x in cells[:2]) == sum(cells[2:])"},
    "a product of two cells": {
        "rule": "cells[0] * cells[1] + cells[1] ** 2 == sum(x**2 for x in cells[2:])",
        "is_planted": False,
    },
    "a cell twice": {"rule": "sum(cells[:2]) == sum(cells[1:])"},
    "a cell left out": {"rule": "sum(cells[:2]) == sum(cells[3:])"},
    "a way out": {"rule": f"{ROWS} or cells[0] < 0"},
    "a value to spare": {"rule": ROWS, "spare_values": 1},
    "a cell that may repeat": {"rule": ROWS, "differing": "cells[1:]"},
}


@pytest.mark.parametrize("kind", ["fill", "swap"])
@pytest.mark.parametrize("form", RULES)
def test_the_implied_sums_hold_on_every_finished_board(form, kind):
    for draw in draws(equal_sums_puzzle, 6, rule=RULES[form], kind=kind):
        implied = implied_conditions(draw.problem)
        assert implied and draw.finished_boards, draw
        for condition in implied:
            assert all(evaluate(condition.test, cells) for cells in draw.finished_boards), draw


@pytest.mark.parametrize("miss", NEAR_MISSES)
def test_a_near_miss_implies_nothing(miss):
    for draw in draws(equal_sums_puzzle, 6, **NEAR_MISSES[miss]):
        assert not implied_conditions(draw.problem), draw


def test_the_step_keeps_every_fill_and_alone_fixes_the_sums():
    for draw in draws(equal_sums_puzzle, 6, rule=ROWS, kind="fill"):
        fills = set(draw.finished_boards)
        assert encoded_boards(draw.problem, None, ["fill@1", "rules@1", "totals@1"]) == fills, draw
        each = sum(oracle.value_of(draw.keys["values"], [0], 1)) // len(draw.board)
        with_sums = draw.keys | {"rules": [f"all(sum(row) == {each} for row in rows)"]}
        expected = set(oracle.fills(with_sums, draw.board))
        assert encoded_boards(draw.problem, None, ["fill@1", "totals@1"]) == expected, draw


def test_the_step_keeps_the_optimum():
    reached = needing_moves(draws(equal_sums_puzzle, 10, rule=ROWS, kind="swap"))
    for draw in reached:
        check_optimum(draw, ["layers@1", "rules@1", "totals@1"])
    assert len(reached) >= 5
