import os
import subprocess
import sys

import pytest

from gridproof.runtime import kernels

KERNEL = """
from constants import FACTOR

def double(number):
    return FACTOR * number

def quadruple(number):
    return double(double(number))
"""
USE = """
from gridproof.runtime import kernels
import kernel
kernels.listeners.append(lambda work: work and print("compiling"))
print(kernels.Compiled(kernel.quadruple, "a kernel")(5))
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL)
    (tmp_path / "constants.py").write_text("FACTOR = 2")

    def started(cache, **variables):
        environment = {**os.environ, "GRIDPROOF_CACHE": str(cache), **variables}
        return subprocess.Popen(
            [sys.executable, "-c", USE], cwd=tmp_path, env=environment, stdout=subprocess.PIPE
        )

    return started


def words(process):
    return process.communicate()[0].decode().split()


def test_a_kernel_is_compiled_once_and_again_when_its_cache_is_damaged(start, tmp_path):
    cache = tmp_path / "cache"
    assert [words(racer)[-1] for racer in [start(cache), start(cache)]] == ["20", "20"]
    assert words(start(cache)) == ["20"]
    (code,) = cache.iterdir()
    code.write_bytes(code.read_bytes().replace(b"\x48", b"\x49"))
    assert words(start(cache)) == ["compiling", "20"]
    assert words(start(cache)) == ["20"]


def test_neither_an_unwritable_cache_nor_a_disabled_jit_stops_a_kernel(start, tmp_path):
    assert words(start(tmp_path / "kernel.py" / "cache", NUMBA_DISABLE_JIT="1")) == ["compiling", "20"]


def test_an_imported_constant_and_numbas_version_are_part_of_the_key(start, tmp_path):
    cache = tmp_path / "cache"
    assert words(start(cache)) == ["compiling", "20"]
    (tmp_path / "constants.py").write_text("FACTOR = 10")
    assert words(start(cache)) == ["compiling", "500"]
    record = tmp_path / "numba-99.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: numba\nVersion: 99\n")
    assert words(start(cache)) == ["compiling", "500"]


def grows(number):
    return int(number + 1 > number)


def test_integers_wrap_at_64_bits():
    """A compiler that takes overflow for impossible makes this function a constant."""
    compiled = kernels.Compiled(grows, "a kernel")
    assert (compiled(2**63 - 2), compiled(2**63 - 1)) == (1, 0)
