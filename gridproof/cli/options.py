"""The arguments and options that commands share. Each becomes the keyword that the verbs take."""

import ast
import json
import os
import re
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from warnings import catch_warnings

import click
from click.shell_completion import CompletionItem

from gridproof.api.keywords import BACKENDS
from gridproof.api.settings import names_to_leave_out
from gridproof.io.fills import FORMATS
from gridproof.io.notation import NOTATIONS
from gridproof.models.errors import InputError, clipped
from gridproof.models.kinds import KINDS, is_expression
from gridproof.models.puzzle import from_toml, presets
from gridproof.verify.results import CHECKABLE

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(allow_dash=True, readable=False, path_type=Path)
FOLDER = click.Path(file_okay=False, readable=False, path_type=Path)


def _literal(text: str) -> Any:
    """The value that the text has in JSON, TOML or Python, or else None."""
    readers = json.loads, lambda text: tomllib.loads(f"value = {text}")["value"], ast.literal_eval
    for read in readers:
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            catch_warnings(action="ignore"),
        ):
            return read(text)
    return None


def _parameter(assignment: str, flag: str = "--set") -> tuple[str, Any]:
    """What is no number, list or table is a text, unless it looks like one of those with a slip."""
    name, _, text = assignment.partition("=")
    if text.startswith("@") and len(text) > 1:
        return name.strip(), Path(text[1:]).expanduser()
    bare = text.strip()
    opens_as_code = bare.startswith(("[", "{", "(", '"', "'"))
    if "\n" in text and not opens_as_code:
        return name.strip(), text
    value = _literal(bare)
    if value is None and "," in bare and not opens_as_code:
        words = [word.strip() for word in bare.split(",")]
        if all(word[:1].isalpha() for word in words):
            value = words
    elif value is None and not opens_as_code and not re.fullmatch(r"[-+\d\s.]*", bare):
        value = bare
    if value is None:
        forms = "modulus=4, sums=[5,13,10], word=ABC, totals={a=3,b=8} or cages=@FILE"
        raise InputError(f"{flag} {clipped(assignment)}: write it as {forms}")
    return name.strip(), value


def _as_params(context: click.Context, option: click.Parameter, assignments: Sequence[str]) -> dict[str, Any]:
    return dict(map(_parameter, assignments))


def as_choices(context: click.Context, option: click.Parameter, lists: Sequence[str]) -> dict[str, Any]:
    """The values of `--vary` are read as the list that `--set` would make of them."""
    choices = {}
    for text in lists:
        name, values = _parameter(text, "--vary")
        if name in choices:
            raise InputError(f"--vary {clipped(name)} stands twice; give all its values at once")
        choices[name] = values
    return choices


def _as_parameters(context: click.Context, option: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    parameters = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--cpsat {clipped(pair)}: write it as linearization_level=0")
        parameters[key.strip()] = value
    return parameters


def _complete_left_out(context: click.Context, option: click.Parameter, begun: str) -> list[str]:
    return [name for name in names_to_leave_out() if name.startswith(begun)]


def _as_moves(context: click.Context, option: click.Parameter, lists: Sequence[str]) -> list[str]:
    return [name for names in lists for name in names.replace(",", " ").split()]


def _as_kinds(context: click.Context, option: click.Parameter, kinds: str | None) -> list[str] | str | None:
    if kinds is None or is_expression(kinds):
        return kinds
    return kinds.replace(",", " ").split() or [kinds]


def as_plan(context: click.Context, option: click.Parameter, plan: str | None) -> str | Path | None:
    """MOVES is the name of a file if there is such a file, and else the moves themselves."""
    if plan == "-" or (plan and os.path.exists(plan)):
        return Path(plan)
    return plan


def _as_target(context: click.Context, option: click.Parameter, target: str | None) -> str | Path | None:
    return target if target is None or target == "sorted" else Path(target)


def _complete_kind(context: click.Context, option: click.Parameter, begun: str) -> list[str]:
    earlier, comma, last = begun.rpartition(",")
    return [earlier + comma + kind for kind in KINDS if kind.startswith(last)]


# Those that a command asks for by name.
_NAMED = {
    "json": click.option("--json", "as_json", is_flag=True, help="Print one JSON object."),
    "notation": click.option(
        "--notation",
        type=click.Choice(NOTATIONS),
        help="How shifts are read and written.  [default: codeforces]",
    ),
    "evidence": click.option(
        "--evidence", type=click.Choice(CHECKABLE), help="Insist on this kind of evidence."
    ),
    "unique": click.option(
        "--unique",
        is_flag=True,
        help="Say whether the fill, or the final board of the optimal plans, is the only one.",
    ),
    "explain": click.option("--explain", is_flag=True, help="Give the argument in words."),
    "stats": click.option("--stats", is_flag=True, help="Show a table of every solver call."),
    "least": click.option("--least", is_flag=True, help="Give the lexicographically least fill."),
    "steps": click.option("--steps", is_flag=True, help="Show the board after each move."),
    "html": click.option("--html", type=FILE, metavar="FILE", help="Write a page that plays the answer."),
    "svg": click.option("--svg", type=FILE, metavar="FILE", help="Write a picture."),
    "force": click.option("--force", is_flag=True, help="Let an output replace a file of another kind."),
    "scheduler": click.option("--scheduler", metavar="ADDRESS", help="Send the work to this Dask cluster."),
}
# Those that a command has if they are keywords of its verb, in the order of its help.
_SHARED = {
    "backend": click.option("--backend", type=click.Choice(BACKENDS), help="Who searches.  [default: auto]"),
    "time_limit": click.option(
        "--time-limit", type=float, metavar="SECONDS", help="Stop with the best so far.  [default: 60]"
    ),
    "memory_limit": click.option(
        "--memory-limit", type=float, metavar="GB", help="For all processes together.  [default: 4]"
    ),
    "workers": click.option(
        "--workers", type=int, metavar="N", help="How many cores to use.  [default: all]"
    ),
    "seed": click.option("--seed", type=int, metavar="N", help="Seeds every random choice.  [default: 0]"),
    "effort": click.option(
        "--effort", type=int, metavar="N", help="A limit on each engine's steps, so that a run repeats."
    ),
    "max_moves": click.option("--max-moves", type=int, metavar="K", help="Allow no plan longer than this."),
    "plain": click.option("--plain", is_flag=True, help="Use no reduction."),
    "without": click.option(
        "--without",
        multiple=True,
        metavar="NAME",
        shell_complete=_complete_left_out,
        help="Leave out a reduction or an engine. Repeatable.",
    ),
    "sat_solver": click.option(
        "--sat-solver", metavar="NAME", help="A solver of PySAT, or a program that reads DIMACS."
    ),
    "cpsat": click.option(
        "--cpsat",
        multiple=True,
        callback=_as_parameters,
        metavar="KEY=VALUE",
        help="Set a parameter of CP-SAT. Repeatable.",
    ),
    "size": click.option("--size", metavar="RxC", help="The board's size; N means NxN."),
    "rule": click.option("--rule", multiple=True, metavar="TEXT", help="Add a rule. Repeatable."),
    "params": click.option(
        "--set",
        "params",
        multiple=True,
        callback=_as_params,
        metavar="NAME=VALUE",
        help="Set a parameter; NAME=@FILE reads a board. Repeatable.",
    ),
    "holes": click.option(
        "--holes", metavar="MARK", help="The mark of a cell that is not part of the board."
    ),
    "values": click.option("--values", metavar="TEXT", help="The values that a cell may hold."),
    "minimize": click.option("--minimize", metavar="TEXT", help="The cost of a fill."),
    "maximize": click.option(
        "--maximize", metavar="TEXT", help="The value of a fill, to be made as great as it can."
    ),
    "moves": click.option(
        "--moves",
        metavar="KINDS",
        callback=_as_kinds,
        shell_complete=_complete_kind,
        help=f"One of {', '.join(KINDS)}; several, as in shift,swap; or an expression in [ ].",
    ),
    "inverses": click.option(
        "--inverses", is_flag=True, default=None, help="Give each move F of a table an inverse F'."
    ),
    "guard": click.option(
        "--guard", metavar="TEXT", help="A condition on a move, in moved, move, and for two tiles a and b."
    ),
    "move_cost": click.option(
        "--move-cost", metavar="TEXT", help="What a move costs, in the same names.  [default: 1]"
    ),
    "always": click.option(
        "--always", multiple=True, metavar="TEXT", help="Add a rule that holds after every move. Repeatable."
    ),
    "forbid": click.option(
        "--forbid",
        multiple=True,
        callback=_as_moves,
        metavar="MOVES",
        help="Forbid moves, such as L1,R1, or all that change a cell, such as r2c2. Repeatable.",
    ),
    "target": click.option(
        "--target", callback=_as_target, metavar="FILE", help="The board to reach, or the word 'sorted'."
    ),
    "blank": click.option("--blank", metavar="TEXT", help="One more way to write a blank."),
    "format": click.option(
        "--format", type=click.Choice(FORMATS), help="How to read the board, where two forms fit."
    ),
}


def with_options(*names: str, of: Any = None) -> Callable[[Command], Command]:
    """Give a command these options. With the keywords `of` its verb, `--json` and the shared ones follow."""
    if of:
        names += "json", *(name for name in _SHARED if name in of.__optional_keys__)

    def decorate(command: Command) -> Command:
        for name in reversed(names):
            option = _NAMED.get(name) or _SHARED[name]
            command = option(command)
        return command

    return decorate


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
    """Give a command the arguments PUZZLE and [BOARD]."""
    return puzzle_argument(click.argument("board", type=FILE, required=False)(command))
