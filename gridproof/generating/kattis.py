"""The files around the tests of a Kattis problem package, in the legacy form of its format."""

import json
import re
from pathlib import Path
from typing import Any

import tomli_w

from gridproof.io.answers import FEW_CELLS
from gridproof.io.instances import Instance
from gridproof.io.outputs import make_folder, write_whole
from gridproof.io.writing import spaced
from gridproof.models.errors import InputError
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.puzzle import Puzzle

SAMPLE = Path("data", "sample")
SECRET = Path("data", "secret")
_VALIDATOR = Path("output_validators", "gridproof")

_SETTINGS = """\
name: {name}
validation: custom
"""
_ASKS_FOR_SWAPS = """\
# The statement must ask for the number of swaps and then the swaps, as the sample shows.
# On a board of this size, a final board alone cannot always be judged.
"""
_OFFERS_OPTIMUM = """\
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


def require_short_name(folder: Path) -> None:
    """The folder's name is the problem's, for which the format allows few characters."""
    name = folder.resolve().name
    if not re.fullmatch(r"[a-z0-9]+", name):
        example = re.sub(r"[^a-z0-9]", "", name.lower()) or "puzzle"
        raise InputError(f"{folder}: a Kattis folder's name must be of a-z and 0-9 alone, such as {example}")


def asks_for_swaps(problem: Problem) -> bool:
    """Whether the answers of a package list swaps, where `solve` would print the final board."""
    return isinstance(problem, MoveProblem) and problem.answers_with_board and problem.shape.size > FEW_CELLS


def write_settings(folder: Path, problem: Problem, are_optimal: bool) -> None:
    """The optimum is offered only if all answers `are_optimal`, or the package would reject its own."""
    settings = _SETTINGS.format(name=json.dumps(folder.resolve().name))  # which is YAML too
    if asks_for_swaps(problem):
        settings += _ASKS_FOR_SWAPS
    if are_optimal:
        settings += _OFFERS_OPTIMUM
    write_whole(folder / "problem.yaml", settings.encode())


def write_package(folder: Path, instance: Instance, notation: str | None) -> None:
    """All but the tests. The statement, an input validator and the submissions are for the setter to add."""
    puzzle = instance.puzzle
    for part in SAMPLE, SECRET, _VALIDATOR, "problem_statement", "input_validators", "submissions/accepted":
        make_folder(folder / part)
    write_settings(folder, instance.problem, are_optimal=False)
    write_whole(folder / _VALIDATOR / "puzzle.toml", _as_toml(puzzle).encode())
    flags = f"--notation {notation} " if notation else ""
    for script, text in ("build", _BUILD), ("run", _RUN.format(flags=flags)):
        write_whole(folder / _VALIDATOR / script, text.encode())
        (folder / _VALIDATOR / script).chmod(0o755)
