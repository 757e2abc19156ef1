"""What a program adds to the live model, against brute force."""

from collections import Counter
from itertools import pairwise, product
from random import Random

import pytest
from pysat.card import CardEnc

import gridproof
from tests import oracle
from tests.support import HARDEST_SANSU

FORMS = pytest.mark.parametrize("to", ["cpsat", "cnf"])
SHIFTS = {"moves": "shift", "target": [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}
SWAPS = {"moves": "swap", "target": [[1, 2, 3], [4, 5, 6]]}
WEIGHTED = {"moves": "swap-any", "move_cost": "a + b", "target": [[1, 6, 7, 8, 9]]}


def _plans(keys, board, horizon):
    """Each plan within the horizon, as (name, cost, the tiles that it carries) for each move."""
    allowed = oracle.moves_on(keys, board)
    layer = [((), oracle.flat(board))]
    for length in range(horizon + 1):
        yield from (plan for plan, cells in layer if oracle.is_goal(keys, cells, board))
        if length < horizon:
            layer = [
                ((*plan, (name, cost, [cells[cell] for cell in allowed[name]])), after)
                for plan, cells in layer
                for name, cost, after in oracle.steps(keys, cells, allowed)
            ]


def _scrambled(keys, length, seed):
    allowed, cells = oracle.moves_on(keys, keys["target"]), oracle.flat(keys["target"])
    for name in Random(seed).choices(sorted(allowed), k=length):
        cells = oracle.played(cells, allowed[name])
    width = len(keys["target"][0])
    return [list(cells[at : at + width]) for at in range(0, len(cells), width)]


def _forbid_all(live, literals):
    if hasattr(live, "clauses"):
        live.clauses.append([-literal for literal in literals])
    else:
        live.model.add_bool_or([~literal for literal in literals])


def _require_cheapest(live, plans):
    result = live.solve()
    assert (result.status, result.cost) == (("optimal", min(map(len, plans))) if plans else ("unknown", None))
    assert not plans or tuple(result.moves) in {tuple(name for name, _, _ in plan) for plan in plans}
    assert plans or result.lower_bound >= live.horizon + 1


@FORMS
def test_rows_and_columns_take_turns(to):
    differing = 0
    for seed in range(6):
        board = _scrambled(SHIFTS, 3, seed)
        live = gridproof.model(gridproof.Puzzle(**SHIFTS), board, to, max_moves=4)
        for step, first, second in product(range(1, 4), live.moves, live.moves):
            if (first[0] in "LR") == (second[0] in "LR"):
                _forbid_all(live, [live.plays(step, first), live.plays(step + 1, second)])
        every = list(_plans(SHIFTS, board, 4))
        kept = [
            plan for plan in every if all((a[0][0] in "LR") != (b[0][0] in "LR") for a, b in pairwise(plan))
        ]
        _require_cheapest(live, kept)
        differing += min(map(len, kept), default=None) != min(map(len, every))
    assert 2 <= differing < 6


@FORMS
def test_no_tile_moves_more_than_twice(to):
    outcomes = Counter()
    for seed in range(12):
        board = _scrambled(SWAPS, 7, seed)
        live = gridproof.model(gridproof.Puzzle(**SWAPS), board, to, max_moves=5)
        for tile in range(1, 7):
            carried = [live.carries(step, tile) for step in range(1, 6)]
            if to == "cnf":  # with variables of the caller's own
                live.clauses += CardEnc.atmost(carried, 2, top_id=live.new_variable()).clauses
            else:
                live.model.add(sum(carried) <= 2)
        every = list(_plans(SWAPS, board, 5))
        kept = [
            plan for plan in every if max(Counter(tile for *_, tiles in plan for tile in tiles).values()) <= 2
        ]
        _require_cheapest(live, kept)
        outcomes[bool(every), bool(kept)] += 1
    assert outcomes[True, True] >= 3 and outcomes[True, False] >= 2, outcomes


@FORMS
def test_a_long_horizon_still_gives_the_shortest_plan(to):
    result = gridproof.model("sansu", HARDEST_SANSU, to, max_moves=8).solve()
    assert (result.status, result.cost, result.evidence) == ("optimal", 5, "solver")


@FORMS
@pytest.mark.parametrize(
    "horizon, status, cost", [(2, "unknown", None), (3, "solved", 42), (5, "optimal", 41)]
)
def test_solve_claims_no_more_than_the_horizon_shows(to, horizon, status, cost):
    """Three swaps cost 42, and five cost 41. No swap costs less than 7."""
    board = [[1, 8, 9, 7, 6]]
    result = gridproof.model(gridproof.Puzzle(**WEIGHTED), board, to, max_moves=horizon).solve()
    assert cost == min(
        (sum(move[1] for move in plan) for plan in _plans(WEIGHTED, board, horizon)), default=None
    )
    assert (result.status, result.cost, result.lower_bound) == (status, cost, min(41, 7 * horizon + 7))


@FORMS
def test_with_reductions_nothing_is_claimed_of_what_they_drop(to):
    live = gridproof.model("sansu", HARDEST_SANSU, to, max_moves=5, reductions=True)
    result = live.solve()
    assert (result.status, result.cost, result.lower_bound) == ("solved", 5, 4)
    _forbid_all(live, [])
    assert (live.solve().status, live.solve().lower_bound) == ("unknown", 4)


@FORMS
@pytest.mark.parametrize("goal, best", [("minimize", 4), ("maximize", 6)])
def test_the_best_fill_that_is_left(to, goal, best):
    """The corners of a magic square of order 3 are 2, 4, 6 and 8."""
    live = gridproof.model("magic", size=3, to=to, **{goal: "r1c1"})
    if to == "cnf":
        live.clauses += [[-live.at_most(3)], [live.at_most(7)]]
    else:
        live.model.add_linear_constraint(live.cost, 4, 7)
    result = live.solve()
    assert (result.status, result.cost, result.board[0][0]) == ("optimal", best, best)
    _forbid_all(live, [])
    assert live.solve().status == "impossible"


@FORMS
def test_a_limit_on_the_cost_never_shows_that_a_fill_is_impossible(to):
    result = gridproof.model("magic", size=3, to=to, minimize="r1c1", max_cost=1).solve()
    assert (result.status, result.lower_bound) == ("unknown", 2)


@FORMS
def test_a_cell_at_each_step(to):
    live = gridproof.model("swapgame", [[2, 1, 3]], to, max_moves=3)
    if to == "cnf":
        live.clauses += [[live.literal(0, 0, 2, step=0)], [live.literal(0, 1, 3, step=1)]]
    else:
        live.model.add(live.cell(0, 0, 0) + live.cell(0, 1, 1) == 5)
    assert live.solve().moves == ["r1c2-r1c3", "r1c2-r1c3", "r1c1-r1c2"]


@FORMS
def test_a_search_ends_at_its_time_limit(to):
    board = _scrambled({**SHIFTS, "target": [list(range(row, row + 5)) for row in range(0, 25, 5)]}, 60, 0)
    result = gridproof.model("shiftit", board, to, max_moves=20).solve(time_limit=0.3)
    assert result.status == "unknown" and "limit" in result.reason


@FORMS
def test_a_wrong_step_or_move_is_named(to):
    live = gridproof.model("shiftit", [[2, 1], [3, 4]], to, max_moves=2)
    [left_out] = {"L1", "R1"} - set(live.moves)
    for step, move, words in (
        (0, "R1", "no step 0"),
        (3, "R1", "horizon, 2"),
        (1, "R9", "unknown move"),
        (1, left_out, "the same as"),
    ):
        with pytest.raises(gridproof.InputError, match=words):
            live.plays(step, move)
    with pytest.raises(gridproof.InputError, match="no steps"):
        gridproof.model("magic", size=3, to=to).plays(1, "R1")
