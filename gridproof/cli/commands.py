"""The `gridproof` command, and the one place where errors become exit codes."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import click

from gridproof.api.observer import observed_by
from gridproof.cli import checkers, judging, live, many, proving, solving, verifying
from gridproof.cli.observer import CommandObserver
from gridproof.cli.output import Exit, note, say, write
from gridproof.cli.streams import OutputLost
from gridproof.models.deadline import OutOfTime
from gridproof.models.errors import CHECK_FAILED, CheckFailed, InputError, RuleError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        with live.line.running(), observed_by(CommandObserver()):
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    commands=[
        *(
            solving.solve,
            solving.apply,
            solving.count,
            solving.list_boards,
            solving.candidates,
            solving.census,
        ),
        *(proving.prove, verifying.verify, verifying.checker, proving.crosscheck, proving.export),
        *(judging.check, judging.judge, many.generate, many.batch, many.compare, solving.puzzles),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Example: gridproof solve magic --size 4\n\n"
    "Exit codes: 0 an answer, 1 impossible or rejected, 2 bad input, 3 unknown, 4 a check failed.",
)
@click.version_option(package_name="gridproof")
def gridproof() -> None:
    """Solve grid puzzles from a declarative description, and prove the answers."""


def _fail(
    reason: str, code: Exit, arguments: list[str], excerpt: Sequence[str] = (), status: str = "error"
) -> int:
    """Report an error. Its code stands even if the report is lost."""
    if checkers.speaks_testlib(arguments):
        note(f"FAIL {reason}", *excerpt)
        return checkers.TESTLIB_FAIL
    note(f"{status}: {reason}", *excerpt)
    if "--json" in arguments:
        with suppress(OutputLost):
            say(json.dumps({"status": status, "reason": "\n".join([reason, *excerpt])}))
    return code


def _show_usage_error(error: click.ClickException) -> None:
    """As click would, but it quotes some arguments as they stand, with their control characters."""
    if isinstance(error, click.exceptions.NoArgsIsHelpError):
        error.show()
        return
    if isinstance(error, click.UsageError) and error.ctx:
        write(f"{error.ctx.get_usage()}\nTry '{error.ctx.command_path} --help' for help.\n", err=True)
    note(f"Error: {error.format_message()}")


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit code."""
    try:
        return int(gridproof.main(arguments, "gridproof", standalone_mode=False))
    except click.ClickException as error:
        if checkers.speaks_testlib(arguments):
            return _fail(error.format_message(), Exit.BAD_INPUT, arguments)
        _show_usage_error(error)
        return Exit.BAD_INPUT
    except RuleError as error:
        return _fail(error.problem, Exit.BAD_INPUT, arguments, error.excerpt)
    except InputError as error:
        return _fail(str(error), Exit.BAD_INPUT, arguments)
    except CheckFailed as error:
        return _fail(f"{CHECK_FAILED}: {error}", Exit.CHECK_FAILED, arguments)
    except OutOfTime as late:  # from a verb that has no result to say so in
        return _fail(str(late), Exit.UNKNOWN, arguments, status="unknown")
    except MemoryError:
        return _fail("out of memory", Exit.UNKNOWN, arguments)
    except OutputLost as error:
        return Exit.PIPE_CLOSED if error.is_pipe_closed else _fail(str(error), Exit.UNKNOWN, arguments)
    except OSError as error:
        return _fail(error.strerror or str(error), Exit.UNKNOWN, arguments)
    except (click.Abort, KeyboardInterrupt):
        note("interrupted")
        return Exit.INTERRUPTED
