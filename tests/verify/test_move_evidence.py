"""Evidence about puzzles with cycles, guards, costs and `always`: it proves true claims, and no false one."""

from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import pytest
from pysat.solvers import Solver

import gridproof
from gridproof.models.cnf.encoding import StepRefused
from gridproof.models.cnf.recipe import STEPS, encode
from gridproof.verify.certificate import Certificate, Proof
from tests import oracle
from tests.drawing import seeds
from tests.mixed import FEATURES, features_of, with_each_feature
from tests.support import ground
from tests.verify.forging import refutation, verdict

DEAREST = 6  # dearer draws take most of the time
ARGUMENTS = {
    "bound": [[], ["counting@1"], ["cuts@1"], ["arcs@1"], ["distance@1"], ["distance@1", "parity@1"]],
    "parity": [["parity@1"]],
    "exhaustion": [[], ["classes@1"]],
}
FIRST_STEPS = ["layers@1", "tracks@1", "waves@1", "histories@1"]


def claim_of(keys, board, plan):
    final = ground(keys, board).rows(oracle.replay(keys, board, plan))
    cost = oracle.cost_of(keys, board, plan)
    return Certificate(puzzle=keys, start=board, status="optimal", cost=cost, moves=list(plan), board=final)


def dearer_plan(keys, board, optimum):
    """A cheapest plan of those that cost a little more than the optimum, if there is one."""
    allowed = oracle.moves(keys, len(board), len(board[0]))
    ways = {0: {oracle.flat(board): ()}}
    for cost in range(optimum + DEAREST):
        for cells, plan in ways.get(cost, {}).items():
            if cost > optimum and oracle.is_goal(keys, cells, board):
                return plan
            for name, price, after in oracle.steps(keys, cells, allowed, board):
                ways.setdefault(cost + price, {})[after] = (*plan, name)
    return None


def test_evidence_proves_the_optimum_and_nothing_false():
    seen = Counter()
    for keys, board, optimum in with_each_feature(len(seeds(5)), DEAREST):
        refuted = refutation(ground(keys, board), optimum - 1)
        true_claim = claim_of(keys, board, min(oracle.optimal_plans(keys, board)))
        for evidence in refuted, Proof(evidence="exhaustion"):
            assert verdict(replace(true_claim, proofs=(evidence,))).cost == optimum, (keys, board)

        false_claims = [Certificate(puzzle=keys, start=board, status="impossible")]
        plan = dearer_plan(keys, board, optimum)
        if plan:
            false_claims.append(claim_of(keys, board, plan))
            seen.update(features_of(keys, board))
        others = [
            Proof(evidence=kind, reductions=reductions)
            for kind in ARGUMENTS
            for reductions in ARGUMENTS[kind]
        ]
        for claim, evidence in product(false_claims, [refuted, *others]):
            assert not verdict(replace(claim, format=1, proofs=(evidence,))).verified, (claim, evidence)
    assert min(seen[feature] for feature in FEATURES) >= 3, seen


def greedy_recipe(problem, limit, first, random):
    """Every step that is not refused, in a random order."""
    recipe = ["classes@1"] if random.random() < 0.5 else []
    for step in [first, *random.sample(sorted(STEPS), len(STEPS))]:
        try:
            encode(problem, min(limit, 1), [*recipe, step])
        except StepRefused:
            continue
        recipe.append(step)
    return recipe


def test_any_recipe_keeps_a_plan_within_the_limit():
    seen = Counter()
    random = Random(0)
    for keys, board, optimum in with_each_feature(len(seeds(5)), DEAREST):
        problem = ground(keys, board)
        for first in FIRST_STEPS:
            limit = optimum + random.choice([0, 0, 1])
            recipe = greedy_recipe(problem, limit, first, random)
            with Solver(bootstrap_with=encode(problem, limit, recipe).formula.clauses) as solver:
                assert solver.solve(), (keys, board, limit, recipe)
            seen.update(recipe)
    assert min(seen[step] for step in ("guards@1", "always@1", "costs@1", "order@1", "distance@1")) >= 5, seen


def test_a_short_horizon_proves_nothing():
    """No plan of three swaps costs under 42, but one of five costs 41."""
    keys = {"moves": "swap-any", "target": "sorted", "move_cost": "a + b"}
    board = [[1, 8, 9, 7, 6]]
    claim = claim_of(keys, board, ["r1c3-r1c5", "r1c3-r1c4", "r1c2-r1c4"])
    assert claim.cost == 42
    result = verdict(replace(claim, proofs=(refutation(ground(keys, board), 41, max_moves=3),)))
    assert not result.verified and "not one that the puzzle gives" in result.reason
    result = verdict(replace(claim, proofs=(Proof(evidence="exhaustion"),)))
    assert not result.verified and "at a cost of 41" in result.reason


def test_exhaustion_proves_that_always_bars_the_way(tmp_path):
    """The 1 would have to pass through the middle."""
    puzzle = gridproof.Puzzle(moves="swap", target="sorted", always=["cells[1] != 1"])
    gridproof.prove(puzzle, [[3, 2, 1]], output=tmp_path / "c.zip")
    result = gridproof.verify(tmp_path / "c.zip")
    assert (result.verified, result.status, result.evidence) == (True, "impossible", "exhaustion")


@pytest.mark.parametrize("cost, optimum", [("100", 200), ("100 * max(a, b)", 600)])
def test_a_dear_but_short_plan_is_not_taken_for_a_long_one(cost, optimum, tmp_path):
    puzzle = gridproof.Puzzle(moves="swap", target="sorted", move_cost=cost)
    result = gridproof.prove(
        puzzle, [[3, 1, 2]], output=tmp_path / "c.zip", plain=True, evidence="refutation"
    )
    assert (result.status, result.cost) == ("optimal", optimum)
