"""The command on a pseudo-terminal."""

import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest

from gridproof.cli.commands import gridproof as group
from tests.support import COMMAND, EXAMPLES, RANDOM_SHIFT, command

STYLE = re.compile(r"\x1b\[[0-9;]*m")
ERASE = "\x1b[2K"
HIDE_CURSOR = "\x1b[?25l"


def on_terminal(*words, stdin="", until=None, pipes_answer=False, **variables):
    """What the terminal is sent. With `until`, the command is stopped once that appears."""
    ours, theirs = pty.openpty()
    plain = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    settings = {"TERM": "xterm", "COLUMNS": "100", "PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(
        [*COMMAND, *map(str, words)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL if pipes_answer else theirs,
        stderr=theirs,
        env=plain | settings | variables,
    ) as process:
        os.close(theirs)
        process.stdin.write(stdin.encode())
        process.stdin.close()
        sent = b""
        with suppress(OSError):
            while not (until and re.search(until, sent.decode(errors="ignore"))) and (
                more := os.read(ours, 9999)
            ):
                sent += more
        process.kill()
    os.close(ours)
    return sent.decode(errors="ignore").replace("\r\n", "\n")


def test_givens_and_sums_without_colour():
    shown = on_terminal("solve", "magic", EXAMPLES / "magic.txt", NO_COLOR="1").rpartition(ERASE)[2]
    assert "\x1b" not in shown
    assert shown.startswith(
        "╭─────┬─────┬─────╮ ↗ 15\n"
        "│  8  │ [1] │  6  │ = 15\n"
        "├─────┼─────┼─────┤\n"
        "│ [3] │  5  │ [7] │ = 15\n"
        "├─────┼─────┼─────┤\n"
        "│ [4] │ [9] │  2  │ = 15\n"
        "╰─────┴─────┴─────╯ ↘ 15\n"
        "   15    15    15\n"
    )


def test_moved_tiles_and_wrong_sums_in_colour():
    shown = on_terminal("solve", "sansu", "--steps", stdin="1 2 3\n4 5 6\n7 9 8")
    assert re.findall(r"\x1b\[1;33m(\w+)", shown) == ["8", "9", "moved"]
    assert set(re.findall(r"\x1b\[31m\D*(\d+)", shown)) == {"16", "17", "14"}
    assert re.search(r"start +1\. r3c2-r3c3", STYLE.sub("", shown))


def test_tiles_are_never_markup_or_cut_short():
    shown = on_terminal("solve", "swapgame", stdin='[["[red]z", ":smile:"], ["世界", "[/]"]]', NO_COLOR="1")
    assert all(shown.count(tile) == 2 for tile in ("[red]z", ":smile:", "世界", "[/]"))
    narrow = on_terminal("solve", "magic", "--size", 12, COLUMNS="30")
    assert "│" not in narrow and "144 2 3 141" in narrow


def test_a_board_that_just_fits_is_drawn_whole_in_ascii():
    settings = {"NO_COLOR": "1", "PYTHONIOENCODING": "ascii", "COLUMNS": "24"}
    shown = on_terminal("solve", "magic", EXAMPLES / "magic.txt", **settings)
    assert "+-----+-----+-----+ / 15\n|  8  | [1] |  6  | = 15\n" in shown


def test_a_large_board_has_only_a_frame():
    shown = on_terminal("solve", "magic", "--size", 12, NO_COLOR="1")
    assert re.search(r"│ 144  2   3  141 [ \d]+ │ = 870\n│", shown)


def test_a_census_is_a_chart_and_a_crosscheck_a_table():
    chart = STYLE.sub("", on_terminal("census", "swapgame", "--size", "1x3"))
    assert [bar.count("█") for bar in re.findall(r"\d +\d +(█+)", chart)] == [25, 50, 50, 25]
    table = STYLE.sub("", on_terminal("crosscheck", "sansu", EXAMPLES / "sansu.txt"))
    assert re.search(r"│ cpsat +│ optimal +│ +5 │ +5 │", table) and "agree: 1 board" in table


def test_long_work_has_a_live_line_even_when_the_answer_is_piped():
    line = r"best \d+, lower bound \d+, \d+\.\d s"
    shown = on_terminal(
        "solve", "shiftit", "--time-limit", 600, stdin=RANDOM_SHIFT, until=line, pipes_answer=True
    )
    assert re.search(line, shown)
    assert HIDE_CURSOR not in shown  # the command was killed, and could not have shown it again


def test_a_batch_has_a_bar_that_is_erased(tmp_path):
    boards = command("generate", "sansu", "--count", 400).stdout
    shown = on_terminal("batch", "sansu", "-o", tmp_path / "out", stdin=boards)
    assert "━" in shown and " of 400 boards" in shown
    assert shown.rpartition(ERASE)[2].startswith("400 boards: 400 optimal")


def test_json_and_a_named_output_stay_plain():
    assert "\n8 6\n5\n2\n" in "\n" + on_terminal(
        "solve", "magic", EXAMPLES / "magic.txt", "--output", "contest", TERM="dumb"
    )
    assert on_terminal("solve", "sansu", EXAMPLES / "sansu.txt", "--json", TERM="dumb").startswith(
        '{"status"'
    )


def test_a_pipe_never_loads_rich():
    done = command(
        "solve", "sansu", EXAMPLES / "sansu.txt", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert "click" in done.stderr and "rich" not in done.stderr


@pytest.mark.parametrize(
    "words, board",
    [(["generate", "sansu", "--count", 99999], b""), (["solve", "shiftit", "--steps"], b"2 1 3 4")],
)
def test_a_closed_pipe_ends_quietly(words, board):
    ours, theirs = os.pipe()
    os.close(ours)
    done = subprocess.run([*COMMAND, *map(str, words)], input=board, stdout=theirs, stderr=subprocess.PIPE)
    os.close(theirs)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("verb", group.commands)
def test_each_help_has_an_example_that_parses(verb, cli):
    example = re.search(r"Example: gridproof ([^>\n]*)", cli(verb, "--help")[1])[1].split()
    assert example[0] == verb and group.commands[verb].make_context(verb, example[1:]).params


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("solve s", "sansu semimagic shiftit sudoku swapgame"),
        ("batch mu", "multiplicative"),
        ("puzzles 8", "8puzzle"),
    ],
)
def test_completion_knows_the_presets(typed, offered):
    asked = {"_GRIDPROOF_COMPLETE": "bash_complete", "COMP_WORDS": f"gridproof {typed}", "COMP_CWORD": "2"}
    assert command(env=os.environ | asked).stdout.split() == [f"plain,{name}" for name in offered.split()]
