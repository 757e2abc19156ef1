"""Answers go to standard output, and everything else to standard error. Only a terminal gets drawings."""

import json
import sys
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cache
from typing import TYPE_CHECKING, TextIO

import click

from gridproof.cli import live
from gridproof.models.shape import Rows
from gridproof.render import tables, text
from gridproof.render.layout import Layout
from gridproof.verify.results import Report, Result

if TYPE_CHECKING:
    from gridproof.render.terminal import Terminal

Drawing = Callable[["Terminal"], Iterable[str]]


class Exit(IntEnum):
    """The exit codes."""

    ANSWER = 0
    REFUSED = 1  # impossible, or rejected
    BAD_INPUT = 2
    UNKNOWN = 3
    CHECK_FAILED = 4
    INTERRUPTED = 130
    PIPE_CLOSED = 141

    @classmethod
    def of(cls, status: str) -> "Exit":
        """The code for a result's status, or for the verdict of `check`."""
        if status in ("impossible", "invalid"):
            return cls.REFUSED
        return cls.UNKNOWN if status == "unknown" else cls.ANSWER


@cache
def _terminal(file: TextIO | None) -> "Terminal | None":
    if file is None or not file.isatty():
        return None
    from gridproof.render.terminal import Terminal

    return Terminal(file)


def write(piece: str, err: bool = False, nl: bool = True) -> None:
    """Print text that is safe to print already."""
    with live.line.cleared():
        click.echo(piece, err=err, nl=nl)


def say(message: str) -> None:
    """Print to standard output."""
    write(text.printable(message))


def note(*lines: str) -> None:
    """Print to standard error. A line break within a line is escaped, so no name can pose as a line."""
    message = "\n".join(map(text.one_line, lines))
    terminal = _terminal(sys.stderr)
    write(terminal.verdict(message) if terminal else text.printable(message), err=True)


def drawing_of(boards: Iterable[Rows], layout: Layout, caption: str = "") -> Drawing:
    """The drawing of these boards, one below the other."""
    return lambda terminal: (line for rows in boards for line in terminal.grids([rows], caption, layout))


def show(plain: Iterable[str], drawing: Drawing | None = None) -> None:
    """Print the drawing if there is one and a terminal to see it, and else the plain text."""
    terminal = _terminal(sys.stdout)
    if terminal:
        pieces = drawing(terminal) if drawing else map(terminal.verdict, plain)
    else:
        pieces = map(text.printable, plain)
    for piece in pieces:
        write(piece)


def report(result: Report, as_json: bool, plain: str, drawing: Drawing | None = None) -> None:
    """Print a result as JSON, or else as `show` does."""
    if as_json:
        write(json.dumps(result.to_dict()))
    else:
        show([plain], drawing)


def explain(result: Result, as_json: bool) -> None:
    """Print the result's explanation, if it has one that its JSON has not given."""
    paragraphs = result.explanation
    if paragraphs and not as_json:
        show(["", *map(text.one_line, paragraphs)], lambda terminal: terminal.paragraphs(paragraphs))


def conclude(result: Result) -> Exit:
    """Sum the result up on standard error, and give its exit code."""
    for line in text.remarks(result):
        note(line)
    if result.stats is not None:
        note(*tables.stats(result.stats))
    note(text.summary(result))
    return Exit.of(result.status)
