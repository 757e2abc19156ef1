"""A real scheduler and two workers on loopback. One test does it all, as they take seconds to start."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from itertools import product
from pathlib import Path

import pytest

import gridproof
from gridproof.counting.parts import narrowings
from gridproof.runtime import cluster as dask_cluster
from tests.gridproof.test_batch import as_lines, entries, shuffles
from tests.support import COMMAND, HARDEST_SANSU, busy_members, command, empty, eventually, ground

DASK = Path(sys.executable).with_name("dask")


class Loopback:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", "scheduler.json")
        assert eventually(self._address)
        self.address = self._address()
        self.watcher = stack.enter_context(dask_cluster.Cluster(self.address))

    def _address(self):
        with suppress(OSError, ValueError):
            return json.loads((self._folder / "scheduler.json").read_text())["address"]

    def _start(self, *words):
        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        process = subprocess.Popen([DASK, *map(str, words), *local], cwd=self._folder, start_new_session=True)
        self._stack.callback(self.kill, process)
        return process

    def hire(self, count):
        before = self.watcher.capacity
        workers = [self._start("worker", self.address, "--nthreads", 1, "--no-nanny") for _ in range(count)]
        assert eventually(lambda: self.watcher.capacity == before + count)
        return workers

    @staticmethod
    def kill(process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def ticks(worker):
    """The processor time of what a Dask worker has started."""
    return sum(used for pid, used in busy_members(worker.pid).items() if pid != worker.pid)


def is_idle(worker):
    before = ticks(worker)
    time.sleep(0.2)
    return ticks(worker) == before


def timeless(entry):
    return {**entry, "seconds": 0}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_results_equal_the_local_ones_though_a_worker_is_killed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:
        cluster = Loopback(tmp_path, stack)
        survivor, victim, out = *cluster.hire(2), tmp_path / "out"
        remote = "--scheduler", cluster.address

        (tmp_path / "b").write_text(as_lines([*shuffles(2000), "1 2\n3"]))
        batch = subprocess.Popen(
            [*COMMAND, "batch", "sansu", "b", "-o", out, *remote], stderr=subprocess.PIPE
        )
        assert eventually(lambda: ticks(victim) > 40 and out.exists() and out.stat().st_size)
        cluster.kill(victim)
        assert out.read_text().count("\n") < 2001
        assert b"Traceback" not in batch.communicate()[1] and batch.returncode == 2
        local = command("batch", "sansu", "b").stdout
        assert list(map(timeless, entries(out.read_text()))) == list(map(timeless, entries(local)))

        (victim,) = cluster.hire(1)
        count = subprocess.Popen(
            [*COMMAND, "count", "semimagic", "--size", "4", *remote], stdout=subprocess.PIPE
        )
        assert eventually(lambda: ticks(victim) > 10) and count.poll() is None
        cluster.kill(victim)
        assert count.communicate()[0] == b"549504\n"  # eight times the known 68,688

        for puzzle, board, options, known in [
            ("magic", empty(4), {"up_to_symmetry": True}, 880),
            ("latin", empty(4), {"plain": True, "backend": "direct"}, 576),
            (
                "latin",
                empty(3),
                {"up_to_symmetry": True},
                gridproof.count("latin", size=3, up_to_symmetry=True).count,
            ),
            ("magic", empty(2), {}, 0),
            ("magic", empty(3), {"limit": 5}, 5),
            ("sansu", HARDEST_SANSU, {}, gridproof.count("sansu", HARDEST_SANSU).count),
        ]:
            assert gridproof.count(puzzle, board, scheduler=cluster.address, **options).count == known

        (proved,) = gridproof.batch("sansu", [HARDEST_SANSU], prove="proofs", scheduler=cluster.address)
        assert gridproof.verify(proved.certificate).cost == 5

        late = gridproof.count("magic", size=6, time_limit=1.5, scheduler=cluster.address)
        assert (late.status, late.count) == ("unknown", None) and "time limit" in late.reason

        assert eventually(lambda: is_idle(survivor))  # the part that was cut short has been stopped

        with (
            monkeypatch.context() as patch,
            pytest.raises(gridproof.InputError, match="runs Dask"),
        ):
            patch.setattr("distributed.__version__", "1.0")
            gridproof.count("magic", size=3, scheduler=cluster.address)

        with monkeypatch.context() as patch, pytest.raises(gridproof.InputError, match="another version"):
            patch.setattr(dask_cluster, "_release", lambda: "other")
            gridproof.batch("sansu", [HARDEST_SANSU], scheduler=cluster.address)

        count = subprocess.Popen([*COMMAND, "count", "magic", "--size", "6", *remote], stderr=subprocess.PIPE)
        before = ticks(survivor)
        assert eventually(lambda: ticks(survivor) > before + 150)
        cluster.kill(cluster.scheduler)
        assert count.communicate()[1].decode() == f"error: the scheduler at {cluster.address} was lost\n"


def test_no_scheduler_at_the_address(monkeypatch, cli):
    monkeypatch.setattr(dask_cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        code, _, err = cli("batch", "sansu", "b", "-o", "out", "--scheduler", address, b="1 2 3")
    assert code == 2 and f"no Dask scheduler answers at {address}" in err and not Path("out").exists()


@pytest.mark.parametrize("address", ["", "127.0.0.1", "http://127.0.0.1:8787/status", "127.0.0.1:99999"])
def test_what_is_no_address(address, cli):
    code, _, err = cli("batch", "sansu", "b", "--scheduler", address, b="1 2 3")
    assert code == 2 and "is not an address like" in err


def test_without_the_extra(monkeypatch, cli):
    monkeypatch.setitem(sys.modules, "distributed", None)
    code, _, err = cli("count", "magic", "--size", "3", "--scheduler", "127.0.0.1:0")
    assert code == 2 and "pip install '.[cluster]'" in err


@pytest.mark.parametrize(
    "values, wanted", [("range(3)", 5), ("[2, 7, 8, 30]", 1), ("range(0, 70, 7)", 4), ("[4]", 9)]
)
def test_parts_hold_every_fill_once(values, wanted):
    problem = ground({"values": values}, [[None, 7, None]])
    parts = narrowings(problem, wanted)
    for first, last in product(problem.values, repeat=2):
        assert sum(all((first, 7, last)[cell] in some for cell, some in part) for part in parts) == 1
