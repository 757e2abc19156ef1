"""Damaged files end in a verdict or a message, within a cap on time and memory."""

import io
import re
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import NamedTemporaryFile

import pytest

from gridproof.models.errors import InputError
from gridproof.proving.verifying import verify_file
from gridproof.verify import machine
from gridproof.verify.checker.main import main
from tests.drawing import seeds
from tests.support import ROOT
from tests.verify.forging import is_true, members, zipped

GOLDEN = Path(__file__).parent / "golden"
SOUND = {"refutation-histories": 2, "refutation-parity": 3}  # of formats 2 and 1, with their costs
NAMES = [*SOUND, "3-refutation-swaps", "3-search-cuts", "3-search-costs", "3-census", "3-group"]
ODD_WORDS = [
    b"0",
    b"-0",
    b"d",
    b"-",
    b"1-2",
    b"\n",
    b"c var 1 true\n",
    b"p cnf 999999999 1\n",
    b"\xff",
    b"9" * 5000,
]
ODD_WORDS += [
    str(sign * 2**bits + step).encode() for sign in (1, -1) for bits in (31, 32, 64) for step in (-1, 1)
]
MOST_BYTES = 2 << 30
MOST_SECONDS = 120  # of processor time for each hundred files


def damaged(data, random):
    at = random.choice([random.randrange(len(data)), len(data) - 1 - random.randrange(min(len(data), 300))])
    words = list(re.finditer(rb"-?\d+", data))
    start, end = random.choice(words).span() if words else (at, at)
    return random.choice(
        [
            data[:at],
            data[:at] + bytes([random.randrange(256)]) + data[at + 1 :],
            data[:at] + data[at + random.randint(1, 200) :],
            data[:at] + data[at : at + 50] * 500 + data[at:],
            data[:start] + random.choice(ODD_WORDS) + data[end:],
            data[:start] + random.choice(ODD_WORDS) + data[end:],
        ]
    )


def fuzz(count):
    """Damage the zip, or one file in it. Half of the checks run as machine code, which could crash."""
    outcomes = Counter()
    for seed in range(count):
        random = Random(seed)
        machine._MOST_INTERPRETED = random.choice([0, 10**12])
        name = random.choice(NAMES)
        files = members((GOLDEN / f"{name}.zip").read_bytes())
        target = random.choice(
            ["zip", "certificate.json", *sorted(files.keys() - {"README.txt"}), max(files)]
        )
        if target == "zip":
            data = damaged(zipped(files.items(), zipfile.ZIP_DEFLATED), random)
        else:
            data = zipped((files | {target: damaged(files[target], random)}).items())
        with NamedTemporaryFile() as file:
            file.write(data)
            file.flush()
            code = main([file.name])
        try:
            result = verify_file(io.BytesIO(data))
        except InputError:
            outcomes["refused"] += 1
            continue
        assert not result.verified or target != "certificate.json" or name in SOUND or is_true(result), seed
        assert name not in SOUND or result.cost == (SOUND[name] if result.verified else None), seed
        assert code == (2 if name in SOUND else 0 if result.verified else 1), seed
        outcomes[result.verified] += 1
    assert min(outcomes["refused"], outcomes[False]) >= count // 8, outcomes


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_damaged_files_under_a_cap():
    count = len(seeds(300))
    script = (
        "import resource\n"
        f"resource.setrlimit(resource.RLIMIT_DATA, ({MOST_BYTES},) * 2)\n"
        f"resource.setrlimit(resource.RLIMIT_CPU, ({MOST_SECONDS * count // 100},) * 2)\n"
        f"from tests.verify.test_readers import fuzz\nfuzz({count})"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
