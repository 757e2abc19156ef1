"""The `gridproof` command, and the one place where errors become exit codes."""

import gc
import json
import logging
import os
import sys
from io import TextIOWrapper
from typing import Any

import click

from gridproof.api.observer import observed_by
from gridproof.cli import live, many, proving, solving
from gridproof.cli.observer import CommandObserver
from gridproof.cli.output import Exit, note, say
from gridproof.models.errors import CHECK_FAILED, CheckFailed, InputError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with live.line.running(), observed_by(CommandObserver()):
                return super().invoke(ctx)
        except BrokenPipeError:  # click would exit with 1, which here means "impossible"
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return Exit.PIPE_CLOSED


@click.group(
    cls=_Commands,
    commands=[
        *(solving.solve, solving.count, solving.list_boards, solving.census),
        *(proving.prove, proving.verify, proving.check, proving.crosscheck, proving.export),
        *(many.generate, many.batch, solving.puzzles),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Example: gridproof solve magic --size 4\n\n"
    "Exit codes: 0 an answer, 1 impossible or rejected, 2 bad input, 3 unknown, 4 a check failed.",
)
@click.version_option(package_name="gridproof")
def gridproof() -> None:
    """Solve grid puzzles from a declarative description, and prove the answers."""


def _fail(reason: str, code: Exit, arguments: list[str]) -> Exit:
    note(f"error: {reason}")
    if "--json" in arguments:
        say(json.dumps({"status": "error", "reason": reason}))
    return code


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit code."""
    try:
        return int(gridproof.main(arguments, "gridproof", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        return Exit.BAD_INPUT
    except InputError as error:
        return _fail(str(error), Exit.BAD_INPUT, arguments)
    except CheckFailed as error:
        return _fail(f"{CHECK_FAILED}: {error}", Exit.CHECK_FAILED, arguments)
    except MemoryError:
        return _fail("out of memory", Exit.UNKNOWN, arguments)
    except OSError as error:
        return _fail(error.strerror or str(error), Exit.UNKNOWN, arguments)
    except (click.Abort, KeyboardInterrupt):
        note("interrupted")
        return Exit.INTERRUPTED


def main() -> None:
    """Set the process up for a command, run it, and exit."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.disable()  # Dask logs tracebacks of the faults that it also raises
    gc.set_threshold(100_000)  # a large board grounds to a million objects, and none is garbage
    sys.exit(run(sys.argv[1:]))
