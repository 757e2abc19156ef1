"""The arguments and options that commands share, and their translation into keywords."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import click

from gridproof.cli.output import note
from gridproof.io.fills import FORMATS
from gridproof.io.notation import NOTATIONS
from gridproof.models.errors import InputError, clipped
from gridproof.models.moves import KINDS
from gridproof.solvers.backends import NAMES
from gridproof.tasks.keywords import Keywords
from gridproof.tasks.overrides import overridden
from gridproof.tasks.search import Search
from gridproof.tasks.setting import Setting, has_board, prepare, prepare_tiles

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(allow_dash=True, readable=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
notation_option = click.option(
    "--notation", type=click.Choice(NOTATIONS), help="How shifts are read and written.  [default: codeforces]"
)

_SHARED = [
    click.option("--backend", type=click.Choice(NAMES), help="Who searches.  [default: auto]"),
    click.option(
        "--time-limit", type=float, metavar="SECONDS", help="Stop with the best so far.  [default: 60]"
    ),
    click.option("--workers", type=int, metavar="N", help="How many cores to use.  [default: all]"),
    click.option("--seed", type=int, metavar="N", help="Seeds every random choice.  [default: 0]"),
    click.option(
        "--effort", type=int, metavar="N", help="A limit on each search's steps, so that it repeats."
    ),
    click.option("--max-moves", type=int, metavar="K", help="Allow no plan longer than this."),
    click.option("--plain", is_flag=True, help="Use no reduction."),
    json_option,
    click.option("--size", metavar="RxC", help="The board's size; N means NxN."),
    click.option("--rule", multiple=True, metavar="TEXT", help="Add a rule. Repeatable."),
    click.option("--set", "params", multiple=True, metavar="NAME=VALUE", help="Set a parameter. Repeatable."),
    click.option("--values", metavar="TEXT", help="The values that a cell may hold."),
    click.option("--minimize", metavar="TEXT", help="The cost of a fill."),
    click.option("--moves", metavar="KIND", help=f"One of {', '.join(KINDS)}."),
    click.option("--guard", metavar="TEXT", help="A condition on the two swapped tiles, a and b."),
    click.option("--forbid", multiple=True, metavar="MOVES", help="Forbid moves, such as L1,R1. Repeatable."),
    click.option("--target", metavar="FILE", help="The board to reach, or the word 'sorted'."),
    click.option("--blank", metavar="TEXT", help="One more way to write a blank."),
    click.option("--format", type=click.Choice(FORMATS), help="How to read the board, where two forms fit."),
]


def shared_options(command: Command) -> Command:
    for option in reversed(_SHARED):
        command = option(command)
    return command


def puzzle_and_board(command: Command) -> Command:
    return click.argument("puzzle")(click.argument("board", type=FILE, required=False)(command))


def _parameter(assignment: str) -> tuple[str, Any]:
    name, _, text = assignment.partition("=")
    try:
        return name.strip(), json.loads(f"[{text}]" if "," in text and "[" not in text else text)
    except (ValueError, RecursionError):
        raise InputError(f"--set {clipped(assignment)}: write it as modulus=4 or sums=[5,13,10]") from None


def begin(
    puzzle: str, board: Path | None, given: dict[str, Any], of_tiles: bool = False
) -> tuple[Setting, Search]:
    """Read the input, then start the clock. With `of_tiles`, a shape and a set of tiles are enough."""
    target = given["target"]
    keywords = cast(
        Keywords,
        {
            **given,
            "params": dict(map(_parameter, given["params"])),
            "forbid": [name for names in given["forbid"] for name in names.replace(",", " ").split()],
            "target": target if target in (None, "sorted") else Path(target),
        },
    )
    loaded = overridden(puzzle, keywords)
    if board is None and not of_tiles and not has_board(loaded):
        board = Path("-")
        if sys.stdin and sys.stdin.isatty():
            note("Type the board, and end it with Ctrl-D.")
    return (prepare_tiles if of_tiles else prepare)(loaded, board, keywords), Search.of(keywords)
