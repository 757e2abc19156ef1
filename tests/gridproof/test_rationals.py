"""Fills over the rationals, against published answers and the general 3×3 magic square."""

import json
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

import gridproof
from tests import oracle
from tests.drawing import fold, seeds
from tests.verify.forging import opened, verdict

AIME = ". 19 96\n1 . .\n. . .\n"
# Lucas: every magic square of order 3 has these multiples of three numbers in its cells.
LUCAS = [
    (1, 0, -1),
    (1, 1, 1),
    (1, -1, 0),
    (1, -1, 1),
    (1, 0, 0),
    (1, 1, -1),
    (1, 1, 0),
    (1, -1, -1),
    (1, 0, 1),
]


def _rank(rows):
    """The size of the largest minor that is not zero."""

    def determinant(matrix):
        minors = ([row[:at] + row[at + 1 :] for row in matrix[1:]] for at in range(len(matrix)))
        return (
            sum((-1) ** at * matrix[0][at] * determinant(minor) for at, minor in enumerate(minors))
            if matrix
            else 1
        )

    columns = range(len(rows[0]) if rows else 0)
    return max(
        size
        for size in range(5)
        for chosen in combinations(rows, size)
        for kept in combinations(columns, size)
        if determinant([[row[at] for at in kept] for row in chosen])
    )


def _drawn(seed):
    """A board, and by linear algebra whether it has an answer and how many cells are then free."""
    random = Random(seed)
    numbers = [Fraction(random.randint(-9, 9), random.choice([1, 1, 2, 3, 7])) for _ in range(3)]
    cells = random.sample(range(9), random.randint(1, 5))
    givens = {
        cell: sum(map(lambda a, b: a * b, LUCAS[cell], numbers)) + (random.random() < 0.15) for cell in cells
    }
    rank = _rank([LUCAS[cell] for cell in cells])
    is_solvable = rank == _rank([(*LUCAS[cell], givens[cell]) for cell in cells])
    return fold([givens.get(cell) for cell in range(9)], 3), is_solvable, 3 - rank


def test_it_agrees_with_the_general_square_of_order_3(tmp_path):
    seen = []
    for seed in seeds(60):
        board, is_solvable, freedom = _drawn(seed)
        result = gridproof.solve("anymagic", board, unique=True)
        assert result.status == ("solved" if is_solvable else "impossible"), board
        if is_solvable:
            cells = list(map(Fraction, oracle.flat(result.board)))
            assert oracle.holds("equal(sum(line) for line in lines)", cells, 3)
            assert all(given in (None, own) for given, own in zip(oracle.flat(board), cells))
            assert result.unique == (not freedom) and (
                not freedom or f"leave {freedom} cell" in result.reason
            )
        if not is_solvable or seed % 6 == 0:
            assert gridproof.prove("anymagic", board, output=tmp_path / "c.zip").standalone
            assert gridproof.verify(tmp_path / "c.zip").status == result.status
        seen.append((is_solvable, bool(freedom)))
    assert min(seen.count(kind) for kind in [(True, True), (True, False), (False, False)]) >= 6


@pytest.mark.parametrize(
    "board, flags, answer",
    [
        (AIME, [], "200 19 96 / 1 105 209 / 114 191 10"),  # AIME 1996, problem 1
        ("v 24 w\n18 x y\n25 z 21\n", [], "23 24 19 / 18 22 26 / 25 20 21"),  # AMC 10 2001, problem 22
        ("3 . . / . 0 . / -1 . .", [], "3 -4 1 / -2 0 2 / -1 4 -3"),
        ("4/11 . 2/11 / . 5/11 . / . . .", [], "4/11 9/11 2/11 / 3/11 5/11 7/11 / 8/11 1/11 6/11"),
        ("0.8,,0.6\n,0.5,\n,,\n", [], "0.8 0.1 0.6 / 0.3 0.5 0.7 / 0.4 0.9 0.2"),
        ("0,8;;0,6\n;0,5;\n;;\n", [], "0.8 0.1 0.6 / 0.3 0.5 0.7 / 0.4 0.9 0.2"),
        ("| ½ | | 1 |\n|---|---|---|\n| | −1/2 | |\n| | | |\n", [], "1/2 -3 1 / 0 -1/2 -1 / -2 2 -3/2"),
        ("0.5 0 0.5\n. . .\n. . .", [], "1/2 0 1/2 / 1/3 1/3 1/3 / 1/6 2/3 1/6"),
        ("x x 6\n. 4 .\n. . .", [], "3 3 6 / 7 4 1 / 2 5 5"),
        (
            "8 x 6\nx x x\nx x x",
            ["--blank", "x", "--rule", "sum(rows[0]) == 30"],
            "8 16 6 / 8 10 12 / 14 4 12",
        ),
    ],
)
def test_answers_are_written_as_the_givens_were_and_pass_the_check(board, flags, answer, cli, tmp_path):
    (tmp_path / "board.txt").write_text(board, encoding="utf-8")
    code, out, _ = cli("solve", "anymagic", str(tmp_path / "board.txt"), *flags)
    assert (code, " / ".join(out.splitlines())) == (0, answer)
    for text, expected in (out, 0), (out.replace("3", "9").replace("4", "9").replace("5", "9"), 1):
        (tmp_path / "answer.txt").write_text(text)
        for strictly in [], ["--strict"]:
            assert (
                cli(
                    "check",
                    "anymagic",
                    str(tmp_path / "board.txt"),
                    str(tmp_path / "answer.txt"),
                    *flags,
                    *strictly,
                )[0]
                == expected
            )


def test_letters_are_named_in_a_batch(cli, tmp_path):
    boards = ["v 24 w\n18 x y\n25 z 21", "1 2 3\n4 5 6\n. . .", "a a .\n. 1/2 .\n. . 1"]
    (tmp_path / "b.jsonl").write_text("".join(json.dumps({"board": board}) + "\n" for board in boards))
    _, out, _ = cli("batch", "anymagic", str(tmp_path / "b.jsonl"), "--prove", str(tmp_path / "proofs"))
    first, second, third = sorted(map(json.loads, out.splitlines()), key=lambda line: line["index"])
    assert first["unknowns"] == {"v": 23, "w": 19, "x": 22, "y": 26, "z": 20}
    assert (second["status"], third["unknowns"]) == ("impossible", {"a": 0})
    assert cli("verify", str(tmp_path / "proofs"))[0] == 0


def test_the_general_solution_gives_every_answer():
    _, opening, *equations = gridproof.solve("anymagic", "1 . .\n. . .\n. . .", explain=True).explanation
    assert "r1c2 and r1c3" in opening
    cells = {"r1c1": 1, "r1c2": Fraction(5), "r1c3": Fraction(-7)}
    for equation in equations:
        name, function = equation.split(" = ")
        cells[name] = eval(
            function.replace("×", "*").replace("/", "/Fraction(1)/"), {"Fraction": Fraction}, cells
        )
    assert oracle.holds("equal(sum(line) for line in lines)", [cells[name] for name in sorted(cells)], 3)


def test_any_linear_rules_will_do():
    puzzle = gridproof.Puzzle(
        values="rationals", size="1x2", rules=["2 * r1c1 + r1c2 == 1", "r1c1 == 5 * r1c2"]
    )
    assert gridproof.solve(puzzle).board == [["5/11", "1/11"]]


def test_magic_points_the_way(cli, tmp_path):
    assert "anymagic" in gridproof.solve("magic", AIME).reason
    assert "anymagic" not in gridproof.solve("latin", AIME).reason
    with pytest.raises(gridproof.InputError, match="anymagic"):
        gridproof.solve("magic", AIME.replace("19", "1/2"))


@pytest.mark.parametrize(
    "verb, options, words",
    [
        ("solve", {"rule": "distinct(cells)"}, "linear equation"),
        ("solve", {"rule": "r1c1 % 1 == 0"}, "linear equation"),
        ("solve", {"rule": "r1c1 > 0"}, "linear equation"),
        ("solve", {"minimize": "r1c1"}, "no cost"),
        ("solve", {"least": True}, "no fill is the least"),
        ("solve", {"backend": "cpsat"}, "searches integers"),
        ("count", {}, "infinitely many"),
        ("list", {}, "infinitely many"),
        ("candidates", {}, "one value or any"),
        ("export", {}, "no model"),
        ("model", {}, "no model"),
        ("crosscheck", {}, "only one back end"),
        ("generate", {}, "at random"),
    ],
)
def test_what_has_no_meaning_says_why(verb, options, words):
    with pytest.raises(gridproof.InputError, match=words):
        getattr(gridproof, verb)("anymagic", size=3, **options)


def test_a_count_is_of_one_or_none_or_up_to_a_limit():
    assert [gridproof.count("anymagic", board).count for board in (AIME, "1 2 3 / 4 5 6 / . . .")] == [1, 0]
    assert len({str(board) for board in gridproof.list("anymagic", size=3, limit=3).boards}) == 3


@pytest.mark.parametrize("evidence", [None, "exhaustion", "refutation"])
@pytest.mark.parametrize(
    "board", ["1 . . / . . . / . . .", "20 . . / . . . / . . .", "1 1 2 / . . . / . . ."]
)
def test_what_rules_out_integers_does_not_rule_out_rationals(board, evidence, tmp_path):
    """Each has answers, in thirds or beyond the values."""
    keys = {"values": "range(1, 4)", "rules": ["equal(sum(line) for line in lines)", "sum(rows[0]) == 4"]}
    gridproof.prove(gridproof.Puzzle(**keys), board, output=tmp_path / "c.zip", evidence=evidence)
    certificate = opened(tmp_path / "c.zip")
    assert certificate.status == "impossible" and verdict(certificate).verified
    assert not verdict(replace(certificate, puzzle={**keys, "values": "rationals"})).verified


def test_the_small_checker_follows_a_contradiction_among_fractions(tmp_path):
    gridproof.prove("anymagic", "1/2 2 3 / 4 0.25 6 / . . .", output=tmp_path / "c.zip")
    gridproof.checker(tmp_path / "check.pyz")
    assert (
        subprocess.run([sys.executable, "-I", "-S", tmp_path / "check.pyz", tmp_path / "c.zip"]).returncode
        == 0
    )
    solvable = [["1/2", 2, 3], [None] * 3, [None] * 3]
    assert not verdict(replace(opened(tmp_path / "c.zip"), start=solvable)).verified
