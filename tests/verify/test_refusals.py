"""What the prover refuses for the sake of soundness, the checker refuses too."""

from collections import Counter
from dataclasses import replace
from itertools import islice
from random import Random

import pytest

import gridproof
from gridproof.models.cnf.encoding import StepRefused
from gridproof.models.cnf.recipe import STEPS, choose_recipe, encode
from gridproof.models.structure.costs import least_cost
from gridproof.solvers.backends.sat.findings import refute
from tests.drawing import seeds
from tests.support import asked
from tests.trials.families import shared_cases
from tests.verify.forging import opened, verdict, with_proof

# The two rules ground to the same trees on this board, so only a look at their text tells them apart.
GUARDED = {"moves": "swap", "target": "sorted", "always": ["cells[0] != 3"]}
BY_START = GUARDED | {"always": ["cells[0] != start[0]"]}
ROW = [[3, 1, 2]]
PAIRS = {"values": "range(1, 5)", "rules": ["distinct(cells)", "equal(sum(row) for row in rows)"]}
BLANK = [[None, None], [None, None]]
CLASH = {"givens": [], "rules": []}


@pytest.fixture
def proved(tmp_path):
    def certificate(keys, board, **claim):
        assert gridproof.prove(
            gridproof.Puzzle(**keys), board, output=tmp_path / "c.zip", **claim
        ).certificate
        return opened(tmp_path / "c.zip")

    return certificate


def require_rejected(certificate, words):
    result = verdict(certificate)
    assert not result.verified and words in result.reason, result.reason


def test_a_census_whose_always_names_start(proved):
    with pytest.raises(gridproof.InputError, match="names `start`"):
        proved(BY_START, ROW, census=True)
    census = proved(GUARDED, ROW, census=True)
    assert verdict(census).verified
    require_rejected(replace(census, puzzle=BY_START), "names `start`")


def test_a_census_of_a_fill(proved):
    with pytest.raises(gridproof.InputError, match="of a move puzzle"):
        proved(PAIRS, BLANK, census=True)
    require_rejected(
        replace(proved(GUARDED, ROW, census=True), puzzle=PAIRS, start=BLANK), "a census needs moves"
    )


@pytest.mark.parametrize(
    "further",
    [{"unique": True}, {"count": 1}, {"lower_bound": 1}, {"clash": CLASH}, {"others": [{"board": ROW}]}],
)
def test_a_census_with_a_further_claim(proved, further):
    require_rejected(replace(proved(GUARDED, ROW, census=True), **further), "no other claim")


def test_a_count_that_is_also_unique(proved):
    with pytest.raises(gridproof.InputError, match="one of the claims"):
        proved(PAIRS, BLANK, count=True, unique=True)
    require_rejected(
        replace(proved(PAIRS, [[1, 4], [2, None]], count=True), unique=True), "cannot have a count"
    )


@pytest.mark.parametrize("objective, bound", [({}, 0), ({"maximize": "-r1c1"}, 1)])
def test_a_lower_bound_where_nothing_is_minimized(proved, objective, bound):
    with pytest.raises(gridproof.InputError, match="bounds a cost"):
        proved(PAIRS | objective, BLANK, at_least=bound)
    require_rejected(
        replace(proved(PAIRS | objective, BLANK), lower_bound=bound), "a cost that the puzzle lacks"
    )


def test_a_clash_beside_an_answer(proved):
    require_rejected(replace(proved(PAIRS, BLANK), clash=CLASH), "clash")


def test_classes_for_a_count_of_real_boards(proved):
    """Over classes there is one final board, where the real tiles make two."""
    keys = {"moves": "swap-any", "rules": ["cells[0] % 2 == 1"]}
    count = proved(keys, [[2, 1, 3]], count=True, evidence="exhaustion")
    assert count.count == 2 and not count.proofs[0].reductions
    require_rejected(with_proof(count, reductions=["classes@1"]), "merges tiles")


def test_a_horizon_for_a_claim_of_no_plan(proved):
    optimal = proved(GUARDED, ROW, evidence="refutation")
    denial = replace(optimal, status="impossible", cost=None, moves=None, board=None)
    require_rejected(denial, "a horizon cannot show")


def _any_recipe(problem, limit, random):
    """The prover's recipe, with a step or two put in, left out or exchanged."""
    recipe = choose_recipe(problem, random.choice([limit] * 5 + [None]))
    recipe = [
        random.choice([step, "histories@1", "seams@1"]) if step == "waves@1" else step for step in recipe
    ]
    for _ in range(random.randint(1, 2)):
        at = random.randrange(len(recipe) + 1)
        recipe[at : at + random.randint(0, 1)] = random.sample(sorted(STEPS), random.choice([0, 1, 1, 1]))
    return recipe


def test_no_recipe_refutes_an_answer_that_exists():
    """Each step must refuse for itself wherever the prover would leave it out as unsound."""
    used = Counter()
    for is_fill, cases in (True, 100), (False, 400):
        for seed, case in enumerate(islice(shared_cases(is_fill), len(seeds(cases)))):
            if case.is_large or not case.problem or not case.answers:
                continue
            if not is_fill and case.optimum > 5 * least_cost(case.problem):
                continue
            random = Random(seed)
            for recipe in (_any_recipe(case.problem, case.optimum, random) for _ in range(10)):
                try:
                    formula = encode(case.problem, case.optimum, recipe).formula
                except StepRefused:
                    continue
                assert refute(formula, asked()) is None, (case, recipe)
                used.update(recipe)
    assert all(used[step] >= 2 for step in STEPS), used
