"""A board on standard input is read or refused, also where the puzzle implies another."""

import os
import shlex
import subprocess
import sys

import pytest

from tests.support import COMMAND

BOARD = "8 . 6\n. . .\n. . .\n"  # which one of the eight magic squares fits
COUNT = shlex.join([*COMMAND, "count", "magic", "--size", "3"])
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who shares a pipe")


def shell(script, **more):
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, timeout=60, **more)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    "script", ["cat b | {}", "{} < b", pytest.param("(sleep 1.5; cat b) | {}", marks=on_linux)]
)
def test_a_piped_board_is_read(script, tmp_path):
    (tmp_path / "b").write_text(BOARD)
    assert shell(script.format(COUNT), cwd=tmp_path)[:2] == (0, "1\n")


@on_linux
def test_a_slow_board_is_not_lost_behind_a_wrapper():
    code, out, err = shell(f"(sleep 1; echo '{BOARD}') | timeout 50 {COUNT}")
    assert (code, out) == (2, "") and "pass - as BOARD" in err


def test_an_idle_pipe_is_not_waited_for():
    reading, writing = os.pipe()
    try:
        assert shell(COUNT, stdin=reading)[:2] == (0, "8\n")
    finally:
        os.close(reading)
        os.close(writing)


@on_linux
def test_the_input_of_a_loop_is_left_alone():
    _, out, err = shell(f"printf 'one\\ntwo\\n' | while read word; do echo $word; {COUNT}; done")
    assert out == "one\ntwo\n8\n" and "pass - as BOARD" in err and "< /dev/null" in err


def test_a_board_that_comes_too_late_fails_the_command(cli, monkeypatch):
    reading, writing = os.pipe()
    monkeypatch.setattr(
        "gridproof.cli.solving.conclude", lambda result: os.write(writing, BOARD.encode()) and 0
    )
    with open(reading) as source:
        monkeypatch.setattr("sys.stdin", source)
        code, _, err = cli("count", "magic", "--size", "3")
    os.close(writing)
    assert code == 2 and "after the work had begun" in err


def test_a_piped_plan_is_no_board():
    words = shlex.join([*COMMAND, "apply", "shiftit", "--size", "2", "--plan", "-"])
    assert shell(f"echo R1 R2 | {words}")[:2] == (0, "2 1\n4 3\n")
