"""arcs@1 and tracks@1, which serve shift puzzles, against brute force."""

import pytest
from pysat.solvers import Solver

from gridproof.models.cnf.encoding import StepRefused
from gridproof.models.cnf.recipe import encode
from gridproof.models.reductions.arcs import find_rings
from gridproof.models.reductions.arguments import lower_bound
from tests.models.draws import check_optimum, draws, encoded_plans, move_variables, needing_moves
from tests.models.structured import target_puzzle
from tests.support import ground

SHIFTS = {"moves": "shift", "shapes": ((2, 4), (4, 2), (2, 5), (3, 3)), "scramble": 3}
WITH_TRACKS = {
    "by one": SHIFTS,
    "by any amount": SHIFTS | {"moves": "shift-any", "scramble": 2},
    "one way": SHIFTS | {"moves": "one-way shifts", "scramble": 4},
    "one blank": SHIFTS | {"blanks": 1},
    "far from the target": {"moves": "shift", "shapes": ((2, 3), (3, 2)), "scramble": 5},
}
WITHOUT_TRACKS = {
    "two equal tiles": SHIFTS | {"tiles": "two zeros"},
    "equal tiles and blanks": SHIFTS | {"tiles": "two zeros", "blanks": 3},
    "two blanks": SHIFTS | {"blanks": 2},
}
FORMS = WITH_TRACKS | WITHOUT_TRACKS


def drawn(form):
    return needing_moves(draws(target_puzzle, 12, **FORMS[form]))


@pytest.mark.parametrize("form", FORMS)
def test_the_bound_is_true_and_often_tight(form):
    tight = 0
    for draw in drawn(form):
        bound = sum(ring.bound(draw.problem.start) for ring in find_rings(draw.problem))
        assert bound <= lower_bound(draw.problem).cost <= draw.optimum, draw
        if bound == draw.optimum:
            tight += 1
    assert tight >= 5


@pytest.mark.parametrize("form", WITH_TRACKS)
def test_tracks_keep_the_optimum_and_pruning_them_loses_no_plan(form):
    reached = drawn(form)[::2]
    for draw in reached:
        check_optimum(draw, ["tracks@1"], slacks=[0])
        for horizon in draw.optimum, draw.optimum + 1:
            plans = encoded_plans(draw.problem, horizon, ["tracks@1"])
            assert encoded_plans(draw.problem, horizon, ["tracks@1", "distance@1", "arcs@1"]) == plans, draw
    assert len(reached) >= 4


def open_choices(draw, recipe):
    """How many single choices of a move survive unit propagation, at the optimum."""
    encoding = encode(draw.problem, draw.optimum, recipe)
    with Solver(bootstrap_with=encoding.formula.clauses) as solver:
        return sum(solver.propagate([variable])[0] for variable in move_variables(encoding))


@pytest.mark.parametrize("step", ["arcs@1", "distance@1"])
def test_pruning_rules_out_moves_with_no_search(step):
    """The tracks imply all that these steps say, so their gain shows only in propagation."""
    pruned = 0
    for draw in drawn("by one"):
        if open_choices(draw, ["tracks@1", step]) < open_choices(draw, ["tracks@1"]):
            pruned += 1
    assert pruned >= 3


@pytest.mark.parametrize("form", WITHOUT_TRACKS)
def test_tracks_need_distinct_tiles_and_one_goal(form):
    for draw in draws(target_puzzle, 12, **FORMS[form]):
        with pytest.raises(StepRefused):
            encode(draw.problem, 3, ["tracks@1"])


@pytest.mark.parametrize("change", [{"moves": "swap"}, {"moves": {"turn": ["r1c1", "r1c2", "r2c1"]}}])
def test_other_moves_have_no_arcs(change):
    assert find_rings(ground({"target": "sorted"} | change, [[3, 1, 2], [4, 5, 6]])) is None


def test_tracks_are_refused_where_they_would_miss_a_rule():
    keys = {"moves": "shift", "target": "sorted", "rules": ["cells[0] > cells[1]"]}
    with pytest.raises(StepRefused):
        encode(ground(keys, [[3, 1, 2], [4, 5, 6]]), 3, ["tracks@1"])
