"""Plans from a fitted score, replayed by the oracle."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from gridproof.models.findings import Stage
from gridproof.solvers.moves.fitted import games, score
from gridproof.solvers.moves.fitted.planner import ENGINE, SELF_PLAY
from gridproof.solvers.schedule.engine import first_unmet
from gridproof.solvers.schedule.meter import Pace
from tests import oracle
from tests.drawing import fold, seeds
from tests.groups import RINGS, RUBIK, RUBIK_COLOURS, drawn, row_puzzle, scrambled
from tests.support import ground

WREATH = row_puzzle(RINGS, [0, 1, 1, 1, 1, 0, *[1] * 14, *[2] * 18], inverses=True)


def _found(keys, board, steps, engine=ENGINE):
    planner = engine.solve.make(ground(keys, board))
    return list(planner.plans(Pace(steps, True, planner.speed), 0, None))


def _plans(keys, board, steps, engine=ENGINE):
    return [plan for plan in _found(keys, board, steps, engine) if not isinstance(plan, Stage)]


@pytest.mark.parametrize(
    "keys, most",
    [(WREATH, 60), (row_puzzle(RUBIK, RUBIK_COLOURS, inverses=True), 36)],
    ids=["wreath", "cube"],
)
def test_plans_are_short(keys, most):
    """The best plans for such a wreath have about 40 moves, and no cube needs more than 26."""
    board = scrambled(keys, 0)
    [plan] = _plans(keys, board, 1_000_000)
    assert oracle.solves(keys, board, plan) and len(plan) <= most


def test_games_teach_a_score_that_gives_shorter_plans_than_the_first_guess(monkeypatch):
    keys = {"moves": "turn", "target": "sorted"}
    boards = [fold(Random(seed).sample(range(25), 25), 5) for seed in range(6)]

    def total_length():
        plans = [_plans(keys, board, 200_000, SELF_PLAY)[0] for board in boards]
        assert all(oracle.solves(keys, board, plan) for board, plan in zip(boards, plans))
        return sum(map(len, plans))

    taught = total_length()
    monkeypatch.setattr(games, "_RIDGE", 1e12)  # which holds every weight at its first value
    assert taught < total_length()


def test_self_play_leaves_moves_that_stir_much_to_the_walks():
    """A plan that it found by luck would take the last and longest try from the better score."""
    for keys in WREATH, row_puzzle(RUBIK, RUBIK_COLOURS, inverses=True):
        assert first_unmet(SELF_PLAY.needs, ground(keys, scrambled(keys, 0)))
    assert not first_unmet(SELF_PLAY.needs, ground("twiddle", fold(range(36), 6)))


def test_the_slopes_of_the_likelihood_match_its_differences():
    random = np.random.default_rng(0)
    groups, weights = random.normal(size=(5, 4, 3)), random.normal(size=3)
    groups -= groups[:, :1]

    def likelihood(at):
        return -np.log(np.exp(-(groups @ at)).sum(axis=1)).sum()

    def slope(function, at):
        return np.array([(function(at + step) - function(at - step)) / 2e-4 for step in 1e-4 * np.eye(3)])

    gradient, curvature = games.softmax_slopes(groups, weights)
    assert np.allclose(gradient, slope(likelihood, weights), atol=1e-5)
    assert np.allclose(-curvature, slope(lambda at: slope(likelihood, at), weights), atol=1e-4)


def _restricted(random):
    """Moves that may be one-way, under a guard that sees the order of the tiles, or under `always`."""
    keys = {"moves": random.choice(["shift", "turn"]), "target": "sorted"}
    keys |= random.choice([{}, {"forbid": ["L1" if keys["moves"] == "shift" else "ccw-r1c1"]}])
    terms = [{"guard": "0 in moved"}, {"guard": "moved[0] != 4"}, {"always": ["r1c1 + r2c2 != 6"]}]
    return keys | random.choice(terms), fold(random.sample(range(6), 6), 3)


@pytest.mark.parametrize(
    "engine, draw",
    [(ENGINE, drawn), (ENGINE, lambda seed: _restricted(Random(seed))), (SELF_PLAY, drawn)],
    ids=["groups", "restricted", "self-play"],
)
def test_where_the_beams_hold_every_board_they_find_a_plan_just_if_there_is_one(engine, draw):
    """Self-play is put to every puzzle that it can take, and not only to those that it suits."""
    outcomes = Counter()
    for keys, board in map(draw, seeds(60)):
        if first_unmet(ENGINE.needs, ground(keys, board)):
            continue
        optimum, _ = oracle.nearest_goals(keys, board)
        plans = _plans(keys, board, 40_000, engine)
        assert bool(plans) == (optimum is not None), (keys, board)
        assert all(oracle.solves(keys, board, plan) for plan in plans)
        outcomes[bool(plans)] += 1
    assert min(outcomes[True], outcomes[False]) >= 8, outcomes


def test_a_fit_is_announced_once_and_then_serves_other_boards(monkeypatch, tmp_path):
    _found(WREATH, scrambled(WREATH, 0), 1000)  # which loads the kernels, before the cache changes
    monkeypatch.setenv("GRIDPROOF_CACHE", str(tmp_path))
    monkeypatch.setattr(score, "_LEAST_SAMPLES_STORED", 0)
    first, again, other = (_found(WREATH, scrambled(WREATH, seed), 300_000) for seed in (0, 0, 1))
    assert first == [Stage("fitting a score"), Stage(None), *again]
    assert not any(isinstance(found, Stage) for found in [*again, *other])
