"""Answers go to standard output, and everything else to standard error."""

import json
from enum import IntEnum

import click

from gridproof.models.result import Report, Result
from gridproof.render import text


class Exit(IntEnum):
    ANSWER = 0
    REFUSED = 1  # impossible, or rejected
    BAD_INPUT = 2
    UNKNOWN = 3
    CHECK_FAILED = 4
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def say(message: str) -> None:
    click.echo(text.printable(message))


def note(message: str) -> None:
    click.echo(text.printable(message), err=True)


def report(result: Report, as_json: bool, plain: str) -> None:
    say(json.dumps(result.to_dict()) if as_json else plain)


def conclude(result: Result) -> Exit:
    note(text.summary(result))
    return {"impossible": Exit.REFUSED, "unknown": Exit.UNKNOWN}.get(result.status, Exit.ANSWER)
