"""From the options of a command to keywords, and on to a problem and its search."""

import json
import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any, cast

import click

from gridproof.cli import live
from gridproof.cli.output import note
from gridproof.io.files import require_apart
from gridproof.io.instances import Instance, has_board, prepare, prepare_tiles
from gridproof.io.keywords import AnswerKeywords
from gridproof.io.overrides import overridden
from gridproof.models.errors import InputError, clipped
from gridproof.solving.search import Search


def _parameter(assignment: str) -> tuple[str, Any]:
    name, _, text = assignment.partition("=")
    try:
        return name.strip(), json.loads(f"[{text}]" if "," in text and "[" not in text else text)
    except (ValueError, RecursionError):
        raise InputError(f"--set {clipped(assignment)}: write it as modulus=4 or sums=[5,13,10]") from None


def require_files_apart() -> None:
    given = click.get_current_context().params
    read = [
        Path(given[name]) for name in ("puzzle", "target") if given.get(name) and os.path.isfile(given[name])
    ]
    require_apart(map(given.get, ["output", "html", "svg"]), [*read, *map(given.get, ["board", "file"])])


def as_keywords(given: dict[str, Any]) -> AnswerKeywords:
    require_files_apart()
    target = given["target"]
    return cast(
        AnswerKeywords,
        {
            **given,
            "params": dict(map(_parameter, given["params"])),
            "forbid": [name for names in given["forbid"] for name in names.replace(",", " ").split()],
            "target": target if target in (None, "sorted") else Path(target),
        },
    )


def begin(
    puzzle: str, board: Path | None, given: dict[str, Any], of_tiles: bool = False
) -> tuple[Instance, Search]:
    """Read the input, then start the clock. With `of_tiles`, a shape and a set of tiles are enough."""
    keywords = as_keywords(given)
    loaded = overridden(puzzle, keywords)
    if board is None and not of_tiles and not has_board(loaded):
        board = Path("-")
    is_typed = str(board) == "-" and sys.stdin and sys.stdin.isatty()
    if is_typed:
        note("Type the board, and end it with Ctrl-D.")
    with live.line.cleared(restarts=True) if is_typed else nullcontext():
        instance = (prepare_tiles if of_tiles else prepare)(loaded, board, keywords)
    if instance.warning:
        note(f"warning: {instance.warning}")
    return instance, Search.of(keywords, live.line.progress)
