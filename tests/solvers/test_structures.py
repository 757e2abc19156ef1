"""Rules with structure, on boards with holes: each reading against Python's own."""

from collections import Counter
from itertools import permutations, product

import pytest

from gridproof.models.errors import RuleError
from gridproof.models.structure.path import find_path
from tests import oracle
from tests.drawing import seeds
from tests.structures import path_fill, structured_fill, structured_moves
from tests.support import MODELS_AND_DIRECT, ground, list_here, solve_here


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


def test_a_circuit_keeps_every_fill_and_adds_none():
    kinds = Counter()
    for seed in seeds(120):
        keys, board = path_fill(seed)
        problem = ground(keys, board)
        path = find_path(problem)
        if path:
            boards = [problem.rows(cells) for cells in permutations(problem.values)]
            fills = [
                rows
                for rows in boards
                if all(
                    oracle.holds(rule, oracle.flat(rows), len(rows[0]), keys=keys) for rule in keys["rules"]
                )
            ]
            assert list(map(problem.rows, sorted(list_here("cpsat", problem)))) == fills, seed
            kinds[path.is_closed, bool(fills)] += 1
    assert kinds[False, True] >= 10 and kinds[True, False] + kinds[True, True] >= 5
