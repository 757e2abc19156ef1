"""Every method is tested because it is in the table."""

from collections import Counter
from dataclasses import replace
from functools import wraps
from itertools import islice
from pkgutil import resolve_name
from random import Random

import pytest

from gridproof.models.findings import Plan
from gridproof.solvers.lanes import run_method
from gridproof.solvers.method import Yields
from gridproof.solvers.methods import ANYTIME, CPSAT, METHODS, SAT
from gridproof.solvers.needs import FILL, MOVES
from gridproof.solvers.options import Options
from tests.drawing import seeds
from tests.support import solve_here
from tests.trials.cases import Case
from tests.trials.families import shared_cases
from tests.trials.judging import ARGUED, RULED_OUT, SOLVED, WORKERS, name_of, trial
from tests.trials.thresholds import lowered

_DRAWS = 180
_DRAWS_OF_THE_SLOW = 96
_MOST_CASES_A_DRAW = 25

# By a part of the method's name: what it does only late, or only on some puzzles. Each must be reached.
PHASES = {
    "cpsat.solve fills": [
        "cpsat.solving._cheapest_fill",
        "cpsat.fill_model.FillModel.prepare_long_search",
    ],
    "cpsat.solve moves": [
        "cpsat.solving.WaveModel",
        "cpsat.solving.cheapen",
        "search.drivers.cannot_be_arranged",
    ],
    "sat optimum sat.solve moves": ["sat.solving.cheapen", "search.drivers.cannot_be_arranged"],
    "local.solve": ["special.sums.local._Walks.hint"],
    "counter.solve": ["search.backtrack.find_fill"],
    "anytime": [
        "search.exact.ExactSearch._begin_pass",
        "search.estimates._entries",
        "special.shifts.exact.ShiftSearch.proceed",
        "search.anytime._Run._cheapen",
    ],
    "shifts.exact.solve": ["special.shifts.exact.ShiftSearch.find"],
    "swaps.exact.solve": ["special.swaps.exact.SwapSearch.find", "special.swaps.exact.cheapen"],
    "search.exact.solve": [
        "search.exact.ExactSearch._note_plan",
        "search.exact.ExactSearch._end_pass",
        "search.estimates._entries",
        "search.exact._store_boards",
    ],
    "plans.solve": ["search.plans.DepthFirst.plans", "search.breadth_first.dead_end"],
    "cheapest.solve": ["search.cheapest._within_horizon", "search.cheapest.cannot_be_arranged"],
}


def _runs():
    """Each method, with each kind of puzzle that it may take."""
    for method in METHODS:
        for kind, other in ("fills", MOVES), ("moves", FILL):
            if other not in method.needs:
                yield pytest.param(method, kind, id=f"{name_of(method)} {kind}")


def _phases_of(name):
    return [phase for part, phases in PHASES.items() if part in name for phase in phases]


def _count_calls(phase, calls, monkeypatch):
    path = f"gridproof.solvers.{phase}"
    original = resolve_name(path)

    @wraps(original)
    def counted(*arguments, **keywords):
        calls[phase] += 1
        return original(*arguments, **keywords)

    monkeypatch.setattr(path, counted)


@pytest.mark.parametrize("method, kind", list(_runs()))
def test_it_says_only_what_is_true(method, kind, monkeypatch):
    phases = _phases_of(f"{name_of(method)} {kind}")
    calls = Counter()
    for phase in phases:
        _count_calls(phase, calls, monkeypatch)
    is_slow = method.backend in (CPSAT, SAT, ANYTIME) or method.yields is Yields.ANSWERS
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
    assert min(solved_on[workers] for workers in WORKERS) >= wanted // 12, outcomes
    if kind == "fills" and method.yields is not Yields.ANSWERS:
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
    [method] = [method for method in METHODS if method.name == "pattern-search"]
    assert case.optimum == 4
    for seed in seeds(30):
        with lowered(Random(seed)):
            findings = list(run_method(method, replace(case.problem), Options(workers=8, max_moves=3)))
        assert not any(isinstance(finding, Plan) for finding in findings)
