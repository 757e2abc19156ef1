"""Puzzles that are too long to read, or too slow to ground."""

import io
import json
import sys
import time
import tomllib
from types import SimpleNamespace

import pytest

import gridproof

MANY = 200_100
SLOW = "--rule", "sum(x > 0 for x in range(30000)) > 0"


@pytest.mark.parametrize(
    "head, entry, tail",
    [
        ("rules = [", '"1",', "]"),
        ("'require' = [\n", "'1', # a [comment]\n", "]"),
        ("forbid = [", '"""R1""",', "]"),
        ("[params]\n", "p = 1\n", ""),
        ("moves = {", "m = [],", "}"),
        ("params.p = [", "1,1,1,1,1,", "]"),
    ],
)
def test_a_long_file_is_refused_before_it_is_parsed(head, entry, tail, tmp_path, monkeypatch):
    path = tmp_path / "long.toml"
    path.write_text(head + entry * MANY + tail)
    monkeypatch.delattr(tomllib, "loads")
    with pytest.raises(gridproof.InputError, match="past the limit"):
        gridproof.solve(path, [[1]])


def test_punctuation_in_a_text_is_not_counted(tmp_path):
    path = tmp_path / "long.toml"
    path.write_text('values = "[7]"\ndescription = """\nrules = [' + '"a=b",' * MANY + '\n"""')
    assert gridproof.solve(path, [[None]]).board == [[7]]


@pytest.mark.parametrize("key", ["rules", "require", "forbid", "moves", "params"])
def test_too_many_entries_from_python(key):
    names = [f"p{number}" for number in range(MANY)]
    value = dict.fromkeys(names, 1) if key in ("moves", "params") else names
    with pytest.raises(gridproof.InputError, match=f"{key}: .* past the limit"):
        gridproof.Puzzle(**{"moves": "swap", key: value})


@pytest.mark.parametrize(
    "words",
    [
        "solve",
        "count",
        "list",
        "census",
        "prove -o out",
        "check answer",
        "crosscheck",
        "export",
        "generate",
        "batch",
    ],
)
@pytest.mark.parametrize("form", [[], ["--json"]])
def test_the_time_limit_covers_grounding(words, form, cli):
    verb, *rest = words.split()
    code, out, err = cli(
        verb, "sansu", "b", *rest, *SLOW, *form, "--time-limit", "0.001", b="1 2 3", answer="0"
    )
    assert code == 3 and "unknown" in out + err
    assert verb == "crosscheck" or "while the puzzle was expanded" in out + err


def test_waiting_for_a_board_does_not_count(cli, monkeypatch):
    now = [time.monotonic()]

    class SlowPipe(io.BytesIO):
        def read(self, *size):
            now[0] += 1000
            return super().read(*size)

    for module in "runtime.clock", "models.deadline":
        monkeypatch.setattr(f"gridproof.{module}.monotonic", lambda: now[0])
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=SlowPipe(b"1 2\n3 4"), isatty=lambda: False))
    _, out, _ = cli("solve", "swapgame", "-", *SLOW, "--json")
    assert json.loads(out)["status"] == "optimal"
