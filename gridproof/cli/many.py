"""The commands that make or solve many boards. Each imports its task, to keep the others quick."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from gridproof.api.pictures import Pictures
from gridproof.cli import live
from gridproof.cli.answers import announce
from gridproof.cli.options import (
    FILE,
    FOLDER,
    evidence_option,
    least_option,
    notation_option,
    puzzle_and_board,
    puzzle_argument,
    scheduler_option,
    shared_options,
    svg_option,
    unique_option,
)
from gridproof.cli.output import Exit, note, report, write
from gridproof.cli.reading import as_keywords
from gridproof.io.overrides import overridden
from gridproof.models.errors import InputError, counted
from gridproof.models.shape import Rows
from gridproof.results import Generated
from gridproof.solving.search import Search


def _report_one(result: Generated, as_json: bool, as_text: Callable[[Rows], str]) -> None:
    if (rows := result.board) is None:
        report(result, as_json, f"{result.status}: {result.reason}")
    else:
        report(result, as_json, as_text(rows), lambda terminal: terminal.grids([rows]))


@click.command(epilog="Example: gridproof generate sansu --distance 4 --seed 1 --tests tests")
@puzzle_and_board
@click.option("--scramble", type=int, metavar="K", help="Undo this many random moves from a goal.")
@click.option("--distance", type=int, metavar="K", help="Make boards whose proved optimum is this.")
@click.option("--count", type=int, metavar="N", help="Write this many, as JSON Lines for batch.")
@click.option(
    "--tests", type=FOLDER, metavar="DIR", help="Write 01.in, 01.ans and so on; ten without --count."
)
@svg_option
@notation_option
@shared_options
def generate(
    puzzle: str,
    board: Path | None,
    scramble: int | None,
    distance: int | None,
    count: int | None,
    tests: Path | None,
    svg: Path | None,
    as_json: bool,
    **given: Any,
) -> Exit:
    """Make seeded boards that can be solved.

    A fill has exactly one solution, and no given to spare. BOARD or --size gives the shape and the tiles.
    The time limit is for each board.
    """
    from gridproof.generating.generator import Generator, Order, prepare_model

    keywords, order = as_keywords(given), Order(count, scramble, distance, tests, given["notation"])
    pictures, made, code = Pictures(svg=svg), list[Rows](), Exit.ANSWER
    search = Search.of(keywords, live.line.progress)
    model = prepare_model(overridden(puzzle, keywords), board, keywords, search)
    generator = Generator(model, order, search)
    for result in generator:
        code, rows = Exit.of(result.status), result.board
        made += [rows] if rows and svg else []
        if not (count or tests):
            _report_one(result, as_json, generator.text)
        elif rows is None:
            note(f"{result.status}: {result.reason}")
        elif as_json or not tests:
            write(json.dumps(result.to_dict()))
    announce(pictures.write_boards(made, model.puzzle.description))
    if tests:
        note(f"wrote {counted(live.line.progress.done, 'test')} to {tests}")
    if generator.unproved:
        note(f"warning: in {generator.unproved} of them the answer is valid, but not proved optimal")
    return code


@click.command(epilog="Example: gridproof batch sansu boards.jsonl -o results.jsonl")
@puzzle_argument
@click.argument("inputs", type=FILE, nargs=-1, metavar="INPUT...")
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Where to write.  [default: standard output]")
@click.option("--resume", is_flag=True, help="Finish FILE, which an interrupted run left.")
@click.option("--prove", type=FOLDER, metavar="DIR", help="Write a certificate for each board here.")
@evidence_option
@unique_option
@least_option
@scheduler_option
@notation_option
@shared_options
def batch(
    puzzle: str,
    inputs: tuple[Path, ...],
    output: Path | None,
    resume: bool,
    prove: Path | None,
    evidence: str | None,
    unique: bool,
    least: bool,
    scheduler: str | None,
    as_json: bool,
    **given: Any,
) -> Exit:
    """Solve many boards on every core, to JSON Lines.

    An INPUT is a board file, a folder of them, JSON Lines whose objects have a "board", or - for standard
    input. The time limit is for each board.
    """
    from gridproof.batching.entries import Question
    from gridproof.batching.inputs import Inputs
    from gridproof.batching.run import batch as solve_all

    if not inputs and sys.stdin and sys.stdin.isatty():
        raise InputError("batch needs an INPUT: board files, folders of them, or JSON Lines")
    keywords, output = as_keywords(given), None if str(output) == "-" else output
    question = Question.of(overridden(puzzle, keywords), keywords, unique, least, prove, evidence)
    search = Search.of(keywords, live.line.progress)
    with live.line.cleared(restarts=True):
        boards = Inputs(inputs or [Path("-")], spared=filter(None, [output, prove]))
    totals = solve_all(question, boards, search, None if output else write, output, resume, scheduler)
    statuses = ", ".join(f"{boards:,} {status}" for status, boards in totals.statuses.most_common())
    earlier = f", {totals.earlier:,} from before" * bool(totals.earlier)
    note(f"{counted(totals.statuses.total(), 'board')}: {statuses} ({search.clock.elapsed():.2f} s{earlier})")
    if totals.first_error:
        note(
            f"error: {totals.first_error}"
            + f" (and {totals.statuses['error'] - 1:,} more)" * (totals.statuses["error"] > 1)
        )
        return Exit.CHECK_FAILED if totals.has_failed_check else Exit.BAD_INPUT
    return Exit.UNKNOWN if totals.statuses["unknown"] else Exit.ANSWER
