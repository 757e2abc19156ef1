"""Run someone else's program within limits, and leave nothing of it behind. This is not a sandbox."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path
from time import monotonic
from typing import Literal

_SWEEPER = Path(__file__).with_name("sweeper.py")
_MARK = "GRIDPROOF_RUN"
_SECONDS_BETWEEN_LOOKS = 0.005

Limit = Literal["time", "output"]


@dataclass(frozen=True)
class Ending:
    """How a program ended. If it passed a limit, it was killed, and its `code` and `output` mean nothing."""

    code: int
    output: bytes
    errors: bytes
    seconds: float
    passed: Limit | None

    @property
    def cause(self) -> str:
        """Its code in words, and the last line that it wrote to standard error."""
        code = f"exit code {self.code}" if self.code >= 0 else str(signal.strsignal(-self.code))
        lines = self.errors.decode(errors="replace").strip().splitlines()
        return f"{code}: {lines[-1][:200]}" if lines else code


class Launcher:
    """For one run of a program. Its `folder` is for files that last only as long, and is made on entry."""

    def __enter__(self) -> "Launcher":
        self.folder = Path(tempfile.mkdtemp(prefix="gridproof-"))
        words = [sys.executable, "-I", "-S", str(_SWEEPER), str(self.folder), f"{_MARK}={self.folder}"]
        self._sweeper = subprocess.Popen(
            words,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,  # so that it outlives whatever ends us
        )
        self._program: subprocess.Popen[bytes] | None = None
        return self

    def __exit__(self, *error: object) -> None:
        self._sweeper.communicate()
        if self._program:
            self._program.kill()
            self._program.wait()

    def run(self, words: Sequence[str], most_bytes: int, seconds: float = inf, feed: bytes = b"") -> Ending:
        """With `feed` as its standard input. Raises OSError if the program cannot be started."""
        given, output, errors = (self.folder / name for name in ("input", "output", "errors"))
        given.write_bytes(feed)
        with given.open("rb") as stdin, output.open("w+b") as stdout, errors.open("w+b") as stderr:
            began = monotonic()
            program = self._program = subprocess.Popen(
                words,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                env={**os.environ, _MARK: str(self.folder)},
                start_new_session=True,
            )
            assert self._sweeper.stdin is not None
            self._sweeper.stdin.write(b"%d" % program.pid)
            passed: Limit | None = None
            while program.returncode is None and passed is None:
                with suppress(subprocess.TimeoutExpired):
                    program.wait(_SECONDS_BETWEEN_LOOKS)
                taken = monotonic() - began
                if sum(os.fstat(file.fileno()).st_size for file in (stdout, stderr)) > most_bytes:
                    passed = "output"
                elif taken > seconds:
                    passed = "time"
            if passed:
                program.kill()
                return Ending(program.wait(), b"", b"", taken, passed)
            stdout.seek(0)
            stderr.seek(0)
            return Ending(program.returncode, stdout.read(most_bytes), stderr.read(most_bytes), taken, None)
