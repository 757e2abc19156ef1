"""Rules with structure, on boards with holes: each reading against Python's own."""

from collections import Counter
from itertools import product

import pytest

from gridproof.models.errors import RuleError
from tests import oracle
from tests.drawing import seeds
from tests.structures import structured_fill, structured_moves
from tests.support import MODELS_AND_DIRECT, empty, ground, list_here, solve_here


def grounded(keys, board, is_solvable):
    """None if it is refused. An index that no board can have is refused only if the puzzle has no answer."""
    try:
        return ground(keys, board)
    except RuleError as error:
        is_hopeless = any(words in error.problem for words in ("no item", "is empty", "both of these"))
        is_unsupported = any(words in error.problem for words in ("square brackets", "is off", "no entry"))
        assert is_unsupported or (is_hopeless and (not is_solvable or "always" in keys)), keys
        return None


def compare_fills(seed):
    """Hold the whole set of fills, by each reading, against Python's. Says what kind of draw it was."""
    keys, board = structured_fill(seed)
    fills = oracle.fills(keys, board)
    problem = grounded(keys, board, bool(fills))
    if problem is None:
        return "refused"
    every = list(product(*problem.domains))
    evaluated = [cells for cells in every if not problem.broken_condition(cells)]
    assert {oracle.flat(problem.rows(cells)): problem.cost_of(cells) for cells in evaluated} == fills, seed
    for backend in MODELS_AND_DIRECT:
        assert sorted(list_here(backend, problem, plain=seed % 2 == 0)) == evaluated, (seed, backend)
        if "minimize" in keys:
            assert solve_here(backend, problem).cost == min(fills.values(), default=None), (seed, backend)
    return "telling" if 0 < len(fills) < len(every) else "all or none"


def compare_plans(seed):
    keys, board = structured_moves(seed)
    optimum, _ = oracle.nearest_goals(keys, board)
    problem = grounded(keys, board, optimum is not None)
    if problem is None:
        return "refused"
    for backend in MODELS_AND_DIRECT:
        result = solve_here(
            backend, problem, max_moves=3 if optimum is None and backend != "direct" else None
        )
        assert result.cost == optimum, (seed, backend)
        if optimum is None:
            assert result.status in ("impossible", "unknown")
        else:
            assert result.status == "optimal" and oracle.cost_of(keys, board, result.moves) == optimum
    return "telling" if optimum else "all or none"


@pytest.mark.parametrize("compare, count, least", [(compare_fills, 200, 90), (compare_plans, 150, 35)])
def test_every_reading_agrees_with_python(compare, count, least):
    kinds = Counter(map(compare, seeds(count)))
    assert kinds["telling"] >= least and kinds["refused"] < kinds.total() / 8


def walk(last, *further):
    steps = f"all(grid[r][c] == {last} or grid[r][c] + 1 in around(r, c) for r, c in positions)"
    return {"values": f"range(1, {last + 1})", "rules": ["distinct(cells)", steps, *further]}


def test_a_rule_on_the_ends_of_a_path_is_no_rule_on_its_steps():
    """52 paths start in a given corner of 4×4 (OEIS A145157), and so as many end there."""
    keys = walk(16, "r1c1 == 1 or r1c1 == 16")
    assert len(list_here("cpsat", ground(keys, empty(4)))) == 2 * 52
    keys["rules"].append("r1c1 > 1")
    assert solve_here("cpsat", ground(keys, empty(4))).board[0][0] == 16
