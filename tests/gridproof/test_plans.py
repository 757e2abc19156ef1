"""`apply`, `solve --from`, `--plans`, and what the commands say where moves have costs."""

import json
from random import Random

import pytest

import gridproof
from gridproof.api.request import start_search
from gridproof.models.findings import Complete, Plan
from gridproof.models.shape import Shape
from gridproof.solving import shorten
from gridproof.solving.forbidden import stand_in_warning
from gridproof.solving.search import Search
from tests import oracle
from tests.mixed import mixed_puzzle
from tests.support import ground

pytestmark = pytest.mark.filterwarnings("ignore:a forbidden move")

SORTED = "1 2 3\n4 5 6\n7 8 9\n"
SCRAMBLED = "3 8 2\n4 1 6\n7 5 9\n"
BY_WEIGHT = ["--size", "1x5", "--moves", "swap-any", "--move-cost", "a + b"]
ROW = "1 8 9 7 6\n"
THREE_SWAPS = "r1c2-r1c5 r1c3-r1c5 r1c3-r1c4"  # of 8 and 6, 9 and 8, 8 and 7


def walk(keys, board, seed, length):
    """A seeded plan that may be played, and the cells after it."""
    random = Random(seed)
    allowed = oracle.moves(keys, len(board), len(board[0]))
    plan, cells = [], oracle.flat(board)
    while len(plan) < length:
        choices = list(oracle.steps(keys, cells, allowed, board))
        if not choices:
            break
        name, _, cells = random.choice(choices)
        plan.append(name)
    return plan, cells


def test_apply_goes_from_the_goal_and_back(cli):
    assert cli("apply", "shiftit", "--size", "3", "--plan", "R1 D2")[:2] == (0, SCRAMBLED)
    words = "apply", "shiftit", "b", "--plan", "p", "--inverse"
    assert cli(*words, b=SCRAMBLED, p="2\nR1\nD2\n")[:2] == (0, SORTED)
    assert cli(*words, "--notation", "loopover", p="1R0, 1C1")[:2] == (0, SORTED)
    code, out, _ = cli("apply", "shiftit", "b", "--plan", "R1 D4")
    assert (code, out) == (1, "invalid: move 2, 'D4', is not an allowed move\n")


def test_an_applied_row_reads_back_as_a_row(cli):
    _, out, _ = cli("apply", "shiftit", "--size", "1x4", "--plan", "R1")
    assert gridproof.apply("shiftit", out, plan=["L1"]).board == [[1, 2, 3, 4]]


def test_an_inverse_is_judged_on_the_forward_plan():
    rising = gridproof.Puzzle(moves="swap", target="sorted", guard="moved[0] > moved[1]")
    assert gridproof.apply(rising, [[1, 2]], plan="r1c1-r1c2", inverse=True).board == [[2, 1]]
    assert gridproof.apply(rising, [[2, 1]], plan="r1c1-r1c2", inverse=True).status == "invalid"


def test_apply_agrees_with_the_oracle():
    played = 0
    for seed in range(40):
        keys, board, _ = mixed_puzzle(seed)
        plan, cells = walk(keys, board, seed, 5)
        end = gridproof.apply(gridproof.Puzzle(**keys), board, plan=plan).board
        assert oracle.flat(end) == cells
        assert gridproof.apply(gridproof.Puzzle(**keys), end, plan=plan, inverse=True).board == board
        played += len(plan) == 5
    assert played > 20


def test_a_wandering_plan_is_made_cheaper_and_stays_right():
    cheaper = 0
    for seed in range(25):
        keys, board, _ = mixed_puzzle(seed)
        plan, cells = walk(keys, board, seed, 14)
        keys = {**keys, "rules": [], "target": Shape.of(board).fold(cells)}
        problem = ground(keys, board)
        search = start_search({})
        given = shorten.as_answer(problem, search, [problem.allowed[name] for name in plan])
        best = shorten.shortened(problem, search, given)
        assert best.cost == oracle.cost_of(keys, board, best.moves) <= oracle.cost_of(keys, board, plan)
        cheaper += best.cost < given.cost
    assert cheaper > 15


def test_moves_cancel_and_merge_at_the_shortest_time_limit():
    board = gridproof.apply("shiftit", size=8, plan="L1 D3").board
    plan = "U3 D5 R2 L2 U5 " + "L1 R7 " * 7 + "R7"
    result = gridproof.solve("shiftit", board, from_plan=plan, time_limit=1e-9, backend="sat")
    assert (result.moves, result.moves_saved) == (["U3", "R1"], 18)


def test_a_stretch_is_solved_exactly():
    """No two of these moves cancel or merge, yet the first five swaps do what one does."""
    plan = ["r1c1-r1c2", "r1c2-r1c3", "r1c1-r1c2", "r1c2-r1c3", "r1c1-r1c2", "r1c4-r1c5", "r1c5-r1c6"]
    problem = ground({"moves": "swap", "target": [[1, 3, 2, 5, 6, 4]]}, [[1, 2, 3, 4, 5, 6]])
    search = start_search({"time_limit": 100})
    given = shorten.as_answer(problem, search, [problem.allowed[name] for name in plan])
    assert shorten.shortened(problem, search, given).cost == 3


def test_from_says_what_was_saved(cli):
    code, out, err = cli("solve", "shiftit", "b", *BY_WEIGHT, "--from", THREE_SWAPS, "--steps", b=ROW)
    assert code == 0 and out.startswith("41\n") and "(cost 7" in out
    assert "saved 5 in cost, from 46 to 41; added 2 moves" in err and "optimal, cost 41, 5 moves," in err


@pytest.mark.parametrize(
    "words, cause",
    [
        (["solve", "shiftit", "b", "--from", "U2 L9"], "move 2, 'L9'"),
        (["solve", "shiftit", "b", "--from", "U2"], "does not solve"),
        (["solve", "shiftit", "b", "--from", "U2 L1", "--max-moves", "1"], "--max-moves"),
        (["solve", "magic", "--size", "3", "--from", "R1"], "fill puzzle"),
        (["apply", "magic", "--size", "3", "--plan", "R1"], "fill puzzle"),
        (["apply", "shiftit", "b", "--plan", "3 R1"], "announces 3 moves"),
        (["count", "magic", "--size", "3", "--plans"], "fill puzzle"),
        (["list", "shiftit", "b", "--plans", "--up-to-symmetry"], "--up-to-symmetry"),
    ],
)
def test_refusals_give_their_cause(cli, words, cause):
    code, _, err = cli(*words, b=SCRAMBLED)
    assert code == 2 and cause in err


def test_plans_and_final_boards_agree_with_the_oracle():
    several = 0
    for seed in range(20):
        keys, board, _ = mixed_puzzle(seed)
        puzzle = gridproof.Puzzle(**keys)
        plans = gridproof.list(puzzle, board, plans=True, backend="direct")
        assert plans.complete and sorted(map(tuple, plans)) == sorted(oracle.optimal_plans(keys, board))
        boards = gridproof.list(puzzle, board, backend="direct")
        assert sorted(map(oracle.flat, boards)) == sorted(oracle.nearest_goals(keys, board)[1])
        several += plans.count > 1
    assert several > 5


def test_names_of_one_effect_make_different_plans(cli):
    words = "list", "shiftit", "b", "--plans", "--backend", "direct"
    assert sorted(cli(*words, b="2 1\n3 4\n")[1].split()) == ["L1", "R1"]
    result = json.loads(cli(*words, "--limit", "1", "--json", "--notation", "codewars")[1])
    assert (result["count"], result["complete"]) == (1, False) and result["plans"] in ([["L0"]], [["R0"]])


def test_a_list_of_plans_that_misses_one_is_not_believed(monkeypatch):
    def findings(self, problem, wanted, most=None):
        yield from [("sat", Plan(("L1", "R2"))), ("cpsat", Plan(("R2", "L1"))), ("cpsat", Complete())]

    optimum = gridproof.Result(status="optimal", cost=2, moves=["R2", "L1"])
    monkeypatch.setattr(Search, "settle", lambda self, problem: optimum)
    monkeypatch.setattr(Search, "findings", findings)
    with pytest.raises(gridproof.CheckFailed, match="missed"):
        gridproof.count("shiftit", "3 1 2\n5 6 4\n7 8 9", plans=True)


@pytest.mark.parametrize(
    "answer, flags, verdict",
    [
        (f"46\n{THREE_SWAPS}", ["--max-moves", "3"], "valid: cost 46, gap 5 to the optimum of 41"),
        (json.dumps({"moves": THREE_SWAPS.split()}), [], "valid: cost 46"),
        (f"3\n{THREE_SWAPS}", [], "invalid: it announces a cost of 3, and its moves cost 46"),
        (f"46\n{THREE_SWAPS}", ["--max-moves", "2"], "invalid: it takes 3 moves"),
    ],
)
def test_check_takes_the_first_number_as_the_cost(cli, answer, flags, verdict):
    assert cli("check", "shiftit", "b", "a", *BY_WEIGHT, *flags, b=ROW, a=answer)[1].startswith(verdict)


def test_weighted_or_mixed_moves_have_no_metric():
    assert gridproof.apply("shiftit", SORTED, plan="R1").metric == "STM"
    assert gridproof.apply("shiftit", SORTED, plan="R1", move_cost=2).metric is None
    assert gridproof.apply("shiftit", SORTED, plan="R1", moves=["shift", "flip"]).metric is None


def test_flags_add_to_always_and_forbid_cells_in_any_notation(cli):
    words = "apply", "shiftit", "--size", "3", "--notation", "codewars", "--plan"
    assert cli(*words, "R1", "--forbid", "r1c1")[0] == 0
    assert cli(*words, "R0", "--forbid", "r1c1")[0] == 1
    assert cli(*words, "R0", "--always", "cells[0] != k", "--always", "cells[1] > 0", "--set", "k=3")[0] == 1


def test_stand_ins_of_several_cycles_are_found_but_cells_have_none():
    table = {"F": [["r1c1", "r1c2"], ["r2c1", "r2c2"]]}
    puzzle = gridproof.Puzzle(moves=table, inverses=True, target="sorted", forbid=["F'"])
    assert "F does what F' does" in stand_in_warning(puzzle, Shape(2, 2))
    table = {"F": ["r1c1", "r1c2"], "G": [["r1c1", "r1c2"], ["r2c1", "r2c2"], ["r2c1", "r2c2"]]}
    assert stand_in_warning(puzzle.replace(moves=table, forbid=["r2c1"]), Shape(2, 2)) is None
