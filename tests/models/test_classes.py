"""classes@1 against brute force."""

from itertools import permutations
from random import Random

import pytest

from gridproof.models.cnf.recipe import encode
from gridproof.models.reductions.classes import merge_classes, real_tiles
from tests import oracle
from tests.models.draws import check_optimum, draws, needing_moves
from tests.models.structured import residue_puzzle
from tests.support import HARDEST_SANSU, ground

SANSU = {"moves": "swap", "rules": ["all(sum(line) % 3 == 0 for line in lines)"]}
SUM = "(cells[0] + cells[1]) % {modulus}"
FORMS = {
    "a sum": {"expression": SUM},
    "a product": {"expression": "(cells[0] * cells[1] + cells[2]) % {modulus}"},
    "a remainder of a remainder": {"expression": "(cells[0] + cells[1]) % 3 % 2"},
    "tests of one cell": {"expression": "(cells[0] > 3) + (cells[1] % {modulus} == 0)"},
    "a guard": {"expression": SUM, "guard": "a > 2"},
    "a target": {"expression": SUM, "named": 1},
}
NEAR_MISSES = {
    "a quotient under the remainder": "(cells[0] + cells[1]) // 2 % {modulus}",
    "a maximum under the remainder": "max(cells[:2]) % {modulus}",
    "no remainder": "cells[0] + cells[1]",
}


def merging(form):
    """The draws of this form in which some tiles share a class."""
    some = draws(residue_puzzle, 12, **FORMS[form])
    return [draw for draw in some if merge_classes(draw.problem).start != draw.problem.start]


@pytest.mark.parametrize("form", FORMS)
def test_tiles_of_a_class_stand_in_for_each_other(form):
    reached = merging(form)
    for draw in reached:
        start = oracle.flat(draw.board)
        merged = merge_classes(draw.problem).start
        for real, classes in zip(permutations(start), permutations(merged)):
            assert oracle.is_goal(draw.keys, classes, [merged]) == (real in draw.finished_boards), draw
        optimum, goals = oracle.nearest_goals(draw.keys, [merged])
        assert optimum == draw.optimum, draw
        for goal in goals:
            assert tuple(real_tiles(goal, merged, start, Random(0))) in draw.finished_boards, draw
    assert len(reached) >= 10


@pytest.mark.parametrize("miss", NEAR_MISSES)
def test_a_near_miss_merges_nothing(miss):
    for draw in draws(residue_puzzle, 6, expression=NEAR_MISSES[miss]):
        assert merge_classes(draw.problem).start == oracle.flat(draw.board), draw


def test_the_step_keeps_the_optimum_with_fewer_variables():
    plain = ["layers@1", "rules@1", "target@1"]
    recipe = ["classes@1", *plain]
    reached = needing_moves(draw for form in FORMS for draw in merging(form))
    for draw in reached:
        check_optimum(draw, recipe)
        merged, real = (encode(draw.problem, 4, steps).formula for steps in (recipe, plain))
        assert len(merged.names) < len(real.names), draw
    assert len(reached) >= 20


def test_sansu_sees_only_residues():
    assert merge_classes(ground(SANSU, HARDEST_SANSU)).start == (1, 2, 2, 3, 1, 2, 3, 3, 1)


@pytest.mark.parametrize(
    "change, classes",
    [
        ({"rules": [*SANSU["rules"], "grid[0][0] == 9"]}, 4),
        ({"rules": [*SANSU["rules"], "cells[0] < cells[1]"]}, 9),
        ({"rules": [*SANSU["rules"], "distinct(cells)"]}, 9),
        ({"rules": [*SANSU["rules"], "cells[0] == start[8]"]}, 4),
        ({"guard": "(a + b) % 2 == 1"}, 6),
        ({"target": [[5, None, None], [None] * 3, [None] * 3]}, 4),
    ],
)
def test_what_tells_tiles_apart_splits_their_classes(change, classes):
    assert len(merge_classes(ground(SANSU | change, HARDEST_SANSU)).tiles) == classes
