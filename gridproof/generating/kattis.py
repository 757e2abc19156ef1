"""The files around the tests of a Kattis problem package, in the legacy form of its format."""

import json
import re
from pathlib import Path

from gridproof.generating import validator
from gridproof.io.instances import Instance
from gridproof.io.outputs import make_folder, write_whole
from gridproof.models.errors import InputError
from gridproof.models.problem import MoveProblem, Problem
from gridproof.verify.bundle import with_checker

SAMPLE = Path("data", "sample")
SECRET = Path("data", "secret")
_VALIDATOR = Path("output_validators", "gridproof")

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
# There is nothing to compile, but the judge needs Python 3.10 or later.
exec python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'
"""
_RUN = """\
#!/bin/sh
# The judge passes the input, the jury's answer, a folder for feedback and any flags.
exec python3 -I -S "$(dirname "$0")/validate.py" "$@"
"""


def require_short_name(folder: Path) -> None:
    """The folder's name is the problem's, for which the format allows few characters."""
    name = folder.resolve().name
    if not re.fullmatch(r"[a-z0-9]+", name):
        example = re.sub(r"[^a-z0-9]", "", name.lower()) or "puzzle"
        raise InputError(f"{folder}: a Kattis folder's name must be of a-z and 0-9 alone, such as {example}")


def asks_for_swaps(problem: Problem) -> bool:
    """Whether the answers of a package list swaps, where `solve` would print the final board."""
    shows_board = isinstance(problem, MoveProblem) and problem.answers_with_board
    return shows_board and problem.shape.size > validator.FEW_CELLS


def write_settings(folder: Path, problem: Problem, are_optimal: bool) -> None:
    """The optimum is offered only if all answers `are_optimal`, or the package would reject its own."""
    name = json.dumps(folder.resolve().name)  # which is YAML too
    settings = f"name: {name}\nvalidation: custom\n"
    if asks_for_swaps(problem):
        settings += _ASKS_FOR_SWAPS
    if are_optimal:
        settings += _OFFERS_OPTIMUM
    write_whole(folder / "problem.yaml", settings.encode())


def write_package(folder: Path, instance: Instance, notation: str | None) -> None:
    """All but the tests. The statement, an input validator and the submissions are for the setter to add."""
    puzzle, problem = instance.puzzle, instance.problem
    for part in SAMPLE, SECRET, _VALIDATOR, "problem_statement", "input_validators", "submissions/accepted":
        make_folder(folder / part)
    write_settings(folder, problem, are_optimal=False)
    settings = {
        "puzzle": puzzle.replace(board=None).to_dict(),
        "notation": notation,
        "has_text": bool(problem.labels),
        "is_packed": instance.reading.is_packed,
        "shows_board": isinstance(problem, MoveProblem) and problem.answers_with_board,
    }
    write_whole(folder / _VALIDATOR / "puzzle.json", json.dumps(settings, indent=1).encode())
    write_whole(folder / _VALIDATOR / "validate.py", with_checker(Path(validator.__file__)).encode())
    for script, text in ("build", _BUILD), ("run", _RUN):
        write_whole(folder / _VALIDATOR / script, text.encode())
        (folder / _VALIDATOR / script).chmod(0o755)
