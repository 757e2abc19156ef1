"""The commands that give reasons to believe an answer."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import click

from gridproof.api import proving as api
from gridproof.api.keywords import CrosscheckKeywords, Keywords
from gridproof.api.observer import observed_by
from gridproof.api.request import inputs_of
from gridproof.cli.answers import AnswerPrinter
from gridproof.cli.observer import STANDARD_STREAM
from gridproof.cli.options import FILE, puzzle_and_board, with_options
from gridproof.cli.output import Exit, conclude, explain, note, report, say
from gridproof.io.outputs import require_apart, require_replaceable, write_whole
from gridproof.models.errors import InputError, counted
from gridproof.render import text

_MODEL_SUFFIXES = ".cnf", ".dimacs", ".pbtxt", ".textproto", ".cpsat"
_NAMED_BY_SUFFIX = {".wcnf": "wcnf", ".mzn": "minizinc"}


@click.command(epilog="Example: gridproof prove sansu examples/sansu.txt -o sansu.zip")
@puzzle_and_board
@click.option(
    "-o", "--output", type=FILE, required=True, metavar="FILE", help="Where to write the certificate."
)
@click.option("--unique", is_flag=True, help="Certify that no other fill, or final board, is as good.")
@click.option("--count", is_flag=True, help="Certify the number of fills, or of optimal final boards.")
@click.option("--census", is_flag=True, help="Certify the number of boards at each distance.")
@click.option("--at-least", type=int, metavar="K", help="Certify that no answer costs less than this.")
@with_options("evidence", "explain", "html", "svg", "force", "stats", of=Keywords)
def prove(puzzle: str, board: Path | None, output: Path, as_json: bool, **options: Any) -> Exit:
    """Solve, and write a certificate that anyone can check."""
    if output == STANDARD_STREAM:
        raise InputError("a certificate is a zip file, so -o needs a file's name")
    printer = AnswerPrinter(as_json)
    with observed_by(printer):
        result = api.prove(puzzle, board, output=output, **options)
    is_open = result.status == "unknown" and result.certificate is None
    if options["census"]:
        printer.print_census(result)
    elif as_json:
        printer.print(result)
    elif result.count is not None:
        say(str(result.count))
    else:
        printer.print(replace(result, board=None, moves=None) if is_open else result)
        if result.unique is not None:
            printer.print_uniqueness(result)
    explain(result, as_json)
    if result.certificate:
        note(f"wrote {output}" + ("" if result.standalone else ", which needs the full `gridproof verify`"))
    else:
        note("no certificate was written" + ("" if is_open else f": {result.reason}"))
    code = conclude(result if is_open or result.certificate else replace(result, reason=None))
    return code if is_open or result.certificate else Exit.REFUSED


@click.command(epilog="Example: gridproof crosscheck sansu --random 20")
@puzzle_and_board
@click.option("--random", type=int, metavar="N", help="Try this many seeded boards.")
@click.option("--all", is_flag=True, help="Try every board, up to tiles that nothing tells apart.")
@with_options(of=CrosscheckKeywords)
def crosscheck(puzzle: str, board: Path | None, as_json: bool, **options: Any) -> Exit:
    """Run every able back end, and compare what they say.

    With --random or --all, BOARD or --size (3x3 by default) gives the shape and the tiles.
    The time limit is for each board.
    """
    result = api.crosscheck(puzzle, board, **options)
    report(result, as_json, text.crosscheck(result), lambda terminal: terminal.crosscheck(result))
    if result.argued:  # the table credits a back end with each answer of its run
        boards = counted(result.argued, "board")
        note(f"on {boards} a shared argument answered for the back ends; only a plain run searches there")
    if result.disagreements:
        return Exit.CHECK_FAILED
    return Exit.ANSWER if result.agree else Exit.UNKNOWN


@click.command(epilog="Example: gridproof export sansu examples/sansu.txt -o sansu.cnf")
@puzzle_and_board
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Where to write.  [default: standard output]")
@click.option(
    "--to",
    type=click.Choice(["dimacs", "wcnf", "cpsat", "minizinc"]),
    help="The model.  [default: that of -o or --backend, else dimacs]",
)
@click.option("--max-cost", type=int, metavar="K", help="Ask for a fill or a plan that costs at most this.")
@click.option("--min-value", type=int, metavar="K", help="With maximize: ask for a fill worth at least this.")
@with_options("force", of=Keywords)
def export(
    puzzle: str, board: Path | None, output: Path | None, force: bool, as_json: bool, **options: Any
) -> Exit:
    """Write the model for a SAT, MaxSAT, CP-SAT or MiniZinc solver.

    A move puzzle's horizon is --max-moves, or else its optimum.
    """
    file = None if output == STANDARD_STREAM else output
    if file:
        require_apart([file], inputs_of(puzzle, board, cast(Keywords, options)))
        require_replaceable(file, [*_MODEL_SUFFIXES, *_NAMED_BY_SUFFIX], force)
        options["to"] = options["to"] or _NAMED_BY_SUFFIX.get(file.suffix.lower())
    model = api.export(puzzle, board, **options)
    if file:
        write_whole(file, model.encode())
        note(f"wrote {file}")
    if as_json:
        say(json.dumps({"model": model}))
    elif not file:
        say(model.rstrip("\n"))
    return Exit.ANSWER
