"""Each step that `--explain` shows follows from what it names, by brute force."""

import re
from itertools import islice, product

import pytest

import gridproof
from gridproof.models.deductions import Deduction, given_only, rules_of
from gridproof.models.errors import CheckFailed
from gridproof.models.rules import tree
from gridproof.render.deductions import described
from gridproof.solvers.backends import steps
from tests.drawing import seeds
from tests.support import EXAMPLES, asked, ground
from tests.trials.families import shared_cases

LO_SHU = (8, 1, 6, 3, 5, 7, 4, 9, 2)


def test_the_first_step_of_a_magic_square():
    first, *_ = gridproof.solve("magic", "8 . 6\n. . .\n. . .", explain=True).deductions
    assert (first["cell"], first["value"], first["cells"]) == ("r1c2", 1, ["r1c1", "r1c3"])
    assert first["text"] == "Row 1 has 8 and 6, and must total 15, so r1c2 is 1."


def _values_left(problem, board, step, rules, cells):
    """What the step's cell may hold under just these rules and cells, by trying every value in the others."""
    part = given_only(problem, board, rules, cells)
    read = {step.cell, *(cell for each in part.conditions for cell in tree.cells_of(each.test))}
    choices = [problem.values if cell in read - set(cells) else [tile] for cell, tile in enumerate(board)]
    return {tiles[step.cell] for tiles in product(*choices) if not part.broken_condition(tiles)}


def test_each_step_follows_and_needs_all_that_it_names():
    def is_small(case):
        if case.is_large or not case.problem or len(case.answers) != 1:
            return False
        return case.problem.cost is None and len(case.problem.values[:99]) ** case.problem.shape.size < 3000

    checked = 0
    for case in islice(filter(is_small, shared_cases(True)), len(seeds(25))):
        problem, [board] = case.problem, map(case.codes, case.answers)
        known = {cell for cell, given in enumerate(problem.givens) if given is not None}
        for step in steps.deduce(problem, board, asked()):
            assert set(step.cells) <= known and step.cell not in known
            known.add(step.cell)
            assert _values_left(problem, board, step, step.rules, step.cells) == {board[step.cell]}, case
            for rule in step.rules:
                assert (
                    len(
                        _values_left(
                            problem, board, step, [x for x in step.rules if x is not rule], step.cells
                        )
                    )
                    > 1
                )
            for cell in step.cells:
                assert len(_values_left(problem, board, step, step.rules, set(step.cells) - {cell})) > 1
            checked += 1
        assert len(known) == len(board)
    assert checked >= 30


def test_a_step_that_does_not_follow_is_never_shown():
    problem = ground("magic", [[8, None, 6], [None] * 3, [None] * 3])
    with pytest.raises(CheckFailed, match="r1c2"):
        steps._is_confirmed(problem, LO_SHU, Deduction(1, rules_of(problem)[:1], [0]))


def test_an_easy_sudoku_needs_no_search():
    result = gridproof.solve("sudoku", EXAMPLES / "sudoku.txt", explain=True, time_limit=120)
    for step in result.deductions:
        row, column = map(int, re.findall(r"\d", step["cell"]))
        assert step["value"] == result.board[row - 1][column - 1] and len(step["rules"]) <= 4
    assert len(result.deductions) == 51


def test_where_nothing_is_short_it_says_that_a_search_is_needed(monkeypatch):
    monkeypatch.setattr(steps, "_MOST_RULES", 1)
    problem = ground("magic", [[8, None, 6], [None] * 3, [None] * 3])
    found = [described(problem, LO_SHU, step) for step in steps.deduce(problem, LO_SHU, asked())]
    assert [step["needs_search"] for step in found] == [False, True, *[False] * 5]
    assert "a search is needed" in found[1]["text"]


def test_several_answers_have_no_steps():
    result = gridproof.solve("magic", "8 . .\n. . .\n. . .", explain=True)
    assert result.deductions is None and "other answers" in result.explanation[-1]
