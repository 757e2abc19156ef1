"""CP-SAT is made to say INFEASIBLE under the settings of each report, and no false claim may come of it."""

import pytest
from ortools.sat.python import cp_model

from gridproof.verify.ledger import Ledger
from tests.support import HARDEST_SANSU, asked, empty, findings_here, ground, list_here

CHEAPEST = {"values": "range(1, 5)", "rules": ["distinct(cells)"], "minimize": "cells[0] + 2 * cells[1]"}


def plant(monkeypatch, spoil):
    """Under suspect settings, the solver gets a copy of the model that `spoil` has changed."""
    solve = cp_model.CpSolver.solve

    def spoiled(solver, model, *more):
        settings = solver.parameters
        if settings.cp_model_presolve or settings.use_lns or not 0 < settings.num_workers < 10:
            model = model.clone()
            spoil(model)
        return solve(solver, model, *more)

    monkeypatch.setattr(cp_model.CpSolver, "solve", spoiled)


def result_of(problem, workers):
    ledger = Ledger(problem)
    for finding in findings_here("cpsat", problem, asked(workers=workers)):
        ledger.record("cpsat", finding)
    return ledger.result()


@pytest.mark.parametrize("workers", [1, 16])
def test_a_false_infeasible_is_never_believed(monkeypatch, workers):
    plant(monkeypatch, lambda model: model.add_bool_or([]))
    assert result_of(ground("latin", empty(3)), workers).status == "solved"
    assert result_of(ground("magic", empty(5)), workers).status == "solved"
    assert result_of(ground("sansu", HARDEST_SANSU), workers).cost == 5
    assert len(list_here("cpsat", ground("latin", empty(3)), workers=workers)) == 12
    assert result_of(ground(CHEAPEST, empty(2)), workers).status == "solved"


def test_a_false_optimum_leaves_an_answer_and_no_claim(monkeypatch):
    problem = ground(CHEAPEST, empty(2))
    assert result_of(problem, 2).status == "optimal"
    plant(monkeypatch, lambda model: model.add(model.get_int_var_from_proto_index(1) > 2))
    result = result_of(problem, 2)
    assert (result.status, result.cost, result.lower_bound) == ("solved", 4, None)
    assert "disagree" in result.reason
