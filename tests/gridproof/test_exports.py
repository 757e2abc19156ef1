"""Other solvers find the brute force's optimum in what `export` writes."""

import os
import re
import shutil
import subprocess
from itertools import islice

import pytest
from ortools.sat.python import cp_model
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

import gridproof
from gridproof.models.structure.costs import least_cost
from tests import oracle
from tests.drawing import seeds
from tests.support import HARDEST_SANSU
from tests.trials.families import shared_cases

needs_minizinc = pytest.mark.skipif(
    not shutil.which("minizinc") and not os.environ.get("GRIDPROOF_NEEDS_MINIZINC"),
    reason="minizinc is not installed, so the MiniZinc export is not solved",
)


def _small_cases(is_fill, count):
    """Each with the options that give its model room for the optimum, and for one move more."""

    def is_small(case):
        if case.is_large or not case.problem or re.search(r"\d{3}", repr((case.keys, case.board))):
            return False  # RC2 is slow on wide weights, and Gecode's integers have 32 bits
        return is_fill or (case.optimum is not None and case.optimum <= 4 * least_cost(case.problem))

    for case in islice(filter(is_small, shared_cases(is_fill)), len(seeds(count))):
        yield case, {} if is_fill else {"max_moves": case.optimum // least_cost(case.problem) + 1}


def _exported(case, to, options):
    return gridproof.export(gridproof.Puzzle(**case.keys), case.board, to=to, **options)


@pytest.mark.parametrize("is_fill", [True, False])
def test_rc2_finds_the_optimum_of_the_wcnf(is_fill):
    costly = 0
    for case, options in _small_cases(is_fill, 80):
        text = _exported(case, "wcnf", options)
        with RC2(WCNF(from_string=text)) as solver:
            assert (solver.compute() is not None) == bool(case.answers), case
            shift = re.search(r"\d+|$", text.splitlines()[0])[0] or 0
            assert case.optimum is None or solver.cost - int(shift) == case.optimum, case
        costly += bool(case.optimum)
    assert costly >= 10


def test_weights_that_the_wcnf_format_cannot_hold_are_refused():
    with pytest.raises(gridproof.InputError, match="63 bits"):
        gridproof.export("magic", size=3, minimize=f"{10**18} * sum(rows[0])", to="wcnf")


def test_a_plan_for_cpsat_has_its_cost_as_the_objective():
    for case, options in _small_cases(False, 40):
        model, solver = cp_model.CpModel(), cp_model.CpSolver()
        model.proto.parse_text_format(_exported(case, "cpsat", options))
        solver.parameters.num_workers = 1
        assert (solver.solve(model), solver.objective_value) == (cp_model.OPTIMAL, case.optimum), case


def _by_minizinc(text, folder, *flags):
    """The lines of each solution that it prints."""
    (folder / "model.mzn").write_text(text, encoding="utf-8")
    words = ["minizinc", "--solver", "gecode", *flags, folder / "model.mzn"]
    done = subprocess.run(words, capture_output=True, text=True)
    *solutions, end = done.stdout.split("----------\n")
    assert end in ("==========\n", "=====UNSATISFIABLE=====\n"), done.stderr.split("Error")[-1] + text
    return [solution.splitlines() for solution in solutions]


@needs_minizinc
def test_minizinc_finds_a_cheapest_plan(tmp_path):
    for case, options in _small_cases(False, 30):
        [(cost, plan, *_)] = _by_minizinc(_exported(case, "minizinc", options), tmp_path)
        assert int(cost) == oracle.cost_of(case.keys, case.board, plan.split()) == case.optimum, case


@needs_minizinc
@pytest.mark.parametrize(
    "rule",
    [
        "all(sum(line) % 3 == 0 for line in lines)",
        "(r1c1 - 2 * r2c2) % 3 == 1 and (r1c2 - r2c1) // 2 == -1",
        "not connected([cell > 0 for cell in cells]) or max(cells) - min(cells) == abs(r1c1)",
        "runs([cell > 0 for cell in cells]) == [1, 2] or runs([cell < 0 for cell in cells]) == []",
        "sorted(cells)[1] == cells[r1c1] * (r1c2 in (0, 2)) or not distinct(rows[0] + [r2c1])",
        "where(2) == (1, 0) or is_prime(sum(cells)) and equal(cols[0] + [r1c2])",
        "(r1c1 if r2c2 > 0 else -r1c2) < sum(cell == 1 for cell in cells)",
    ],
)
def test_minizinc_lists_the_fills_of_each_kind_of_rule(rule, tmp_path):
    keys, board = {"values": "range(-1, 3)", "rules": [rule]}, [[None] * 2] * 2
    solutions = _by_minizinc(gridproof.export(gridproof.Puzzle(**keys), board, to="minizinc"), tmp_path, "-a")
    fills = {tuple(map(int, " ".join(lines).split())) for lines in solutions}
    assert fills == set(oracle.fills(keys, board)) and 0 < len(fills) < 4**4


@needs_minizinc
def test_minizinc_agrees_on_drawn_fills(tmp_path):
    for case, options in _small_cases(True, 25):
        has_cost = case.problem.cost is not None
        solutions = _by_minizinc(
            _exported(case, "minizinc", options), tmp_path, *([] if has_cost else ["-a"])
        )
        if has_cost and case.answers:
            assert int(solutions[-1][0]) == case.problem.signed(case.optimum), case
        else:
            assert len(solutions) == len(case.answers), case


def test_the_minizinc_model_names_its_rules_and_folds_its_lines():
    text = gridproof.export("sansu", HARDEST_SANSU, to="minizinc", max_moves=5)
    assert 'constraint :: "all(sum(line) % modulus == 0 for line in lines)"' in text
    assert "forall(r in ROW)(sum(grid[r, ..]) mod 3 = 0)" in text


@needs_minizinc
def test_text_stays_text_in_minizinc(tmp_path):
    puzzle = gridproof.Puzzle(moves="swap", rules=['r1c1 == "\\\\(x)" # */ \\'], target=[[None, "é"]])
    [(cost, *_)] = _by_minizinc(gridproof.export(puzzle, [["é", "\\(x)"]], to="minizinc"), tmp_path)
    assert cost == "1"
