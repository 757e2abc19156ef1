"""The files around the tests of a Kattis problem package, in the legacy form of its format."""

import json
from pathlib import Path
from typing import Any

import tomli_w

from gridproof.io.files import make_folder, write_whole
from gridproof.io.writing import spaced
from gridproof.models.puzzle import Puzzle

SAMPLE = Path("data", "sample")
SECRET = Path("data", "secret")
_VALIDATOR = Path("output_validators", "gridproof")

_SETTINGS = """\
name: {name}
validation: custom
# Any valid answer is accepted. To accept only the best ones, add the next line.
# validator_flags: --require-optimal
"""
# Kattis's own tools take a folder for a program only if it has a script named build.
_BUILD = """\
#!/bin/sh
# There is nothing to compile, but gridproof must be installed where the judge runs.
exec gridproof --version
"""
_RUN = """\
#!/bin/sh
# The judge passes the input, the jury's answer, a folder for feedback and any flags.
exec gridproof check "$(dirname "$0")/puzzle.toml" --as kattis {flags}"$@"
"""


def _as_toml(puzzle: Puzzle) -> str:
    """TOML has no null, so a target with a gap is written as text."""
    keys: dict[str, Any] = puzzle.replace(board=None).to_dict()
    target = keys.get("target")
    if isinstance(target, tuple) and any(None in row for row in target):
        keys["target"] = spaced([["?" if tile is None else tile for tile in row] for row in target])
    return tomli_w.dumps(keys, multiline_strings=True)


def write_package(folder: Path, puzzle: Puzzle, notation: str | None) -> None:
    """All but the tests. The statement, an input validator and the submissions are for the setter to add."""
    for part in SAMPLE, SECRET, _VALIDATOR, "problem_statement", "input_validators", "submissions/accepted":
        make_folder(folder / part)
    name = json.dumps(folder.resolve().name)  # which is YAML too
    write_whole(folder / "problem.yaml", _SETTINGS.format(name=name).encode())
    write_whole(folder / _VALIDATOR / "puzzle.toml", _as_toml(puzzle).encode())
    flags = f"--notation {notation} " if notation else ""
    for script, text in ("build", _BUILD), ("run", _RUN.format(flags=flags)):
        write_whole(folder / _VALIDATOR / script, text.encode())
        (folder / _VALIDATOR / script).chmod(0o755)
