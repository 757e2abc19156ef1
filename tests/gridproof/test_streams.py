"""Standard streams that are full or closed, signals at awkward times, and names that hold control codes."""

import os
import resource
import signal
import subprocess
import sys

import pytest

from tests.support import COMMAND, EXAMPLES, busy_members, eventually

SANSU = str(EXAMPLES / "sansu.txt")
POSER = "x\nverified: optimal\x1b[2J"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and /proc")


def redirected(redirection, *words, **options):
    shell = ["bash", "-c", f'exec "$@" {redirection}', "bash"]
    return subprocess.run([*shell, *COMMAND, *words], capture_output=True, text=True, timeout=60, **options)


def python(script, **options):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60, **options)


@pytest.mark.parametrize(
    "words",
    [
        ["solve", "sansu", SANSU, POSER],
        ["solve", f"--{POSER}"],
        ["solve", "sansu", POSER],
        ["solve", f"{POSER}.toml"],
        ["export", "magic", "--size", "1", "-o", f"{POSER}.cnf"],
        ["batch", "sansu", POSER],
        ["check", "sansu", SANSU, f"{POSER}.txt"],
    ],
)
def test_a_name_neither_drives_the_terminal_nor_poses_as_a_line(words, cli, tmp_path):
    (tmp_path / f"{POSER}.txt").write_bytes(b"\xff\0\0")
    _, out, err = cli(*words)
    assert "x\\nverified: optimal\\x1b[2J" in out + err
    assert "\nverified" not in out + err


def test_a_mistake_in_a_rule_keeps_its_carets(cli):
    _, _, err = cli("solve", "magic", "--size", "3", "--rule", "nonsense > 1")
    assert err.splitlines()[1:] == ["    nonsense > 1", "    ^^^^^^^^"]


@pytest.mark.parametrize(
    "redirection, words",
    [(">/dev/full", ["solve", "magic", "--size", "2", "--json"]), (">&-", ["puzzles"])],
)
def test_a_lost_answer_is_reported(redirection, words):
    done = redirected(redirection, *words)
    assert done.returncode == 3
    assert done.stderr.startswith("error: cannot write standard output") and done.stderr.count("\n") == 1


@pytest.mark.parametrize("redirection", ["2>/dev/full", "<&- 2>&-"])
def test_lost_notes_change_no_answer(redirection):
    done = redirected(redirection, "solve", "sansu", SANSU, "--backend", "sat")
    assert (done.returncode, done.stdout[:2]) == (0, "5\n")


def test_bad_input_exits_with_2_though_nothing_can_be_said():
    assert redirected(">/dev/full 2>&1", "solve", "sunsu", "--json").returncode == 2


def test_help_into_a_closed_pipe_does_not_mean_impossible():
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run([*COMMAND, "--help"], stdout=writer).returncode == 141
    os.close(writer)


def test_a_short_write_is_noticed_without_a_buffer(tmp_path):
    done = redirected(
        f">{tmp_path}/model",
        *("export", "magic", "--size", "3"),
        env={**os.environ, "PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert done.returncode == 3 and "File too large" in done.stderr


def test_output_is_utf_8_whatever_the_locale():
    settings = {"LC_ALL": "POSIX", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    script = "from gridproof.cli import streams; streams.set_up(); print(chr(233))"
    assert python(script, env=os.environ | settings).stdout == b"\xc3\xa9\n"


def test_workers_serve_a_program_that_has_no_standard_streams():
    done = python(
        "import os, gridproof\n"
        "os.closerange(0, 3)\n"
        "os._exit(gridproof.solve('sansu', '1 2 5 3 4 8 6 9 7', backend='sat').cost)"
    )
    assert done.returncode == 5


def test_ctrl_c_while_the_command_is_still_importing():
    done = python(
        "import signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def interrupt(event, details):\n"
        "    if event == 'import' and details[0] in ('typing', 'click'):\n"
        "        signal.raise_signal(signal.SIGINT)\n"
        "sys.addaudithook(interrupt)\n"
        "from gridproof.cli.main import main\n"
        "main()"
    )
    assert (done.returncode, done.stderr) == (130, b"")


def test_sigterm_leaves_no_draft(tmp_path):
    done = python(
        "import pathlib, signal\n"
        "from gridproof.io.outputs import write_whole\n"
        "write_whole(pathlib.Path('out'), map(signal.raise_signal, [signal.SIGTERM]))",
        cwd=tmp_path,
    )
    assert (done.returncode, list(tmp_path.iterdir())) == (-signal.SIGTERM, [])


def test_nested_workers_that_hold_the_gil_die_with_a_killed_parent(tmp_path):
    """They ignore SIGIO, as macOS does."""
    (tmp_path / "nest.py").write_text(
        "import signal\n"
        "from gridproof.runtime.clock import Clock\n"
        "from gridproof.runtime.jobs import Job\n"
        "from gridproof.runtime.processes import Processes\n"
        "def nest(depth):\n"
        "    signal.signal(signal.SIGIO, signal.SIG_IGN)\n"
        "    if depth:\n"
        "        list(Processes(1).run([Job('nest', nest, (depth - 1,))], Clock()))\n"
        "    open('began', 'w').close()\n"
        "    sum(range(10**10))\n"
    )
    words = [sys.executable, "-c", "import nest; nest.nest(2)"]
    with subprocess.Popen(words, cwd=tmp_path, start_new_session=True) as process:
        assert eventually((tmp_path / "began").exists)
        process.kill()
    assert eventually(lambda: not busy_members(process.pid))
