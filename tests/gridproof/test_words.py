"""What the commands say of a result cannot be taken to mean something else."""

import json
import warnings

import pytest

import gridproof
from gridproof.counting import symmetry
from gridproof.models.shape import Shape
from gridproof.runtime import clock
from gridproof.solving.forbidden import stand_in_warning
from gridproof.verify.certificate import Certificate, Proof, pack
from tests.gridproof.test_terminal import STYLE, on_terminal
from tests.support import EXAMPLES

SHIFT = str(EXAMPLES / "shiftit.txt")
BOARD = "8 . 6\n. 5 .\n4 . .\n"


def certificate(path, puzzle, start, **claim):
    odd = Proof(evidence="parity", reductions=["parity@1"], witness=[{"kind": "parity", "gap": None}])
    claim = claim or {"status": "impossible", "proofs": (odd,)}
    path.write_bytes(pack(Certificate(puzzle=puzzle, start=start, **claim)))
    return str(path)


def test_verify_shows_that_a_board_which_looks_sorted_is_text(cli, tmp_path):
    start = [["1", "2", "3"], ["4", "5", "6"], ["7", "8", "10"]]
    file = certificate(tmp_path / "c.zip", {"moves": "shift", "target": "sorted"}, start)
    code, out, _ = cli("verify", file, "--svg", "c.svg")
    assert code == 0 and out.startswith("verified: impossible") and "tiles: text" in out
    assert '"7" "8" "10"\ntarget:\n    "1" "10" "2"\n' in out and "code point" in out
    assert "tiles are text" in (tmp_path / "c.svg").read_text()


def test_no_tile_or_description_poses_as_another_thing(cli, tmp_path):
    start = [["A", "\u0410", "?", 'a" "b', "\nstart:"]]
    puzzle = {
        "description": " " * 400 + "verified: all" * 40,
        "moves": "swap",
        "target": [["A", None, "?", None, None]],
    }
    file = certificate(tmp_path / "c.zip", puzzle, start, status="solved", cost=0, moves=[], board=start)
    out = cli("verify", file)[1]
    assert out.count(r'    "A" "\u0410" "?" "a\" \"b" "\nstart:"') == 2 and '    "A" ? "?" ? ?\n' in out
    lines = STYLE.sub("", on_terminal("verify", file)).splitlines()
    assert max(map(len, lines)) <= 100 and r'    "A" "\u0410" "?" "a\" \"b" "\nstart:"' in lines
    assert [line for line in lines if "verified" in line and not line.startswith("      ...")] == lines[:1]


def test_a_count_and_uniqueness_of_plans_say_that_they_are_of_final_boards(cli):
    code, out, err = cli("count", "shiftit", SHIFT)
    assert (code, out) == (0, "1\n") and "final boards of the shortest plans (2 moves in STM)" in err
    assert json.loads(cli("count", "shiftit", SHIFT, "--json")[1])["counted"] == "final boards"
    _, out, err = cli("solve", "shiftit", SHIFT, "--unique")
    assert out.endswith("\nunique\n") and "final board" in err


@pytest.mark.parametrize("verb", ["count", "list"])
@pytest.mark.parametrize(
    "board, text",
    [
        ("8 . .\n. . .\n. . .", "count as one under the mirror in the main diagonal\n"),
        (". 1 .\n. . .\n. . .", "count as one under the left-right mirror\n"),
        ("8 1 .\n. . .\n. . .", "no symmetry was used"),
    ],
)
def test_the_symmetries_that_were_used_are_named(verb, board, text, cli):
    assert text in cli(verb, "magic", "b", "--up-to-symmetry", b=board)[2]


def test_each_symmetry_has_its_own_name():
    images = {
        (1, 0, 3, 2): "the left-right mirror",
        (2, 3, 0, 1): "the top-bottom mirror",
        (3, 2, 1, 0): "the half turn",
        (0, 2, 1, 3): "the mirror in the main diagonal",
        (3, 1, 2, 0): "the mirror in the other diagonal",
        (2, 0, 3, 1): "the quarter turn clockwise",
        (1, 3, 0, 2): "the quarter turn anticlockwise",
    }
    for order, name in images.items():
        assert symmetry.names(Shape(2, 2), [order]) == [name]
    assert symmetry.names(Shape(2, 1), [(1, 0)]) == ["the top-bottom mirror"]


@pytest.mark.parametrize(
    "words",
    [
        ["solve", "magic", "--size", "2"],
        ["count", "magic", "--size", "2"],
        ["prove", "shiftit", "odd", "-o", "c.zip"],
        ["list", "shiftit", "odd"],
        ["solve", "shiftit", SHIFT, "--max-moves", "1"],
    ],
)
def test_an_argument_is_not_credited_to_the_solver(words, cli):
    _, out, err = cli(*words, "--backend", "sat", "--json", odd="2 1 3\n4 5 6\n7 8 9")
    assert "(no search, " in err and "sat" not in err
    assert json.loads(out)["backend"] == "sat" and json.loads(out)["by_argument"]


def test_a_search_is_credited_to_the_solver(cli):
    assert "(sat, " in cli("solve", "magic", "--size", "2", "--backend", "sat", "--plain")[2]


def test_a_crosscheck_says_where_an_argument_answered(cli):
    assert "on 1 board a shared argument" in cli("crosscheck", "magic", "--size", "2")[2]


def test_the_time_shown_leaves_out_compiling(monkeypatch):
    monkeypatch.setattr(clock, "monotonic", lambda: 0)
    whole = clock.Clock(10)
    part = whole.anew(10).within(5)
    monkeypatch.setattr(clock, "monotonic", lambda: 7)
    part.excuse(4)
    assert (whole.elapsed(), whole.remaining(), part.remaining()) == (3, 7, 2)


@pytest.mark.parametrize(
    "moves, size, forbid, text",
    [
        ("shift-any", (4, 4), ["R1"], "L1x3 does what R1 does;"),
        ("shift", (2, 3), ["U2"], "D2 does what U2 does;"),
        (
            {"a": ["r1c1", "r1c2", "r1c3"], "b": ["r1c2", "r1c3", "r1c1"]},
            (1, 3),
            ["a"],
            "b does what a does;",
        ),
        ({"a": ["r1c1", "r1c2", "r1c3"], "b": ["r1c1", "r1c2"]}, (1, 3), ["a"], None),
        ("shift-any", (4, 4), ["R1", "L1x3"], None),
        ("shift", (3, 3), ["R1"], None),
        ("shift", (1, 3), ["U1"], None),
    ],
)
def test_a_forbidden_move_under_another_name(moves, size, forbid, text):
    warning = stand_in_warning(gridproof.Puzzle(moves=moves, forbid=forbid), Shape(*size))
    assert text in warning if text else warning is None


def test_every_verb_warns_of_it(cli):
    flags = "--moves", "shift-any", "--forbid", "R1"
    for verb, *words in ["solve"], ["prove", "-o", "c.zip"], ["batch"], ["generate", "--scramble", "1"]:
        assert "warning: a forbidden move" in cli(verb, "shiftit", "b", *words, *flags, b="2 3 1\n4 5 6")[2]
    assert "L1x2 does what R1 does" in cli("verify", "c.zip")[2]
    with warnings.catch_warnings(record=True, action="always") as caught:
        gridproof.solve("shiftit", "2 3 1\n4 5 6", moves="shift-any", forbid="1R0", notation="loopover")
    (warning,) = caught
    assert "-2R0 does what 1R0 does" in str(warning.message) and warning.filename == __file__


@pytest.mark.parametrize(
    "words, board, metric",
    [
        (["shiftit"], "2 3 1\n4 5 6", "STM"),
        (["shiftit", "--moves", "shift-any"], "2 3 1\n4 5 6", "MTM"),
        (["8puzzle"], "1 2 3\n4 5 6\n7 0 8", "STM"),
        (["swapgame"], "2 1 3\n4 5 6", None),
    ],
)
def test_a_cost_comes_with_its_metric(words, board, metric, cli):
    _, out, err = cli("solve", *words, "b", "--json", b=board)
    assert json.loads(out)["metric"] == metric
    assert (f"1 move in {metric}," if metric else "1 move,") in err


def test_check_names_the_metric(cli):
    assert "STM" in cli("check", "shiftit", SHIFT, "answer", answer="2\nR2\nU3\n")[2]
