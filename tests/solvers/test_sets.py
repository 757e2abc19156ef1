"""Lines as sets, against published counts, brute force and the counter, which fills a cell at a time."""

from itertools import combinations
from random import Random

import pytest

import gridproof
from gridproof.models.findings import Tally
from gridproof.solvers.fill.sets import engines
from gridproof.solvers.fill.sets.lines import Total
from gridproof.solvers.fill.sets.listing import sets_meeting
from gridproof.solvers.fill.sums import counter
from gridproof.solvers.request import Wanted
from gridproof.solvers.schedule.meter import Meter
from gridproof.solvers.schedule.registry import ENGINES
from gridproof.verify.replay import Rejected, check_fill, check_fills
from tests import oracle
from tests.drawing import fold, seeds
from tests.support import asked, empty, ground

MAGIC = ["distinct(cells)", "equal(sum(line) for line in lines)"]
SEMIMAGIC = ["distinct(cells)", "equal(sum(line) for line in rows + cols)"]
ORDER_5 = [17, 24, 1, 8, 15, 23, 5, 7, 14, 16, 4, 6, 13, 20, 22, 10, 12, 19, 21, 3, 11, 18, 25, 2, 9]
DURER = [16, 3, 2, 13, 5, 10, 11, 8, 9, 6, 7, 12, 4, 15, 14, 1]
[SET_COUNT] = [entry for entry in ENGINES if entry.name == "set-count"]


def _count(engine, problem, **fields):
    tallies = [each for each in engine.count(problem, asked(**fields), Meter()) if isinstance(each, Tally)]
    for tally in tallies:
        check_fill(problem, tally.example)
    return sum(tally.fills for tally in tallies)


def test_the_sets_of_a_line_are_those_of_brute_force():
    sizes = []
    for seed in seeds(40):
        random = Random(seed)
        weights = [random.choices(range(-3, 6), k=10) for _ in range(random.randint(1, 2))]
        planted = random.sample(range(10), random.randint(1, 6))
        given = planted[: random.randint(0, min(2, len(planted)))]
        totals = [Total(tuple(each), sum(each[rank] for rank in planted)) for each in weights]
        free = [rank for rank in range(10) if rank not in given]
        every = ([*given, *chosen] for chosen in combinations(free, len(planted) - len(given)))
        meeting = [
            ranks for ranks in every if all(sum(own[at] for at in ranks) == total for own, total in totals)
        ]
        masks = sets_meeting(totals, len(planted) - len(given), free, given).tolist()
        assert sorted(masks) == sorted(sum(1 << rank for rank in ranks) for ranks in meeting)
        sizes.append(len(masks))
    assert sum(size > 3 for size in sizes) >= 10


@pytest.mark.parametrize(
    "rules, side, published", [(MAGIC, 3, 8), (MAGIC, 4, 7040), (SEMIMAGIC, 3, 72), (SEMIMAGIC, 4, 549_504)]
)
@pytest.mark.parametrize("workers", [1, 3])
def test_published_counts(rules, side, published, workers):
    """OEIS A006052 and A271103, times the 8 symmetries of the square."""
    problem = ground({"values": "range(1, n*n + 1)", "rules": rules}, empty(side))
    parts = [_count(engines.COUNT, problem, workers=workers, part=(part, 2)) for part in range(2)]
    assert sum(parts) == published


def test_a_published_count_of_order_5():
    """Schroeppel found 4,365,792 squares with a 1 in the centre, up to symmetry."""
    board = fold([1 if cell == 12 else None for cell in range(25)], 5)
    assert gridproof.count("magic", board, up_to_symmetry=True).count == 4_365_792


def _with_givens(square, cells, random):
    """One may be another value, so that some boards have no fill."""
    givens = [tile if cell in cells else None for cell, tile in enumerate(square)]
    if random.random() < 0.3:
        givens[cells[0]] = random.choice([tile for tile in square if tile not in givens])
    return givens


def test_it_agrees_with_the_counter_whatever_is_given():
    counts = []
    for seed in seeds(60):
        random = Random(seed)
        square = random.choice([DURER, DURER, [8, 1, 6, 3, 5, 7, 4, 9, 2]])
        side = int(len(square) ** 0.5)
        places = random.choice(
            [range(side**2), range(0, side**2, side + 1), range(side - 1, side**2 - 1, side - 1)]
        )
        givens = _with_givens(square, random.sample(places, random.randint(1, 3)), random)
        values = random.choice(
            [sorted(square), sorted(square), [tile + (tile > side) for tile in sorted(square)]]
        )
        board = fold([tile and values[tile - 1] for tile in givens], side)
        problem = ground({"values": str(values), "rules": random.choice([MAGIC, MAGIC, SEMIMAGIC])}, board)
        if SET_COUNT.refusal(problem, asked(wanted=Wanted.COUNT)) is None:
            counts.append(_count(engines.COUNT, problem, workers=random.choice([1, 2, 8])))
            assert counts[-1] == _count(counter, problem), (values, board)
    assert sum(map(bool, counts)) >= 25 and counts.count(0) >= 3


@pytest.mark.parametrize("cells", [(0, 1, 7, 8, 16), (12, 0, 6, 24), (2, 3, 10, 12, 19)])
def test_it_agrees_with_the_counter_on_order_5(cells):
    board = fold([tile if cell in cells else None for cell, tile in enumerate(ORDER_5)], 5)
    problem = ground("magic", board)
    assert _count(engines.COUNT, problem) == _count(counter, problem) > 0


@pytest.mark.parametrize(
    "keys",
    [
        {"rules": [*MAGIC, "r1c1 < r3c3"]},
        {"rules": [*MAGIC, "r1c1 + r1c2 == 9"]},
        {"rules": [*SEMIMAGIC, "sum(diagonals[0]) == 15"]},
        {"rules": ["distinct(cells)", "all(sum(line) == 15 for line in rows)"]},
        {"rules": ["distinct(cells)", "all(sum(line) + line[0] == 20 for line in lines)"]},
        {"rules": ["distinct(cells[1:])", "all(sum(line) == 15 for line in lines)"]},
        {"rules": ["distinct(cells)", "all(sum(line) == 15 for line in lines)"], "values": "range(0, 10)"},
    ],
)
def test_a_near_miss_is_not_counted_by_sets(keys):
    problem = ground({"values": "range(1, 10)", **keys}, empty(3))
    assert "same totals" in SET_COUNT.refusal(problem, asked(wanted=Wanted.COUNT))


def test_a_bimagic_square_is_completed():
    """From 16 cells of Pfeffermann's square of 1890."""
    rows = ". . . . 18 . 9 31 / . . . . . 29 . . / 26 43 . . . . . . / 19 . . . 53 . 46 60"
    rows += " / . . . . 41 . . . / . 55 . . . . . . / 61 . . 52 . . 39 . / . . . 37 . . . ."
    rules = [*MAGIC, "equal(sum(x * x for x in line) for line in lines)"]
    result = gridproof.solve(gridproof.Puzzle(values="range(1, 65)", rules=rules), rows, backend="direct")
    assert all(oracle.holds(rule, oracle.flat(result.board), 8) for rule in rules)


@pytest.mark.parametrize("puzzle, size", [("magic", 5), ("sudoku", 9), ("latin", 5)])
def test_a_count_too_large_to_certify_is_refused(puzzle, size, tmp_path, monkeypatch):
    monkeypatch.setattr("gridproof.proving.claims._AnswersWithPlans", None)  # so it is before any list
    with pytest.raises(gridproof.InputError, match="up to 100,000"):
        gridproof.prove(puzzle, size=size, count=True, output=tmp_path / "c.zip")


def test_a_long_list_is_whole(cli):
    """OEIS A002860."""
    _, out, _ = cli("list", "latin", "--size", 5)
    assert len(set(out.strip().split("\n\n"))) == 161_280


def test_a_wrong_board_among_many_is_caught():
    problem = ground("magic", [[8, None, None], [None] * 3, [None] * 3])
    good = [(8, 1, 6, 3, 5, 7, 4, 9, 2), (8, 3, 4, 1, 5, 9, 6, 7, 2)]
    check_fills(problem, good)
    for bad in (
        (6, 1, 8, 7, 5, 3, 2, 9, 4),
        (8, 1, 6, 3, 5, 7, 4, 2, 9),
        (8, 0, 7, 4, 5, 6, 3, 10, 2),
        good[0][:8],
    ):
        with pytest.raises(Rejected):
            check_fills(problem, [*good, bad, *good])
