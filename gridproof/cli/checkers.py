"""`check --as`: the arguments, messages and exit codes that contest systems expect of a checker.

testlib's are those of `registerTestlibCmd` and `InStream::quit` in testlib.h 0.9.45. Kattis's are those of
"Output validators" in the legacy problem package format.
"""

import re
from collections.abc import Sequence
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

from gridproof.api import judging as api
from gridproof.api.keywords import Keywords
from gridproof.api.request import inputs_of
from gridproof.cli.observer import STANDARD_STREAM
from gridproof.cli.output import note
from gridproof.io.files import MAX_BYTES, read_text
from gridproof.io.outputs import require_apart, require_replaceable, write_whole
from gridproof.models.errors import InputError
from gridproof.render import text

TESTLIB_FAIL = 3
# By verdict: the exit code, the opening of the message, and the outcome in a report with -appes.
_TESTLIB = {
    "accepted": (0, "ok", "accepted"),
    "wrong answer": (1, "wrong answer", "wrong-answer"),
    "wrong format": (2, "wrong output format", "presentation-error"),
    "jury error": (TESTLIB_FAIL, "FAIL", "fail"),
}
_REPORT_SUFFIXES = ".xml", ".log", ".report"
_REPORT = re.compile(
    rb"<\?xml [^>]*><result .*\n?|(?:wrong answer|wrong output format|FAIL) .*"
    rb"|[\d,]+ moves?|(?:cost|value) -?\d+|every rule holds|the puzzle has no answer"
)
_LONGEST_REPORT = 10_000  # bytes
_KATTIS_ACCEPTED, _KATTIS_WRONG = 42, 43
_KATTIS_FAILED = 4  # any other code tells the judge that the validator itself has failed


def speaks_testlib(arguments: Sequence[str]) -> bool:
    """Whether testlib's codes are asked for. Among them, our 2 for bad input would blame the contestant."""
    return "--as=testlib" in arguments or ("--as", "testlib") in pairwise(arguments)


def _holds_a_report(path: Path) -> bool:
    """A judge may use one name, of any suffix, for every test."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_REPORT.fullmatch(file.read(_LONGEST_REPORT)))


def as_testlib(puzzle: str, files: Sequence[Path], is_xml: bool, options: dict[str, Any]) -> int:
    """The files are the input, the contestant's output, the jury's answer, and perhaps one for a report."""
    if len(files) not in (3, 4):
        raise InputError("--as testlib takes PUZZLE INPUT OUTPUT ANSWER [REPORT [-appes]]")
    board, output, own, *reports = files
    force = options.pop("force")
    require_apart(reports, [output, own, *inputs_of(puzzle, board, cast(Keywords, options))])
    for report in reports:
        require_replaceable(report, _REPORT_SUFFIXES, force or _holds_a_report(report))
    ruling = api.rule(puzzle, board, output, own, **options)
    code, opening, outcome = _TESTLIB[ruling.verdict]
    message = text.one_line(ruling.reason)
    note(f"{opening} {message}")
    if is_xml:
        result = f'<result outcome = "{outcome}">{escape(message)}</result>'
        message = f'<?xml version="1.0" encoding="utf-8"?>{result}\n'
    elif code:  # the opening tells this report from a user's file
        message = f"{opening} {message}"
    for report in reports:
        write_whole(report, message.encode())
    return code


def as_kattis(puzzle: str, files: Sequence[Path], options: dict[str, Any]) -> int:
    """The files are the input, the jury's answer, which may be empty, and a folder for feedback."""
    if len(files) != 3:
        raise InputError(
            "--as kattis takes PUZZLE INPUT ANSWER FEEDBACK_DIR, and the output on standard input"
        )
    board, own, feedback = files
    del options["force"]  # the files that it writes have fixed names
    if not feedback.is_dir():
        raise InputError(f"{feedback} is not a folder, and FEEDBACK_DIR must be one")
    has_own = (own.is_file() and own.stat().st_size > MAX_BYTES) or bool(read_text(own).strip())
    ruling = api.rule(puzzle, board, STANDARD_STREAM, own if has_own else None, **options)
    message = f"{ruling.verdict}: {text.one_line(ruling.reason)}"
    note(message)
    write_whole(feedback / "judgemessage.txt", f"{message}\n".encode())
    if ruling.verdict == "jury error":
        write_whole(feedback / "judgeerror.txt", f"{message}\n".encode())
        return _KATTIS_FAILED
    return _KATTIS_ACCEPTED if ruling.verdict == "accepted" else _KATTIS_WRONG
