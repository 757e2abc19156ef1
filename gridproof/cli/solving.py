"""The commands that find answers."""

import json
from itertools import count as naturals
from pathlib import Path
from typing import Any

import click

from gridproof.cli.options import begin, json_option, notation_option, puzzle_and_board, shared_options
from gridproof.cli.output import Exit, conclude, note, report, say
from gridproof.io.notation import in_notation
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.problem import MoveProblem
from gridproof.models.puzzle import from_toml, presets
from gridproof.models.result import Grid
from gridproof.render import text
from gridproof.tasks import listing
from gridproof.tasks.census import census as take_census
from gridproof.tasks.solve import solve as find_answer

_by_symmetry = click.option("--up-to-symmetry", is_flag=True, help="Count rotations and reflections as one.")
_limit = click.option("--limit", type=int, metavar="N", help="Stop after this many.")


@click.command(epilog="Example: gridproof solve sansu examples/sansu.txt --backend sat")
@puzzle_and_board
@click.option("--unique", is_flag=True, help="Say whether the answer is the only one.")
@click.option("--least", is_flag=True, help="Give the lexicographically least fill.")
@click.option("--steps", is_flag=True, help="Show the board after each move.")
@click.option(
    "--output",
    type=click.Choice(["contest", "editorial", "grid"]),
    help="editorial: as the magic contest's published program prints; grid: the whole board.",
)
@notation_option
@shared_options
def solve(
    puzzle: str,
    board: Path | None,
    unique: bool,
    least: bool,
    steps: bool,
    output: str | None,
    as_json: bool,
    **given: Any,
) -> Exit:
    """Find one checked answer.

    PUZZLE is a preset or a .toml file. BOARD is a file, or - for standard input.
    """
    setting, search = begin(puzzle, board, given)
    if output == "editorial" and not setting.reading.is_contest:
        raise InputError("--output editorial is for a board in the contest layout")
    found = find_answer(setting, search, unique, least)
    result = in_notation(found, given["notation"])
    report(result, as_json, text.answer(result, setting.problem, setting.reading, output))
    if result.board and steps and isinstance(setting.problem, MoveProblem):
        (note if as_json else say)(
            "\n" + "\n".join(text.each_step(found, result.moves or [], setting.problem))
        )
    if result.board and unique and not as_json:
        say(f"\n{text.uniqueness(result)}")
    code = conclude(result)
    return Exit.UNKNOWN if result.board and unique and result.unique is None else code


@click.command(epilog="Example: gridproof count magic --size 3 --up-to-symmetry")
@puzzle_and_board
@_by_symmetry
@_limit
@shared_options
def count(
    puzzle: str, board: Path | None, up_to_symmetry: bool, limit: int | None, as_json: bool, **given: Any
) -> Exit:
    """Count the fills, or the final boards of optimal plans."""
    setting, search = begin(puzzle, board, given)
    result = listing.count(setting.problem, search, up_to_symmetry, limit)
    report(result, as_json, text.count(result))
    return conclude(result)


@click.command("list", epilog="Example: gridproof list magic --size 4 --limit 3")
@puzzle_and_board
@_by_symmetry
@_limit
@shared_options
def list_boards(
    puzzle: str, board: Path | None, up_to_symmetry: bool, limit: int | None, as_json: bool, **given: Any
) -> Exit:
    """Print what count counts, each board as it is found."""
    setting, search = begin(puzzle, board, given)
    shown, opening = naturals(), '{"boards": ['

    def show(rows: Grid) -> None:
        is_first = next(shown) == 0
        if as_json:
            click.echo(f"{opening if is_first else ', '}{json.dumps(rows)}", nl=False)
        else:
            say(f"{'' if is_first else chr(10)}{text.board(rows)}")

    result = listing.count(setting.problem, search, up_to_symmetry, limit, show)
    is_empty = next(shown) == 0
    if as_json:
        click.echo(f"{opening * is_empty}], {json.dumps(result.to_dict())[1:]}")
    elif result.count is None:
        say(f"{'' if is_empty else chr(10)}{text.no_answer(result)}")
    else:
        note(f"{result.count:,} listed")
    return conclude(result)


@click.command(epilog="Example: gridproof census shiftit --size 3")
@puzzle_and_board
@shared_options
def census(puzzle: str, board: Path | None, as_json: bool, **given: Any) -> Exit:
    """Count the boards at each distance, and show a hardest one.

    The tiles are those of BOARD or of the target, or else 1 to N on a board of --size, 3x3 by default.
    """
    setting, search = begin(puzzle, board, given, of_tiles=True)
    result = take_census(setting.problem, search)
    report(result, as_json, text.census(result))
    return conclude(result)


@click.command(epilog="Example: gridproof puzzles sansu > mine.toml")
@click.argument("name", required=False)
@json_option
def puzzles(name: str | None, as_json: bool) -> Exit:
    """List the presets, or print one as TOML to copy and change."""
    known = presets()
    if name is None:
        described = {preset: from_toml(toml).description for preset, toml in known.items()}
        width = max(map(len, described))
        say(
            json.dumps(described)
            if as_json
            else "\n".join(f"{p:<{width}}  {d}" for p, d in described.items())
        )
    elif name in known:
        say(json.dumps(from_toml(known[name]).to_dict()) if as_json else known[name].rstrip())
    else:
        raise InputError(f"unknown puzzle {clipped(name)!r}; {suggest(name, known)}")
    return Exit.ANSWER
