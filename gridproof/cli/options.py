"""The arguments and options that commands share, and their translation into keywords."""

import json
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar, cast

import click
from click.shell_completion import CompletionItem

from gridproof.cli import live
from gridproof.cli.output import note
from gridproof.io.fills import FORMATS
from gridproof.io.notation import NOTATIONS
from gridproof.models.errors import InputError, clipped
from gridproof.models.findings import CHECKABLE
from gridproof.models.moves import KINDS
from gridproof.models.puzzle import from_toml, presets
from gridproof.solvers.backends import NAMES
from gridproof.tasks.keywords import AnswerKeywords
from gridproof.tasks.overrides import overridden
from gridproof.tasks.search import Search
from gridproof.tasks.setting import Setting, has_board, prepare, prepare_tiles

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(allow_dash=True, readable=False, path_type=Path)
FOLDER = click.Path(file_okay=False, readable=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
notation_option = click.option(
    "--notation", type=click.Choice(NOTATIONS), help="How shifts are read and written.  [default: codeforces]"
)
evidence_option = click.option(
    "--evidence", type=click.Choice(CHECKABLE), help="Insist on this kind of evidence."
)
unique_option = click.option("--unique", is_flag=True, help="Say whether the answer is the only one.")
least_option = click.option("--least", is_flag=True, help="Give the lexicographically least fill.")
html_option = click.option("--html", type=FILE, metavar="FILE", help="Write a page that plays the answer.")
svg_option = click.option("--svg", type=FILE, metavar="FILE", help="Write a picture.")
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Send the work to this Dask cluster.")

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
    click.option(
        "--moves",
        metavar="KIND",
        shell_complete=lambda _, __, begun: [k for k in KINDS if k.startswith(begun)],
        help=f"One of {', '.join(KINDS)}.",
    ),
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


def complete_preset(context: click.Context, parameter: click.Parameter, begun: str) -> list[CompletionItem]:
    """The presets that begin so, or else files."""
    found = [
        CompletionItem(name, help=from_toml(toml).description)
        for name, toml in presets().items()
        if name.startswith(begun)
    ]
    return found or [CompletionItem(begun, type="file")]


puzzle_argument = click.argument("puzzle", shell_complete=complete_preset)


def puzzle_and_board(command: Command) -> Command:
    return puzzle_argument(click.argument("board", type=FILE, required=False)(command))


def _parameter(assignment: str) -> tuple[str, Any]:
    name, _, text = assignment.partition("=")
    try:
        return name.strip(), json.loads(f"[{text}]" if "," in text and "[" not in text else text)
    except (ValueError, RecursionError):
        raise InputError(f"--set {clipped(assignment)}: write it as modulus=4 or sums=[5,13,10]") from None


def as_keywords(given: dict[str, Any]) -> AnswerKeywords:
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
) -> tuple[Setting, Search]:
    """Read the input, then start the clock. With `of_tiles`, a shape and a set of tiles are enough."""
    keywords = as_keywords(given)
    loaded = overridden(puzzle, keywords)
    if board is None and not of_tiles and not has_board(loaded):
        board = Path("-")
    is_typed = str(board) == "-" and sys.stdin and sys.stdin.isatty()
    if is_typed:
        note("Type the board, and end it with Ctrl-D.")
    with live.line.cleared(restarts=True) if is_typed else nullcontext():
        setting = (prepare_tiles if of_tiles else prepare)(loaded, board, keywords)
    if setting.warning:
        note(f"warning: {setting.warning}")
    return setting, Search.of(keywords, live.line.progress)
