"""The commands that make or solve many boards. Each imports its verb, to keep the other commands quick."""

import json
from pathlib import Path
from typing import Any, cast

import click

from gridproof.api.keywords import BatchKeywords, CrosscheckKeywords, GenerateKeywords
from gridproof.cli.observer import STANDARD_STREAM, is_typed
from gridproof.cli.options import FILE, FOLDER, as_choices, puzzle_and_board, puzzle_argument, with_options
from gridproof.cli.output import Exit, drawing_of, note, report, write
from gridproof.models.errors import InputError, counted
from gridproof.render import tables


@click.command(epilog="Example: gridproof generate sansu --distance 4 --tests tests")
@puzzle_and_board
@click.option("--scramble", type=int, metavar="K", help="Undo this many random moves from a goal.")
@click.option("--distance", metavar="K", help="Make boards whose optimum is this, or spread as in 0-5.")
@click.option("--from-givens", is_flag=True, help="Drop the givens of BOARD that uniqueness does not need.")
@click.option("--count", type=int, metavar="N", help="Write this many, as JSON Lines for batch.")
@click.option(
    "--tests", type=FOLDER, metavar="DIR", help="Write 01.in, 01.ans and so on; ten without --count."
)
@click.option("--as", "layout", type=click.Choice(["kattis"]), help="Lay the tests out as a problem package.")
@with_options("svg", "force", "notation", of=GenerateKeywords)
def generate(
    puzzle: str, board: Path | None, count: int | None, tests: Path | None, as_json: bool, **options: Any
) -> Exit:
    """Make seeded boards that can be solved.

    A fill has exactly one solution, and no given to spare. BOARD or --size gives the shape and the tiles.
    The time limit is for each board. With --tests, the seed is a fresh one unless --seed gives it.
    """
    from gridproof.api.generating import Generation

    generation = Generation(puzzle, board, count, tests, cast(GenerateKeywords, options))
    generator = generation.generator
    if tests and options["seed"] is None:
        note(f"drew a fresh seed; to make these tests again, give --seed {generation.seed}")
    code = Exit.ANSWER
    for result in generation:
        code = Exit.of(result.status)
        rows = result.board
        if rows is None and generation.is_one_board:
            report(result, as_json, f"{result.status}: {result.reason}")
        elif rows is None:
            note(f"{result.status}: {result.reason}")
        elif generation.is_one_board:
            report(result, as_json, generator.text(rows), drawing_of([rows], generation.layout))
        elif as_json or not tests:
            write(json.dumps(result.to_dict()))
    if tests:
        note(f"wrote {counted(generator.made, 'test')} to {tests}")
    if generator.lists_swaps:
        note("the answers list their swaps, and the statement must ask for those")
    if generator.unproved:
        note(f"warning: in {generator.unproved} of them the answer is valid, but not known to be optimal")
    return code


@click.command(epilog="Example: gridproof batch sansu boards.jsonl -o results.jsonl")
@puzzle_argument
@click.argument("inputs", type=FILE, nargs=-1, metavar="INPUT...")
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Where to write.  [default: standard output]")
@click.option("--resume", is_flag=True, help="Finish FILE, which an interrupted run left.")
@click.option("--prove", type=FOLDER, metavar="DIR", help="Write a certificate for each board here.")
@with_options("evidence", "unique", "least", "stats", "scheduler", "notation", of=BatchKeywords)
def batch(puzzle: str, inputs: tuple[Path, ...], as_json: bool, **options: Any) -> Exit:
    """Solve many boards on every core, to JSON Lines.

    An INPUT is a board file, a folder of them, JSON Lines whose objects have a "board", or - for standard
    input. The time limit is for each board.
    """
    from gridproof.api.batching import stream_batch

    if not inputs and is_typed(STANDARD_STREAM):
        raise InputError("batch needs an INPUT: board files, folders of them, or JSON Lines")
    if options["output"] == STANDARD_STREAM:
        options["output"] = None
    each = None if options["output"] else write
    totals = stream_batch(puzzle, inputs or (STANDARD_STREAM,), each, cast(BatchKeywords, options))

    statuses = ", ".join(f"{boards:,} {status}" for status, boards in totals.statuses.most_common())
    earlier = f", {totals.earlier:,} from before" if totals.earlier else ""
    note(f"{counted(totals.statuses.total(), 'board')}: {statuses} ({totals.seconds:.2f} s{earlier})")
    if totals.first_warning:
        note(f"warning: {totals.first_warning} ({counted(totals.warned, 'result')} with a warning)")
    if totals.first_error:
        more = totals.statuses["error"] - 1
        reason, _, _ = totals.first_error.partition("\n    ")  # the results quote a faulty rule in full
        note(f"error: {reason}" + (f" (and {more:,} more)" if more else ""))
        return Exit.CHECK_FAILED if totals.has_failed_check else Exit.BAD_INPUT
    return Exit.UNKNOWN if totals.statuses["unknown"] else Exit.ANSWER


@click.command(epilog="Example: gridproof compare sansu boards.jsonl --vary modulus=3,5")
@puzzle_argument
@click.argument("inputs", type=FILE, nargs=-1, required=True, metavar="INPUT...")
@click.option("--backend", multiple=True, metavar="NAMES", help="Who searches.  [default: cpsat,sat]")
@click.option(
    "--vary",
    multiple=True,
    callback=as_choices,
    metavar="NAME=VALUES",
    help="Try each value of a parameter, or of an option such as moves. Repeatable.",
)
@click.option("--against", multiple=True, metavar="PUZZLE", help="Try this puzzle too. Repeatable.")
@click.option("--csv", type=FILE, metavar="FILE", help="Write a row for each run.")
@with_options("svg")
@click.option(
    "-o", "--output", type=FOLDER, metavar="DIR", help="Keep the runs here.  [default: beside --csv]"
)
@click.option("--resume", is_flag=True, help="Finish the runs that an interrupted comparison left.")
@click.option("--prove", type=FOLDER, metavar="DIR", help="Write a certificate for each variant and board.")
@with_options("scheduler", "force", of=CrosscheckKeywords)
def compare(puzzle: str, inputs: tuple[Path, ...], as_json: bool, **options: Any) -> Exit:
    """Tabulate variants of a puzzle against back ends.

    The INPUTs are those of batch. Each run has one core and the whole time limit.
    """
    from gridproof.api import comparing

    result = comparing.compare(puzzle, inputs, **options)
    report(result, as_json, "\n".join(tables.comparison(result.table)))
    for fault in result.disagreements:
        note(f"disagreement: {fault}")
    for reason in result.errors[:1]:
        more = len(result.errors) - 1
        note(f"error: {reason}" + (f" (and {more:,} more)" if more else ""))
    if result.disagreements:
        return Exit.CHECK_FAILED
    return Exit.BAD_INPUT if result.errors else Exit.ANSWER
