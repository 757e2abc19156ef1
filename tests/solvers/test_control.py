"""Time limits, signals and crashes. How promptly they act is measured by scripts/bench, not here."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import gridproof
from tests.liars import plant
from tests.support import COMMAND, HARDEST_SANSU, MODELS_AND_DIRECT, RANDOM_SHIFT, busy_members, eventually


@pytest.mark.parametrize("backend", MODELS_AND_DIRECT)
def test_out_of_time_is_unknown_with_the_bound_so_far(backend):
    for seconds in (1.5, 4, 10):  # on a busy machine, the time may run out before the first bound
        result = gridproof.solve("shiftit", RANDOM_SHIFT, backend=backend, time_limit=seconds)
        if result.lower_bound:
            break
    assert (result.status, result.board, result.evidence) == ("unknown", None, None)
    assert "time limit" in result.reason and result.lower_bound in range(15, 40)


def test_auto_keeps_its_best_plan_and_bound():
    result = gridproof.solve("shiftit", RANDOM_SHIFT, time_limit=2)
    assert result.status == "solved" and 15 <= result.lower_bound < result.cost == len(result.moves)


@pytest.mark.parametrize("backend", MODELS_AND_DIRECT)
def test_out_of_effort_or_horizon_is_unknown(backend):
    assert (
        gridproof.solve("magic", size=9, backend=backend, effort=3, workers=1).reason
        == "the effort limit was reached"
    )
    result = gridproof.solve("sansu", HARDEST_SANSU, backend=backend, max_moves=4)
    assert (result.status, result.lower_bound) == ("unknown", 5)


@pytest.mark.parametrize(
    "name, words",
    [
        ("segfault", "crashed (Segmentation fault)"),
        ("killed", "perhaps for lack of memory"),
        ("out_of_memory", "ran out of memory"),
        ("exception", "crashed (ZeroDivisionError"),
        ("hangs", "time limit"),
    ],
)
def test_a_broken_solver_gives_a_message_and_no_verdict(name, words, monkeypatch):
    plant(monkeypatch, name)
    limit = 1 if name == "hangs" else 60
    for result in (
        verb("sansu", HARDEST_SANSU, backend="sat", time_limit=limit)
        for verb in (gridproof.solve, gridproof.count)
    ):
        assert result.status == "unknown" and words in result.reason


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    "backend, sent, code",
    [
        ("cpsat", signal.SIGINT, 130),  # which would catch the signal itself, if it were let
        ("auto", signal.SIGINT, 130),
        ("sat", signal.SIGTERM, -15),
        ("sat", signal.SIGKILL, -9),
    ],
)
def test_a_signal_leaves_no_process_behind(backend, sent, code, tmp_path):
    (board := tmp_path / "board.txt").write_text(RANDOM_SHIFT)
    process = subprocess.Popen(
        [*COMMAND, "solve", "shiftit", board, "--backend", backend, "--time-limit", "600"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    )
    assert eventually(
        lambda: any(t > 120 for pid, t in busy_members(process.pid).items() if pid != process.pid)
    )
    (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)
    out, err = process.communicate()
    assert (process.returncode, out) == (code, b"") and b"Traceback" not in err
    assert eventually(lambda: not busy_members(process.pid))


def test_threads_solve_side_by_side():
    with ThreadPoolExecutor(3) as threads:
        results = threads.map(
            lambda name: gridproof.solve("sansu", HARDEST_SANSU, backend=name), MODELS_AND_DIRECT * 2
        )
        assert [result.cost for result in results] == [5] * 6


def test_an_unguarded_script_that_forks_and_runs_an_event_loop(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import asyncio, multiprocessing, gridproof\n"
        "def cost(_):\n"
        f"    return gridproof.solve('sansu', {HARDEST_SANSU}, backend='sat').cost\n"
        "async def as_in_a_notebook():\n"
        "    return cost(0)\n"
        "print(cost(0), multiprocessing.get_context('fork').Pool(2).map(cost, [0, 1]), end=' ')\n"
        "print(asyncio.run(as_in_a_notebook()))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("5 [5, 5] 5\n", "")
