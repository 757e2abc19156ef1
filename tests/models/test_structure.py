"""Facts about a problem's structure, against brute force."""

from itertools import product

import pytest

from gridproof.models.rules.evaluate import evaluate
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.linear import CONSTANT, linear_form
from gridproof.models.structure.moves import swaps_make_every_order
from gridproof.models.structure.shifts import find_shifts
from tests import oracle
from tests.models.draws import draws
from tests.models.structured import linear_rules_puzzle, target_puzzle


def row_value(row, cells):
    return sum(weight if cell == CONSTANT else weight * cells[cell] for cell, weight in row.items())


def meets(form, cells):
    return (
        all(row_value(row, cells) == 0 for row in form.equations)
        and all(row_value(row, cells) <= 0 for row in form.limits)
        and all(row_value(row, cells) % modulus == 0 for row, modulus in form.congruences)
        and all(len({cells[cell] for cell in group}) == len(group) for group in form.groups)
        and all(evaluate(test, cells) for test in form.others)
    )


def test_the_linear_form_says_just_what_the_rules_say():
    forms = []
    for draw in draws(linear_rules_puzzle, 80):
        form = linear_form(draw.problem)
        fills = {cells for cells in product(range(-1, 3), repeat=3) if meets(form, cells)}
        assert fills == set(draw.finished_boards), draw
        forms.append(form)
    for part in "equations", "limits", "congruences", "groups", "others":
        assert sum(1 for form in forms if getattr(form, part)) >= 10, part


@pytest.mark.parametrize("blanks", [0, 1, 2])
@pytest.mark.parametrize("tiles", ["distinct", "repeated"])
def test_the_only_goal_is_found_just_where_there_is_one(tiles, blanks):
    for draw in draws(target_puzzle, 10, shapes=((2, 2),), tiles=tiles, blanks=blanks):
        goals = list(draw.finished_boards)
        assert only_goal(draw.problem) == (goals[0] if len(goals) == 1 else None), draw


@pytest.mark.parametrize("moves", ["swap", "few swaps", "named swaps"])
def test_swaps_make_every_order_just_where_they_connect_the_cells(moves):
    for draw in draws(target_puzzle, 6, shapes=((2, 2), (1, 4)), moves=moves):
        orders = oracle.boards_within(draw.keys, draw.board, 6)
        assert swaps_make_every_order(draw.problem) == (len(orders) == 24), draw


@pytest.mark.parametrize("moves", ["shift", "shift-any", "one-way shifts"])
def test_a_shift_does_what_the_move_of_its_name_does(moves):
    for draw in draws(target_puzzle, 6, shapes=((2, 4), (5, 3), (4, 4)), moves=moves):
        shifts = find_shifts(draw.problem)
        assert shifts.is_by_one == (moves != "shift-any"), draw
        for shift, name in shifts.names.items():
            after = shifts.play(oracle.flat(draw.board), [shift])
            assert tuple(after) == oracle.replay(draw.keys, draw.board, [name]), draw
