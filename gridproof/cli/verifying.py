"""The command that checks certificates."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from gridproof.api import proving as api
from gridproof.api.observer import observed_by
from gridproof.cli.observer import STANDARD_STREAM, CommandObserver
from gridproof.cli.options import FILE, complete_preset, with_options
from gridproof.cli.output import Exit, explain, note, report, say, show, write
from gridproof.models.errors import InputError, counted, listed
from gridproof.render import proved, text
from gridproof.verify.results import Verification

_OUTCOMES = {Exit.ANSWER: "verified", Exit.REFUSED: "rejected", Exit.BAD_INPUT: "not read"}


class _FileObserver(CommandObserver):
    """Among many files, a warning says which it is about."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def warn(self, message: str, is_in_doubt: bool = True) -> None:
        super().warn(f"{self._file}: {message}", is_in_doubt)


def _certificates(paths: Sequence[Path]) -> list[Path]:
    """The files, with each folder replaced by the zip files anywhere under it."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        inside = sorted(file for file in path.rglob("*") if not file.is_dir())
        found = [file for file in inside if file.suffix.lower() == ".zip"]
        if not found:
            raise InputError(f"the folder {path} holds no certificate, which is a .zip file")
        passed_over = [file.name for file in inside if file.suffix.lower() != ".zip"]
        if passed_over:
            note(f"warning: in {path}, only .zip files are checked, and not {listed(passed_over, most=3)}")
        files += found
    return files


def _conclude(result: Verification, as_json: bool) -> Exit:
    """Print the details that were asked for, and give the exit code."""
    explain(result, as_json)
    if result.trusted and not as_json:
        say(f"\n{proved.trusted(result.trusted)}")
    return Exit.ANSWER if result.verified else Exit.REFUSED


def _one_of_many(file: Path, as_json: bool, options: dict[str, Any]) -> Exit:
    """Print a line for the file. One that cannot be read does not stop the others."""
    try:
        with observed_by(_FileObserver(file)):
            result = api.verify(file, **options)
    except InputError as error:
        fault = {"file": str(file), "status": "error", "verified": False, "reason": str(error)}
        say(json.dumps(fault) if as_json else text.one_line(f"error: {error}"))
        return Exit.BAD_INPUT
    if as_json:
        write(json.dumps({"file": str(file), **result.to_dict()}))
    else:
        word, _, rest = proved.verdict(result).partition(": ")
        show([text.one_line(f"{word}: {file}: {rest}")])
    return _conclude(result, as_json)


@click.command(epilog="Example: gridproof verify sansu.zip --puzzle sansu --explain")
@click.argument("paths", type=FILE, nargs=-1, required=True, metavar="FILE_OR_FOLDER...")
@click.option("--puzzle", shell_complete=complete_preset, help="Reject a certificate about another puzzle.")
@with_options("params")
@click.option("--board", type=FILE, metavar="FILE", help="Reject a certificate about another board.")
@with_options("explain")
@click.option("--trusted", is_flag=True, help="List the code on which the verdict rests.")
@click.option("--no-compile", is_flag=True, help="Run all as plain Python, however long the proof.")
@with_options("html", "svg", "force", "json")
def verify(paths: Sequence[Path], no_compile: bool, as_json: bool, **options: Any) -> Exit:
    """Check certificates, and show what they prove.

    With several, or with a folder, it prints a line for each, and exits with 0 only if all hold.
    """
    options["compile"] = not no_compile
    if len(paths) == 1 and not paths[0].is_dir():
        result = api.verify(paths[0], **options)
        shown = proved.verification(result)
        report(result, as_json, shown, lambda terminal: terminal.folded(shown))
        return _conclude(result, as_json)

    if options["html"] or options["svg"]:
        raise InputError("a picture is of one certificate, so it cannot go with several")
    if options["board"] == STANDARD_STREAM:
        raise InputError("with several certificates, --board needs a file's name")
    codes = Counter(_one_of_many(file, as_json, options) for file in _certificates(paths))
    outcomes = ", ".join(f"{codes[code]:,} {word}" for code, word in _OUTCOMES.items() if codes[code])
    note(f"{counted(codes.total(), 'certificate')}: {outcomes}")
    if options["puzzle"] is None:
        note("each names its own puzzle; to see that, verify it alone, or to insist on one, use --puzzle")
    return max(codes)


@click.command(epilog="Example: gridproof checker -o check.pyz")
@click.option("-o", "--output", type=FILE, required=True, metavar="FILE", help="Where to write the checker.")
@with_options("force")
def checker(output: Path, force: bool) -> Exit:
    """Write the checker of certificates as one file of plain source, which needs only Python.

    Run it as `python3 -I -S check.pyz CERTIFICATE...`.
    """
    if output == STANDARD_STREAM:
        raise InputError("the checker is a zip file, so -o needs a file's name")
    api.checker(output, force=force)
    note(f"wrote {output}")
    return Exit.ANSWER
