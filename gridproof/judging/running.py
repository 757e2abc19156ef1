"""Run a contestant's program on tests."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from gridproof.io.answers import most_bytes
from gridproof.io.errors import trying_to
from gridproof.io.files import natural_order
from gridproof.judging.jury import Jury
from gridproof.models.errors import InputError, clipped
from gridproof.results import Ruling
from gridproof.runtime.programs import Launcher

DEFAULT_SECONDS = 2.0


def find_tests(paths: Iterable[Path]) -> list[Path]:
    """The files, with each folder replaced by the `.in` files anywhere under it."""
    tests = []
    for path in paths:
        found = sorted(path.rglob("*.[iI][nN]"), key=natural_order) if path.is_dir() else [path]
        if not found:
            raise InputError(f"the folder {path} holds no test, which is a file such as 01.in")
        tests += found
    if not tests:
        raise InputError("judge needs tests: files of boards, or folders of .in files")
    return tests


def _answer_beside(test: Path) -> Path | None:
    files = (test.with_suffix(suffix) for suffix in (".ans", ".ANS", ".Ans"))
    return next((file for file in files if file != test and file.is_file() and file.stat().st_size), None)


def run_test(jury: Jury, test: Path, command: Sequence[str], seconds: float) -> Ruling:
    """The program reads the test on standard input. An .ans file beside it is the jury's answer."""
    feed = test.read_bytes()
    most_output = most_bytes(jury.instance.problem)  # on standard output and standard error together
    with Launcher() as launcher, trying_to(f"run {clipped(command[0], 200)}"):
        ending = launcher.run(command, most_output, seconds, feed)
    if ending.passed == "time":
        ruling = Ruling(verdict="time limit", reason=f"it ran for more than {seconds:g} s")
    elif ending.passed == "output":
        ruling = Ruling(verdict="output limit", reason=f"it printed more than {most_output >> 20} MB")
    elif ending.code != 0:
        ruling = Ruling(verdict="crash", reason=ending.cause)
    else:
        jury = replace(jury, search=jury.search.anew())
        ruling = jury.rule(ending.output, _answer_beside(test))
    return replace(ruling, test=str(test), seconds=round(ending.seconds, 3))
