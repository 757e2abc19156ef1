"""The commands that judge someone else's answers."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from gridproof.api import judging as api
from gridproof.api.keywords import Keywords
from gridproof.api.observer import observed_by
from gridproof.cli import checkers, live
from gridproof.cli.observer import STANDARD_STREAM, SilentObserver, is_typed
from gridproof.cli.options import FILE, puzzle_argument, with_options
from gridproof.cli.output import Exit, note, report, say, write
from gridproof.models.errors import InputError, counted
from gridproof.render import tables, text

_require_optimal = click.option(
    "--require-optimal", is_flag=True, help="Reject an answer that can be bettered."
)


@click.command(epilog="Example: gridproof check shiftit examples/shiftit.txt answer.txt")
@puzzle_argument
@click.argument("files", type=FILE, nargs=-1, metavar="BOARD ANSWER")
@_require_optimal
@click.option("--strict", is_flag=True, help="Take only the exact contest format, white space aside.")
@click.option(
    "--as", "system", type=click.Choice(["testlib", "kattis"]), help="Act as this system's checker."
)
@click.option("-appes", "-APPES", "is_xml", is_flag=True, hidden=True)  # testlib's flag for a report in XML
@click.option("--testset", hidden=True, expose_value=False)  # testlib names the test's set and group
@click.option("--group", hidden=True, expose_value=False)
@click.option(
    "--html", type=FILE, metavar="FILE", help="Write a page that plays it up to the first bad move."
)
@with_options("force", "notation", "stats", of=Keywords)
def check(
    puzzle: str, files: Sequence[Path], system: str | None, is_xml: bool, as_json: bool, **options: Any
) -> int:
    """Judge someone else's answer: invalid, valid or optimal.

    \b
    With --as testlib, the files are INPUT OUTPUT ANSWER, where ANSWER is the jury's.
    With --as kattis, they are INPUT ANSWER FEEDBACK_DIR, and the output is on standard input.
    """
    if system:
        del options["strict"]  # which --as implies
        if any([options.pop("html"), options.pop("stats"), as_json]):
            raise InputError(
                f"--as {system} prints only what that system expects: no --json, --stats or --html"
            )
        with observed_by(SilentObserver()):
            if system == "kattis":
                return checkers.as_kattis(puzzle, files, options)
            return checkers.as_testlib(puzzle, files, is_xml, options)

    if len(files) != 2:
        raise click.UsageError(f"check takes a BOARD and an ANSWER, and got {counted(len(files), 'file')}")
    board, answer = files
    if board == answer == STANDARD_STREAM:
        raise InputError("BOARD and ANSWER cannot both be standard input")
    with live.line.cleared() if is_typed(answer) else nullcontext():
        result = api.check(puzzle, board, answer, **options)
    report(result, as_json, text.judgement(result))
    if result.stats is not None:
        note(*tables.stats(result.stats))
    for line in text.remarks(result):
        note(line)
    return Exit.of(result.verdict)


class _WithProgram(click.Command):
    """What follows `--` is the program to run. click would mix it with the arguments before."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:end])
        ctx.params["program"] = args[end + 1 :]
        return rest


@click.command(cls=_WithProgram, epilog="Example: gridproof judge shiftit tests -- python3 mine.py")
@puzzle_argument
@click.argument("tests", type=FILE, nargs=-1, metavar="TESTS... -- COMMAND...")
@_require_optimal
@with_options("notation", of=Keywords)
def judge(puzzle: str, tests: Sequence[Path], program: list[str], as_json: bool, **options: Any) -> Exit:
    """Run a program on tests, and judge what it prints.

    TESTS are board files, or folders of .in files. The program reads one on standard input. --time-limit is
    its time for each, and here 2 s by default. This is not a sandbox, so run only programs that you trust.
    """
    if not program:
        raise InputError("judge needs a program after --, as in: gridproof judge sansu tests -- ./a.out")
    each = (lambda ruling: write(json.dumps(ruling.to_dict()))) if as_json else None
    rulings = api.judge(puzzle, tests, program, each=each, **options)
    if not as_json:
        say("\n".join(map(text.one_line, tables.rulings(rulings))))
    verdicts = Counter(ruling.verdict for ruling in rulings)
    tally = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())
    note(f"{counted(len(rulings), 'test')}: {tally}")
    return Exit.ANSWER if set(verdicts) == {"accepted"} else Exit.REFUSED
