"""The compiled enumeration, against Python's own reading of the rules."""

from collections import Counter

import gridproof
from gridproof.models.errors import InputError
from gridproof.models.findings import Fill, Tally
from gridproof.solvers.options import Options
from gridproof.solvers.search import enumeration
from gridproof.verify.ledger import Ledger
from tests import oracle
from tests.drawing import fill_puzzle, linear_puzzle, seeds
from tests.structures import structured_fill
from tests.support import ground


def test_it_lists_counts_and_cheapens_as_brute_force_does(monkeypatch):
    monkeypatch.setattr(enumeration, "_LEAST_DIGITS", 0)
    reached = Counter()
    for seed in seeds(240):
        keys, board = [
            fill_puzzle,
            structured_fill,
            fill_puzzle,
            structured_fill,
            fill_puzzle,
            linear_puzzle,
        ][seed % 6](seed)
        try:
            problem = ground(keys, board)
        except InputError:
            continue
        if not enumeration.SMALL.holds(problem):
            continue
        fills = oracle.fills(keys, board)
        found = enumeration.list_answers(problem, Options())
        boards = [oracle.flat(problem.rows(fill.board)) for fill in found if isinstance(fill, Fill)]
        assert Counter(boards) == Counter(list(fills)), seed
        parts = [enumeration.count(problem, Options(workers=2, part=(part, 2))) for part in (0, 1)]
        assert sum(tally.fills for part in parts for tally in part if isinstance(tally, Tally)) == len(
            fills
        ), seed
        ledger = Ledger(problem)
        for finding in enumeration.solve(problem, Options(workers=2)):
            ledger.record("direct", finding)
        assert ledger.is_settled and (ledger.best is not None) == bool(fills), seed
        if fills and "minimize" in keys:
            assert ledger.best.cost == min(fills.values()), seed
        reached[bool(fills), "minimize" in keys] += 1
    assert len(reached) == 4 and min(reached.values()) >= 8


def test_the_published_number_of_heterosquares():
    """There are 3,120 up to the eight symmetries."""
    rules = ["distinct(cells)", "distinct(sum(line) for line in lines)"]
    assert gridproof.count(gridproof.Puzzle(size=3, values="range(1, 10)", rules=rules)).count == 8 * 3120
