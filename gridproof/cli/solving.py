"""The commands that find answers."""

import json
import sys
from contextlib import nullcontext
from functools import lru_cache
from itertools import starmap
from pathlib import Path
from typing import Any

import click

from gridproof.api import solving as api
from gridproof.api.keywords import CensusKeywords, Keywords, PlayKeywords, SearchKeywords
from gridproof.api.observer import observed_by
from gridproof.cli import live
from gridproof.cli.answers import AnswerPrinter
from gridproof.cli.observer import STANDARD_STREAM, InstanceWatcher
from gridproof.cli.options import as_plan, complete_preset, puzzle_and_board, with_options
from gridproof.cli.output import Exit, conclude, drawing_of, explain, note, report, say, show, write
from gridproof.io.writing import spaced
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.puzzle import from_toml
from gridproof.models.shape import Tile
from gridproof.render import text
from gridproof.results import Count
from gridproof.verify.results import Grid

_by_symmetry = click.option(
    "--up-to-symmetry",
    is_flag=True,
    help="Count answers as one under those rotations and reflections that turn every answer into an answer. "
    "Tiles are never relabelled.",
)
_limit = click.option("--limit", type=int, metavar="N", help="Stop after this many.")
_plans = click.option("--plans", is_flag=True, help="The optimal plans themselves, not their final boards.")


def _require_one_input(board: Path | None, plan: str | Path | None) -> None:
    if board == plan == STANDARD_STREAM:
        raise InputError("BOARD and MOVES cannot both be standard input")


@click.command(epilog="Example: gridproof solve sansu examples/sansu.txt --backend sat")
@puzzle_and_board
@with_options("unique", "least")
@click.option(
    "--from",
    "from_plan",
    callback=as_plan,
    metavar="MOVES",
    help="Improve on this plan, as text or a file. The answer never costs more.",
)
@with_options("steps", "explain")
@click.option(
    "--output",
    type=click.Choice(["contest", "editorial", "grid", "moves"]),
    help="editorial: as the magic contest's published program prints; grid: the whole board; "
    "moves: the swaps in place of the board.",
)
@with_options("html", "svg", "force", "notation", "stats", of=Keywords)
def solve(
    puzzle: str, board: Path | None, steps: bool, output: str | None, as_json: bool, **options: Any
) -> Exit:
    """Find one checked answer.

    PUZZLE is a preset or a .toml file. BOARD is a file, or - for standard input.
    """
    _require_one_input(board, options["from_plan"])
    printer = AnswerPrinter(as_json, output, steps)
    with observed_by(printer):
        result = api.solve(puzzle, board, **options)
    printer.print(result)
    has_uniqueness = options["unique"] and result.board is not None
    if has_uniqueness and not as_json:
        printer.print_uniqueness(result)
    explain(result, as_json)
    if result.unknowns and not as_json:
        note(", ".join(f"{letter} = {value}" for letter, value in result.unknowns.items()))
    if has_uniqueness and result.moves is not None:
        best = "shortest" if result.cost == len(result.moves) else "cheapest"
        note(f"uniqueness is of the final board of the {best} plans; several plans may reach one board")
    code = conclude(result)
    return Exit.UNKNOWN if has_uniqueness and result.unique is None else code


@click.command(epilog='Example: gridproof apply shiftit --size 3 --plan "R1 D2"')
@puzzle_and_board
@click.option(
    "--plan", required=True, callback=as_plan, metavar="MOVES", help="The moves, as text or a file."
)
@click.option("--inverse", is_flag=True, help="Give the board from which the plan leads to this one.")
@with_options("steps", "html", "svg", "force", "notation", of=PlayKeywords)
def apply(puzzle: str, board: Path | None, steps: bool, as_json: bool, **options: Any) -> Exit:
    """Play moves on a board, and print the board after them.

    With --size and no BOARD, it starts from the goal. A move that is not allowed exits with 1.
    """
    _require_one_input(board, options["plan"])
    printer = AnswerPrinter(as_json, has_steps=steps)
    with observed_by(printer):
        result = api.apply(puzzle, board, **options)
    printer.print(result)
    return conclude(result)


@click.command(epilog="Example: gridproof count magic --size 3 --up-to-symmetry")
@puzzle_and_board
@_by_symmetry
@_plans
@_limit
@with_options("scheduler", "stats", of=Keywords)
def count(puzzle: str, board: Path | None, as_json: bool, **options: Any) -> Exit:
    """Count the fills, or the final boards of optimal plans.

    For a move puzzle several plans may reach one board, and --plans counts those instead.
    """
    result = api.count(puzzle, board, **options)
    report(result, as_json, text.count(result))
    return conclude(result)


@lru_cache(2**16)  # the boards of a long list have few different rows
def _row_as_text(*row: Tile) -> str:
    return spaced([row])


def _as_text(rows: Grid) -> str:
    return "\n".join(starmap(_row_as_text, rows))


class _ListPrinter(InstanceWatcher):
    """Prints boards or plans as they are found. In JSON they open an object, which ends with the count."""

    def __init__(self, as_json: bool, has_plans: bool) -> None:
        self._as_json = as_json
        self._has_plans = has_plans
        self._opening = '{"boards": [], "plans": [' if has_plans else '{"boards": ['
        self._has_begun = False
        self._waiting: list[Any] = []

    def add(self, found: list[Any]) -> None:
        self._waiting.append(found)
        if not self.progress().has_more:
            self._flush()

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        if not waiting:
            return
        if self._as_json:
            before = ", " if self._has_begun else self._opening
            write(before + ", ".join(map(json.dumps, waiting)), nl=False)
        elif self._has_plans:
            say("\n".join(map(" ".join, waiting)))
        else:
            show([self._gap() + "\n\n".join(map(_as_text, waiting))], drawing_of(waiting, self.layout))
        self._has_begun = True

    def _gap(self) -> str:
        return "\n" if self._has_begun else ""

    def finish(self, result: Count) -> None:
        self._flush()
        if self._as_json:
            before = "" if self._has_begun else self._opening
            rest = result.to_dict() if self._has_plans else {**result.to_dict(), "plans": None}
            write(f"{before}], {json.dumps(rest).removeprefix('{')}")
        elif result.count is None:
            say(self._gap() + text.no_answer(result))
        else:
            note(f"{result.count:,} listed")


@click.command("list", epilog="Example: gridproof list magic --size 4 --limit 3")
@puzzle_and_board
@_by_symmetry
@_plans
@_limit
@with_options("notation", "stats", of=Keywords)
def list_boards(puzzle: str, board: Path | None, as_json: bool, **options: Any) -> Exit:
    """Print the fills, or the final boards of optimal plans, as they are found.

    With --plans it prints the optimal plans, one on each line.
    """
    printer = _ListPrinter(as_json, options["plans"])
    # The live line would erase a line of JSON that is still being written.
    with observed_by(printer), live.line.cleared() if as_json and sys.stdout.isatty() else nullcontext():
        result = api.count(puzzle, board, each=printer.add, **options)
    printer.finish(result)
    return conclude(result)


@click.command(epilog="Example: gridproof candidates magic --size 3")
@puzzle_and_board
@with_options("stats", of=SearchKeywords)
def candidates(puzzle: str, board: Path | None, as_json: bool, **options: Any) -> Exit:
    """Show the values that each cell has in some fill.

    Every fill counts, whatever its cost.
    """
    result = api.candidates(puzzle, board, **options)
    report(result, as_json, text.candidates(result))
    return conclude(result)


@click.command(epilog="Example: gridproof census shiftit --size 3")
@puzzle_and_board
@with_options("svg", "force", of=CensusKeywords)
def census(puzzle: str, board: Path | None, as_json: bool, **options: Any) -> Exit:
    """Count the boards at each distance, and show a hardest one.

    The tiles are those of BOARD or of the target, or else 1 to N on a board of --size, 3x3 by default.
    """
    printer = AnswerPrinter(as_json)
    with observed_by(printer):
        result = api.census(puzzle, board, **options)
    printer.print_census(result)
    return conclude(result)


@click.command(epilog="Example: gridproof puzzles sansu > mine.toml")
@click.argument("name", required=False, shell_complete=complete_preset)
@with_options("json")
def puzzles(name: str | None, as_json: bool) -> Exit:
    """List the presets, or print one as TOML to copy and change."""
    known = api.puzzles()
    if name is None:
        described = {preset: from_toml(toml).description for preset, toml in known.items()}
        width = max(map(len, described))
        lines = [f"{preset:<{width}}  {description}" for preset, description in described.items()]
        say(json.dumps(described) if as_json else "\n".join(lines))
    elif name in known:
        say(json.dumps(from_toml(known[name]).to_dict()) if as_json else known[name].rstrip())
    else:
        raise InputError(f"unknown puzzle {clipped(name)!r}; {suggest(name, known)}")
    return Exit.ANSWER
