"""Every engine is tested because it is in the table."""

from collections import Counter
from dataclasses import replace
from functools import wraps
from itertools import islice
from pkgutil import resolve_name
from random import Random

import pytest

from gridproof.models.findings import Plan
from gridproof.solvers.request import AUTO, Wanted
from gridproof.solvers.schedule.engine import FILL, MOVES
from gridproof.solvers.schedule.registry import CPSAT, SAT
from tests.drawing import seeds
from tests.support import asked, solve_here
from tests.trials.cases import Case
from tests.trials.families import shared_cases
from tests.trials.judging import ARGUED, METHODS, RULED_OUT, SOLVED, WORKERS, trial
from tests.trials.thresholds import lowered

_DRAWS = 180
_DRAWS_OF_THE_SLOW = 96
_MOST_CASES_A_DRAW = 25

# By a part of the method's name: what it does only late, or only on some puzzles. Each must be reached.
PHASES = {
    "cpsat optimum fills": [
        "solvers.backends.cpsat.findings._cheapest_fill",
        "models.cpsat.fill_model.FillModel.prepare_long_search",
    ],
    "cpsat optimum moves": ["models.cnf.wave_steps._play_waves", "solvers.backends.cpsat.findings.by_cycles"],
    "cpsat-routes": ["solvers.backends.routes.Router.in_stages", "solvers.backends.routes.Router.to_the_end"],
    "sat optimum moves": ["solvers.backends.horizons.cheapen", "models.reductions.arrangement.arrangement"],
    "value-swaps": ["solvers.fill.sums.local._Walks.hint"],
    "counter optimum": ["solvers.fill.backtrack.fills"],
    "dijkstra": ["solvers.moves.exact.board_store.BoardStore.way", "solvers.moves.exact.dijkstra.dead_end"],
    "shift-search": ["solvers.moves.shifts.exact.ShiftSearch.plans"],
    "swap-search": ["solvers.moves.swaps.exact.SwapSearch.find", "solvers.moves.swaps.exact.cheapen"],
    "pattern-search": [
        "solvers.moves.exact.pattern_search.PatternSearch._note_plan",
        "solvers.moves.exact.pattern_search.PatternSearch._end_pass",
        "solvers.moves.exact.estimates._entries",
    ],
    "breadth-first": ["solvers.moves.exact.breadth_first.dead_end"],
    "a-star optimum": ["solvers.moves.exact.cheapest._within_horizon"],
    "all by turns moves": [
        "solvers.moves.exact.board_store.BoardStore.advance",
        "solvers.moves.exact.deepening.DepthFirst.plans",
    ],
}


def _runs():
    """Each method, with each kind of puzzle that it may take."""
    for method in METHODS:
        for kind, other in ("fills", MOVES), ("moves", FILL):
            if kind == "fills" and method.wanted is Wanted.PLANS:
                continue
            if any(other not in entry.needs for entry in method.entries):
                yield pytest.param(method, kind, id=f"{method.name} {kind}")


def _phases_of(name):
    return [phase for part, phases in PHASES.items() if part in name for phase in phases]


def _count_calls(phase, calls, monkeypatch):
    path = f"gridproof.{phase}"
    original = resolve_name(path)

    @wraps(original)
    def counted(*arguments, **keywords):
        calls[phase] += 1
        return original(*arguments, **keywords)

    monkeypatch.setattr(path, counted)


@pytest.mark.parametrize("method, kind", list(_runs()))
def test_it_says_only_what_is_true(method, kind, monkeypatch):
    phases = _phases_of(f"{method.name} {kind}")
    calls = Counter()
    for phase in phases:
        _count_calls(phase, calls, monkeypatch)
    is_slow = method.backend in (CPSAT, SAT, AUTO) or not method.proves
    wanted = len(seeds(_DRAWS_OF_THE_SLOW if is_slow else _DRAWS))

    outcomes = Counter()
    solved_on = Counter()
    for seed, case in enumerate(islice(shared_cases(kind == "fills"), _MOST_CASES_A_DRAW * wanted)):
        workers = WORKERS[outcomes[SOLVED] % len(WORKERS)]
        outcome = trial(method, case, Random(seed), workers)
        if outcome not in (None, ARGUED):
            outcomes[outcome] += 1
            solved_on[workers] += outcome == SOLVED
        if outcomes.total() == wanted:
            break

    assert outcomes.total() == wanted, "too few puzzles meet its needs; add a family that does"
    only_rules_out = method.name.startswith("goal-search")
    only_finds = method.name.startswith("sat-routes")
    assert only_rules_out or only_finds or min(solved_on[workers] for workers in WORKERS) >= wanted // 12, (
        outcomes
    )
    if only_rules_out or (kind == "fills" and method.proves):
        assert outcomes[RULED_OUT] >= 2
    assert all(calls[phase] >= 2 for phase in phases), calls


def test_each_phase_belongs_to_a_method():
    names = [run.id for run in _runs()]
    assert all(any(part in name for name in names) for part in PHASES)


def test_an_optimum_that_the_presolve_of_cpsat_gets_wrong():
    """OR-Tools 9.15 calls 12 optimal. The third cell can be 7, as 3 + 2 × 7 is prime."""
    rules = ["is_prime(r1c1 + 2 * r1c3)", "r1c1 - r1c3 <= 1"]
    keys = {"values": "range(1, 8)", "rules": rules, "maximize": "abs(-r1c3) + r1c3"}
    assert solve_here("cpsat", Case(keys, [[None] * 3]).problem).cost == 14


def test_a_better_table_does_not_carry_a_search_past_max_moves():
    moves = {"F": [["r2c1", "r1c1"], ["r2c1", "r2c2", "r1c2"], ["r2c2", "r1c2"]]}
    moves |= {"G": [["r2c2", "r1c1"], ["r2c1", "r2c2", "r1c1", "r1c2"]]}
    moves |= {"H": [["r1c1", "r2c2", "r1c2"], ["r1c1", "r1c2"]]}
    case = Case({"moves": moves, "target": [[2, None], [3, 7]]}, [[2, 6], [7, 3]])
    [method] = [method for method in METHODS if method.name == "pattern-search optimum"]
    assert case.optimum == 4
    for seed in seeds(30):
        with lowered(Random(seed)):
            findings = method.findings(replace(case.problem), asked(workers=8, max_moves=3))
        assert not any(isinstance(finding, Plan) for finding in findings)
