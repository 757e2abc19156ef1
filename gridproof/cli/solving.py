"""The commands that find answers."""

import json
import sys
from contextlib import nullcontext
from itertools import count as naturals
from pathlib import Path
from typing import Any

import click

from gridproof.api.pictures import Pictures
from gridproof.cli import live
from gridproof.cli.answers import announce, give_answer
from gridproof.cli.options import (
    complete_preset,
    html_option,
    json_option,
    least_option,
    notation_option,
    puzzle_and_board,
    scheduler_option,
    shared_options,
    svg_option,
    unique_option,
)
from gridproof.cli.output import Exit, conclude, note, report, say, show, write
from gridproof.cli.reading import begin
from gridproof.counting import listing
from gridproof.counting.census import census as take_census
from gridproof.io.writing import spaced
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.puzzle import from_toml, presets
from gridproof.render import text
from gridproof.solving.solve import solve as find_answer
from gridproof.verify.results import Grid

_by_symmetry = click.option("--up-to-symmetry", is_flag=True, help="Count rotations and reflections as one.")
_limit = click.option("--limit", type=int, metavar="N", help="Stop after this many.")


@click.command(epilog="Example: gridproof solve sansu examples/sansu.txt --backend sat")
@puzzle_and_board
@unique_option
@least_option
@click.option("--steps", is_flag=True, help="Show the board after each move.")
@click.option(
    "--output",
    type=click.Choice(["contest", "editorial", "grid"]),
    help="editorial: as the magic contest's published program prints; grid: the whole board.",
)
@html_option
@svg_option
@notation_option
@shared_options
def solve(
    puzzle: str,
    board: Path | None,
    unique: bool,
    least: bool,
    steps: bool,
    output: str | None,
    html: Path | None,
    svg: Path | None,
    as_json: bool,
    **given: Any,
) -> Exit:
    """Find one checked answer.

    PUZZLE is a preset or a .toml file. BOARD is a file, or - for standard input.
    """
    pictures, (instance, search) = Pictures(html, svg), begin(puzzle, board, given)
    if output == "editorial" and not instance.reading.is_contest:
        raise InputError("--output editorial is for a board in the contest layout")
    pictures.require_room(instance)
    result = find_answer(instance, search, unique, least)
    give_answer(instance, result, pictures, as_json, given["notation"], output, steps)
    if result.board and unique and not as_json:
        second = result.second
        show(
            lambda: [f"\n{text.uniqueness(result)}"],
            (lambda t: t.grids([second], "not unique; another is")) if second else None,
        )
    code = conclude(result)
    return Exit.UNKNOWN if result.board and unique and result.unique is None else code


@click.command(epilog="Example: gridproof count magic --size 3 --up-to-symmetry")
@puzzle_and_board
@_by_symmetry
@_limit
@scheduler_option
@shared_options
def count(
    puzzle: str,
    board: Path | None,
    up_to_symmetry: bool,
    limit: int | None,
    scheduler: str | None,
    as_json: bool,
    **given: Any,
) -> Exit:
    """Count the fills, or the final boards of optimal plans."""
    instance, search = begin(puzzle, board, given)
    if scheduler is None:
        result = listing.count(instance.problem, search, up_to_symmetry, limit)
    else:
        from gridproof.counting import parts

        result = parts.count(instance.problem, search, up_to_symmetry, limit, scheduler)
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
    instance, search = begin(puzzle, board, given)
    shown, opening = naturals(), '{"boards": ['

    def each(rows: Grid) -> None:
        is_first = next(shown) == 0
        if as_json:
            write(f"{opening if is_first else ', '}{json.dumps(rows)}", nl=False)
        else:
            show(lambda: [f"{'' if is_first else chr(10)}{spaced(rows)}"], lambda t: t.grids([rows]))

    # The live line would erase a line of JSON that is still being written.
    with live.line.cleared() if as_json and sys.stdout.isatty() else nullcontext():
        result = listing.count(instance.problem, search, up_to_symmetry, limit, each)
    is_empty = next(shown) == 0
    if as_json:
        write(f"{opening * is_empty}], {json.dumps(result.to_dict())[1:]}")
    elif result.count is None:
        say(f"{'' if is_empty else chr(10)}{text.no_answer(result)}")
    else:
        note(f"{result.count:,} listed")
    return conclude(result)


@click.command(epilog="Example: gridproof census shiftit --size 3")
@puzzle_and_board
@svg_option
@shared_options
def census(puzzle: str, board: Path | None, svg: Path | None, as_json: bool, **given: Any) -> Exit:
    """Count the boards at each distance, and show a hardest one.

    The tiles are those of BOARD or of the target, or else 1 to N on a board of --size, 3x3 by default.
    """
    pictures, (instance, search) = Pictures(svg=svg), begin(puzzle, board, given, of_tiles=True)
    result = take_census(instance.problem, search)
    report(result, as_json, text.census(result), (lambda t: t.census(result)) if result.distances else None)
    announce(pictures.write_census(result))
    return conclude(result)


@click.command(epilog="Example: gridproof puzzles sansu > mine.toml")
@click.argument("name", required=False, shell_complete=complete_preset)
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
