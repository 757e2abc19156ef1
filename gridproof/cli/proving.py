"""The commands that give reasons to believe an answer. Each imports its task, to keep the others quick."""

import json
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from gridproof.api.pictures import Pictures, instance_of
from gridproof.cli import live
from gridproof.cli.answers import announce, give_answer
from gridproof.cli.options import (
    FILE,
    evidence_option,
    html_option,
    json_option,
    notation_option,
    puzzle_and_board,
    puzzle_argument,
    shared_options,
    svg_option,
)
from gridproof.cli.output import Exit, conclude, note, report, say
from gridproof.cli.reading import begin, require_files_apart
from gridproof.io.files import require_writable, write_whole
from gridproof.models.errors import InputError
from gridproof.render import text


@click.command(epilog="Example: gridproof prove sansu examples/sansu.txt -o sansu.zip")
@puzzle_and_board
@click.option(
    "-o", "--output", type=FILE, required=True, metavar="FILE", help="Where to write the certificate."
)
@evidence_option
@html_option
@svg_option
@shared_options
def prove(
    puzzle: str,
    board: Path | None,
    output: Path,
    evidence: str | None,
    html: Path | None,
    svg: Path | None,
    as_json: bool,
    **given: Any,
) -> Exit:
    """Solve, and write a certificate that anyone can check."""
    from gridproof.proving.certify import prove as certify

    if str(output) == "-":
        raise InputError("a certificate is a zip file, so -o needs a file's name")
    pictures, (instance, search) = Pictures(html, svg), begin(puzzle, board, given)
    pictures.require_room(instance)
    result = certify(instance, search, output, evidence)
    is_proved = result.status != "unknown"
    give_answer(
        instance,
        result if is_proved or as_json else replace(result, board=None, moves=None),
        pictures,
        as_json,
    )
    note(f"wrote {output}" if is_proved else "no certificate was written")
    return conclude(result)


@click.command(epilog="Example: gridproof verify sansu.zip")
@click.argument("file", type=FILE)
@html_option
@svg_option
@json_option
def verify(file: Path, html: Path | None, svg: Path | None, as_json: bool) -> Exit:
    """Check a certificate, and show what it proves."""
    from gridproof.proving.verify import verify as check_certificate

    require_files_apart()
    pictures, result = Pictures(html, svg), check_certificate(file)
    if result.verified and (html or svg):
        announce(pictures.write(instance_of(result), result))
    report(result, as_json, text.verification(result))
    return Exit.ANSWER if result.verified else Exit.REFUSED


@click.command(epilog="Example: gridproof check shiftit examples/shiftit.txt answer.txt")
@puzzle_argument
@click.argument("board", type=FILE)
@click.argument("answer", type=FILE)
@click.option("--require-optimal", is_flag=True, help="Reject an answer that can be bettered.")
@notation_option
@shared_options
def check(puzzle: str, board: Path, answer: Path, require_optimal: bool, as_json: bool, **given: Any) -> Exit:
    """Judge someone else's answer: invalid, valid or optimal."""
    from gridproof.proving.judge import check as judge

    if str(board) == str(answer) == "-":
        raise InputError("BOARD and ANSWER cannot both be standard input")
    instance, search = begin(puzzle, board, given)
    with live.line.cleared() if str(answer) == "-" and sys.stdin and sys.stdin.isatty() else nullcontext():
        result = judge(instance, search, answer, require_optimal, given["notation"])
    report(result, as_json, text.judgement(result))
    return Exit.of(result.verdict)


@click.command(epilog="Example: gridproof crosscheck sansu --random 20")
@puzzle_and_board
@click.option("--random", type=int, metavar="N", help="Try this many seeded boards.")
@click.option("--all", "every", is_flag=True, help="Try every board, up to tiles that nothing tells apart.")
@shared_options
def crosscheck(
    puzzle: str, board: Path | None, random: int | None, every: bool, as_json: bool, **given: Any
) -> Exit:
    """Run every able back end, and compare what they say.

    With --random or --all, BOARD or --size (3x3 by default) gives the shape and the tiles.
    The time limit is for each board.
    """
    from gridproof.proving.crosscheck import crosscheck as compare_backends

    result = compare_backends(
        *begin(puzzle, board, given, of_tiles=every or random is not None), random, every
    )
    report(result, as_json, text.crosscheck(result), lambda terminal: terminal.crosscheck(result))
    return Exit.CHECK_FAILED if not result.agree else Exit.ANSWER if result.compared else Exit.UNKNOWN


@click.command(epilog="Example: gridproof export sansu examples/sansu.txt -o sansu.cnf")
@puzzle_and_board
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Where to write.  [default: standard output]")
@click.option(
    "--to",
    type=click.Choice(["dimacs", "cpsat"]),
    help="The model.  [default: that of --backend, else dimacs]",
)
@click.option("--max-cost", type=int, metavar="K", help="Ask for a fill that costs at most this.")
@shared_options
def export(
    puzzle: str,
    board: Path | None,
    output: Path | None,
    to: str | None,
    max_cost: int | None,
    as_json: bool,
    **given: Any,
) -> Exit:
    """Write the model as DIMACS CNF or as CP-SAT text.

    A move puzzle's horizon is --max-moves, or else its optimum.
    """
    from gridproof.proving.export import export as build_model

    if output := None if str(output) == "-" else output:
        require_writable(output)
    instance, search = begin(puzzle, board, given)
    model = build_model(instance.problem, search, to, max_cost)
    if output:
        write_whole(output, model.encode())
        note(f"wrote {output}")
    if as_json or not output:
        say(json.dumps({"model": model}) if as_json else model.rstrip("\n"))
    return Exit.ANSWER
