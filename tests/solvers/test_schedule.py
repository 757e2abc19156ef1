"""The scheduler's choices, which under an effort are the same on every run."""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import pytest

import gridproof
from gridproof.models.findings import Bound, GaveUp
from gridproof.runtime import processes, worker
from gridproof.runtime.clock import Clock
from gridproof.runtime.jobs import Job
from gridproof.solvers.request import Wanted
from gridproof.solvers.schedule import registry, runner, workers
from gridproof.solvers.schedule.engine import Engine
from gridproof.solvers.schedule.meter import Outlook
from gridproof.solvers.schedule.turns import Turns
from tests import oracle
from tests.liars import square
from tests.support import (
    HARDEST_SANSU,
    RANDOM_SHIFT,
    asked,
    command,
    empty,
    eventually,
    ground,
)

PRIME_LINES = {"moves": "swap", "rules": ["all(is_prime(sum(line)) for line in lines)"]}
SHIFT_BOARD = [list(row) for row in RANDOM_SHIFT.split()]


@dataclass(frozen=True)
class Toy(registry.Registered):
    """An engine that stands in no module."""

    own: Engine | None = None

    @property
    def engine(self):
        return self.own


def toy(name, solve, **traits):
    return Toy(name, "direct", "", own=Engine(solve=solve, **traits))


def steps_of(*engines, until):
    """How many steps each of these endless engines has had, once they have had so many together."""
    steps = Counter()

    def endless(name):
        def solve(problem, request, meter):
            while steps.total() < until:
                steps[name] += 1
                meter.spend()
            yield GaveUp("enough", is_final=True)

        return solve

    list(Turns([toy(name, endless(name), **traits) for name, traits in engines], None, asked(effort=10**9)))
    return steps


def test_every_engine_gets_a_share_by_its_outlook():
    steps = steps_of(*[(outlook.name, {"outlook": outlook}) for outlook in Outlook], until=300_000)
    whole = sum(outlook.value for outlook in Outlook)
    assert all(0.7 < steps[each.name] / (300_000 * each.value / whole) < 1.3 for each in Outlook), steps


def test_an_engine_that_is_outdone_keeps_a_small_share():
    steps = steps_of(("special", {}), ("general", {"outdone_by": ["special"]}), until=200_000)
    assert 0 < 100 * steps["general"] < steps["special"]


def test_an_engine_goes_on_where_it_was_paused_and_sees_what_others_found():
    seen = []

    def counting(problem, request, meter):
        for number in range(1000):
            seen.append((number, request.known.bound))
            meter.spend()
        yield GaveUp("done")

    def bounding(problem, request, meter):
        meter.spend(300)
        yield Bound(7)

    list(Turns([toy("counting", counting), toy("bounding", bounding)], None, asked(effort=10**9)))
    assert [number for number, _ in seen] == list(range(1000)) and (seen[0][1], seen[-1][1]) == (None, 7)


def test_a_crash_ends_only_its_own_engine():
    engines = [toy("broken", lambda *_: iter([1 // 0])), toy("sound", lambda *_: iter([Bound(3)]))]
    first, second = (finding for _, finding in Turns(engines, None, asked()))
    assert "ZeroDivisionError" in first.reason and second == Bound(3)


def test_tries_grow_and_the_last_takes_what_is_left():
    sizes = []

    def trying(problem, request, meter):
        for _ in count():
            sizes.append(meter.next_try(0.01, 1000).size_in_steps)
        yield

    list(Turns([toy("trying", trying)], None, asked(effort=1000)))
    assert sizes == pytest.approx([10, 20, 60, 910])


def dealt(puzzle, board, **fields):
    request = asked(**{"workers": 2, **fields})
    teams = workers.teams(registry.allowed_by(request.settings), ground(puzzle, board), request)
    return [(team.name, team.outlook.name) for team in teams]


def test_the_models_have_workers_of_their_own_unless_there_is_one_core_or_an_effort():
    assert dealt(PRIME_LINES, HARDEST_SANSU) == [("direct", "GOOD"), ("sat", "FAIR"), ("cpsat", "POOR")]
    assert dealt("shiftit", SHIFT_BOARD) == [("direct", "GOOD"), ("sat", "REMOTE"), ("cpsat", "REMOTE")]
    assert dealt("shiftit", SHIFT_BOARD, has_answer=True) == [("direct", "GOOD")]
    binary = {"values": "range(2)", "rules": ["all(sum(line) == 3 for line in rows + cols)"]}
    assert dealt(binary, empty(6)) == [("cpsat", "GOOD"), ("direct", "FAIR"), ("sat", "FAIR")]
    assert dealt(binary, empty(6), workers=1) == dealt(binary, empty(6), effort=9) == [("direct", "GOOD")]


def test_a_model_does_not_hold_up_the_counter_on_a_short_list_of_a_small_square():
    teams = dealt("magic", empty(5), wanted=Wanted.LIST, most_answers=2)
    assert teams[:2] == [("direct", "GOOD"), ("cpsat", "FAIR")]


def test_a_bound_that_no_plan_within_the_most_moves_could_cost_ends_the_search():
    """Three turns move at most 12 of the 16 tiles, and here every tile is out of place."""
    board = [[16, 15, 14, 13], [12, 11, 10, 9], [8, 7, 6, 5], [4, 3, 2, 1]]
    result = gridproof.solve("twiddle", board, move_cost="sum(moved)", max_moves=3, effort=10**6)
    assert result.status == "unknown"
    assert result.reason == "no plan of at most 3 moves exists; a longer one may"


def test_a_plan_of_the_most_moves_each_at_the_greatest_cost_is_not_ruled_out():
    """The row has three inversions, and a swap of neighbours mends one."""
    options = {"move_cost": "5", "backend": "direct"}
    assert gridproof.solve("swapgame", [[3, 2, 1]], max_moves=3, **options).cost == 15
    assert gridproof.solve("swapgame", [[3, 2, 1]], max_moves=2, **options).status == "unknown"


def test_stats_shows_every_engine_that_applies_and_repeats_under_an_effort():
    def shown():
        rows = gridproof.solve("shiftit", SHIFT_BOARD, effort=300_000, workers=1, stats=True).stats
        return {row["engine"]: (row["outlook"], row["turns"], row["outcome"]) for row in rows}

    rows = shown()
    assert (
        rows == shown()
        and rows["shift-beam"][::2] == ("fair", "answer")
        and rows["shift-search"][0] == "poor"
    )
    assert {"dijkstra", "pattern-search", "breadth-first", "route-beam"} < rows.keys()


def slider(side):
    board = [[1] * side for _ in range(side)]
    board[0][0], board[-1][-1] = 2, 0
    return board


@pytest.mark.parametrize("side", [5, 10, 16])
@pytest.mark.parametrize("by_target", [False, True])
def test_few_boards_on_a_large_grid_are_all_searched(side, by_target):
    """Project Euler 313: a square grid takes 8n - 11 moves."""
    target = [[None] * side for _ in range(side)]
    target[-1][-1] = 2
    goal = {"target": target} if by_target else {"rules": ["cells[-1] == 2"]}
    result = gridproof.solve(
        gridproof.Puzzle(moves="swap", guard="a == 0", **goal), slider(side), effort=10**6
    )
    assert (result.status, result.cost) == ("optimal", 8 * side - 11)


@pytest.mark.parametrize(
    "keys, board",
    [
        ({"moves": "shift", "guard": "1 in moved", "target": "sorted"}, [[1, 3, 4], [2, 5, 6], [7, 8, 9]]),
        (PRIME_LINES | {"forbid": ["r1c1", "r1c2"]}, [[6, 7, 8], [5, 4, 1], [9, 2, 3]]),
    ],
)
@pytest.mark.parametrize("cores", [1, 2])
def test_no_engine_starves_the_one_that_shows_that_there_is_no_plan(keys, board, cores, tmp_path):
    assert oracle.nearest_goals(keys, board)[0] is None
    result = gridproof.prove(gridproof.Puzzle(**keys), board, workers=cores, output=tmp_path / "c.zip")
    assert result.status == "impossible" and gridproof.verify(tmp_path / "c.zip").verified


def test_a_kernel_is_compiled_only_once_the_other_engines_have_had_their_time():
    steps = []

    def compiling(problem, request, meter):
        meter.wait_for(SimpleNamespace(is_loaded=False, is_cached=False))
        yield GaveUp("it would compile now", is_final=True)

    def easy(problem, request, meter):
        for step in range(1000):
            steps.append(step)
            meter.spend()
        yield GaveUp("it has settled the puzzle", is_final=True)

    engines = [toy("compiling", compiling, outlook=Outlook.SURE), toy("easy", easy, outlook=Outlook.POOR)]
    with patch.object(runner, "working_time", lambda: len(steps) * 5e-4):  # half a second in all
        [(_, ending)] = Turns(engines, None, asked())
    assert ending.reason == "it has settled the puzzle"


def test_settle_after_is_a_key_of_the_puzzle_and_no_part_of_its_question():
    brief = gridproof.Puzzle(moves="shift", target="sorted", settle_after=0.25)
    assert gridproof.solve(brief, SHIFT_BOARD).reason == "the time limit of 0.25 s was reached"
    assert gridproof.solve(brief, SHIFT_BOARD, time_limit=0.5).reason == "the time limit of 0.5 s was reached"
    assert brief.to_dict() == {"moves": "shift", "target": "sorted"}
    with pytest.raises(gridproof.InputError, match="positive number of seconds"):
        gridproof.Puzzle(moves="shift", target="sorted", settle_after="soon")


@pytest.mark.parametrize(
    "verb, option",
    [
        ("apply", "sat-solver"),
        ("apply", "workers"),
        ("census", "backend"),
        ("crosscheck", "backend"),
        ("candidates", "max-moves"),
        ("generate", "max-moves"),
    ],
)
def test_a_verb_refuses_an_option_that_it_has_no_use_for(verb, option, cli):
    code, _, err = cli(verb, "sansu", f"--{option}", "1")
    assert code == 2 and "No such option" in err
    with pytest.raises(gridproof.InputError, match="no use for"):
        getattr(gridproof, verb)(
            "sansu", **{option.replace("-", "_"): 1}, **({"plan": ""} if verb == "apply" else {})
        )


@pytest.mark.parametrize("verb", ["solve", "batch"])
def test_the_memory_limit_ends_the_work_that_would_pass_it(verb):
    board = json.dumps({"board": empty(150)})
    done = command(verb, "latin", "-", "--backend", "cpsat", "--memory-limit", 0.4, "--json", stdin=board)
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"]) == (3, "unknown") and "limit of 0.4 GB" in result["reason"]


def test_a_board_that_no_back_end_takes_is_refused_with_no_worker(monkeypatch):
    monkeypatch.setattr(processes, "_worker_for", None)
    board = [list(range(row * 201, row * 201 + 201)) for row in range(201)][::-1]
    with pytest.raises(gridproof.InputError, match=r"direct back end cannot.*sat back end cannot"):
        gridproof.solve("twiddle", board)


def test_only_a_few_idle_workers_are_kept():
    jobs = [Job(f"kind {number}", square, (2,)) for number in range(7)]
    assert [message for _, message in processes.Processes(7).run(jobs, Clock())] == [4] * 7
    assert len(processes._idle) == processes._MOST_IDLE


def _be_impatient():
    worker.MOST_IDLE_SECONDS = 0.05


def test_an_idle_worker_ends_by_itself_and_is_replaced():
    list(processes.Processes(1).run([Job("impatient", _be_impatient)], Clock()))
    _, idle, _ = processes._idle[-1]
    assert eventually(lambda: not idle.is_alive)
    assert [
        message for _, message in processes.Processes(1).run([Job("impatient", square, (2,))], Clock())
    ] == [4]


def test_the_countless_plans_of_few_boards_are_not_listed_at_once():
    assert len(gridproof.list("swapgame", [[3, 3, 3, 2, 2, 2, 1, 1, 1]], plans=True, limit=2).plans) == 2


def nearly_sorted(side, swaps):
    board = [list(range(row * side, (row + 1) * side)) for row in range(side)]
    for row in board[:swaps]:
        row[:2] = row[1], row[0]
    return board


@pytest.mark.parametrize("side, swaps", [(51, 0), (51, 3), (201, 0)])
def test_a_board_too_large_to_search_may_be_plain_at_a_glance(side, swaps):
    result = gridproof.solve("swapgame", nearly_sorted(side, swaps))
    assert (result.status, result.cost) == ("optimal", swaps)


def test_a_board_too_large_to_search_keeps_its_arguments_and_a_plan_that_is_given():
    assert gridproof.solve("swapgame", nearly_sorted(51, 1), forbid="r1c1").status == "impossible"
    plan = [f"r{row}c1-r{row}c2" for row in range(1, 7)]
    assert gridproof.solve("swapgame", nearly_sorted(51, 6), from_plan=plan).cost == 6
    assert gridproof.solve("swapgame", nearly_sorted(101, 6), from_plan=plan).cost == 6


@pytest.mark.parametrize(
    "name, board, effort", [("swapgame", "6 5 4\n3 2 1", 5), ("8puzzle", "8 6 7\n2 5 4\n3 0 1", 2000)]
)
def test_a_small_effort_still_gives_a_plan(name, board, effort):
    assert gridproof.solve(name, board, effort=effort).moves


def test_a_construction_that_breaks_the_guard_says_so():
    with pytest.raises(gridproof.InputError, match="breaks a rule or the guard"):
        gridproof.solve("shiftit", "9 8 7\n6 5 4\n3 2 1", guard="1 in moved", backend="constructive")
