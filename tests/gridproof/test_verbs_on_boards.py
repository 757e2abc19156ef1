"""Every verb on boards with holes and texts, and with `maximize`, against brute force."""

import io
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

import gridproof
from gridproof.cli.live import describe
from gridproof.models.errors import RuleError
from gridproof.models.findings import Bound, Fill
from gridproof.progress import Progress
from gridproof.render import text
from gridproof.verify.certificate import unpack
from gridproof.verify.crosscheck import disagreement
from gridproof.verify.ledger import Ledger
from tests import oracle
from tests.drawing import seeds
from tests.gridproof.test_returned import plant, with_keys
from tests.structures import structured_fill, structured_moves
from tests.support import ground
from tests.verify.forging import verdict

GOLDEN = Path(__file__).parent.parent / "verify" / "golden"
RING = [[None] * 3, [None, "#", None], [None] * 3]
COLOURS = {"holes": "#", "values": "'BGR'", "rules": ["all(a != b for a, b in neighbours)"]}
DEAR = {"holes": "#", "values": "range(1, 5)", "rules": ["distinct(cells)"], "maximize": "r1c1 * r1c2 - r2c2"}
BENT = [[None, None], ["#", None]]  # on which the best is 3 * 4 - 1


def folded(cells, board):
    width = len(board[0])
    return [list(cells[first : first + width]) for first in range(0, len(cells), width)]


def draws(draw, count):
    """The seeded puzzles that are not refused."""
    for seed in seeds(count):
        keys, board = draw(seed)
        try:
            ground(keys, board)
        except RuleError:
            continue
        yield seed, keys, board


def images(rows):
    for _ in range(4):
        rows = [list(row) for row in zip(*rows[::-1])]
        yield rows
        yield rows[::-1]


def cropped(rows):
    """Without the margins that are all holes."""
    for _ in range(4):
        while set(rows[0]) == {"#"}:
            rows = rows[1:]
        rows = [list(row) for row in zip(*rows[::-1])]
    return rows


def classes(fills, board):
    """How many are left when those turns and mirrorings that keep the set of fills are applied."""
    boards = [cropped(folded(cells, board)) for cells in fills]
    turned = zip(*map(images, boards))
    group = [each for each in turned if all(rows in boards for rows in each)]
    return len({min(map(repr, orbit)) for orbit in zip(*group)})


def test_candidates_counts_and_classes_are_those_of_brute_force():
    telling = 0
    for seed, keys, board in draws(structured_fill, 16):
        fills = oracle.fills(keys, board)
        puzzle = gridproof.Puzzle(**keys)
        result = gridproof.candidates(puzzle, board, backend="direct" if seed % 8 else "sat")
        lists = ["#" if "#" in tiles else sorted(set(tiles)) for tiles in zip(*fills)]
        assert result.candidates == (folded(lists, board) or None), seed
        assert result.status == ("solved" if fills else "impossible")
        assert sorted(map(oracle.flat, gridproof.list(puzzle, board, backend="direct"))) == sorted(fills)
        counted = gridproof.count(puzzle, board, up_to_symmetry=True, backend="direct")
        assert counted.count == classes(fills, board), seed
        telling += len(fills) > 2
    assert telling >= 6


def test_move_puzzles_are_solved_played_and_judged():
    telling = 0
    for seed, keys, board in draws(structured_moves, 24):
        optimum, goals = oracle.nearest_goals(keys, board)
        puzzle = gridproof.Puzzle(**keys)
        result = gridproof.solve(puzzle, board, unique=True, backend="direct")
        assert result.cost == optimum, seed
        if optimum:
            telling += 1
            assert result.unique == (len(goals) == 1)
            assert gridproof.apply(puzzle, board, plan=result.moves).board == result.board
            assert gridproof.solve(puzzle, board, from_plan=result.moves, backend="direct").cost == optimum
            answer = json.dumps(result.to_dict())
            assert gridproof.check(puzzle, board, answer, backend="direct").verdict == "optimal", seed
    assert telling >= 4


def test_candidates_in_a_wide_range_and_in_words(cli):
    words = "--size", "1x2", "--values", "range(10**9)", "--rule", "r1c1 + 2 * r1c2 == 11"
    code, out, err = cli(
        "candidates", "latin.toml", *words, "--maximize", "r1c1", **{"latin.toml": "values='[0]'"}
    )
    assert (code, out) == (0, "1,3,5,7,9,11  0..5\n") and "not only of the best" in err


def test_candidates_that_are_cut_short_are_unknown():
    result = gridproof.candidates(gridproof.Puzzle(size="1x2", values="range(10**9)"), time_limit=0.3)
    assert (result.status, result.candidates) == ("unknown", None)
    with pytest.raises(gridproof.InputError, match="move puzzle"):
        gridproof.candidates("sansu", [[1, 2], [3, 4]])


@pytest.mark.parametrize("backend", ["sat", "direct"])
def test_the_greatest_value(backend):
    result = gridproof.solve(gridproof.Puzzle(**DEAR), BENT, least=True, unique=True, backend=backend)
    assert (result.status, result.cost, result.upper_bound, result.lower_bound) == ("optimal", 11, 11, None)
    assert (result.board, result.second) == ([[3, 4], ["#", 1]], [[4, 3], ["#", 1]])


def test_either_objective_replaces_the_other():
    least = gridproof.solve(gridproof.Puzzle(**DEAR), BENT, minimize=DEAR["maximize"])
    assert (least.cost, least.lower_bound, least.upper_bound) == (-2, -2, None)
    assert (
        gridproof.solve(gridproof.Puzzle(size="1x1", values="[2, 5]", minimize="r1c1"), maximize="r1c1").cost
        == 5
    )
    with pytest.raises(gridproof.InputError, match="not both"):
        gridproof.solve("magic", size=3, minimize="r1c1", maximize="r1c1")


def test_an_upper_bound_in_words_and_against_an_answer():
    ledger = Ledger(ground(DEAR, BENT))
    ledger.record("a", Fill((1, 4, 2)))
    ledger.record("a", Bound(-9))
    assert text.claim(ledger.result()) == "solved, cost 2, upper bound 9"
    assert describe(Progress(best=2, bound=9, maximizes=True), 1) == "best 2, upper bound 9, 1.0 s"
    better = gridproof.Result(status="solved", board=[[3, 4], ["#", 1]], cost=11)
    assert disagreement({"a": ledger.result(), "b": better}) == "a says at most 9, but b found cost 11"


@pytest.mark.parametrize(
    "answer, flags, verdict",
    [
        ("4 3\n# 1", {}, "optimal: cost 11"),
        ("4 2\n# 1", {}, "valid: cost 7, gap 4 to the optimum of 11"),
        ("4 2\n# 1", {"require_optimal": True}, "invalid: its value is 7, and an answer of value 11 exists"),
        ("4 3\n2 1", {}, "invalid"),
        ("4 3\n1 #", {}, "invalid"),
    ],
)
def test_a_value_is_judged(answer, flags, verdict):
    assert text.judgement(gridproof.check(gridproof.Puzzle(**DEAR), BENT, answer, **flags)).startswith(
        verdict
    )


def test_a_code_does_not_pass_for_a_text():
    puzzle = gridproof.Puzzle(**COLOURS)
    assert gridproof.check(puzzle, BENT, [["B", "G"], ["#", "B"]]).verdict == "valid"
    assert gridproof.check(puzzle, BENT, [[0, 1], ["#", 0]]).verdict == "invalid"


def test_the_limit_of_an_exported_value():
    puzzle = gridproof.Puzzle(**DEAR)
    for least, is_satisfiable in (11, True), (12, False):
        model = gridproof.export(puzzle, BENT, min_value=least)
        assert f"a fill of value at least {least}." in model
        with Solver(bootstrap_with=CNF(from_string=model)) as solver:
            assert solver.solve() == is_satisfiable
    with pytest.raises(gridproof.InputError, match="--min-value"):
        gridproof.export(puzzle, BENT, max_cost=11)


@pytest.mark.parametrize("evidence", ["refutation", "exhaustion"])
def test_a_smaller_value_cannot_be_certified(tmp_path, evidence):
    path = tmp_path / "c.zip"
    gridproof.prove(gridproof.Puzzle(**DEAR), BENT, output=path, evidence=evidence)
    sound = gridproof.verify(path)
    assert (sound.verified, sound.cost, sound.upper_bound, sound.lower_bound) == (True, 11, 11, None)
    certificate = unpack(io.BytesIO(path.read_bytes()))
    for forged in {"cost": 7, "board": [[4, 2], ["#", 1]]}, {"cost": -11}, {"board": [[4, 3], [2, 1]]}:
        assert not verdict(replace(certificate, **forged)).verified


def test_a_number_in_a_certificate_of_texts_is_rejected():
    certificate = unpack(io.BytesIO((GOLDEN / "refutation-texts.zip").read_bytes()))
    assert not verdict(replace(certificate, board=[[99, 1, "#"], [1, 0, 0]])).verified


@pytest.mark.parametrize(
    "keys, status",
    [({}, "optimal"), ({"cost": -11}, "error"), ({"status": "solved", "upper_bound": 10}, "error")],
)
def test_a_returned_value_is_replayed(monkeypatch, keys, status):
    plant(monkeypatch, with_keys(**keys))
    [entry] = gridproof.batch(gridproof.Puzzle(**DEAR), [BENT], scheduler="127.0.0.1:1")
    assert entry.status == status


def test_parts_of_a_count_with_holes_and_texts(monkeypatch):
    plant(monkeypatch, lambda counted: counted)
    board = [[None, None], ["#", None]]
    counted = gridproof.count(
        gridproof.Puzzle(**COLOURS), board, up_to_symmetry=True, scheduler="127.0.0.1:1"
    )
    assert counted.count == classes(oracle.fills(COLOURS, board), board) == 9


def test_crosscheck_draws_boards_with_holes_and_texts():
    report = gridproof.crosscheck(gridproof.Puzzle(**COLOURS), [["B", None], ["#", None]], all=True)
    assert report.agree and report.statuses == {"solved": 3}
    assert gridproof.crosscheck(gridproof.Puzzle(**COLOURS), RING, random=1).compared == 1


def test_why_not_names_texts():
    result = gridproof.solve(gridproof.Puzzle(**COLOURS), [["R", "R"], ["#", None]], plain=True)
    assert result.status == "impossible" and "r1c1 = R and r1c2 = R" in result.reason


def test_a_census_with_a_hole():
    keys = {"holes": "#", "moves": "shift", "target": "sorted"}
    board = [[1, "#", 2], [3, 4, 5]]
    distances = Counter(cost for cost, _ in oracle.cheapest(keys, board))
    assert gridproof.census(gridproof.Puzzle(**keys), board).distances == [
        distances[d] for d in sorted(distances)
    ]


@pytest.mark.parametrize("from_givens", [False, True])
def test_generated_givens_are_needed_and_enough(from_givens):
    full = [["B", "G", "R"], ["R", "#", "B"], ["G", "R", "G"]]
    puzzle = gridproof.Puzzle(**COLOURS)
    made = gridproof.generate(puzzle, full if from_givens else RING, from_givens=from_givens, seed=3).board
    [fill] = oracle.fills(COLOURS, made)
    assert made[1][1] == "#" and (fill == oracle.flat(full) or not from_givens)
    tiles = oracle.flat(made)
    for cell, tile in enumerate(tiles):
        if tile not in (None, "#"):
            assert len(oracle.fills(COLOURS, folded([*tiles[:cell], None, *tiles[cell + 1 :]], made))) > 1


def test_givens_that_cannot_be_thinned():
    puzzle = gridproof.Puzzle(**COLOURS)
    several = gridproof.generate(puzzle, [["B", "G"], ["#", None]], from_givens=True)
    assert several.status == "impossible" and "r2c2 can be B or R" in several.reason
    assert "no fill" in gridproof.generate(puzzle, [["B", "B"], ["#", None]], from_givens=True).reason
    with pytest.raises(gridproof.InputError, match="needs a BOARD"):
        gridproof.generate("magic", from_givens=True)
    with pytest.raises(gridproof.InputError, match="move puzzle"):
        gridproof.generate("sansu", [[1, 2], [3, 4]], from_givens=True)


def test_a_goal_is_found_on_a_board_that_holes_cut_in_two():
    keys = {"holes": "#", "moves": "shift", "rules": ["r1c1 + r1c2 == 7"]}
    made = gridproof.generate(gridproof.Puzzle(**keys), [[1, 2, "#", *range(3, 9)]], count=3, scramble=1)
    assert [oracle.nearest_goals(keys, each.board)[0] <= 1 for each in made] == [True] * 3


def test_what_is_made_from_an_instance_keeps_its_parameters(cli):
    genre = 'values = "range(3)"\nrules = ["all(sum(part) == totals[name] for name, part in regions(cages))"]'
    clues = '[params]\ntotals = { a = 1, b = 4 }\ncages = """\na a\nb b\n"""'
    _, made, _ = cli("generate", "g.toml", "i.toml", **{"g.toml": genre, "i.toml": clues})
    assert cli("count", "g.toml", "made", made=made)[:2] == (0, "1\n")
    _, lines, _ = cli("generate", "g.toml", "made", "--from-givens", "--count", "2")
    _, results, err = cli("batch", "g.toml", "lines", "--unique", "--workers", "1", lines=lines)
    assert results.count('"unique": true') == 2 and "warning" not in err
    assert gridproof.count("g.toml", gridproof.generate("g.toml", Path("i.toml"))).count == 1
