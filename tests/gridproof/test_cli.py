import dataclasses
import json
import subprocess

import pytest
from ortools.sat.python import cp_model
from pysat.formula import CNF
from pysat.solvers import Solver

import gridproof
from tests.support import COMMAND, EXAMPLES, HARDEST_SANSU, command

SANSU, MAGIC, SHIFT = (str(EXAMPLES / f"{name}.txt") for name in ("sansu", "magic", "shiftit"))


def test_contest_formats(cli):
    assert cli("solve", "magic", MAGIC)[:2] == (0, "8 6\n5\n2\n")
    assert cli("solve", "magic", MAGIC, "--output", "editorial")[1] == "8 6\n5\n2 9\n"
    assert cli("solve", "magic", "b", b="7\n9 1\n3")[1] == "2 6\n5\n4 8\n"
    assert cli("solve", "shiftit", SHIFT)[1] == "2\nR2\nU3\n"
    assert command("solve", "sansu", stdin="1 2 3 4 5 6 7 8 9").stdout == "0\n1 2 3\n4 5 6\n7 8 9\n"


def test_json_has_the_attributes_of_the_result(cli):
    code, out, err = cli("solve", "shiftit", SHIFT, "--json", "--backend", "sat")
    result = gridproof.solve("shiftit", EXAMPLES / "shiftit.txt", backend="sat")
    assert json.loads(out) | {"seconds": 0} == result.to_dict() | {"seconds": 0}
    assert (code, result.moves, result.board[1][:2]) == (0, ["R2", "U3"], ["6", "7"]) and "optimal" in err
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.cost = 1


@pytest.mark.parametrize(
    "words, code, text",
    [
        (["solve", "magic", "--size", "2"], 1, "impossible: "),
        (["solve", "sansu", SANSU, "--max-moves", "4"], 3, "unknown: no plan of at most 4 moves"),
        (["solve", "shiftit", SHIFT, "--steps"], 0, "2\nR2\nU3\n\nstart\n0 1 W"),
        (["solve", "magic", "--size", "3", "--least", "--unique"], 0, "2 7 6\n9 5 1\n4 3 8\n\nnot unique"),
        (["solve", "sansu", SANSU, "--moves", "swap-any", "--set", "modulus=3"], 0, "1\n"),
        (["solve", "shiftit", SHIFT, "--forbid", "R2,L1", "--forbid", "U1"], 0, "6\n"),
        (["solve", "magic", "--size", "3", "--values", "range(9)", "--minimize", "-cells[0]"], 0, "7 "),
        (["count", "magic", "--size", "2"], 0, "0\n"),
        (["count", "magic", "--size", "3", "--limit", "2"], 0, "at least 2\n"),
        (["list", "magic", MAGIC], 0, "8 1 6\n3 5 7\n4 9 2\n"),
        (["census", "swapgame", "--size", "1x3"], 0, "0 1\n1 2\n2 2\n3 1\nhardest\n3 2 1\n"),
        (["crosscheck", "sansu", SANSU], 0, "agree: 1 board"),
        (["puzzles"], 0, "15puzzle "),
    ],
)
def test_answers_and_exit_codes(words, code, text, cli):
    found, out, _ = cli(*words)
    assert found == code and out.startswith(text)


@pytest.mark.parametrize(
    "words, text",
    [
        (["solve", "sunsu", SANSU], "did you mean 'sansu'?"),
        (["solve", "sansu", "missing.txt"], "cannot read missing.txt"),
        (["solve", "sansu", "."], "cannot read ."),
        (["solve", "sansu", MAGIC], "magic.txt, line 2"),
        (["solve", "sansu", SANSU, "--set", "modulo=4"], "did you mean 'modulus'?"),
        (["solve", "sansu", SANSU, "--set", "modulus"], "write it as modulus=4"),
        (["solve", "sansu", SANSU, "--time-limit", "nan"], "positive number"),
        (["solve", "sansu", SANSU, "--workers", "0"], "workers must be"),
        (["solve", "sansu", SANSU, "--least"], "move puzzle"),
        (["solve", "sansu", SANSU, "--backend", "constructive"], "cannot take"),
        (["solve", "shiftit", SHIFT, "--guard", "a < b"], "a move of two cells"),
        (["solve", "magic", "--size", "2x3"], "this board is 2x3"),
        (["solve", "magic", "--size", "100000"], "past the limit"),
        (["solve", "magic", "--nonsense"], "No such option"),
        (["census", "shiftit", "--size", "6"], "a census takes up to"),
        (["prove", "sansu", SANSU, "-o", "nowhere/c.zip"], "no folder nowhere"),
        (["verify", SANSU], "not a sound zip"),
    ],
)
def test_bad_input_exits_with_2(words, text, cli):
    code, out, err = cli(*words)
    assert (code, out) == (2, "") and text in err


def test_a_repeated_tile_is_bad_input_and_is_named(cli):
    code, _, err = cli("solve", "shiftit", "b", b="O1\n2O")
    assert code == 2 and "r1c1 and r2c2 are both O" in err


def test_a_printed_preset_is_a_puzzle_file(cli):
    mine = cli("puzzles", "sansu")[1].replace("modulus = 3", "modulus = 1")
    assert cli("solve", "mine.toml", SANSU, **{"mine.toml": mine})[1].startswith("0\n")


def test_a_puzzle_file_as_pasted_from_a_page(cli):
    pasted = '```toml\r\nmoves =\xa0"swap"\r\ntarget = "sorted"\r\n```\r\n'
    assert cli("solve", "p.toml", "b", **{"p.toml": pasted, "b": "2 1 3"})[1] == "1\n1 2 3\n"


def test_a_target_from_a_file_and_moves_of_ones_own(cli):
    files = {"p.toml": 'board = "ab\\ncd"\n[moves]\nturn = ["r1c1", "r1c2", "r2c2"]', "goal": "b?\n?a"}
    assert cli("solve", "p.toml", "--target", "goal", **files)[1] == "2\nturn\nturn\n"


def test_list_streams_one_json_object(cli):
    assert len(json.loads(cli("list", "magic", "--size", "3", "--json")[1])["boards"]) == 8
    assert json.loads(cli("list", "magic", "--size", "2", "--json")[1])["count"] == 0


def test_a_closed_pipe_ends_quietly():
    process = subprocess.Popen(
        [*COMMAND, "list", "latin", "--size", "6"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_verify_shows_what_was_proved_as_text_only(cli):
    puzzle = 'description = "\\u001b[2J\\u009b\\nverified"\nmoves = "swap"\ntarget = "sorted"'
    assert cli("prove", "p.toml", "b", "-o", "c.zip", **{"p.toml": puzzle, "b": "2 1 3"})[0] == 0
    code, out, _ = cli("verify", "c.zip")
    assert code == 0 and out.startswith("verified: optimal, 1 move, by bound\n")
    assert 'target = "sorted"' in out and "start:\n    2 1 3" in out
    assert out.replace("\n", "").isprintable() and "\nverified" not in out


def test_proving_impossibility_exits_with_1_and_verifying_it_with_0(cli):
    assert cli("prove", "magic", "--size", "2", "-o", "c.zip")[0] == 1
    assert cli("verify", "c.zip")[0] == 0


@pytest.mark.parametrize("horizon, has_plan", [(4, False), (5, True)])
def test_exported_models_say_what_they_claim(horizon, has_plan):
    dimacs = gridproof.export("sansu", HARDEST_SANSU, max_moves=horizon)
    assert "wave 1 plays 'r1c1-r1c2'" in dimacs
    with Solver(bootstrap_with=CNF(from_string=dimacs)) as solver:
        assert solver.solve() == has_plan
    model = cp_model.CpModel()
    model.proto.parse_text_format(gridproof.export("sansu", HARDEST_SANSU, to="cpsat", max_moves=horizon))
    assert cp_model.CpSolver().solve(model) == (cp_model.OPTIMAL if has_plan else cp_model.INFEASIBLE)


def test_the_api_takes_puzzles_in_every_form(tmp_path):
    (path := tmp_path / "p.toml").write_text(gridproof.puzzles()["sansu"])
    rows_only = gridproof.load("sansu").replace(rules=["all(sum(row) % modulus == 0 for row in rows)"])
    assert gridproof.solve(path, HARDEST_SANSU).cost == gridproof.solve(str(path), HARDEST_SANSU).cost == 5
    assert gridproof.solve(rows_only, "1 2 3\n4 5 6\n7 9 8").cost == 0
    assert gridproof.solve("sansu", HARDEST_SANSU, params={"modulus": 1}).cost == 0
    with pytest.raises(gridproof.InputError, match="did you mean 'time_limit'"):
        gridproof.solve("sansu", HARDEST_SANSU, timelimit=3)
